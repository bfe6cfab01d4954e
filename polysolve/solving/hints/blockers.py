"""The fewest pieces to take back from a board, so that it can be finished.

Each piece on the board gets an item of its own, which two options cover: its placement, and a
*lift*. A tally of the lifts then bounds how many pieces move, so one search tries every choice of
them. There is a search for each bound. They take turns, since a loose bound has an answer soonest
and only the tight ones can show that it is the best. Where none has an answer after its first
turn, the puzzle is a hard one, and gets a greedy answer from the ordinary solver to begin with.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import count

import numpy as np

from polysolve.base.arrays import starts_of
from polysolve.base.deadline import Deadline
from polysolve.cover.problem import Matrix, with_tally
from polysolve.cover.reduction import WHOLE, Branch, Remainder, remainder
from polysolve.cover.registry import engine_for
from polysolve.cover.search import Search, Setup
from polysolve.model.parts import Placement
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, minds_locks
from polysolve.results.answers import Solution
from polysolve.solving.first_solution import find_solution
from polysolve.solving.hands import is_plain_enough
from polysolve.solving.instance import Instance
from polysolve.solving.result import Refuted, Solved, Undecided

FIRST_STEPS = 100_000  # of one search's turn
MOST_SEARCHES = 8  # at a time
MOST_GREEDY_SECONDS = 30

_Searches = dict[int, tuple[Search, Remainder]]  # by the most lifts


class Blockers:
    """Searches for them, and keeps the `best` so far: some of the `movable` placements."""

    def __init__(self, given: Puzzle, movable: Sequence[Placement], settings: Settings) -> None:
        self._given, self._movable, self._settings = given, movable, settings
        self.best: tuple[Placement, ...] = ()
        self._too_few = 0  # the most lifts that are shown not to be enough

    @property
    def are_fewest(self) -> bool:
        """Whether no fewer would do, or if there are none, that no number would."""
        return self._too_few >= self._worth_trying

    def search(self, deadline: Deadline) -> None:
        searches: _Searches = {}
        for steps in (FIRST_STEPS << turn for turn in count()):
            lifts = self._too_few + 1
            going: _Searches = {}
            while lifts <= self._worth_trying and len(going) < MOST_SEARCHES:
                search, rest = searches.get(lifts) or self._start(lifts)
                self._pursue(search, rest, steps, deadline)
                if lifts <= self._worth_trying and search.done:
                    self._too_few = lifts
                elif lifts <= self._worth_trying:
                    going[lifts] = search, rest
                lifts += max(lifts - self._too_few, 1)  # which leaps while searches do not end
            searches = going
            if steps == FIRST_STEPS and not (self.best or self.are_fewest):
                self._keep_one_by_one(deadline)
            if self.are_fewest or deadline.passed:
                return

    @property
    def _worth_trying(self) -> int:
        return len(self.best) - 1 if self.best else len(self._movable)

    def _pursue(self, search: Search, rest: Remainder, steps: int, deadline: Deadline) -> None:
        """Go on until the search has a better answer, or has had its turn."""
        for _ in search.slices(deadline, steps):
            if any(map(self._improves, rest.restore(search.take()).tolist())):
                return

    def _keep_one_by_one(self, deadline: Deadline) -> None:
        """Solve the empty board, and then keep each piece that soon leads to a solution too."""
        instance, settings = self._instance, self._settings
        share = Deadline(min(deadline.seconds_left / 2, MOST_GREEDY_SECONDS), deadline)
        result = find_solution(instance, WHOLE, settings, share, lambda: instance.by_weights(share))
        if isinstance(result, Refuted):
            self._too_few = len(self._movable)
        if not isinstance(result, Solved):
            return
        self._improves(result.options)
        kept: tuple[int, ...] = ()
        for number, option in enumerate(self._options):
            turn = Deadline(share.seconds_left / (len(self._options) - number), share)
            result = find_solution(instance, Branch((*kept, option)), settings, turn, Undecided)
            if isinstance(result, Solved):
                self._improves(result.options)
                kept += (option,)

    def _improves(self, options: list[int]) -> bool:
        """Take the pieces that a solution moves for the best, if they are fewer, and say if so."""
        solution = self._instance.solution(options)
        staying = set(solution)
        lifted = tuple(each for each in self._movable if each not in staying)
        is_better = 0 < len(lifted) <= self._worth_trying and self._comes_apart(solution, options)
        if is_better:
            self.best = lifted
        return is_better

    def _comes_apart(self, solution: Solution, options: list[int]) -> bool:
        instance = self._instance
        if not instance.may_lock or is_plain_enough(solution, self._settings):
            return True
        rows = np.array([options], np.intp)
        return any(each.passes(rows)[0].all() for each in instance.filters)

    def _start(self, lifts: int) -> tuple[Search, Remainder]:
        matrix, ease = self._with_lifts, self._instance.ease
        is_lift = np.arange(matrix.option_count) >= len(ease)
        rest = remainder(with_tally(matrix, is_lift, 1, lifts))
        order = np.append(ease, np.full(len(self._movable), np.inf))[rest.options]
        rest = rest.reordered(order.argsort(kind="stable"))
        rest = rest._replace(options=np.where(is_lift[rest.options], -1, rest.options))
        engine = engine_for(rest.matrix, self._settings["engine"])
        return engine.factory(rest.matrix, Setup(keep=1)), rest

    @cached_property
    def _with_lifts(self) -> Matrix:
        """The given puzzle's matrix, with the pieces' own items, and then their lifts."""
        matrix, pieces = self._instance.matrix, len(self._movable)
        options = np.array(self._options)
        own = matrix.item_count + np.arange(pieces, dtype=np.int32)
        lengths = matrix.lengths()
        lengths[options] += 1
        items = np.append(np.insert(matrix.items, matrix.starts[options + 1], own), own)
        once = np.ones(pieces, np.int64)
        return Matrix(
            starts=starts_of(np.append(lengths, once)),
            items=items,
            amounts=np.ones_like(items),
            least=np.append(matrix.least, once),
            most=np.append(matrix.most, once),
        )

    @cached_property
    def _options(self) -> list[int]:
        return list(map(self._instance.encoding.option_of, self._movable))

    @cached_property
    def _instance(self) -> Instance:
        return Instance(self._given, self._settings, minds_locks(self._settings))
