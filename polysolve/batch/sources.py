"""From files, folders, globs and JSON Lines to puzzles, one at a time."""

import glob
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from polysolve import inputs
from polysolve.errors import InputError, located, quoted
from polysolve.formats import files, jsonl
from polysolve.formats.contents import PieceSet
from polysolve.formats.disk import PathLike
from polysolve.geometry.polycube import Polycube
from polysolve.inputs import AS_IT_IS, Amendment, PuzzleLike
from polysolve.puzzle.lookup import is_built_in
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.parts import Target


class Entry(NamedTuple):
    """A puzzle, or the error met in reading it, with the file, line or name that it came from."""

    source: str
    puzzle: Puzzle | InputError


class _Unread(NamedTuple):
    source: str
    read: Callable[[], Puzzle]


def as_list(given: Any) -> Iterable[PuzzleLike]:
    """Take one puzzle or path for a list of one."""
    if isinstance(given, str | os.PathLike | Puzzle | Target | Polycube):
        return [given]
    if not isinstance(given, Iterable):
        raise InputError(f"expected a list of puzzles, a folder or a glob, not {quoted(given)}")
    return given


@dataclass(frozen=True)
class Sources:
    """The puzzles of a batch, in order. Files among `ours` are passed over in folders and globs."""

    given: Iterable[PuzzleLike]
    pieces: PieceSet | None = None
    problem: int | None = None
    ours: tuple[PathLike, ...] = ()
    amendment: Amendment = AS_IT_IS

    def __iter__(self) -> Iterator[Entry]:
        note_once = cache(logging.getLogger("polysolve").info)
        for source, read in self._unread():
            try:
                puzzle = read()
                with located(source):
                    puzzle = inputs.amended(puzzle, self.pieces, self.amendment, note_once)
            except InputError as error:
                yield Entry(source, error)
            else:
                yield Entry(source, puzzle)

    def size(self) -> int | None:
        """Count the entries of a list without parsing them, unless a pipe would be used up."""
        names = [each for each in self.given if isinstance(each, str)]
        if any(name == jsonl.STANDARD_INPUT or _is_pipe(name) for name in names):
            return None
        return sum(1 for _ in self._unread())

    def _unread(self) -> Iterator[_Unread]:
        for number, given in enumerate(self.given, 1):
            if isinstance(given, str | os.PathLike):
                yield from self._expand(given)
            else:
                name = given.name if isinstance(given, Puzzle | Target | Polycube) else ""
                yield self._one(name or f"shape {number}", given)

    def _one(self, source: str, given: PuzzleLike) -> _Unread:
        return _Unread(source, partial(inputs.open_puzzle, given, problem=self.problem))

    def _expand(self, given: PathLike) -> Iterator[_Unread]:
        name = os.fspath(given)
        try:
            if isinstance(given, str) and is_built_in(given):
                yield self._one(name, given)
            elif os.path.isdir(name):  # noqa: PTH112 (Path would raise on a long drawing)
                yield from self._all_of(_listed(name), f"{name}: the folder has no puzzle files")
            elif (matches := _matches(name)) is not None:
                yield from self._all_of(matches, f"{name}: no puzzle file matches")
            elif jsonl.is_json_lines(name):
                yield from _lines(name)
            else:
                yield self._one(name, given)
        except InputError as error:
            yield _Unread(name, partial(_raise, error))

    def _all_of(self, paths: Iterable[str], complaint: str) -> Iterator[_Unread]:
        ours = set(map(os.path.realpath, self.ours))
        wanted = [path for path in paths if os.path.realpath(path) not in ours]
        if not wanted:
            raise InputError(complaint)
        for path in sorted(wanted, key=_natural_order):
            yield from self._expand(Path(path))


def _lines(name: str) -> Iterator[_Unread]:
    stem = os.fsencode(Path(name).name.split(".")[0]).decode(errors="replace")
    place, stem = ("stdin", "stdin") if name == jsonl.STANDARD_INPUT else (name, stem)

    def read(number: int, line: str) -> Puzzle:
        with located(f"{place}:{number}"):
            return jsonl.read_line(line, f"{stem}:{number}")

    with located(place):
        for number, line in jsonl.numbered_lines(name):
            yield _Unread(f"{place}:{number}", partial(read, number, line))


def _listed(folder: str) -> Iterator[str]:
    """Yield the puzzle files in and below a folder, and the folders that cannot be read."""
    try:
        inside = [each for each in Path(folder).iterdir() if not each.name.startswith(".")]
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}") from None
    for path in inside:
        if not os.path.isdir(path):  # noqa: PTH112
            yield from [str(path)] if _is_puzzle_file(str(path)) else []
        elif not os.access(path, os.R_OK):
            yield str(path)
        elif not path.is_symlink():  # which could lead in a circle
            yield from _listed(str(path))


def _matches(name: str) -> list[str] | None:
    """Return what a glob matches, or None if this is no glob: a drawing may hold ? and * too."""
    is_drawing = name != "*" and inputs.is_all_marks(name)
    if is_drawing or not glob.has_magic(name) or os.path.lexists(name):
        return None
    found = glob.glob(name, recursive=True)  # noqa: PTH207 (Path.glob takes no absolute pattern)
    if "**" in name:  # which has matched what the folders hold already
        return [path for path in found if _is_puzzle_file(path)]
    return [path for path in found if _is_puzzle_file(path) or Path(path).is_dir()]


def _is_puzzle_file(name: str) -> bool:
    return files.holds_a_puzzle(name) or jsonl.is_json_lines(name)


def _is_pipe(name: str) -> bool:
    return os.path.exists(name) and Path(name).is_fifo()  # noqa: PTH110


def _natural_order(path: str) -> tuple[list[str | int], str]:
    """Put shape2 before shape10."""
    parts = re.split(r"([0-9]+)", path.casefold())
    return [int(part) if turn % 2 else part for turn, part in enumerate(parts)], path


def _raise(error: InputError) -> Puzzle:
    raise error
