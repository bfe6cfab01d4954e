"""Bit tricks on one 64-bit word, bisection and random numbers, for kernels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polysolve.native.jit import inline, instruction

int64: Callable[[Any], int] = np.int64  # type: ignore[assignment]

# Indexing as int64, without NumPy's rule for negative indices, which hot loops would pay for.
peek = instruction("peek")  # (array, index)
poke = instruction("poke")  # (array of 64-bit words, index, value)
either = instruction("either")  # a choice with no branch to mispredict
popcount = instruction("popcount")
trailing_zeros = instruction("trailing_zeros")  # 64 for an empty word


def strides(bits: int) -> NDArray[np.int64]:
    """Return the weights that make a cell one integer, with so many bits for each coordinate.

    The integers sort as the cells do, and sliding a cell is one addition.
    """
    return np.array([1 << 2 * bits, 1 << bits, 1])


@inline
def place_of(ordered: NDArray[np.int64], value: int) -> int:
    """Return where a sorted array has a value, or -1."""
    low, left = 0, len(ordered)
    while left > 1:
        middle = low + (left >> 1)
        low = either(peek(ordered, middle) <= value, middle, low)
        left -= left >> 1
    return low if left and peek(ordered, low) == value else -1


@inline
def scramble(word: np.uint64) -> np.uint64:
    """Spread every bit of a word over all the others (the finaliser of SplitMix64)."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@inline
def random_fraction(state: NDArray[np.uint64]) -> float:
    """Draw from [0, 1), and advance the one-word `state`."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    return float(np.int64(scramble(state[0]) >> np.uint64(11))) / 2.0**53


@inline
def random_below(state: NDArray[np.uint64], bound: int) -> int:
    return int(random_fraction(state) * bound)


def random_state(seed: int) -> NDArray[np.uint64]:
    return np.array([seed * 0xD1342543DE82EF95 % 2**64], np.uint64)
