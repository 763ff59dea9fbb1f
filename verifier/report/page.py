"""The frame of every report: one page that needs no other file and no network."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import NamedTuple

from verifier.report.html import Html, joined, note, table, tag
from verifier.report.paths import create_path_replacer, shorten_paths
from verifier.tables import printable

_WARNINGS_NOTE = "Warnings from reading the files, up to the first ten:"


class Source(NamedTuple):
    role: str
    name: str
    digest: str


class Page(NamedTuple):
    title: str
    body: Html
    style: str = ""  # CSS to add to style.css
    input_warnings: Sequence[str] = ()  # about files and rows that were skipped while reading


def read_stylesheets(*names: str) -> str:
    return "".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


def render(page: Page, sources: Sequence[Source], signature: str, command: str) -> bytes:
    """The page, closed by the files that were read, the signature and the command that writes it again.

    Every absolute path among the arguments of `command` is shortened wherever it occurs.
    """
    arguments = shlex.split(command)
    labels = shorten_paths(arguments)
    shorten, shorten_in_html = create_path_replacer(labels), create_path_replacer(labels, _encode_name)
    rows = ([role, tag("bdi", printable(shorten(name))), tag("code", digest)] for role, name, digest in sources)
    warnings = (tag("p", printable(shorten(warning)), class_="warning") for warning in page.input_warnings)
    filled = Template(Path(__file__).with_name("page.html").read_text("utf-8")).substitute(
        title=joined([page.title]),
        style=read_stylesheets("style.css") + page.style,
        body=shorten_in_html(page.body),
        input_warnings=joined([note(_WARNINGS_NOTE), *warnings]) if page.input_warnings else "",
        files=table("files", ["role", "file", "SHA-256"], rows) if sources else "",
        signature=joined([printable(shorten(signature))]),
        command=joined([printable(shlex.join(map(shorten, arguments)))]),
        paths=note("Paths are shown without the directories that lead to them.") if labels else "",
    )
    return filled.encode(errors="replace")


def _encode_name(name: str) -> str:
    return joined([printable(name)])
