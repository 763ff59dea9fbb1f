"""Spread the stages of training over the cores."""

import multiprocessing
import os
from collections.abc import Callable, Iterable
from typing import Any

_function: Callable[[Any], Any]


def map_in_processes[T, R](function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Forked workers inherit `function` and the corpora that it refers to, so only items and results are pickled."""
    global _function
    _function = function
    with multiprocessing.get_context("fork").Pool(os.process_cpu_count()) as pool:
        return pool.map(_call_function, items, chunksize=1)


def _call_function(item: object) -> Any:
    return _function(item)
