"""Lanes: eight 64-bit words that kernels work on at once.

They take the operators & | ^ + << and >>, lane by lane. LLVM lowers them to one AVX-512 register,
two of AVX2, or whatever the processor has. Loads and stores do not check their bounds.
"""

import operator
from ctypes import addressof, c_char
from functools import cache
from math import prod
from typing import Any

import numpy as np
from llvmlite import ir
from llvmlite.binding import get_host_cpu_features
from numba import config, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from polysolve.native.jit import instruction

LANES = 8
Words = NDArray[np.uint64]

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_I64, LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_lanes = _LanesType()


def aligned_words(shape: tuple[int, ...], *lengths: int) -> list[Words]:
    """Allocate arrays, unset, whose rows have at least those lengths and start on cache lines."""
    widths, rows = [whole_vectors(length) for length in lengths], prod(shape)
    memory = np.empty(rows * sum(widths) + LANES, np.uint64).data
    offset, arrays = -addressof(c_char.from_buffer(memory)) % (8 * LANES), []
    for width in widths:
        arrays.append(np.ndarray((*shape, width), np.uint64, memory, offset))
        offset += 8 * rows * width
    return arrays


@cache
def vector_slowness() -> float:
    """Return roughly how long vector kernels take here, over their time on a recent processor."""
    given = config.CPU_FEATURES
    features = get_host_cpu_features().flatten() if given is None else given
    return 1 if "+avx512vpopcntdq" in features else 1.7


def whole_vectors(words: int) -> int:
    return -(-words // LANES) * LANES


def _define_operator(symbol: Any, method: str) -> None:
    type_callable(symbol)(lambda _: lambda a, b: _lanes if a == b == _lanes else None)
    lower_builtin(symbol, _lanes, _lanes)(
        lambda _context, builder, _signature, operands: getattr(builder, method)(*operands)
    )


_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
_define_operator(operator.add, "add")
_define_operator(operator.rshift, "lshr")
_define_operator(operator.lshift, "shl")


def _call(builder: Any, name: str, returns: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(returns, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _address(builder: Any, words: Any, index: Any) -> Any:
    return builder.bitcast(builder.gep(words, [index]), _VECTOR.as_pointer())


def _load(builder: Any, words: Any, index: Any) -> Any:
    return builder.load(_address(builder, words, index), align=8)


def _store(builder: Any, words: Any, index: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, words, index), align=8)


def _spread(builder: Any, word: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), word, _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, LANES)([0] * LANES))


def _lane_numbers(_builder: Any) -> Any:
    return _VECTOR(list(range(LANES)))


def _one_lane(builder: Any, lane: Any, word: Any) -> Any:
    wanted = builder.icmp_signed("==", _lane_numbers(builder), _spread(builder, lane))
    return builder.select(wanted, _spread(builder, word), _VECTOR([0] * LANES))


def _without(builder: Any, lanes: Any, unwanted: Any) -> Any:
    return builder.and_(lanes, builder.xor(unwanted, _VECTOR([-1] * LANES)))


def _popcounts(builder: Any, lanes: Any) -> Any:
    return _call(builder, "llvm.ctpop.v8i64", _VECTOR, lanes)


def _total(builder: Any, lanes: Any) -> Any:
    return _call(builder, "llvm.vector.reduce.add.v8i64", _I64, lanes)


def _nonzero(builder: Any, lanes: Any) -> Any:
    flags = builder.icmp_unsigned("!=", lanes, _VECTOR([0] * LANES))
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), _I64)


def _lesser32(builder: Any, first: Any, second: Any) -> Any:
    halves = ir.VectorType(_I32, 2 * LANES)
    operands = builder.bitcast(first, halves), builder.bitcast(second, halves)
    return builder.bitcast(_call(builder, "llvm.umin.v16i32", halves, *operands), _VECTOR)


def _least32(builder: Any, lanes: Any) -> Any:
    lows = builder.trunc(lanes, ir.VectorType(_I32, LANES))
    return builder.zext(_call(builder, "llvm.vector.reduce.umin.v8i32", _I32, lows), _I64)


load = instruction(_lanes, _load)  # (words, index)
store = instruction(types.void, _store)  # (words, index, lanes)
spread = instruction(_lanes, _spread)  # one word in every lane
lane_numbers = instruction(_lanes, _lane_numbers)
one_lane = instruction(_lanes, _one_lane)  # (lane, word), and 0 in every other lane
without = instruction(_lanes, _without)  # a & ~b
popcounts = instruction(_lanes, _popcounts)
total = instruction(types.int64, _total)
nonzero = instruction(types.int64, _nonzero)  # a mask with a bit for each lane
# AVX2 has no minimum of 64-bit lanes, so these two compare the low 32 bits alone.
lesser32 = instruction(_lanes, _lesser32)
least32 = instruction(types.int64, _least32)
