"""Drawings: shapes as text.

Each layer is seen from above, the bottom layer first: x runs right, y up the page and z toward
the reader. So a piece is drawn as it looks, never as its mirror twin.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod

from polysolve.base.errors import InputError, quoted
from polysolve.geometry.cells import Cell, bounds, check_volume, is_connected
from polysolve.geometry.drawing.layout import EMPTY_MARKS, Layer, lay_out, split_layers

CUBE, EMPTY, OPTIONAL = "#", ".", "?"
CUBE_MARKS = "#xXoO*@1█▓■⬛●"

_TIMES = r"\s*[xX×✕*]\s*"
_BOX = re.compile(rf"\s*(\d{{1,30}}){_TIMES}(\d{{1,30}})(?:{_TIMES}(\d{{1,30}}))?\s*")
_BROKEN_BOX = re.compile(rf"(?=.*[2-9])-?[\d.]+(?:{_TIMES}-?[\d.]*)+")
_COORDINATES = re.compile(r"\s*\d+(?:[\s,]+\d+){1,2}\s*")
_KNOWN = frozenset(CUBE_MARKS + EMPTY_MARKS + OPTIONAL + " \t\r\n/|,")
_TIDY = re.compile(r"[#.][#./]{0,9999}")
_QUOTED_LIST = re.compile(r"""\s*\[\s*(?:(?:"[^"]*"|'[^']*')\s*(?:,\s*)?)+\]\s*""")


def read_box(text: str) -> list[Cell] | None:
    """Return the cells of a box such as "3x4x5" or "6x10", or None if the text is no box."""
    if not (match := _BOX.fullmatch(text)):
        return None
    width, depth, height = map(int, match.groups("1"))
    if not width * depth * height:
        raise InputError(f"the box {text.strip()} has no cells")
    check_volume(width * depth * height)
    return list(product(range(width), range(depth), range(height)))


def box_volume(text: object) -> int:
    """Return how many cells a box has without making them, or 0 if this is no box."""
    match = _BOX.fullmatch(text) if isinstance(text, str) else None
    return prod(map(int, match.groups("1"))) if match else 0


def box_name(text: str) -> str | None:
    """Spell a box such as "3 X 4 X 5" in the usual way, or return None if the text is no box."""
    match = _BOX.fullmatch(text)
    return "x".join(str(int(side)) for side in match.groups() if side) if match else None


def is_name(text: str) -> bool:
    """Say whether a text is a word such as "heart", rather than a box or a drawing."""
    word = text.strip()
    if not word[:1].isalnum() or re.search(r"[#/|\n]", word) or _KNOWN.issuperset(word):
        return False
    return not (_BOX.fullmatch(word) or _BROKEN_BOX.fullmatch(word))


def read_drawing(drawing: str | Sequence[str]) -> dict[Cell, str]:
    """Return the mark, CUBE or OPTIONAL, of each cell that is not empty.

    >>> read_drawing("#./#?")
    {(0, 1, 0): '#', (0, 0, 0): '#', (1, 0, 0): '?'}
    """
    if not isinstance(drawing, str):
        return _read_strings(drawing)
    if marks := _read_tidy(drawing):
        return marks
    if _QUOTED_LIST.fullmatch(drawing):
        return _read_strings([text[1:-1] for text in re.findall(r""""[^"]*"|'[^']*'""", drawing)])
    if _BROKEN_BOX.fullmatch(drawing.strip()):
        raise InputError(f"a box is two or three whole numbers like 3x4x5, not {quoted(drawing)}")
    if set(drawing) - {"."} == {"x", "|"}:
        raise InputError(
            "'|' ends a row in puzzlecad but a layer here; put puzzlecad's string in a list, "
            f"[{quoted(drawing)}], or end rows with / and layers with //"
        )
    drawn = split_layers(drawing)
    _check_not_coordinates(drawn)
    _check_marks(drawn)
    check_volume(sum(map(drawing.count, CUBE_MARKS + OPTIONAL)))
    marks, gappy_row = lay_out(drawn)
    if gappy_row and not is_connected(marks):
        raise InputError(
            f"{gappy_row}: with its spaces as empty cells the shape falls apart; indent all "
            f"rows alike, draw empty cells as {EMPTY}, and put layers one below another"
        )
    return {cell: OPTIONAL if mark == OPTIONAL else CUBE for cell, mark in marks.items()}


def _read_tidy(drawing: str) -> dict[Cell, str]:
    """Read a small drawing just as `draw` writes it, quickly, or else return nothing."""
    if not _TIDY.fullmatch(drawing):
        return {}
    width = (drawing + "/").index("/")
    area = (drawing + "//").index("//")  # characters in a layer
    height = (area + 1) // (width + 1)
    depth = (len(drawing) + 2) // (area + 2)
    if drawing.replace(CUBE, EMPTY) != "//".join(["/".join([EMPTY * width] * height)] * depth):
        return {}
    places = [divmod(cube.start(), area + 2) for cube in re.finditer(CUBE, drawing)]
    return {(n % (width + 1), height - 1 - n // (width + 1), z): CUBE for z, n in places}


def _check_not_coordinates(drawn: list[Layer]) -> None:
    """Refuse rows like "0 0 0" and "1 0 0", which would pass for a drawing in 0 and 1."""
    rows = drawn[0] if len(drawn) == 1 else []
    if all(_COORDINATES.fullmatch(text) for _, text in rows):
        for place, text in rows:
            if not re.search("[1-9]", text):
                raise InputError(
                    f"{place}: the numbers may be coordinates or marks; list cells as "
                    f"[[0, 0, 0], [1, 0, 0]], or draw a cube as {CUBE} and none as {EMPTY}"
                )


def _check_marks(drawn: list[Layer]) -> None:
    """Refuse a strange character, and two marks for a cube: one of them may mean "empty"."""
    cube = None
    for layer in drawn:
        for place, text in layer:
            for mark in dict.fromkeys(text):
                if mark not in _KNOWN:
                    raise InputError(f"{place}: unknown character {mark!r}; {_advice(mark)}")
                if mark not in CUBE_MARKS:
                    continue
                cube = cube or mark
                if cube.lower() != mark.lower():
                    raise InputError(
                        f"{place}: both {cube!r} and {mark!r} could mean a cube; {_advice(mark)}"
                    )


def _advice(mark: str) -> str:
    usual = f"draw a cube as {CUBE} and none as {EMPTY}"
    if mark == "+":
        return f"{usual}, and a cell that may stay empty as {OPTIONAL}"
    if mark.isdigit():
        return f"digits may be heights, colours or names, so {usual}, layer by layer"
    return usual


def _read_strings(strings: Sequence[str]) -> dict[Cell, str]:
    """Read a list of puzzlecad's layers, of our layers, or of rows."""
    bare = [_without_notes(text, number) for number, text in enumerate(strings, 1)]
    if strings and strings[0].strip() and not bare[0].strip():
        del bare[0]  # all one note, so it holds settings and is no layer
    joined = "".join(bare)
    if "/" in joined or "\n" in joined:
        return read_drawing("\n\n".join(text.strip("\n") for text in strings))
    if "|" in joined or ("x" in joined and re.fullmatch("[a-z.]+", joined)):
        return _read_puzzlecad(bare)
    return read_drawing("\n".join(strings))


def _without_notes(text: str, number: int) -> str:
    """Remove puzzlecad's notes in braces, which may nest. One for part of a cube is refused."""
    kept, depth = [], 0
    for part in re.split("([{}])", text):
        if part == "{":
            depth += 1
        if depth and re.search(r"\bcomponents\s*=", part):
            raise InputError(
                f"string {number}: puzzlecad's components make part cubes, and polysolve handles "
                "only whole ones"
            )
        if not depth:
            kept.append(part)
        elif part == "}":
            depth -= 1
    return text if depth else "".join(kept)


def _read_puzzlecad(strings: Sequence[str]) -> dict[Cell, str]:
    """Read one string for each layer, where | ends a row and the first row is y = 0."""
    marks = {}
    for z, layer in enumerate(strings):
        for y, row in enumerate(layer.split("|")):
            if strange := re.search(r"[^a-z+#.?]", row):
                raise InputError(
                    f"string {z + 1}, row {y + 1}: unknown character {strange[0]!r}; "
                    "puzzlecad draws a cube as x and none as ."
                )
            for mark in re.finditer(r"[^.]", row):
                marks[mark.start(), y, z] = OPTIONAL if mark[0] == OPTIONAL else CUBE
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
    (x0, y0, z0), (x1, y1, z1) = bounds(marks)
    empty_row = [EMPTY.ljust(width)] * (x1 - x0 + 1)
    rows = [[empty_row.copy() for _ in range(y0, y1 + 1)] for _ in range(z0, z1 + 1)]
    for (x, y, z), mark in marks.items():
        rows[z - z0][y1 - y][x - x0] = mark.ljust(width)
    texts = (row_end.join([gap.join(row).rstrip() for row in layer]) for layer in rows)
    return (row_end * 2).join(texts)


def count_empty(drawing: object) -> int:
    """Count the cells that a drawing marks as empty. Any other form of shape has none."""
    if not isinstance(drawing, str) or box_name(drawing):
        return 0
    return sum(map(drawing.count, EMPTY_MARKS))
