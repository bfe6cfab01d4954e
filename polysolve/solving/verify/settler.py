"""The way to verify small shapes: many at a time, by one kernel that searches and one that checks.

No Python runs for a shape unless its verdicts are wanted as an object.
"""

import threading
from collections.abc import Sequence

import numpy as np

from polysolve.base.errors import WrongAnswer
from polysolve.compiled_checkers.claims import check_claims, claim_checker, room_for_claims
from polysolve.compiled_checkers.solutions import NO_FAULT
from polysolve.cover.registry import AUTO
from polysolve.geometry.cells import Cell
from polysolve.model.opening import position_name
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import single_cube
from polysolve.native.jit import expect
from polysolve.options import Settings, minds_locks
from polysolve.results.answers import Verdict
from polysolve.results.verdicts import PlacementTable, Verdicts
from polysolve.small.board import MOST_CELLS
from polysolve.small.pieces import Numbers
from polysolve.small.promises import Task, settle_shapes
from polysolve.small.relaxation import room_for_scales
from polysolve.small.relays import room_for_tour
from polysolve.small.tree import room_beside
from polysolve.small.turns import Searchers
from polysolve.small.workshop import (
    CELL_STAYS_EMPTY,
    ENGINE,
    has_small_target,
    seed_of,
    steps_within,
    workshop,
)
from polysolve.solving.kernels import SETTLING
from polysolve.solving.proofs.bare import bare_refutation
from polysolve.solving.result import Solved, Undecided, exhausted, verdict_of

MOST_SHAPES = 64  # in one call
MOST_STEPS = 2_000_000  # for one shape, after which the general way has a turn
SLICE_STEPS = 300_000  # of one call, after which it begins no further shape

_UNKNOWN = verdict_of(Undecided())
# By a claim's number. A solution that is held is left to the general way, which searches for moves.
VERDICTS = [
    _UNKNOWN,
    verdict_of(Solved(ENGINE, [])),
    verdict_of(Solved(ENGINE, []), comes_apart=True),
    _UNKNOWN,
    verdict_of(exhausted(ENGINE)),
]
_ROWS = np.arange(MOST_CELLS, dtype=np.int32)[:, None]  # each cell is a position
_NO_COLOURS = np.empty(0, np.int8)


class Settler:
    """Settles the shapes that have the pieces and the volume of one puzzle, on one thread."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._key = _key_of(puzzle)
        single, cells = single_cube(puzzle), len(puzzle.target)
        names = [piece.name for piece in puzzle.pieces]
        self._cube = names.index(single) if single else CELL_STAYS_EMPTY
        self.is_small = workshop.load(puzzle.pieces, puzzle.moves, self._cube)
        if self.is_small:
            depth = min(cells, sum(piece.most or cells for piece in puzzle.pieces))
            self.claims = room_for_claims(MOST_SHAPES, cells, depth)
            self._checker = claim_checker(puzzle.pieces, puzzle.moves, single, cells)
            self._searchers = Searchers(
                scout=workshop.tree,
                finisher=room_beside(workshop.tree),
                tour=room_for_tour(),
                scales=room_for_scales(),
                symmetries=workshop.symmetries,
            )

    def suits(self, puzzle: Puzzle) -> bool:
        return _key_of(puzzle) == self._key and _can_settle(puzzle)

    def settle(self, shapes: Numbers, settings: Settings, purpose: int) -> int:
        """Fill the claims for the first few of some shapes, check them, and return how many.

        A shape is a row of coordinates for each cell, in sorted order.
        """
        expect(SETTLING)
        workshop.load(self._puzzle.pieces, self._puzzle.moves, self._cube)
        task = Task(
            kinds=workshop.kinds,
            offsets=workshop.offsets,
            cube=self._cube,
            seed=seed_of(settings),
            most_steps=steps_within(settings, MOST_STEPS),
            slice_steps=SLICE_STEPS,
            purpose=purpose,
        )
        rooms = workshop.pieces, workshop.board, self._searchers
        done = settle_shapes(*rooms, task, shapes[:MOST_SHAPES], self.claims)
        shape, position = check_claims(
            self._checker, shapes[:done], self.claims, minds_locks(settings)
        )
        if shape != NO_FAULT:
            cells = shapes[shape].tolist()
            place = position_name([tuple(cells[position])], {})
            raise WrongAnswer(f"the checker rejects the verdict at {place} of the shape {cells}")
        return done

    def verdicts(self, shape: int, puzzle: Puzzle, cells: Sequence[Cell]) -> Verdicts:
        """Copy one shape's claims, which the next call will overwrite."""
        claims = self.claims
        placements, proofs, _, _ = claims.summary.item(shape)
        shared: list[Verdict] = VERDICTS.copy()
        for item in claims.bare[shape, :proofs].tolist():
            shared.append(verdict_of(bare_refutation(puzzle, cells, item)))
        starts = claims.starts[shape, : placements + 1].copy()
        return Verdicts(
            puzzle=puzzle,
            sites=cells,
            rows=_ROWS[: len(cells)],
            shared_verdicts=shared,
            verdict_number=claims.verdicts[shape].copy(),
            table=PlacementTable(starts, claims.items[shape, : starts[-1]].copy(), _NO_COLOURS),
            solutions=claims.solutions[shape].copy(),
            confirmed=np.zeros(len(cells), np.bool_),
        )


class _Kept(threading.local):
    settler: Settler | None = None


_kept = _Kept()


def _can_settle(puzzle: Puzzle) -> bool:
    return has_small_target(puzzle) and not puzzle.walls


def settler_for(puzzle: Puzzle, settings: Settings) -> Settler | None:
    """Return this thread's settler, unless the puzzle or the settings need the general way."""
    needs_more = settings["engine"] != AUTO or settings["buildable"] or settings["certify"]
    if needs_more or not _can_settle(puzzle) or not steps_within(settings, MOST_STEPS):
        return None
    if _kept.settler is None or not _kept.settler.suits(puzzle):
        _kept.settler = Settler(puzzle)
    return _kept.settler if _kept.settler.is_small else None


def _key_of(puzzle: Puzzle) -> object:
    return puzzle.pieces, puzzle.moves, puzzle.moving, len(puzzle.target.shape.cells)
