"""Count solutions, as a weighted sum of searches that can run anywhere and in any order.

The raw count is that of the problem's matrix, *term* 0. The distinct count is, by Burnside's
lemma, the mean over the symmetries of how many solutions each one fixes, and term t counts
those that symmetry t fixes. Where a symmetry gives only some solutions an image, that lemma
does not apply; then the solutions are listed, and each counts as its share of its orbit.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from polysolve.clock import Deadline
from polysolve.cover.group import conjugacy_classes, may_fix_a_solution, no_symmetry, quotient
from polysolve.cover.orbits import WHOLE_ORBIT
from polysolve.cover.reduction import WHOLE, Branch, Remainder, remainder, subdivide
from polysolve.cover.search import Search
from polysolve.solving.engines import Unsuited, engine_for
from polysolve.solving.memoising import run_trial, start_memo, trial_steps
from polysolve.solving.planning import Plan
from polysolve.solving.problem import Problem
from polysolve.solving.settings import Settings
from polysolve.solving.threads import Job, run_jobs

LISTED_AT_ONCE = 512
WORTH_WATCHING = 0.5  # seconds, past which each part is priced, for the progress bar
SUBTREES_PER_THREAD = 24  # for an engine that cannot hand over work by itself
QUICK_MEMO_SECONDS = 2


class Task(NamedTuple):
    """A subtree of one term. The count is the sum of weight * subtotal, over the divisor."""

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


class Count:
    """The count of one problem, to run at once or as tasks."""

    def __init__(self, problem: Problem, settings: Settings, raw: bool) -> None:
        self._problem, self._settings = problem, settings
        self._listing = not raw and problem.orbits.partial
        self._burnside = not raw and not self._listing
        self.divisor = WHOLE_ORBIT if self._listing else 1 if raw else problem.group.size
        self._plans: dict[int, Plan] = {}

    def run(self, progress: Progress, deadline: Deadline, watch: Watcher) -> bool:
        """Count into `progress`, calling `watch` often. Say whether the count is complete."""
        return all(
            self._run(term, weight, None, progress, deadline, watch)
            for term, weight in self._terms()
        )

    def tasks(self, subtrees: int) -> list[Task]:
        """Split the count into tasks: about that many for each term that takes long."""
        tasks = []
        for term, weight in self._terms():
            plan, quickly = self.plan(term), Deadline(QUICK_MEMO_SECONDS)
            if self._by_memo(plan, WHOLE, weight, Progress(1), quickly, lambda _: None):
                tasks.append(Task(term, weight, WHOLE))
                continue
            plan.refine()
            pieces = subtrees if plan.method.seconds > WORTH_WATCHING else 1
            tasks += self._subdivide(term, self._parts(term, weight), pieces)
        return tasks

    def subtotal(self, task: Task, deadline: Deadline) -> int | None:
        """Count one task, without its weight. Return None if the deadline came first."""
        progress = Progress(1)
        ended = self._run(task.term, 1, task.branch, progress, deadline, lambda _: None)
        return progress.subtotal if ended else None

    def plan(self, term: int = 0) -> Plan:
        if term not in self._plans:
            matrix, group = self._problem.matrix, self._problem.group
            if term:
                matrix = quotient(
                    matrix, group.options[term], group.items[term], self._problem.orders[0]
                )
                group = no_symmetry(matrix)
            self._plans[term] = Plan(matrix, group, self._problem.orders, self._settings)
        return self._plans[term]

    def _terms(self) -> Iterable[tuple[int, int]]:
        yield 0, 1
        matrix, group = self._problem.matrix, self._problem.group
        if self._burnside and (possible := may_fix_a_solution(matrix, group))[1:].any():
            yield from ((term, size) for term, size in conjugacy_classes(group) if possible[term])

    def _parts(self, term: int, weight: int) -> list[Task]:
        return [
            Task(
                term,
                weight * part.weight,
                Branch(banned=tuple(np.flatnonzero(~part.alive).tolist())),
            )
            for part in self.plan(term).parts()
        ]

    def _subdivide(self, term: int, tasks: list[Task], pieces: int) -> list[Task]:
        matrix, each = self.plan(term).matrix, -(-pieces // max(len(tasks), 1))
        return [
            task._replace(branch=branch)
            for task in tasks
            for branch in subdivide(matrix, task.branch, each)
        ]

    def _run(
        self,
        term: int,
        weight: int,
        branch: Branch | None,
        progress: Progress,
        deadline: Deadline,
        watch: Watcher,
    ) -> bool:
        """Count a term, whole and with its symmetry broken, or else one branch of it."""
        if deadline.passed:
            return False
        plan, threads = self.plan(term), self._settings.threads
        if self._by_memo(plan, branch, weight, progress, deadline, watch):
            return True
        if deadline.passed:
            return False
        plan.refine()
        tasks = self._parts(term, weight) if branch is None else [Task(term, weight, branch)]
        slow = plan.method.seconds > WORTH_WATCHING
        if branch is None and slow and plan.method.seconds < inf:
            prices = (plan.seconds(remainder(plan.matrix, task.branch)) for task in tasks)
            progress.total_seconds = progress.done_seconds + sum(prices)
        if threads > 1 and plan.method.seconds > 0.002 and not plan.splits:
            tasks = self._subdivide(term, tasks, threads * SUBTREES_PER_THREAD)
        return run_jobs([self._job(task, progress, watch) for task in tasks], threads, deadline)

    def _job(self, task: Task, progress: Progress, watch: Watcher) -> Job:
        plan = self.plan(task.term)
        rests: list[Remainder] = []

        def start() -> Search:
            rests.append(rest := remainder(plan.matrix, task.branch))
            if not self._listing:
                return plan.start(rest)
            engine = engine_for(rest.matrix, self._settings.engine, self._settings.seed)
            return engine(rest.matrix, LISTED_AT_ONCE)

        def collect(search: Search, found: int, steps: int) -> None:
            if self._listing and found:
                found = self._problem.orbits.images(rests[0].restore(search.take())).orbit_shares()
            progress.subtotal += task.weight * found
            progress.done_seconds += steps * plan.method.step_seconds
            progress.engine = progress.engine or search.name
            watch(progress)

        return Job(start, collect)

    def _by_memo(
        self,
        plan: Plan,
        branch: Branch | None,
        weight: int,
        progress: Progress,
        deadline: Deadline,
        watch: Watcher,
    ) -> bool:
        """Give the memo its trial, and say whether it finished. If not, it counts for nothing."""
        engine, orders, method = self._settings.engine, self._problem.orders, plan.method
        if (
            self._listing
            or engine not in ("auto", "memo")
            or (engine == "auto" and method.seconds < 0.001)
        ):
            return False
        rest = remainder(plan.matrix, branch or WHOLE, plan.alive)
        whole = branch in (None, WHOLE)
        rival = inf if engine == "memo" else method.seconds if whole else plan.seconds(rest)
        steps = trial_steps(rest, orders[0], rival / self._settings.threads)
        if not steps or not (memo := start_memo(rest, orders, self._settings.memory)):
            if engine == "memo":
                raise Unsuited("this does not fit a sweep")
            return False
        before, rate = progress.subtotal, method.solutions * self._problem.group.size / rival
        for _ in run_trial(memo, steps, rate, deadline):
            progress.subtotal = before + weight * memo.found
            watch(progress)
        if memo.done or deadline.passed:
            progress.engine = progress.engine or memo.name
        else:
            progress.subtotal = before
        return memo.done
