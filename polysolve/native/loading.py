"""Give a kernel its entry: from the cache, or else from the compiler, or else from numba itself."""

import logging
import os
import threading

from polysolve.base.deadline import clock
from polysolve.native import cache
from polysolve.native.jit import EntryPoint, Kernel, NotLoadable
from polysolve.native.keys import symbol_of
from polysolve.native.machine import link
from polysolve.native.signatures import signature_of

_lock = threading.RLock()
# Only numba's own way can say which index is out of bounds.
_loads_directly = os.environ.get("NUMBA_BOUNDSCHECK", "0") == "0"


def load(kernel: Kernel) -> EntryPoint:
    with clock.paused(), _lock:
        kernel.entry = kernel.entry or _direct_entry(kernel) or _numbas_entry(kernel)
    return kernel.entry


def _direct_entry(kernel: Kernel) -> EntryPoint | None:
    global _loads_directly
    if not _loads_directly:
        return None
    try:
        code = cache.read(kernel) or _compiled(kernel)
        return link(code, symbol_of(kernel), signature_of(kernel.function).objects())
    except NotLoadable as error:
        _loads_directly = False
        note = "note: machine code cannot be kept here, so numba compiles it in every run (%s)"
        logging.getLogger("polysolve").warning(note, str(error).partition("\n")[0])
        return None


def _compiled(kernel: Kernel) -> bytes:
    from polysolve.native.building import build_for

    build_for(kernel)
    code = cache.read(kernel)
    assert code is not None
    return code


def _numbas_entry(kernel: Kernel) -> EntryPoint:
    from polysolve.native.compiler.dispatchers import dispatcher_of

    return dispatcher_of(kernel)
