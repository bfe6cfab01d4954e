"""Redelmeier's method: grow each fixed polycube exactly once, and keep the canonical ones.

A shape grows from its least cell. Cells that touch it wait in a queue, and a cell that has had
its turn is never used again further down, so no shape is reached twice. Cells are numbers on a
grid of 32 a side; a finished shape is written as sorted codes x << 8 | y << 4 | z.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import check_time
from polysolve.geometry.transforms import Transform
from polysolve.native.jit import helper, kernel
from polysolve.native.signatures import RowsOf

SIDE = 32
ROOT = (SIDE * SIDE + SIDE + 1) * SIDE // 2


class Growth(NamedTuple):
    """A paused enumeration."""

    offsets: NDArray[np.int64]  # from a cell to its neighbours
    axes: RowsOf[NDArray[np.int64]]  # by transform: see Transform
    signs: RowsOf[NDArray[np.int64]]
    queued: NDArray[np.bool_]  # by cell
    queue: NDArray[np.int64]
    turn: NDArray[np.int64]  # by depth: the place in the queue of the cell in use
    queue_end: NDArray[np.int64]  # by depth
    depth: NDArray[np.int64]  # one element; -1 when done
    points: RowsOf[NDArray[np.int64]]  # scratch: the shape's coordinates, by axis
    extent: NDArray[np.int64]  # scratch: its greatest coordinate, by axis
    image: NDArray[np.int16]  # scratch: the codes of an image of the shape


def grow_all(size: int, flat: bool, transforms: Sequence[Transform]) -> NDArray[np.int16]:
    """Return the codes of every canonical shape, a row each."""
    strides = [1, SIDE] if flat else [1, SIDE, SIDE * SIDE]
    growth = Growth(
        offsets=np.array([sign * stride for stride in strides for sign in (1, -1)]),
        axes=np.array([transform.axes for transform in transforms]),
        signs=np.array([transform.signs for transform in transforms]),
        queued=np.arange(SIDE**3) <= ROOT,
        queue=np.full(6 * size + 1, ROOT),
        turn=np.full(size, -1),
        queue_end=np.ones(size, np.int64),
        depth=np.zeros(1, np.int64),
        points=np.zeros((3, size), np.int64),
        extent=np.zeros(3, np.int64),
        image=np.zeros(size, np.int16),
    )
    found = bytearray()
    shapes = np.empty((1 << 16, size), np.int16)
    while growth.depth[0] >= 0:
        check_time()
        found += shapes[: _grow(growth, shapes)].tobytes()
    return np.frombuffer(found, np.int16).reshape(-1, size)


@kernel
def _grow(growth: Growth, shapes: RowsOf[NDArray[np.int16]]) -> int:
    """Take as many steps as `shapes` has rows, and return how many rows they filled."""
    queue, queued, turn, queue_end = growth.queue, growth.queued, growth.turn, growth.queue_end
    depth, found = growth.depth[0], 0
    for _ in range(len(shapes)):
        turn[depth] += 1
        if turn[depth] == queue_end[depth]:
            depth -= 1
            if depth < 0:
                break
            for place in range(queue_end[depth], queue_end[depth + 1]):
                queued[queue[place]] = False
        elif depth == len(turn) - 1:
            found += _write_if_canonical(growth, shapes[found])
        else:
            end = queue_end[depth]
            for offset in growth.offsets:
                neighbour = queue[turn[depth]] + offset
                if not queued[neighbour]:
                    queued[neighbour] = True
                    queue[end] = neighbour
                    end += 1
            depth += 1
            turn[depth] = turn[depth - 1]
            queue_end[depth] = end
    growth.depth[0] = depth
    return found


@helper
def _write_if_canonical(growth: Growth, codes: NDArray[np.int16]) -> bool:
    """Write the shape's codes, and say whether no image has a lesser box or lesser codes."""
    extent, image = growth.extent, growth.image
    _measure(growth)
    own_box = extent[2] << 8 | extent[1] << 4 | extent[0]
    _encode(growth, 0, codes)
    for transform in range(1, len(growth.axes)):
        axes = growth.axes[transform]
        order = (extent[axes[2]] << 8 | extent[axes[1]] << 4 | extent[axes[0]]) - own_box
        if order == 0:
            _encode(growth, transform, image)
            for cube in range(len(codes)):
                order = order or image[cube] - codes[cube]
        if order < 0:
            return False
    return True


@helper
def _measure(growth: Growth) -> None:
    """Fill in `points`, slid to the origin, and `extent`."""
    points = growth.points
    for axis in range(3):
        low, high = SIDE, 0
        for cube in range(len(growth.turn)):
            points[axis, cube] = growth.queue[growth.turn[cube]] >> (5 * axis) & (SIDE - 1)
            low, high = min(low, points[axis, cube]), max(high, points[axis, cube])
        for cube in range(len(growth.turn)):
            points[axis, cube] -= low
        growth.extent[axis] = high - low


@helper
def _encode(growth: Growth, transform: int, codes: NDArray[np.int16]) -> None:
    for cube in range(len(codes)):
        code = 0
        for axis in range(3):
            source = growth.axes[transform, axis]
            point = growth.points[source, cube]
            flipped = growth.signs[transform, axis] < 0
            code = code << 4 | (growth.extent[source] - point if flipped else point)
        place = cube
        while place and codes[place - 1] > code:
            codes[place] = codes[place - 1]
            place -= 1
        codes[place] = code
