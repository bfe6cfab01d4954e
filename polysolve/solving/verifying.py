"""Prove or refute the promise: a verdict for every position of the single cube.

One position of each orbit is enough. The tour settles nearly all of those; the few that resist
go to `settle`, one by one. Then the symmetries carry each answer to the rest of its orbit, and
the checker has the last word on every one.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from polysolve.clock import Deadline, clock
from polysolve.cover.reduction import Branch, remainder
from polysolve.errors import WrongAnswer
from polysolve.puzzle.answers import Position, Report, Solution, Verdict
from polysolve.puzzle.checker import Checker
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.orientations import STRIDES
from polysolve.puzzle.proof_checker import ProofChecker
from polysolve.puzzle.single import single_cube, with_spare_cube
from polysolve.solving import retiling, touring
from polysolve.solving.confirming import SecondOpinion
from polysolve.solving.deciding import Finding, exhausted, settle, timed_out
from polysolve.solving.engines import root_seconds, suits_bitsets
from polysolve.solving.problem import Problem
from polysolve.solving.proofs.prover import Prover
from polysolve.solving.settings import Settings
from polysolve.solving.threads import map_threads

Outcome = Finding | Verdict | None
STEPS = np.concatenate((STRIDES, -STRIDES))
VAIN_COLOURINGS = 2  # more failures than successes, after which a finished search has to do


def verify_puzzle(
    puzzle: Puzzle, settings: Settings, confirm: bool = False, cancel: Deadline | None = None
) -> Report:
    began, deadline = clock.now(), settings.deadline(cancel)
    verifier = _Verifier(puzzle, settings)
    positions = verifier.positions(deadline)
    if confirm:
        positions = map_threads(verifier.confirm, positions, settings.threads, deadline)
    return Report(puzzle, tuple(positions), clock.now() - began)


class _Verifier:
    """Cells are known by their numbers in the encoding."""

    def __init__(self, puzzle: Puzzle, settings: Settings) -> None:
        self._puzzle, self._settings = puzzle, settings
        name = single_cube(puzzle)
        self._spare = name is None
        working, self._single = with_spare_cube(puzzle) if name is None else (puzzle, name)
        self._problem = Problem(working)
        assert self._problem.encoding is not None
        self._encoding = encoding = self._problem.encoding
        self._checker = Checker(puzzle)
        piece = [piece.name for piece in working.pieces].index(self._single)
        singles = np.flatnonzero(encoding.piece == piece)
        self._single_at = np.full(len(encoding.cells), -1)
        self._single_at[encoding.matrix.items[encoding.matrix.starts[singles]]] = singles
        self._symmetries = [
            each
            for each in self._problem.symmetries
            if each.pieces is not None and each.pieces[piece] == piece
        ]
        self._orbit = np.min([each.cells for each in self._symmetries], axis=0)
        self._second_opinion = SecondOpinion(encoding, self._symmetries, settings.seed)
        self._colourings_left = VAIN_COLOURINGS

    def positions(self, deadline: Deadline) -> list[Position]:
        outcomes = self._tour(deadline)
        settled = {self._orbit[cell] for cell in outcomes}
        resisting = [cell for cell in set(self._orbit.tolist()) if cell not in settled]
        late = map_threads(self._settle, resisting, self._settings.threads, deadline)
        outcomes.update(zip(resisting, late, strict=True))
        solved = self._spread(
            {c: o for c, o in outcomes.items() if isinstance(o, Finding) and o.options}
        )
        return [
            self._solvable(cell, *solved[cell])
            if cell in solved
            else self._unsolved(cell, outcomes, deadline)
            for cell in range(len(self._orbit))
        ]

    def confirm(self, position: Position, deadline: Deadline) -> Position:
        """Have CP-SAT decide a position again, and hold it to the same verdict."""
        cell = self._encoding.cells.index(position.cell)
        if self._single_at[cell] < 0 or position.status == "unknown":
            return position
        if not (finding := self._second_opinion.decide(int(self._single_at[cell]), deadline)):
            return position
        status = self._solvable(cell, *finding).status if finding.options else "unsolvable"
        if status != position.status:
            raise WrongAnswer(
                f"{self._puzzle.name}: with the single cube on {list(position.cell)}, "
                f"{position.engine} says {position.status} but CP-SAT says {status}"
            )
        return replace(position, confirmed=True)

    def _tour(self, deadline: Deadline) -> dict[int, Outcome]:
        matrix, settings, cells = self._encoding.matrix, self._settings, len(self._orbit)
        if settings.engine not in ("auto", "bitset") or settings.budget < retiling.LAST_BUDGET:
            return {}
        rest = remainder(matrix)
        if not (matrix.exact()[:cells].all() and suits_bitsets(rest.matrix)):
            return {}
        rest = rest.reordered(np.argsort(self._problem.ease[rest.options], kind="stable"))
        numbers = np.full(matrix.option_count + 1, -1)
        numbers[rest.options] = np.arange(len(rest.options))
        tour = touring.run_tour(
            rest.matrix,
            self._problem.ease[rest.options],
            self._neighbours(),
            self._orbit,
            numbers[self._single_at],
            settings.seed,
            int(0.02 / root_seconds(rest.matrix)) + 1,
            deadline,
        )
        stops = tour.counters[retiling.STOPS]
        solutions = rest.restore(tour.solutions[:stops]).tolist()
        found = dict(zip(tour.stops[:stops].tolist(), solutions, strict=True))
        found |= dict.fromkeys(np.flatnonzero(tour.status == retiling.IMPOSSIBLE).tolist())
        return {cell: Finding("bitset", options) for cell, options in found.items()}

    def _neighbours(self) -> retiling.Numbers:
        keys = self._encoding.coordinates @ STRIDES
        beside = keys[:, None] + STEPS
        places = np.searchsorted(keys, beside).clip(max=len(keys) - 1)
        return np.where(keys[places] == beside, places, -1)

    def _settle(self, cell: int, deadline: Deadline) -> Outcome:
        if self._single_at[cell] < 0:
            reason = "the single cube's colour does not suit this cell"
            return Verdict(status="unsolvable", engine="proof", reason=reason)
        if deadline.passed:
            return None
        prover, alone = self._prover(cell), replace(self._settings, threads=1)
        return prover.at_a_glance() or settle(
            self._problem, self._branch(cell), alone, deadline, lambda: prover.by_weights(deadline)
        )

    def _spread(self, solved: dict[int, Finding]) -> dict[int, Finding]:
        """Carry each solution to the other cells of its orbit."""
        spread = dict(solved)
        for symmetry in self._symmetries[1:]:
            image = symmetry.cells.tolist()
            sources = [cell for cell in solved if image[cell] not in spread]
            rows = [
                [option for option in solved[cell].options or () if option >= 0] for cell in sources
            ]
            moved = iter(
                symmetry.options(np.array([o for row in rows for o in row], np.intp)).tolist()
            )
            for cell, row in zip(sources, rows, strict=True):
                spread[image[cell]] = Finding(solved[cell].engine, [next(moved) for _ in row])
        return spread

    def _solvable(self, number: int, engine: str, options: list[int] | None) -> Position:
        cell, placements = self._encoding.cells[number], self._encoding.decode(options or ())
        if self._spare:
            placements = tuple([each for each in placements if each.piece != self._single])
        self._checker.check_position(placements, cell, None if self._spare else self._single)
        solution = Solution(self._puzzle, placements)
        return Position(cell=cell, status="solvable", engine=engine, solution=solution)

    def _unsolved(self, cell: int, outcomes: dict[int, Outcome], deadline: Deadline) -> Position:
        """Return the verdict of the cell's orbit, with a proof of its own if one comes cheaply."""
        leader = int(self._orbit[cell])
        outcome = outcomes[leader]
        if isinstance(outcome, Finding):
            proven = self._cheap_proof(leader, deadline)
            outcome = outcomes[leader] = proven or exhausted(outcome.engine)
        verdict = outcome or timed_out()
        if verdict.proof and cell != leader:
            images = next(each.cells for each in self._symmetries if each.cells[leader] == cell)
            verdict = self._prover(cell).by_image(verdict.proof, images)
        return Position(
            cell=self._encoding.cells[cell],
            status=verdict.status,
            engine=verdict.engine,
            reason=verdict.reason,
            proof=verdict.proof,
        )

    def _cheap_proof(self, cell: int, deadline: Deadline) -> Verdict | None:
        prover = self._prover(cell)
        proven = prover.at_a_glance()
        if not proven and self._colourings_left:
            proven = prover.by_weights(deadline, linear=False)
            self._colourings_left += 1 if proven else -1
        return proven

    def _branch(self, cell: int) -> Branch:
        return Branch(chosen=(int(self._single_at[cell]),))

    def _prover(self, cell: int) -> Prover:
        return Prover(self._encoding, self._proof_checker, int(self._single_at[cell]), self._spare)

    @cached_property
    def _proof_checker(self) -> ProofChecker:
        return ProofChecker(self._puzzle)
