"""A disassembly as JSON: its `level`, its `steps`, and those run backwards as a `build_order`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from polysolve.errors import InputError, WrongAnswer, located, quoted
from polysolve.geometry.cells import as_cell
from polysolve.puzzle.answers import Solution
from polysolve.puzzle.build_order import build_order
from polysolve.puzzle.documents import Document
from polysolve.puzzle.reading import check_keys
from polysolve.puzzle.slide_checker import check_disassembly
from polysolve.puzzle.slides import Disassembly, Slide, opposite
from polysolve.values import is_whole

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


def read_slides(steps: Any) -> Disassembly:
    """Read `steps`, whose words are not looked at. Only the checker can say if they are right."""
    return Disassembly(tuple(_slides(steps, "steps")))


def check_steps(solution: Solution, result: Mapping[str, Any]) -> None:
    """Replay the `steps` and the `build_order` of a result, which must have one of them."""
    if "build_order" in result:
        check_disassembly(solution, _read_build_order(result["build_order"]))
    if "build_order" not in result or result.keys() & {"level", "steps"}:
        check_disassembly(solution, disassembly := read_slides(result.get("steps")))
        if result.get("level", disassembly.level) != disassembly.level:
            raise WrongAnswer(f"its level is {quoted(result['level'])}, against its steps")


def _read_build_order(steps: Any) -> Disassembly:
    """Return the disassembly that undoes a `build_order`."""
    undone = reversed(_slides(steps, "build_order"))
    return Disassembly(tuple(replace(each, direction=opposite(each.direction)) for each in undone))


def _slides(steps: Any, key: str) -> list[Slide]:
    if not isinstance(steps, list):
        raise InputError(f"{key} must be a list of tables, not {quoted(steps)}")
    slides = []
    for number, step in enumerate(steps, 1):
        with located(f"{key}, step {number}"):
            check_keys(step, _REQUIRED, ("distance", "group", "text"))
            if step["direction"] is not None:  # a build starts with a step that moves nothing
                slides.append(_slide(step))
    return slides


def _slide(step: Document) -> Slide:
    labels, placements, distance = step["pieces"], step["placements"], step.get("distance")
    if not isinstance(placements, list) or not all(map(is_whole, placements)):
        raise InputError(f"placements must be a list of numbers, not {quoted(placements)}")
    if not isinstance(labels, list):
        raise InputError(f"pieces must be a list of names, not {quoted(labels)}")
    if distance is not None and not is_whole(distance):
        raise InputError(f"distance must be a whole number or null, not {quoted(distance)}")
    cells = None if distance is None else int(distance)
    return Slide(tuple(map(int, placements)), tuple(labels), as_cell(step["direction"]), cells)
