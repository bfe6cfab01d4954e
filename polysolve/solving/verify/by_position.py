"""Count or estimate the raw solutions at each position of a promise, and grade a report by them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import inf

from polysolve.base.deadline import Deadline
from polysolve.base.errors import LimitReached, OutOfTime, TooHard
from polysolve.cover.reduction import remainder
from polysolve.encode.promise import Promise
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, deadline_of, until_cancelled
from polysolve.parallel.threads import for_each
from polysolve.results.counts import Count, Estimate
from polysolve.results.report import Report
from polysolve.solving.count.estimate import ESTIMATE_SECONDS, estimate_raw
from polysolve.solving.count.flows import Counts
from polysolve.solving.count.positions import Keeper, PositionCounter

SAMPLING_SECONDS = 0.002  # the least for one position
GRADING_SECONDS, MOST_GRADED = 5.0, 1_000_000  # and positions
OVERRUN = 10  # times its seconds, after which a quick count is given up whatever its steps
UNFINISHED = "the time limit was reached before all were counted"


def count_positions(
    puzzle: Puzzle, settings: Settings, keeper_for: Callable[[Promise], Keeper] = Keeper
) -> Count:
    """Count at each position. At a limit, those that are unfinished have None."""
    counter, obstacle = None, UNFINISHED
    try:
        with deadline_of(settings) as deadline:
            promise = Promise(puzzle)
            keeper = keeper_for(promise)
            counter = PositionCounter(promise, settings, keeper)
            settings["watch"].show(counter.progress)
            counter.count_all(deadline)
    except LimitReached as limit:
        obstacle = str(limit) if isinstance(limit, TooHard) else UNFINISHED
    if counter is None:
        return Count(0, False, obstacle=obstacle)
    counts = keeper.counts.astype(object)
    counts[~keeper.is_known] = None
    by_position = counts[promise.orbit].tolist()
    if keeper.is_known.all():
        return Count(sum(by_position), True, counter.engine, by_position=by_position)
    by_position = by_position if keeper.is_known.any() else None
    return Count(counter.found, False, counter.engine, obstacle=obstacle, by_position=by_position)


def quick_counts(
    promise: Promise, settings: Settings, seconds: float, deadline: Deadline
) -> Counts | None:
    """Count if that takes about so long at most. Time is counted in steps, so that runs repeat."""
    keeper = Keeper(promise)
    with suppress(OutOfTime), Deadline(OVERRUN * seconds, deadline) as deadline:
        counter = PositionCounter(promise, settings, keeper, is_timed=False)
        counter.in_one_pass(seconds, seconds, deadline)
    return keeper.counts[promise.orbit] if keeper.is_known.all() else None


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
    """Add the counts of its positions to a report, or else the fact that they take too long."""
    verdicts = report.positions
    if verdicts.counts is not None or verdicts.is_ungraded or verdicts.tally["solvable"] < 2:
        return report
    if len(verdicts) > MOST_GRADED:
        return replace(report, positions=replace(verdicts, is_ungraded=True))
    promise = Promise(report.puzzle)
    if (tuple(verdicts.sites), verdicts.rows.tobytes()) != (promise.sites, promise.rows.tobytes()):
        return report
    counts = quick_counts(promise, settings, GRADING_SECONDS, deadline_of(settings))
    return replace(report, positions=replace(verdicts, counts=counts, is_ungraded=counts is None))
