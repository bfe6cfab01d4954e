"""Take one solution apart by slides, separation by separation. A box is its last piece."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise, takewhile

import numpy as np

from polysolve.base.arrays import starts_of
from polysolve.base.deadline import check_time, clock
from polysolve.base.errors import TooHard
from polysolve.base.limits import MAX_HANDLED
from polysolve.base.memory import how_many_fit
from polysolve.disassembly.frames import Frame
from polysolve.disassembly.groups import may_stay_together
from polysolve.disassembly.slides.gaps import STRIDES, Numbers, Shapes, shapes_of, spots_of
from polysolve.disassembly.slides.judging import STUCK, group_code, judge_for, judge_rows
from polysolve.disassembly.slides.links import HANDIEST
from polysolve.disassembly.slides.states import (
    FULL,
    QUICK_STATES,
    Bfs,
    Way,
    bfs_for,
    state_bytes,
    way_out,
)
from polysolve.geometry.transforms import Transform
from polysolve.model.parts import Piece
from polysolve.results.answers import Solution
from polysolve.results.disassembly import Disassembly
from polysolve.results.moves import WAYS, Move, Slide

DIRECTIONS = np.array(list(WAYS))  # by side
GROWTH = 8  # of a search that was too small
CACHE_ROWS_PER_PIECE = 2_048
_READING_ORDER = STRIDES[::-1] * (1, -1, 1)  # of a drawing: from the bottom, back and left
_BOX = Piece("box", "#")  # which is in no group

Part = list[int]  # placements, the lowest first


class Dismantler:
    """Finds one assembly's moves. In an `image` the lighter side leaves, and else the top one."""

    def __init__(
        self, solution: Solution, memory: int, image: Transform | None = None, shortest: bool = True
    ) -> None:
        self._memory, self._shortest, self._is_upright = memory, shortest, image is None
        self._labels, walls = solution.labels(), solution.puzzle.walls
        named = {piece.name: piece for piece in solution.puzzle.pieces}
        self._pieces = [named[placement.piece] for placement in solution] + [_BOX] * bool(walls)
        self._box = len(solution) if walls else None

        cells = [placement.cells for placement in solution]
        cubes = np.fromiter(chain.from_iterable(chain(*cells)), np.int64).reshape(-1, 3)
        self._weights = [*map(len, cells), len(cubes) + 1]  # so that no hand moves the box
        spots, self._sizes = spots_of(cubes, self._weights[:-1], walls)
        back = np.array([image(way) if image else way for way in DIRECTIONS[::2]])
        self._spots = spots @ back
        self._frames = [Frame(back, np.zeros(3))] * len(self._pieces)
        self._places = np.zeros(len(self._pieces), np.int64)
        self._moves: list[Move] = []
        self._play = 0.0  # that the moves need

    def take_apart(self) -> Disassembly | None:
        """A part that leaves is taken apart before the rest is."""
        waiting: list[tuple[Part, int | None]] = [(self._whole(), None)]  # and the side to leave by
        remainders = []
        while waiting:
            check_time()
            part, side = waiting.pop()
            if side is not None:
                self._add_slide(part, side, None)
            if len(part) < 2 or self._is_one_group(part):
                continue
            parts, side = self._split_large(part) if len(part) > MAX_HANDLED else self._split(part)
            *leaving, staying = parts
            if leaving:
                waiting.append((staying, None))
                waiting += [(each, side) for each in reversed(leaving)]
                continue
            remainders.append([self._pieces[piece] for piece in part])
            if not may_stay_together(remainders):
                return None
        return Disassembly(tuple(self._moves), self._play)

    def _whole(self) -> Part:
        """Rank the pieces by their first spots, as a drawing is read."""
        if not self._sizes:
            return []
        firsts = np.minimum.reduceat(self._spots @ _READING_ORDER, starts_of(self._sizes)[:-1])
        whole: Part = firsts.argsort().tolist()
        return sorted(whole, key=lambda piece: piece != self._box)

    @cached_property
    def _bodies(self) -> list[Numbers]:
        return np.split(self._spots, starts_of(self._sizes)[1:-1])

    @cached_property
    def _shapes(self) -> Shapes:
        rows = min(len(self._pieces), MAX_HANDLED) * CACHE_ROWS_PER_PIECE
        return shapes_of(self._spots, self._sizes, rows)

    @cached_property
    def _quick_search(self) -> Bfs:
        return bfs_for(min(len(self._pieces), MAX_HANDLED), QUICK_STATES)

    def _is_one_group(self, part: Part) -> bool:
        group = self._pieces[part[0]].group
        is_shared = isinstance(group, int) and group > 0
        return is_shared and all(self._pieces[piece].group == group for piece in part)

    def _split_large(self, part: Part) -> tuple[list[Part], int]:
        """Split a part too large to search into some that leave in turn by one side, top first."""
        with clock.paused():
            import networkx as nx

        spots = sorted((spot, piece) for piece in part for spot in self._bodies[piece].tolist())
        for side in HANDIEST[:3]:
            axis, lines = side >> 1, defaultdict[tuple[int, int], list[int]](list)
            for spot, piece in spots if side & 1 else reversed(spots):
                lines[spot[axis - 1], spot[axis - 2]].append(piece)
            check_time()
            goes_before: nx.DiGraph[int] = nx.DiGraph()
            goes_before.add_nodes_from(part)
            goes_before.add_edges_from({pair for line in lines.values() for pair in pairwise(line)})
            parts = nx.condensation(goes_before)
            if len(parts) > 1:
                break
        else:
            raise TooHard(
                f"{len(part):,} pieces of an assembly hold one another, and at most {MAX_HANDLED} "
                "can be searched for moves"
            )
        rank = {piece: number for number, piece in enumerate(part)}
        members = {n: sorted(parts.nodes[n]["members"], key=rank.__getitem__) for n in parts}
        order = nx.lexicographical_topological_sort(parts, lambda n: -rank[members[n][-1]])
        in_turn = [members[n] for n in order]
        if self._box not in part:
            return in_turn, side
        if self._box in in_turn[0]:
            in_turn, side = in_turn[::-1], side ^ 1
        leaving = list(takewhile(lambda each: self._box not in each, in_turn))
        return [*leaving, sorted(chain(*in_turn[len(leaving) :]), key=rank.__getitem__)], side

    def _split(self, part: Part) -> tuple[list[Part], int]:
        """Make the slides that lead to a separation. Return what leaves and what stays, if any."""
        if (way := self._way_out(part)) is None:
            return [part], 0
        states, going, side = way
        for before, after in pairwise(states):
            self._add_slide(*self._slide_between(part, before, after))
        self._places[part] = states[-1]
        return self._parted(part, going, side)

    def _slide_between(self, part: Part, before: Numbers, after: Numbers) -> tuple[Part, int, int]:
        """Return what a hand moves from one state to the next, to which side and how far."""
        offsets = (after - before).tolist()
        moved = [piece for piece, offset in zip(part, offsets, strict=True) if offset]
        offset = max(offsets, key=abs)
        if 2 * self._weight_of(moved) > self._weight_of(part):
            moved, offset = [piece for piece in part if piece not in moved], -offset
        axis = int((abs(offset) < STRIDES).sum())
        return moved, 2 * axis + (offset < 0), abs(offset) // int(STRIDES[axis])

    def _parted(self, part: Part, going: int, side: int) -> tuple[list[Part], int]:
        leaving = members_of(part, going)
        staying = members_of(part, ~going)
        is_heavier = self._weight_of(leaving) > self._weight_of(staying)
        if self._box in leaving or (is_heavier and not self._is_upright):
            return [staying, leaving], side ^ 1
        return [leaving, staying], side

    def _way_out(self, part: Part) -> Way | None:
        """Find a way to a separation. Before a long search for the shortest, see if any exists."""
        outcome, way = self._search(self._quick_search, part, self._shortest)
        if outcome != FULL:
            return way
        if self._has_small_lock(part):
            return None
        way = self._search_widely(part, shortest=False)
        return self._search_widely(part, shortest=True) if way and self._shortest else way

    def _has_small_lock(self, part: Part) -> bool:
        """Look for a lock among few pieces, the largest first, as a cage may lock in just one."""
        groups = [group_code(piece.group) for piece in self._pieces]
        placements = np.column_stack((np.arange(len(groups)), self._places, groups))
        row = sorted(part, key=lambda piece: -self._weights[piece])
        verdict = np.empty(1, np.int64)
        judge_rows(judge_for(placements, self._shapes, len(part)), np.array([row]), verdict, 1)
        return bool(verdict[0] <= STUCK)

    def _search_widely(self, part: Part, shortest: bool) -> Way | None:
        rooms = growing_rooms(state_bytes(len(part)), self._memory, QUICK_STATES)
        ends = (self._search(bfs_for(len(part), states), part, shortest) for states in rooms)
        return next(way for outcome, way in ends if outcome != FULL)

    def _search(self, bfs: Bfs, part: Part, shortest: bool) -> tuple[int, Way | None]:
        bfs.shapes[: len(part)] = part
        return way_out(self._shapes, bfs, self._places[part], shortest)

    def _weight_of(self, part: Part) -> int:
        return sum(self._weights[piece] for piece in part)

    def _add_slide(self, pieces: Part, side: int, distance: int | None) -> None:
        direction = self._frames[pieces[0]].direction(DIRECTIONS[side])
        self._moves.append(Slide(*self._named(pieces), direction, distance))

    def _named(self, pieces: Part) -> tuple[tuple[int, ...], tuple[str, ...]]:
        placements = tuple(sorted(pieces))
        return placements, tuple([self._labels[piece] for piece in placements])


def members_of(part: Sequence[int], chosen: int) -> Part:
    return [piece for number, piece in enumerate(part) if chosen >> number & 1]


def growing_rooms(state_size: int, memory: int, states: int) -> Iterator[int]:
    """Yield ever more states than so many, until the megabytes of memory run out. Then raise."""
    most = how_many_fit(state_size, min((memory << 20) // state_size, 1 << 29))
    while states < most:
        states = min(GROWTH * states, most)
        yield states
    megabytes = round(most * state_size / 2**20)
    raise TooHard(f"the moves of an assembly would take more than {megabytes:,} MB of memory")
