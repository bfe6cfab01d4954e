"""Pack as much as fits, and close in on the best from both sides.

A greedy packing is the first best, and the volume the first bound. To reach the bound is a puzzle
of its own, a *goal*, which the proofs or our search may refute or solve. They take turns with
CP-SAT, which improves the best packing and the bound at once. Each turn has twice the allowance.
"""

from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count, islice

import numpy as np

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import InputError, OutOfTime, WrongAnswer
from polysolve.base.progress import Progress
from polysolve.checkers.pulls import is_tiling
from polysolve.cover.problem import with_tally
from polysolve.encode.encoding import Encoding
from polysolve.model.positions import every_position, names_positions
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import cells_to_fill
from polysolve.model.volume import can_have_volume
from polysolve.native.jit import expect
from polysolve.options import Settings, deadline_of
from polysolve.results.answers import Solution
from polysolve.results.packing import Most, Packing, at_least
from polysolve.solving.first_solution import search_in_rounds
from polysolve.solving.greedy import greedy_packings
from polysolve.solving.hands import taken_apart
from polysolve.solving.instance import Instance
from polysolve.solving.kernels import SOLVING
from polysolve.solving.result import Refuted, Result, Solved, first_decided

FIRST_GOALS, FIRST_ROUNDS = 8, 4  # in the first turn; the rounds are for each goal
FIRST_CPSAT_EFFORT = 1.0  # in its deterministic seconds


def pack_most(puzzle: Puzzle, most: Most, settings: Settings) -> Packing:
    """Pack a puzzle that has been `loosened`, and report each improvement."""
    expect(SOLVING)
    deadline, packer = deadline_of(settings), _Packer(puzzle, most, settings)
    with suppress(OutOfTime), deadline:
        packer.run(deadline)
    if packer.solution is None:
        raise OutOfTime("the time limit was reached before any packing was found")
    if is_tiling(packer.solution):
        return Packing(packer.solution, most, packer.bound)
    loose = taken_apart(packer.solution, settings | {"buildable": None}, deadline)
    return Packing(loose or packer.solution, most, packer.bound, comes_apart=bool(loose))


class _Goal:
    """The attempts to reach some worth, which go on from one turn to the next."""

    def __init__(self, worth: int, instance: Instance, settings: Settings) -> None:
        self.worth, self.encoding = worth, instance.encoding
        self._instance, self._settings = instance, settings
        self._rounds: Iterator[Result] | None = None
        self._done = 0

    def pursue(self, rounds: int, deadline: Deadline) -> Result:
        if not self._rounds:
            proofs = self._instance.at_a_glance(), self._instance.by_weights(deadline)
            if isinstance(result := first_decided(proofs), Refuted):
                return result
            self._rounds = search_in_rounds(self._instance, self._settings, deadline)
        due = rounds - self._done
        self._done = rounds
        return first_decided(islice(self._rounds, due))


class _Packer:
    def __init__(self, puzzle: Puzzle, most: Most, settings: Settings) -> None:
        self._puzzle, self._most, self._settings = puzzle, most, settings
        self._room = cells_to_fill(puzzle)
        self._worth = {p.name: len(p.shape) if most == "cubes" else 1 for p in puzzle.pieces}
        self._stock = {
            piece.name: self._room // len(piece.shape) if piece.most is None else piece.most
            for piece in puzzle.pieces
        }
        self._in_stock = sum(self._stock[name] * worth for name, worth in self._worth.items())
        self.solution = None if names_positions(puzzle) else Solution(puzzle, puzzle.placed)
        self._placed = sum(self._worth[placement.piece] for placement in puzzle.placed)
        self._best = self._placed if self.solution else -1
        self._options: list[int] = []
        self.bound = self._room
        self._goal: _Goal | None = None

    def run(self, deadline: Deadline) -> None:
        self.bound = self._by_volume(self.bound)
        self._encoding = encoding = Encoding(self._puzzle, tuned=True)
        self._instance = instance = Instance(encoding, self._settings)
        worth = np.array(list(self._worth.values()))
        self._values = np.zeros(instance.matrix.option_count, np.int64)
        self._values[: encoding.placement_count] = worth[encoding.piece]
        self._values[encoding.first_marker :] = bool(encoding.single)
        self._start(deadline)
        for turn in count():
            if self._is_over(deadline):
                return
            self._pursue_the_bound(turn, deadline)
            if not self._is_over(deadline):
                self._ask_cpsat(turn, deadline)

    def _is_over(self, deadline: Deadline) -> bool:
        return self._best == self.bound or deadline.passed

    def _start(self, deadline: Deadline) -> None:
        """Pack greedily, round the first position that can be taken if there are positions."""
        encoding, markers = self._encoding, list[int]()
        if encoding.quotas:
            sites, rows = every_position(self._puzzle)
            by_site = encoding.marker[[encoding.numbers[site] for site in sites]]
            if not len(usable := rows[(by_site[rows] >= 0).all(axis=1)]):
                raise InputError("the single cube's colour suits none of its positions")
            markers = by_site[usable[0]].tolist()
        self._offer(encoding, markers)
        for options in greedy_packings(encoding, markers, self._settings["seed"], deadline):
            self._offer(encoding, options)

    def _pursue_the_bound(self, turn: int, deadline: Deadline) -> None:
        """Take up goals for as long as each is refuted within the rounds that this turn allows."""
        for _ in range(FIRST_GOALS << turn):
            if not self._goal or self._goal.worth != self.bound:
                self._goal = _Goal(self.bound, self._instance_for(self.bound), self._settings)
            result = self._goal.pursue(FIRST_ROUNDS + turn, deadline)
            if isinstance(result, Solved):
                self._offer(self._goal.encoding, result.options)
            elif isinstance(result, Refuted):
                self._lower_bound(self.bound - 1)
            if not isinstance(result, Refuted) or self._is_over(deadline):
                return

    def _instance_for(self, goal: int) -> Instance:
        """Demand the pieces that a packing of that worth cannot spare, and few enough gaps."""
        spare = self._in_stock - goal
        needed = {name: self._stock[name] - spare // worth for name, worth in self._worth.items()}
        cubes = goal if self._most == "cubes" else sum(islice(self._sizes(), goal))
        puzzle = at_least(self._puzzle, needed).replace(max_empty=self._room - cubes)
        instance = Instance(puzzle, self._settings)
        encoding = instance.encoding
        if self._most == "pieces" and len({len(each.shape) for each in self._puzzle.pieces}) > 1:
            numbers = np.arange(instance.matrix.option_count)
            is_cube = (numbers >= encoding.first_marker) & bool(encoding.single)
            is_piece = (numbers < encoding.placement_count) | is_cube
            instance.matrix = with_tally(instance.matrix, is_piece, goal - self._placed)
        return instance

    def _ask_cpsat(self, turn: int, deadline: Deadline) -> None:
        with clock.paused():
            from polysolve.cover.engines.cpsat import Maximiser
        solver = Maximiser(
            self._instance.matrix,
            self._values,
            known=self._options,
            bound=self.bound - self._placed,
            seed=self._settings["seed"] + turn,
            effort=FIRST_CPSAT_EFFORT * 2**turn,
            threads=self._settings["threads"],
        )
        with closing(solver):
            for _ in solver.slices(deadline):
                for options in solver.take():
                    self._offer(self._encoding, options.tolist())
                self._lower_bound(self._placed + solver.bound)

    def _offer(self, theirs: Encoding, options: list[int]) -> None:
        """Keep a packing if it is the best. It may be a goal's, whose blanks are of no use here."""
        shift = self._encoding.first_marker - theirs.first_marker
        markers = [each + shift for each in options if each >= theirs.first_marker]
        options = [each for each in options if 0 <= each < theirs.placement_count] + markers
        if (worth := self._placed + int(self._values[options].sum())) > self._best:
            self.solution = self._instance.solution(options)
            self._best, self._options = worth, options
            self._report()

    def _lower_bound(self, bound: int) -> None:
        if bound < self.bound:
            self.bound = self._by_volume(bound)
            self._report()

    def _by_volume(self, bound: int) -> int:
        """Return the most, up to a bound, that the sizes of the pieces can add up to."""
        if self._most == "pieces":
            volumes = np.cumsum(list(islice(self._sizes(), bound)))
            return int(volumes.searchsorted(self._room, "right"))
        without_gaps, bound = self._puzzle.replace(max_empty=0), min(bound, self._in_stock)
        return next((n for n in range(bound, 0, -1) if can_have_volume(without_gaps, n)), 0)

    def _report(self) -> None:
        if self._best > self.bound:
            raise WrongAnswer(f"a packing of {self._best} is past the bound of {self.bound}")
        if self.solution:
            best = Packing(self.solution, self._most, self.bound)
            self._settings["watch"].show(lambda: Progress(best.summary, so_far=best))

    def _sizes(self) -> Iterator[int]:
        """Yield the size of each copy: those that have to be used, and then the smallest."""
        pieces = sorted(self._puzzle.pieces, key=lambda piece: len(piece.shape))
        for piece in pieces:
            yield from [len(piece.shape)] * piece.least
        for piece in pieces:
            yield from [len(piece.shape)] * (self._stock[piece.name] - piece.least)
