"""A box: walls of no thickness on the target's outer faces, but for its `openings`.

A wall is known by its *spot*. Spots are cells' coordinates doubled, so that the face between two
cells has one too: the sum of those cells.
"""

from collections.abc import Collection, Mapping
from typing import Any

from polysolve.base.errors import InputError, located, quoted
from polysolve.base.values import one_of
from polysolve.geometry.cells import Cell, plus
from polysolve.model.opening import Cells
from polysolve.model.parts import ShapeLike, cells_of

SIDES: dict[str, Cell] = {
    "top": (0, 0, 1),
    "bottom": (0, 0, -1),
    "left": (-1, 0, 0),
    "right": (1, 0, 0),
    "front": (0, -1, 0),
    "back": (0, 1, 0),
}
WHOLE_SIDE = "all"

Face = tuple[Cell, Cell]  # a cell, and the way out through it
Openings = tuple[tuple[str, Cells], ...]  # in the order of SIDES, each with its sorted cells
OpeningsLike = Mapping[str, ShapeLike] | Openings


def outer_cells(cells: Collection[Cell], side: str) -> Cells:
    """Return the cells that have no neighbour on one side.

    >>> outer_cells({(0, 0, 0), (1, 0, 0), (0, 0, 1)}, "top")
    ((0, 0, 1), (1, 0, 0))
    """
    return tuple(sorted(cell for cell in cells if plus(cell, SIDES[side]) not in cells))


def walls_of(cells: Collection[Cell], openings: Openings) -> frozenset[Cell]:
    opened = dict(openings)
    return frozenset(
        plus(cell, plus(cell, way))
        for side, way in SIDES.items()
        for cell in set(outer_cells(cells, side)).difference(opened.get(side, ()))
    )


def walled_faces(walls: Collection[Cell], cells: Collection[Cell]) -> list[Face]:
    faces = ((cell, way) for cell in cells for way in SIDES.values())
    return [(cell, way) for cell, way in faces if plus(cell, plus(cell, way)) in walls]


def cells_behind(walls: Collection[Cell], cells: Collection[Cell]) -> set[Cell]:
    """Return the cells just outside some walls, which thick ones would fill."""
    return {plus(cell, way) for cell, way in walled_faces(walls, cells)}


def read_openings(given: Any, cells: frozenset[Cell]) -> Openings:
    is_pairs = isinstance(given, tuple) and all(isinstance(p, tuple) and len(p) == 2 for p in given)
    if not (is_pairs or isinstance(given, Mapping)):
        example = '{top = [[0, 0, 1]], front = "all"}'
        raise InputError(f"expected a table such as {example}, not {quoted(given)}")
    opened = {side: set[Cell]() for side in SIDES}
    for name, shape in dict(given).items():
        side = one_of("side", name, SIDES)
        with located(side):
            opened[side].update(_read_side(shape, side, cells))
    return tuple((side, tuple(sorted(own))) for side, own in opened.items() if own)


def _read_side(shape: Any, side: str, cells: frozenset[Cell]) -> Collection[Cell]:
    outer = outer_cells(cells, side)
    if isinstance(shape, str) and shape.strip().casefold() == WHOLE_SIDE:
        return outer
    named = set(cells_of(shape))
    if side == "top" and isinstance(shape, str) and not any(z for _, _, z in named):
        highest = {(x, y, 0): (x, y, z) for x, y, z in outer}
        named = {cell if cell in outer else highest.get(cell, cell) for cell in named}
    if strays := named - cells:
        raise InputError(f"cell {list(min(strays))} is not in the target")
    if covered := named.difference(outer):
        cell = min(covered)
        raise InputError(
            f"cell {list(cell)} has no wall on that side, since the target goes on at "
            f"{list(plus(cell, SIDES[side]))}"
        )
    return named
