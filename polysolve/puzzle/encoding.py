"""A puzzle as an exact cover.

The items are the free cells in sorted order, then the pieces, then perhaps a tally of *blanks*.
The options are the placements, then the blanks. A blank is an option that leaves one optional
cell empty; with blanks every cell is an exact item, and the empty ones can be counted.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.problem import UNBOUNDED, ExactCover, matrix_of, wrap
from polysolve.puzzle.fitting import fit_all
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.orientations import STRIDES, orientations_of
from polysolve.puzzle.parts import Placement


class Encoding:
    """The matrix of a puzzle, and the way back from its options to placements.

    A `tuned` matrix has the same solutions, but also says what the volumes imply.
    """

    def __init__(self, puzzle: Puzzle, tuned: bool = False) -> None:
        self.puzzle = puzzle
        taken = {cell for placement in puzzle.placed for cell in placement.cells}
        self.cells = sorted(puzzle.target.cells - taken)
        self.coordinates = np.array(self.cells, np.int64).reshape(-1, 3)
        self.optional = np.array([cell in puzzle.target.optional for cell in self.cells], np.bool_)
        self.sizes = np.array([len(piece.shape) for piece in puzzle.pieces])
        used = Counter(placement.piece for placement in puzzle.placed)
        self.least = np.array([max(p.least - used[p.name], 0) for p in puzzle.pieces])
        self.most = np.array(
            [UNBOUNDED if p.most is None else p.most - used[p.name] for p in puzzle.pieces]
        )
        self.orientations = orientations_of(puzzle.pieces, puzzle.moves)
        self.spots, items = fit_all(self.orientations, self.coordinates @ STRIDES, self._takes())
        self.placement_count = len(self.spots)
        self.orientation = self.spots // max(len(self.cells), 1)  # by placement
        self.piece = self.orientations.piece[self.orientation]  # by placement
        self._build_matrix(items, tuned)
        self._placements: dict[int, Placement] = {}

    def exact_cover(self) -> ExactCover:
        names = [*self.cells, *(piece.name for piece in self.puzzle.pieces), None]
        return wrap(self.matrix, names[: self.matrix.item_count])

    def placements(self) -> list[Placement]:
        return list(map(self.placement, range(self.placement_count)))

    def decode(self, options: Iterable[int]) -> tuple[Placement, ...]:
        """Return the placed pieces and the options' placements. Blanks and padding have none."""
        known, end = self._placements, self.placement_count
        chosen = [known.get(o) or self.placement(o) for o in sorted(options) if 0 <= o < end]
        return (*self.puzzle.placed, *chosen)

    def placement(self, option: int) -> Placement:
        starts, cells = self.matrix.starts, self.cells
        *items, piece_item = self.matrix.items[starts[option] : starts[option + 1]].tolist()
        piece = self.puzzle.pieces[piece_item - len(cells)]
        colours: tuple[int, ...] = ()
        if piece.colours:
            first = self.orientations.starts[self.orientation[option]]
            colours = tuple(self.orientations.colours[first : first + len(items)].tolist())
        placement = Placement(piece.name, tuple([cells[item] for item in items]), colours)
        self._placements[option] = placement
        return placement

    def orientation_of(self, placement: Placement) -> int:
        """Return the number of the orientation that a legal placement has."""
        starts, offsets, colours, pieces, _ = self.orientations
        piece = [piece.name for piece in self.puzzle.pieces].index(placement.piece)
        keys = np.array(placement.cells) @ STRIDES
        return next(
            int(number)
            for number in np.flatnonzero(pieces == piece)
            for cubes in [slice(starts[number], starts[number + 1])]
            if (offsets[cubes] == keys - keys[0]).all()
            and (colours[cubes] == (placement.colours or 0)).all()
        )

    def cell_orders(self) -> list[NDArray[np.intp]]:
        """Return the ways to number the cells axis by axis, those along the short side first."""
        extent = self.coordinates.max(axis=0, initial=-(2**31)) - self.coordinates.min(
            axis=0, initial=2**31
        )
        short_first = [axis for axis in np.argsort(extent, kind="stable") if extent[axis] > 0] or [
            0
        ]
        return [np.lexsort(self.coordinates.T[list(axes)]) for axes in permutations(short_first)]

    def _takes(self) -> NDArray[np.uint64]:
        """Return, for each cell, a mask of the colours that may lie on it."""
        colours = dict(self.puzzle.target.colours)
        masks = {0: 2**64 - 1}
        for colour in set(colours.values()):
            pairs = self.puzzle.colour_pairs
            masks[colour] = 1 + sum(1 << cube for cube, cell in pairs if cell == colour)
        return np.array([masks[colours.get(cell, 0)] for cell in self.cells], np.uint64)

    def _build_matrix(self, items: NDArray[np.int32], tuned: bool) -> None:
        cells = len(self.cells)
        lengths = self.sizes[self.piece] + 1
        least = np.concatenate((~self.optional, self.least))
        most = np.concatenate((np.ones(cells, np.int64), self.most))
        if (blanks := self._blank_bounds(tuned)) is not None:
            loose = np.flatnonzero(self.optional)
            pairs = np.column_stack((loose, np.full(len(loose), len(least))))
            items = np.concatenate((items, pairs.ravel()), dtype=np.int32)
            lengths = np.concatenate((lengths, np.full(len(loose), 2)))
            self.spots = np.concatenate((self.spots, len(self.orientations.piece) * cells + loose))
            least[loose] = 1
            least, most = np.append(least, blanks[0]), np.append(most, blanks[1])
        elif tuned and not self.optional.any() and self.sizes @ self.least == cells:
            # The volume leaves the last tallied piece no choice. If that piece is most of the
            # volume, its tally would prune next to nothing, and is not worth keeping.
            tallied = np.flatnonzero(self.most > 1)
            others_fixed = np.all((self.least == self.most) | (self.most > 1))
            if (
                len(tallied) == 1
                and others_fixed
                and 2 * (self.sizes * self.least)[tallied[0]] > cells
            ):
                least[cells + tallied], most[cells + tallied] = 0, UNBOUNDED
        self.matrix = matrix_of(lengths, items, least, most)

    def _blank_bounds(self, tuned: bool) -> tuple[int, int] | None:
        """Return how few and how many blanks there may be, or None to do without them."""
        loose, allowed = int(self.optional.sum()), self.puzzle.max_empty
        room = max(len(self.cells) - int(self.sizes @ self.least), 0)
        if allowed is not None and allowed < min(loose, room):
            return 0, allowed
        # A tight packing is pruned by counting its gaps; a roomy one would drown in blanks.
        return (0, room) if tuned and room < loose and room <= self.least.sum() else None
