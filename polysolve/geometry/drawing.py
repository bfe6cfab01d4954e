"""Drawings: shapes as text.

Each layer is seen from above, the bottom layer first: x runs right, y up the page and z toward
the reader. So a piece is drawn as it looks, never as its mirror twin.
"""

import re
from collections.abc import Iterable, Mapping
from itertools import product

from polysolve.errors import InputError
from polysolve.geometry.cells import Cell, bounds, check_volume

CUBE, EMPTY, OPTIONAL = "#", ".", "?"

_BOX = re.compile(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})(?:\s*[xX×]\s*(\d{1,9}))?\s*")
_LAYER_END = re.compile(r"\s*(?://|\||\n\s*\n)\s*")
_ROW_END = re.compile(r"\s*[/\n]\s*")


def read_box(text: str) -> list[Cell] | None:
    """Return the cells of a box such as "3x4x5" or "6x10", or None if the text is no box."""
    if not (match := _BOX.fullmatch(text)):
        return None
    width, depth, height = map(int, match.groups("1"))
    if not width * depth * height:
        raise InputError(f"the box {text.strip()} has no cells")
    check_volume(width * depth * height)
    return list(product(range(width), range(depth), range(height)))


def read_drawing(text: str) -> dict[Cell, str]:
    """Return the mark, CUBE or OPTIONAL, of each cell that is not empty.

    >>> read_drawing("#./#?")
    {(0, 1, 0): '#', (0, 0, 0): '#', (1, 0, 0): '?'}
    """
    marks = {}
    for z, layer in enumerate(_LAYER_END.split(text.strip())):
        rows = _ROW_END.split(layer)
        for number, row in enumerate(rows, 1):
            for x, mark in enumerate(row):
                if mark in (CUBE, OPTIONAL):
                    marks[x, len(rows) - number, z] = mark
                elif mark != EMPTY:
                    raise InputError(
                        f"layer {z + 1}, row {number}: unknown character {mark!r}; "
                        f"draw a cube as {CUBE} and none as {EMPTY}"
                    )
            check_volume(len(marks))
    return marks


def layers(cells: Iterable[Cell]) -> list[list[list[Cell]]]:
    """Lay out the box round some cells as layers of rows, in the order that they are drawn."""
    (x0, y0, z0), (x1, y1, z1) = bounds(cells)
    return [
        [[(x, y, z) for x in range(x0, x1 + 1)] for y in range(y1, y0 - 1, -1)]
        for z in range(z0, z1 + 1)
    ]


def draw(marks: Mapping[Cell, str], row_end: str = "/", gap: str = "") -> str:
    """Draw the box round some marked cells, with `gap` between the cells of a row."""
    width = max(map(len, marks.values()))
    return (row_end * 2).join(
        row_end.join(
            gap.join(marks.get(cell, EMPTY).ljust(width) for cell in row).rstrip() for row in layer
        )
        for layer in layers(marks)
    )
