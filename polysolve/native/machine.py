"""The processor at hand, and machine code as a function of Python's."""

import ctypes
import os
import re
import sys
from contextlib import suppress
from functools import cache, partial
from itertools import takewhile
from pathlib import Path

from polysolve.native.jit import Entry, NotLoadable

_CAN_DO_WITHOUT_LLVM = sys.platform == "linux" and os.uname().machine == "x86_64"
_TELLING = re.compile(r"(vendor_id|cpu family|model|flags)\s*:")  # lines of /proc/cpuinfo
_ENTRY = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.py_object)


@cache
def processor() -> str:
    """Describe the processor that code is made for, with all its features."""
    asked = [os.environ.get(f"NUMBA_CPU_{what}") for what in ("NAME", "FEATURES")]
    if _CAN_DO_WITHOUT_LLVM and None not in asked:
        return str(asked)
    if _CAN_DO_WITHOUT_LLVM and asked == [None, None]:
        with suppress(OSError), Path("/proc/cpuinfo").open() as lines:
            facts = "".join(filter(_TELLING.match, takewhile(str.strip, lines)))
            if "flags" in facts:
                return facts
    from polysolve.native import llvm

    return " ".join(llvm.target())


def link(code: bytes, symbol: str, objects: tuple[object, ...]) -> Entry:
    """Load the object file of a kernel, and return its entry."""
    try:
        return partial(_ENTRY(_address_of(symbol, code)), objects)
    except (OSError, AttributeError) as error:  # the latter where Python hides its functions
        raise NotLoadable(error) from error


def _address_of(symbol: str, code: bytes) -> int:
    if _CAN_DO_WITHOUT_LLVM:
        from polysolve.native import elf

        with suppress(NotImplementedError, OSError):
            return elf.address_of(symbol, code)
    from polysolve.native import llvm

    return llvm.address_of(symbol, code)
