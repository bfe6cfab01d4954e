"""BurrTools' shapes, and the turns by which its assemblies place them."""

import re
from collections.abc import Iterable
from math import prod
from typing import NamedTuple
from xml.etree.ElementTree import Element

from polysolve.base.errors import InputError
from polysolve.base.limits import MAX_COLOUR, MAX_COORDINATE, MAX_DRAWING
from polysolve.formats.burrtools.markup import checked_name, number
from polysolve.geometry.cells import Cell, bounds, check_box, check_volume
from polysolve.geometry.transforms import Transform
from polysolve.model.parts import Piece, Target

FILLED, VARIABLE, EMPTY = "#", "+", "_"

# What each turn makes of (x, y, z), in BurrTools' order. A capital letter is negated.
_IMAGES = """
    xyz xZy xYZ xzY  Zyx YZx zYx yzx  XyZ XZY XYz Xzy
    zyX yZX ZYX YzX  Yxz zxy yxZ ZxY  yXz ZXy YXZ zXY
"""
TURNS = tuple(
    Transform(
        axes=tuple("xyz".index(letter.lower()) for letter in image),
        signs=tuple(-1 if letter.isupper() else 1 for letter in image),
    )
    for image in _IMAGES.split()
)


class Voxel(NamedTuple):
    """A shape: the mark and the colour, 0 for neutral, of each cell that is not empty."""

    name: str
    cells: dict[Cell, tuple[str, int]]
    hotspot: Cell = (0, 0, 0)

    def marked(self, mark: str) -> dict[Cell, int]:
        """Return the colour of each cell that has a mark."""
        return {cell: colour for cell, (its, colour) in self.cells.items() if its == mark}

    def placed(self, turn: int, position: Cell) -> dict[Cell, int]:
        """Return the colour of each cube, once turned and with the hotspot on `position`."""
        cubes, turned = self.marked(FILLED), TURNS[turn]
        places = shifted([turned(cube) for cube in cubes], turned(self.hotspot), position)
        return dict(zip(places, cubes.values(), strict=True))


def shifted(cells: Iterable[Cell], start: Cell, end: Cell = (0, 0, 0)) -> list[Cell]:
    """Slide cells by the offset that leads from `start` to `end`."""
    dx, dy, dz = (to - start_at for start_at, to in zip(start, end, strict=True))
    return [(x + dx, y + dy, z + dz) for x, y, z in cells]


def read_voxel(element: Element) -> Voxel:
    size = width, depth, _ = number(element, "x"), number(element, "y"), number(element, "z")
    check_box(size)
    if number(element, "type", 0) != 0:
        raise InputError("its type is not 0, the only one that BurrTools writes")
    text = element.text or ""
    if strange := re.search(r"[^#+_0-9]|\A[0-9]", text):
        raise InputError(
            f"unknown character {strange[0]!r} at place {strange.start() + 1} of its text; "
            "a cell is #, + or _, perhaps with a colour's number, and no space parts them"
        )
    marks = sum(map(text.count, "#+_"))
    if marks != prod(size):
        box = "x".join(map(str, size))
        raise InputError(f"its text has {marks:,} cells, but its box {box} has {prod(size):,}")
    check_volume(marks - text.count(EMPTY))
    cells, digits = {}, 0
    for mark in re.finditer(r"([#+])([0-9]*)|[0-9]+", text):
        if mark[1]:
            rest, x = divmod(mark.start() - digits, width)
            cells[x, rest % depth, rest // depth] = mark[1], _read_colour(mark[2])
        digits += len(mark[2] if mark[1] else mark[0])
    x, y, z = (number(element, name, 0, -MAX_COORDINATE) for name in ("hx", "hy", "hz"))
    return Voxel(element.get("name", ""), cells, (x, y, z))


def voxel_element(voxel: Voxel) -> Element:
    """Write a shape whose coordinates are 0 or more."""
    x, y, z = bounds(voxel.cells)[1]
    size = width, depth, _ = x + 1, y + 1, z + 1
    check_box(size)
    marks = [EMPTY] * prod(size)
    for (x, y, z), (mark, colour) in voxel.cells.items():
        marks[x + width * (y + depth * z)] = f"{mark}{colour or ''}"
    attributes = dict(zip("xyz", map(str, size), strict=True))
    named = {"name": checked_name(voxel.name)} if voxel.name else {}
    element = Element("voxel", attributes | named | {"type": "0"})
    element.text = "".join(marks)
    return element


def origin_for(cells: Iterable[Cell]) -> Cell:
    """Return the corner of a box for some cells: their own origin, if BurrTools can keep it."""
    least, (x, y, z) = bounds(cells)
    is_near = min(least) >= 0 and (x + 1) * (y + 1) * (z + 1) <= MAX_DRAWING // 4
    return (0, 0, 0) if is_near else least


def last_colour(target: Target, pieces: Iterable[Piece]) -> int:
    """Return the highest colour in use, or 0."""
    colourings = [target.colours, *(piece.colours for piece in pieces)]
    return max((colour for colouring in colourings for _, colour in colouring), default=0)


def _read_colour(digits: str) -> int:
    if len(digits) > 9 or int(digits or 0) > MAX_COLOUR:
        raise InputError(f"its colour {digits[:9]} is past the last, {MAX_COLOUR}")
    return int(digits or 0)
