"""Which cell each mark of a typed drawing stands on.

The hard part is the space, which may be indentation, a gap between cells, or an empty cell.
Where a drawing leaves that open, it is refused.
"""

import re
from itertools import takewhile
from math import gcd
from typing import NamedTuple

from polysolve.base.errors import InputError
from polysolve.base.limits import MAX_DRAWING
from polysolve.geometry.cells import Cell, check_box, check_volume

EMPTY_MARKS = "._-0·□░⬜○"

_EMPTIES = frozenset(EMPTY_MARKS)
_INVISIBLE = re.compile("[\ufeff\u200b\ufe0f]")
_LAYER_END = re.compile(r"//|\|")
_PADDED_END = re.compile(r"(?<! ) +(//|/|\|) +")
_HAS_EMPTY = re.compile(f"[{re.escape(EMPTY_MARKS)}]")
_CURE = "draw every empty cell as ."


class Row(NamedTuple):
    place: str  # for messages
    text: str


Layer = list[Row]


def split_layers(drawing: str) -> list[Layer]:
    """Split a drawing at /, // and the ends of lines. An empty line ends a layer."""
    if len(drawing) > MAX_DRAWING:
        raise InputError(f"the drawing is past the limit of {MAX_DRAWING:,} characters")
    text = _INVISIBLE.sub("", drawing).replace("\xa0", " ").replace("…", "...")
    lines = re.split(r"\r?\r?\n|\r", text)
    filled = [line for line in lines if line.strip()]
    if is_side_by_side([line.strip() for line in filled]):
        raise InputError(
            "every line begins with /, as in a Soma figure whose layers stand side by side; save "
            "that as a .txt file of its own, or put the layers one below another, the bottom first"
        )
    margin = _margin(filled) if len(filled) > 1 else 0
    drawn: list[Layer] = [[]]
    for number, line in enumerate(lines, 1):
        if line.strip() in ("", "//", "|"):
            _end_layer(drawn)
        elif not re.search("[/|]", line):
            drawn[-1].append(Row(f"line {number}", line[margin:]))
        elif len(filled) == 1:
            _add_rows(drawn, line, "" if len(lines) == 1 else f"line {number}, ")
        else:
            _add_rows(drawn, line[margin:].rstrip(), f"line {number}, ")
    drawn = [layer for layer in drawn if layer]
    if len(drawn) > 1 and not _HAS_EMPTY.search(text):
        _check_blank_rows(lines, widths=set(map(len, filled)))
    return drawn


def is_side_by_side(rows: list[str]) -> bool:
    """Say whether rows look like /##./.#., which holds one row of each of several layers."""
    return len(rows) > 1 and all(re.fullmatch(r"(?:/[^/]+){2,}/?", row) for row in rows)


def lay_out(drawn: list[Layer], words: bool = False) -> tuple[dict[Cell, str], str | None]:
    """Return the mark on each cell that is not empty: a character, or else a whole word.

    Also return the place of the first row in which a space stands for an empty cell.
    """
    if not drawn:
        return {}, None
    _check_heights(drawn)
    rows = [row for layer in drawn for row in layer]
    _check_rules(rows)
    columns = _columns(_unindented(rows), words)
    check_box((max(max(row, default=0) for row in columns) + 1, len(drawn[0]), len(drawn)))
    heights = [(len(layer) - 1 - n, z) for z, layer in enumerate(drawn) for n in range(len(layer))]
    marks: dict[Cell, str] = {}
    gappy_row = None
    for row, found, (y, z) in zip(rows, columns, heights, strict=True):
        if not gappy_row and len(found) <= max(found, default=0):
            gappy_row = row.place
        marks |= {(x, y, z): mark for x, mark in found.items() if mark not in _EMPTIES}
        check_volume(len(marks))
    return marks, gappy_row


def _add_rows(drawn: list[Layer], line: str, place: str) -> None:
    """Add the rows of a line that has its own marks for the ends of rows and layers."""
    for number, part in enumerate(_LAYER_END.split(_unpadded(line, place))):
        if number:
            _end_layer(drawn)
        for text in filter(None, part.split("/")):
            drawn[-1].append(Row(f"{place}layer {len(drawn)}, row {len(drawn[-1]) + 1}", text))


def _end_layer(drawn: list[Layer]) -> None:
    if drawn[-1]:
        drawn.append([])


def _unpadded(line: str, place: str) -> str:
    """Remove spaces on both sides of / and //, unless they are empty cells."""
    tight = _PADDED_END.sub(r"\1", line)
    indented = bool(re.search(r"(?:^|[/|]) ", tight))
    padded = tight != line and not indented
    if _HAS_EMPTY.search(line):
        return tight if padded else line
    even = len({len(row) for row in re.split("[/|]", line) if row}) == 1
    is_in_doubt = padded if even else indented
    if is_in_doubt:
        raise InputError(
            f"{place}a space beside / may be padding or an empty cell; remove it, or {_CURE}"
        )
    return tight if padded else line


def _check_blank_rows(lines: list[str], widths: set[int]) -> None:
    for number, line in enumerate(lines, 1):
        if line.isspace() and widths == {len(line)}:
            raise InputError(
                f"line {number}: the spaces may be a row of empty cells or end a layer; {_CURE}"
            )


def _check_heights(drawn: list[Layer]) -> None:
    """Refuse a short layer: to guess which rows it lacks could turn a piece into its twin."""
    for layer in drawn:
        if len(layer) != len(drawn[0]):
            raise InputError(
                f"{layer[0].place}: this layer and the first have {len(layer)} and "
                f"{len(drawn[0])} rows; fill the shorter with rows of dots, or, if they are "
                "one layer, remove the break between them"
            )


def _check_rules(rows: list[Row]) -> None:
    dashed = [row for row in rows if "-" in row.text]
    if dashed and all(re.fullmatch(r"\s*---+\s*", row.text) for row in dashed):
        raise InputError(
            f"{dashed[0].place}: the dashes may be empty cells or a rule between layers; "
            f"{_CURE}, and end a layer with an empty line"
        )


def _unindented(rows: list[Row]) -> list[Row]:
    """Remove what is surely indentation."""
    filled = [row.text for row in rows if row.text.strip()]
    has_empties = any(map(_HAS_EMPTY.search, filled))
    if has_empties and len({len(text.strip()) for text in filled}) == 1:
        return [Row(place, text.strip()) for place, text in rows]
    margin = _margin(filled)
    return [Row(place, text[margin:].rstrip()) for place, text in rows]


def _margin(lines: list[str]) -> int:
    """Return the length of the indentation that all the lines share."""
    columns = map(set, zip(*lines, strict=False))
    return len(list(takewhile(lambda marks: marks in ({" "}, {"\t"}), columns)))


def _columns(rows: list[Row], words: bool) -> list[dict[int, str]]:
    """Return, for each row, the marks by their x."""
    if any(re.search(r"\S\s*\t|,", text) for _, text in rows):
        return [_fields(row, words) for row in rows]
    for place, text in rows:
        if "\t" in text:
            raise InputError(f"{place}: a tab has no certain width; indent all rows alike")
    token = re.compile(r"\S+" if words else r"\S")
    found = [{mark.start(): mark[0] for mark in token.finditer(text)} for _, text in rows]
    starts = {start for row in found for start in row}
    pitch = gcd(*starts) or 1
    marks = {mark for row in found for mark in row.values()}
    has_empties = not marks.isdisjoint(_EMPTIES)
    if len(starts) == 2 and len(marks - {"?"}) < 2 and not has_empties:
        pitch = 1  # two columns of cubes are too few to show that the drawing is spaced out
    spaced = [{start // pitch: mark for start, mark in row.items()} for row in found]
    for (place, _), row in zip(rows, spaced, strict=True):
        if has_empties and len(row) <= max(row, default=-1):
            raise InputError(
                f"{place}: a space here may or may not be an empty cell; indent all rows alike, "
                f"{_CURE} and put layers one below another"
            )
    return spaced


def _fields(row: Row, words: bool) -> dict[int, str]:
    """Read a row from a spreadsheet, with a tab or a comma after each cell."""
    fields = [field.strip() for field in re.split("[\t,]", row.text)]
    if any(" " in field or (len(field) > 1 and not words) for field in fields):
        raise InputError(
            f"{row.place}: tabs and commas must stand between all cells or none; "
            "layers go one below another"
        )
    return {x: field for x, field in enumerate(fields) if field}
