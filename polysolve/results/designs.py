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

LARGEST_PIECE = 6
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
        positions = (len(every_position(puzzle)[1]) for puzzle in self.puzzles)
        pairs = zip(self.solutions, positions, strict=True)
        return float(10 ** np.mean([log10(value / number) for (value, _), number in pairs]))


class Designs(Gallery[Design]):
    """The sets that keep the promise, the hardest first, and how far the search for them came."""

    tried = 0
    undecided = 0  # of those tried
    complete = False  # every set that the constraints allow was decided

    @property
    def summary(self) -> str:
        return f"{len(self):,} of {counted(self.tried, 'set')} kept the promise"
