"""Standard error: messages, warnings and progress."""

import os
import sys
import time
from collections.abc import Sequence
from typing import TextIO

from verifier.errors import Unreadable
from verifier.tables import printable

_MOST_WARNINGS = 10
_MOST_NAMES = 5
_CLEAR_LINE = "\r\x1b[K"


def say(message: str) -> None:
    _write(f"{_CLEAR_LINE * sys.stderr.isatty()}{printable(message)}\n")


def _write(text: str) -> None:
    """A message that cannot be shown must not cost the answers."""
    try:
        print(text, end="", file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Point a broken stream at nothing, or flushing it at exit would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMES]) + ", …" * (len(names) > _MOST_NAMES)


class Warnings:
    """Shows the first few warnings and counts the rest. Use it as a context, and call it with each."""

    def __init__(self) -> None:
        self._count = 0
        self.shown: list[str] = []
        self.unreadable = 0

    def __call__(self, message: str) -> None:
        self._count += 1
        self.unreadable += isinstance(message, Unreadable)
        if self._count <= _MOST_WARNINGS:
            self.shown.append(message)
            say(f"warning: {message}")

    def __enter__(self) -> Warnings:
        return self

    def __exit__(self, *_: object) -> None:
        if self._count > _MOST_WARNINGS:
            say(f"warning: and {self._count - _MOST_WARNINGS:,} more like these")

    @property
    def exit_status(self) -> int:
        return 1 if self.unreadable else 0


class Progress:
    """A count that rewrites itself, on a terminal only."""

    def __init__(self, total: int | None) -> None:
        self._of = f" of {total:,}" if total else ""
        self._next_time = 0.0 if sys.stderr.isatty() else float("inf")

    def show(self, done: int) -> None:
        if time.monotonic() >= self._next_time:
            self._next_time = time.monotonic() + 0.1
            _write(f"{_CLEAR_LINE}{done:,}{self._of} problems")
