"""Save anything to the kind of file that the name's ending asks for."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from polysolve.cover.problem import ExactCover
from polysolve.errors import InputError, located, quoted, unknown
from polysolve.formats import files
from polysolve.formats.disk import PathLike, write_atomically
from polysolve.geometry.polycube import Polycube
from polysolve.puzzle.answers import Report, Solution
from polysolve.puzzle.model import Puzzle
from polysolve.render.page import page
from polysolve.render.stl import CLEARANCE, CUBE_SIZE, stl
from polysolve.render.svg import svg

Saveable = Polycube | Puzzle | Solution | Report | Sequence[Report] | ExactCover

_KINDS: dict[type, str] = {
    Polycube: "a polycube",
    Puzzle: "a puzzle",
    Solution: "a solution",
    Report: "a report",
    ExactCover: "an exact cover",
}
_HOLDS: dict[str, tuple[type, ...]] = {
    ".svg": (Polycube, Puzzle, Solution, Report),
    ".html": (Solution, Report),
    ".stl": (Polycube, Puzzle, Solution),
    **dict.fromkeys(files.ENDINGS, (Puzzle, Solution)),
    ".dlx": (Puzzle, ExactCover),
}


def save(
    thing: Saveable,
    path: PathLike,
    solutions: Iterable[Solution] = (),
    *,
    cube_size: float = CUBE_SIZE,
    clearance: float = CLEARANCE,
) -> None:
    """Write a picture (.svg), a page (.html), pieces to print (.stl) or a puzzle file.

    `cube_size` and `clearance`, the gap between neighbouring pieces, are millimetres in an .stl.
    A BurrTools file stores a puzzle's `solutions` with it. The file is written whole or not at all.
    """
    with located(path):
        kind = _kind_of(thing)
    check_destination(kind, path)
    held: Any = thing  # of a kind that the ending holds
    renderers: dict[str, Callable[[Any], str | bytes]] = {
        ".svg": svg,
        ".html": page,
        ".stl": lambda each: stl(each, cube_size, clearance),
    }
    if render := renderers.get(_ending(path)):
        with located(path):
            if list(solutions):
                raise InputError("only a BurrTools file stores solutions beside its puzzle")
            content = render(held)
        write_atomically(path, content)
    else:
        files.save(held, path, solutions)


def check_destination(kind: type, path: PathLike) -> None:
    """Refuse now, before a long search, a file that `save` would refuse for a thing of `kind`."""
    ending = _ending(path)
    suitable = [each for each, kinds in _HOLDS.items() if kind in kinds]
    with located(path):
        if ending not in _HOLDS:
            raise unknown("file ending", ending, suitable)
        if ending not in suitable:
            raise InputError(f"{ending} cannot hold {_KINDS[kind]}; use {', '.join(suitable)}")
        if obstacle := _obstacle(Path(path)):
            raise InputError(f"cannot be written: {obstacle}")


def _obstacle(path: Path) -> str | None:
    try:
        if not path.parent.is_dir():
            return f"there is no folder {path.parent}"
        if path.is_dir():
            return "it is a folder"
    except OSError as error:
        return error.strerror
    return None if os.access(path.parent, os.W_OK) else f"the folder {path.parent} is read-only"


def _ending(path: PathLike) -> str:
    ending = Path(path).suffix.lower()
    return files.ending_of(path) if ending in files.ENDINGS else ending


def _kind_of(thing: object) -> type:
    if isinstance(thing, list | tuple) and all(isinstance(each, Report) for each in thing):
        return Report
    for kind in _KINDS:
        if isinstance(thing, kind):
            return kind
    raise InputError(
        f"cannot save {quoted(thing)}; give {', '.join(_KINDS.values())} or a list of reports"
    )
