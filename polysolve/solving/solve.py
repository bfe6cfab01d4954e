"""Solve one puzzle or exact cover, or list its solutions, and have every answer checked."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import InputError, OutOfTime, WrongAnswer
from polysolve.checkers.pulls import is_tiling, pulls_apart
from polysolve.checkers.solutions import Checker
from polysolve.cover.exact_cover import ExactCover, unwrap
from polysolve.cover.reduction import WHOLE
from polysolve.cover.registry import AUTO
from polysolve.cover.subject import Subject
from polysolve.model.puzzle import Puzzle
from polysolve.native.jit import expect
from polysolve.options import Settings, deadline_of, minds_locks
from polysolve.results.answers import Answer, Solution, Verdict, rests_on_search
from polysolve.results.reasons import LOCKS_ARE_UNCERTIFIED
from polysolve.solving.first_solution import find_solution
from polysolve.solving.greedy import pack_greedily
from polysolve.solving.hands import only_fits, verdict_for_hands
from polysolve.solving.instance import Instance
from polysolve.solving.kernels import SOLVING
from polysolve.solving.listing import list_solutions
from polysolve.solving.proofs.prover import by_volume
from polysolve.solving.quick import quick_verdict
from polysolve.solving.result import (
    Assembled,
    Refuted,
    Result,
    Solved,
    Undecided,
    first_decided,
    verdict_of,
)
from polysolve.solving.specialists import Specialists


def solve_one(subject: Subject, settings: Settings) -> Verdict:
    puzzle = subject if isinstance(subject, Puzzle) else None
    if settings["certify"] and not puzzle:
        raise InputError("a certificate is about a puzzle, and a bare exact cover has no shapes")
    deadline = deadline_of(settings)
    if (verdict := quick_verdict(subject, settings)) is not None:
        return verdict
    try:
        with deadline:
            instance, result = _decide(subject, settings, deadline, may_skip_matrix=True)
    except OutOfTime:
        instance, result = None, Undecided()
    if isinstance(result, Assembled):
        assert puzzle is not None
        return _verdict_on_blocks(puzzle, result, settings)
    verdict = verdict_of(result)
    if instance and isinstance(result, Solved):
        if isinstance(subject, ExactCover):
            chosen = cast(tuple[int, ...], instance.answer(result.options))
            return replace(verdict, options={each: _items_of(subject, each) for each in chosen})
        verdict = _verdict_on_assembly(instance, result, settings, deadline)
    elif instance and settings["certify"] and rests_on_search(verdict):
        with clock.paused():
            from polysolve.solving.certifier import Certifier, with_certificate
        verdict = with_certificate(verdict, Certifier(instance.encoding).certify(None, deadline))
    return replace(verdict, puzzle=puzzle)


def _items_of(cover: ExactCover, option: int) -> tuple[Hashable, ...]:
    return tuple(cover.items[item] for item in unwrap(cover).take(np.array([option])).items)


def _verdict_on_blocks(puzzle: Puzzle, found: Assembled, settings: Settings) -> Verdict:
    """Boxes never lock, as the one that begins highest can always be lifted."""
    solution = Solution(puzzle, (*puzzle.placed, *found.placements))
    Checker(puzzle).check(solution.placements)
    comes_apart = None
    if minds_locks(settings) and not is_tiling(solution):
        if not pulls_apart(solution):
            raise WrongAnswer("some boxes do not come apart")
        comes_apart = True
    verdict = Verdict(status="solvable", engine=found.engine, solution=solution, puzzle=puzzle)
    return replace(verdict, comes_apart=comes_apart)


def _verdict_on_assembly(
    instance: Instance, first: Solved, settings: Settings, deadline: Deadline
) -> Verdict:
    """Go on from a first assembly to the kind of solution that `buildable` asks for."""
    if settings["buildable"] is None:
        return verdict_for_hands(instance, first, settings, deadline)
    if not settings["buildable"]:
        return verdict_of(first, solution=instance.solution(first.options))
    with clock.paused():
        from polysolve.solving.buildable import solve_buildable
    result, solution = solve_buildable(instance, first, settings, deadline)
    if solution:
        return verdict_of(result, solution=solution, comes_apart=True)
    if settings["turns"]:
        assembly = instance.solution(first.options)
        return replace(only_fits(first.engine, result, settings), solution=assembly)
    wants_certificate = settings["certify"] and isinstance(result, Refuted)
    return verdict_of(result, uncertified=LOCKS_ARE_UNCERTIFIED if wants_certificate else None)


def solve_all(subject: Subject, settings: Settings, deadline: Deadline) -> Iterator[Answer]:
    if instance := instance_to_list(subject, settings, deadline):
        listed = list_solutions(instance, settings, deadline)
        yield from answers_of(instance, listed, settings, deadline)


def instance_to_list(subject: Subject, settings: Settings, deadline: Deadline) -> Instance | None:
    """Return the instance whose solutions are to be listed, or None if there are none.

    A listing has no restarts and no proofs, so it might never learn that it is empty.
    """
    with deadline:
        instance, result = _decide(subject, settings, deadline)
    return None if isinstance(result, Refuted) else instance


def answers_of(
    instance: Instance, listed: Iterable[list[int]], settings: Settings, deadline: Deadline
) -> Iterator[Answer]:
    if not settings["buildable"]:
        return map(instance.answer, listed)
    with clock.paused():
        from polysolve.solving.buildable import with_disassemblies
    return with_disassemblies(instance, listed, deadline)


def decide_instance(
    instance: Instance,
    settings: Settings,
    deadline: Deadline,
    specialists: Specialists | None = None,
) -> Result:
    """Find an assembly or refute that there is one, by the cheapest means first."""
    prove = partial(instance.by_weights, deadline)
    result = instance.at_a_glance()
    is_free_to_choose = settings["engine"] == AUTO and settings["budget"]
    if isinstance(result, Undecided) and not instance.is_bare and is_free_to_choose:
        result = pack_greedily(instance.encoding, settings["seed"], deadline)
    if isinstance(result, Undecided):
        specialists = specialists or Specialists(None, settings, deadline)
        beside = partial(specialists.beside, instance)
        result = find_solution(instance, WHOLE, settings, deadline, prove, beside)
    if isinstance(result, Refuted) and not result.proof and _wants_proof(settings):
        result = first_decided([prove(), result])  # a proof can be checked, and a search cannot
    return result


def _wants_proof(settings: Settings) -> bool:
    return settings["wants_reason"] or settings["certify"]


def _decide(
    subject: Subject, settings: Settings, deadline: Deadline, may_skip_matrix: bool = False
) -> tuple[Instance | None, Result | Assembled]:
    """Make the instance and decide it. A wrong volume needs no instance, nor do large blocks."""
    expect(SOLVING)
    if isinstance(result := by_volume(subject), Refuted):
        return None, result
    specialists = Specialists(subject, settings, deadline)
    if may_skip_matrix and not isinstance(early := specialists.before_the_matrix(), Undecided):
        return None, early
    may_lock = minds_locks(settings) if isinstance(subject, Puzzle) else bool(settings["buildable"])
    try:
        instance = Instance(subject, settings, may_lock)
    except InputError:
        if not may_skip_matrix or isinstance(alone := specialists.alone(), Undecided):
            raise
        return None, alone
    return instance, decide_instance(instance, settings, deadline, specialists)
