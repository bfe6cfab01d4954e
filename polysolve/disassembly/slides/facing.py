"""One way for an assembly to face, whichever way it was found.

Where several shortest ways lead to a separation, the later numbers of the level depend on the one
that is taken. So an assembly is taken apart as it faces here, and has one level.
"""

from dataclasses import replace

import numpy as np

from polysolve.encode.orientations import TURNED
from polysolve.geometry.transforms import SYMMETRIES, Transform
from polysolve.results.answers import Solution


def standard_turn(assembly: Solution) -> Transform:
    """Return the rotation or reflection that gives the least image, whatever the pieces' names."""
    sizes = np.array([len(placement.cells) for placement in assembly])
    keys = TURNED @ np.array([cell for placement in assembly for cell in placement.cells]).T
    keys -= keys.min(axis=1, keepdims=True)
    owners = np.minimum.reduceat(keys, sizes.cumsum() - sizes, axis=1).repeat(sizes, axis=1)
    group_of = {piece.name: str(piece.group) for piece in assembly.puzzle.pieces}
    _, groups = np.unique([group_of[each.piece] for each in assembly], return_inverse=True)
    order = keys.argsort(axis=1)
    by_key = [np.take_along_axis(each, order, axis=1) for each in (keys, owners)]
    images = np.hstack([*by_key, groups.repeat(sizes)[order]])
    return SYMMETRIES[min(range(len(images)), key=lambda turn: images[turn].tobytes())]


def turned(assembly: Solution, turn: Transform) -> Solution:
    """Move every cube. The pieces keep their order, and need no longer lie in the target."""
    placements = [each._replace(cells=tuple(turn(c) for c in each.cells)) for each in assembly]
    return replace(assembly, placements=tuple(placements))
