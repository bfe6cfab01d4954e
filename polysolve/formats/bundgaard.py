"""The Soma figures of Thorleif Bundgaard's collection.

A figure has a header such as /SOMA042, comments after a semicolon, and rows that begin with /.
The layers stand side by side, the top one first, and the first row is the one at the back.
"""

import re
from typing import NamedTuple

from polysolve.base.errors import InputError
from polysolve.formats.contents import Contents
from polysolve.geometry.cells import Cell, check_volume
from polysolve.geometry.drawing.layout import is_side_by_side
from polysolve.model.puzzle import Puzzle

_HEADER = re.compile(r"^\s*/(SOMA[^/;\n]*)", re.IGNORECASE | re.MULTILINE)
_CUBES, _EMPTIES = "*#123456789VLTZABPvltzabp", ".-0"


class _Figure(NamedTuple):
    title: str | None
    rows: list[tuple[int, list[str]]]  # each line's number, and its part of each layer


def recognises(text: str) -> bool:
    rows = [row for line in text.split("\n") if (row := _without_comment(line))]
    is_headed = bool(rows and _HEADER.match(rows[0])) and all(row[0] == "/" for row in rows[:2])
    return is_headed or is_side_by_side(rows)


def read(contents: Contents) -> Puzzle:
    """Read a figure as a target for the Soma pieces."""
    figures = _figures(contents.text)
    titles = [figure.title for figure in figures]
    chosen = contents.choose(titles)
    return Puzzle("soma", _cells(figures[chosen]), name=contents.name_of(chosen, titles))


def _without_comment(line: str) -> str:
    return line.partition(";")[0].strip()


def _figures(text: str) -> list[_Figure]:
    figures: list[_Figure] = []
    for number, line in enumerate(map(_without_comment, text.split("\n")), 1):
        if header := _HEADER.match(line):
            figures.append(_Figure(header[1].strip(), []))
        elif line.startswith("/"):
            figures = figures or [_Figure(None, [])]
            figures[-1].rows.append((number, [part.strip() for part in line.strip("/").split("/")]))
        elif line:
            raise InputError(
                f"line {number}: a row of a Soma figure begins with /, a comment with ;"
            )
    return figures


def _cells(figure: _Figure) -> list[Cell]:
    cells = []
    for y, (number, layers) in enumerate(reversed(figure.rows)):
        first, first_layers = figure.rows[0]
        if list(map(len, layers)) != [len(first_layers[0])] * len(first_layers):
            raise InputError(
                f"line {number}: every row needs {len(first_layers)} layers of "
                f"{len(first_layers[0])} cells, as line {first} begins; draw an empty cell as ."
            )
        for z, layer in enumerate(reversed(layers)):
            if strange := next((mark for mark in layer if mark not in _CUBES + _EMPTIES), None):
                raise InputError(
                    f"line {number}: unknown character {strange!r}; draw a cube as * and none as ."
                )
            cells += [(x, y, z) for x, mark in enumerate(layer) if mark in _CUBES]
            check_volume(len(cells))
    return cells
