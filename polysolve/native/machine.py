"""The processor at hand, and machine code as a function of Python's."""

import ctypes
import os
import re
import sys
from contextlib import suppress
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import cast

from polysolve.native.jit import EntryPoint, NotLoadable

_CAN_DO_WITHOUT_LLVM = sys.platform == "linux" and os.uname().machine == "x86_64"
_TELLING = re.compile(r"(vendor_id|cpu family|model|flags)\s*:")  # lines of /proc/cpuinfo
_TAKES_A_TUPLE = 1  # METH_VARARGS


class _MethodDef(ctypes.Structure):
    """What Python's C interface makes a built-in function from."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("address", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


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


def link(code: bytes, symbol: str, objects: tuple[object, ...]) -> EntryPoint:
    """Load the object file of a kernel, and return its entry as a built-in function."""
    prototype = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, *[ctypes.py_object] * 2)
    try:
        new_function = prototype(("PyCFunction_NewEx", ctypes.pythonapi))
        definition = _MethodDef(symbol.encode(), _address_of(symbol, code), _TAKES_A_TUPLE)
    except (OSError, AttributeError) as error:  # the latter where Python hides its functions
        raise NotLoadable(error) from error
    bound_to = (*objects, definition)  # which has to live as long as the function
    return cast(EntryPoint, new_function(ctypes.byref(definition), bound_to, None))


def _address_of(symbol: str, code: bytes) -> int:
    if _CAN_DO_WITHOUT_LLVM:
        from polysolve.native import elf

        with suppress(NotImplementedError, OSError):
            return elf.address_of(symbol, code)
    from polysolve.native import llvm

    return llvm.address_of(symbol, code)
