"""What a search for sets gives back, and how far it goes by default."""

from dataclasses import dataclass
from math import log10

import numpy as np

from polysolve.base.display import Gallery
from polysolve.base.words import counted
from polysolve.model.parts import Piece
from polysolve.model.positions import every_position
from polysolve.model.puzzle import Puzzle
from polysolve.results.counts import Estimate

LARGEST_PIECE = 8
DEFAULT_SIZES = range(1, 7)
DEFAULT_SETS = 30
DEFAULT_SECONDS = 45


@dataclass(frozen=True, slots=True)
class Design:
    """A set that keeps the promise, as a puzzle for each shape, with its raw solutions there."""

    puzzles: tuple[Puzzle, ...]
    solutions: tuple[Estimate, ...]

    def _repr_svg_(self) -> str | None:
        return self.puzzles[0]._repr_svg_()

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return self.puzzles[0].pieces

    @property
    def solutions_per_position(self) -> float:
        """The geometric mean over the shapes. The fewer, the harder the set."""
        pairs = zip(self.solutions, map(positions_in, self.puzzles), strict=True)
        return float(10 ** np.mean([log10(value / number) for (value, _), number in pairs]))


@dataclass(frozen=True, slots=True)
class NearMiss:
    """A set that has `solved` so many of the `positions` of all shapes, and where it `fails`."""

    puzzles: tuple[Puzzle, ...]
    solved: int
    positions: int
    fails: str

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return self.puzzles[0].pieces

    @property
    def summary(self) -> str:
        positions = counted(self.positions, "position")
        return f"the nearest miss solves {self.solved:,} of {positions}, and fails {self.fails}"


class Designs(Gallery[Design]):
    """The sets that keep the promise, the hardest first, and how far the search for them came."""

    tried = 0
    undecided = 0  # of those tried
    ruled_out = 0  # without being tried
    complete = False  # every set that the constraints allow was decided
    cause: str | None = None  # that rules out all
    nearest: NearMiss | None = None  # if there is no set, and no such cause

    @property
    def summary(self) -> str:
        return f"{len(self):,} of {counted(self.tried + self.ruled_out, 'set')} kept the promise"


def makes_promise(puzzle: Puzzle) -> bool:
    """Say whether a designed puzzle has positions. With none, it only has to be solvable."""
    return puzzle.open is not None or any(len(piece.shape) == 1 for piece in puzzle.pieces)


def positions_in(puzzle: Puzzle) -> int:
    return len(every_position(puzzle)[1]) if makes_promise(puzzle) else 1
