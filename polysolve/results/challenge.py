"""A challenge: a puzzle with so many pieces placed in advance that one solution remains."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal, get_args

from polysolve.base.display import Shown
from polysolve.model.parts import Piece
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import cells_to_fill
from polysolve.results.answers import Solution

Grade = Literal["easy", "fair", "hard"]
GRADES: tuple[Grade, ...] = get_args(Grade)
DEFAULT_NUMBER = 12


@dataclass(frozen=True, slots=True, repr=False)
class Challenge(Shown):
    """A `puzzle` whose raw count is 1, and that `solution`. It prints with its placed pieces.

    `tries` measures the search that is left, and sets the `grade`. See docs/challenges.md.
    """

    puzzle: Puzzle
    grade: Grade
    solution: Solution
    tries: int
    comes_apart: bool | None = None  # True unless it is a tiling, or any assembly would do

    def __repr__(self) -> str:
        left = len(self.solution) - len(self.puzzle.placed)
        return f"<Challenge {self.puzzle.name!r}: {self.grade}, {left} to place>"

    def __str__(self) -> str:
        return str(Solution(self.puzzle, self.puzzle.placed))

    @property
    def cells_to_spare(self) -> int:
        """How many cells stay empty in the solution, other than those that are to stay open."""
        return cells_to_fill(self.puzzle) - sum(len(each.cells) for each in self.solution)

    @property
    def to_place(self) -> tuple[Piece, ...]:
        """The pieces that are not yet placed, with the counts that are left of them."""
        used = Counter(placement.piece for placement in self.puzzle.placed)
        return tuple(
            replace(
                piece,
                least=max(piece.least - used[piece.name], 0),
                most=piece.most and piece.most - used[piece.name],
            )
            for piece in self.puzzle.pieces
            if piece.most != used[piece.name]
        )
