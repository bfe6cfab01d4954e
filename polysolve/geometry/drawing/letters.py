"""A grid of letters: a whole set of pieces in one drawing, each under its own name."""

import re
from collections import defaultdict
from itertools import chain

from polysolve.base.errors import InputError, quoted
from polysolve.base.limits import MAX_DRAWING
from polysolve.geometry.cells import Cell, check_volume, is_connected
from polysolve.geometry.drawing.layout import EMPTY_MARKS, Layer, Row, lay_out, split_layers


def is_letter_grid(text: str) -> bool:
    """Say whether a drawing shows several named pieces, rather than one shape."""
    names = {mark.casefold() for mark in set(text) if mark.isalnum()} - {"0"}
    return len(names) > 1 and names != {"x", "o"} and not re.search(r"[#\[=]", text)


def read_letters(text: str) -> dict[str, list[Cell]]:
    """Return the cells of each piece, by name. Longer names need spaces between the cells.

    >>> read_letters("AAB/.BB")["A"]
    [(0, 1, 0), (1, 1, 0)]
    """
    check_volume(len(re.findall(r"[^\W_]\w*", text[:MAX_DRAWING])))
    drawn = _levelled(split_layers(text))
    _refuse(drawn, rf"[^\w\s,{re.escape(EMPTY_MARKS)}]")
    try:
        return _pieces(drawn, words=False)
    except InputError:
        if not _has_words(drawn):
            raise
    return _pieces(drawn, words=True)


def _levelled(drawn: list[Layer]) -> list[Layer]:
    """Give all blocks one height if no piece spans two, as when pieces are listed down a page."""
    names = [{mark for row in layer for mark in row.text if mark.isalnum()} for layer in drawn]
    if sum(map(len, names)) > len(set().union(*names)):
        return drawn
    height = max(map(len, drawn), default=0)
    return [layer + [Row("", "")] * (height - len(layer)) for layer in drawn]


def _refuse(drawn: list[Layer], pattern: str) -> None:
    for place, text in chain(*drawn):
        if strange := re.search(pattern, text):
            raise InputError(
                f"{place}: {strange[0]!r} has no certain meaning in a grid of letters; draw each "
                "piece with a letter of its own, and an empty cell as ."
            )


def _has_words(drawn: list[Layer]) -> bool:
    """Say whether the rows look like "H01 H01 H02": a name of several letters, said again."""
    repeated = re.compile(r"(?<![\w.])(\w[\w.]+)[\s,]+\1(?![\w.])")
    return any(repeated.search(row.text) for row in chain(*drawn))


def _pieces(drawn: list[Layer], words: bool) -> dict[str, list[Cell]]:
    _refuse(drawn, r"(?<![^\s,])0(?![^\s,])" if words else "0")  # a name, or an empty cell?
    pieces = defaultdict(list)
    for cell, name in lay_out(drawn, words)[0].items():
        pieces[name].append(cell)
    for name, cells in pieces.items():
        if not is_connected(cells):
            _, y, z = cells[-1]
            raise InputError(
                f"{drawn[z][-1 - y].place}: the cells marked {quoted(name)} do not all touch, so "
                "they may be one piece or several; give each piece a letter of its own, and put "
                "layers one below another"
            )
    return dict(sorted(pieces.items()))
