"""Find one solution, or show that there is none.

The time to a first solution has a heavy tail, and each method fails somewhere. So they take
turns, with twice the allowance in each round: restarts in fresh orders, one search that is never
restarted, the memo, a beam, and CP-SAT. The *specialists*, which have their own views of the
puzzle, get longer than all those. Before the first round come a quick search and the proofs.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import cached_property
from itertools import chain, count, islice, repeat
from math import ceil, inf

import numpy as np

from polysolve.base.arrays import joined
from polysolve.base.deadline import Deadline, clock, parts_of
from polysolve.base.errors import OutOfTime
from polysolve.cover.reduction import WHOLE, Branch, Remainder, remainder
from polysolve.cover.registry import AUTO, engine_for, useful_options
from polysolve.cover.search import Search, Setup
from polysolve.options import Settings
from polysolve.parallel.threads import affordable_threads, thread_pool
from polysolve.solving.count.trials import MEMO, start_sweeping
from polysolve.solving.instance import Instance
from polysolve.solving.result import MOMENT, Result, Solved, Undecided, exhausted, first_decided

QUICK_STEPS = 20_000
FIRST_ROUND_STEPS = 100_000
SHORTEST_RESTART = 2_000
FIRST_CPSAT_EFFORT = 1.0  # in its deterministic seconds
CPSAT_SECONDS = 2.5  # of ours, for one of those in both its turns
LARGE_TARGET, MANY_COPIES = 100, 8  # cells, or copies of a piece, from which a beam has turns
SPECIALIST_SHARE = 3  # times the seconds of the other searches

Turns = Callable[[Deadline], Iterator[Result]]  # of the specialists, a moment each


def find_solution(
    instance: Instance,
    branch: Branch,
    settings: Settings,
    deadline: Deadline,
    prove: Callable[[], Result],
    specialists: Turns = lambda _: iter(()),
) -> Result:
    """Decide a branch. `prove` looks for a proof, and is called once the quick search fails."""

    def attempts() -> Iterator[Result]:
        if settings["engine"] == "cpsat" or (settings["engine"] == AUTO and not settings["budget"]):
            yield prove()
            yield ask_cpsat(remainder(instance.matrix, branch), settings["seed"], inf, deadline)
            return
        searches = _pruned(instance, branch, settings)
        yield searches.restart(
            min(QUICK_STEPS * settings["patience"], settings["budget"]), deadline
        )
        if not deadline.passed:
            yield prove()
            yield searches.on_all_threads(deadline, specialists)

    return Undecided() if deadline.passed else first_decided(attempts())


def quick_search(
    instance: Instance, branch: Branch, settings: Settings, deadline: Deadline
) -> Result:
    """Make only the first attempt of `find_solution`."""
    return _pruned(instance, branch, settings).restart(QUICK_STEPS, deadline)


def search_in_rounds(
    instance: Instance, settings: Settings, deadline: Deadline
) -> Iterator[Result]:
    """Yield the end of each round of our own searches, for a caller who has a turn between them.

    The first round is a moment's work, however large the matrix.
    """
    step_seconds = engine_for(instance.matrix).factory.step_seconds(instance.matrix)
    settings = settings | {"budget": int(MOMENT / step_seconds)}
    rounds = _pruned(instance, WHOLE, settings).rounds(deadline, iter(()), with_cpsat=False)
    return map(first_decided, rounds)


def search_in_moments(
    instance: Instance, settings: Settings, deadline: Deadline
) -> Iterator[Result]:
    """Make the same searches for a specialist. A round is yielded once for each of its moments."""
    yield quick_search(instance, WHOLE, settings, deadline)
    for number, result in enumerate(search_in_rounds(instance, settings, deadline)):
        yield from repeat(result, 4 << number)


def _pruned(instance: Instance, branch: Branch, settings: Settings) -> "_Searches":
    """Drop the options that are dead at once, which can shrink a refutation to a few nodes."""
    rest = remainder(instance.matrix, branch)
    useful = useful_options(instance.matrix, rest, settings["engine"])
    if useful.sum() < len(rest.options):
        rest = remainder(instance.matrix, branch, useful)
    return _Searches(instance, rest, settings, stream=0)


def ask_cpsat(rest: Remainder, seed: int, effort: float, deadline: Deadline) -> Result:
    """Run CP-SAT without and with its linear relaxation, in turns that double up to `effort`."""
    with clock.paused():
        from polysolve.cover.engines.cpsat import CpSat
    turn = FIRST_CPSAT_EFFORT if effort == inf else effort
    while turn <= effort:
        for linear in (False, True):
            if deadline.passed:
                return Undecided()
            search = CpSat(rest.matrix, Setup(1, seed), turn / 4 if linear else turn, linear)
            with closing(search):
                result = _pursue("cpsat", search, rest, inf, deadline)
            if not search.gave_up:
                return result
        turn, seed = 2 * turn, seed + 1
    return Undecided()


class _Searches:
    """The searches of one thread, whose random choices are those of its own `stream`."""

    def __init__(
        self, instance: Instance, rest: Remainder, settings: Settings, stream: int
    ) -> None:
        self._instance, self._rest, self._settings = instance, rest, settings
        self._engine = engine_for(rest.matrix, settings["engine"])
        with clock.paused():
            from numpy.random import default_rng
        self._random = default_rng([settings["seed"], stream])
        self._ease = instance.ease[rest.options]
        self._restarts = count(1)
        self._step_seconds = self._engine.factory.step_seconds(rest.matrix)

    def on_all_threads(self, deadline: Deadline, specialists: Turns) -> Result:
        """Take the rounds on this thread, while each other one has restarts and a beam."""
        instance, rest, settings = self._instance, self._rest, self._settings
        threads = affordable_threads(rest.matrix, settings["threads"] + 1) - 1  # this one has two

        def help_out(stream: int) -> Result:
            try:
                with shared:
                    helper = _Searches(instance, rest, settings, stream)
                    return first_decided(helper.helping(shared))
            except OutOfTime:
                return Undecided()

        own: Result = Undecided()
        with suppress(OutOfTime), thread_pool(threads - 1, deadline) as (pool, shared), shared:
            helpers = [pool.submit(help_out, stream) for stream in range(1, threads)]
            for helper in helpers:
                helper.add_done_callback(lambda _: shared.cancel())
            if threads:
                own = first_decided(chain.from_iterable(self.rounds(shared, specialists(shared))))
            else:
                own = _pursue(*self._start(), inf, shared)
        return first_decided([own, *(each.result() for each in helpers if not each.cancelled())])

    def restart(self, steps: float, deadline: Deadline) -> Result:
        """Search in one fresh order after another, for lengths that follow Luby's sequence."""
        shortest = max(SHORTEST_RESTART, 4 * self._rest.matrix.option_count)
        result: Result = Undecided()
        while isinstance(result, Undecided) and steps > 0 and not deadline.passed:
            length = min(shortest * _luby(next(self._restarts)), steps)
            result = _pursue(*self._start(), length, deadline)
            steps -= length
        return result

    def helping(self, deadline: Deadline) -> Iterator[Result]:
        steps = FIRST_ROUND_STEPS
        while not deadline.passed:
            yield self.restart(steps, deadline)
            yield self._by_beam(steps * self._step_seconds, deadline)
            steps *= 2

    def rounds(
        self, deadline: Deadline, moments: Iterator[Result], with_cpsat: bool = True
    ) -> Iterator[Iterator[Result]]:
        settings, steady = self._settings, self._start()
        steps, spent = min(FIRST_ROUND_STEPS, settings["budget"] or 1), 0
        automatic = settings["engine"] == AUTO
        memo, for_memo = None, Setup(memory=settings["memory"] << 20)
        if automatic:
            memo = start_sweeping(MEMO.factory, self._rest, self._instance.orders, for_memo)

        def effort_at(spent: int) -> float:
            has_a_turn = with_cpsat and automatic and spent >= settings["budget"] > 0
            return FIRST_CPSAT_EFFORT * spent / settings["budget"] if has_a_turn else 0

        def attempts(steps: int, spent: int) -> Iterator[Result]:
            last_effort = effort_at(spent - 2 * steps)
            seconds = 2 * steps * self._step_seconds + last_effort * CPSAT_SECONDS
            yield from islice(moments, ceil(SPECIALIST_SHARE * seconds / MOMENT))
            if memo and not memo.found:  # it can refute, but has no solution to show
                for _ in memo.slices(deadline, steps):
                    pass
                yield exhausted(MEMO.name) if memo.done and not memo.found else Undecided()
            yield self.restart(steps, deadline)
            yield _pursue(*steady, steps, deadline)
            yield self._by_beam(seconds, deadline)
            if effort := effort_at(spent):
                yield ask_cpsat(self._rest, settings["seed"] + spent, effort, deadline)

        while not deadline.passed:
            spent += 2 * steps
            yield attempts(steps, spent)
            steps *= 2

    def _by_beam(self, seconds: float, deadline: Deadline) -> Result:
        if self._beam is None:
            return Undecided()
        steps = seconds / self._beam.step_seconds(self._rest.matrix)
        return _pursue("beam", self._beam, self._rest, steps, deadline)

    @cached_property
    def _beam(self) -> Search | None:
        instance, settings = self._instance, self._settings
        is_large = not instance.is_bare and len(instance.encoding.cells) > LARGE_TARGET
        has_many_copies = instance.matrix.most.max(initial=0) >= MANY_COPIES
        if settings["engine"] != AUTO or not (is_large or has_many_copies):
            return None
        with clock.paused():
            from polysolve.cover.engines.beam import Beam
        memory = (settings["memory"] << 20) // settings["threads"]
        setup = Setup(seed=int(self._random.integers(2**32)), memory=memory)
        return start_sweeping(Beam, self._rest, instance.orders, setup)

    def _start(self) -> tuple[str, Search, Remainder]:
        runs = [np.empty(0, np.intp)]
        for part in parts_of(len(self._ease)):  # sorted runs, which a stable sort merges quickly
            noise = self._random.random(part.stop - part.start)
            runs.append(part.start + np.argsort(self._ease[part] + noise))
        order = joined(runs)
        rest = self._rest.reordered(order[np.argsort(self._ease[order], kind="stable")])
        return self._engine.name, self._engine.factory(rest.matrix, Setup(keep=1)), rest


def _pursue(
    engine: str, search: Search, rest: Remainder, steps: float, deadline: Deadline
) -> Result:
    for _ in search.slices(deadline, steps):
        if search.found:
            return Solved(engine, rest.restore(search.take())[0].tolist())
    return exhausted(engine) if search.done else Undecided()


def _luby(number: int) -> int:
    """Return term `number` of 1, 1, 2, 1, 1, 2, 4, ..., which suits any distribution of runs."""
    while number & (number + 1):
        number -= (1 << (number.bit_length() - 1)) - 1
    return (number + 1) // 2
