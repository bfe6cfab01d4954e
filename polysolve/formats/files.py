"""Load and save anything, in the format that a file's ending names."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from polysolve.cover.problem import ExactCover
from polysolve.errors import InputError, located, quoted, unknown
from polysolve.formats.contents import NOT_A_PUZZLE, Contents, PieceSet, check_one_problem
from polysolve.formats.disk import PathLike, check_writable, opened, read_text, write_atomically
from polysolve.formats.registry import BY_ENDING, FORMATS, Format
from polysolve.geometry.polycube import Polycube
from polysolve.puzzle.answers import Solution, Verdict
from polysolve.puzzle.model import Puzzle, Subject
from polysolve.puzzle.report import Report

Saveable = Polycube | Puzzle | Solution | Verdict | Report | Sequence[Report] | ExactCover

_KINDS: dict[type, str] = {
    Polycube: "a polycube",
    Puzzle: "a puzzle",
    Solution: "a solution",
    Verdict: "a proof",
    Report: "a report",
    ExactCover: "an exact cover",
}
_ONLY_BURRTOOLS = "only a BurrTools file stores solutions beside its puzzle"


def load(path: PathLike, problem: int | None = None) -> Subject:
    """Read a .dlx file as an ExactCover, and any other format of docs/formats.md as a Puzzle.

    `problem` picks one of a file's problems, from 1. Without it the first is read, and a note on
    the logger "polysolve" names the others.
    """
    with located(path):
        kind, contents = read_file(path, problem)
        assert kind.read is not None
        return kind.read(contents)


def load_pieces(path: PathLike, problem: int | None = None) -> PieceSet:
    """Return the pieces of a file, which need have no target, and the moves that it gives them."""
    with located(path):
        kind, contents = read_file(path, problem)
        if kind.pieces:
            return kind.pieces(contents)
        if not (kind.shapes and kind.read and isinstance(puzzle := kind.read(contents), Puzzle)):
            raise InputError(NOT_A_PUZZLE)
        return PieceSet(puzzle.pieces, puzzle.moves)


def stored_solutions(path: PathLike, problem: int | None = None) -> list[Solution]:
    """Return the solutions stored in a BurrTools file. One that fails the checker is an error."""
    with located(path):
        if not (kind := format_of(path)) or not kind.solutions:
            raise InputError(_ONLY_BURRTOOLS)
        return kind.solutions(read_file(path, problem)[1])


def save(
    thing: Saveable, path: PathLike, solutions: Iterable[Solution] = (), **sizes: float
) -> None:
    """Write a file whole or not at all. A writer gets the keywords that its format takes."""
    keywords = {"solutions": list(solutions), **sizes}
    with located(path):
        held = _type_of(thing)
    kind = check_destination(held, path)
    with located(path):
        if keywords["solutions"] and "solutions" not in kind.takes:
            raise InputError(f"{kind.ending} cannot hold a list of solutions; {_ONLY_BURRTOOLS}")
        assert kind.write is not None
        content = kind.write(
            thing, **{name: keywords[name] for name in keywords.keys() & kind.takes}
        )
    write_atomically(path, content)


def check_destination(held: type, path: PathLike) -> Format:
    """Refuse now, before a long search, a file that `save` would refuse for such a thing."""
    suitable = [each.ending for each in FORMATS if held in each.holds]
    with located(path):
        if not (kind := format_of(path)):
            raise unknown("file ending", Path(path).suffix.lower(), suitable)
        if held not in kind.holds:
            why = "; an exact cover has no shapes" if held is ExactCover else ""
            raise InputError(
                f"{kind.ending} cannot hold {_KINDS[held]}; use {', '.join(suitable)}{why}"
            )
        check_writable(path)
    return kind


def format_of(path: PathLike) -> Format | None:
    """Go by the ending. Notepad may have added .txt to that of a puzzle file that we write."""
    name = Path(path).name.lower()
    inner = BY_ENDING.get(Path(name.removesuffix(".txt")).suffix)
    return inner if inner and inner.read and inner.write else BY_ENDING.get(Path(name).suffix)


def is_readable(path: PathLike) -> bool:
    return bool((kind := format_of(path)) and kind.read)


def holds_a_puzzle(path: PathLike) -> bool:
    return bool((kind := format_of(path)) and kind.read and kind.shapes)


def may_hold_several(path: PathLike) -> bool:
    """Say whether a file's format has room for several problems."""
    if (kind := format_of(path)) and kind.ending == ".txt":
        with suppress(InputError):
            kind = read_file(path)[0]
    return bool(kind and kind.several)


def read_file(path: PathLike, problem: int | None = None) -> tuple[Format, Contents]:
    """Return a file's format, which has a reader, and what that reader is to be given."""
    if not (kind := format_of(path)) or not kind.read:
        with opened(path):  # if the file is missing, that is the better thing to say
            readable = [each.ending for each in FORMATS if each.read]
            raise unknown("file ending", Path(path).suffix.lower(), readable)
    text = read_text(path, kind.limit)
    if not text.strip():
        raise InputError("the file is empty")
    # Text copied from a chat or a README comes in a code fence. Its lines keep their numbers.
    if fenced := re.fullmatch(r"(\s*)```\w* *(\n.*\n)```\s*", text, re.DOTALL):
        text = fenced[1] + fenced[2]
    if kind.ending == ".txt":
        kind = next((each for each in FORMATS if each.recognises and each.recognises(text)), kind)
    if not kind.several:
        check_one_problem(problem)
    name = os.fsencode(Path(path).stem).decode(errors="replace")
    return kind, Contents(unicodedata.normalize("NFC", text), name, problem)


def _type_of(thing: object) -> type:
    if isinstance(thing, list | tuple) and all(isinstance(each, Report) for each in thing):
        return Report
    for held in _KINDS:
        if isinstance(thing, held):
            return held
    raise InputError(
        f"cannot save {quoted(thing)}; give {', '.join(_KINDS.values())} or a list of reports"
    )
