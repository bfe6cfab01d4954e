"""The positions of a promise as arrays, and their orbits: found once, for verify and for counts."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import parts_of
from polysolve.encode.encoding import Encoding
from polysolve.encode.symmetry import image_of, keeping_groups, symmetries
from polysolve.model.opening import Cells
from polysolve.model.positions import every_position
from polysolve.model.puzzle import Puzzle
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf

NOWHERE = -1

Numbers = NDArray[np.int64]
Rows = NDArray[np.int32]


class Promise:
    """The claim that a puzzle can be solved at each of some positions, known by their numbers.

    A position is a row of *sites*, which number the cells that any position may have.
    `single` names the cube that takes a position. It is None if the cells stay empty.
    """

    def __init__(self, puzzle: Puzzle, buildable: bool = False) -> None:
        self.encoding = encoding = Encoding(puzzle, tuned=True, promise=True)
        self.puzzle, self.single = puzzle, encoding.single
        self.sites, self.rows = every_position(puzzle)
        self.size = int(self.rows.shape[1])  # cells of a position
        found = symmetries(encoding)
        if buildable:
            found = keeping_groups(found)
        self.symmetries = [each for each in found if each.pieces is not None]
        self.cell_maps = self._site_maps = np.array([each.cells for each in self.symmetries])
        self.cell_of = self.site_of = np.arange(len(self.sites))  # by site, and by cell
        if self.sites != encoding.cells:
            self.cell_of = np.array([encoding.numbers[cell] for cell in self.sites])
            self.site_of = np.full(len(encoding.cells), NOWHERE)
            self.site_of[self.cell_of] = np.arange(len(self.sites))
            self._site_maps = np.ascontiguousarray(self.site_of[self.cell_maps[:, self.cell_of]])
        self.orbit, self.leaders = self._orbits()

    def __len__(self) -> int:
        return len(self.rows)

    def position(self, number: int) -> Cells:
        return tuple([self.sites[site] for site in self.rows[number].tolist()])

    def cells(self, position: int) -> list[int]:
        """Return a position's cells, by their numbers in the encoding."""
        cells: list[int] = self.cell_of[self.rows[position]].tolist()
        return cells

    def members(self, orbit: int) -> Numbers:
        """Return the positions of an orbit."""
        return np.unique(self.numbers_of(self.cell_maps[:, self.cells(self.leaders[orbit])]))

    def fixed_at(self, position: int) -> Puzzle:
        """Return the puzzle that has that position alone."""
        lists = [[cell] for cell in self.position(position)]
        return self.puzzle.replace(open=lists, skip=(), moving=self.single)

    def numbers_of(self, cells: NDArray[np.signedinteger[Any]]) -> Numbers:
        """Return the position that each row of cells is, in any order, or NOWHERE."""
        numbers = np.empty(len(cells), np.int64)
        sites = self.site_of[cells].astype(np.int32, order="C")
        sites.sort(axis=1)
        _find_all(self.rows, sites, numbers)
        return numbers

    def spread(self, found_at: Rows, solutions: Rows) -> NDArray[np.signedinteger[Any]]:
        """Carry each orbit's solution, from where it was found, to all of the orbit's positions.

        Only placements are kept. An orbit that was found NOWHERE gives rows of -1.
        """
        starts, items, *_ = self.encoding.matrix
        orientations = np.array([each.orientations for each in self.symmetries])
        spots = self.encoding.spots[: self.encoding.placement_count]
        known = np.zeros((len(orientations), len(spots)), np.int32)
        maps = _Maps(self._site_maps, self.cell_maps, orientations, spots, starts, items, known)
        kind = np.int16 if len(spots) < 2**15 else np.int32
        rows = np.empty((len(self), solutions.shape[1]), kind)
        image = np.empty(self.size, np.int32)
        for part in parts_of(len(self), 8 * rows.shape[1]):
            some = np.empty_like(rows[part], np.int32)
            _spread(maps, self.rows, image, self.orbit, found_at, solutions, part.start, some)
            rows[part] = some
        return rows

    def _orbits(self) -> tuple[Rows, Rows]:
        """Return each position's orbit, and each orbit's *leader*: its first, to answer for all."""
        if len(self.symmetries) == 1:
            everyone = np.arange(len(self), dtype=np.int32)
            return everyone, everyone
        orbit, leaders = np.empty((2, len(self)), np.int32)
        orbit.fill(NOWHERE)
        rows, maps = self.rows, self._site_maps
        image, orbits = np.empty(self.size, np.int32), 0
        for part in parts_of(len(self), 16):
            orbits = _gather(rows, maps, image, part.start, part.stop, orbit, leaders, orbits)
        return orbit, leaders[:orbits]


class _Maps(NamedTuple):
    """What each symmetry makes of each site, cell and orientation, and the placements."""

    sites: RowsOf[Numbers]
    cells: RowsOf[Numbers]
    orientations: RowsOf[Numbers]
    spots: Numbers
    starts: Numbers
    items: Rows
    known: RowsOf[Rows]  # by symmetry and placement: 1 more than its image, or 0


@helper
def find(rows: Rows, sites: Rows) -> int:
    """Return the position that some sorted sites are, or NOWHERE."""
    low, high = 0, len(rows)
    while low < high:
        middle, place = (low + high) >> 1, 0
        while place < len(sites) and rows[middle, place] == sites[place]:
            place += 1
        if place == len(sites):
            return middle
        if rows[middle, place] < sites[place]:
            low = middle + 1
        else:
            high = middle
    return NOWHERE


@helper
def insert(sites: Rows, count: int, site: int) -> None:
    """Add a site to the first `count`, and keep them sorted."""
    while count and sites[count - 1] > site:
        sites[count] = sites[count - 1]
        count -= 1
    sites[count] = site


@kernel
def _find_all(rows: RowsOf[Rows], wanted: RowsOf[Rows], numbers: Numbers) -> None:
    for number in range(len(wanted)):
        numbers[number] = find(rows, wanted[number])


@kernel
def _gather(
    rows: RowsOf[Rows],
    site_maps: RowsOf[Numbers],
    image: Rows,
    start: int,
    stop: int,
    orbit: Rows,
    leaders: Rows,
    orbits: int,
) -> int:
    """Make an orbit for each position of a span that has none yet. Return how many there are."""
    for position in range(start, stop):
        if orbit[position] == NOWHERE:
            orbit[position], leaders[orbits] = orbits, position
            for symmetry in range(1, len(site_maps)):
                for place in range(len(image)):
                    insert(image, place, site_maps[symmetry, rows[position, place]])
                orbit[find(rows, image)] = orbits
            orbits += 1
    return orbits


@kernel
def _spread(
    maps: _Maps,
    rows: RowsOf[Rows],
    image: Rows,
    orbit: Rows,
    found_at: Rows,
    solutions: RowsOf[Rows],
    start: int,
    spread: RowsOf[Rows],
) -> None:
    for row in range(len(spread)):
        position, symmetry = start + row, 0
        source = found_at[orbit[position]]
        while source != NOWHERE and symmetry + 1 < len(maps.sites):
            for place in range(len(image)):
                insert(image, place, maps.sites[symmetry, rows[source, place]])
            if find(rows[position : position + 1], image) != NOWHERE:
                break
            symmetry += 1
        for place in range(spread.shape[1]):
            option = int(solutions[orbit[position], place]) if source != NOWHERE else -1
            if not 0 <= option < len(maps.spots):
                option = -1
            elif symmetry:
                option = _image(maps, symmetry, option)
            spread[row, place] = option


@inline
def _image(maps: _Maps, symmetry: int, placement: int) -> int:
    """Return a placement's image, and keep it, since a tour's solutions share most placements."""
    if not maps.known[symmetry, placement]:
        cells, orientations = maps.cells[symmetry], maps.orientations[symmetry]
        image = image_of(maps.starts, maps.items, maps.spots, cells, orientations, placement)
        maps.known[symmetry, placement] = image + 1
    return int(maps.known[symmetry, placement] - 1)
