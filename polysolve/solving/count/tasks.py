"""The *tasks* of a count: subtrees of its terms, which can run anywhere and in any order."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import Unsuited
from polysolve.cover import tuning
from polysolve.cover.reduction import WHOLE, Branch, Remainder, subdivide
from polysolve.cover.registry import AUTO, ENGINES, Engine, engine_for
from polysolve.cover.search import Search, Setup
from polysolve.parallel.threads import Job, affordable_threads, run_jobs
from polysolve.solving.count.plan import Plan
from polysolve.solving.count.terms import Terms
from polysolve.solving.count.trials import (
    HALVES,
    MEMO,
    Race,
    Rival,
    Trial,
    grace_of,
    has_few_piece_sets,
    has_many_different_pieces,
    start_sweeping,
)

LISTED_AT_ONCE = 512
SUBTREES_PER_THREAD = 24  # for an engine that cannot hand over work by itself

_log = logging.getLogger("polysolve.planner")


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
    return plan.price_of(plan.remainder_of(task.branch)).seconds


@dataclass
class _Run:
    """One go at a task, which ends early if its plan changes."""

    deadline: Deadline
    began: float
    threads: int  # whose time counts against the plan; 0 if it has to stand
    steps: int = 0


class TaskCounter:
    """Counts tasks on this machine's threads, and adds them to a tally.

    Unless it `is_timed`, no choice depends on the clock.
    """

    def __init__(self, terms: Terms, tally: Tally, is_timed: bool = True) -> None:
        self._terms, self._settings = terms, terms.settings
        self._tally, self._is_timed = tally, is_timed
        self._keep = LISTED_AT_ONCE if terms.listed or terms.is_filtered else 0

    def count(self, task: Task, deadline: Deadline) -> bool:
        """Count a task by a trial or else by search, and say whether it was finished."""
        if not deadline.passed and self._may_be_lucky(task):
            self._try_our_luck(task, deadline)
        if not deadline.passed and self.by_trial(task, deadline):
            return True
        return not deadline.passed and self._by_search(task, deadline)

    def by_trial(self, task: Task, deadline: Deadline, grace: float | None = None) -> bool:
        """Try the engines that remember, and say whether one has finished."""
        wanted = self._settings["engine"]
        if self._keep or wanted not in (AUTO, MEMO.name, HALVES.name):
            return False
        rest = self._terms.plan(task.term).remainder_of(task.branch)
        tally, before = self._tally, self._tally.subtotal
        if wanted != AUTO:
            if not (named := self._trial(ENGINES[wanted], task, rest)):
                raise Unsuited(f"this does not fit the {wanted} engine")
            tally.engine = wanted
            named.run(self._settings["threads"], deadline, lambda: False)
            return named.is_done
        if winner := self._winner(task, rest, grace, deadline):
            _log.debug("%s has finished its trial, in %.3g s", winner.engine.name, winner.seconds)
            tally.subtotal = before + task.weight * winner.found
            tally.engine = tally.engine or winner.engine.name
        elif not deadline.passed:
            tally.subtotal = before  # the search starts from nothing
        elif tally.subtotal > before:
            tally.engine = tally.engine or MEMO.name
        return winner is not None

    def _may_be_lucky(self, task: Task) -> bool:
        """Say whether a search might reach the limit at once, though no sample can show that."""
        if not self._settings["limit"] or self._settings["engine"] != AUTO or self._keep:
            return False
        plan = self._terms.plan(task.term)
        is_blind = not 0 < plan.solutions < inf
        return task.branch == WHOLE and is_blind and plan.method.seconds > tuning.LUCKY_SECONDS

    def _try_our_luck(self, task: Task, deadline: Deadline) -> None:
        """Let the engine that is best at first solutions count. Only a limit keeps its sum."""
        tally, before = self._tally, self._tally.subtotal
        matrix = self._terms.plan(task.term).remainder_of(WHOLE).matrix
        engine = engine_for(matrix)
        search = engine.factory(matrix, Setup())
        for _ in search.slices(Deadline(tuning.LUCKY_SECONDS, deadline)):
            tally.subtotal = before + task.weight * search.found
        if deadline.passed:
            tally.engine = tally.engine or engine.name
        else:
            tally.subtotal = before

    def _winner(
        self, task: Task, rest: Remainder, grace: float | None, deadline: Deadline
    ) -> Trial | None:
        order, memo, halves = self._terms.instance.orders[0], None, None
        is_likely = not self._terms.instance.is_bare and has_few_piece_sets(rest, order)
        if is_likely and (memo := self._trial(MEMO, task, rest)):
            # It is often done before a sample would be, most of all with a symmetric term.
            memo.take_a_turn(tuning.HEAD_START if task.term else tuning.FIRST_LOOK, deadline)
            if memo.is_done:
                return memo
        rival = self._rival(task, rest)
        grace = grace or grace_of(rest, order, rival)
        if grace and not memo:
            memo = self._trial(MEMO, task, rest)
        if self._suits_halves(task, rest, rival):
            halves = self._trial(HALVES, task, rest)
        closer_look = partial(self._closer_look, task, rival, deadline)
        race = Race(rival, closer_look, grace, self._settings["threads"], deadline)
        return race.winner(memo, halves)

    def _rival(self, task: Task, rest: Remainder) -> Rival:
        """A search that could never finish may still be the first to reach a limit."""
        plan, settings = self._terms.plan(task.term), self._settings
        method = plan.method if task.branch == WHOLE else plan.price_of(rest)
        seconds, solutions = method.seconds, method.solutions
        if task.branch == WHOLE:
            seconds = plan.seconds_needed
            solutions = plan.solutions * (
                seconds / method.seconds if seconds < method.seconds else 1
            )
        is_blind = settings["limit"] and not solutions
        patience = tuning.BLIND_PATIENCE if is_blind else tuning.MOST_PATIENCE
        patience = min(patience, tuning.LIMITS_AT_STAKE * (settings["time_limit"] or inf))
        return Rival(seconds, solutions, patience)

    def _closer_look(self, task: Task, rival: Rival, deadline: Deadline) -> Rival:
        if task.branch != WHOLE:
            return rival
        self._settle(self._terms.plan(task.term), deadline)
        return self._rival(task, self._terms.plan(task.term).remainder_of(WHOLE))

    def _settle(self, plan: Plan, deadline: Deadline) -> None:
        """Make a plan as good as a search of its whole matrix deserves."""
        plan.refine()
        if self._is_timed and not self._terms.is_filtered:
            plan.time_the_best(deadline)

    def _suits_halves(self, task: Task, rest: Remainder, rival: Rival) -> bool:
        return (
            tuning.HALVES_SHARE * rival.at_stake > tuning.SHORTEST_HALVES
            and self._terms.plan(task.term).is_narrow
            and has_many_different_pieces(rest, self._terms.instance.orders[0])
        )

    def _trial(self, engine: Engine, task: Task, rest: Remainder) -> Trial | None:
        tally, before, weights = self._tally, self._tally.subtotal, None
        if engine is HALVES and task.branch == WHOLE:
            rest, weights = self._terms.plan(task.term).weighted()
        setup = Setup(memory=self._settings["memory"] << 20, weights=weights)
        search = start_sweeping(engine.factory, rest, self._terms.instance.orders, setup)

        def on_finding(found: int) -> None:
            tally.subtotal = max(tally.subtotal, before + task.weight * found)

        return Trial(engine, search, on_finding, self._is_timed) if search else None

    def _by_search(self, task: Task, deadline: Deadline) -> bool:
        terms, tally, plan = self._terms, self._tally, self._terms.plan(task.term)
        plan.refine()
        may_choose = self._is_timed and task.branch == WHOLE and not terms.is_filtered
        if task.branch == WHOLE:
            self._settle(plan, deadline)
        threads = affordable_threads(plan.matrix, self._settings["threads"])
        before = replace(tally)
        while True:
            if task.branch == WHOLE:
                plan.explain()
                if plan.method.seconds < inf:
                    tally.total_seconds = tally.done_seconds + plan.method.seconds
            is_shared_out = plan.method.seconds > tuning.WORTH_THREADS and threads > 1
            is_shared_out &= not plan.method.engine.splits
            parts = split(terms, task, threads * SUBTREES_PER_THREAD if is_shared_out else 1)
            run = _Run(Deadline(parent=deadline), clock.now(), threads if may_choose else 0)
            is_done = run_jobs((self._job(part, run) for part in parts), threads, run.deadline)
            if is_done or deadline.passed:
                return is_done
            self._start_again(before)

    def _start_again(self, before: Tally) -> None:
        tally = self._tally
        tally.subtotal, tally.done_seconds = before.subtotal, before.done_seconds
        tally.engine = before.engine

    def _job(self, task: Task, run: _Run) -> Job:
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
            run.steps += steps
            seconds = (clock.now() - run.began) * run.threads
            if not run.deadline.passed and plan.changes_its_mind(seconds, run.steps):
                run.deadline.cancel()

        return Job(start, collect)

    def _weigh(self, task: Task, rest: Remainder, search: Search, found: int) -> int:
        """Take the solutions that a search has kept, and return what they count for."""
        return self._terms.weigh(rest.restore(search.take()))
