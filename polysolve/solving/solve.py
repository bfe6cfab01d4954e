"""Solve one puzzle or exact cover, or list its solutions, and have every answer checked."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import InputError, OutOfTime
from polysolve.cover.reduction import WHOLE
from polysolve.cover.registry import AUTO
from polysolve.cover.subject import Subject
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings
from polysolve.results.answers import Answer, Solution, Verdict
from polysolve.results.counts import Convention
from polysolve.results.reasons import LOCKS_ARE_UNCERTIFIED
from polysolve.solving.first_solution import find_solution
from polysolve.solving.greedy import pack_greedily
from polysolve.solving.hands import verdict_for_hands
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


def solve_one(
    subject: Subject, settings: Settings, hardest: bool = False
) -> tuple[Verdict, Answer | None]:
    """Return the verdict, and apart from it the solution, which a bare cover's cannot hold."""
    puzzle = subject if isinstance(subject, Puzzle) else None
    if settings.certify and not puzzle:
        raise InputError("a certificate is about a puzzle, and a bare exact cover has no shapes")
    deadline, evidence = settings.deadline(), dict[str, Any]()
    answer: Answer | None = None
    result: Result = Undecided()
    with suppress(OutOfTime), deadline:
        instance, result = _decide(subject, False, settings, deadline)
    if isinstance(result, Solved) and settings.for_hands and puzzle:
        assert instance is not None
        verdict = replace(verdict_for_hands(instance, result, settings, deadline), puzzle=puzzle)
        return verdict, verdict.solution
    if isinstance(result, Solved) and settings.buildable:
        assert instance is not None
        with clock.paused():
            from polysolve.solving.buildable import solve_buildable
        result, answer = solve_buildable(instance, result, hardest, settings, deadline)
        if answer:
            evidence = {"comes_apart": True}
        elif settings.certify and isinstance(result, Refuted):
            evidence = {"uncertified": LOCKS_ARE_UNCERTIFIED}
    elif isinstance(result, Solved):
        assert instance is not None
        answer = instance.answer(result.options)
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
    if instance := instance_to_list(subject, convention, settings, deadline):
        listed = list_solutions(instance, settings, convention == "raw", deadline)
        yield from answers_of(instance, listed, settings, deadline)


def instance_to_list(
    subject: Subject, convention: Convention, settings: Settings, deadline: Deadline
) -> Instance | None:
    """Return None if there is no solution.

    A listing has no restarts and no proofs, so it might never learn that it is empty.
    """
    with suppress(OutOfTime), deadline:
        instance, result = _decide(subject, convention == "rotations-only", settings, deadline)
        return None if isinstance(result, Refuted) else instance
    raise out_of_time(0)


def answers_of(
    instance: Instance, listed: Iterable[list[int]], settings: Settings, deadline: Deadline
) -> Iterator[Answer]:
    if not settings.buildable:
        return map(instance.answer, listed)
    with clock.paused():
        from polysolve.solving.buildable import with_disassemblies
    return with_disassemblies(instance, listed, settings.memory, deadline)


def decide_instance(instance: Instance, settings: Settings, deadline: Deadline) -> Result:
    prove, result = partial(instance.by_weights, deadline), instance.at_a_glance()
    is_free_to_choose = settings.engine == AUTO and settings.budget
    if isinstance(result, Undecided) and instance.encoding and is_free_to_choose:
        result = pack_greedily(instance.encoding, settings.seed, deadline)
    if isinstance(result, Undecided):
        result = find_solution(instance, WHOLE, settings, deadline, prove)
    if isinstance(result, Refuted) and not result.proof:
        result = first_decided([prove(), result])  # a proof can be checked, and a search cannot
    return result


def _decide(
    subject: Subject, rotations_only: bool, settings: Settings, deadline: Deadline
) -> tuple[Instance | None, Result]:
    """There is no instance if the volume is wrong."""
    if isinstance(result := by_volume(subject), Refuted):
        return None, result
    minds_locks = settings.minds_locks if isinstance(subject, Puzzle) else settings.buildable
    instance = Instance(subject, rotations_only, minds_locks)
    return instance, decide_instance(instance, settings, deadline)
