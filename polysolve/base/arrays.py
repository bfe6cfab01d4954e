"""Lists of lists as flat arrays: list n is entries[starts[n] : starts[n + 1]]."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polysolve.base.deadline import AT_ONCE, check_time


def joined(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """Concatenate one or more arrays, with a look at the clock between them."""
    if len(arrays) == 1:
        return arrays[0]
    if (length := sum(map(len, arrays))) <= AT_ONCE:
        return np.concatenate(arrays)
    whole, end = np.empty(length, arrays[0].dtype), 0
    for array in arrays:
        check_time()
        whole[end : end + len(array)], end = array, end + len(array)
    return whole


def starts_of(lengths: ArrayLike) -> NDArray[np.int64]:
    starts = np.zeros(len(lengths := np.asarray(lengths)) + 1, np.int64)
    lengths.cumsum(dtype=np.int64, out=starts[1:])
    return starts


def entries_of(starts: NDArray[np.int64], options: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the places of the given options' entries, one option after another."""
    lengths = starts[options + 1] - starts[options]
    jumps = starts[options] - (np.cumsum(lengths) - lengths)
    entries: NDArray[np.intp] = np.repeat(jumps, lengths) + np.arange(lengths.sum())
    return entries
