"""From any argument, in Python or on the command line, to a puzzle or an exact cover."""

import logging
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeGuard, TypeVar

from polysolve.base.errors import InputError, located
from polysolve.base.uses import PathLike
from polysolve.cover.exact_cover import ExactCover
from polysolve.cover.subject import Subject
from polysolve.formats import files
from polysolve.formats.contents import NOT_A_PUZZLE, PieceSet, check_one_problem
from polysolve.model.lookup import as_puzzle, is_built_in
from polysolve.model.parts import Placement, ShapeLike, Target
from polysolve.model.placed import box_as_drawn
from polysolve.model.positions import only_position
from polysolve.model.puzzle import PlacedLike, Puzzle
from polysolve.model.reading import read_pieces
from polysolve.model.single import fixed_at, without_promise
from polysolve.options import PuzzleOptions

PuzzleLike = Puzzle | Target | ShapeLike | PathLike
Opened = TypeVar("Opened")

# An ending or a folder that is spelt like a word, and so unlike the marks of a drawing.
_LIKE_A_PATH = re.compile(r"[\w-]\.(?![xo]+$)[a-z]{2,}$|([a-z])(?!\1)([a-z])(?!\1|\2)[a-z]{2}.*/")
_notes = logging.getLogger("polysolve")


def is_file(given: object) -> TypeGuard[PathLike]:
    """The one rule: a path object, a name with a format's ending, or a file that is there.

    A built-in name, a box or a drawing never means a file, even if one has that name.
    """
    if not isinstance(given, str):
        return isinstance(given, os.PathLike)
    if is_all_marks(given) or is_built_in(given, ("puzzles", "shapes", "sets")):
        return False
    # Path.is_file would raise on a grid of letters too long to be a file's name.
    return files.is_readable(given) or os.path.isfile(given)  # noqa: PTH113


def is_all_marks(text: str) -> bool:
    """Say whether a text has no letter or digit but the x and o that a drawing may use."""
    return not re.search(r"(?i)[^\W_xo]", text)


def open_subject(given: PuzzleLike | ExactCover, options: PuzzleOptions) -> Subject:
    """Open a puzzle or an exact cover, and make the changes that the options ask for."""
    if isinstance(given, Puzzle) and options.get("problem") is None:
        return changed(given, open_pieces(options), options)
    problem, of_pieces = share_problem([given], options)
    pieces = open_pieces(options, of_pieces)
    subject = open_unchanged(given, problem, pieces)
    if isinstance(subject, Puzzle):
        return changed(subject, pieces, options)
    place = f"{given}: " if is_file(given) else ""
    if options.get("pieces") is not None:
        raise InputError(f"{place}an exact cover has no pieces for `pieces=` to replace")
    if asks_for_changes(options):
        keywords = "`open=`, `moving=`, `placed=` or `at=`"
        raise InputError(f"{place}an exact cover has no cells for {keywords}")
    return subject


def open_puzzle(given: PuzzleLike | ExactCover, options: PuzzleOptions) -> Puzzle:
    return as_a_puzzle(open_subject(given, options), given)


def open_board(given: PuzzleLike, options: PuzzleOptions) -> tuple[Puzzle, Puzzle]:
    """Return a puzzle with only the pieces that may not move, and then with all of the board."""
    puzzle = open_puzzle(given, {**options, "placed": None, "at": None})
    board = options.get("placed")
    if board is None:
        puzzle, board = puzzle.replace(placed=()), puzzle.placed
    puzzle = changed(puzzle, None, {"at": options.get("at")})
    if puzzle.moving and only_position(puzzle):
        puzzle = without_promise(puzzle)
    whole = with_board(puzzle, board)
    return whole.replace(placed=puzzle.placed), whole


def open_unchanged(
    given: PuzzleLike | ExactCover, problem: int | None, pieces: PieceSet | None
) -> Subject:
    """Open what is given. The pieces that it will get tell a board from a shape in letters."""
    from_file = partial(files.load, problem=problem, pieces=pieces)
    return _open(given, from_file, partial(_spelt_out, problem))


def as_a_puzzle(subject: Subject, given: object) -> Puzzle:
    if isinstance(subject, Puzzle):
        return subject
    if is_file(given):
        raise InputError(f"{given}: {NOT_A_PUZZLE}")
    raise InputError("this needs a puzzle; a bare exact cover has no pieces or cells")


def open_pieces(options: PuzzleOptions, problem: int | None = None) -> PieceSet | None:
    if (given := options.get("pieces")) is None:
        return None
    from_file = partial(files.load_pieces, problem=problem)
    return _open(given, from_file, lambda spelt: PieceSet(read_pieces(spelt)))


def open_puzzle_or_set(given: PuzzleLike, options: PuzzleOptions) -> tuple[Puzzle, bool]:
    """Return a puzzle, and whether it has a target. One without stands for a set of pieces."""
    try:
        return open_puzzle(given, options), True
    except InputError as refusal:
        if asks_for_changes(options) or not isinstance(given, str | os.PathLike):
            raise
        try:
            own = open_pieces({"pieces": given}, options.get("problem"))
        except InputError:
            raise refusal from None
    assert own is not None
    pieces = [replace(piece, least=piece.least or int(piece.most != 0)) for piece in own.pieces]
    return Puzzle(pieces, "1x1", name=Path(given).stem), False


def with_board(puzzle: Puzzle, given: PlacedLike | PathLike) -> Puzzle:
    """Put a board's pieces in a puzzle. The board may also show those that are there already."""

    def on_it(placed: PlacedLike) -> Puzzle:
        try:
            return puzzle.replace(placed=placed)
        except InputError:
            if not (isinstance(placed, str) and (box := box_as_drawn(puzzle, placed))):
                raise
        return puzzle.replace(target=box, placed=placed)

    def from_file(path: PathLike) -> Puzzle:
        placed = files.load_board(path)
        with located(path):
            return on_it(placed)

    board = _open(given, from_file, on_it)
    there = {*puzzle.placed, Placement(puzzle.moving or "", only_position(puzzle) or ())}
    added = [placement for placement in board.placed if placement not in there]
    return board.replace(placed=[*puzzle.placed, *added])


def asks_for_changes(options: PuzzleOptions) -> bool:
    return any(options.get(key) is not None for key in ("pieces", "open", "moving", "at", "placed"))


def changed(
    puzzle: Puzzle,
    pieces: PieceSet | None,
    options: PuzzleOptions,
    note: Callable[[str], None] = _notes.info,
) -> Puzzle:
    """Give a puzzle other pieces, the options' promise in place of its own, and their board.

    A set of pieces brings its `moves` along, unless the puzzle has chosen its own.
    """
    changes = {key: options.get(key) for key in ("open", "moving") if options.get(key) is not None}
    if pieces is not None:
        moves = pieces.moves if puzzle.moves == "rotate" else puzzle.moves
        if pieces.moves not in ("rotate", puzzle.moves):
            note(f"note: the pieces' file says moves = {pieces.moves!r}; using {moves!r}")
        changes |= {"pieces": pieces.pieces, "moves": moves}
    if changes:
        puzzle = puzzle.replace(**changes)
    if options.get("at") is not None:
        puzzle = fixed_at(puzzle, options["at"])
    board = options.get("placed")
    return puzzle if board is None else with_board(puzzle, board)


def change_of(options: PuzzleOptions) -> Callable[[Puzzle], Puzzle] | None:
    """Return what the options do to a puzzle, or None if they leave it as it is."""
    if not asks_for_changes(options):
        return None
    return lambda puzzle: changed(puzzle, open_pieces(options), options)


def share_problem(
    puzzles: Iterable[object], options: PuzzleOptions
) -> tuple[int | None, int | None]:
    """Return the puzzles' problem and the pieces'. It is theirs if only they can have several."""

    def can_pick(given: object) -> bool:
        return is_file(given) and files.may_hold_several(given)

    problem = options.get("problem")
    if problem is not None and can_pick(options.get("pieces")) and not any(map(can_pick, puzzles)):
        return None, problem
    return problem, None


def _open(
    given: Any, from_file: Callable[[PathLike], Opened], spelt_out: Callable[[Any], Opened]
) -> Opened:
    if is_file(given):
        return from_file(given)
    try:
        return spelt_out(given)
    except InputError:
        meant_a_path = isinstance(given, str) and (
            _LIKE_A_PATH.search(given) or os.path.exists(given)  # noqa: PTH110
        )
        if not meant_a_path:
            raise
    return from_file(given)  # which fails too, but says the more useful thing


def _spelt_out(problem: int | None, given: Any) -> Subject:
    subject = given if isinstance(given, ExactCover) else as_puzzle(given)
    with located(given):
        check_one_problem(problem)
    return subject
