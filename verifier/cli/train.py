"""`verifier train`: train a model on labelled texts."""

import argparse
from pathlib import Path

from verifier.cli.options import add_labelled, cleaning_of
from verifier.cli.terminal import Warnings, say
from verifier.engine.signature import signature
from verifier.formats.outputs import MODEL, require_replaceable
from verifier.tables import printable


def configure(parser: argparse.ArgumentParser) -> None:
    add_labelled(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODELDIR", help="gets the model")


def execute(options: argparse.Namespace) -> int:
    from verifier.api import Model, train
    from verifier.engine.catalog import STYLE_CHANGE
    from verifier.formats.modelfile import destination, find_other_model
    from verifier.methods.lookup import method_class

    require_replaceable(destination(options.output, method_class(options.method).file_suffix), MODEL)
    with Warnings() as warn:
        model = train(
            options.input,
            options.method,
            options.encoding,
            warn,
            exclude=options.exclude,
            keep_all=options.keep_all,
            speaker=options.speaker,
        )
    file = model.save(options.output)
    is_verification = isinstance(model, Model)
    method = model.method if is_verification else STYLE_CHANGE
    print(printable(f"Wrote a {method} model to {file}"))
    if file != options.output and (other_file := find_other_model(file)):
        say(f"note: {other_file}, a model of another method, was kept; -m {options.output} now selects {file.name}")
    if is_verification and model.validation:
        figures = ", ".join(f"{key} {value:.3f}" for key, value in model.validation.figures.items())
        print(f"Cross-validated on {model.validation.problems:,} problems, with authors kept apart: {figures}")
    say(f"signature: {signature(method, [model], encoding=options.encoding, **cleaning_of(options).settings)}")
    return warn.exit_status
