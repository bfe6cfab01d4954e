"""Check the moves that are saved with a solution: its `steps`, `level` and `build_order`."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from polysolve.base.errors import WrongAnswer, quoted
from polysolve.checkers.moves import check_disassembly
from polysolve.results import saved
from polysolve.results.answers import Solution
from polysolve.results.build_order import BuildStep, build_order
from polysolve.results.disassembly import Disassembly
from polysolve.results.reading import read_build_order, read_steps


def has_moves(verdict: saved.Verdict | saved.Assembly) -> bool:
    return (verdict.level, verdict.steps, verdict.build_order) != (None, None, None)


def check_steps(solution: Solution, verdict: saved.Verdict) -> Disassembly:
    """Replay the `steps` and the `build_order` of a verdict, which must have one of them."""
    if verdict.build_order is not None:
        disassembly = _check_build_order(solution, verdict.build_order, verdict.play or 0)
        if verdict.steps is None and verdict.level is None:
            return disassembly
    disassembly = read_steps(verdict.steps, verdict.play)
    check_disassembly(solution, disassembly)
    _check_words("steps", verdict.steps, disassembly.steps)
    if verdict.level not in (None, disassembly.level):
        raise WrongAnswer(f"its level is {quoted(verdict.level)}, against its steps")
    return disassembly


def _check_build_order(solution: Solution, tables: Any, play: float) -> Disassembly:
    """Return the disassembly that undoes it. Its subassemblies may be built in any order."""
    steps = read_build_order(tables)
    moves = tuple(step.undoes for step in reversed(steps) if step.undoes)
    disassembly = Disassembly(moves, play)
    check_disassembly(solution, disassembly)
    if _by_subassembly(steps) != _by_subassembly(build_order(disassembly, solution.labels())):
        raise WrongAnswer("its build_order starts or joins other groups than its moves make")
    _check_words("build_order", tables, steps)
    return disassembly


def _by_subassembly(steps: Iterable[BuildStep]) -> Counter[tuple[object, ...]]:
    """Return what is done to each, whose number matters only if it is 0."""
    done = defaultdict[int, list[object]](list)
    for step in steps:
        done[step.subassembly].append((step.placements, step.labels, step.undoes))
    return Counter((number == 0, *each) for number, each in done.items())


def _check_words(key: str, tables: Any, steps: Iterable[object]) -> None:
    for number, (table, step) in enumerate(zip(tables, steps, strict=True), 1):
        text = table.get("text")
        if text is not None and text.split() != str(step).split():
            raise WrongAnswer(f"{key}, step {number}: its text is {quoted(text)}, against its move")
