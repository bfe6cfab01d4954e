"""Solve one puzzle or exact cover, or list its solutions, and have every answer checked."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from polysolve.clock import Deadline, clock
from polysolve.cover.engines import AUTO, engine_for
from polysolve.cover.reduction import WHOLE
from polysolve.errors import InputError, LimitReached
from polysolve.puzzle.answers import Answer, Solution, Verdict
from polysolve.puzzle.assembly import build_order
from polysolve.puzzle.model import Puzzle, Subject
from polysolve.solving.first_solution import find_solution
from polysolve.solving.greedy import pack_greedily
from polysolve.solving.instance import Instance
from polysolve.solving.listing import list_solutions, out_of_time
from polysolve.solving.proofs.volume import by_volume
from polysolve.solving.result import (
    Refuted,
    Result,
    Solved,
    Undecided,
    first_decided,
    verdict_fields,
)
from polysolve.solving.settings import Convention, Settings


def solve_one(
    subject: Subject, settings: Settings, buildable: bool
) -> tuple[Verdict, Answer | None]:
    """Return the verdict, and apart from it the solution, which a bare cover's cannot hold."""
    puzzle = subject if isinstance(subject, Puzzle) else None
    if settings.certify and not puzzle:
        raise InputError("a certificate is about a puzzle, and a bare exact cover has no shapes")
    deadline, answer, evidence = settings.deadline(), None, dict[str, Any]()
    result: Result = Undecided()
    with deadline.heeded():
        instance, result = _decide(subject, False, settings, deadline)
    if isinstance(result, Solved):
        assert instance is not None
        if buildable and not _is_buildable(instance, result.options):
            result = _first_buildable(instance, settings, deadline)
        if isinstance(result, Solved):
            answer = instance.answer(result.options)
        elif settings.certify and isinstance(result, Refuted):
            evidence = {"uncertified": "a certificate cannot show that no solution is buildable"}
    elif settings.certify and isinstance(result, Refuted) and not result.proof:
        assert instance is not None and instance.encoding is not None
        with clock.paused():
            from polysolve.solving.certifier import Certifier, certificate_fields
        evidence = certificate_fields(Certifier(instance.encoding).certify(None, deadline))
    solution = answer if isinstance(answer, Solution) else None
    return Verdict(**verdict_fields(result) | evidence, solution=solution, puzzle=puzzle), answer


def solve_all(
    subject: Subject, convention: Convention, settings: Settings, deadline: Deadline
) -> Iterator[Answer]:
    instance = None
    result: Result = Undecided()
    # A listing has no restarts and no proofs, so it might never learn that it is empty.
    with deadline.heeded():
        instance, result = _decide(subject, convention == "rotations-only", settings, deadline)
    if isinstance(result, Refuted):
        return
    if instance is None:
        raise out_of_time(0)
    yield from map(
        instance.answer, list_solutions(instance, settings, convention == "raw", deadline)
    )


def _decide(
    subject: Subject, rotations_only: bool, settings: Settings, deadline: Deadline
) -> tuple[Instance | None, Result]:
    """There is no instance if the volume is wrong."""
    if isinstance(result := by_volume(subject), Refuted):
        return None, result
    instance = Instance(subject, rotations_only)
    prove, result = partial(instance.by_weights, deadline), instance.at_a_glance()
    is_free_to_choose = settings.engine == AUTO and settings.budget
    if isinstance(result, Undecided) and instance.encoding and is_free_to_choose:
        result = pack_greedily(instance.encoding, settings.seed, deadline)
    if isinstance(result, Undecided):
        result = find_solution(instance, WHOLE, settings, deadline, prove)
    if isinstance(result, Refuted) and not result.proof:
        result = first_decided([prove(), result])  # a proof can be checked, and a search cannot
    return instance, result


def _first_buildable(instance: Instance, settings: Settings, deadline: Deadline) -> Result:
    engine, tried = engine_for(instance.matrix, settings.engine).name, 0
    with suppress(LimitReached):
        for options in list_solutions(instance, settings, False, deadline):
            if _is_buildable(instance, options):
                return Solved(engine, options)
            tried += 1
        reason = f"no build order was found for any of the {tried:,} distinct solutions"
        return Refuted(engine, reason)
    return Undecided()


def _is_buildable(instance: Instance, options: list[int]) -> bool:
    if not isinstance(solution := instance.answer(options), Solution):
        raise InputError("a bare exact cover has no pieces to build with")
    return build_order(solution) is not None
