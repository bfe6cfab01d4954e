"""Puzzles by name: a built-in puzzle or shape, a box, or a drawing."""

import re
from pathlib import PurePath

from polysolve.errors import InputError, quoted, unknown
from polysolve.geometry.drawing import is_name
from polysolve.geometry.polycube import Polycube
from polysolve.puzzle import catalogue
from polysolve.puzzle.model import PiecesLike, Puzzle
from polysolve.puzzle.parts import ShapeLike, Target

PuzzleLike = Puzzle | Target | ShapeLike
SHAPE_CLASSES = ("flat", "two-high", "3D")


def as_puzzle(given: PuzzleLike, pieces: PiecesLike | None = None) -> Puzzle:
    """Return the puzzle that `given` is or names. A bare shape gets the 60-cube set."""
    if isinstance(given, PurePath) or (
        isinstance(given, str)
        and re.search(r"\w\.[a-z]{3,}$", given)
        and not re.fullmatch(r"[xo./\s]*", given)
    ):
        raise InputError(f"{quoted(str(given))} looks like a file; read it with polysolve.load")
    if isinstance(given, str) and is_name(given):
        given = _look_up(given)
    if isinstance(given, Puzzle):
        return given if pieces is None else given.replace(pieces=pieces)
    return Puzzle(catalogue.DEFAULT_SET if pieces is None else pieces, given)


def shape_class(shape: Polycube) -> str:
    """Class a shape by its height when laid on its broadest side."""
    return SHAPE_CLASSES[min(*shape.size, 3) - 1]


def _look_up(name: str) -> Puzzle:
    key, puzzles, shapes = catalogue.key(name), *map(catalogue.section, ("puzzles", "shapes"))
    if key in puzzles:
        entry = puzzles[key]
        return Puzzle(entry["pieces"], entry["target"], name=key)
    if key in shapes:
        return Puzzle(catalogue.DEFAULT_SET, key)
    raise unknown("puzzle or shape", name, [*puzzles, *shapes])
