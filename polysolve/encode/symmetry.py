"""The rotations and reflections of a target that keep its marks, colours, walls, placed pieces and
groups.

A symmetry gives each piece of a solution an image. If the piece may not be rotated or reflected
that way, it becomes its *twin*, the piece that may lie there; with no twin, the solution has no
image. A *turn* is a rotation under which no piece becomes another.
"""

from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import check_time, parts_of
from polysolve.base.memory import check_memory
from polysolve.cover.group import SymmetryGroup
from polysolve.cover.orbits import Orbits
from polysolve.cover.problem import Matrix
from polysolve.encode.encoding import Encoding
from polysolve.encode.orientations import STRIDES, TURNED
from polysolve.encode.placements import Numbers
from polysolve.geometry.cells import bounds, opposite, plus
from polysolve.geometry.transforms import ROTATIONS, SYMMETRIES, Transform
from polysolve.model.positions import names_positions
from polysolve.model.puzzle import Puzzle
from polysolve.native.bits import place_of
from polysolve.native.jit import helper, kernel
from polysolve.native.signatures import RowsOf

NO_IMAGE = -1


class Symmetry(NamedTuple):
    encoding: Encoding
    cells: NDArray[np.intp]  # what each free cell becomes
    orientations: NDArray[np.int64]  # what each orientation, then a blank and a marker, becomes
    pieces: NDArray[np.int64] | None  # each piece's twin, if every solution has an image
    quotas: list[int]  # what each quota of a promise becomes
    is_turn: bool
    chained: bool = False  # it serves a solution only where a chain of turns leads the same way

    def options(self, options: NDArray[np.intp] | None = None) -> NDArray[np.intp]:
        """Return what the given options, or all, become, or NO_IMAGE."""
        matrix, spots = self.encoding.matrix, self.encoding.spots
        cells, orientations = self.cells, self.orientations
        images = np.arange(matrix.option_count) if options is None else options.astype(np.int64)
        for part in parts_of(len(images), 8 + len(matrix.items) // (len(spots) + 1)):
            _map_all(matrix.starts, matrix.items, spots, cells, orientations, images[part])
        return images

    def items(self) -> NDArray[np.intp]:
        assert self.pieces is not None
        items = np.arange(self.encoding.matrix.item_count)
        own = np.concatenate((self.cells, len(self.cells) + self.pieces))
        first_quota = len(items) - len(self.quotas)
        items[: len(own)] = own
        items[first_quota:] = np.add(self.quotas, first_quota)
        return items


def symmetries(encoding: Encoding) -> list[Symmetry]:
    """Return the symmetries that move the free cells differently, the identity first."""
    found: dict[bytes, Symmetry] = {}
    for number, cells in _cell_maps(encoding):
        check_time()
        is_rotation = number < len(ROTATIONS)
        known = found.get(cells.tobytes())
        if (known and (known.is_turn or not is_rotation)) or not _keeps_placed(encoding, number):
            continue
        if not _keeps_walls(encoding.puzzle, SYMMETRIES[number]):
            continue
        quotas = _quota_map(encoding, cells)
        if quotas is None or (twins := _twins(encoding, number)) is None:
            continue
        image = encoding.orientations.image[number]
        pieces, swaps = twins
        is_turn = is_rotation and not swaps
        found[cells.tobytes()] = Symmetry(encoding, cells, image, pieces, quotas, is_turn)
    return list(found.values())


def turns_among(found: list[Symmetry]) -> list[Symmetry]:
    """Return the turns, and the other rotations that chains of turns amount to.

    Two turns can make a rotation that swaps pieces, though not those of a solution that has an
    image after each step. That rotation is kept for such solutions, with its swaps taken out.
    """
    turns = [each for each in found if each.is_turn]
    others = {each.cells.tobytes(): each for each in found if not each.is_turn}
    if not others:
        return turns
    kept = list(turns)
    for symmetry in kept:
        for turn in turns:
            if product := others.pop(turn.cells[symmetry.cells].tobytes(), None):
                piece_of = np.append(product.encoding.orientations.piece, [NO_IMAGE] * 2)
                image = product.orientations
                own = np.where(piece_of[image] == piece_of, image, NO_IMAGE)
                kept.append(product._replace(orientations=own, pieces=None, chained=True))
    return kept


def keeping_groups(found: list[Symmetry]) -> list[Symmetry]:
    """Return symmetries under which a solution's image comes apart just if the solution does.

    If some would put a piece in another group, keep only those that leave all pieces as they are.
    """
    encoding = found[0].encoding
    pieces = encoding.puzzle.pieces
    if not any(piece.group for piece in pieces):
        return found
    groups = [pieces[piece].group for piece in encoding.orientations.piece]
    if all(
        image == NO_IMAGE or groups[image] == group
        for each in found
        for group, image in zip(groups, each.orientations.tolist(), strict=False)
    ):
        return found
    unmoved = encoding.tables.unmoved
    return [each for each in found if each.pieces is not None and (each.pieces == unmoved).all()]


def group_of(found: list[Symmetry]) -> SymmetryGroup:
    """Return the symmetries under which every solution has an image, as they act on the matrix."""
    total = [each for each in found if each.pieces is not None]
    shape = len(total), total[0].encoding.matrix.option_count
    check_memory(16 * prod(shape), "its symmetries")
    options = np.empty(shape, np.intp)
    for row, symmetry in zip(options, total, strict=True):
        check_time()
        row[:] = symmetry.options()
    return SymmetryGroup(options, np.array([each.items() for each in total]))


def orbits_of(matrix: Matrix, group: SymmetryGroup, found: list[Symmetry]) -> Orbits:
    """Add to a symmetry group the symmetries under which only some solutions have an image."""
    found = sorted(found, key=lambda each: each.pieces is None)
    maps = np.vstack((group.options, *(each.options() for each in found[group.size :])))
    if not any(each.chained for each in found):
        return Orbits(matrix, maps, group.size)
    numbers = {each.cells.tobytes(): number for number, each in enumerate(found)}
    by_a_turn = np.zeros((len(found), len(found)), np.bool_)
    for start, symmetry in enumerate(found):
        ends = (turn.cells[symmetry.cells].tobytes() for turn in found if turn.is_turn)
        by_a_turn[[numbers[end] for end in ends if end in numbers], start] = True
    return Orbits(matrix, maps, group.size, by_a_turn)


def _cell_maps(encoding: Encoding) -> list[tuple[int, NDArray[np.intp]]]:
    """Return the number of each symmetry that keeps the marks, and what it does to free cells."""
    target, free = encoding.puzzle.target, len(encoding.cells)
    placed = [cell for placement in encoding.puzzle.placed for cell in placement.cells]
    coordinates, keys = encoding.coordinates, encoding.keys
    if placed:
        coordinates = np.vstack((coordinates, placed))
        keys = np.sort(coordinates @ STRIDES)
    numbers = np.empty(len(TURNED), np.intp)
    maps = np.empty((len(TURNED), len(keys)), np.intp)
    kept = _match(coordinates, keys, TURNED, numbers, maps)
    numbers, maps = numbers[:kept], maps[:kept]
    if placed:
        maps = maps[0].argsort()[maps]
    if placed or target.colours or target.optional:
        colours = dict(target.colours)
        cells = [*encoding.cells, *placed]
        marks = np.array([4 * colours.get(c, 0) + 2 * (c in target.optional) for c in cells])
        marks[free:] += 1
        alike = (marks[maps] == marks).all(axis=1)
        numbers, maps = numbers[alike], maps[alike]
    return list(zip(numbers.tolist(), maps[:, :free], strict=True))


@helper
def image_of(
    starts: Numbers,
    items: NDArray[np.int32],
    spots: Numbers,
    cells: Numbers,
    orientations: Numbers,
    option: int,
) -> int:
    """Return the option whose spot is the image of this one's, or NO_IMAGE."""
    first, entry = len(cells), starts[option]
    while entry < starts[option + 1] and items[entry] < len(cells):
        first = min(first, cells[items[entry]])
        entry += 1
    return place_of(spots, orientations[spots[option] // len(cells)] * len(cells) + first)


@kernel
def _map_all(
    starts: Numbers,
    items: NDArray[np.int32],
    spots: Numbers,
    cells: Numbers,
    orientations: Numbers,
    options: Numbers,
) -> None:
    for number in range(len(options)):
        options[number] = image_of(starts, items, spots, cells, orientations, options[number])


@kernel
def _match(
    cells: RowsOf[Numbers],
    keys: Numbers,
    turned: RowsOf[Numbers],
    numbers: Numbers,
    maps: RowsOf[Numbers],
) -> int:
    """List the symmetries that keep some cells, and where each takes them among the `keys`."""
    kept = 0
    for number in range(len(turned)):
        image, least = maps[kept], 2**62
        for each in range(len(keys)):
            image[each] = 0
            for axis in range(3):
                image[each] += cells[each, axis] * turned[number, axis]
            least = min(least, image[each])
        for each in range(len(keys)):
            image[each] = place_of(keys, image[each] - least + keys[0])
            if image[each] < 0:
                break
        else:
            numbers[kept] = number
            kept += 1
    return kept


def _quota_map(encoding: Encoding, cells: NDArray[np.intp]) -> list[int] | None:
    """Return what each quota becomes, if every one becomes a quota."""
    if not names_positions(encoding.puzzle):
        return list(range(len(encoding.quotas)))
    numbers = {quota: number for number, quota in enumerate(encoding.quotas)}
    image = dict(zip(encoding.cells, [encoding.cells[n] for n in cells.tolist()], strict=True))
    images = [quota._replace(cells=frozenset(image[c] for c in quota.cells)) for quota in numbers]
    return [numbers[each] for each in images] if numbers.keys() >= set(images) else None


def _keeps_walls(puzzle: Puzzle, transform: Transform) -> bool:
    """Say whether a symmetry of the target takes the walls of its box to one another."""
    if not puzzle.walls:
        return True
    low, high = bounds(puzzle.target.cells)
    middle = plus(low, high)  # as a spot, which the symmetry leaves where it is
    slide = plus(middle, opposite(transform(middle)))
    return all(plus(transform(wall), slide) in puzzle.walls for wall in puzzle.walls)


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


def _twins(encoding: Encoding, symmetry: int) -> tuple[Numbers | None, bool] | None:
    """Return the pieces' map, and whether any becomes another. None if no solution has an image."""
    if encoding.orientations.keeps[symmetry]:
        return encoding.tables.unmoved, False
    piece_of, image = encoding.orientations.piece, encoding.orientations.image[symmetry]
    firsts = encoding.spots.searchsorted(np.arange(len(piece_of) + 1) * len(encoding.cells))
    used = firsts[1:] > firsts[:-1]
    twin = np.where(image[:-2] == NO_IMAGE, NO_IMAGE, piece_of[image[:-2]])  # by orientation
    pieces, twins = piece_of[used].tolist(), twin[used].tolist()
    pairs = set(zip(pieces, twins, strict=True))
    stranded = set(pieces) - {piece for piece, other in pairs if other != NO_IMAGE}
    if any(encoding.least[piece] for piece in stranded):
        return None
    playing = [pair for pair in pairs if encoding.tables.most[pair[0]]]
    for orientation in map(encoding.orientation_of, encoding.puzzle.placed):
        playing.append((piece_of[orientation], twin[orientation]))
    swaps = any(other not in (piece, NO_IMAGE) for piece, other in playing)
    return _piece_map(encoding, pairs), swaps


def _piece_map(encoding: Encoding, pairs: set[tuple[int, int]]) -> Numbers | None:
    """Return the permutation that takes the pieces to their twins, if one keeps their counts."""
    twin_of = {piece: piece for piece in range(len(encoding.least))} | dict(pairs)
    twins = list(twin_of.values())
    if not pairs <= twin_of.items() or set(twins) != twin_of.keys():
        return None
    bounds = list(zip(encoding.least.tolist(), encoding.most.tolist(), strict=True))
    return np.array(twins) if [bounds[twin] for twin in twins] == bounds else None
