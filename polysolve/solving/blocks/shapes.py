"""A puzzle whose pieces are all boxes, told by their sides."""

from collections import Counter
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.geometry.cells import Cell, bounds
from polysolve.geometry.transforms import transforms_of
from polysolve.model.parts import Placement
from polysolve.model.positions import free_cells, names_positions
from polysolve.model.puzzle import Puzzle

SPARSEST = 8  # cells of the box round a target, for each that is free

Numbers = NDArray[np.int64]


class Blocks(NamedTuple):
    """A *form* is one way to turn a piece. Either every cell has to be filled, or none has.

    Many single cubes make a packing loose as well: they are its `filler`, and are put in last.
    """

    puzzle: Puzzle
    corner: Cell  # of the box round the free cells
    is_free: NDArray[np.bool_]  # by x, y and z from that corner
    is_loose: bool  # cells may stay empty
    filler: str | None
    sides: Numbers  # by form and axis
    piece: Numbers  # by form
    volume: Numbers  # by piece
    least: Numbers  # by piece
    most: Numbers  # by piece

    @property
    def entries(self) -> int:
        """About how many entries a matrix of all placements would have."""
        places = (np.array(self.is_free.shape) - self.sides + 1).prod(axis=1)
        return int(places @ self.volume[self.piece])

    def completed(self, placements: list[Placement]) -> list[Placement]:
        """Add the filler's copies to a packing of the other pieces."""
        if self.filler is None:
            return placements
        empty = set(free_cells(self.puzzle)).difference(*(each.cells for each in placements))
        return placements + [Placement(self.filler, (cell,)) for cell in sorted(empty)]

    def placement(self, form: int, offset: Numbers) -> Placement:
        low = offset + self.corner
        spans = map(range, low.tolist(), (low + self.sides[form]).tolist())
        cells = tuple((x, y, z) for x, y, z in product(*spans))
        return Placement(self.puzzle.pieces[self.piece[form]].name, cells)


def blocks_of(puzzle: Puzzle) -> Blocks | None:
    """Return None unless the pieces are plain boxes, and the only rule is to fit them in."""
    if any(piece.colours or len(piece.shape) < prod(piece.shape.size) for piece in puzzle.pieces):
        return None
    cells = free_cells(puzzle)
    if names_positions(puzzle) or not cells:
        return None
    low, high = bounds(cells)
    size = np.subtract(high, low) + 1
    placed = Counter(placement.piece for placement in puzzle.placed)
    used = np.array([placed[piece.name] for piece in puzzle.pieces])
    volume = np.array([len(piece.shape) for piece in puzzle.pieces])
    least = np.maximum(_counts([piece.least for piece in puzzle.pieces], len(cells)) - used, 0)
    most = _counts([piece.most for piece in puzzle.pieces], len(puzzle.target)) - used
    optional = len(puzzle.target.optional.intersection(cells))
    is_tight = not optional or puzzle.max_empty == 0 or volume @ least >= len(cells)
    may_all_be_left = puzzle.max_empty is None or puzzle.max_empty >= len(cells) - volume @ least
    is_loose = not is_tight and optional == len(cells) and may_all_be_left
    if not (is_tight or is_loose) or size.prod() > SPARSEST * len(cells):
        return None
    filler = None
    if is_tight and (cube := _filler(volume, least, most, len(cells))) is not None:
        filler, is_loose, least[cube] = puzzle.pieces[cube].name, True, 0
    most = least if is_loose else most  # a loose packing needs no further copy
    forms = [
        (number, *sides)
        for number, piece in enumerate(puzzle.pieces)
        for sides in _turns(piece.shape.size, puzzle.moves)
        if most[number] and (sides <= size).all()
    ]
    if not forms:
        return None
    is_free = np.zeros(size, np.bool_)
    is_free[tuple(np.subtract(cells, low).T)] = True
    piece, sides = np.array(forms)[:, 0], np.array(forms)[:, 1:]
    return Blocks(puzzle, low, is_free, bool(is_loose), filler, sides, piece, volume, least, most)


def _filler(volume: Numbers, least: Numbers, most: Numbers, cells: int) -> int | None:
    """Return a single cube that fills all the room that the other pieces leave, if that is much."""
    cube = int(volume.argmin())
    room = cells - (volume @ least - least[cube])
    is_filler = volume[cube] == 1 and least[cube] <= room <= most[cube]
    return cube if is_filler and room >= volume.max() // 4 > 1 else None


def _counts(counts: list[int] | list[int | None], cells: int) -> Numbers:
    """Cap some counts at the least that so many cells cannot hold."""
    return np.array([cells + 1 if count is None else min(count, cells + 1) for count in counts])


def _turns(size: Cell, moves: str) -> list[tuple[int, ...]]:
    return sorted({tuple(map(abs, turn(size))) for turn in transforms_of(moves)})
