"""`python -m evaluate` is `verifier evaluate`."""

import sys

from verifier.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main(["evaluate", *sys.argv[1:]]))
