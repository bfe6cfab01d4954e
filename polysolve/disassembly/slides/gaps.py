"""How far one piece can slide before it meets another.

That depends only on their two *shapes*, as they are turned, and on the offset from one's place
to the other's. So gaps are kept in a cache, across the states of a search and across assemblies.

A place or an offset is one number, with FIELD bits for each of x, y and z. A *side* is 2 * axis
for the way up an axis, and 1 more for the way down.

A shape is a list of *spots*, which are coordinates doubled. Each cube has one, and so has each wall
of a box. In a box, so has each *joint* between two cubes of a piece, which no wall can pass.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import starts_of
from polysolve.geometry.cells import Cell
from polysolve.native.bits import int64, peek, strides
from polysolve.native.jit import helper, inline
from polysolve.native.signatures import RowsOf

FIELD = 21  # wider than an encoding's keys, since pieces slide out of the target
FAR = 1 << (FIELD - 1)  # farther than any offset, and the gap to a piece that is not in the way
STRIDES = strides(FIELD)
OFFSET, TAG = range(2)  # where a row of the cache has each

# A tag is the number of a pair of shapes, above four fields with a bit for each side. They say
# where the first shape TOUCHES the second and where it would MEET it, and the same SEEN_BACK.
TOUCHES, MEETS, SEEN_BACK, PAIR = 0, 6, 12, 24

Numbers = NDArray[np.int64]


class Shapes(NamedTuple):
    """Shape s has the spots from starts[s] to starts[s + 1]."""

    starts: Numbers
    spots: RowsOf[Numbers]  # by axis: a number each, sorted, with that axis in the lowest field
    cache: RowsOf[Numbers]
    gaps: RowsOf[NDArray[np.int32]]  # beside the cache, by side
    filled: Numbers  # one element: the rows of the cache in use


def spots_of(
    cubes: Numbers, sizes: list[int], walls: Collection[Cell]
) -> tuple[Numbers, list[int]]:
    """Turn the cubes of some pieces into their spots, and add any walls as one more shape.

    Both are rows of x, y and z, as many for each shape as its size.
    """
    if not walls:
        return 2 * cubes, sizes
    bodies = [
        *map(with_joints, np.split(cubes, starts_of(sizes)[1:])[:-1]),
        np.array(sorted(walls)),
    ]
    return np.vstack(bodies), list(map(len, bodies))


def with_joints(cubes: Numbers) -> Numbers:
    places = cubes @ STRIDES
    has_next = np.isin(places + STRIDES[:, None], places)  # by axis and cube
    axes, firsts = has_next.nonzero()
    return np.vstack((2 * cubes, 2 * cubes[firsts] + np.eye(3, dtype=np.int64)[axes]))


def shapes_of(spots: Numbers, sizes: list[int], cache_rows: int) -> Shapes:
    rows = 1 << (cache_rows - 1).bit_length()
    return with_empty_cache(starts_of(sizes), sorted_spots(spots, sizes), rows)


def sorted_spots(spots: Numbers, sizes: list[int]) -> Numbers:
    owner = np.arange(len(sizes)).repeat(sizes)
    places = np.array([spots @ np.roll(STRIDES, axis + 1) for axis in range(3)])
    for row in places:
        row[:] = row[np.lexsort((row, owner))]
    return places


def with_empty_cache(starts: Numbers, spots: Numbers, rows: int) -> Shapes:
    cache, gaps = np.zeros((rows, 2), np.int64), np.empty((rows, 6), np.int32)
    return Shapes(starts, spots, cache, gaps, np.zeros(1, np.int64))


@inline
def lowest_field(place: int) -> int:
    return ((place + FAR) & (2 * FAR - 1)) - FAR


@inline
def fields_of(place: int) -> tuple[int, int, int]:
    """Return the three coordinates of a place, from its highest field."""
    low = lowest_field(place)
    middle = lowest_field((place - low) >> FIELD)
    return (((place - low) >> FIELD) - middle) >> FIELD, middle, low


@inline
def rolled(place: int) -> int:
    """Move the lowest field to the top, and so the axis before it to the lowest."""
    low = lowest_field(place)
    return ((place - low) >> FIELD) + (low << 2 * FIELD)


@inline
def look_up(shapes: Shapes, one: int, other: int, offset: int) -> int:
    """Return the cache's row for one shape and another that lies an offset from it."""
    cache, pair = shapes.cache, one * len(shapes.starts) + other + 1
    home = row = (offset + pair * 0x2545F4914F6CDD1D) * 0x61C8864680B583EB >> 44 & (len(cache) - 1)
    while (peek(cache, 2 * row + OFFSET) ^ offset) | (tag_at(shapes, row) >> PAIR ^ pair):
        if not tag_at(shapes, row):
            row = _claim(shapes, row, home)
            cache[row, OFFSET] = offset
            cache[row, TAG] = pair << PAIR | _measure(shapes, one, other, offset, shapes.gaps[row])
            break
        row = (row + 1) & (len(cache) - 1)
    return row


@inline
def tag_at(shapes: Shapes, row: int) -> int:
    return int(peek(shapes.cache, 2 * row + TAG))


@helper
def _claim(shapes: Shapes, row: int, home: int) -> int:
    """Return an empty row for a new entry. A cache that is half full starts again."""
    shapes.filled[0] += 1
    if 2 * shapes.filled[0] < len(shapes.cache):
        return row
    shapes.filled[0] = 0
    for each in range(len(shapes.cache)):
        shapes.cache[each, TAG] = 0
    return home


@helper
def _measure(shapes: Shapes, one: int, other: int, offset: int, gaps: NDArray[np.int32]) -> int:
    """Merge the shapes' spots along each axis, write the gaps, and return the fields of a tag."""
    fields = 0
    for axis in range(2, -1, -1):
        spots, mine, theirs = shapes.spots[axis], shapes.starts[one], shapes.starts[other]
        up = down = FAR
        while mine < shapes.starts[one + 1] and theirs < shapes.starts[other + 1]:
            ahead = spots[theirs] + 2 * offset - spots[mine]  # past FAR on different lines
            up = min(up, ahead - 1 if ahead > 0 else FAR)
            down = min(down, FAR if ahead > 0 else -ahead - 1)
            mine, theirs = mine + (ahead > 0), theirs + (ahead <= 0)
        gaps[2 * axis], gaps[2 * axis + 1] = up >> (up < FAR), down >> (down < FAR)
        offset = rolled(offset)
    for side in range(6):
        contact = (gaps[side] == 0) << TOUCHES | (gaps[side] < FAR) << MEETS
        fields |= contact << side | contact << (SEEN_BACK + (side ^ 1))
    return int64(fields)
