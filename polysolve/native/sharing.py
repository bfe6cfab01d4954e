"""Words of memory that several threads' kernels use at once, and fetching memory ahead."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from polysolve.native.jit import instruction

_I32 = ir.IntType(32)


def _acquire(builder: Any, array: Any, index: Any) -> Any:
    return builder.load_atomic(builder.gep(array, [index]), "acquire", 8)


def _release(builder: Any, array: Any, index: Any, value: Any) -> None:
    builder.store_atomic(value, builder.gep(array, [index]), "release", 8)


def _claim(builder: Any, array: Any, index: Any, value: Any) -> Any:
    outcome = builder.cmpxchg(builder.gep(array, [index]), value.type(0), value, "acquire")
    return builder.extract_value(outcome, 1)


def _prefetch(builder: Any, array: Any, index: Any) -> None:
    address = builder.bitcast(builder.gep(array, [index]), cgutils.voidptr_t)
    signature = ir.FunctionType(ir.VoidType(), [address.type, _I32, _I32, _I32])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(function, [address, _I32(0), _I32(3), _I32(1)])  # to read, keep near, data


# Whoever acquires a word sees all that was written before it was released.
acquire = instruction(types.int64, _acquire)  # (array, index)
release = instruction(types.void, _release)  # (array, index, value)
claim = instruction(types.boolean, _claim)  # write the value if the word is 0, and say whether
prefetch = instruction(types.void, _prefetch)  # (array, index)
