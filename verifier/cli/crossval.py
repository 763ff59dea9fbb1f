"""`verifier crossval`: leak-free figures for a method on labelled texts."""

import argparse
import json

from verifier.cli.options import add_bootstrap, add_json, add_labelled
from verifier.cli.terminal import Warnings, say


def configure(parser: argparse.ArgumentParser) -> None:
    add_labelled(parser)
    add_json(parser)
    add_bootstrap(parser)


def execute(options: argparse.Namespace) -> int:
    from verifier.api import crossval
    from verifier.evaluate.presentation import system_table
    from verifier.training.crossval import CrossValidation

    with Warnings() as warn:
        found = crossval(
            options.input,
            options.method,
            options.encoding,
            warn,
            exclude=options.exclude,
            keep_all=options.keep_all,
            speaker=options.speaker,
            bootstrap=options.bootstrap or 0,
        )
    if options.json:
        print(json.dumps(found.as_json(), indent=1))
    else:
        print(system_table(found.system) if isinstance(found, CrossValidation) else found.format_table())
    say(f"signature: {found.signature}")
    return warn.exit_status
