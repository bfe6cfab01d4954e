"""The .def files of polycube, the solver by Matthew T. Busche.

A puzzle runs from D:xDim=6:yDim=10:zDim=1 to ~D, and its target is that box. A C line gives one
piece by its cells. The lines from L to ~L draw several by name: the first row is the one at the
back, and commas part the layers, the bottom one first. Stationary pieces are holes in the box.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from polysolve.base.errors import InputError, located, quoted, unknown
from polysolve.base.values import unquoted, whole
from polysolve.formats.contents import Contents
from polysolve.geometry.cells import Cell, as_cell_list
from polysolve.geometry.polycube import Polycube
from polysolve.model.parts import Piece
from polysolve.model.puzzle import Puzzle
from polysolve.model.reading import check_keys, check_kinds

Line = tuple[int, str]  # its number, and its text without a comment

_SIDES = ("xDim", "yDim", "zDim")


class _Part(NamedTuple):
    line: int
    name: str
    cells: list[Cell]
    stationary: bool


def recognises(text: str) -> bool:
    return bool(re.search(r"^[ \t]*D *: *[xyz]Dim *=", text, re.MULTILINE))


def read(contents: Contents) -> Puzzle:
    lines = (
        (number, line.partition("#")[0].strip())
        for number, line in enumerate(contents.text.split("\n"), 1)
        if not line.lstrip().startswith("#")
    )
    definitions = _definitions(lines)
    titles = [None] * len(definitions)
    chosen = contents.choose(titles)
    (number, heading), *body = definitions[chosen]
    with located(f"line {number}"):
        settings = _settings(heading, _SIDES, ("oneSide",))
        sides = [whole(side, unquoted(settings[side]), 1) for side in _SIDES]
        moves = _moves(settings.get("oneSide", "0"))
        free = set(Polycube("x".join(map(str, sides))))
    pieces: dict[str, Piece] = {}
    for number, name, cells, stationary in _parts(iter(body), depth=sides[1]):
        with located(f"line {number}"):
            if stationary and not free.issuperset(cells):
                raise InputError(f"the stationary piece {quoted(name)} leaves the box or overlaps")
            if stationary:
                free -= set(cells)
            elif name in pieces:
                raise InputError(f"two pieces are named {quoted(name)}")
            else:
                pieces[name] = Piece(name, Polycube(cells).at_origin())
                check_kinds(len(pieces))
    target = sorted(free)
    return Puzzle(pieces, target, name=contents.name_of(chosen, titles), moves=moves)


def _moves(one_side: str) -> str:
    if one_side not in ("", "0", "1"):
        raise InputError(f"oneSide stands alone, or is 0 or 1, not {quoted(one_side)}")
    return "rotate" if one_side == "0" else "one-sided"


def _definitions(lines: Iterator[Line]) -> list[list[Line]]:
    definitions = []
    for number, text in filter(_says_something, lines):
        if _directive(text) != "D":
            raise InputError(f"line {number}: a puzzle begins with D:xDim=..., not {quoted(text)}")
        definitions.append([(number, text), *_until("~D", lines, number)])
    if not definitions:
        raise InputError("there is only comment, and no puzzle from D to ~D")
    return definitions


def _says_something(line: Line) -> bool:
    return bool(line[1])


def _parts(lines: Iterator[Line], depth: int) -> Iterator[_Part]:
    for number, text in filter(_says_something, lines):
        rows = _until("~L", lines, number) if _directive(text) == "L" else None
        with located(f"line {number}"):
            parts = [_listed(number, text)] if rows is None else _drawn(number, text, rows, depth)
        yield from parts


def _listed(number: int, text: str) -> _Part:
    if _directive(text) != "C":
        raise unknown("directive", _directive(text), ["C", "L", "~D"])
    settings = _settings(text, ("name", "layout"), ("type",))
    if (kind := settings.get("type", "M")) not in ("M", "S"):
        raise InputError(f"type is M for mobile or S for stationary, not {quoted(kind)}")
    cells = [list(map(unquoted, cell.split())) for cell in settings["layout"].strip(",").split(",")]
    return _Part(number, settings["name"], as_cell_list(cells), kind == "S")


def _drawn(number: int, text: str, rows: list[Line], depth: int) -> list[_Part]:
    """Read a drawing of pieces. Rows count down from the back, and an empty line is a row too."""
    settings = _settings(text, (), ("stationary",))
    stationary = settings.get("stationary", "").replace(",", " ").split()
    cells: dict[str, list[Cell]] = defaultdict(list)
    for y, (_, row) in zip(count(depth - 1, -1), rows, strict=False):
        for z, layer in enumerate(row.split(",")):
            for x, name in enumerate(layer.split()):
                if name != ".":
                    cells[name].append((x, y, z))
    for name in stationary:
        if name not in cells:
            raise unknown("stationary piece", name, cells)
    return [_Part(number, name, cells[name], name in stationary) for name in sorted(cells)]


def _until(end: str, lines: Iterator[Line], opened_on: int) -> list[Line]:
    taken: list[Line] = []
    for line in lines:
        if line[1] == end:
            return taken
        taken.append(line)
    raise InputError(f"line {opened_on}: no {end} ends what begins here")


def _directive(text: str) -> str:
    return text.partition(":")[0].strip()


def _settings(text: str, required: tuple[str, ...], optional: tuple[str, ...]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for setting in filter(str.strip, text.split(":")[1:]):
        key, _, value = map(str.strip, setting.partition("="))
        if key in settings:
            raise InputError(f"the key {quoted(key)} appears twice")
        settings[key] = value
    check_keys(settings, required, optional)
    return settings
