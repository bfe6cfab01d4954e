"""Count or estimate the raw solutions at each position of a promise.

Every solution of the promise's matrix is at one position, which its markers name. So one pass
counts them all: over a diagram where the memo would win, and otherwise by listing.
"""

from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline
from polysolve.base.errors import OutOfTime
from polysolve.cover.engines.sweep.diagram import Diagram
from polysolve.cover.engines.sweep.flows import counts_by_markers
from polysolve.cover.reduction import WHOLE, Remainder, remainder
from polysolve.cover.registry import AUTO
from polysolve.cover.search import Search
from polysolve.encode.promise import NOWHERE, Promise
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, deadline_of, until_cancelled
from polysolve.parallel.threads import for_each
from polysolve.results.counts import Estimate
from polysolve.results.report import Report
from polysolve.solving.count.driver import count_solutions
from polysolve.solving.count.estimate import ESTIMATE_SECONDS, estimate_raw
from polysolve.solving.count.memo import has_lost, start_memo, trial_seconds
from polysolve.solving.count.tasks import WORTH_A_MEMO, Tally, Task, TaskCounter
from polysolve.solving.count.terms import Terms

TOO_MANY_TO_LIST = 10**6  # solutions of one position, past which it gets a count of its own
LISTED_AT_ONCE = 8_192
LISTING_SLOWNESS = 1.5
TRIAL_SHARE = 0.05  # of the listing's time, that the diagram gets at least
LONGEST_TRIAL = 2.0  # seconds, for the sake of that share
SAMPLING_SECONDS = 0.002  # the least for one position
GRADING_SECONDS, MOST_GRADED = 5.0, 1_000_000  # and positions
OVERRUN = 10  # times its seconds, after which a quick count is given up whatever its steps
HEADWAY = 0.05  # of the rate that would finish in time; a diagram's rate grows as it goes

Counts = NDArray[Any]  # by position, or by orbit; of Python's integers if 64 bits are too few


def count_positions(puzzle: Puzzle, settings: Settings) -> list[int]:
    """Return the counts in the order of the positions. OutOfTime has the sum so far."""
    counter, counts = None, None
    with suppress(OutOfTime), deadline_of(settings) as deadline:
        counter = _PositionCounter(Promise(puzzle), settings)
        counts = counter.in_one_pass(inf, deadline)
        if counts is None and not deadline.passed:
            counts = counter.one_by_one(deadline)
    if counts is None:
        found = counter.found if counter else 0
        raise OutOfTime("the time limit was reached before all were counted", found)
    return list(counts.tolist())


def quick_counts(
    promise: Promise, settings: Settings, seconds: float, deadline: Deadline
) -> Counts | None:
    """Count if that takes about so long at most. Time is counted in steps, so that runs repeat."""
    try:
        with Deadline(OVERRUN * seconds, deadline) as deadline:
            return _PositionCounter(promise, settings).in_one_pass(seconds, deadline)
    except OutOfTime:
        return None


def estimate_positions(puzzle: Puzzle, settings: Settings) -> list[Estimate]:
    """Where the counts come as soon as samples would, they are exact, with an error of 0."""
    with deadline_of(settings):
        promise = Promise(puzzle)
    cancel = until_cancelled(settings)
    leaders, limit = promise.leaders.tolist(), settings["time_limit"]
    seconds = max(min(ESTIMATE_SECONDS, limit or inf), SAMPLING_SECONDS * len(leaders))
    halfway = Deadline(None if limit is None else limit / 2, cancel)
    if (counts := quick_counts(promise, settings, seconds / 2, halfway)) is not None:
        return [Estimate(float(each), 0.0) for each in counts.tolist()]
    share = None if limit is None else limit / 2 + max(halfway.seconds_left, 0)
    rounds, by_leader = -(-len(leaders) // settings["threads"]), {}

    def estimate(leader: int, cancel: Deadline) -> None:
        branch = promise.encoding.branch_at(promise.cells(leader))
        deadline = Deadline(None if share is None else share / rounds, cancel)
        by_leader[leader] = Estimate(0.0, 0.0)
        if min(branch.chosen) >= 0:
            rest = remainder(promise.encoding.matrix, branch).matrix
            by_leader[leader] = estimate_raw(
                rest, seconds / len(leaders), settings["seed"], deadline, limit is not None
            )

    # Each position needs two samples however little time there is, which only a few can afford.
    latest = None if limit is None or promise.size == 1 else 2 * limit
    for_each(estimate, leaders, settings["threads"], Deadline(latest, cancel))
    if len(by_leader) < len(leaders):
        raise OutOfTime(f"the time limit was reached after {len(by_leader):,} estimates")
    return [by_leader[leaders[orbit]] for orbit in promise.orbit.tolist()]


def with_counts(report: Report, settings: Settings) -> Report:
    """Add the counts of its positions to a report, if they come quickly."""
    verdicts = report.positions
    if verdicts.counts is not None or verdicts.tally["solvable"] < 2 or len(verdicts) > MOST_GRADED:
        return report
    promise = Promise(report.puzzle)
    if (tuple(verdicts.sites), verdicts.rows.tobytes()) != (promise.sites, promise.rows.tobytes()):
        return report
    counts = quick_counts(promise, settings, GRADING_SECONDS, deadline_of(settings))
    return replace(report, positions=replace(verdicts, counts=counts))


class _PositionCounter(TaskCounter):
    """Symmetry lets one solution stand for others, so the sums are kept by orbit."""

    def __init__(self, promise: Promise, settings: Settings) -> None:
        super().__init__(Terms(promise.encoding, settings | {"raw": True}), Tally(1))
        self._promise, self._keep = promise, LISTED_AT_ONCE
        self._sums: Counts = np.zeros(len(promise.leaders), np.int64)

    @property
    def found(self) -> int:
        return sum(self._sums.tolist())

    def in_one_pass(self, seconds: float, deadline: Deadline) -> Counts | None:
        if not len(self._promise):
            return self._sums
        if deadline.passed:
            return None
        method, orbits = self._terms.plan(0).listing(), len(self._promise.leaders)
        listing = LISTING_SLOWNESS * method.seconds
        if not self._by_diagram(listing, seconds, deadline):
            if listing > seconds or method.solutions > TOO_MANY_TO_LIST * orbits or deadline.passed:
                return None
            if not self._by_search(Task(0, 1, WHOLE), deadline):
                return None
        return self._by_position()

    def one_by_one(self, deadline: Deadline) -> Counts | None:
        promise, self._sums = self._promise, self._sums.astype(object)
        sizes = np.bincount(promise.orbit).tolist()
        for orbit, leader in enumerate(promise.leaders.tolist()):
            if promise.encoding.marker[promise.cells(leader)].min() >= 0:
                remaining = self._settings | {"time_limit": deadline.seconds_left}
                count = count_solutions(promise.fixed_at(leader), remaining)
                self._sums[orbit] = count.found * sizes[orbit]
                if not count.complete:
                    return None
        return self._by_position()

    def _by_position(self) -> Counts:
        orbit = self._promise.orbit
        counts: Counts = (self._sums // np.bincount(orbit).astype(self._sums.dtype))[orbit]
        return counts

    def _by_diagram(self, rival: float, seconds: float, deadline: Deadline) -> bool:
        plan, instance, settings = self._terms.plan(0), self._terms.instance, self._settings
        if settings["engine"] != AUTO or rival < WORTH_A_MEMO:
            return False
        rest = remainder(self._promise.encoding.without_skips(), alive=plan.alive)
        first_marker = int(rest.options.searchsorted(self._promise.encoding.first_marker))
        rival, orders = rival / settings["threads"], instance.orders
        trial = max(trial_seconds(rest, orders[0], rival), min(TRIAL_SHARE * rival, LONGEST_TRIAL))
        diagram = start_memo(rest, orders, settings["memory"], Diagram, first_marker)
        if not isinstance(diagram, Diagram):
            return False
        solutions = plan.method.solutions * instance.group.size
        step = diagram.step_seconds(rest.matrix)
        while not (diagram.done or deadline.passed):
            for _ in diagram.slices(deadline, min(trial, seconds / 10) / step):
                pass
            spent, found = diagram.steps * step, diagram.found
            is_too_slow = spent > seconds or found < HEADWAY * spent / seconds * solutions
            if is_too_slow and spent >= seconds / 10:
                break
            if has_lost(found, spent, trial, solutions / rival):
                break
        if not diagram.done or diagram.is_full:
            return False
        if (slices := counts_by_markers(diagram, self._promise.size)) is None:
            return False
        for markers, counts in slices:
            self._add(rest.options[markers], counts)
            if deadline.passed:
                return False
        return True

    def _weigh(self, task: Task, rest: Remainder, search: Search, found: int) -> int:
        options, first_marker = rest.restore(search.take()), self._promise.encoding.first_marker
        markers = options[options >= first_marker].reshape(-1, self._promise.size)
        self._add(markers, np.full(len(markers), task.weight))
        return found

    def _add(self, markers: NDArray[np.intp], counts: Counts) -> None:
        promise, matrix = self._promise, self._promise.encoding.matrix
        positions = promise.numbers_of(matrix.items[matrix.starts[markers]])
        self._sums = self._sums.astype(np.result_type(self._sums, counts), copy=False)
        promised = positions != NOWHERE
        np.add.at(self._sums, promise.orbit[positions[promised]], counts[promised])
