"""From any argument, in Python or on the command line, to a puzzle or an exact cover."""

import logging
import os
import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, TypeGuard, TypeVar

from polysolve.base.errors import InputError, located
from polysolve.base.uses import PathLike
from polysolve.cover.problem import ExactCover
from polysolve.cover.subject import Subject
from polysolve.formats import files
from polysolve.formats.contents import NOT_A_PUZZLE, PieceSet, check_one_problem
from polysolve.model.lookup import as_puzzle, is_built_in
from polysolve.model.opening import At, Named
from polysolve.model.parts import ShapeLike, Target
from polysolve.model.puzzle import PiecesLike, Puzzle
from polysolve.model.reading import read_pieces
from polysolve.model.single import fixed_at

PuzzleLike = Puzzle | Target | ShapeLike | PathLike
Pieces = PiecesLike | PathLike | None
Opening = int | Iterable[Named] | None
Opened = TypeVar("Opened")

# An ending or a folder that is spelt like a word, and so unlike the marks of a drawing.
_LIKE_A_PATH = re.compile(r"[\w-]\.(?![xo]+$)[a-z]{2,}$|([a-z])(?!\1)([a-z])(?!\1|\2)[a-z]{2}.*/")
_notes = logging.getLogger("polysolve")


class Amendment(NamedTuple):
    """What the caller says of a puzzle's promise, in place of what the puzzle says."""

    open: Opening = None
    moving: str | None = None
    at: At = None

    def applied_to(self, puzzle: Puzzle) -> Puzzle:
        given = {"open": self.open, "moving": self.moving}
        if changes := {key: value for key, value in given.items() if value is not None}:
            puzzle = puzzle.replace(**changes)
        return puzzle if self.at is None else fixed_at(puzzle, self.at)

    def __bool__(self) -> bool:
        return any(each is not None for each in self)


AS_IT_IS = Amendment()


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


def open_subject(
    given: PuzzleLike | ExactCover,
    pieces: Pieces = None,
    problem: int | None = None,
    amendment: Amendment = AS_IT_IS,
) -> Subject:
    """Open a puzzle or an exact cover, and put `pieces` in place of a puzzle's own."""
    problem, of_pieces = share_problem([given], pieces, problem)
    subject = _open(given, partial(files.load, problem=problem), partial(_spelt_out, problem))
    if isinstance(subject, Puzzle):
        return amended(subject, open_pieces(pieces, of_pieces), amendment, _notes.info)
    place = f"{given}: " if is_file(given) else ""
    if pieces is not None:
        raise InputError(f"{place}an exact cover has no pieces for `pieces=` to replace")
    if amendment:
        raise InputError(f"{place}an exact cover has no cells for `open=`, `moving=` or `at=`")
    return subject


def open_puzzle(
    given: PuzzleLike | ExactCover,
    pieces: Pieces = None,
    problem: int | None = None,
    amendment: Amendment = AS_IT_IS,
) -> Puzzle:
    if isinstance(subject := open_subject(given, pieces, problem, amendment), Puzzle):
        return subject
    if is_file(given):
        raise InputError(f"{given}: {NOT_A_PUZZLE}")
    raise InputError("this needs a puzzle; a bare exact cover has no pieces or cells")


def open_pieces(given: Pieces, problem: int | None = None) -> PieceSet | None:
    if given is None:
        return None
    from_file = partial(files.load_pieces, problem=problem)
    return _open(given, from_file, lambda spelt: PieceSet(read_pieces(spelt)))


def amended(
    puzzle: Puzzle, given: PieceSet | None, amendment: Amendment, note: Callable[[str], None]
) -> Puzzle:
    """A set of pieces brings its moves along, unless the puzzle has chosen its own."""
    if given is not None:
        moves = given.moves if puzzle.moves == "rotate" else puzzle.moves
        if given.moves not in ("rotate", puzzle.moves):
            note(f"note: the pieces' file says moves = {given.moves!r}; using {moves!r}")
        moving = None if amendment.moving else puzzle.moving
        puzzle = puzzle.replace(pieces=given.pieces, moves=moves, moving=moving)
    return amendment.applied_to(puzzle)


def share_problem(
    puzzles: Iterable[object], pieces: Pieces, problem: int | None
) -> tuple[int | None, int | None]:
    """Return the puzzles' problem and the pieces'. It is theirs if only they can have several."""

    def can_pick(given: object) -> bool:
        return is_file(given) and files.may_hold_several(given)

    if problem is not None and can_pick(pieces) and not any(map(can_pick, puzzles)):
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
