"""Drawings in words, where each word is a cell and its label. The axes are those of any drawing."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import groupby

from polysolve.errors import InputError, quoted
from polysolve.geometry.cells import Cell, check_volume
from polysolve.geometry.drawing import CUBE, EMPTY, OPTIONAL, layers

UNLABELLED = (CUBE, OPTIONAL)
_ROW_END, _LAYER_END = "/", "//"


def read_words(drawing: str) -> dict[Cell, str]:
    """Return each cell's word: a label, or one of UNLABELLED.

    >>> read_words("Jan Feb / . #")
    {(0, 1, 0): 'Jan', (1, 1, 0): 'Feb', (1, 0, 0): '#'}
    """
    lines = re.sub(r"(?<!\S)(//?)(?!\S)", lambda end: "\n" * len(end[1]), drawing).splitlines()
    drawn = [list(rows) for is_drawn, rows in groupby(map(str.split, lines), bool) if is_drawn]
    check_volume(sum(len(row) - row.count(EMPTY) for rows in drawn for row in rows))
    if len(heights := {len(rows) for rows in drawn}) > 1:
        raise InputError(
            f"one layer has {min(heights)} and another {max(heights)} rows; an empty line starts "
            f"a new layer, and a row with no cell is drawn as {EMPTY}"
        )
    return {
        (x, len(rows) - 1 - number, z): word
        for z, rows in enumerate(drawn)
        for number, row in enumerate(rows)
        for x, word in enumerate(row)
        if word != EMPTY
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
    if word in (EMPTY, _ROW_END, _LAYER_END, *UNLABELLED) or not re.fullmatch(
        r"[^\s,\[\]\ud800-\udfff]+", word
    ):
        raise InputError(f"a label is one word with no comma or bracket, not {quoted(label)}")
    return word
