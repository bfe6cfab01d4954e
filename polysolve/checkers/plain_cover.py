"""The checker's own exact cover of a puzzle, numbered as docs/certificates.md says.

Certificates are checked on it, and `confirm` gives it to CP-SAT. So it takes nothing from the
search's encoding: its placements are the plain checker's.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations, product
from math import inf
from operator import sub

from polysolve.base.deadline import check_time
from polysolve.base.errors import InputError
from polysolve.checkers.solutions import Checker
from polysolve.geometry.cells import Cell
from polysolve.model.opening import Cells
from polysolve.model.parts import Placement
from polysolve.model.puzzle import Puzzle

Bounds = tuple[int, int | None]  # how often an item is covered, at least and at most
Option = tuple[int, ...]  # its items


class PlainCover:
    """The items are the free cells, the pieces by name, and the gap.

    The options are the placements, and then a blank for each cell that may stay empty. One copy
    of the piece `single` is set aside, for a marker to stand for.
    """

    def __init__(self, puzzle: Puzzle, single: str | None, most_placements: float = inf) -> None:
        self._puzzle = puzzle
        checker = Checker(puzzle)
        free = puzzle.target.cells.difference(*(each.cells for each in puzzle.placed))
        self.cells = sorted(free)
        self._loose = free & puzzle.target.optional
        self._sites = free  # the cells that can be in a position
        self._numbers = {cell: number for number, cell in enumerate(self.cells)}
        self.placements: list[Placement] = []
        self.options: list[Option] = []
        self._bounds: list[Bounds] = [(1, 1)] * len(free)
        self._spare = len(free)  # cells that the pieces need not fill
        used = Counter([*(placement.piece for placement in puzzle.placed), single])
        for piece in sorted(puzzle.pieces, key=lambda piece: piece.name):
            ways: dict[tuple[Cell, ...], Placement] = {}  # colourings of the same cells are one
            for way in checker.ways_to_place(piece):
                check_time()
                if free.issuperset(way.cells):
                    ways[way.cells] = way
                if len(self.placements) + len(ways) > most_placements:
                    raise InputError(f"the puzzle has over {most_placements:,} placements")
            self.placements += [ways[cells] for cells in sorted(ways)]
            self.options += [self._option(cells, len(self._bounds)) for cells in sorted(ways)]
            least = max(piece.least - used[piece.name], 0)
            most = None if piece.most is None else piece.most - used[piece.name]
            self._bounds.append((least, most and max(most, 0)))
            self._spare -= least * len(piece.shape)
            if piece.name == single:
                self._sites = frozenset(cell for (cell,) in ways if most != -1)
        self.options += [self._option([cell], len(self._bounds)) for cell in sorted(self._loose)]

    def opened(self, lists: Sequence[Cells] | None) -> tuple[list[Bounds], list[Option]]:
        """Return all items' bounds, and the markers, for positions with a cell of each list.

        None stands for the positions that the puzzle itself names, if it names any.
        """
        skipped: Sequence[Cells] = ()
        if lists is None:
            skipped = self._puzzle.skip
            lists = self._own_lists()
        needs = Counter(frozenset(self._numbers.keys() & cells) for cells in lists)
        allowed = inf if self._puzzle.max_empty is None else self._puzzle.max_empty
        gaps = int(max(min(self._spare - needs.total(), allowed), 0))
        bounds = [*self._bounds, (0, gaps if gaps < len(self._loose) else None)]
        first_skip = len(bounds) + len(needs)
        markers = []
        for listed, need in needs.items():
            for cell in sorted(listed & self._sites):
                limits = [item for item, cells in enumerate(skipped, first_skip) if cell in cells]
                markers.append(self._option([cell], len(bounds), *limits))
            bounds.append((need, need))
        return bounds + [(0, len(cells) - 1) for cells in skipped], markers

    def symmetries(self) -> list[dict[Cell, Cell]]:
        """Return the rotations and reflections under which a solution's image is a solution."""
        rules = self._rules({cell: cell for cell in self.cells})
        images: list[dict[Cell, Cell]] = []
        for (a, b, c), (p, q, r) in product(permutations(range(3)), product((1, -1), repeat=3)):
            check_time()
            turned = [(p * cell[a], q * cell[b], r * cell[c]) for cell in self.cells]
            dx, dy, dz = map(sub, self.cells[0], min(turned)) if turned else (0, 0, 0)
            slid = [(x + dx, y + dy, z + dz) for x, y, z in turned]
            image = dict(zip(self.cells, slid, strict=True))
            if sorted(slid) == self.cells and image not in images and self._rules(image) == rules:
                images.append(image)
        return images

    def _own_lists(self) -> Sequence[Cells]:
        opened = self._puzzle.open
        if opened is None:
            opened = 1 if self._puzzle.skip else 0
        return opened if isinstance(opened, tuple) else [tuple(self.cells)] * opened

    def _rules(self, image: dict[Cell, Cell]) -> Sequence[object]:
        """Return all that a solution depends on, with the cells moved and the pieces nameless."""
        ways: list[set[frozenset[Cell]]] = [set() for _ in self._bounds]
        for option, placement in zip(self.options, self.placements, strict=False):
            ways[option[-1]].add(frozenset(image[cell] for cell in placement.cells))
        pieces = Counter(zip(self._bounds, map(frozenset, ways), strict=True))
        return pieces, {image[c] for c in self._loose}, {image[c] for c in self._sites}

    def _option(self, cells: Iterable[Cell], *items: int) -> Option:
        return (*[self._numbers[cell] for cell in cells], *items)
