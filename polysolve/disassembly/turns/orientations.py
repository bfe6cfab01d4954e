"""Every way that some bodies can lie, and what a quarter turn makes of each.

A *spin* is 2 * axis for a right-handed quarter turn about an axis, and 1 more for the other way.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polysolve.base.arrays import starts_of
from polysolve.disassembly.slides.gaps import (
    FAR,
    STRIDES,
    Numbers,
    Shapes,
    fields_of,
    sorted_spots,
    with_empty_cache,
)
from polysolve.native.jit import inline
from polysolve.native.signatures import RowsOf

CACHE_ROWS = 1 << 13


class Orientations(NamedTuple):
    """Each shape has its least corner at the origin."""

    shapes: Shapes
    size: RowsOf[Numbers]  # by shape and axis, in cells
    becomes: RowsOf[Numbers]  # by shape and spin
    shift: RowsOf[Numbers]  # by shape and spin: the place of what it becomes, about the origin


class _Own(NamedTuple):
    """The orientations of one body, the first as it was given."""

    bodies: list[Numbers]
    spots: Numbers
    size: Numbers
    becomes: Numbers
    shift: Numbers


class Bodies:
    """Some bodies as the first state of a search has them: a shape and a place for each."""

    def __init__(self, bodies: Sequence[Numbers]) -> None:
        corners, own = [], []
        for body in bodies:
            corner, spots = _at_origin(body)
            corners.append(corner)
            own.append(_orientations_of(spots.tobytes()))
        self._spots = [body for each in own for body in each.bodies]
        self.shapes = starts_of([len(each.bodies) for each in own])[:-1]
        self.places = np.array(corners) @ STRIDES
        starts = starts_of(list(map(len, self._spots)))
        self.orientations = Orientations(
            shapes=with_empty_cache(starts, np.hstack([each.spots for each in own]), CACHE_ROWS),
            size=np.vstack([each.size for each in own]),
            becomes=np.vstack([it.becomes + n for it, n in zip(own, self.shapes, strict=True)]),
            shift=np.vstack([each.shift for each in own]),
        )

    def spots(self, shape: int, place: int) -> Numbers:
        rest, z = divmod(place + FAR, 2 * FAR)
        x, y = divmod(rest + FAR, 2 * FAR)
        spots: Numbers = self._spots[shape] + 2 * np.array([x, y - FAR, z - FAR])
        return spots


def matrix_of(spin: int) -> Numbers:
    """
    >>> (matrix_of(4) @ [1, 0, 0]).tolist()
    [0, 1, 0]
    """
    axis, sense = spin >> 1, 1 - 2 * (spin & 1)
    u, v = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.zeros((3, 3), np.int64)
    matrix[axis, axis], matrix[v, u], matrix[u, v] = 1, sense, -sense
    return matrix


_MATRICES = [matrix_of(spin) for spin in range(6)]


@inline
def across(place: int, axis: int) -> tuple[int, int, int]:
    """Return a place's coordinate along an axis, and then the two across it, right-handed."""
    x, y, z = fields_of(place)
    if axis == 0:
        return x, y, z
    return (y, z, x) if axis == 1 else (z, x, y)


@inline
def turned_place(place: int, spin: int, pivot_u: int, pivot_v: int) -> int:
    """Turn a place about a pivot, whose two coordinates are doubled."""
    axis, sense = spin >> 1, 1 - 2 * (spin & 1)
    along, u, v = across(place, axis)
    after_u = (pivot_u + sense * pivot_v >> 1) - sense * v
    after_v = (pivot_v - sense * pivot_u >> 1) + sense * u
    sideways = after_u * STRIDES[(axis + 1) % 3] + after_v * STRIDES[(axis + 2) % 3]
    return int(along * STRIDES[axis] + sideways)


@lru_cache(maxsize=1_024)  # the assemblies of one puzzle share their pieces
def _orientations_of(given: bytes) -> _Own:
    bodies = [np.frombuffer(given, np.int64).reshape(-1, 3)]
    numbers = {given: 0}
    becomes, shifts = [], []
    for body in bodies:  # which grows as it goes
        for matrix in _MATRICES:
            corner, spots = _at_origin(body @ matrix.T)
            if numbers.setdefault(spots.tobytes(), len(bodies)) == len(bodies):
                bodies.append(spots)
            becomes.append(numbers[spots.tobytes()])
            shifts.append(corner @ STRIDES)
    return _Own(
        bodies=bodies,
        spots=sorted_spots(np.vstack(bodies), list(map(len, bodies))),
        size=np.array([body.max(axis=0) // 2 + 1 for body in bodies]),
        becomes=np.reshape(becomes, (-1, 6)),
        shift=np.reshape(shifts, (-1, 6)),
    )


def _at_origin(body: Numbers) -> tuple[Numbers, Numbers]:
    """Return the cell of a body's least corner, and its sorted spots from there."""
    corner = (body.min(axis=0) + 1) // 2  # a wall lies half a cell outside
    spots = body - 2 * corner
    return corner, spots[(spots @ STRIDES).argsort()]
