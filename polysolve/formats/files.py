"""Load, save and convert puzzles, in the format that a file's ending names."""

import gzip
import logging
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from polysolve.cover.problem import ExactCover
from polysolve.errors import InputError, located, quoted, unknown
from polysolve.formats import dlx, plain
from polysolve.formats.burrtools.reading import Book
from polysolve.formats.burrtools.writing import Problem, burrtools_text
from polysolve.formats.disk import PathLike, opened, read_text, write_atomically
from polysolve.formats.native import json_text, parse_json, parse_toml, toml_text
from polysolve.limits import MAX_BULK_BYTES, MAX_FILE_BYTES
from polysolve.puzzle.answers import Solution
from polysolve.puzzle.documents import puzzle_document, read_piece_set, read_puzzle
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.parts import Piece
from polysolve.puzzle.reading import lettered_pieces, read_pieces

Saveable = Puzzle | ExactCover | Solution | Sequence[Puzzle]

BURRTOOLS = (".xmpuzzle", ".xml")  # written gzipped and plain; either is read either way
ENDINGS = (".toml", ".json", ".txt", ".dlx", *BURRTOOLS)
NOT_A_PUZZLE = "a DLX file holds an exact cover with no shapes, which only solve and count take"

_NO_SHAPES = "an exact cover has no shapes, so only a .dlx file can hold it"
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


def moves_with(puzzle: Puzzle, of_pieces: str, note: Callable[[str], None]) -> str:
    """A set of pieces brings its moves along, unless the puzzle has chosen its own."""
    moves = of_pieces if puzzle.moves == "rotate" else puzzle.moves
    if of_pieces not in ("rotate", puzzle.moves):
        note(f"note: the pieces' file says moves = {of_pieces!r}; using {moves!r}")
    return moves


def stored_solutions(path: PathLike, problem: int | None = None) -> list[Solution]:
    """Return the solutions stored in a BurrTools file. One that fails the checker is an error."""
    with located(path):
        if ending_of(path) not in BURRTOOLS:
            raise InputError("only a BurrTools file stores solutions beside its puzzle")
        book = _book(path)
        return book.solutions(_chosen(book, problem))


def save(thing: Saveable, path: PathLike, solutions: Iterable[Solution] = ()) -> None:
    """Write a file, whole or not at all. What its format cannot hold is an InputError.

    A BurrTools file stores a Solution, or a Puzzle's `solutions`, for BurrTools to show, and
    takes a list of puzzles as its problems. In TOML and JSON a Solution becomes its puzzle with
    every piece placed, and in .txt a grid of letters.
    """
    with located(path):
        ending, stored = ending_of(path), list(solutions)
        if ending in BURRTOOLS:
            text = burrtools_text(_problems(thing, stored))
        elif stored:
            raise InputError(f"a {ending} file cannot hold a list of solutions; write .xmpuzzle")
        else:
            text = _written(thing, ending)
    _write(path, text)


def convert_burrtools(source: PathLike, path: PathLike, problem: int | None) -> None:
    """Copy a BurrTools file whole, or write one problem in another format and note what is left."""
    ending = ending_of(path)
    with located(source):
        book = _book(source)
        if ending not in BURRTOOLS and problem is None and len(book) > 1:
            raise InputError(
                f"{ending} holds one problem; pick it with --problem: {book.contents()}"
            )
        chosen = 1 if problem is None else problem
        result = book.text(problem) if ending in BURRTOOLS else book.puzzle(chosen)
    if isinstance(result, str):
        _write(path, result)
        return
    save(result, path)
    if extras := book.extras(chosen):
        _notes.warning("note: no part of the puzzle, and so not copied: %s", ", ".join(extras))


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
    try:
        return ending_of(path)
    except InputError:
        with opened(path):  # if the file is missing, that is the better thing to say
            raise


def _text(path: PathLike) -> str:
    is_bulky = ending_of(path) in (".dlx", *BURRTOOLS)
    text = read_text(path, MAX_BULK_BYTES if is_bulky else MAX_FILE_BYTES)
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
        _notes.warning("note: took the first problem; --problem picks one of %s", book.contents())
    return 1 if problem is None else problem


def _problems(thing: Saveable, solutions: list[Solution]) -> list[Problem]:
    if not all(isinstance(solution, Solution) for solution in solutions):
        raise InputError(f"expected a list of a puzzle's solutions, not {quoted(solutions)}")
    match thing:
        case Puzzle():
            return [(thing, solutions)]
        case Solution():
            return [(thing.puzzle, [thing, *solutions])]
        case ExactCover():
            raise InputError(_NO_SHAPES)
        case [_, *_] if all(isinstance(each, Puzzle) for each in thing):
            if any(solution.puzzle not in thing for solution in solutions):
                raise InputError("a solution belongs to none of the puzzles")
            return [(each, [s for s in solutions if s.puzzle == each]) for each in thing]
    raise InputError(f"expected a Puzzle, a Solution or a list of puzzles, not {quoted(thing)}")


def _written(thing: Saveable, ending: str) -> str:
    match thing, ending:
        case Puzzle() as puzzle, ".dlx":
            return dlx.puzzle_text(puzzle)
        case Puzzle() as puzzle, ".txt":
            return plain.target_text(puzzle)
        case Puzzle() as puzzle, _:
            return _WRITERS[ending](puzzle_document(puzzle))
        case ExactCover() as cover, ".dlx":
            return dlx.cover_text(cover)
        case ExactCover(), _:
            raise InputError(_NO_SHAPES)
        case Solution() as solution, ".txt":
            return plain.solution_text(solution)
        case Solution() as solution, ".toml" | ".json":
            return _written(solution.puzzle.replace(placed=solution.placements), ending)
    raise InputError(f"a {ending} file cannot hold this {type(thing).__name__}")


def _write(path: PathLike, text: str) -> None:
    packed = ending_of(path) == ".xmpuzzle"
    write_atomically(path, gzip.compress(text.encode(), mtime=0) if packed else text)
