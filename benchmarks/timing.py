"""Measure the wall-clock time and peak memory of whole processes. Linux only."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from typing import NamedTuple

type Command = Sequence[object]

PYTHON = (sys.executable,)
VERIFIER = (*PYTHON, "-m", "verifier")

# A child's peak memory starts at its parent's, so the command is spawned by a small process.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.spawnvp(os.P_NOWAIT, sys.argv[2], sys.argv[2:]), 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_maxrss / 1024}")
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Measurement(NamedTuple):
    seconds: float
    megabytes: float  # the peak resident size of the largest process


def measure_command(command: Command, core_count: int = 1) -> Measurement:
    """Run `command` on `core_count` cores. Raises CalledProcessError if its exit status is not 0."""
    cores = sorted(os.sched_getaffinity(0))[:core_count]
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as report:
        subprocess.run(
            [*PYTHON, "-S", "-c", _LAUNCHER, report.name, *map(str, command)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env=environment,
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
            check=True,
        )
        return Measurement(*map(float, report.read().split()))


def measure_interleaved(*commands: Command, round_count: int = 1) -> list[Measurement]:
    """Run `commands` in turn on one core, `round_count` times, and return the fastest round of each."""
    rounds = [[measure_command(command) for command in commands] for _ in range(round_count)]
    return [min(measurements) for measurements in zip(*rounds, strict=True)]
