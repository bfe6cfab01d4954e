"""Find one solution, or show that there is none.

The time to a first solution has a heavy tail, and each method fails somewhere. So they take
turns, with twice the allowance in each round: restarts in fresh orders, one search that is never
restarted, the memo, and CP-SAT. Before the first round come a quick search and the proofs.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing
from itertools import count
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.random import default_rng

from polysolve.clock import Deadline, clock
from polysolve.cover.reduction import Branch, Remainder, remainder
from polysolve.cover.search import Search
from polysolve.puzzle.answers import Verdict
from polysolve.solving.engines import engine_for
from polysolve.solving.memoising import start_memo
from polysolve.solving.planning import useful_options
from polysolve.solving.problem import Problem
from polysolve.solving.settings import Settings
from polysolve.solving.threads import crew

QUICK_STEPS = 20_000
FIRST_ROUND_STEPS = 100_000
SHORTEST_RESTART = 2_000
FIRST_CPSAT_EFFORT = 1.0  # in its deterministic seconds


class Finding(NamedTuple):
    """What an engine found: the options of a solution, or None after a finished search."""

    engine: str
    options: list[int] | None


def settle(
    problem: Problem,
    branch: Branch,
    settings: Settings,
    deadline: Deadline,
    prove: Callable[[], Verdict | None],
) -> Finding | Verdict | None:
    """Return a finding, or the verdict of `prove`; None if the deadline came first."""
    if deadline.passed:
        return None
    rest = remainder(problem.matrix, branch)
    if settings.engine == "cpsat" or (settings.engine == "auto" and not settings.budget):
        return prove() or ask_cpsat(rest, settings.seed, inf, deadline)
    if len(rest.options) > (useful := useful_options(problem.matrix, rest)).sum():
        rest = remainder(problem.matrix, branch, useful)
    if deadline.passed:
        return None
    hunt = _Hunt(problem, rest, settings, stream=0)
    if outcome := hunt.restart(min(QUICK_STEPS, settings.budget), deadline) or prove():
        return outcome
    with crew(settings.threads - 1, deadline) as (pool, shared):
        helpers: list[Future[Finding | None]] = []
        for stream in range(1, settings.threads):
            helpers.append(pool.submit(_Hunt(problem, rest, settings, stream).restart, inf, shared))
            helpers[-1].add_done_callback(lambda _: shared.cancel())
        finding = next(filter(None, hunt.rounds(shared)), None)
    return finding or next(filter(None, (h.result() for h in helpers if not h.cancelled())), None)


def exhausted(engine: str) -> Verdict:
    who = "CP-SAT proved that there is" if engine == "cpsat" else "a finished search found"
    return Verdict(status="unsolvable", engine=engine, reason=f"{who} no solution")


def timed_out() -> Verdict:
    return Verdict(status="unknown", reason="the time limit was reached")


def ask_cpsat(rest: Remainder, seed: int, effort: float, deadline: Deadline) -> Finding | None:
    """Run CP-SAT without and with its linear relaxation, in turns that double up to `effort`."""
    with clock.paused():
        from polysolve.cover.cpsat import CpSat
    turn = FIRST_CPSAT_EFFORT if effort == inf else effort
    while turn <= effort:
        for linear in (False, True):
            if deadline.passed:
                return None
            with closing(
                CpSat(rest.matrix, 1, seed, turn / 4 if linear else turn, linear)
            ) as search:
                finding = _pursue(search, rest, inf, deadline)
            if not search.gave_up:
                return finding
        turn, seed = 2 * turn, seed + 1
    return None


class _Hunt:
    """The searches of one thread."""

    def __init__(self, problem: Problem, rest: Remainder, settings: Settings, stream: int) -> None:
        self._problem, self._rest, self._settings = problem, rest, settings
        self._engine = engine_for(rest.matrix, settings.engine)
        self._random = default_rng([settings.seed, stream])
        self._ease = problem.ease[rest.options]
        self._restarts = count(1)

    def rounds(self, deadline: Deadline) -> Iterator[Finding | None]:
        """Yield the outcome of each turn."""
        settings, steps, spent = (
            self._settings,
            min(FIRST_ROUND_STEPS, self._settings.budget or 1),
            0,
        )
        steady, order = self._start()
        automatic = settings.engine == "auto"
        memo = start_memo(self._rest, self._problem.orders, settings.memory) if automatic else None
        while not deadline.passed:
            if memo and not memo.found:  # it can refute, but has no solution to show
                for _ in memo.slices(deadline, steps):
                    pass
                yield Finding(memo.name, None) if memo.done and not memo.found else None
            yield self.restart(steps, deadline)
            yield _pursue(steady, order, steps, deadline)
            spent += 2 * steps
            if automatic and spent >= settings.budget:
                effort = FIRST_CPSAT_EFFORT * spent / settings.budget
                yield ask_cpsat(self._rest, settings.seed + spent, effort, deadline)
            steps *= 2

    def restart(self, steps: float, deadline: Deadline) -> Finding | None:
        """Search in one fresh order after another, for lengths that follow Luby's sequence."""
        shortest = max(SHORTEST_RESTART, 4 * self._rest.matrix.option_count)
        while steps > 0 and not deadline.passed:
            length = min(shortest * _luby(next(self._restarts)), steps)
            if finding := _pursue(*self._start(), length, deadline):
                return finding
            steps -= length
        return None

    def _start(self) -> tuple[Search, Remainder]:
        noise = self._random.random(len(self._ease))
        rest = self._rest.reordered(np.argsort(self._ease + noise))
        return self._engine(rest.matrix, 1), rest


def _pursue(search: Search, rest: Remainder, steps: float, deadline: Deadline) -> Finding | None:
    for _ in search.slices(deadline, steps):
        if search.found:
            return Finding(search.name, rest.restore(search.take())[0].tolist())
    return Finding(search.name, None) if search.done else None


def _luby(number: int) -> int:
    """Return term `number` of 1, 1, 2, 1, 1, 2, 4, ..., which suits any distribution of runs."""
    while number & (number + 1):
        number -= (1 << (number.bit_length() - 1)) - 1
    return (number + 1) // 2
