"""Transpose eight squares of 64 by 64 bits at once, one in each lane."""

from typing import Any

import numpy as np

from polysolve.native.jit import inline
from polysolve.native.lanes import LANES, Words, load, spread, store


@inline
def transpose(squares: Words, wanted: int, rows: Words, start: int, stride: int) -> None:
    """Write the first `wanted` columns of the squares, in eights, as vectors `stride` apart."""
    for first in range(0, 8 * LANES, LANES):
        _swap_eight(squares, first, 8 * LANES, squares, first, 8 * LANES, 8)
    for first in range(0, wanted, 8):
        place = start + first * stride
        _swap_eight(squares, first * LANES, LANES, rows, place, stride, 1)


@inline
def _swap_eight(
    source: Words, start: int, step: int, destination: Words, place: int, stride: int, size: int
) -> None:
    """Transpose eight rows within every run of eight fields, each of `size` bits."""
    a, b = load(source, start), load(source, start + step)
    c, d = load(source, start + 2 * step), load(source, start + 3 * step)
    e, f = load(source, start + 4 * step), load(source, start + 5 * step)
    g, h = load(source, start + 6 * step), load(source, start + 7 * step)
    (a, e), (b, f) = _swap(a, e, 4 * size), _swap(b, f, 4 * size)
    (c, g), (d, h) = _swap(c, g, 4 * size), _swap(d, h, 4 * size)
    (a, c), (b, d) = _swap(a, c, 2 * size), _swap(b, d, 2 * size)
    (e, g), (f, h) = _swap(e, g, 2 * size), _swap(f, h, 2 * size)
    swapped = _swap(a, b, size) + _swap(c, d, size) + _swap(e, f, size) + _swap(g, h, size)
    for row in range(8):
        store(destination, place + row * stride, swapped[row])


@inline
def _swap(upper: Any, lower: Any, size: int) -> tuple[Any, ...]:
    """Exchange the odd fields of one row with the even fields of another."""
    even_fields = spread(np.uint64(2**64 - 1) // np.uint64((1 << size) + 1))
    difference = ((upper >> spread(size)) ^ lower) & even_fields
    return upper ^ (difference << spread(size)), lower ^ difference
