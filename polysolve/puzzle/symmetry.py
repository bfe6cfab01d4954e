"""The rotations and reflections of a target that keep its marks, colours and placed pieces."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.group import Group
from polysolve.geometry.transforms import ROTATIONS
from polysolve.puzzle.encoding import Encoding
from polysolve.puzzle.orientations import STRIDES, TURNED


@dataclass(frozen=True)
class Symmetry:
    """One symmetry of the target. A reflected piece becomes its mirror twin, if it has one."""

    encoding: Encoding
    cells: NDArray[np.intp]  # what each free cell becomes
    orientations: NDArray[np.int64]  # what each orientation, and last a blank, becomes; or -1
    pieces: NDArray[np.int64] | None  # what each piece becomes, if every solution has an image
    is_turn: bool  # a rotation, which swaps no piece for another

    def options(self, options: NDArray[np.intp] | None = None) -> NDArray[np.intp]:
        """Return what the given options, or all, become; -1 where there is no such option."""
        encoding, cells = self.encoding, len(self.cells)
        matrix, spots = encoding.matrix, encoding.spots
        if options is not None:
            matrix, spots = matrix.take(options), spots[options]
        moved = np.append(self.cells, np.full(matrix.item_count - cells, cells))[matrix.items]
        first_cells = np.minimum.reduceat(moved, matrix.starts[:-1])
        orientations = self.orientations[spots // max(cells, 1)]
        images = np.searchsorted(encoding.spots, orientations * cells + first_cells)
        return np.where(orientations < 0, -1, images)

    def items(self) -> NDArray[np.intp]:
        assert self.pieces is not None
        items = np.concatenate((self.cells, len(self.cells) + self.pieces))
        return np.append(items, np.arange(len(items), self.encoding.matrix.item_count))


def symmetries(encoding: Encoding) -> list[Symmetry]:
    """Return the symmetries that act differently on the options, the identity first."""
    used = np.flatnonzero(np.bincount(encoding.orientation, minlength=1))
    found: dict[bytes, Symmetry] = {}
    for number, cells in _cell_maps(encoding):
        image = encoding.orientations.image[number]
        action = cells.tobytes() + image[used].tobytes()
        if action in found or not _keeps_placed(encoding, number):
            continue
        pieces = encoding.orientations.piece
        before, after = pieces[used], np.append(pieces, -1)[image[used]]
        if -1 in after and encoding.least[list(set(before) - set(before[after >= 0]))].any():
            continue  # every solution has a piece whose image is no piece
        is_turn = number < len(ROTATIONS) and bool(((after == before) | (after < 0)).all())
        piece_map = _piece_map(encoding, before, after)
        found[action] = Symmetry(encoding, cells, np.append(image, len(image)), piece_map, is_turn)
    return list(found.values())


def group_of(found: list[Symmetry]) -> Group:
    """Return the symmetries under which every solution has an image, as they act on the matrix."""
    total = [each for each in found if each.pieces is not None]
    return Group(np.array([each.options() for each in total]), np.array([s.items() for s in total]))


def _cell_maps(encoding: Encoding) -> list[tuple[int, NDArray[np.intp]]]:
    """Return the number of each symmetry that keeps the marks, and what it does to free cells."""
    target, colours = encoding.puzzle.target, dict(encoding.puzzle.target.colours)
    placed = [cell for placement in encoding.puzzle.placed for cell in placement.cells]
    cells = [*encoding.cells, *placed]
    marks = np.array([4 * colours.get(cell, 0) + 2 * (cell in target.optional) for cell in cells])
    marks[len(encoding.cells) :] += 1
    keys = TURNED @ np.array(cells).T
    keys -= keys.min(axis=1, keepdims=True)
    order = np.argsort(keys, axis=1)
    keys = np.take_along_axis(keys, order, axis=1)
    kept = (keys == keys[0]).all(axis=1) & (marks[order] == marks[order[0]]).all(axis=1)
    numbers = np.flatnonzero(kept)
    maps = order[0][np.argsort(order[numbers], axis=1)][:, : len(encoding.cells)]
    return list(zip(numbers.tolist(), maps, strict=True))


def _keeps_placed(encoding: Encoding, number: int) -> bool:
    puzzle, orientations = encoding.puzzle, encoding.orientations
    if not puzzle.placed:
        return True
    target = np.array(list(puzzle.target.cells))
    slide = (target @ STRIDES).min() - (target @ TURNED[number]).min()
    before, after = set(), set()
    for placement in puzzle.placed:
        cells, orientation = np.array(placement.cells), encoding.orientation_of(placement)
        before.add((orientation, (cells @ STRIDES).min()))
        after.add((orientations.image[number, orientation], (cells @ TURNED[number]).min() + slide))
    return before == after


def _piece_map(
    encoding: Encoding, before: NDArray[np.int64], after: NDArray[np.int64]
) -> NDArray[np.int64] | None:
    """Return the permutation of pieces that takes `before` to `after` and keeps their counts."""
    pieces = np.arange(len(encoding.least))
    pieces[before] = after
    if -1 in after or (pieces[before] != after).any() or len(set(pieces.tolist())) < len(pieces):
        return None
    alike = (encoding.least[pieces] == encoding.least) & (encoding.most[pieces] == encoding.most)
    return pieces if alike.all() else None
