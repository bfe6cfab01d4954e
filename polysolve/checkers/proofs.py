"""The independent check of an impossibility proof, in integers and with no search.

Every solution weighs exactly what the target does, since its pieces and empty cells share the
target between them. So if no choice of a placement for each copy adds up to that weight, there
is no solution. No more cells can stay empty than the pieces leave to spare.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from polysolve.base.deadline import check_time
from polysolve.base.errors import WrongAnswer
from polysolve.checkers.positions import cube_on_position, lists_of
from polysolve.checkers.solutions import Checker
from polysolve.checkers.sums import Copies, can_weigh, empty_cells
from polysolve.geometry.cells import Cell
from polysolve.model.opening import Cells
from polysolve.model.parts import Piece
from polysolve.model.positions import names_positions, only_position
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Proof


class Weighing(NamedTuple):
    """What the cells to fill weigh, and what those that share them can."""

    total: int
    pieces: dict[str, Copies]
    gaps: list[Copies]  # cells that stay empty or open

    @property
    def choices(self) -> list[Copies]:
        return [*self.pieces.values(), *self.gaps]


class ProofChecker:
    """Checks proofs about one puzzle."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._checker = Checker(puzzle)
        self._ways: dict[str, list[tuple[Cell, ...]]] = {}

    def check(self, proof: Proof) -> None:
        """Check a proof about the whole puzzle, and so about every position that it names."""
        cells = only_position(self._puzzle)
        self.check_position(proof, cells or (), self._puzzle.moving if cells else None)

    def check_position(self, proof: Proof, cells: Cells, single: str | None) -> None:
        """Check a proof, for the puzzle with `cells` taken by the piece `single`, or left empty."""
        cube = next((piece for piece in self._puzzle.pieces if piece.name == single), None)
        # If the cube's colour does not suit the cell, there is no solution to weigh.
        if cube and not any(self._checker.ways_to_place(cube, cells)):
            return
        weighing = self.weigh(proof, cells, single)
        if can_weigh(weighing.choices, weighing.total, proof.modulus):
            raise WrongAnswer(f"the proof fails: it does not rule out the weight {weighing.total}")

    def weigh(self, proof: Proof, cells: Cells, single: str | None) -> Weighing:
        """Weigh the cells to fill, and the pieces. With no `cells`, any position may stay open."""
        puzzle = self._puzzle
        weight = Counter(dict(proof.weights))
        free = puzzle.target.cells.difference(cells, *(each.cells for each in puzzle.placed))
        spare = len(free)  # cells, once all is placed
        gaps: list[Copies] = []
        if not cells and names_positions(puzzle) and not cube_on_position(puzzle):
            for listed, taken in lists_of(puzzle).items():
                gaps.append(({weight[cell] for cell in listed}, taken, taken))
                spare -= taken
        used = Counter([*(placement.piece for placement in puzzle.placed), single])
        usual = Counter(weight[each] for each in free).most_common(1)[0][0] if free else 0
        unusual = {each for each in free if weight[each] != usual}
        pieces = {}
        for piece in puzzle.pieces:
            check_time()
            least = max(piece.least - used[piece.name], 0)
            most = max(least, len(free) // len(piece.shape))
            if piece.most is not None:
                most = min(most, piece.most - used[piece.name])
            weights = self._weights_of(piece, weight, free, unusual) if most else set[int]()
            pieces[piece.name] = weights, least, most
            spare -= least * len(piece.shape)
        if puzzle.max_empty is not None:
            spare = min(spare, puzzle.max_empty)
        gaps += empty_cells([weight[each] for each in free & puzzle.target.optional], max(spare, 0))
        return Weighing(sum(weight[each] for each in free), pieces, gaps)

    def _weights_of(
        self, piece: Piece, weight: Counter[Cell], free: frozenset[Cell], unusual: set[Cell]
    ) -> set[int]:
        """Return what the placements of a piece among the free cells can weigh."""

        def fitting(through: Iterable[Cell] | None = None) -> Iterator[tuple[Cell, ...]]:
            ways = self._checker.ways_to_place(piece, through)
            return (way.cells for way in ways if free.issuperset(way.cells))

        if len(unusual) * len(piece.shape) < len(free):
            # All placements that avoid the unusual cells weigh the same, so one will do.
            ways = [*fitting(unusual), *islice(filter(unusual.isdisjoint, fitting()), 1)]
        else:
            if piece.name not in self._ways:
                self._ways[piece.name] = [way.cells for way in self._checker.ways_to_place(piece)]
            ways = list(filter(free.issuperset, self._ways[piece.name]))
        return {sum([weight[cell] for cell in way]) for way in ways}
