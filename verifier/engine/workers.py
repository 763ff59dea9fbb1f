"""Map a function over tasks in worker processes, in order, and leave no process behind.

Each worker has its own pipe, which a thread serves. The workers of `ProcessPoolExecutor` share one, so it deadlocks
if one of them is killed in the middle of a write.
"""

import gc
import multiprocessing
import pickle
import signal
import sys
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import chain, islice
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from verifier.errors import VerifierError

_BUFFERED_TASKS_PER_WORKER = 3
_USES_FORK = sys.platform == "linux"


def map_in_workers[Task, Answer](
    function: Callable[[Task], Answer], tasks: Iterable[Task], jobs: int
) -> Generator[tuple[Task, Answer]]:
    """Yield `(task, function(task))` for each of `tasks`, from at most `jobs` workers, which `close()` kills.

    An exception from `function` is raised here, with the worker's traceback as a note.
    """
    context: Any = multiprocessing.get_context("fork" if _USES_FORK else None)
    workers: dict[Connection, multiprocessing.Process] = {}
    idle_pipes = SimpleQueue[Connection]()

    def run_task(task: Task) -> tuple[Task, Answer]:
        pipe = idle_pipes.get()
        try:
            pipe.send(task)
            answer, error = pipe.recv()
        except EOFError, OSError:
            raise _WorkerExitError(workers[pipe]) from None
        finally:
            idle_pipes.put(pipe)
        if error is not None:
            raise error
        return task, answer

    tasks = iter(tasks)
    first_tasks = list(islice(tasks, jobs))
    executor = ThreadPoolExecutor(jobs)
    try:
        for _ in first_tasks:  # all forks come before the first thread
            parent_end, worker_end = context.Pipe()
            process = context.Process(
                target=_serve_tasks, args=(function, worker_end, [*workers, parent_end]), daemon=True
            )
            with _defer_signals():
                process.start()
                workers[parent_end] = process
            worker_end.close()
            idle_pipes.put(parent_end)
        yield from executor.map(run_task, chain(first_tasks, tasks), buffersize=_BUFFERED_TASKS_PER_WORKER * jobs)
    except _WorkerExitError as exit_error:
        raise VerifierError(_describe_exit(*exit_error.args)) from None
    finally:
        for process in workers.values():
            process.kill()
        executor.shutdown(cancel_futures=True)
        for pipe, process in workers.items():
            process.join()
            pipe.close()


@contextmanager
def _defer_signals() -> Iterator[None]:
    """Python discards an exception that a signal handler raises inside a fork hook, so the signal would be lost."""
    if not _USES_FORK:
        yield
        return
    earlier_mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier_mask)


class _WorkerExitError(Exception):
    """The pipe of the process in `args` has closed. Only the main thread may reap that process."""


def _describe_exit(process: multiprocessing.Process) -> str:
    process.join()
    exit_code = process.exitcode or 0
    if exit_code == -9:  # SIGKILL, which the kernel's out-of-memory killer sends
        return "a worker process was killed, perhaps for lack of memory; try --jobs 1"
    if exit_code < 0:
        return f"a worker process was killed by signal {-exit_code} ({signal.strsignal(-exit_code)})"
    return f"a worker process exited with status {exit_code}"


def _serve_tasks(function: Callable[[Any], object], pipe: Connection, parent_ends: list[Connection]) -> None:
    """Answer each task on `pipe` with `(answer, None)` or `(None, exception)`, until the pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles it
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if _USES_FORK:
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
    gc.freeze()  # collecting inherited objects would copy the pages that hold them
    for parent_end in parent_ends:
        parent_end.close()  # so that `pipe` closes if the parent is killed
    with suppress(EOFError, OSError):
        while True:
            request = pipe.recv_bytes()
            try:
                response = pickle.dumps((function(pickle.loads(request)), None))
            except Exception as error:
                response = _serialize_error(error)
            pipe.send_bytes(response)


def _serialize_error(error: Exception) -> bytes:
    """Return the response for `error`, or for a RuntimeError that describes it if it does not survive pickling."""
    note = f"In a worker process:\n{''.join(traceback.format_exception(error))}"
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(note)
    return pickle.dumps((None, error))
