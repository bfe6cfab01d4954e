"""The .puz grids of Chen, Wang, Song and Bickel's program for puzzles of high level.

After any lines that begin with #, there are the sizes along x, y and z, and then a line with the
size of a cube. The rest is a number for each cell, x fastest and z slowest: 0, or that of a piece.
"""

import re
from math import prod

import numpy as np

from polysolve.base.errors import InputError, quoted
from polysolve.formats.contents import Contents
from polysolve.geometry.cells import check_box
from polysolve.model import catalogue
from polysolve.model.puzzle import Puzzle
from polysolve.model.reading import numbered_pieces

Line = tuple[int, list[str]]  # its number, and its words


def read(contents: Contents) -> Puzzle:
    """Read pieces together with the shape that they make, or one piece as a target."""
    numbered = enumerate((text.split() for text in contents.text.split("\n")), 1)
    lines = [(number, words) for number, words in numbered if words and words[0][0] != "#"]
    if len(lines) < 3:
        raise InputError(
            "expected a line of three sizes, one with the size of a cube, and the cells"
        )
    header, scale, *rows = lines
    if len(sizes := _numbers(header)) != 3:
        raise InputError(
            f"line {header[0]}: expected three sizes, not {quoted(' '.join(header[1]))}"
        )
    width, depth, height = sizes
    check_box((width, depth, height))
    if len(scale[1]) not in (1, 3):
        raise InputError(f"line {scale[0]}: expected the size of a cube, as one number or three")
    cells = [number for row in rows for number in _numbers(row)]
    if len(cells) != prod(sizes):
        raise InputError(
            f"a grid of {width}x{depth}x{height} has {prod(sizes):,} cells, and there are "
            f"{len(cells):,} numbers from line {rows[0][0]} on"
        )
    grid = np.reshape(cells, (height, depth, width)).T
    pieces = numbered_pieces(grid)
    return Puzzle(
        pieces if len(pieces) > 1 else catalogue.DEFAULT_SET, grid != 0, name=contents.name
    )


def _numbers(line: Line) -> list[int]:
    number, words = line
    for word in words:
        if not re.fullmatch("[0-9]{1,9}", word):
            raise InputError(f"line {number}: expected a whole number from 0, not {quoted(word)}")
    return list(map(int, words))
