"""Draw solutions, each exactly as likely as any other: count them, draw ranks, and fetch those.

A listing fetches them as it passes. Where there are too many to list, the memo knows how many lie
below each node, and so can walk straight to any rank.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import TypeVar

from polysolve.base.deadline import AT_ONCE, Deadline, parts_of
from polysolve.base.errors import LimitReached, OutOfTime, WrongAnswer
from polysolve.cover.engines.sweep.memo import MemoCounter
from polysolve.cover.engines.sweep.ranks import Ranking
from polysolve.cover.reduction import Remainder, remainder
from polysolve.cover.search import Setup
from polysolve.cover.subject import Subject
from polysolve.options import Settings, deadline_of
from polysolve.results.answers import Answer
from polysolve.solving.count.driver import count_solutions
from polysolve.solving.count.plan import Plan
from polysolve.solving.count.trials import MEMO, Race, Rival, Trial, start_sweeping
from polysolve.solving.instance import Instance
from polysolve.solving.listing import Rows, list_in_batches, survivors_of
from polysolve.solving.solve import answers_of

MOST_LISTED = 200_000  # solutions, which are listed in a moment
LISTING_SECONDS = 3e-7  # for each solution, beside the search
DRAWN_AT_ONCE = 512
OUT_OF_TIME = "the time limit was reached before the solutions were counted and drawn"

Thing = TypeVar("Thing")


def sample_solutions(subject: Subject, number: int, settings: Settings) -> list[Answer]:
    deadline, random = deadline_of(settings), Random(settings["seed"])
    counted = count_solutions(subject, settings)
    if not counted.complete:
        raise LimitReached(counted.obstacle or OUT_OF_TIME, counted.found)
    if not (counted.found and number):
        return []
    settings = settings | {"seed": 0}  # the draws are to follow from the ranks alone
    try:
        with deadline:
            instance = Instance(subject, settings, bool(settings["buildable"]))
            drawn = None
            if counted.found > MOST_LISTED and not instance.may_lock:
                drawn = _by_memo(instance, counted.found, number, random, settings, deadline)
            if drawn is None:
                ranks = [random.randrange(counted.found) for _ in _against_the_clock(range(number))]
                drawn = _by_listing(list_in_batches(instance, settings, deadline), ranks)
            return list(answers_of(instance, _against_the_clock(drawn), settings, deadline))
    except OutOfTime:
        raise OutOfTime(OUT_OF_TIME, counted.found) from None


def _against_the_clock(things: Sequence[Thing]) -> Iterator[Thing]:
    """Go through what may be millions, with an eye on the time."""
    for part in parts_of(len(things), AT_ONCE // DRAWN_AT_ONCE):
        yield from things[part]


def _by_listing(batches: Iterable[Rows], ranks: list[int]) -> list[list[int]]:
    wanted, found, passed = sorted(set(_against_the_clock(ranks))), dict[int, list[int]](), 0
    for batch in batches:
        for rank in wanted[len(found) : bisect_left(wanted, passed + len(batch))]:
            found[rank] = batch[rank - passed].tolist()
        if len(found) == len(wanted):
            return [found[rank] for rank in _against_the_clock(ranks)]
        passed += len(batch)
    raise WrongAnswer("fewer solutions were listed than were counted")


def _by_memo(
    instance: Instance,
    total: int,
    number: int,
    random: Random,
    settings: Settings,
    deadline: Deadline,
) -> list[list[int]] | None:
    """Each orbit has one leader, so the draws that lead theirs are uniform over the orbits."""
    alive = None if settings["raw"] else survivors_of(instance, settings)
    rest = remainder(instance.matrix, alive=alive)
    if not (ranking := _ranking(instance, total, rest, settings, deadline)):
        return None
    drawn: list[list[int]] = []
    while len(drawn) < number:
        wanted = min(max(number - len(drawn), 16), DRAWN_AT_ONCE)
        ranks = [random.randrange(ranking.total) for _ in range(wanted)]
        rows = rest.restore(ranking.solutions(ranks))
        drawn += (rows if alive is None else rows[instance.orbits.leads(alive, rows)]).tolist()
        if deadline.passed and len(drawn) < number:
            raise OutOfTime
    return drawn[:number]


def _ranking(
    instance: Instance, total: int, rest: Remainder, settings: Settings, deadline: Deadline
) -> Ranking | None:
    """Race the memo against a listing. Steps tell the time, so that the draws repeat."""
    memo = start_sweeping(
        MemoCounter, rest, instance.orders, Setup(memory=settings["memory"] << 20)
    )
    if not isinstance(memo, MemoCounter):
        return None
    listing = Plan(instance.matrix, instance.group, instance.orders, settings).listing()
    solutions = float(min(total, 10**300))
    rival = Rival(listing.seconds + solutions * LISTING_SECONDS, solutions)
    race = Race(rival, lambda: rival, rival.seconds / 4, 1, deadline)
    if race.winner(Trial(MEMO, memo, lambda _: None, is_timed=False), None):
        return Ranking(memo)
    if deadline.passed:
        raise OutOfTime
    return None
