"""From files, folders, globs and JSON Lines to puzzles, one at a time."""

import glob
import gzip
import logging
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from io import UnsupportedOperation
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from polysolve import inputs
from polysolve.base.errors import InputError, located, quoted
from polysolve.base.uses import PathLike, is_reserved, note_input, reserve
from polysolve.formats import files, jsonl
from polysolve.geometry.polycube import Polycube
from polysolve.inputs import PuzzleLike
from polysolve.model.lookup import is_built_in
from polysolve.model.parts import Target
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings
from polysolve.results.report import Entry

_HEAD_BYTES = 1 << 16
_OUR_OUTPUT = re.compile(
    rb'SQLite format 3|\{("kind": "\w+", )?"version": \d+, '
    rb'("shapes": \[|"name": .*?, "source": .*?, "verdict": )'
)


class _Unread(NamedTuple):
    source: str
    read: Callable[[], Puzzle]


def as_list(given: Any) -> Iterable[PuzzleLike] | Mapping[str, PuzzleLike]:
    """Take one puzzle or path for a list of one."""
    is_flat_array = isinstance(given, np.ndarray) and given.ndim == 2
    if is_flat_array or isinstance(given, str | os.PathLike | Puzzle | Target | Polycube):
        return [given]
    if not isinstance(given, Iterable):
        raise InputError(f"expected a list of puzzles, a folder or a glob, not {quoted(given)}")
    return given


class Sources:
    """The puzzles of a batch, in order. Those of a table take their keys as names.

    The pieces are read at once, and the puzzles lazily. Folders and globs pass over a file that
    has only those pieces, and what an earlier run of the command wrote.
    """

    def __init__(self, given: Any, settings: Settings) -> None:
        self._given, self._settings = as_list(given), settings
        # An iterator cannot be looked through in advance.
        self._listed = self._given if isinstance(self._given, list | tuple) else []
        if checkpoint := settings["checkpoint"]:
            reserve(checkpoint, "checkpoint")
        self._problem, of_pieces = inputs.share_problem(self._listed, settings)
        self._pieces = inputs.open_pieces(settings, of_pieces)
        self._only_pieces = _file_of_pieces_alone(settings["pieces"])
        self._note_inputs()

    def __iter__(self) -> Iterator[Entry]:
        note_once = cache(logging.getLogger("polysolve").info)
        for source, read in self._unread():
            try:
                puzzle = read()
                with located(source):
                    puzzle = inputs.changed(puzzle, self._pieces, self._settings, note_once)
            except InputError as error:
                yield Entry(source, error)
            else:
                yield Entry(source, puzzle)

    def size(self) -> int | None:
        """Count the entries without parsing them, unless an iterator or a pipe would be used up."""
        names = [each for each in self._listed if isinstance(each, str)]
        if not self._listed or any(
            name == jsonl.STANDARD_INPUT or _is_pipe(name) for name in names
        ):
            return None
        return sum(1 for _ in self._unread())

    def _note_inputs(self) -> None:
        """Make known every file that the names stand for, so that none is written over."""
        for name in (each for each in self._listed if isinstance(each, str)):
            for member in self._members(name):
                if member == jsonl.STANDARD_INPUT:
                    with suppress(UnsupportedOperation):
                        note_input(sys.stdin.fileno())
                elif not isinstance(member, _Unread):
                    note_input(member)

    def _unread(self) -> Iterator[_Unread]:
        if isinstance(self._given, Mapping):
            for key, given in self._given.items():
                yield _Unread(str(key), partial(self._open_as, str(key), given))
            return
        for number, given in enumerate(self._given, 1):
            if isinstance(given, str | os.PathLike):
                yield from chain.from_iterable(map(self._entries, self._members(given)))
            else:
                name = given.name if isinstance(given, Puzzle | Target | Polycube) else ""
                name = name or f"shape {number}"
                yield _Unread(name, partial(self._open_as, name, given))

    def _open(self, given: PuzzleLike) -> Puzzle:
        return inputs.as_a_puzzle(inputs.open_unchanged(given, self._problem, self._pieces), given)

    def _open_as(self, name: str, given: PuzzleLike) -> Puzzle:
        puzzle = self._open(given)
        return puzzle if puzzle.name == name else puzzle.replace(name=name)

    def _members(self, given: PathLike) -> Iterator[PathLike | _Unread]:
        """Yield the files of a folder or a glob, or any other name as it is, or a complaint."""
        name = os.fspath(given)
        try:
            if isinstance(given, str) and is_built_in(given):
                yield _Unread(name, partial(self._open, given))
            elif os.path.isdir(name):  # noqa: PTH112 (Path would raise on a long drawing)
                yield from self._all_of(_listed(name), f"{name}: the folder has no puzzle files")
            elif (matches := _matches(name)) is not None:
                yield from self._all_of(matches, f"{name}: no puzzle file matches")
            else:
                yield given
        except InputError as error:
            yield _Unread(name, partial(_raise, error))

    def _all_of(self, paths: Iterable[str], complaint: str) -> Iterator[PathLike | _Unread]:
        wanted = [path for path in paths if not self._is_passed_over(path)]
        if not wanted:
            raise InputError(complaint)
        for path in sorted(wanted, key=_natural_order):
            yield from self._members(Path(path))

    def _is_passed_over(self, path: str) -> bool:
        if self._only_pieces and os.path.realpath(path) == self._only_pieces:
            return True
        return is_reserved(path) and _is_earlier_output(path)

    def _entries(self, member: PathLike | _Unread) -> Iterator[_Unread]:
        if isinstance(member, _Unread):
            yield member
        elif not jsonl.is_json_lines(name := os.fspath(member)):
            yield _Unread(name, partial(self._open, member))
        else:
            try:
                yield from _lines(name)
            except InputError as error:
                yield _Unread(name, partial(_raise, error))


def _file_of_pieces_alone(pieces: object) -> str | None:
    """Return the real path of a file of pieces that has no target."""
    if not inputs.is_file(pieces):
        return None
    try:
        inputs.open_puzzle(pieces, {"problem": 1})
    except InputError:
        return os.path.realpath(pieces)
    return None


def _is_earlier_output(path: str) -> bool:
    """Say whether a file is empty, or begins as a batch's report or a checkpoint does."""
    opener = gzip.open if path.lower().endswith(".gz") else open
    try:
        with opener(path, "rb") as file:
            head = file.read(_HEAD_BYTES)
    except (OSError, EOFError, zlib.error):
        return False
    return not head or bool(_OUR_OUTPUT.match(head))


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
            if _is_puzzle_file(str(path)):
                yield str(path)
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
