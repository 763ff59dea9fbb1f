import multiprocessing
import os
import signal
import subprocess
import time
from itertools import count, islice
from pathlib import Path

import pytest

from tests.support import COMMAND, EARLIER_ANSWERS, ROOT, cli, pair_lines, process, write
from verifier.engine import workers
from verifier.engine.cores import usable_cores
from verifier.errors import InputError, VerifierError


def test_answers_are_the_same_for_any_jobs_and_when_split_and_joined(tmp_path):
    lines = pair_lines(1100)
    write(tmp_path / "pairs.jsonl", "\n".join(lines))
    for jobs in (1, 3):
        assert process("run", "-i", tmp_path / "pairs.jsonl", "-o", tmp_path / str(jobs), "--jobs", jobs).status == 0
    parts = []
    for start in range(0, len(lines), 400):
        cli("run", "-i", write(tmp_path / "part.aa", "\n".join(lines[start : start + 400])), "-o", tmp_path / "part")
        parts.append((tmp_path / "part" / "answers.jsonl").read_bytes())
    assert (tmp_path / "1/answers.jsonl").read_bytes() == (tmp_path / "3/answers.jsonl").read_bytes() == b"".join(parts)


def test_a_small_input_starts_no_workers(tmp_path, monkeypatch):
    monkeypatch.delattr(workers, "map_in_workers")
    assert (
        cli("run", "-i", write(tmp_path / "pairs.jsonl", "\n".join(pair_lines(50))), "-o", tmp_path, "--jobs", 4).status
        == 0
    )


def test_answers_keep_the_order_of_tasks():
    def sleep_if_first(task):
        time.sleep(0.05 * (task == 0))
        return -task

    assert list(workers.map_in_workers(sleep_if_first, range(20), 3)) == [(task, -task) for task in range(20)]
    assert list(workers.map_in_workers(sleep_if_first, [], 3)) == []


def test_tasks_are_read_lazily_and_closing_kills_workers_in_the_middle_of_a_write():
    tasks = count(2_000_000)
    answers = workers.map_in_workers(bytes, tasks, 2)
    assert [len(answer) for _, answer in islice(answers, 2)] == [2_000_000, 2_000_001]
    answers.close()
    assert (next(tasks) <= 2_000_010, multiprocessing.active_children()) == (True, [])


class TwoArgumentError(Exception):
    def __init__(self, key, value):
        super().__init__(f"{key}={value}")


@pytest.mark.parametrize(
    ("error", "expected_type", "expected_message"),
    [
        (ZeroDivisionError("division by zero"), ZeroDivisionError, "division by zero"),
        (FileNotFoundError(2, "No such file", "a.npz"), FileNotFoundError, "[Errno 2] No such file: 'a.npz'"),
        (EOFError("truncated"), EOFError, "truncated"),
        (MemoryError(), MemoryError, ""),
        (InputError("too long"), InputError, "too long"),
        (TwoArgumentError("a", 1), RuntimeError, "TwoArgumentError: a=1"),
    ],
)
def test_a_workers_exception_is_raised_with_its_traceback(error, expected_type, expected_message):
    def raise_error(_):
        raise error

    with pytest.raises(expected_type) as raised:
        list(workers.map_in_workers(raise_error, range(5), 2))
    assert (str(raised.value), "in raise_error" in raised.value.__notes__[0]) == (expected_message, True)


def test_an_error_in_reading_tasks_is_not_blamed_on_a_worker(tmp_path):
    tasks = (index if index < 4 else (tmp_path / "missing").read_bytes() for index in range(5))
    with pytest.raises(FileNotFoundError):
        list(workers.map_in_workers(abs, tasks, 2))


@pytest.mark.parametrize(
    ("terminate", "expected_message"),
    [
        (lambda _: signal.raise_signal(signal.SIGKILL), "was killed, perhaps for lack of memory"),
        (lambda _: signal.raise_signal(signal.SIGTERM), "was killed by signal 15"),
        (lambda _: os._exit(3), "exited with status 3"),
    ],
)
def test_a_terminated_worker_is_reported_with_its_cause(terminate, expected_message):
    with pytest.raises(VerifierError, match=expected_message):
        list(workers.map_in_workers(terminate, range(5), 2))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text("utf-8").split()[2] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def list_children(pid):
    output = subprocess.run(["ps", "-o", "pid=", "--ppid", str(pid)], capture_output=True, encoding="utf-8").stdout
    return list(map(int, output.split()))


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="looks at processes as Linux shows them")
@pytest.mark.parametrize(
    ("target", "name", "status"),
    [
        ("group", "SIGINT", 130),
        ("parent", "SIGTERM", 143),
        ("group", "SIGHUP", 129),
        ("worker", "SIGKILL", 2),
    ],
)
def test_an_ended_run_leaves_no_process_and_no_file(tmp_path, target, name, status):
    pair = pair_lines(1)[0].removeprefix('{"id": "p0"')
    source = write(tmp_path / "pairs.jsonl", "\n".join(f'{{"id": {n}{pair}' for n in range(30_000)))
    earlier = write(tmp_path / "out" / "answers.jsonl", EARLIER_ANSWERS)
    run = subprocess.Popen(
        [*COMMAND, "run", "-i", source, "-o", earlier.parent, "--jobs", "2", "--method", "cng"],
        cwd=ROOT,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: [
            signal.signal(number, signal.SIG_DFL) for number in (signal.SIGINT, signal.SIGHUP)
        ],  # if ignored
    )
    started = wait_until(lambda: len(pids := list_children(run.pid)) == 2 and pids)
    os.kill({"group": -run.pid, "parent": run.pid, "worker": started[0]}[target], getattr(signal, name))
    _, errors = run.communicate(timeout=60)
    assert (run.returncode, b"Traceback" in errors, any(map(is_running, started))) == (status, False, False)
    assert (list(earlier.parent.iterdir()), earlier.read_text("utf-8")) == ([earlier], EARLIER_ANSWERS)


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "100000 100000"}, 1),
        ({"job/cpu.max": "250000 100000", "job/step/cpu.max": "max 100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"}, 2),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
def test_cores_follow_affinity_and_the_quota(tmp_path, monkeypatch, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    for name, contents in files.items():
        write(tmp_path / name, contents)
    assert usable_cores(tmp_path, write(tmp_path / "membership", "0::/job/step\n")) == cores
