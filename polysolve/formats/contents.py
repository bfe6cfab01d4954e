"""What a format's reader is given, and the lists that readers and writers deal in."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from polysolve.base.errors import InputError, quoted
from polysolve.base.values import is_integer
from polysolve.checkers.solutions import position_of
from polysolve.model.parts import Piece, Placement
from polysolve.model.positions import names_positions
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import mover, without_promise
from polysolve.results.answers import Solution

NOT_A_PUZZLE = "a DLX file holds an exact cover with no shapes, which only solve and count take"
MOST_TITLES = 12  # in a message


class Contents(NamedTuple):
    """A file's decoded text, its name without the ending, and the problem asked for, from 1."""

    text: str
    name: str
    problem: int | None = None
    data: bytes = b""  # in place of the text, for a binary format
    pieces: "PieceSet | None" = None  # that are to replace its own

    def choose(self, titles: Sequence[str | None]) -> int:
        """Return the index of the problem asked for, or that of the first with a note."""
        if self.problem is None:
            if len(titles) > 1:
                note = "note: took the first problem; `problem=` picks one of %s"
                logging.getLogger("polysolve").warning(note, listed(titles))
            return 0
        if not is_integer(self.problem) or not 1 <= self.problem <= len(titles):
            raise InputError(
                f"there is no problem {quoted(self.problem)}; choose from {listed(titles)}"
            )
        return self.problem - 1

    def name_of(self, index: int, titles: Sequence[str | None]) -> str:
        """Name a problem by its title, or else after the file."""
        return titles[index] or self.name + (f" {index + 1}" if len(titles) > 1 else "")


class SolutionList(list[Solution]):
    """Solutions that are saved together."""


class PieceSet(NamedTuple):
    pieces: tuple[Piece, ...]
    moves: str = "rotate"
    puzzle: Puzzle | None = None  # if their file holds a whole one


def listed(titles: Sequence[str | None]) -> str:
    numbered = enumerate(titles[:MOST_TITLES], 1)
    shown = [f"{number} {quoted(title)}" if title else str(number) for number, title in numbered]
    return ", ".join(shown) + (", ..." if titles[MOST_TITLES:] else "")


def check_one_problem(problem: int | None) -> None:
    if problem not in (None, 1):
        raise InputError(f"there is no problem {quoted(problem)}; this holds only one")


def with_all_placed(puzzle: Puzzle, placements: Sequence[Placement]) -> Puzzle:
    if names_positions(puzzle) and mover(puzzle):  # which has no position once it is placed
        puzzle = without_promise(puzzle, position_of(puzzle, placements))
    return puzzle.replace(placed=placements)
