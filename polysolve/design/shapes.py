"""Targets to try: every box of a volume, and random connected shapes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from math import isqrt
from random import Random

from polysolve.base.errors import InputError
from polysolve.base.limits import MAX_CELLS
from polysolve.base.values import whole
from polysolve.geometry.cells import Cell, neighbours
from polysolve.geometry.polycube import Polycube, named

LEAST_NEIGHBOURS = 3  # of a cell, on average
PULL = 8  # how much likelier growth is at a place that touches one more cube
MOST_GROWN_CELLS = 2_000
ATTEMPTS = 3_000


def boxes(volume: int, flat: bool | None = None) -> list[str]:
    """Name every box of a volume; only those of one layer, or of several, if `flat` says so.

    >>> boxes(12)
    ['1x12', '2x6', '3x4', '2x2x3']
    """
    volume = whole("the volume", volume, 1, MAX_CELLS)
    sides = [side for side in range(1, isqrt(volume) + 1) if volume % side == 0]
    return [
        f"{low}x{middle}x{volume // (low * middle)}".removeprefix("1x")
        for low in sides
        for middle in sides
        if volume % (low * middle) == 0 and low <= middle <= volume // (low * middle)
        if flat in (None, low == 1)
    ]


def random_shapes(
    volume: int, number: int, *, flat: bool | None = None, ragged: bool = False, seed: int = 0
) -> Iterator[Polycube]:
    """Yield connected shapes whose cells have at least 3 neighbours on average.

    They are flat and solid by turns, unless `flat` chooses. A shape grows cube by cube, by
    preference into its hollows, or if `ragged` on any face alike. A seed repeats its shapes, and
    a larger `number` only adds to them. Each is named by the seed and its number.

    >>> [(shape.name, len(shape), shape.size[2] > 1) for shape in random_shapes(60, 2)]
    [('random-0-1', 60, False), ('random-0-2', 60, True)]
    """
    volume = whole("the volume", volume, 1, MOST_GROWN_CELLS)
    number, seed = whole("the number of shapes", number, 1), whole("the seed", seed, 0)
    kinds = [True, False] if flat is None else [flat]
    if flat is None and 2 * _most_flat_joints(volume) < LEAST_NEIGHBOURS * volume:
        kinds = [False]
    grown = (
        _shape(volume, kinds[turn % len(kinds)], ragged, Random(f"{seed}/{turn}"))
        for turn in range(number)
    )
    growth = "ragged" if ragged else "random"
    return (named(shape, f"{growth}-{seed}-{turn}") for turn, shape in enumerate(grown, 1))


def _most_flat_joints(volume: int) -> int:
    """Harary and Harborth's bound, 2n - ceil(2 sqrt n), which a spiral attains."""
    return 2 * volume - isqrt(4 * volume - 1) - 1


def _shape(volume: int, flat: bool, ragged: bool, random: Random) -> Polycube:
    weights = [touching if ragged else PULL**touching for touching in range(7)]
    for _ in range(ATTEMPTS):
        cells, joints = _grow(volume, flat, weights, random)
        if 2 * joints >= LEAST_NEIGHBOURS * volume:
            shape = Polycube(cells).at_origin()
            if flat or min(shape.size) > 1:
                return shape
    raise InputError(
        f"found no {'flat' if flat else 'solid'} shape of {volume} cells with "
        f"{LEAST_NEIGHBOURS} neighbours a cell on average; try a larger volume"
    )


def _grow(volume: int, flat: bool, weights: list[int], random: Random) -> tuple[set[Cell], int]:
    """Return some cells, and how many pairs of them touch."""
    cells, joints, cell = {(0, 0, 0)}, 0, (0, 0, 0)
    touching: Counter[Cell] = Counter()
    while len(cells) < volume:
        touching.update(n for n in neighbours(cell) if n not in cells and not (flat and n[2]))
        [cell] = random.choices(list(touching), [weights[each] for each in touching.values()])
        joints += touching.pop(cell)
        cells.add(cell)
    return cells, joints
