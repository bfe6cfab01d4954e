"""A box to print: thin walls outside the target's cells, and a flat lid that sits on tabs."""

from itertools import groupby

import numpy as np
from manifold3d import Manifold

from polysolve.base.errors import InputError
from polysolve.geometry.cells import Cell, bounds, opposite, regions
from polysolve.making.lettering import LABEL_HEIGHT, LABEL_WIDTH, Font, engraving
from polysolve.making.measures import HAIRLINE, Measures
from polysolve.making.pieces import DOWN, UP
from polysolve.making.solids import SLIVER, bodies_in, brick, union
from polysolve.making.trays import Tray
from polysolve.model.box import SIDES, Face

TAB = 0.5  # of a cell's side


def box_solids(tray: Tray, title: str, font: Font, measures: Measures) -> dict[str, list[Manifold]]:
    """Return the bodies of the box and of its lid, where they lie round the target."""
    mason, lid_walls = _Mason(tray, measures), tray.lid
    room = union(mason.room(cell) for cell in sorted(tray.cells))
    passages = union(mason.passage(door) for door in sorted(tray.doors))
    box = union(map(mason.slab, sorted(tray.walls - lid_walls))) - room - passages
    lid = union(map(mason.slab, sorted(lid_walls))) - passages
    under_lid = [(cell, way) for cell, way in sorted(tray.walls) if (cell, UP) in lid_walls]
    tabbed = [(cell, way) for cell, way in under_lid if not way[2]]
    box += union(mason.tab(wall, 0) for wall in tabbed)
    parts, due = len(bodies_in(box + lid)), len(regions(tray.cells))
    if parts > due:
        raise InputError(
            f"the openings leave the walls of the box in {parts} parts, which nothing would hold "
            "together; for the pieces alone, pass `box=False`"
        )
    lid -= union(mason.tab(wall, measures.joint_gap + SLIVER) for wall in tabbed)
    box -= union(mason.inscriptions(title, font))
    return {"box": bodies_in(box), "lid": bodies_in(lid)}


class _Mason:
    """Makes the bricks of a box. A brick is a cell that reaches out by so much toward each side."""

    def __init__(self, tray: Tray, measures: Measures) -> None:
        self._tray, self._lid, self._size = tray, tray.lid, measures.cube_size
        self._inner = max(measures.clearance, HAIRLINE * self._size) / 2
        self._outer = self._inner + measures.wall

    def room(self, cell: Cell) -> Manifold:
        return self._brick(cell, {})

    def passage(self, door: Face) -> Manifold:
        cell, way = door
        return self._brick(cell, {way: self._outer + SLIVER})

    def slab(self, wall: Face) -> Manifold:
        """A wall reaches round the edges at which another begins, unless that is the lid."""
        cell, way = wall
        is_lid = wall in self._lid
        beside = [side for side in SIDES.values() if (cell, side) in self._tray.walls]
        reaches = {side: self._outer for side in beside if is_lid or (cell, side) not in self._lid}
        return self._brick(cell, reaches | {opposite(way): -self._size - self._inner})

    def tab(self, wall: Face, more: float) -> Manifold:
        cell, way = wall
        reaches = dict.fromkeys(SIDES.values(), more - (1 - TAB) / 2 * self._size)
        reaches |= {way: self._outer + more, opposite(way): more - self._size - self._inner}
        return self._brick(cell, reaches | {UP: self._outer + more, DOWN: -self._size / 2})

    def inscriptions(self, title: str, font: Font) -> list[Manifold]:
        """Engrave the floor: with the labels, or if none is there, with the title."""
        floor = {cell for cell, way in self._tray.walls if way == DOWN}
        labels = tuple(each for each in self._tray.labels if each[0] in floor)
        outlines = font.labels(labels, self._size)
        if floor and not labels:
            row = _longest_row(floor)
            width = (len(row) - 1 + LABEL_WIDTH) * self._size
            x, y, _ = (np.mean(row, axis=0) + 0.5) * self._size
            outlines[row[0]] = font.outline(title, width, LABEL_HEIGHT * self._size).translate(
                (x, y)
            )
        return [
            engraving(outline).translate((0, 0, z * self._size - self._inner))
            for (_, _, z), outline in outlines.items()
        ]

    def _brick(self, cell: Cell, reaches: dict[Cell, float]) -> Manifold:
        low, high = [], []
        for at, way in zip(cell, ((1, 0, 0), (0, 1, 0), (0, 0, 1)), strict=True):
            low.append(round(at * self._size - reaches.get(opposite(way), self._inner), 9))
            high.append(round((at + 1) * self._size + reaches.get(way, self._inner), 9))
        return brick(low, high)


def _longest_row(cells: set[Cell]) -> list[Cell]:
    """Return the longest unbroken row along x, and of those the nearest to the middle."""
    low, high = bounds(cells)
    lines = groupby(sorted(cells, key=lambda cell: cell[1:]), key=lambda cell: cell[1:])
    rows = [sorted(row) for _, line in lines for row in regions(line)]
    return min(rows, key=lambda row: (-len(row), abs(2 * row[0][1] - low[1] - high[1]), row))
