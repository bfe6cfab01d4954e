"""The positions of a promise, and what takes them, as the checkers read them from a puzzle.

These are twins of `every_position` and `mover`, and share no code with them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, combinations, product
from math import comb, prod

from polysolve.base.deadline import check_time
from polysolve.base.errors import InputError
from polysolve.base.limits import MAX_POSITIONS
from polysolve.checkers.sums import can_weigh, empty_cells
from polysolve.geometry.cells import Cell
from polysolve.model.opening import Cells
from polysolve.model.puzzle import Puzzle

Pattern = tuple[int, ...]  # sorted: the zone of each cell of a position


class Positions:
    """The set of a promise's positions, of which none is stored.

    Cells that are in the same lists of `open` form a *zone*, and can stand in for one another. So
    a few patterns of zones describe all the positions, and each position has just one pattern.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        lists = lists_of(puzzle)
        if prod(comb(len(cells), taken) for cells, taken in lists.items()) > MAX_POSITIONS:
            raise InputError(f"the promise is past the limit of {MAX_POSITIONS:,} positions")
        self._zones = _zones_of(list(lists))
        self._zone_of = {cell: zone for zone, cells in enumerate(self._zones) for cell in cells}
        self._skipped = [frozenset(entry) for entry in puzzle.skip]
        self._patterns: set[Pattern] = {()}
        for cells, taken in lists.items():
            zones = {self._zone_of[cell] for cell in cells}
            for _ in range(taken):
                self._patterns = set(self._with_one_of(zones))

    def __contains__(self, cells: Cells) -> bool:
        pattern = tuple(sorted(self._zone_of.get(cell, -1) for cell in cells))
        is_distinct = len(set(cells)) == len(cells)
        return is_distinct and pattern in self._patterns and not self._is_skipped(cells)

    def __iter__(self) -> Iterator[Cells]:
        for pattern in sorted(self._patterns):
            # `product` stores what it is given, so the zone with the most choices is left out.
            *others, last = sorted(Counter(pattern).items(), key=self._choices)
            for start in product(*(combinations(self._zones[zone], n) for zone, n in others)):
                for end in combinations(self._zones[last[0]], last[1]):
                    check_time()
                    cells = tuple(sorted(chain(*start, end), key=self._zone_of.__getitem__))
                    if not self._is_skipped(cells):
                        yield cells

    def __len__(self) -> int:
        if self._skipped:
            return sum(1 for _ in self)
        return sum(prod(map(self._choices, Counter(each).items())) for each in self._patterns)

    def _with_one_of(self, zones: set[int]) -> Iterator[Pattern]:
        for pattern, zone in product(self._patterns, zones):
            check_time()
            if pattern.count(zone) < len(self._zones[zone]):
                yield tuple(sorted([*pattern, zone]))

    def _choices(self, share: tuple[int, int]) -> int:
        """Count the ways to take some number of cells from a zone."""
        zone, taken = share
        return comb(len(self._zones[zone]), taken)

    def _is_skipped(self, cells: Cells) -> bool:
        return any(map(set(cells).issuperset, self._skipped))


def lists_of(puzzle: Puzzle) -> Counter[Cells]:
    """Return the free cells of each list of `open`, and how many of them a position takes."""
    free = puzzle.target.cells.difference(*(placement.cells for placement in puzzle.placed))
    if isinstance(puzzle.open, tuple):
        return Counter(tuple(sorted(free.intersection(cells))) for cells in puzzle.open)
    return Counter({tuple(sorted(free)): puzzle.open or 1})


def cube_on_position(puzzle: Puzzle) -> str | None:
    """Name the single cube that lies on a position, or return None if its cells stay empty."""
    if puzzle.open is not None or puzzle.moving:
        return puzzle.moving
    cubes = _spare_cubes(puzzle)
    if cubes and _can_fill(puzzle, len(puzzle.target)):
        return cubes[0]
    if not _can_fill(puzzle, len(puzzle.target) - 1):
        raise InputError("wrong volume: no single cube can move, and no one cell is left over")
    return None


def expected_note(puzzle: Puzzle) -> str | None:
    """Return the note by which a result says that the cells of a position stay empty."""
    if cube_on_position(puzzle):
        return None
    if puzzle.open is not None:
        size = lists_of(puzzle).total()
        return f"a position leaves {size} {'cell' if size == 1 else 'cells'} open"
    free = ", and the single cube is free to lie anywhere" if _spare_cubes(puzzle) else ""
    return f"the target has a cell to spare, so at each position that cell stays empty{free}"


def _zones_of(lists: list[Cells]) -> list[list[Cell]]:
    lists_with = defaultdict[Cell, list[int]](list)
    for number, cells in enumerate(lists):
        for cell in cells:
            lists_with[cell].append(number)
    zones = defaultdict[tuple[int, ...], list[Cell]](list)
    for cell, numbers in lists_with.items():
        zones[tuple(numbers)].append(cell)
    return list(zones.values())


def _spare_cubes(puzzle: Puzzle) -> list[str]:
    placed = Counter(placement.piece for placement in puzzle.placed)
    cubes = [piece for piece in puzzle.pieces if len(piece.shape) == 1]
    return [cube.name for cube in cubes if cube.most != placed[cube.name]]


def _can_fill(puzzle: Puzzle, volume: int) -> bool:
    """Say whether the pieces and the cells that may stay empty can have that volume."""
    placed = Counter(placement.piece for placement in puzzle.placed)
    loose = puzzle.target.optional.difference(*(placement.cells for placement in puzzle.placed))
    gaps = len(loose) if puzzle.max_empty is None else puzzle.max_empty
    choices = empty_cells([1] * len(loose), gaps)
    for piece in puzzle.pieces:
        size = len(piece.shape)
        least = max(piece.least, placed[piece.name])
        most = max(least, volume // size) if piece.most is None else piece.most
        choices.append(({size}, least, most))
    return can_weigh(choices, volume)
