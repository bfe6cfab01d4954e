"""An exact cover of blocks on a coarse grid, which has a solution just if the puzzle has one.

Push every block toward the target's least corner until none can move. Each then begins, on every
axis, at a wall plus a sum of the blocks' sides. So the grid need be cut only there, and its size
no longer grows with that of the blocks.

A loose packing is then *tightened* by weights. If the cells weigh little more than the blocks must
cover, then a heavy cell cannot stay empty, and no placement can cover much more than it must.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import joined
from polysolve.base.deadline import check_time
from polysolve.base.errors import Unsuited
from polysolve.cover.problem import Matrix, matrix_of
from polysolve.model.parts import Placement
from polysolve.solving.blocks.shapes import Blocks, Numbers

MOST_ENTRIES = 1 << 22
MOST_SPACINGS = 6


class CoarseCover:
    """The items are the coarse cells, whether free or not, and then the pieces."""

    def __init__(self, blocks: Blocks) -> None:
        self._blocks, self._cuts = blocks, [_cuts(blocks, axis) for axis in range(3)]
        self._is_free = blocks.is_free[np.ix_(*[cuts[:-1] for cuts in self._cuts])]
        self._spans = [self._spans_of(sides) for sides in blocks.sides]
        cells = np.array([[(end - start).sum() for start, end in each] for each in self._spans])
        if cells.prod(axis=1).sum() > MOST_ENTRIES:
            raise Unsuited("the coarse grid is too fine")
        self.matrix, self._forms = self._every_option()
        options = self.matrix.option_count
        self.is_tightened = False
        for weights in self._weightings() if blocks.is_loose else ():
            self._tighten(weights)
        self.is_tightened |= self.matrix.option_count < options

    @property
    def is_coarser(self) -> bool:
        return self._is_free.size < self._blocks.is_free.size

    def placements(self, options: Iterable[int]) -> list[Placement]:
        return [self._placement(option) for option in options if option >= 0]

    def _placement(self, option: int) -> Placement:
        first = np.unravel_index(self.matrix.items[self.matrix.starts[option]], self._is_free.shape)
        offset = np.array([cuts[place] for cuts, place in zip(self._cuts, first, strict=True)])
        return self._blocks.placement(self._forms[option], offset)

    def _spans_of(self, sides: Numbers) -> list[tuple[Numbers, Numbers]]:
        """Return, for each axis, the first cuts and the last that a form can lie between."""
        spans = []
        for cuts, side in zip(self._cuts, sides, strict=True):
            starts = np.flatnonzero(np.isin(cuts + side, cuts))
            spans.append((starts, cuts.searchsorted(cuts[starts] + side)))
        return spans

    def _every_option(self) -> tuple[Matrix, Numbers]:
        blocks, is_free = self._blocks, self._is_free
        numbers = np.arange(is_free.size).reshape(is_free.shape)
        options, forms = [np.empty(0, np.int64)], []
        for form, spans in enumerate(self._spans):
            piece = [is_free.size + blocks.piece[form]]
            xs, ys, zs = (list(map(slice, starts, ends)) for starts, ends in spans)
            for x in xs:
                check_time()
                for box in [(x, y, z) for y in ys for z in zs if is_free[x, y, z].all()]:
                    options.append(np.append(numbers[box], piece))
                    forms.append(form)
        least = np.append(is_free & (not blocks.is_loose), blocks.least)
        most = np.append(np.ones_like(numbers), blocks.most)
        lengths = np.array([len(option) for option in options[1:]], np.int64)
        return matrix_of(lengths, joined(options), least, most), np.array(forms, np.int64)

    def _weightings(self) -> Iterator[Numbers]:
        """Count every kth plane, line or point of cells, where k is a side: no block slips by."""
        for spacing in np.unique(self._blocks.sides)[:MOST_SPACINGS]:
            for spaced in (3, 2, 1):
                total = np.zeros(self._is_free.shape, np.int64)
                for axes in combinations(range(3), spaced):
                    steps = [spacing if axis in axes else 1 for axis in range(3)]
                    counts = [_marks(*each) for each in zip(self._cuts, steps, strict=True)]
                    total += reduce(np.multiply.outer, counts)
                yield np.append(total * self._is_free, 0 * self._blocks.least)

    def _tighten(self, weights: Numbers) -> None:
        check_time()
        blocks, matrix = self._blocks, self.matrix
        covered, piece = matrix.option_sums(weights), blocks.piece[self._forms]
        lightest = np.full(len(blocks.least), weights.sum() + 1)
        np.minimum.at(lightest, piece, covered)
        slack = weights.sum() - lightest @ blocks.least
        is_needed: NDArray[np.bool_] = (weights > max(slack, 0)) & (matrix.least == 0)
        useful = np.flatnonzero(covered - lightest[piece] <= slack)
        self.is_tightened |= bool(is_needed.any())
        self.matrix = matrix.take(useful)._replace(least=matrix.least + is_needed)
        self._forms = self._forms[useful]


def _marks(cuts: Numbers, spacing: int) -> Numbers:
    """Count every so many cells between each cut and the next, or all on an axis too short."""
    return np.diff(cuts // (spacing if spacing <= cuts[-1] else 1))


def _cuts(blocks: Blocks, axis: int) -> Numbers:
    """Return the walls across an axis, and all that sums of sides lead to from those."""
    layers = np.moveaxis(blocks.is_free, axis, 0)
    is_wall = np.concatenate(([True], (layers[1:] != layers[:-1]).any(axis=(1, 2)), [True]))
    reached = int.from_bytes(np.packbits(is_wall, bitorder="little").tobytes(), "little")
    within = (1 << len(is_wall)) - 1
    for piece, copies in enumerate(blocks.most.tolist()):
        check_time()
        sides = set(blocks.sides[blocks.piece == piece, axis].tolist())
        for _ in range(min(copies, len(is_wall))):
            before = reached
            for side in sides:
                reached |= before << side & within
            if reached == before:
                break
    return np.array([place for place, bit in enumerate(f"{reached:b}"[::-1]) if bit == "1"])
