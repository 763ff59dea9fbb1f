"""Parse the command line, run the command, and turn errors into messages and exit statuses."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from verifier import __version__
from verifier.cli.terminal import discard, say
from verifier.errors import VerifierError

# Each names a module with `configure(parser)` and `execute(options) -> exit status`, and has an example.
COMMANDS = {
    "check": ("judge your own texts", "--known letters/ --questioned disputed.txt --report report.html"),
    "rank": ("rank the candidate authors of a text", "--candidates authors/ --questioned disputed.txt"),
    "compare": ("compare every text of a collection with every other", "-i essays/ --report report.html"),
    "segment": ("find where the author changes in one text", "essay.txt --report report.html"),
    "text": ("print the part of a file that counts as its writer's own", "disputed.txt --json"),
    "run": ("answer every problem of a corpus", "-i corpus/ -o answers/"),
    "evaluate": ("measure answers against the truth", "-t corpus/ -a answers/"),
    "train": ("train a model on labelled texts", "-i authors/ -o my-model/"),
    "crossval": ("cross-validate a method on labelled texts", "-i authors/ --method cng"),
    "models": ("list the bundled models", ""),
}
# Windows has no SIGHUP or SIGQUIT, and only Windows has SIGBREAK.
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK") if hasattr(signal, name)]
_THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main(arguments: Sequence[str] | None = None) -> int:
    # Set before numpy loads. Our matrices are small, and BLAS threads would only compete with the workers.
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))
    bytes(31 << 20)  # once glibc has freed a block this large, it reuses memory and does not map it anew for each array
    gc.set_threshold(50_000)  # we make many small objects and hardly any cycles
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()  # None if closed
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    # One that is ignored stays so, as nohup has it.
    earlier = {each: signal.signal(each, _end) for each in _ENDINGS if signal.getsignal(each) != signal.SIG_IGN}
    try:
        status: int = import_module(f"verifier.cli.{options.command}").execute(options)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        say("interrupted")
        return 128 + signal.SIGINT
    except VerifierError as error:
        say(f"error: {error}")
    except MemoryError:
        say("error: out of memory")
    except OSError as error:
        if error.filename is None:  # standard output is closed or full
            discard(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            say(f"error: {error.filename or 'cannot write the results'}: {error.strerror}")
    finally:
        for each, handler in earlier.items():
            signal.signal(each, handler)
    return 2


def _end(number: int, _: object) -> None:
    """Exit by an exception, so that partial files are removed. A closing terminal may signal twice."""
    for each in _ENDINGS:
        signal.signal(each, signal.SIG_IGN)
    sys.exit(128 + number)


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    examples = {name: f"  verifier {name} {example}".rstrip() for name, (_, example) in COMMANDS.items()}
    parser = argparse.ArgumentParser(
        prog="verifier",
        description="Authorship verification: did the author of these texts write that one?",
        epilog="\n".join(["examples:", *examples.values()]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"verifier {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, _) in COMMANDS.items():
        command = commands.add_parser(
            name,
            help=summary,
            allow_abbrev=False,  # entrypoint.sh must recognise the options
            description=f"{summary.capitalize()}.",
            epilog=f"example:\n{examples[name]}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        if name in arguments[:1]:
            import_module(f"verifier.cli.{name}").configure(command)
    return parser.parse_args(arguments)
