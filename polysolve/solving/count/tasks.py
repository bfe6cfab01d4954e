"""The *tasks* of a count: subtrees of its terms, which can run anywhere and in any order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from polysolve.clock import Deadline
from polysolve.cover.engines import AUTO
from polysolve.cover.reduction import WHOLE, Branch, Remainder, remainder, subdivide
from polysolve.cover.search import Search, Unsuited
from polysolve.solving.count.memo import MEMO, run_trial, start_memo, trial_seconds
from polysolve.solving.count.terms import Terms
from polysolve.solving.threads import Job, run_jobs

LISTED_AT_ONCE = 512
SUBTREES_PER_THREAD = 24  # for an engine that cannot hand over work by itself
WORTH_A_MEMO, WORTH_THREADS, WORTH_WATCHING = 0.001, 0.002, 0.5  # estimated seconds of search


class Task(NamedTuple):
    """A subtree of one term, whose solutions count `weight` times. Checkpoints store these."""

    term: int
    weight: int
    branch: Branch


@dataclass
class Progress:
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


Watcher = Callable[[Progress], None]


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
    return plan.seconds(remainder(plan.matrix, task.branch, plan.alive))


class TaskCounter:
    """Counts tasks on this machine's threads, adds them to `progress`, and calls `watch` often."""

    def __init__(self, terms: Terms, progress: Progress, watch: Watcher = lambda _: None) -> None:
        self._terms, self._settings = terms, terms.settings
        self._progress, self._watch = progress, watch
        self._keep = LISTED_AT_ONCE if terms.listed else 0

    def count(self, task: Task, deadline: Deadline) -> bool:
        """Count a task by the memo or else by search, and say whether it was finished."""
        if not deadline.passed and self.by_memo(task, deadline):
            return True
        return not deadline.passed and self._by_search(task, deadline)

    def by_memo(self, task: Task, deadline: Deadline, trial: float | None = None) -> bool:
        """Give the memo its usual trial, or one of `trial` seconds, and say whether it finished."""
        plan, instance, wanted = self._terms.plan(task.term), self._terms.instance, self._settings
        worth_it = wanted.engine == AUTO and plan.method.seconds >= WORTH_A_MEMO
        if self._terms.listed or not (worth_it or wanted.engine == MEMO.name):
            return False
        rest, rival = remainder(plan.matrix, task.branch, plan.alive), inf
        if worth_it and not trial:
            rival = plan.method.seconds if task.branch == WHOLE else plan.seconds(rest)
        seconds = trial or trial_seconds(rest, instance.orders[0], rival / wanted.threads)
        if not (seconds and (memo := start_memo(rest, instance.orders, wanted.memory))):
            if wanted.engine == MEMO.name:
                raise Unsuited("this does not fit the memo engine")
            return False
        progress, before = self._progress, self._progress.subtotal
        rival_rate = plan.method.solutions * instance.group.size / (plan.method.seconds or inf)
        for _ in run_trial(memo, memo.step_seconds(rest.matrix), seconds, rival_rate, deadline):
            progress.subtotal = before + task.weight * memo.found
            self._watch(progress)
        if memo.done or deadline.passed:
            progress.engine = progress.engine or MEMO.name
        else:
            progress.subtotal = before  # the search starts from nothing
        return memo.done

    def _by_search(self, task: Task, deadline: Deadline) -> bool:
        terms, progress, threads = self._terms, self._progress, self._settings.threads
        parts, plan = split(terms, task, 1), terms.plan(task.term)
        plan.refine()
        if task.branch == WHOLE and WORTH_WATCHING < plan.method.seconds < inf:
            prices = (search_seconds(terms, part) for part in parts)
            progress.total_seconds = progress.done_seconds + sum(prices)
        if threads > 1 and plan.method.seconds > WORTH_THREADS and not plan.method.engine.splits:
            parts = split(terms, task, threads * SUBTREES_PER_THREAD)
        return run_jobs(map(self._job, parts), threads, deadline)

    def _job(self, task: Task) -> Job:
        progress, plan = self._progress, self._terms.plan(task.term)
        rest: Remainder

        def start() -> Search:
            nonlocal rest
            rest = remainder(plan.matrix, task.branch)
            engine, search = plan.start(rest, self._keep)
            progress.engine = progress.engine or engine.name
            return search

        def collect(search: Search, found: int, steps: int) -> None:
            if self._keep and found:
                found = self._weigh(task, rest, search, found)
            progress.subtotal += task.weight * found
            progress.done_seconds += steps * plan.method.step_seconds
            self._watch(progress)

        return Job(start, collect)

    def _weigh(self, task: Task, rest: Remainder, search: Search, found: int) -> int:
        """Take the solutions that a search has kept, and return what they count for."""
        return self._terms.instance.orbits.images(rest.restore(search.take())).orbit_shares()
