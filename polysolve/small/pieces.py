"""A set of pieces as a small search reads it, and the kernel that turns them.

A *kind* is a piece with all its copies. The last kind is the marker: one cube, which takes the
position of a promise. A cube's *key* has a byte for each coordinate, and its *offset* is its key
less that of the first cube of its orientation.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.geometry.transforms import MOVES, Transform
from polysolve.native.bits import peek, poke, strides
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf

MOST_KINDS, MOST_CUBES, MOST_OFFSETS = 64, 256, 1024
LONGEST_PIECE = 32  # so that an offset's coordinates stay within their bytes
STOCK_BITS = 63
STRIDES = strides(8)

Numbers = NDArray[np.int64]

KIND = np.dtype(
    [
        ("size", np.int64),
        ("least", np.int64),
        ("most", np.int64),
        ("surface", np.int64),  # in faces; the more, the more awkward
        ("first_cube", np.int64),  # of its orientations, which follow one another
        ("orientations", np.int64),
        ("stock_shift", np.int64),  # where a *stock*, a word, says how many copies are left
        ("stock_mask", np.int64),
        ("first", np.int64),  # its placements on the board
        ("end", np.int64),
    ]
)


class Pieces(NamedTuple):
    kinds: Annotated[NDArray[np.void], KIND]
    cubes: Numbers  # of all orientations: the number of each one's offset
    offsets: Numbers


def turns_of(transforms: tuple[Transform, ...]) -> Numbers:
    """Return what a cell's coordinates are multiplied by, for its key after each transform."""
    turns: Numbers = np.array([[t((1, 0, 0)), t((0, 1, 0)), t((0, 0, 1))] for t in transforms])
    return turns @ STRIDES


TURNS = {moves: turns_of(transforms) for moves, transforms in MOVES.items()}


def room_for_pieces() -> Pieces:
    cubes = np.empty(len(TURNS["mirror"]) * MOST_CUBES, np.int64)
    return Pieces(np.empty(MOST_KINDS, KIND), cubes, np.empty(MOST_OFFSETS, np.int64))


@kernel
def turn_pieces(listed: Numbers, turns: RowsOf[Numbers], pieces: Pieces) -> int:
    """Find all orientations. Return how many offsets they have, or 0 if the set is too large.

    Each kind is `listed` as its size, its least and most copies, and its cubes' coordinates.
    """
    place = number = cubes = stock_bits = 0
    while place < len(listed):
        kind = pieces.kinds[number]
        kind["size"] = listed[place]
        kind["least"] = listed[place + 1]
        kind["most"] = listed[place + 2]
        coordinates = listed[place + 3 : place + 3 + 3 * kind["size"]]
        width = 1
        while kind["most"] >> width:
            width += 1
        kind["stock_shift"] = stock_bits
        kind["stock_mask"] = (1 << width) - 1
        stock_bits += width
        if stock_bits > STOCK_BITS or _is_too_long(coordinates):
            return 0
        kind["first_cube"] = cubes
        kind["orientations"] = _orient(coordinates, turns, pieces.cubes[cubes:])
        kind["surface"] = _surface(pieces.cubes[cubes : cubes + kind["size"]])
        cubes += kind["orientations"] * kind["size"]
        place += 3 + len(coordinates)
        number += 1
    return _number_offsets(pieces.cubes[:cubes], pieces.offsets)


@inline
def _is_too_long(coordinates: Numbers) -> bool:
    furthest = 0
    for place in range(len(coordinates)):
        furthest = max(furthest, abs(coordinates[place] - coordinates[place % 3]))
    return furthest >= LONGEST_PIECE


@helper
def _orient(coordinates: Numbers, turns: Numbers, offsets: Numbers) -> int:
    """Write the sorted offsets of each different orientation, and return how many those are."""
    size, found = len(coordinates) // 3, 0
    for turn in range(len(turns)):
        start = found * size
        for cube in range(size):
            key = 0
            for axis in range(3):
                key += peek(coordinates, 3 * cube + axis) * peek(turns, 3 * turn + axis)
            place = start + cube
            while place > start and peek(offsets, place - 1) > key:
                poke(offsets, place, peek(offsets, place - 1))
                place -= 1
            poke(offsets, place, key)
        first = peek(offsets, start)
        for place in range(start, start + size):
            poke(offsets, place, peek(offsets, place) - first)
        is_new = True
        for known in range(found):
            difference = 0
            for cube in range(size):
                difference |= peek(offsets, known * size + cube) ^ peek(offsets, start + cube)
            is_new &= difference != 0
        found += is_new
    return found


@inline
def _surface(offsets: Numbers) -> int:
    faces = 6 * len(offsets)
    for one in offsets:
        for other in offsets:
            for stride in STRIDES:
                faces -= 2 * (other - one == stride)
    return faces


@helper
def _number_offsets(cubes: Numbers, offsets: Numbers) -> int:
    """Put its number in place of each offset. Return how many there are, or 0 if too many."""
    count = 0
    for cube in range(len(cubes)):
        offset, number = peek(cubes, cube), 0
        while number < count and peek(offsets, number) != offset:
            number += 1
        if number == MOST_OFFSETS:
            return 0
        poke(offsets, number, offset)
        poke(cubes, cube, number)
        count = max(count, number + 1)
    return count
