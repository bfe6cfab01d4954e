"""How much memory is free, so that what cannot fit is refused before it is built."""

import re
import sys
from contextlib import suppress
from math import inf
from pathlib import Path

from polysolve.base.errors import InputError
from polysolve.base.quotas import memory_left

TRIFLE = 1 << 27  # bytes that are not worth a look at the system


def check_memory(size: int, what: str) -> None:
    if size > TRIFLE and size > (free := _free_bytes()):
        raise InputError(
            f"the puzzle is too large: {what} would take {size / 1e9:.1f} GB of memory, and "
            f"{free / 1e9:.1f} GB is free"
        )


def how_many_fit(size: int, wanted: int) -> int:
    """Return for how many things of some size there is memory, from 1 to the number wanted."""
    return wanted if size * wanted <= TRIFLE else int(max(min(_free_bytes() / size, wanted), 1))


def _free_bytes() -> float:
    """Only Linux is asked. The others swap, or refuse an allocation with a MemoryError."""
    free = inf
    if sys.platform != "linux":
        return free
    import resource

    with suppress(OSError, LookupError):
        free = 1024 * sum(_numbers("/proc/meminfo", "MemAvailable:|SwapFree:"))
        if (cap := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            free = min(free, cap - 1024 * _numbers("/proc/self/status", "VmSize:")[0])
    return max(min(free, memory_left()), 0)


def _numbers(path: str, label: str) -> list[int]:
    found = re.findall(rf"^(?:{label})\s*(\d+)", Path(path).read_text(), re.MULTILINE)
    return list(map(int, found))
