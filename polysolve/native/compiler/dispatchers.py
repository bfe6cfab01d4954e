"""numba's own way to run a kernel, for where its machine code cannot be loaded directly."""

from functools import cache
from typing import Any, cast

import numba
from numba.extending import typeof_impl

from polysolve.base.errors import InputError
from polysolve.native.compiler.instructions import OPTIONS
from polysolve.native.compiler.types import result_type, type_of
from polysolve.native.jit import EntryPoint, Helper, Kernel
from polysolve.native.signatures import signature_of


def dispatcher_of(kernel: Kernel) -> EntryPoint:
    if numba.config.DISABLE_JIT:
        raise InputError("NUMBA_DISABLE_JIT is set, but the kernels only run compiled; unset it")
    typeof_impl.register(Helper)(lambda helper, _: numba.typeof(_helper(helper)))
    takes, returns = signature_of(kernel.function)
    compile_now = numba.njit(result_type(returns)(*type_of(takes)), **OPTIONS)
    return cast(EntryPoint, compile_now(kernel.function))


@cache
def _helper(helper: Helper) -> Any:
    options = {"no_cpython_wrapper": True, "forceinline": helper.is_inlined}
    return numba.njit(**options, **OPTIONS)(helper.function)
