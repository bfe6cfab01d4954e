"""Small causes: a few cells that a puzzler can point at, and see that they cannot be filled.

Each is also a weighting of those cells, which the checker has accepted. They take no kernel, so
that explaining an answer never waits for the compiler.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import starts_of
from polysolve.base.deadline import check_time
from polysolve.checkers.proofs import ProofChecker
from polysolve.geometry.cells import Cell, regions
from polysolve.model.opening import Cells
from polysolve.model.positions import free_cells
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import mover
from polysolve.model.weighing import can_add_up
from polysolve.results.answers import Proof
from polysolve.results.reasons import MOST_NAMED, Wording
from polysolve.results.verdicts import PlacementTable
from polysolve.solving.result import Refuted

MOST_ENTRIES = 2_000_000  # of all placements, past which no cause is looked for
MOST_TIGHT, MOST_WAYS = 24, 100  # the cells that are looked at, and the placements on each
LARGEST_REGION = 60  # cells


class _Way(NamedTuple):
    piece: int
    cells: frozenset[Cell]


class _Board(NamedTuple):
    """What is left at a position."""

    position: Cells
    copies: list[int]  # by piece: the most that are left
    is_possible: NDArray[np.bool_]  # by placement
    tight: dict[Cell, list[_Way]]  # the cells to fill that have the fewest ways, with those


class SmallCauses:
    """Looks for them among the placements of a puzzle."""

    def __init__(self, puzzle: Puzzle, table: PlacementTable) -> None:
        self._puzzle = puzzle
        self._cells = free_cells(puzzle)
        self._starts = table.starts
        self._items = table.items[: table.starts[-1]]
        self._wording = Wording(puzzle)
        self._checker = ProofChecker(puzzle)

    def at(self, position: Cells) -> Refuted | None:
        """Return the plainest cause at a position, or for no cells, in the puzzle as it stands."""
        if len(self._items) > MOST_ENTRIES:
            return None
        single = mover(self._puzzle) if position else None
        board = self._board(position, single)
        for find in (self._bare_cells, self._regions, self._shortages, self._bottlenecks):
            check_time()
            for proof, reason in find(board):
                self._checker.check_position(proof, position, single)
                return Refuted("proof", reason or self._wording.reason(proof, position), proof)
        return None

    def _bare_cells(self, board: _Board) -> Iterator[tuple[Proof, str | None]]:
        for cell, ways in board.tight.items():
            if not ways:
                yield Proof("uncovered", ((cell, 1),)), None

    def _regions(self, board: _Board) -> Iterator[tuple[Proof, str | None]]:
        """Yield each walled-off region whose cells the pieces that fit it cannot add up to."""
        *parts, _ = sorted(regions(set(self._cells).difference(board.position)), key=len) or [[]]
        for region in map(frozenset, parts):
            if len(region) > LARGEST_REGION or region & self._puzzle.target.optional:
                continue
            shares = [set[int]() for _ in board.copies]
            for way in self._ways_through(region, board.is_possible):
                shares[way.piece].add(len(way.cells & region))
            choices = [(each, 0, most) for each, most in zip(shares, board.copies, strict=True)]
            if not can_add_up(choices, len(region), None):
                yield Proof("region", tuple((cell, 1) for cell in sorted(region))), None

    def _shortages(self, board: _Board) -> Iterator[tuple[Proof, str | None]]:
        """Yield cells that need a piece each, where the pieces that fit them are too few."""
        takers = {cell: frozenset(way.piece for way in ways) for cell, ways in board.tight.items()}
        reach = {cell: set().union(*(w.cells for w in ways)) for cell, ways in board.tight.items()}
        stocks = {*takers.values(), *(a | b for a, b in combinations(set(takers.values()), 2))}
        sized = ((sum(board.copies[piece] for piece in each), sorted(each)) for each in stocks)
        for copies, stock in sorted(each for each in sized if each[0] < MOST_NAMED):
            places: list[Cell] = []
            for cell in board.tight:
                if takers[cell].issubset(stock) and reach[cell].isdisjoint(places):
                    places.append(cell)
            if len(places) > copies:
                del places[copies + 1 :]
                names = [self._puzzle.pieces[piece].name for piece in stock]
                proof = Proof("shortage", tuple((cell, 1) for cell in sorted(places)))
                yield proof, self._wording.shortage(places, names, copies)

    def _bottlenecks(self, board: _Board) -> Iterator[tuple[Proof, str | None]]:
        """Yield two cells that no piece covers together, though each takes the same third."""
        taken_too = {
            cell: frozenset.intersection(*(way.cells for way in ways))
            for cell, ways in board.tight.items()
        }
        for one, other in combinations(board.tight, 2):
            needed = taken_too[one] & taken_too[other]
            if needed and not any(other in way.cells for way in board.tight[one]):
                proof = Proof(
                    "bottleneck", tuple(sorted([(one, 1), (other, 1), (min(needed), -1)]))
                )
                yield proof, self._wording.bottleneck([one, other], min(needed))

    def _board(self, position: Cells, single: str | None) -> _Board:
        cells, target = self._cells, self._puzzle.target
        used = Counter([*(placement.piece for placement in self._puzzle.placed), single])
        copies = [
            len(cells) if piece.most is None else max(piece.most - used[piece.name], 0)
            for piece in self._puzzle.pieces
        ]
        is_gone = [cell in position for cell in cells] + [not each for each in copies]
        is_possible = ~self._having_any(is_gone)
        entries = self._items[is_possible.repeat(np.diff(self._starts))]
        ways = np.bincount(entries, minlength=len(cells))[: len(cells)]
        few = (cells[n] for n in ways.argsort(kind="stable").tolist() if ways[n] <= MOST_WAYS)
        needy = [cell for cell in few if cell not in position and cell not in target.optional]
        tight: dict[Cell, list[_Way]] = {cell: [] for cell in needy[:MOST_TIGHT]}
        for way in self._ways_through(frozenset(tight), is_possible):
            for cell in way.cells.intersection(tight):
                tight[cell].append(way)
        return _Board(position, copies, is_possible, tight)

    def _ways_through(self, some: frozenset[Cell], is_possible: NDArray[np.bool_]) -> list[_Way]:
        cells = self._cells
        is_among = [cell in some for cell in cells] + [False] * len(self._puzzle.pieces)
        is_wanted = is_possible & self._having_any(is_among)
        lengths = np.diff(self._starts)
        items = self._items[is_wanted.repeat(lengths)].tolist()
        return [
            _Way(items[end - 1] - len(cells), frozenset([cells[n] for n in items[start : end - 1]]))
            for start, end in pairwise(starts_of(lengths[is_wanted]).tolist())
        ]

    def _having_any(self, is_marked: list[bool]) -> NDArray[np.bool_]:
        """Mark the placements that have one of some items."""
        so_far = starts_of(np.array(is_marked)[self._items])
        return np.diff(so_far[self._starts]) > 0
