"""What Linux's control groups allow this process, as a container or a job scheduler sets them.

A process is in a group, which lies in others, and the limits of all apply. Version 1 has a tree
of groups for each resource, and version 2 one for all.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import ceil, inf
from pathlib import Path, PurePosixPath

MEMBERSHIP, MOUNT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_MEMORY_FILES = {"memory.max": "anon", "memory.limit_in_bytes": "total_rss"}  # and what is in use


def all_cores() -> int:
    """Return how many cores this process may use, and has the processor time for."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return ceil(min(cores or 1, _core_quota(MEMBERSHIP, MOUNT)))


def memory_left() -> float:
    """Return the bytes that the tightest group has left. Cached files can be dropped."""
    left = inf
    for group in _groups("memory", MEMBERSHIP, MOUNT):
        for name, in_use in _MEMORY_FILES.items():
            with suppress(OSError, ValueError, KeyError):  # no such limit, or "max"
                limit = int((group / name).read_text())
                facts = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
                left = min(left, limit - int(facts[in_use]))
    return left


@cache  # every call that takes `threads` asks
def _core_quota(membership: Path, mount: Path) -> float:
    cores = inf
    for group in _groups("cpu", membership, mount):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):  # no such limit, or "max"
                words = " ".join((group / name).read_text() for name in names).split()
                quota, period = map(int, words)
                cores = min(cores, quota / period if quota > 0 else inf)
    return cores


def _groups(resource: str, membership: Path, mount: Path) -> Iterator[Path]:
    """Yield the folder of each group round this process. A container sees only some of them."""
    with suppress(OSError):
        for line in membership.read_text().splitlines():
            _, resources, name = line.split(":", 2)
            if not resources or resource in resources.split(","):
                tree = mount / resource if resources else mount
                group = PurePosixPath(name.lstrip("/"))
                yield from (tree / each for each in (group, *group.parents))
