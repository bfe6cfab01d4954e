"""Fill a large box by parts: a small *core* with all the rarer pieces, and *bricks* round it.

A brick is a box that the commonest piece fills alone. Bricks side by side make larger plain boxes,
and such a box can be peeled off the target as a slab. What slabs leave is a core. Small boxes of
both kinds are searched in turns, the smallest first. This refutes nothing.
"""

from collections.abc import Iterator
from dataclasses import replace
from heapq import heappop, heappush
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline, check_time
from polysolve.geometry.cells import bounds
from polysolve.geometry.transforms import Transform, transforms_of
from polysolve.model.parts import Piece, Placement, Target
from polysolve.model.positions import names_positions
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings
from polysolve.solving.first_solution import search_in_moments
from polysolve.solving.instance import Instance
from polysolve.solving.result import Assembled, Moments, Result, Solved, Undecided

ENGINE = "parts"
FEWEST_COPIES = 48  # of the commonest piece, for parts to be worth a try
LARGEST_BRICK = 64  # copies
BRICK_MOMENTS = 8  # after which a brick is given up
THICKEST = 64  # layers of a slab; a thicker one is several of those
CORE_DISCOUNT = 8  # on its volume, since a core ends the search, and a brick only helps

Size = tuple[int, ...]
Table = NDArray[np.bool_]  # by size


class _Turn(NamedTuple):
    urgency: float  # the lowest goes first
    size: Size
    is_core: bool
    moments: int = 0  # that it has had


def by_parts(puzzle: Puzzle, settings: Settings, deadline: Deadline) -> Moments:
    target, size = puzzle.target, puzzle.target.shape.size
    has_rules = target.optional or target.colours or puzzle.placed or names_positions(puzzle)
    if has_rules or prod(size) > len(target) or any(piece.colours for piece in puzzle.pieces):
        return
    parts = _Parts(puzzle, size, settings, deadline)
    if parts.most_copies >= FEWEST_COPIES:
        corner = min(target.cells)
        for placements in parts.moments():
            yield Assembled(ENGINE, _shifted(placements, corner)) if placements else Undecided()


class _Parts:
    def __init__(self, puzzle: Puzzle, size: Size, settings: Settings, deadline: Deadline) -> None:
        self._puzzle, self._size = puzzle, size
        self._settings, self._deadline = settings, deadline
        room = prod(size) - sum(piece.least * len(piece.shape) for piece in puzzle.pieces)
        copies = [_most_copies(piece, room) for piece in puzzle.pieces]
        self.most_copies = max(copies)
        self._common = puzzle.pieces[copies.index(self.most_copies)]
        self._bricks: dict[Size, list[Placement]] = {}
        self._is_plain, self._is_core = np.zeros((2, *np.add(size, 1)), np.bool_)
        self._is_core[size] = True
        self._turns: list[_Turn] = []
        self._searches: dict[tuple[Size, bool], tuple[Instance, Iterator[Result]]] = {}

    def moments(self) -> Iterator[list[Placement] | None]:
        """Yield after each moment, and in the end the placements if there are any."""
        self._line_up_bricks()
        while self._turns and not self._deadline.passed:
            turn = heappop(self._turns)
            if not turn.is_core and self._is_plain[turn.size]:
                continue
            placements = self._take(turn)
            if placements and turn.is_core:
                yield self._round_the_core(turn.size, placements)
                return
            if placements:
                self._add_brick(placements)
            yield None

    def _line_up_bricks(self) -> None:
        """Take one of the sizes that the moves exchange."""
        cubes, seen = len(self._common.shape), set[Size]()
        volumes = np.indices(self._is_plain.shape).prod(axis=0)
        largest = min(LARGEST_BRICK, self.most_copies // 2) * cubes
        for size in np.argwhere((volumes > 0) & (volumes <= largest) & (volumes % cubes == 0)):
            x, y, z = size.tolist()
            if (x, y, z) not in seen:
                moves = transforms_of(self._puzzle.moves)
                seen.update(tuple(map(abs, move((x, y, z)))) for move in moves)
                heappush(self._turns, _Turn(x * y * z, (x, y, z), False))

    def _take(self, turn: _Turn) -> list[Placement] | None:
        """Search a box for a moment, and line it up again if it is still undecided."""
        key = turn.size, turn.is_core
        if key not in self._searches:
            instance = Instance(self._puzzle_in(*key), self._settings)
            search = search_in_moments(instance, self._settings, self._deadline)
            self._searches[key] = instance, search
        instance, search = self._searches[key]
        result, moments = next(search, Undecided()), turn.moments + 1
        if isinstance(result, Undecided) and (turn.is_core or moments < BRICK_MOMENTS):
            urgency = turn.urgency * (moments + 1) / moments
            heappush(self._turns, turn._replace(urgency=urgency, moments=moments))
            return None
        del self._searches[key]
        if not isinstance(result, Solved):
            return None
        return list(instance.encoding.decode(result.options))

    def _puzzle_in(self, size: Size, is_core: bool) -> Puzzle:
        common, target = self._common, Target("x".join(map(str, size)))
        if not is_core:
            return Puzzle(
                [Piece(common.name, common.shape, "any")], target, moves=self._puzzle.moves
            )
        peeled = (prod(self._size) - prod(size)) // len(common.shape)
        most = None if common.most is None else common.most - peeled
        fewer = replace(common, least=max(common.least - peeled, 0), most=most, group=0)
        pieces = [fewer if piece is common else piece for piece in self._puzzle.pieces]
        return Puzzle(pieces, target, moves=self._puzzle.moves)

    def _add_brick(self, placements: list[Placement]) -> None:
        for move in transforms_of(self._puzzle.moves):
            turned = [_turned(each, move) for each in placements]
            low, high = bounds(cell for each in turned for cell in each.cells)
            size = tuple(b - a + 1 for a, b in zip(low, high, strict=True))
            if size not in self._bricks and (np.array(size) <= self._size).all():
                self._bricks[size] = _shifted(turned, tuple(-each for each in low))
                self._is_plain[size] = True
        was_core = self._is_core.copy()
        _close(self._is_plain, self._is_plain, 1)
        _close(self._is_core, self._is_plain, -1)
        least = prod(self._size) - self.most_copies * len(self._common.shape)
        for size in map(tuple, np.argwhere(self._is_core & ~was_core).tolist()):
            if prod(size) >= least:
                heappush(self._turns, _Turn(prod(size) / CORE_DISCOUNT, size, True))

    def _round_the_core(self, size: Size, placements: list[Placement]) -> list[Placement]:
        """Put back one slab after another."""
        while size != self._size:
            axis, slab = next(
                (axis, slab)
                for axis, slab in self._slabs(size)
                if size[axis] + slab[axis] <= self._size[axis]
                and self._is_core[_with(size, axis, size[axis] + slab[axis])]
            )
            placements += _shifted(self._filled(slab), _with((0, 0, 0), axis, size[axis]))
            size = _with(size, axis, size[axis] + slab[axis])
        return placements

    def _filled(self, whole: Size) -> list[Placement]:
        """Cut a plain box into bricks."""
        placements, waiting = list[Placement](), [(whole, (0,) * len(whole))]
        while waiting:
            check_time()
            size, corner = waiting.pop()
            if size in self._bricks:
                placements += _shifted(self._bricks[size], corner)
                continue
            for axis, slab in self._slabs(size):
                rest = _with(size, axis, size[axis] - slab[axis])
                if rest[axis] > 0 and self._is_plain[rest]:
                    beyond = _with(corner, axis, corner[axis] + slab[axis])
                    waiting += [(slab, corner), (rest, beyond)]
                    break
        return placements

    def _slabs(self, size: Size) -> Iterator[tuple[int, Size]]:
        """Yield the plain boxes that differ from a box on one axis, each with that axis."""
        for axis in range(3):
            for layers in range(1, min(self._size[axis], THICKEST) + 1):
                if self._is_plain[slab := _with(size, axis, layers)]:
                    yield axis, slab


def _most_copies(piece: Piece, room: int) -> int:
    """Return how many copies fit, if the least of all the pieces leave that much room."""
    fitting = piece.least + room // len(piece.shape)
    return fitting if piece.most is None else min(fitting, piece.most)


def _close(marked: Table, is_plain: Table, direction: int) -> None:
    """Mark every size that comes from a marked one by adding plain slabs, or by peeling them."""
    before = np.zeros_like(marked)
    while (before != marked).any():
        before = marked.copy()
        for axis in range(3):
            own, slabs = np.moveaxis(marked, axis, 0), np.moveaxis(is_plain, axis, 0)
            for layers in range(1, len(own))[::direction]:
                check_time()
                further = own[layers + direction :: direction][:THICKEST]
                further |= own[layers] & slabs[1 : len(further) + 1]
            own[0] = False


def _with(size: Size, axis: int, length: int) -> Size:
    return (*size[:axis], length, *size[axis + 1 :])


def _turned(placement: Placement, move: Transform) -> Placement:
    return placement._replace(cells=tuple(sorted([move(cell) for cell in placement.cells])))


def _shifted(placements: list[Placement], offset: Size) -> list[Placement]:
    a, b, c = offset
    return [
        each._replace(cells=tuple((x + a, y + b, z + c) for x, y, z in each.cells))
        for each in placements
    ]
