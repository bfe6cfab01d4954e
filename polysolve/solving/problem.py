"""A puzzle or a bare exact cover, with all that the solvers want to know about its matrix."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.group import Group, no_symmetry
from polysolve.cover.orbits import Orbits
from polysolve.cover.problem import ExactCover, check_cover, unwrap
from polysolve.geometry.cells import Cell
from polysolve.puzzle.answers import Solution
from polysolve.puzzle.checker import Checker
from polysolve.puzzle.encoding import Encoding
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.symmetry import Symmetry, group_of, symmetries


class Problem:
    """`encoding` is None for a bare exact cover, which has no symmetries that we know of."""

    def __init__(self, source: Puzzle | ExactCover, rotations_only: bool = False) -> None:
        self.source, self._rotations_only = source, rotations_only
        self.encoding: Encoding | None = None
        if isinstance(source, ExactCover):
            self.matrix = unwrap(source)
        else:
            self.encoding = Encoding(source, tuned=True)
            self.matrix = self.encoding.matrix
            self._checker = Checker(source)

    def answer(self, options: Iterable[int]) -> Solution | tuple[int, ...]:
        """Return the solution that some options make, once the checker has accepted it."""
        if self.encoding is None:
            chosen = tuple(sorted(option for option in options if option >= 0))
            check_cover(self.matrix, chosen)
            return chosen
        placements = self.encoding.decode(options)
        self._checker.check(placements)
        return Solution(self.encoding.puzzle, placements)

    @cached_property
    def symmetries(self) -> list[Symmetry]:
        found = [] if self.encoding is None else symmetries(self.encoding)
        return [each for each in found if each.is_turn or not self._rotations_only]

    @cached_property
    def group(self) -> Group:
        return group_of(self.symmetries) if len(self.symmetries) > 1 else no_symmetry(self.matrix)

    @cached_property
    def orbits(self) -> Orbits:
        partial = [each.options() for each in self.symmetries if each.pieces is None]
        return Orbits(self.matrix, np.vstack((self.group.options, *partial)), self.group.size)

    @cached_property
    def orders(self) -> list[NDArray[np.intp]]:
        """Orders of the items for a sweep, the likeliest first."""
        if self.encoding is None:
            return [np.flatnonzero(self.matrix.most == 1)]
        return self.encoding.cell_orders()

    @cached_property
    def ease(self) -> NDArray[np.float64]:
        """By option: low for a large or awkward piece, which a search should place early."""
        if self.encoding is None:
            return -np.diff(self.matrix.starts).astype(np.float64)
        ease = np.array([_ease(piece.shape.cells) for piece in self.encoding.puzzle.pieces])
        blanks = self.matrix.option_count - self.encoding.placement_count
        return np.append(ease[self.encoding.piece], np.zeros(blanks))


def _ease(cells: frozenset[Cell]) -> float:
    """Return minus the surface area, which grows with both size and sprawl."""
    joints = sum(
        ((x + 1, y, z) in cells) + ((x, y + 1, z) in cells) + ((x, y, z + 1) in cells)
        for x, y, z in cells
    )
    return float(2 * joints - 6 * len(cells))
