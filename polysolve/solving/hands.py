"""The default rule: a solution is an assembly that hands can take apart, and so build.

Nearly every assembly is a plain packing, which the checker sees at once. Only for another is the
search for moves loaded. Where that finds no way, the answer is "unknown", as turns are not tried.
"""

from contextlib import suppress
from dataclasses import replace

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import OUT_OF_TIME, OutOfTime, TooHard
from polysolve.checkers.pulls import is_tiling, pulls_apart
from polysolve.options import Settings
from polysolve.results.answers import Solution, Verdict
from polysolve.results.reasons import NO_WAY_FOUND
from polysolve.solving.instance import Instance
from polysolve.solving.result import Refuted, Result, Solved, Undecided, verdict_fields

DISMANTLING_SECONDS = 2e-4  # for each piece of an assembly that has its moves found
PATIENCE_SECONDS = 30  # of the search for an assembly that comes apart, if there is no time limit


def patience(settings: Settings, deadline: Deadline, extra_seconds: float = 0) -> Deadline:
    """Return when to stop looking. Only one who demands moves is left to search for ever."""
    if settings["buildable"] or settings["time_limit"] is not None:
        return deadline
    return Deadline(PATIENCE_SECONDS + extra_seconds, deadline)


def verdict_for_hands(
    instance: Instance, first: Solved, settings: Settings, deadline: Deadline
) -> Verdict:
    """Go on from a first assembly to one that comes apart, or else show the first."""
    assembly = instance.solution(first.options)
    if is_tiling(assembly):
        return Verdict(**verdict_fields(first), solution=assembly)
    if pulls_apart(assembly):
        return Verdict(**verdict_fields(first), solution=assembly, comes_apart=True)
    with clock.paused():
        from polysolve.solving.buildable import solve_buildable

    deadline = patience(settings, deadline)
    result, solution = solve_buildable(instance, first, settings, deadline)
    if not solution:
        return replace(only_fits(first.engine, result, settings), solution=assembly)
    return Verdict(**verdict_fields(result), solution=with_moves_needed(solution), comes_apart=True)


def only_fits(engine: str | None, search: Result, settings: Settings) -> Verdict:
    """Return the verdict on an assembly for which a search has found no better one."""
    assert isinstance(search, Refuted | Undecided)
    why = search.reason
    if (
        why == OUT_OF_TIME
        and settings["time_limit"] is None
        and not settings["watch"].is_cancelled()
    ):
        why = f"the search ended after {PATIENCE_SECONDS} seconds, and a time limit gives it longer"
    return Verdict(
        status="unknown", engine=engine, reason=f"{NO_WAY_FOUND}: {why}", comes_apart=False
    )


def with_moves_needed(solution: Solution) -> Solution:
    """Keep a solution's moves only if the checker could not do without them."""
    return replace(solution, disassembly=None) if pulls_apart(solution) else solution


def taken_apart(assembly: Solution, settings: Settings, deadline: Deadline) -> Solution | None:
    """Return this very assembly with the moves that it needs, or None if no way is found."""
    if pulls_apart(assembly):
        return assembly
    with clock.paused():
        from polysolve.disassembly.slides.dismantler import disassembled

    with suppress(OutOfTime), patience(settings, deadline), suppress(TooHard):
        return disassembled(assembly, settings["memory"])
    return None
