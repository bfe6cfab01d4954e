"""Bodies: the coloured sets of cells that pictures are made of."""

from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

from polysolve.geometry.cells import Cell, bounds

LONGEST_GAP = 12  # empty rows, columns or layers that a picture shows in full
_SHORTENED_GAP = 3


class Body(NamedTuple):
    """`label` is written on the cubes and `title` is their tooltip. A hollow body is air."""

    cells: frozenset[Cell]
    colour: str
    label: str = ""
    title: str = ""
    hollow: bool = False


def closed_up(cells: Collection[Cell]) -> dict[Cell, Cell]:
    """Say where to draw each cell: from the origin, with any very long gap shortened.

    >>> closed_up([(5, 0, 0), (6, 0, 0), (9000, 0, 0)])
    {(5, 0, 0): (0, 0, 0), (6, 0, 0): (1, 0, 0), (9000, 0, 0): (5, 0, 0)}
    """
    xs, ys, zs = map(_closed_up_axis, zip(*cells, strict=True))
    return {(x, y, z): (xs[x], ys[y], zs[z]) for x, y, z in cells}


def drawn_size(cells: Collection[Cell]) -> Cell:
    """Return the columns, rows and layers that some cells take up in a picture."""
    x, y, z = bounds(closed_up(cells).values())[1]
    return x + 1, y + 1, z + 1


def gap_remarks(shapes: Iterable[Collection[Cell]]) -> list[str]:
    """Return the remark that a picture needs if `closed_up` shortens any of these shapes."""
    axes = (sorted(axis) for cells in shapes for axis in zip(*cells, strict=True))
    gaps = (after - before - 1 for axis in axes for before, after in pairwise(axis))
    return ["Long gaps are drawn shorter."] if max(gaps, default=0) > LONGEST_GAP else []


def lies_better(columns: int, rows: int) -> bool:
    """Say whether a layer is so long that it should lie along the page, and not run down it."""
    return rows > 8 and rows >= 2 * columns


def central(cells: Collection[Cell]) -> Cell:
    """Return the cell nearest the middle of them all."""
    x0, y0, z0 = (sum(axis) / len(cells) for axis in zip(*cells, strict=True))
    return min(cells, key=lambda c: ((c[0] - x0) ** 2 + (c[1] - y0) ** 2 + (c[2] - z0) ** 2, c))


def _closed_up_axis(values: Iterable[int]) -> dict[int, int]:
    used = sorted(set(values))
    places = {used[0]: 0}
    for before, after in pairwise(used):
        gap = after - before - 1
        places[after] = places[before] + 1 + (gap if gap <= LONGEST_GAP else _SHORTENED_GAP)
    return places
