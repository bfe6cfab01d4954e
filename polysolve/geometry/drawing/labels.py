"""Drawings in words, where each word is a cell and its label. The axes are those of any drawing.

A word's place is its number in its row. Where the blanks of a row may stand for a cell, as in text
from a spreadsheet, they are read so or refused.
"""

import re
import unicodedata
from collections.abc import Mapping
from itertools import groupby, pairwise
from math import inf
from typing import NamedTuple

from polysolve.base.errors import InputError, quoted
from polysolve.geometry.cells import Cell, check_volume
from polysolve.geometry.drawing.layout import EMPTY_MARKS
from polysolve.geometry.drawing.marks import CUBE, EMPTY, OPTIONAL, layers

UNLABELLED = (CUBE, OPTIONAL)
NO_CELL = frozenset(EMPTY_MARKS + "–—") - {"0"}  # a die or a dial may have a 0
_ROW_END, _LAYER_END = "/", "//"


class _Row(NamedTuple):
    text: str
    words: list[str]


def read_words(drawing: str) -> dict[Cell, str]:
    """Return each cell's word: a label, or one of UNLABELLED.

    >>> read_words("Jan Feb / . #")
    {(0, 1, 0): 'Jan', (1, 1, 0): 'Feb', (1, 0, 0): '#'}
    """
    lines = re.sub(r"(?<!\S)(//?)(?!\S) *", lambda end: "\n" * len(end[1]), drawing).splitlines()
    rows = _by_tabs(lines) if any("\t" in line for line in lines) else _by_spaces(lines)
    runs = groupby(rows, lambda row: bool(row.words))
    drawn = [[row.words for row in run] for is_drawn, run in runs if is_drawn]
    check_volume(sum(word not in NO_CELL for row in rows for word in row.words))
    heights = {len(layer) for layer in drawn}
    if len(heights) > 1:
        raise InputError(
            f"one layer has {min(heights)} and another {max(heights)} rows; an empty line starts "
            f"a new layer, and a row with no cell is drawn as {EMPTY}"
        )
    return {
        (x, len(layer) - 1 - number, z): word
        for z, layer in enumerate(drawn)
        for number, row in enumerate(layer)
        for x, word in enumerate(row)
        if word not in NO_CELL
    }


def draw_words(words: Mapping[Cell, str]) -> str:
    """Draw on one line what `read_words` reads."""
    return f" {_LAYER_END} ".join(
        f" {_ROW_END} ".join(" ".join(words.get(cell, EMPTY) for cell in row) for row in layer)
        for layer in layers(words)
    )


def read_label(label: object) -> str:
    """Accept a word, or a number for the word that spells it. Commas part labels in `--at`."""
    word = unicodedata.normalize("NFC", str(label)) if type(label) in (str, int) else ""
    is_one_word = re.fullmatch(r"[^\s,\[\]\ud800-\udfff]+", word)
    if not is_one_word or word in (EMPTY, _ROW_END, _LAYER_END, *UNLABELLED):
        raise InputError(f"a label is one word with no comma or bracket, not {quoted(label)}")
    return word


def _by_spaces(lines: list[str]) -> list[_Row]:
    rows = [_Row(line, line.split()) for line in lines]
    for above, below in pairwise(row for row in rows if row.words):
        for row, other in ((above, below), (below, above)):
            if _skips_a_word(row, other):
                raise _in_doubt(row)
    return rows


def _skips_a_word(row: _Row, other: _Row) -> bool:
    """Say whether a blank of a row lies right across from the other row's word for that place."""
    own, theirs = (re.finditer(r"\S+", each.text.expandtabs()) for each in (row, other))
    blank_from = -1
    for word, rival in zip(own, theirs, strict=False):
        if blank_from < rival.start() and rival.end() < word.start():
            return True
        if len(row.words) >= len(other.words):  # then only its indent can hide a cell
            break
        blank_from = word.end()
    return False


def _by_tabs(lines: list[str]) -> list[_Row]:
    """Read each empty field as no cell. Tabs that all rows begin with are only an indent."""
    table = [[field.strip() for field in line.rstrip().split("\t")] for line in lines]
    drawn = [fields for fields in table if any(fields)]
    indent = min((list(map(bool, fields)).index(True) for fields in drawn), default=0)
    rows = [
        _Row(line, [field or EMPTY for field in fields[indent:]] if any(fields) else [])
        for line, fields in zip(lines, table, strict=True)
    ]
    _check_blank_rows(rows, indent)
    gapped = [row for row, fields in zip(rows, table, strict=True) if "" in fields[indent:-1]]
    if not gapped:
        return _by_spaces(lines)
    has_spaces = any(len(field.split()) > 1 for fields in drawn for field in fields)
    filled = {place for fields in drawn for place, field in enumerate(fields) if field}
    has_empty_column = len(filled) <= max(filled) - indent
    # Someone who lines up words by hand needs more tabs after the short ones.
    widths = {line.count("\t") for line in lines if line.strip()}
    whole = max((len(fields) for fields in drawn if all(fields[indent:])), default=inf)
    is_padded = len(widths) > 1 and max(map(len, drawn)) > whole
    if has_spaces or has_empty_column or is_padded:
        raise _in_doubt(gapped[0])
    return rows


def _check_blank_rows(rows: list[_Row], indent: int) -> None:
    """Between two rows, a line of tabs may be a row with no cell or the end of a layer."""
    drawn = [number for number, row in enumerate(rows) if row.words]
    for row in rows[min(drawn, default=0) : max(drawn, default=0)]:
        if not row.words and row.text.count("\t") > indent:
            raise InputError(
                "a line with only tabs may be a row with no cell, or may end a layer; "
                f"draw such a row as {EMPTY}, or take the tabs out"
            )


def _in_doubt(row: _Row) -> InputError:
    return InputError(
        f"the blanks in the row {quoted(row.text)} may stand for a place with no cell; "
        f"draw each such place as {EMPTY}, and start all rows in one column"
    )
