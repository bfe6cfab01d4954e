"""Load, save and convert puzzles, in the format that a file's ending names."""

import gzip
import logging
import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from polysolve.cover.problem import ExactCover
from polysolve.errors import InputError, located, quoted, unknown
from polysolve.formats import dlx, plain
from polysolve.formats.burrtools.reading import TAKING_APART, Book
from polysolve.formats.burrtools.writing import burrtools_text
from polysolve.formats.disk import PathLike, opened, read_text, write_atomically
from polysolve.formats.native import json_text, parse_json, parse_toml, toml_text
from polysolve.limits import MAX_BULK_BYTES, MAX_FILE_BYTES
from polysolve.puzzle.answers import Solution
from polysolve.puzzle.documents import puzzle_document, read_piece_set, read_puzzle
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.parts import Piece
from polysolve.puzzle.reading import lettered_pieces, read_pieces

BURRTOOLS = (".xmpuzzle", ".xml")  # written gzipped and plain; either is read either way
ENDINGS = (".toml", ".json", ".txt", ".dlx", *BURRTOOLS)
NOT_A_PUZZLE = "a DLX file holds an exact cover with no shapes, which only solve and count take"

_PARSERS = {".toml": parse_toml, ".json": parse_json}
_WRITERS = {".toml": toml_text, ".json": json_text}
_notes = logging.getLogger("polysolve")


def load(path: PathLike, problem: int | None = None) -> Puzzle | ExactCover:
    """Read a .toml, .json, .txt or .xmpuzzle file as a Puzzle, or a .dlx file as an ExactCover.

    `problem` picks one of a BurrTools file's problems, from 1. Without it the first is read,
    and a note on the logger "polysolve" names the others.
    """
    with located(path):
        ending = _ending_to_read(path)
        if ending in BURRTOOLS:
            book = _book(path)
            return book.puzzle(_chosen(book, problem))
        check_one_problem(problem)
        text = _text(path)
        if ending == ".dlx":
            return dlx.read_dlx(text)
        if ending == ".txt":
            return plain.read_plain(text, _name(path))
        return read_puzzle(_PARSERS[ending](text), _name(path))


def load_pieces(path: PathLike, problem: int | None = None) -> tuple[tuple[Piece, ...], str]:
    """Return the pieces of a file, which need have no target, and the moves that it gives them."""
    with located(path):
        ending = _ending_to_read(path)
        if ending in BURRTOOLS:
            book = _book(path)
            chosen = _chosen(book, problem) if len(book) else problem
            return read_pieces(book.pieces(chosen)), "rotate"
        if ending == ".dlx":
            raise InputError(NOT_A_PUZZLE)
        check_one_problem(problem)
        if ending == ".txt":
            return read_pieces(lettered_pieces(_text(path))), "rotate"
        return read_piece_set(_PARSERS[ending](_text(path)))


def stored_solutions(path: PathLike, problem: int | None = None) -> list[Solution]:
    """Return the solutions stored in a BurrTools file. One that fails the checker is an error."""
    with located(path):
        if ending_of(path) not in BURRTOOLS:
            raise InputError("only a BurrTools file stores solutions beside its puzzle")
        book = _book(path)
        return book.solutions(_chosen(book, problem))


def save(
    thing: Puzzle | ExactCover | Solution, path: PathLike, solutions: Iterable[Solution] = ()
) -> None:
    """Write a file, whole or not at all. What its format cannot hold is an InputError.

    A BurrTools file stores a Solution, or a Puzzle's `solutions`, for BurrTools to show. In TOML
    and JSON a Solution becomes its puzzle with every piece placed, and in .txt a grid of letters.
    """
    with located(path):
        text = _written(thing, ending_of(path), list(solutions))
    _write(path, text)


def convert_burrtools(source: PathLike, path: PathLike, problem: int | None) -> None:
    """Write a BurrTools file again in any format, and note what is left behind.

    Another BurrTools file takes all the problems and their solutions; other formats take one.
    """
    with located(source):
        book = _book(source)
        left = book.extras()
        numbers = range(1, max(len(book), 1) + 1) if problem is None else [problem]
        keeps_all = ending_of(path) in BURRTOOLS
        if len(numbers) > 1 and not keeps_all:
            raise InputError(
                f"{ending_of(path)} holds one problem; pick it with --problem: {book.contents()}"
            )
        problems = [(book.puzzle(n), book.solutions(n) if keeps_all else []) for n in numbers]
    if keeps_all:
        _write(path, burrtools_text(problems, book.palette, book.comment))
        left = [extra for extra in left if extra == TAKING_APART]
    else:
        save(problems[0][0], path)
    if left:
        _notes.warning("note: no part of the puzzle, and so not copied: %s", ", ".join(left))


def ending_of(path: PathLike) -> str:
    """Return the ending that names a file's format, looking past one that Notepad has added."""
    name = Path(path).name.lower()
    inner = Path(name.removesuffix(".txt")).suffix
    ending = inner if inner in ENDINGS else Path(name).suffix
    if ending not in ENDINGS:
        raise unknown("file ending", ending, ENDINGS)
    return ending


def check_one_problem(problem: int | None) -> None:
    if problem not in (None, 1):
        raise InputError(
            f"there is no problem {quoted(problem)}; only BurrTools files have several"
        )


def _ending_to_read(path: PathLike) -> str:
    with opened(path):  # that a file is missing says more than that its ending is strange
        return ending_of(path)


def _text(path: PathLike) -> str:
    text = read_text(
        path, MAX_FILE_BYTES if ending_of(path) in (*_PARSERS, ".txt") else MAX_BULK_BYTES
    )
    if not text.strip():
        raise InputError("the file is empty")
    # Text copied from a chat or a README comes in a code fence. Its lines keep their numbers.
    if fenced := re.fullmatch(r"(\s*)```\w* *(\n.*\n)```\s*", text, re.DOTALL):
        text = fenced[1] + fenced[2]
    return unicodedata.normalize("NFC", text)


def _name(path: PathLike) -> str:
    return os.fsencode(Path(path).stem).decode(errors="replace")


def _book(path: PathLike) -> Book:
    return Book(_text(path), _name(path))


def _chosen(book: Book, problem: int | None) -> int:
    if problem is None and len(book) > 1:
        _notes.warning("note: took problem 1 of %s; --problem N picks another", book.contents())
    return 1 if problem is None else problem


def _written(thing: Puzzle | ExactCover | Solution, ending: str, solutions: list[Solution]) -> str:
    if not isinstance(thing, Puzzle | ExactCover | Solution):
        raise InputError(f"expected a Puzzle, a Solution or an ExactCover, not {quoted(thing)}")
    if not all(isinstance(solution, Solution) for solution in solutions):
        raise InputError(f"expected a list of a puzzle's solutions, not {quoted(solutions)}")
    match thing:
        case ExactCover() if ending != ".dlx":
            raise InputError("an exact cover has no shapes, so only a .dlx file can hold it")
        case Puzzle() if ending in BURRTOOLS:
            return burrtools_text([(thing, solutions)])
        case Solution() if ending in BURRTOOLS:
            return burrtools_text([(thing.puzzle, [thing, *solutions])])
        case _ if solutions or (isinstance(thing, Solution) and ending == ".dlx"):
            raise InputError(
                f"a {ending} file cannot hold solutions beside a puzzle; write .xmpuzzle"
            )
        case ExactCover():
            return dlx.cover_text(thing)
        case Solution() if ending == ".txt":
            return plain.solution_text(thing)
        case Solution():
            return _written(thing.puzzle.replace(placed=thing.placements), ending, [])
    if ending == ".dlx":
        return dlx.puzzle_text(thing)
    return (
        plain.target_text(thing) if ending == ".txt" else _WRITERS[ending](puzzle_document(thing))
    )


def _write(path: PathLike, text: str) -> None:
    packed = ending_of(path) == ".xmpuzzle"
    write_atomically(path, gzip.compress(text.encode(), mtime=0) if packed else text)
