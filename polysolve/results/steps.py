"""A disassembly as JSON: its `level`, its `steps`, and those run backwards as a `build_order`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeVar

from polysolve.base.errors import InputError, WrongAnswer, located, quoted
from polysolve.base.values import is_whole
from polysolve.checkers.slides import check_disassembly
from polysolve.geometry.cells import as_cell
from polysolve.model.documents import Document
from polysolve.model.reading import check_keys
from polysolve.results.answers import Solution
from polysolve.results.build_order import BuildStep, build_order
from polysolve.results.disassembly import Disassembly, Slide, opposite

Move = TypeVar("Move", Slide, BuildStep)
_REQUIRED = ("pieces", "placements", "direction")


def disassembly_document(disassembly: Disassembly) -> Document:
    return {"level": disassembly.level, "steps": slides_document(disassembly)}


def slides_document(disassembly: Disassembly) -> list[Document]:
    return [
        {
            "pieces": list(slide.labels),
            "placements": list(slide.placements),
            "direction": list(slide.direction),
            "distance": slide.distance,
            "text": str(slide),
        }
        for slide in disassembly.steps
    ]


def build_order_document(disassembly: Disassembly, labels: list[str]) -> list[Document]:
    return [
        {
            "pieces": list(step.labels),
            "placements": list(step.placements),
            "direction": step.direction and list(step.direction),
            **({"distance": step.distance} if step.distance else {}),
            "group": step.group,
            "text": str(step),
        }
        for step in build_order(disassembly, labels)
    ]


def read_slides(steps: Any, solution: Solution | None = None) -> Disassembly:
    """Read `steps`. Only the checker can say if they are right."""
    written = Disassembly(tuple(map(_slide, _tables(steps, "steps"))))
    return _relabelled(written, solution) if solution else written


def check_steps(solution: Solution, result: Mapping[str, Any]) -> Disassembly:
    """Replay the `steps` and the `build_order` of a result, which must have one of them."""
    if "build_order" in result:
        disassembly = _check_build_order(solution, result["build_order"])
    if "build_order" not in result or result.keys() & {"level", "steps"}:
        written = read_slides(result.get("steps"))
        check_disassembly(solution, disassembly := _relabelled(written, solution))
        _check_words("steps", result["steps"], written.steps)
        if "level" in result and result["level"] not in _levels(disassembly):
            raise WrongAnswer(f"its level is {quoted(result['level'])}, against its steps")
    return disassembly


def _levels(disassembly: Disassembly) -> tuple[list[int], list[int]]:
    """Return the level, and its numbers in the order of the steps, as version 0.2 wrote them."""
    ends = [number for number, step in enumerate(disassembly.steps, 1) if step.distance is None]
    return disassembly.level, [end - start for start, end in pairwise([0, *ends])]


def _check_build_order(solution: Solution, tables: Any) -> Disassembly:
    """Return the disassembly that undoes it. Its groups may be built in any order."""
    steps, relabelled = list(map(_step, _tables(tables, "build_order"))), _Relabeller(solution)
    undone = [relabelled(step.undoes) for step in reversed(steps) if step.undoes]
    check_disassembly(solution, disassembly := Disassembly(tuple(undone)))
    own = _by_group(build_order(disassembly, solution.labels()))
    if _by_group(map(relabelled, steps)) != own:
        raise WrongAnswer("its build_order starts or joins other groups than its moves make")
    _check_words("build_order", tables, steps)
    return disassembly


def _by_group(steps: Iterable[BuildStep]) -> Counter[tuple[object, ...]]:
    """Return what is done to each group, whose number matters only if it is 0."""
    done = defaultdict[int, list[object]](list)
    for step in steps:
        done[step.group].append((step.placements, step.labels, step.direction, step.distance))
    return Counter((group == 0, *each) for group, each in done.items())


def _check_words(key: str, tables: list[Document], steps: Iterable[object]) -> None:
    for number, (table, step) in enumerate(zip(tables, steps, strict=True), 1):
        if str(table.get("text", step)).split() != str(step).split():
            raise WrongAnswer(
                f"{key}, step {number}: its text is {quoted(table['text'])}, against its move"
            )


class _Relabeller:
    """Up to version 0.2, a copy of A was labelled A1 even beside a piece A1. Mend such steps."""

    def __init__(self, solution: Solution) -> None:
        copies, seen = Counter(each.piece for each in solution), Counter[str]()
        self._new: dict[tuple[int, str], str] = {}
        for number, (each, label) in enumerate(zip(solution, solution.labels(), strict=True)):
            seen[each.piece] += 1
            joint = "." if each.piece[-1].isdigit() else ""
            if copies[each.piece] > 1:
                self._new[number, f"{each.piece}{joint}{seen[each.piece]}"] = label

    def __call__(self, move: Move) -> Move:
        pairs = zip(move.placements, move.labels, strict=True)
        return replace(move, labels=tuple(self._new.get(pair, pair[1]) for pair in pairs))


def _relabelled(written: Disassembly, solution: Solution) -> Disassembly:
    return Disassembly(tuple(map(_Relabeller(solution), written.steps)))


def _tables(steps: Any, key: str) -> list[Document]:
    if not isinstance(steps, list):
        raise InputError(f"{key} must be a list of tables, not {quoted(steps)}")
    for number, step in enumerate(steps, 1):
        with located(f"{key}, step {number}"):
            _check_table(step, may_start=key == "build_order")
    return steps


def _check_table(step: Any, may_start: bool) -> None:
    check_keys(step, _REQUIRED, ("distance", "group", "text"))
    labels, placements, distance = step["pieces"], step["placements"], step.get("distance")
    if not isinstance(placements, list) or not all(map(is_whole, placements)):
        raise InputError(f"placements must be a list of numbers, not {quoted(placements)}")
    if not isinstance(labels, list) or not all(isinstance(each, str) for each in labels):
        raise InputError(f"pieces must be a list of names, not {quoted(labels)}")
    if len(labels) != len(placements):
        raise InputError("it names other pieces than it moves")
    if distance is not None and not is_whole(distance):
        raise InputError(f"distance must be a whole number or null, not {quoted(distance)}")
    if not is_whole(step.get("group", 0)):
        raise InputError(f"group must be a whole number, not {quoted(step['group'])}")
    if step["direction"] is not None:
        as_cell(step["direction"])
    elif distance is not None or not may_start:  # only a build starts with a step that is no move
        raise InputError("a move must have a direction")


def _slide(step: Document) -> Slide:
    distance = None if step.get("distance") is None else int(step["distance"])
    placements = tuple(map(int, step["placements"]))
    return Slide(placements, tuple(step["pieces"]), as_cell(step["direction"]), distance)


def _step(table: Document) -> BuildStep:
    undoes = None
    if table["direction"] is not None:
        slide = _slide(table)
        undoes = replace(slide, direction=opposite(slide.direction))
    placements = tuple(map(int, table["placements"]))
    return BuildStep(placements, tuple(table["pieces"]), int(table.get("group", 0)), undoes)
