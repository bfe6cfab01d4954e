"""The solutions that challenges are made from: drawn at random, and such as hands can build."""

import logging
from collections.abc import Iterator
from contextlib import closing
from random import Random
from typing import NamedTuple

from polysolve.base.deadline import Deadline
from polysolve.base.errors import OUT_OF_TIME, LimitReached, OutOfTime
from polysolve.checkers.pulls import is_tiling, pulls_apart
from polysolve.cover.reduction import Branch, remainder
from polysolve.cover.registry import engine_for
from polysolve.cover.search import Setup
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, minds_locks
from polysolve.results.answers import Solution
from polysolve.solving.buildable import search_for_buildable, with_moves
from polysolve.solving.hands import only_fits, patience
from polysolve.solving.instance import Instance
from polysolve.solving.result import Result, Solved, Undecided
from polysolve.solving.solve import decide_instance

MOST_TRIES = 1_000_000  # of one search
MOST_LOCKED = 60  # solutions in a row that a spare piece locks
_ONLY_SPARE_LOCKS = "each solution that was found has room for another piece, which locks it"


class Drawn(NamedTuple):
    placements: list[int]
    markers: tuple[int, ...]


class Draws:
    """Draws the solutions of one puzzle, and searches it with some of their pieces placed."""

    def __init__(self, puzzle: Puzzle, settings: Settings, deadline: Deadline) -> None:
        self.instance = Instance(puzzle, settings, buildable=minds_locks(settings))
        self.encoding = self.instance.encoding
        self._settings, self._deadline = settings | {"threads": 1}, deadline
        self._ending: Result = Undecided()  # of the last draw
        self._pieces_fit = False

    def drawn(self, random: Random) -> Iterator[Drawn]:
        """Yield solutions, for ever if there is one and the time allows."""
        locked = 0
        while not self._deadline.passed and locked < MOST_LOCKED:
            self._ending = self._draw(self._settings | {"seed": random.getrandbits(32)})
            if not isinstance(self._ending, Solved):
                return
            answer = self._filled_up(self._ending.options)
            if self._can_be_built([*answer.placements, *answer.markers]):
                locked = 0
                yield answer
            else:
                locked += 1

    def confirm_none(self) -> None:
        """Raise LimitReached unless the lack of draws proves that there is no solution."""
        ending = self._ending
        if isinstance(ending, Solved):
            raise LimitReached(OUT_OF_TIME if self._deadline.passed else _ONLY_SPARE_LOCKS)
        if self._pieces_fit and (self._settings["turns"] or not self._settings["buildable"]):
            raise LimitReached(str(only_fits(None, ending, self._settings).reason))
        if isinstance(ending, Undecided):
            raise LimitReached(ending.reason)
        if self._pieces_fit:
            logging.getLogger("polysolve").info("note: %s", ending.reason)

    def search(self, chosen: tuple[int, ...]) -> tuple[list[list[int]], int | None]:
        """Return up to two assemblies with those options, and the tries if there are no others."""
        rest, found = remainder(self.instance.matrix, Branch(chosen)), list[list[int]]()
        with closing(engine_for(rest.matrix).factory(rest.matrix, Setup(keep=2))) as search:
            for _ in search.slices(self._deadline, MOST_TRIES):
                found += map(self._placements, rest.restore(search.take()).tolist())
                if len(found) > 1:
                    return found[:2], None
            return found, search.steps if search.done else None

    def with_moves(self, solution: Solution) -> tuple[Solution, bool | None]:
        """Add to a solution that was drawn the moves that are due, and say if it comes apart."""
        settings = self._settings
        if not minds_locks(settings) or (settings["buildable"] is None and is_tiling(solution)):
            return solution, None
        if settings["buildable"] is None and pulls_apart(solution):
            return solution, True
        return with_moves(self.instance, solution), True

    def _draw(self, settings: Settings) -> Result:
        result = decide_instance(self.instance, settings, self._deadline)
        if not isinstance(result, Solved):
            return result
        self._pieces_fit = True
        try:
            with patience(settings, self._deadline) as deadline:
                if self._can_be_built(result.options, slice(1)):
                    return result
                return search_for_buildable(self.instance, settings, deadline)
        except OutOfTime:
            return Undecided()

    def _filled_up(self, options: list[int]) -> Drawn:
        """With pieces to spare, a solution is the only one only if no more can be added."""
        markers = tuple(each for each in options if each >= self.encoding.first_marker)
        placements = self._placements(options)
        while True:
            found, _ = self.search((*markers, *placements))
            if not (rivals := [each for each in found if each != placements]):
                return Drawn(placements, markers)
            placements = rivals[0]

    def _can_be_built(self, options: list[int], filters: slice = slice(None)) -> bool:
        if not self.instance.may_lock:
            return True
        assembly = Solution(self.encoding.puzzle, self.encoding.decode(options))
        if is_tiling(assembly) and self._settings["buildable"] is None:
            return True
        if not is_tiling(assembly) and pulls_apart(assembly):
            return True
        return any(each.lets_through(options) for each in self.instance.filters[filters])

    def _placements(self, options: list[int]) -> list[int]:
        return sorted(each for each in options if 0 <= each < self.encoding.placement_count)
