"""A placement is *forced* if every completion has it."""

from contextlib import suppress
from functools import partial

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import InputError, LimitReached
from polysolve.cover.reduction import Branch
from polysolve.model.parts import Placement
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, minds_locks
from polysolve.solving.first_solution import find_solution
from polysolve.solving.hands import is_plain_enough
from polysolve.solving.instance import Instance
from polysolve.solving.result import Refuted, Result, Solved, Undecided


def first_forced(
    board: Puzzle, missing: list[Placement], settings: Settings, deadline: Deadline
) -> tuple[Placement, bool | None]:
    """Return the first forced one of the placements that complete a board, or else the first.

    Say too whether it is forced, or None if that is not known.
    """
    suspects = missing
    with suppress(LimitReached, InputError), deadline:  # the matrix may be past its limits
        instance = Instance(board, settings, minds_locks(settings))
        while suspects:
            result = _completion_without(suspects[0], instance, settings, deadline)
            if isinstance(result, Refuted):
                return suspects[0], True
            if isinstance(result, Undecided):
                break
            other = set(instance.solution(result.options))
            suspects = [each for each in suspects if each in other]
    return missing[0], None if missing[0] in suspects else False


def _completion_without(
    placement: Placement, instance: Instance, settings: Settings, deadline: Deadline
) -> Result:
    encoding = instance.encoding
    banned = [encoding.option_of(placement)]
    if placement.piece == encoding.single:  # whose marker stands for it
        marker = int(encoding.marker[encoding.numbers[placement.cells[0]]])
        banned += [marker] if marker >= 0 else []
    branch = Branch(banned=tuple(banned))
    result = find_solution(instance, branch, settings, deadline, prove=Undecided)
    if not (isinstance(result, Solved) and instance.may_lock):
        return result
    if is_plain_enough(instance.solution(result.options), settings):
        return result
    with clock.paused():
        from polysolve.solving.buildable import find_buildable, until_solved

    return until_solved(instance, deadline, partial(find_buildable, instance, branch, settings))
