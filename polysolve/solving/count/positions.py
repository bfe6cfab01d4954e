"""Count the raw solutions at each position of a promise. One position of each orbit is enough.

Every solution of the promise's matrix is at one position, which its markers name. So one pass
counts them all: by flows where the memo wins, and otherwise by a search that tallies trails. If no
such pass fits the time or the memory, the positions go in groups, and at worst each alone.
"""

import logging
import threading
from functools import partial
from math import inf
from typing import cast

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import OutOfTime, TooHard, Unsuited
from polysolve.base.progress import Progress
from polysolve.cover import tuning
from polysolve.cover.engines.sweep.memo import MemoCounter
from polysolve.cover.reduction import WHOLE, Branch, Remainder, remainder
from polysolve.cover.registry import AUTO
from polysolve.cover.search import Search, Setup
from polysolve.encode.promise import NOWHERE, Promise
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, until
from polysolve.parallel.threads import for_each
from polysolve.solving.count.driver import Runner, count_solutions
from polysolve.solving.count.flows import Counts, Flows
from polysolve.solving.count.prices import Method
from polysolve.solving.count.tasks import Tally, Task, TaskCounter
from polysolve.solving.count.terms import Terms
from polysolve.solving.count.trails import Numbers, Trails
from polysolve.solving.count.trials import (
    HALVES,
    MEMO,
    Race,
    Rival,
    Trial,
    grace_of,
    has_many_different_pieces,
    start_sweeping,
)

KEPT_AT_ONCE = 8_192  # solutions
QUICK_GRACE = 0.1  # of the time for a quick count that no search could do
MEMO_IN_A_LIMIT, PASS_IN_A_LIMIT, GROUP_IN_A_LIMIT = 1 / 2, 3 / 4, 1 / 8  # shares of its time
QUICK_POSITION, POSITION_MEGABYTES = 2.0, 256  # seconds for one alone, and the memory for such
LOOK_SECONDS = 1.0  # between two looks at what the flows have finished

_log = logging.getLogger("polysolve.planner")


class Keeper:
    """Holds the finished counts, by orbit. A batch has a keeper that also saves them."""

    longest_search = longest_memo = inf  # seconds of work that may be lost
    has_runners = False  # which keep the tasks of one position at a time

    def __init__(self, promise: Promise) -> None:
        self.counts: Counts = np.zeros(len(promise.leaders), np.int64)
        self.is_known, self._lock = np.zeros(len(promise.leaders), np.bool_), threading.Lock()

    def keep(self, orbits: Numbers, counts: Counts) -> None:
        with self._lock:
            self.counts = self.counts.astype(np.result_type(self.counts, counts), copy=False)
            self.counts[orbits], self.is_known[orbits] = counts, True

    def runner_for(self, orbit: int, puzzle: Puzzle) -> Runner | None:
        """Return what is to count one position alone."""
        return None


class _TrialBeforeFlows(Trial):
    def __init__(self, memo: Search, threads: int, is_timed: bool) -> None:
        super().__init__(MEMO, memo, lambda _: None, is_timed)
        self._threads = threads if is_timed else 1

    def expected_seconds(self, rival: Rival) -> float:
        """The flows count again what the memo has had no room for, and gain little from threads."""
        slowness = tuning.STARVED_FLOWS if self.is_short_of_memory else tuning.FLOWS_SLOWNESS
        return (1 + (slowness - 1) * self._threads) * super().expected_seconds(rival)


class PositionCounter(TaskCounter):
    def __init__(
        self, promise: Promise, settings: Settings, keeper: Keeper, is_timed: bool = True
    ) -> None:
        self._promise, self._keeper, self._trails = promise, keeper, Trails(promise)
        terms = Terms(promise.encoding, settings | {"raw": True})
        terms.tags = self._trails.tags
        super().__init__(terms, Tally(1), is_timed)
        self._keep, self._sizes = KEPT_AT_ONCE, np.bincount(promise.orbit)
        self._sums: Counts = np.zeros(len(promise.leaders), np.int64)  # of the pass under way
        self._takes_only_leaders = False
        self._markers = promise.encoding.marker[promise.cell_of][promise.rows[promise.leaders]]

    @property
    def found(self) -> int:
        """A lower bound on the solutions at all positions together."""
        finished: int = sum((self._keeper.counts.astype(object) * self._sizes).tolist())
        return max(finished, self._tally.found)

    @property
    def engine(self) -> str | None:
        return self._tally.engine

    def progress(self) -> Progress:
        known = int(self._sizes[self._keeper.is_known].sum())
        share = max(known / max(len(self._promise), 1), self._tally.share or 0)
        return Progress(f"{known:,} of {len(self._promise):,} positions counted", share or None)

    def count_all(self, deadline: Deadline) -> None:
        """Go on until every position is known, or else until the deadline."""
        keeper, limit = self._keeper, deadline.seconds_left
        if not self._are_best_alone(deadline):
            longest_memo = min(keeper.longest_memo, MEMO_IN_A_LIMIT * limit)
            self.in_one_pass(
                longest_memo, min(keeper.longest_search, PASS_IN_A_LIMIT * limit), deadline
            )
            self._in_groups(min(keeper.longest_search, GROUP_IN_A_LIMIT * limit), deadline)
        self._each_alone(deadline)

    def in_one_pass(self, longest_memo: float, longest_search: float, deadline: Deadline) -> None:
        """Count all that is unknown, if the memo or a search can do that within its seconds."""
        if not len(self._unknown()) or deadline.passed or self._settings["engine"] == HALVES.name:
            return
        plan = self._terms.plan(0)
        dead = np.flatnonzero(~np.append(plan.alive, False)[self._markers].all(axis=1))
        self._keeper.keep(dead, np.zeros_like(dead))
        if self._settings["engine"] in (AUTO, MEMO.name) and len(self._unknown()):
            self._by_flows(longest_memo, deadline)
        if self._may_search(deadline) and self._seconds_of(plan.method) <= longest_search:
            self._by_trails(WHOLE, self._unknown(), deadline)

    def _unknown(self) -> Numbers:
        return (~self._keeper.is_known).nonzero()[0]

    def _may_search(self, deadline: Deadline) -> bool:
        if not len(self._unknown()) or deadline.passed:
            return False
        if self._settings["engine"] in (MEMO.name, HALVES.name):
            return False
        plan = self._terms.plan(0)
        is_dense = tuning.TRAIL * plan.method.solutions > plan.method.seconds / 2
        return not is_dense or plan.solutions < tuning.MOST_TALLIED * len(self._promise)

    def _seconds_of(self, method: Method) -> float:
        """Price a search that tallies trails, on all threads."""
        seconds = tuning.TRAILS_SLOWNESS * method.seconds + tuning.TRAIL * method.solutions
        return seconds / (self._settings["threads"] if self._is_timed else 1)

    def _are_best_alone(self, deadline: Deadline) -> bool:
        """Halves tells no positions apart, but may count them one by one before any pass would."""
        unknown, orders = self._unknown(), self._terms.instance.orders
        if self._settings["engine"] != AUTO or not 0 < len(unknown) <= tuning.FEW_POSITIONS:
            return False
        plan = self._terms.plan(0)
        is_dear = plan.method.seconds > tuning.WORTH_GOING_ALONE and plan.is_narrow
        if not (is_dear and has_many_different_pieces(plan.remainder_of(WHOLE), orders[0])):
            return False
        return self._alone(self._settings, int(unknown[0]), deadline) == HALVES.name

    def _each_alone(self, deadline: Deadline) -> None:
        """Quick counts go side by side, as much of each has one thread. Slow ones need memory."""
        settings, began = self._settings, clock.now()
        for_each(partial(self._alone, settings), self._unknown()[:1].tolist(), 1, deadline)
        at_once = 1
        if clock.now() - began < QUICK_POSITION and not self._keeper.has_runners:
            at_once = max(min(settings["threads"], settings["memory"] // POSITION_MEGABYTES), 1)
        shares = {
            "threads": settings["threads"] // at_once,
            "memory": settings["memory"] // at_once,
        }
        each = partial(self._alone, cast(Settings, settings | shares))
        for_each(each, self._unknown().tolist(), at_once, deadline)

    def _alone(self, settings: Settings, orbit: int, deadline: Deadline) -> str | None:
        """Count at one position as at any puzzle, and return the engine that did."""
        if self._markers[orbit].min() < 0:
            self._keeper.keep(np.array([orbit]), np.zeros(1, np.int64))
            return None
        puzzle = self._promise.fixed_at(self._promise.leaders[orbit])
        settings = until(deadline, settings) | {"time_limit": None, "wants_reason": False}
        count = count_solutions(puzzle, settings, self._keeper.runner_for(orbit, puzzle))
        if count.obstacle:
            raise TooHard(count.obstacle)
        if count.complete:
            self._keeper.keep(np.array([orbit]), np.array([count.found], object))
        self._tally.engine = self._tally.engine or count.engine
        return count.engine

    def _in_groups(self, longest: float, deadline: Deadline) -> None:
        """Search groups of positions that take about so many seconds, while those have several."""
        plan, encoding = self._terms.plan(0), self._promise.encoding
        size = len(self._unknown())
        while self._may_search(deadline) and size > 1:
            group = self._unknown()[:size]
            markers, uses = np.unique(self._markers[group], return_counts=True)
            every_marker = np.arange(encoding.first_marker, encoding.matrix.option_count)
            banned = np.setdiff1d(every_marker, markers)
            branch = Branch((*markers[uses == len(group)].tolist(),), (*banned.tolist(),))
            seconds = self._seconds_of(plan.price_of(plan.remainder_of(branch)))
            if seconds <= longest:
                self._by_trails(branch, group, deadline)
                size *= 1 + (4 * seconds < longest)
            else:
                size = len(group) // 2

    def _by_trails(self, branch: Branch, orbits: Numbers, deadline: Deadline) -> None:
        """In the whole, symmetry lets one solution stand for others, and so sums are by orbit."""
        _log.debug("a search tallies the solutions at %d orbits of positions", len(orbits))
        self._sums, self._takes_only_leaders = np.zeros(len(self._sizes), np.int64), branch != WHOLE
        self._tally.subtotal = 0
        if self._by_search(Task(0, 1, branch), deadline):
            shared_by = 1 if self._takes_only_leaders else self._sizes[orbits]
            self._keeper.keep(orbits, self._sums[orbits] // shared_by)

    def _start_again(self, before: Tally) -> None:
        super()._start_again(before)
        self._sums[:] = 0

    def _weigh(self, task: Task, rest: Remainder, search: Search, found: int) -> int:
        listed = np.append(self._trails.tags, 0)[rest.restore(search.take())].sum(axis=1)
        chosen = self._trails.tags[list(rest.chosen)].sum()
        self._add(np.concatenate((listed, search.take_trails() + chosen)), np.array(task.weight))
        return found

    def _add(self, trails: Numbers, counts: Counts) -> None:
        promise, positions = self._promise, self._trails.positions(trails)
        orbits = promise.orbit[positions]
        is_taken = positions != NOWHERE
        if self._takes_only_leaders:
            is_taken = promise.leaders[orbits] == positions
        self._sums = self._sums.astype(np.result_type(self._sums, counts), copy=False)
        np.add.at(self._sums, orbits[is_taken], np.broadcast_to(counts, len(trails))[is_taken])

    def _by_flows(self, longest: float, deadline: Deadline) -> None:
        rest = remainder(self._promise.encoding.without_skips(), alive=self._terms.plan(0).alive)
        if not (memo := self._finished_memo(rest, longest, deadline)):
            return
        assert isinstance(memo.search, MemoCounter)
        self._tally.engine, self._takes_only_leaders = MEMO.name, True
        self._sums, tags = np.zeros(len(self._sizes), np.int64), self._trails.tags[rest.options]
        is_wanted = (tags == 0) | np.isin(rest.options, self._markers[self._unknown()])
        memory, looked = self._settings["memory"] << 20, clock.now()
        flows = Flows(memo.search, memo.found, self._trails, tags, is_wanted, memory)
        try:
            for batches in flows.cell_by_cell(self._settings["threads"], deadline):
                for trails, counts in batches:
                    self._add(trails, counts)
                if clock.now() > looked + LOOK_SECONDS:
                    self._keep_finished(flows, rest)
                    looked = clock.now()
        except TooHard as obstacle:
            _log.debug("%s, so the other positions are counted another way", obstacle)
        except OutOfTime:
            pass
        self._keep_finished(flows, rest)

    def _finished_memo(self, rest: Remainder, longest: float, deadline: Deadline) -> Trial | None:
        plan, orders, settings = self._terms.plan(0), self._terms.instance.orders, self._settings
        is_named, threads = settings["engine"] == MEMO.name, settings["threads"]
        longest *= threads if self._is_timed else 1

        def rival() -> Rival:
            seconds = self._seconds_of(plan.method)
            if self._is_timed:
                return Rival(seconds * threads, plan.solutions)
            return Rival(min(seconds, longest), plan.solutions)  # a quick count gives up early

        def closer_look() -> Rival:
            self._settle(plan, deadline)
            return rival()

        grace = inf if is_named else grace_of(rest, orders[0], rival())
        if grace and not self._is_timed and rival().seconds == longest:
            grace = max(grace, QUICK_GRACE * longest)
        setup = Setup(memory=settings["memory"] << 20)
        if not (grace and (search := start_sweeping(MemoCounter, rest, orders, setup))):
            if is_named:
                raise Unsuited("this does not fit the memo engine")
            return None
        race = Race(rival(), closer_look, grace, threads, deadline, longest)
        return race.winner(_TrialBeforeFlows(search, threads, self._is_timed), None)

    def _keep_finished(self, flows: Flows, rest: Remainder) -> None:
        """Keep the counts of the positions that no waiting flow can reach."""
        orbits, (waiting, first_cell) = self._unknown(), flows.waiting()
        markers = self._markers[orbits]
        cells = flows.cell_of[rest.options.searchsorted(markers)]
        in_turn = np.take_along_axis(self._trails.tags[markers], cells.argsort(axis=1), axis=1)
        is_begun = np.isin(in_turn.cumsum(axis=1), waiting).any(axis=1)
        finished: NDArray[np.intp] = orbits[(cells.min(axis=1) < first_cell) & ~is_begun]
        self._keeper.keep(finished, self._sums[finished])
