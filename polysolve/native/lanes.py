"""Lanes: eight 64-bit words that kernels work on at once.

They take the operators & | ^ + << and >>, lane by lane. LLVM lowers them to one AVX-512 register,
two of AVX2, or whatever the processor has. Loads and stores do not check their bounds.
"""

import re
from ctypes import addressof, c_char
from functools import cache
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polysolve.native.jit import instruction
from polysolve.native.machine import processor

LANES = 8
Lanes = Any  # the type of such a value, which exists only in compiled code
Words = NDArray[np.uint64]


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
def has_wide_vectors() -> bool:
    """Say whether one register holds all the lanes, and one instruction counts their bits."""
    return bool(re.search(r"[ +]avx512_?vpopcntdq", processor()))


def whole_vectors(words: int) -> int:
    return -(-words // LANES) * LANES


load = instruction("load")  # (words, index)
store = instruction("store")  # (words, index, lanes)
spread = instruction("spread")  # one word in every lane
lane_numbers = instruction("lane_numbers")
one_lane = instruction("one_lane")  # (lane, word), and 0 in every other lane
without = instruction("without")  # a & ~b
popcounts = instruction("popcounts")
total = instruction("total")
nonzero = instruction("nonzero")  # a mask with a bit for each lane
# AVX2 has no minimum of 64-bit lanes, so these two compare the low 32 bits alone.
lesser32 = instruction("lesser32")
least32 = instruction("least32")
times32 = instruction("times32")  # the products of the low 32 bits, for a like reason
