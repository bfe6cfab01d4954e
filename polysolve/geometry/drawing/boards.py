"""A board: a known target, drawn with a mark on each cell to say what lies there.

Since the target is known, the drawing may leave out what is no cell of it, and its upper layers.
Layers stand one below another, or side by side as the terminal prints them.
"""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import chain

from polysolve.base.errors import InputError, quoted
from polysolve.base.words import counted
from polysolve.geometry.cells import Cell, bounds, check_box
from polysolve.geometry.drawing.layout import EMPTY_MARKS, Layer, Row, split_layers
from polysolve.geometry.drawing.marks import CUBE, EMPTY, OPTIONAL, layers

FREE_MARKS = frozenset(EMPTY_MARKS + CUBE + OPTIONAL)

_CAPTIONS = re.compile(r"(\s*z\s*=\s*-?\d+)+\s*")


def read_board(
    drawing: str, cells: Collection[Cell], is_mark: Callable[[str], bool]
) -> Iterator[tuple[Row, Cell, str]]:
    """Yield each mark with its row and its place, which is within the box round the cells."""
    low, high = bounds(cells)
    width, depth, height = (most - least + 1 for least, most in zip(low, high, strict=True))
    check_box((width, depth, height))
    undrawn = layers(cells)
    if not (blocks := _blocks(drawing)):
        raise InputError(f"the board has no rows; draw each free cell as {EMPTY}")
    for block in blocks:
        marks = [_marks(row, is_mark) for row in block]
        if len(block) != depth:
            raise InputError(f"{block[0].place}: {_wrong_depth(marks, width, depth)}")
        if not undrawn:
            raise InputError(f"{block[0].place}: the target has only {counted(height, 'layer')}")
        abreast = _layers_abreast(block[0], len(marks[0]), width)
        drawn, undrawn = undrawn[:abreast], undrawn[abreast:]
        for row, own, *parts in zip(block, marks, *drawn, strict=True):
            places = _places(row, len(own), list(chain(*parts)), cells)
            yield from ((row, place, mark) for place, mark in zip(places, own, strict=False))


def size_of(drawing: str, is_mark: Callable[[str], bool]) -> Cell:
    """Return the columns, rows and layers of a board whose layers stand one below another."""
    blocks = _blocks(drawing)
    width = max((len(_marks(row, is_mark)) for row in chain(*blocks)), default=0)
    return width, max(map(len, blocks), default=0), len(blocks)


def _blocks(drawing: str) -> list[Layer]:
    blocks = split_layers(drawing)
    rows = ([row for row in block if not _CAPTIONS.fullmatch(row.text)] for block in blocks)
    return list(filter(None, rows))


def _marks(row: Row, is_mark: Callable[[str], bool]) -> list[str]:
    """Split a row into a spreadsheet's fields, into words, or into characters."""
    if re.search(r"\S\s*\t|[,;]", row.text) or row.text.strip(" ").startswith("\t"):
        return [field.strip() or EMPTY for field in re.split("[\t,;]", row.text)]
    words = row.text.split()
    characters = list("".join(words))
    if all(map(is_mark, words)):
        return words
    return characters if len(words) == 1 or all(map(is_mark, characters)) else words


def _layers_abreast(row: Row, marks: int, width: int) -> int:
    """Count the layers in a row. Without gaps between them, it would just be too long."""
    abreast = max(marks // width, 1)
    has_gaps = re.search(r"\S  +\S", row.text) or len(row.text.split()) == abreast
    return abreast if has_gaps else 1


def _places(row: Row, marks: int, box: list[Cell], cells: Collection[Cell]) -> list[Cell]:
    """Return where a row's marks stand: across the box, or only on the target's cells."""
    own = [place for place in box if place in cells]
    if marks == len(own):
        return own
    if marks <= len(box) and set(own) <= set(box[:marks]):
        return box
    raise InputError(
        f"{row.place}: {quoted(row.text.strip())} has {counted(marks, 'mark')}, and the target is "
        f"{len(box)} wide; draw each free cell as {EMPTY}"
    )


def _wrong_depth(marks: list[list[str]], width: int, depth: int) -> str:
    found = f"the board has {counted(len(marks), 'row')} here, and the target has {depth}"
    if (len(marks), len(marks[0])) == (width, depth):
        return f"{found}; turn the board, to be {width} wide"
    return f"{found}; draw every row, and end a layer with an empty line"
