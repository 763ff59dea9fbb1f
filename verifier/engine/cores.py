"""The number of cores available to this process."""

import math
import os
from contextlib import suppress
from pathlib import Path


def usable_cores(cgroups: Path = Path("/sys/fs/cgroup"), membership: Path = Path("/proc/self/cgroup")) -> int:
    """Return the CPU affinity's size, capped by the quota of each cgroup in `membership` and of its ancestors."""
    core_count = os.process_cpu_count() or 1
    groups = [Path()]
    with suppress(OSError):
        groups += [Path(line.split(":", 2)[-1].lstrip("/")) for line in membership.read_text("utf-8").splitlines()]
    for group in {ancestor for leaf in groups for ancestor in (leaf, *leaf.parents)}:
        v1_files = [cgroups / "cpu" / group / f"cpu.cfs_{name}_us" for name in ("quota", "period")]
        for files in ([cgroups / group / "cpu.max"], v1_files):
            with suppress(OSError, ValueError):  # no such file, or "max"
                quota, period = (int(field) for file in files for field in file.read_text("utf-8").split())
                if quota > 0:
                    core_count = min(core_count, math.ceil(quota / period))
    return core_count
