"""A puzzle as an exact cover.

The items are the free cells in sorted order, then the pieces, then perhaps a tally of *blanks*,
then the quotas of a promise. The options are the placements, then the blanks, then the *markers*.

A blank leaves one optional cell empty; with blanks every cell is an exact item, and the empty
ones can be counted. A marker puts one cell in the position: it covers that cell, the single cube
if that moves, and each quota that the cell counts toward.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, chain, count, permutations

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import entries_of, joined
from polysolve.base.deadline import parts_of
from polysolve.cover.exact_cover import ExactCover, wrap
from polysolve.cover.problem import UNBOUNDED, Matrix
from polysolve.cover.reduction import Branch
from polysolve.encode.orientations import STRIDES, tables_of
from polysolve.encode.placements import Numbers, Options, fit_all
from polysolve.geometry.cells import Cell
from polysolve.model.parts import Placement
from polysolve.model.positions import free_cells, names_positions, position_size, quotas_of
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import mover, single_cube
from polysolve.results.verdicts import PlacementTable

_START = Options(np.zeros(0, np.int64), np.zeros(1, np.int64), np.zeros(0, np.int32))


class Encoding:
    """The matrix of a puzzle, and the way back from its options to placements.

    A `tuned` matrix has the same solutions, but also says what the volumes imply. It has
    markers if the puzzle names its positions, or for the sake of a `promise`.
    """

    def __init__(self, puzzle: Puzzle, tuned: bool = False, promise: bool = False) -> None:
        self.puzzle = puzzle
        self.cells = free_cells(puzzle)
        self.single = single_cube(puzzle) if promise else None
        self.quotas = quotas_of(puzzle) if promise or names_positions(puzzle) else []
        if self.quotas and not promise:
            self.single = mover(puzzle)
        names = [piece.name for piece in puzzle.pieces]
        self.cube = names.index(self.single) if self.single else -1
        self.tables = tables = tables_of(puzzle.pieces, puzzle.moves)
        self.orientations, self.least, self.most = tables.orientations, tables.least, tables.most
        if puzzle.placed:
            placed = Counter(placement.piece for placement in puzzle.placed)
            used = np.array([placed[name] for name in names])
            self.least = np.maximum(tables.least - used, 0)
            self.most = np.where(tables.most == UNBOUNDED, UNBOUNDED, tables.most - used)
        self.coordinates = np.fromiter(chain.from_iterable(self.cells), np.int64).reshape(-1, 3)
        self.keys = self.coordinates @ STRIDES
        self.optional = np.zeros(len(self.cells), np.bool_)
        if puzzle.target.optional:
            self.optional[:] = [cell in puzzle.target.optional for cell in self.cells]
        self._options = fit_all(tables.orientations, self.keys, self._takes())
        self.placement_count = self._option_count()
        self._build_matrix(tuned)
        self._placements: dict[int, Placement] = {}

    @cached_property
    def numbers(self) -> dict[Cell, int]:
        return dict(zip(self.cells, count()))

    @cached_property
    def orientation(self) -> Numbers:
        """Each placement's orientation."""
        orientation: Numbers = self.spots[: self.placement_count] // max(len(self.cells), 1)
        return orientation

    @cached_property
    def piece(self) -> Numbers:
        """Each placement's piece."""
        return self.orientations.piece[self.orientation]

    @cached_property
    def marker(self) -> Numbers:
        """Each cell's marker, or -1."""
        return self._by_cell(self.first_marker, len(self.spots))

    @cached_property
    def filler(self) -> Numbers:
        """By cell: the placement of the single cube that its marker stands for, or -1."""
        if not self.single:
            return self._by_cell(0, 0)
        spots = self.tables.first[self.cube : self.cube + 2] * len(self.cells)
        return self._by_cell(*self.spots.searchsorted(spots).tolist())

    @cached_property
    def depth(self) -> int:
        """A bound on the placements and blanks of a solution."""
        room, depth = len(self.cells), self.first_marker - self.placement_count
        for size, most in sorted(zip(self.tables.sizes.tolist(), self.most.tolist(), strict=True)):
            copies = most if most * size < room else room // size
            room, depth = room - copies * size, depth + copies
        return min(depth, len(self.cells))

    def exact_cover(self) -> ExactCover:
        names = [*self.cells, *(piece.name for piece in self.puzzle.pieces), None]
        quotas = [("open", number) for number in range(1, len(self.quotas) + 1)]
        return wrap(self.matrix, [*names[: self.matrix.item_count - len(quotas)], *quotas])

    def without_skips(self) -> Matrix:
        """Return the matrix that also has the solutions at skipped positions."""
        most, first = self.matrix.most.copy(), self.matrix.item_count - len(self.quotas)
        most[first:][self.matrix.least[first:] == 0] = UNBOUNDED
        return self.matrix._replace(most=most)

    def branch_at(self, position: Iterable[int]) -> Branch:
        """Return the solutions at a position, whose cells are given by their numbers."""
        return Branch(chosen=tuple([int(self.marker[cell]) for cell in position]))

    def filled(self, options: Iterable[int]) -> list[int]:
        """Put the single cube, or nothing, in place of each marker, and drop any padding."""
        starts, items, first = self.matrix.starts, self.matrix.items, self.first_marker
        own = (o if o < first else int(self.filler[items[starts[o]]]) for o in options)
        return [option for option in own if option >= 0]

    def parted(self, rows: Numbers) -> tuple[Numbers, Numbers]:
        """Return the positions of some solutions, by cell numbers, and their placements or -1."""
        if self.placement_count == self.matrix.option_count:
            return np.empty((len(rows), 0), np.int64), rows
        is_marker = rows >= self.first_marker
        size = position_size(self.puzzle) if self.quotas else 0
        cells = self.matrix.items[self.matrix.starts[rows[is_marker]]].astype(np.int64)
        placements = np.where(rows < self.placement_count, rows, -1)
        if self.single:
            placements[is_marker] = self.filler[cells]
        return cells.reshape(len(rows), size), placements

    @cached_property
    def table(self) -> PlacementTable:
        starts, items = self.matrix.starts[: self.placement_count + 1], self.matrix.items
        colours = np.zeros(starts[-1] if self.tables.is_coloured else 0, np.int8)
        if len(colours):
            cubes = entries_of(self.orientations.starts, self.orientation)
            colours[items[: len(colours)] < len(self.cells)] = self.orientations.cubes(cubes)[1]
        return PlacementTable(starts, items, colours)

    def placements(self) -> list[Placement]:
        return list(map(self.placement, range(self.placement_count)))

    def decode(self, options: Iterable[int]) -> tuple[Placement, ...]:
        """Return the placed pieces and the options' placements. Blanks and padding have none."""
        known, end = self._placements, self.placement_count
        options = self.filled(options) if self.single else options
        chosen = [known.get(o) or self.placement(o) for o in sorted(options) if 0 <= o < end]
        return (*self.puzzle.placed, *chosen)

    def placement(self, option: int) -> Placement:
        self._placements[option] = self.table.placement(option, self.cells, self.puzzle.pieces)
        return self._placements[option]

    def option_of(self, placement: Placement) -> int:
        """Return the number of a legal placement."""
        spot = self.orientation_of(placement) * len(self.cells) + self.numbers[placement.cells[0]]
        return int(self.spots.searchsorted(spot))

    def orientation_of(self, placement: Placement) -> int:
        """Return the number of the orientation that a legal placement has."""
        starts, first = self.orientations.starts, self.tables.first
        piece = [piece.name for piece in self.puzzle.pieces].index(placement.piece)
        keys = np.array(placement.cells) @ STRIDES
        for number in range(first[piece], first[piece + 1]):
            offsets, colours = self.orientations.cubes(slice(starts[number], starts[number + 1]))
            if (offsets == keys - keys[0]).all() and (colours == (placement.colours or 0)).all():
                return number
        raise AssertionError(placement)

    def cell_orders(self) -> list[NDArray[np.intp]]:
        """Return the ways to number the cells axis by axis, those along the short side first."""
        extent = np.ptp(self.coordinates, axis=0) if self.cells else np.zeros(3)
        axes = [axis for axis in np.argsort(extent, kind="stable") if extent[axis] > 0] or [0]
        return [np.lexsort(self.coordinates.T[list(order)]) for order in permutations(axes)]

    def _takes(self) -> Numbers:
        """Return, for each cell, a mask of the colours that may lie on it."""
        colours = dict(self.puzzle.target.colours)
        if not colours:
            return np.frombuffer(bytearray(b"\xff" * 8 * len(self.cells)), np.int64)
        pairs, masks = self.puzzle.colour_pairs, {0: 2**64 - 1}
        for colour in set(colours.values()):
            masks[colour] = 1 + sum(1 << cube for cube, cell in pairs if cell == colour)
        takes = np.array([masks[colours.get(cell, 0)] for cell in self.cells], np.uint64)
        return takes.view(np.int64)

    def _build_matrix(self, tuned: bool) -> None:
        cells, puzzle, sizes = len(self.cells), self.puzzle, self.tables.sizes
        volume = cells - (position_size(puzzle) if self.quotas and not self.single else 0)
        least, most = [1] * cells + self.least.tolist(), [1] * cells + self.most.tolist()
        loose = np.flatnonzero(self.optional).tolist() if puzzle.target.optional else []
        if loose and (most_blanks := self._most_blanks(tuned, volume)) is not None:
            first_spot = len(self.orientations.piece) * cells
            self._add_options(_options(first_spot, [[cell, len(least)] for cell in loose]))
            least.append(0)
            most.append(most_blanks)
        elif loose:
            least[:cells] = (~self.optional).tolist()
        elif tuned and max(most) > 1 and sizes @ self.least == volume:
            # The volume leaves the last tallied piece no choice. If that piece is most of the
            # volume, its tally would prune next to nothing, and is not worth keeping.
            tallied, *others = np.flatnonzero(self.most > 1).tolist()
            others_fixed = np.all((self.least == self.most) | (self.most > 1))
            if not others and others_fixed and 2 * sizes[tallied] * self.least[tallied] > cells:
                least[cells + tallied], most[cells + tallied] = 0, UNBOUNDED
        self.first_marker = self._option_count()
        if self.quotas:
            self._add_options(self._markers(len(least)))
            least += [quota.least for quota in self.quotas]
            most += [quota.most for quota in self.quotas]
        self.spots, starts, items = map(joined, zip(_START, *self._options, strict=True))
        self._options = []
        amounts = np.empty(len(items), np.int32)
        for part in parts_of(len(items)):
            amounts[part] = 1
        self.matrix = Matrix(starts, items, amounts, *np.array([least, most], np.int64))

    def _by_cell(self, start: int, end: int) -> Numbers:
        """Return which of some options, of one cell each, lies on each cell."""
        if end - start == len(self.cells):
            return np.arange(start, end)
        options = np.full(len(self.cells), -1)
        options[self.spots[start:end] % len(self.cells)] = np.arange(start, end)
        return options

    def _option_count(self) -> int:
        return sum([len(part.spots) for part in self._options])

    def _add_options(self, new: Options) -> None:
        entries = sum([len(part.items) for part in self._options])
        self._options.append(Options(new.spots, new.ends + entries, new.items))

    def _markers(self, first_quota: int) -> Options:
        """Return an option for each cell of a position, unless its colour bars the cube."""
        cells = len(self.cells)
        barred = set[int]()
        if self.single and self.puzzle.pieces[self.cube].colours:
            [(_, colour)] = self.puzzle.pieces[self.cube].colours
            barred = set(np.flatnonzero(self._takes() >> colour & 1 == 0).tolist())
        quotas = [{self.numbers[cell] for cell in quota.cells} for quota in self.quotas]
        cube = [cells + self.cube] if self.single else []
        by_cell = {cell: [cell, *cube] for cell in sorted(set().union(*quotas) - barred)}
        for item, quota in enumerate(quotas, first_quota):
            for cell in quota - barred:
                by_cell[cell].append(item)
        return _options((len(self.orientations.piece) + 1) * cells, list(by_cell.values()))

    def _most_blanks(self, tuned: bool, volume: int) -> int | None:
        """Return how many blanks there may be, or None to do without them."""
        loose, allowed = int(self.optional.sum()), self.puzzle.max_empty
        room = max(volume - int(self.tables.sizes @ self.least), 0)
        if allowed is not None and allowed < min(loose, room):
            return allowed
        # A tight packing is pruned by counting its gaps; a roomy one would drown in blanks.
        return room if tuned and room < loose and room <= self.least.sum() else None


def _options(first_spot: int, options: list[list[int]]) -> Options:
    """Make blanks or markers, whose spots come as if each kind were one more orientation."""
    spots = np.array([first_spot + items[0] for items in options], np.int64)
    ends = np.fromiter(accumulate(map(len, options)), np.int64)
    return Options(spots, ends, np.fromiter(chain(*options), np.int32))
