"""The arrays that one round works in. A dissection leaves them as bytes: its cells' owners."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from random import Random

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.design.cutting.brief import Brief
from polysolve.design.cutting.dissection import (
    MOST_TRANSFERS,
    NOBODY,
    TALLY,
    TRANSFER,
    Dissection,
    fit_sizes,
)
from polysolve.design.cutting.overlaps import Overlaps, empty_overlaps
from polysolve.design.cutting.rating import Rater, rater_for
from polysolve.design.pieces import piece_names
from polysolve.geometry.cells import Cell, neighbours, regions
from polysolve.geometry.polycube import Polycube
from polysolve.model.opening import Cells
from polysolve.model.parts import Piece, Placement
from polysolve.model.puzzle import Puzzle
from polysolve.native.bits import random_state
from polysolve.results.answers import Solution

FITTING_STEPS = 20_000  # in one call
FITTINGS_PER_CELL = 100  # steps, after which a dissection is given up


class Workbench:
    def __init__(self, brief: Brief, seed: int) -> None:
        self.brief = brief
        self.random = Random(seed)
        self.cells = cells = sorted(brief.target.cells)
        self._numbers = {cell: number for number, cell in enumerate(cells)}
        taken = {cell for placement in brief.kept for cell in placement.cells}
        self._loose = loose = {cell: n for cell, n in self._numbers.items() if cell not in taken}
        outside = len(cells)
        beside = [[loose.get(each, outside) for each in neighbours(cell)] for cell in cells]
        size, least, most = np.zeros((3, brief.count + 1), np.int64)
        self.dissection = Dissection(
            owner=np.full(outside + 1, NOBODY, np.int8),
            beside=np.array([*beside, [outside] * 6]),
            loose=np.array(list(loose.values())),
            may_be_hole=np.array([cell in brief.target.optional for cell in cells]),
            size=size,
            least=least,
            most=most,
            change=np.zeros(MOST_TRANSFERS, TRANSFER),
            tally=np.zeros(1, TALLY),
            flooded=np.zeros(outside + 1, np.int64),
            front=np.zeros(outside + 6, np.int64),
            random=random_state(self.random.getrandbits(63)),
        )

    @cached_property
    def overlaps(self) -> Overlaps:
        return empty_overlaps(np.array(self.cells), self.brief.count)

    @cached_property
    def arrays(self) -> tuple[Dissection, Overlaps, Rater]:
        """The first arguments of the kernels that rate."""
        return self.dissection, self.overlaps, rater_for(self.brief.count)

    @property
    def owners(self) -> bytes:
        return self.dissection.owner[:-1].tobytes()

    def load(self, owners: bytes) -> None:
        """Take up a dissection, and choose the bounds of its sizes."""
        dissection, brief = self.dissection, self.brief
        dissection.owner[:-1] = np.frombuffer(owners, np.int8)
        dissection.size[:] = np.bincount(dissection.owner[:-1], minlength=brief.count + 1)
        fixed = [*(len(placement.cells) for placement in brief.kept), brief.holes]
        bounds = brief.sizes.bounds(dissection.size[: brief.sizes.pieces].tolist(), self.random)
        bounds += [(size, size) for size in fixed]
        dissection.least[:], dissection.most[:] = zip(*bounds, strict=True)

    def begin_afresh(self, deadline: Deadline) -> bool:
        """Take up the brief's start or a random one, and say whether its sizes could be met."""
        brief = self.brief
        cores = [max(map(sorted, regions(piece)), key=_by_size) for piece in brief.start]
        owner_of = self._grown(cores or self._seeds())
        for number, placement in enumerate(brief.kept, brief.sizes.pieces):
            owner_of |= dict.fromkeys(placement.cells, number)
        self.load(bytes(owner_of.get(cell, brief.count) for cell in self.cells))
        if not brief.target.optional.issuperset(self._loose.keys() - owner_of.keys()):
            return False  # some cells were out of every piece's reach
        for _ in range(0, FITTINGS_PER_CELL * len(self.cells), FITTING_STEPS):
            if fit_sizes(self.dissection, FITTING_STEPS):
                return True
            if deadline.passed:
                break
        return False

    def solution(self, owners: bytes) -> Solution:
        """Make a dissection a puzzle, whose pieces are turned so as to give nothing away."""
        brief = self.brief
        by_owner = [list[Cell]() for _ in range(brief.count + 1)]
        for cell, owner in zip(self.cells, owners, strict=True):
            by_owner[owner].append(cell)
        new = [tuple(cells) for cells in by_owner[: brief.sizes.pieces]]
        new.sort(key=lambda cells: _by_size(list(_canonical(cells, brief.moves))))
        unused = piece_names(taken={placement.piece for placement in brief.kept})
        name_of: dict[Polycube, str] = {}
        placements = []
        for own_name, cells, _ in [*brief.kept, *(Placement("", cells) for cells in new)]:
            shape = _canonical(cells, brief.moves)
            if shape not in name_of:
                name_of[shape] = own_name or next(unused)
            placements.append(Placement(name_of[shape], cells))
        names = [placement.piece for placement in placements]
        pieces = [Piece(name, shape, names.count(name)) for shape, name in name_of.items()]
        puzzle = Puzzle(
            pieces, brief.target, name=brief.name, moves=brief.moves, openings=brief.openings
        )
        return Solution(puzzle, tuple(placements))

    def _seeds(self) -> list[list[Cell]]:
        """Choose a first cell for each piece: one in each of the largest parts, and any others."""
        pieces = self.brief.sizes.pieces
        parts = sorted(map(sorted, regions(self._loose)), key=_by_size)[-pieces:]
        seeds = [self.random.choice(part) for part in parts]
        others = [cell for cell in self._loose if cell not in seeds]
        return [[cell] for cell in seeds + self.random.sample(others, pieces - len(seeds))]

    def _grown(self, cores: Iterable[Iterable[Cell]]) -> dict[Cell, int]:
        """Let the pieces spread at random over all that is free, but for the holes of a start."""
        owner_of = {cell: piece for piece, core in enumerate(cores) for cell in core}
        free = set(self._loose)
        if self.brief.start:
            holes = sorted(free.difference(*self.brief.start))
            free.difference_update(self.random.sample(holes, min(len(holes), self.brief.holes)))
        front = [(each, piece) for cell, piece in owner_of.items() for each in neighbours(cell)]
        while front:
            cell, piece = front.pop(self.random.randrange(len(front)))
            if cell in free and cell not in owner_of:
                owner_of[cell] = piece
                front += [(each, piece) for each in neighbours(cell)]
        return owner_of


def _by_size(cells: list[Cell]) -> tuple[int, list[Cell]]:
    return len(cells), cells


@lru_cache(maxsize=256)  # most pieces outlast a change
def _canonical(cells: Cells, moves: str) -> Polycube:
    return Polycube(cells).canonical(moves)
