"""The .soma figures of yass, the Soma solver by Mark R. Rubin.

Layers stand one below another, the top one first, and the first row of each is the one at the
back. A # begins a comment, and a line with nothing else ends a layer. A dot or a space is an
empty cell, and any other mark a cube; a piece's letter places that piece in advance.
"""

from collections import defaultdict

from polysolve.base.errors import InputError
from polysolve.formats.contents import Contents
from polysolve.geometry.cells import Cell, check_volume
from polysolve.model.parts import Placement
from polysolve.model.puzzle import Puzzle

_PIECES = {"3": "V", "l": "L", "t": "T", "z": "Z", "p": "A", "n": "B", "c": "P"}  # to our names


def read(contents: Contents) -> Puzzle:
    """Read a figure as a target for the Soma pieces."""
    layers = _layers(contents.text)
    depth = max(map(len, layers), default=0)
    marked: dict[str, list[Cell]] = defaultdict(list)
    for z, layer in enumerate(reversed(layers)):
        for number, row in enumerate(layer):
            for x, mark in enumerate(row):
                if mark not in ". \xa0":
                    marked[mark].append((x, depth - 1 - number, z))
    if not marked:
        raise InputError("there are only comments and dots; draw a cube as o, since # is a comment")
    placed = [Placement(_PIECES[mark], tuple(marked[mark])) for mark in marked if mark in _PIECES]
    target = [cell for cells in marked.values() for cell in cells]
    return Puzzle("soma", target, name=contents.name, placed=placed)


def _layers(text: str) -> list[list[str]]:
    layers: list[list[str]] = [[]]
    cubes = 0
    for number, line in enumerate(text.split("\n"), 1):
        row = line.partition("#")[0].rstrip()
        if "\t" in row:
            raise InputError(f"line {number}: a tab has no certain width; draw an empty cell as .")
        cubes += len(row) - row.count(".") - row.count(" ")
        check_volume(cubes)
        if row:
            layers[-1].append(row)
        elif layers[-1]:
            layers.append([])
    return [layer for layer in layers if layer]
