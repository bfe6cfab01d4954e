"""The *tasks* of a count: subtrees of its terms, which can run anywhere and in any order."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import NamedTuple

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.base.errors import Unsuited
from polysolve.cover.reduction import WHOLE, Branch, Remainder, subdivide
from polysolve.cover.registry import AUTO
from polysolve.cover.search import Search
from polysolve.parallel.threads import Job, affordable_threads, run_jobs
from polysolve.solving.count.memo import (
    MEMO,
    has_few_piece_sets,
    has_lost,
    start_memo,
    trial_seconds,
)
from polysolve.solving.count.terms import Terms

LISTED_AT_ONCE = 512
HEAD_START = 0.005  # seconds of the memo's
SUBTREES_PER_THREAD = 24  # for an engine that cannot hand over work by itself
WORTH_A_MEMO, WORTH_THREADS = 0.001, 0.002  # estimated seconds of search


class Task(NamedTuple):
    """A subtree of one term, whose solutions count `weight` times. Checkpoints store these."""

    term: int
    weight: int
    branch: Branch


@dataclass
class Tally:
    """How far a count has come."""

    divisor: int
    subtotal: int = 0
    done_seconds: float = 0.0  # of the estimate, not of the clock
    total_seconds: float = inf
    engine: str | None = None

    @property
    def found(self) -> int:
        """The count once all is done, and until then a lower bound."""
        return -(-self.subtotal // self.divisor)

    @property
    def share(self) -> float | None:
        known = 0 < self.total_seconds < inf
        return min(self.done_seconds / self.total_seconds, 0.99) if known else None


def root_tasks(terms: Terms) -> Iterator[Task]:
    return (Task(term, weight, WHOLE) for term, weight in terms)


def split(terms: Terms, task: Task, pieces: int) -> list[Task]:
    """Share out a task among at least that many. A whole term has its symmetry broken first."""
    plan, tasks = terms.plan(task.term), [task]
    if task.branch == WHOLE:
        plan.refine()
        tasks = [
            Task(task.term, task.weight * weight, Branch((), (*np.flatnonzero(~alive).tolist(),)))
            for weight, alive in plan.parts()
        ]
    each = -(-pieces // max(len(tasks), 1))
    return [
        part._replace(branch=branch)
        for part in tasks
        for branch in subdivide(plan.matrix, part.branch, each)
    ]


def search_seconds(terms: Terms, task: Task) -> float:
    """Estimate how long a plain search of the task takes on one thread."""
    plan = terms.plan(task.term)
    if task.branch == WHOLE:
        return plan.method.seconds  # unrefined, since the memo may yet make a plan needless
    plan.refine()
    return plan.seconds(plan.remainder_of(task.branch))


class TaskCounter:
    """Counts tasks on this machine's threads, and adds them to a tally."""

    def __init__(self, terms: Terms, tally: Tally) -> None:
        self._terms, self._settings = terms, terms.settings
        self._tally = tally
        self._keep = LISTED_AT_ONCE if terms.listed or terms.is_filtered else 0

    def count(self, task: Task, deadline: Deadline) -> bool:
        """Count a task by the memo or else by search, and say whether it was finished."""
        if not deadline.passed and self.by_memo(task, deadline):
            return True
        return not deadline.passed and self._by_search(task, deadline)

    def by_memo(self, task: Task, deadline: Deadline, trial: float | None = None) -> bool:
        """Give the memo its usual trial, or one of `trial` seconds, and say whether it finished."""
        plan, orders = self._terms.plan(task.term), self._terms.instance.orders
        wanted = self._settings
        if self._keep or wanted["engine"] not in (AUTO, MEMO.name):
            return False
        rest = plan.remainder_of(task.branch)

        @cache
        def allowance() -> float:
            if trial or wanted["engine"] == MEMO.name:
                return trial or inf
            rival = plan.seconds_needed if task.branch == WHOLE else plan.seconds(rest)
            return trial_seconds(rest, orders[0], rival) if rival >= WORTH_A_MEMO else 0

        # With few sets of unused pieces, the memo is often done before its rival could be priced.
        head_start = HEAD_START if task.term and has_few_piece_sets(rest, orders[0]) else 0
        memo = start_memo(rest, orders, wanted["memory"]) if head_start or allowance() else None
        if memo is None and wanted["engine"] == MEMO.name:
            raise Unsuited("this does not fit the memo engine")
        if memo is None:
            return False
        tally, before = self._tally, self._tally.subtotal
        lost = Deadline(parent=deadline)
        step_seconds, total, spent = memo.step_seconds(rest.matrix), 0, 0.0

        def collect(_: Search, found: int, steps: int) -> None:
            nonlocal total, spent
            total += found
            spent += steps * step_seconds
            tally.subtotal = before + task.weight * total
            if spent > head_start and has_lost(total, spent, allowance(), plan.rate):
                lost.cancel()

        done = run_jobs([Job(lambda: memo, collect)], wanted["threads"], lost)
        if done or deadline.passed:
            tally.engine = tally.engine or MEMO.name
        else:
            tally.subtotal = before  # the search starts from nothing
        return done

    def _by_search(self, task: Task, deadline: Deadline) -> bool:
        terms, tally, threads = self._terms, self._tally, self._settings["threads"]
        parts, plan = split(terms, task, 1), terms.plan(task.term)
        plan.refine()
        if task.branch == WHOLE and plan.method.seconds < inf:
            tally.total_seconds = tally.done_seconds + plan.method.seconds
        threads = affordable_threads(plan.matrix, threads)
        if threads > 1 and plan.method.seconds > WORTH_THREADS and not plan.method.engine.splits:
            parts = split(terms, task, threads * SUBTREES_PER_THREAD)
        return run_jobs(map(self._job, parts), threads, deadline)

    def _job(self, task: Task) -> Job:
        tally, plan = self._tally, self._terms.plan(task.term)
        rest: Remainder

        def start() -> Search:
            nonlocal rest
            rest = plan.remainder_of(task.branch)
            engine, search = plan.start(rest, self._keep)
            tally.engine = tally.engine or engine.name
            return self._terms.filtered(search, rest)

        def collect(search: Search, found: int, steps: int) -> None:
            if self._keep and found:
                found = self._weigh(task, rest, search, found)
            tally.subtotal += task.weight * found
            tally.done_seconds += steps * plan.method.step_seconds

        return Job(start, collect)

    def _weigh(self, task: Task, rest: Remainder, search: Search, found: int) -> int:
        """Take the solutions that a search has kept, and return what they count for."""
        return self._terms.weigh(rest.restore(search.take()))
