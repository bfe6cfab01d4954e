"""Find a solution that comes apart: any one, or that of the highest level."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from random import Random

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.base.errors import LimitReached, OutOfTime, TooHard, WrongAnswer
from polysolve.cover.reduction import WHOLE, Branch, remainder
from polysolve.cover.registry import engine_for
from polysolve.cover.search import Search, Setup
from polysolve.disassembly.filter import AssemblyFilter, Rows
from polysolve.disassembly.filtered_search import FilteredSearch
from polysolve.disassembly.shortest import checked, disassembled, shortest_disassembly
from polysolve.disassembly.slides.gaps import Numbers
from polysolve.disassembly.slides.judging import AT_ONCE, STUCK
from polysolve.options import Settings
from polysolve.parallel.threads import Job, affordable_threads, run_jobs
from polysolve.results.answers import Solution
from polysolve.results.disassembly import Disassembly
from polysolve.results.reasons import none_comes_apart
from polysolve.solving.first_solution import find_solution
from polysolve.solving.instance import Instance
from polysolve.solving.listing import out_of_time, survivors_of
from polysolve.solving.result import Refuted, Result, Solved, Undecided

FILTERED_AT_ONCE = 512
SLIDES_SHARE = 0.8  # of the time, if turns are to follow
FRESH_ASSEMBLIES, FRESH_SHARE = 16, 1 / 3  # and of the time that is left

Ending = tuple[Result, Solution | None]


def solve_buildable(
    instance: Instance, first: Solved, settings: Settings, deadline: Deadline
) -> Ending:
    """Go on from a first solution, which may well be locked."""
    found: list[Solution] = []

    def attempt(assembly_filter: AssemblyFilter, share: Deadline) -> Result:
        with suppress(TooHard):  # another may be easier
            assembly = instance.solution(first.options)
            plays = (None,) if assembly_filter.play is None else instance.plays
            if solution := disassembled(assembly, instance.memory, plays):
                found.append(solution)
                return first
        return _search(instance, settings, assembly_filter, share)

    try:
        with deadline:
            if settings["hardest"] and instance.may_lock:
                return _find_hardest(instance, settings, deadline)
            result = until_solved(instance, deadline, attempt)
            if isinstance(result, Solved) and not found:
                return result, with_moves(instance, instance.solution(result.options))
            return result, next(iter(found), None)
    except LimitReached as limit:
        return Undecided(str(limit)), None


def filters_in_time(
    instance: Instance, deadline: Deadline
) -> Iterator[tuple[AssemblyFilter, Deadline]]:
    """Yield each filter with its deadline. Slides leave some of the time to any turns."""
    *earlier, last = instance.filters
    for assembly_filter in earlier:
        yield assembly_filter, Deadline(SLIDES_SHARE * deadline.seconds_left, deadline)
    yield last, deadline


def until_solved(
    instance: Instance, deadline: Deadline, attempt: Callable[[AssemblyFilter, Deadline], Result]
) -> Result:
    """Make an attempt with each filter in order. Return the first solution, or the last failure."""
    results: list[Result] = []
    for assembly_filter, share in filters_in_time(instance, deadline):
        results.append(Undecided())
        with suppress(OutOfTime), share:
            results[-1] = attempt(assembly_filter, share)
        if isinstance(results[-1], Solved):
            break
    match results:
        case [Refuted(), Undecided(reason)]:
            return Undecided(f"no assembly comes apart by slides, and as for turns, {reason}")
    return results[-1]


def with_disassemblies(
    instance: Instance, listed: Iterable[list[int]], deadline: Deadline
) -> Iterator[Solution]:
    found = 0
    try:
        for options in listed:
            with deadline:
                solution = with_moves(instance, instance.solution(options))
            yield solution
            found += 1
    except OutOfTime:
        raise out_of_time(found) from None
    except TooHard as limit:
        raise LimitReached(f"{limit}, after {found:,} solutions", found) from None


def with_moves(instance: Instance, passed: Solution) -> Solution:
    """Add its disassembly to a solution that the filter has passed."""
    return checked(passed, _moves_of(instance, passed))


def _moves_of(instance: Instance, passed: Solution) -> Disassembly:
    disassembly = shortest_disassembly(passed, instance.memory, instance.plays)
    if disassembly is None:
        raise WrongAnswer("two searches disagree on whether an assembly comes apart")
    return disassembly


def search_for_buildable(instance: Instance, settings: Settings, deadline: Deadline) -> Result:
    return until_solved(instance, deadline, partial(_search, instance, settings))


def _search(
    instance: Instance, settings: Settings, assembly_filter: AssemblyFilter, deadline: Deadline
) -> Result:
    result = try_fresh_assemblies(instance, WHOLE, settings, assembly_filter, deadline)
    if isinstance(result, Solved):
        return result
    return find_buildable(instance, WHOLE, settings, assembly_filter, deadline)


def try_fresh_assemblies(
    instance: Instance,
    branch: Branch,
    settings: Settings,
    assembly_filter: AssemblyFilter,
    deadline: Deadline,
) -> Result:
    """Try a few assemblies from other seeds, as a search through all can be slow to reach one."""
    random, seen = Random(settings["seed"]), set[frozenset[int]]()
    with suppress(OutOfTime), Deadline(FRESH_SHARE * deadline.seconds_left, deadline) as share:
        for _ in range(FRESH_ASSEMBLIES):
            fresh = settings | {"seed": random.getrandbits(32)}
            result = find_solution(instance, branch, fresh, share, prove=Undecided)
            if not isinstance(result, Solved) or frozenset(result.options) in seen:
                break
            seen.add(frozenset(result.options))
            if assembly_filter.lets_through(result.options):
                return result
    return Undecided()


def find_buildable(
    instance: Instance,
    branch: Branch,
    settings: Settings,
    assembly_filter: AssemblyFilter,
    deadline: Deadline,
) -> Result:
    """Search a branch, or else one solution of each orbit, until the filter passes one.

    A search that ends is Refuted, though with turns that proves nothing.
    """
    matrix, settled = instance.matrix, Deadline(parent=deadline)
    found: list[list[int]] = []
    alive = leads = None
    if branch == WHOLE:
        alive = survivors_of(instance, settings)
        leads = partial(instance.orbits.leads, alive)
    rest = remainder(matrix, branch, alive)
    if settings["seed"]:  # so that other seeds find other solutions
        order = Random(settings["seed"]).sample(range(len(rest.options)), len(rest.options))
        rest = rest.reordered(np.array(order, np.intp))
    engine = engine_for(rest.matrix, settings["engine"])

    def start() -> Search:
        search = engine.factory(rest.matrix, Setup(FILTERED_AT_ONCE, settings["seed"]))
        return FilteredSearch(search, rest, assembly_filter, leads)

    def collect(search: Search, passed: int, _: int) -> None:
        if passed:
            found.extend(rest.restore(search.take()[:1]).tolist())
            settled.cancel()

    threads = affordable_threads(matrix, settings["threads"])
    try:
        ended = run_jobs([Job(start, collect)], threads, settled)
        reason = none_comes_apart(assembly_filter.play)
        failure = Refuted(engine.name, reason) if ended else Undecided()
    except TooHard as limit:
        failure = Undecided(str(limit))
    return Solved(engine.name, found[0]) if found else failure


def _find_hardest(instance: Instance, settings: Settings, deadline: Deadline) -> Ending:
    contest = _Contest(instance)
    result = find_buildable(instance, WHOLE, settings, contest, deadline)
    if isinstance(result, Undecided) and contest.level:
        return Undecided(f"{result.reason}, with level {contest.level[0]} the highest so far"), None
    if isinstance(result, Refuted) and contest.leader:
        return Solved(result.engine, []), contest.leader
    return result, None


class _Contest(AssemblyFilter):
    """Passes nothing, so that the search goes on to its end, and keeps the hardest solution."""

    def __init__(self, instance: Instance) -> None:
        super().__init__(instance.encoding, instance.memory, *instance.plays)
        self._instance, self._lock = instance, threading.Lock()
        self.leader: Solution | None = None
        self.level: list[int] = []

    def judge(self, rows: Rows) -> Numbers:
        verdicts = super().judge(rows)
        for number in np.flatnonzero(verdicts > STUCK):
            if verdicts[number] != AT_ONCE or not self.level:
                self._enter(self._instance.solution(rows[number].tolist()))
        return np.minimum(verdicts, STUCK)

    def _enter(self, assembly: Solution) -> None:
        """Check only the moves that take the lead, since no others are ever shown."""
        disassembly = _moves_of(self._instance, assembly)
        level = disassembly.level
        with self._lock:
            if not self.leader or level > self.level:
                self.leader, self.level = checked(assembly, disassembly), level
