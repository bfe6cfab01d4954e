"""The default rule: a solution is an assembly that hands can take apart, and so build.

Nearly every assembly is a plain packing, which the checker sees at once. Only for another is the
search for moves loaded. Slides are tried, and then turns. Where neither finds a way, the answer
is "unknown", as hands have other moves too.
"""

from dataclasses import replace

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import OUT_OF_TIME, LimitReached
from polysolve.checkers.pulls import is_tiling, pulls_apart
from polysolve.options import Settings, plays_of
from polysolve.results.answers import Solution, Verdict
from polysolve.results.reasons import NO_WAY_FOUND, none_comes_apart
from polysolve.solving.instance import Instance
from polysolve.solving.result import Refuted, Result, Solved, Undecided, verdict_of

DISMANTLING_SECONDS = 2e-4  # for each piece of an assembly that has its moves found
PATIENCE_SECONDS = 30  # of the search for an assembly that comes apart, if there is no time limit


def patience(settings: Settings, deadline: Deadline, extra_seconds: float = 0) -> Deadline:
    """Return when to stop looking. Only `buildable=True` with no time limit searches for ever."""
    if settings["buildable"] or settings["time_limit"] is not None:
        return deadline
    return Deadline(PATIENCE_SECONDS + extra_seconds, deadline)


def is_plain_enough(assembly: Solution, settings: Settings) -> bool:
    """Say whether an assembly counts as a solution with no search for its moves."""
    return (is_tiling(assembly) and not settings["buildable"]) or pulls_apart(assembly)


def verdict_for_hands(
    instance: Instance, first: Solved, settings: Settings, deadline: Deadline
) -> Verdict:
    """Go on from a first assembly to one that comes apart, or else show the first."""
    assembly = instance.solution(first.options)
    if is_tiling(assembly):
        return verdict_of(first, solution=assembly)
    if pulls_apart(assembly):
        return verdict_of(first, solution=assembly, comes_apart=True)
    with clock.paused():
        from polysolve.solving.buildable import solve_buildable

    deadline = patience(settings, deadline)
    result, solution = solve_buildable(instance, first, settings, deadline)
    if not solution:
        return replace(only_fits(first.engine, result, settings), solution=assembly)
    return verdict_of(result, solution=with_moves_needed(solution), comes_apart=True)


def only_fits(engine: str | None, search: Result, settings: Settings) -> Verdict:
    """Return the verdict on an assembly for which a search has found no better one."""
    assert isinstance(search, Refuted | Undecided)
    why = str(search.reason)
    has_no_limit = settings["time_limit"] is None and not settings["watch"].is_cancelled()
    if has_no_limit:
        ended = (
            f"the search ended after {PATIENCE_SECONDS} seconds, and a time limit gives it longer"
        )
        why = why.replace(OUT_OF_TIME, ended)
    reason = f"{NO_WAY_FOUND}: {why}"
    return Verdict(status="unknown", engine=engine, reason=reason, comes_apart=False)


def has_tried_all(verdict: Verdict, settings: Settings) -> bool:
    """Say whether a verdict that no way was found comes from searches that have ended."""
    return str(verdict.reason).endswith(none_comes_apart(plays_of(settings)[-1]))


def with_moves_needed(solution: Solution) -> Solution:
    """Keep a solution's moves only if the checker could not do without them."""
    return replace(solution, disassembly=None) if pulls_apart(solution) else solution


def taken_apart(assembly: Solution, settings: Settings, deadline: Deadline) -> Solution | None:
    """Return this very assembly with the moves that it needs, or None if no way is found."""
    if pulls_apart(assembly):
        return assembly
    with clock.paused():
        from polysolve.disassembly.shortest import disassembled

    try:
        with patience(settings, deadline):
            return disassembled(assembly, settings["memory"], plays_of(settings))
    except LimitReached:
        return None
