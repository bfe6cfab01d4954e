"""Puzzles by name: a built-in puzzle or shape, a box, or a drawing. Nothing here opens a file."""

from polysolve.base.errors import unknown
from polysolve.geometry.drawing.marks import box_name, is_name
from polysolve.geometry.polycube import Polycube
from polysolve.model import catalogue
from polysolve.model.parts import ShapeLike, Target
from polysolve.model.puzzle import Puzzle

SHAPE_CLASSES = ("flat", "two-high", "3D")


def as_puzzle(given: Puzzle | Target | ShapeLike) -> Puzzle:
    """Return the puzzle that `given` is or names. A bare shape gets the 60-cube set."""
    if isinstance(given, str) and is_name(given):
        return _look_up(given)
    return given if isinstance(given, Puzzle) else Puzzle(catalogue.DEFAULT_SET, given)


def is_built_in(name: str, sections: tuple[str, ...] = ("puzzles", "shapes")) -> bool:
    key = catalogue.key(name)
    return bool(box_name(name)) or any(key in catalogue.section(each) for each in sections)


def shape_class(shape: Polycube) -> str:
    """Class a shape by its height when laid on its broadest side."""
    return SHAPE_CLASSES[min(*shape.size, 3) - 1]


def _look_up(name: str) -> Puzzle:
    key = catalogue.key(name)
    puzzles, shapes = catalogue.section("puzzles"), catalogue.section("shapes")
    if key in puzzles:
        return Puzzle(**{k: value for k, value in puzzles[key].items() if k != "about"}, name=key)
    if key in shapes:
        return Puzzle(catalogue.DEFAULT_SET, key)
    raise unknown("puzzle or shape", name, [*puzzles, *shapes])
