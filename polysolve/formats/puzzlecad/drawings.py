"""puzzlecad's drawings: a string for each layer from z = 0, with | between rows from y = 0.

A letter is a cube, and may have notes in braces, such as x{connect=mz+y+,clabel=A}. That is a male
joint A on the top face, whose tip points to +y.
"""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from polysolve.base.errors import InputError, quoted
from polysolve.base.limits import MAX_CELLS
from polysolve.base.values import is_whole
from polysolve.geometry.cells import Cell, check_box, check_volume
from polysolve.geometry.polycube import Polycube

WAYS: dict[str, Cell] = {
    "x+": (1, 0, 0),
    "x-": (-1, 0, 0),
    "y+": (0, 1, 0),
    "y-": (0, -1, 0),
    "z+": (0, 0, 1),
    "z-": (0, 0, -1),
}
_BRACES = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"  # which nest one deep
_MARK = re.compile(rf"(.)({_BRACES})?", re.DOTALL)
_NOTE = re.compile(rf"\s*(\w+)(?:=({_BRACES}|[^,]*))?")
_CONNECTOR = re.compile(r"([mf])([xyz][+-])([xyz][+-])?")
# The cubes that the bits of a Kaenel number take from a stick, the lowest bit first.
_NOTCHES = [(x, y, 1) for y in (0, 1) for x in (1, 2, 3, 4)] + [
    (x, y, 0) for y in (0, 1) for x in (2, 3)
]


class Connector(NamedTuple):
    is_male: bool
    label: str
    cell: Cell
    face: Cell
    tip: Cell | None  # the way that it points; a square one has only its label's side, if that


def read_drawing(layers: Sequence[str]) -> tuple[set[Cell], list[Connector]]:
    """A first string that is all notes holds those of the cubes that are drawn as #."""
    shared = ""
    if layers and layers[0].startswith("{"):
        shared, *layers = layers
    cells, connectors = set[Cell](), []
    for z, layer in enumerate(layers):
        x = y = 0
        for mark, notes in _MARK.findall(layer):
            if mark == "|":
                x, y = 0, y + 1
                continue
            if not re.fullmatch(r"[a-z+#.]", mark):
                raise InputError(f"{quoted(mark)} in {quoted(layer)} is neither a cube nor a dot")
            if mark != ".":
                cells.add((x, y, z))
                check_volume(len(cells))
                connectors += _connectors(shared if mark == "#" else notes, (x, y, z))
            x += 1
    if not cells:
        raise InputError(f"the part {quoted(list(layers))} has no cube")
    return cells, connectors


def drawing_of(shape: Polycube) -> list[str]:
    width, depth, height = shape.size
    check_box(shape.size)
    cells = shape.at_origin().cells

    def row(y: int, z: int) -> str:
        return "".join("x" if (x, y, z) in cells else "." for x in range(width))

    return ["|".join(row(y, z) for y in range(depth)) for z in range(height)]


def burr_stick(number: object, length: object = 6, *, line: int) -> tuple[str, ...]:
    """Draw the piece of a six-piece burr that has a Kaenel number.

    >>> burr_stick(18, line=1)
    ('xxxxxx|xxxxxx', 'x.xxxx|x.xxxx')
    """
    if not (is_whole(number) and 1 <= number <= 1 << len(_NOTCHES)):
        raise InputError(f"line {line}: a burr stick's number is 1 to 4096, not {quoted(number)}")
    if not (is_whole(length) and 6 <= length <= MAX_CELLS // 4 and length % 2 == 0):
        raise InputError(
            f"line {line}: a burr stick's length is even, from 6, not {quoted(length)}"
        )
    end = (int(length) - 6) // 2
    cut = {(x + end, y, z) for bit, (x, y, z) in enumerate(_NOTCHES) if int(number) - 1 >> bit & 1}
    return tuple(drawing_of(Polycube(Polycube(f"{int(length)}x2x2").cells - cut)))


def _connectors(text: str, cell: Cell) -> list[Connector]:
    notes = {key: value.strip("{}") for key, value in _NOTE.findall(text[1:-1])}
    for key in notes.keys() & {"components", "circle"}:
        raise InputError(
            f"the note {quoted(key)} makes only part of a cube, and pieces have whole ones"
        )
    connectors = []
    kinds, labels = (notes.get(key, "").replace(",", " ").split() for key in ("connect", "clabel"))
    for kind, label in zip_longest(kinds, labels[: len(kinds)], fillvalue=""):
        found = _CONNECTOR.fullmatch(kind)
        tip = found and (found[3] or label[1:])
        if not found or (tip and (tip not in WAYS or tip[0] == found[2][0])):
            raise InputError(f"{quoted(text)} has no joint such as connect=mz+y+,clabel=A")
        connectors.append(
            Connector(found[1] == "m", label[:1], cell, WAYS[found[2]], WAYS.get(tip or ""))
        )
    return connectors
