"""Take one solution apart, separation by separation, and have the checker replay it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from polysolve.base.deadline import check_time, clock
from polysolve.base.errors import TooHard
from polysolve.base.limits import MAX_HANDLED
from polysolve.base.memory import how_many_fit
from polysolve.checkers.pulls import pulls_apart
from polysolve.checkers.slides import check_disassembly
from polysolve.disassembly.groups import may_stay_together
from polysolve.disassembly.slides.gaps import STRIDES, shapes_of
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
from polysolve.encode.orientations import TURNED
from polysolve.geometry.cells import Cell, reading_order
from polysolve.geometry.transforms import SYMMETRIES, Transform
from polysolve.results.answers import Solution
from polysolve.results.disassembly import WAYS, Disassembly, Slide

DIRECTIONS = list(WAYS)  # by side
GROWTH = 8  # of a search that was too small
CACHE_ROWS_PER_PIECE = 2_048

Part = list[int]  # placements, the lowest first


def disassembled(solution: Solution, memory: int) -> Solution | None:
    """Return a solution with its disassembly, or None if it has none. `memory` is in megabytes."""
    disassembly = shortest_disassembly(solution, memory)
    return None if disassembly is None else checked(solution, disassembly)


def checked(solution: Solution, disassembly: Disassembly) -> Solution:
    """Return a solution with a disassembly, once the checker has replayed it."""
    check_disassembly(solution, disassembly)
    return replace(solution, disassembly=disassembly)


def shortest_disassembly(solution: Solution, memory: int) -> Disassembly | None:
    """Find the moves, which are still to be `checked`."""
    if len(solution) > MAX_HANDLED or pulls_apart(solution):
        moves = _Dismantler(solution, memory, shortest=True).take_apart()
        if moves is None:
            return None
        if all(move.distance is None for move in moves):  # so it keeps its handiest moves
            return Disassembly(tuple(moves))
    turn = _canonical_turn(solution)
    placements = [each._replace(cells=tuple(turn(c) for c in each.cells)) for each in solution]
    turned = replace(solution, placements=tuple(placements))
    moves = _Dismantler(turned, memory, shortest=True, is_upright=False).take_apart()
    if moves is None:
        return None
    back = {turn(direction): direction for direction in DIRECTIONS}
    return Disassembly(tuple(replace(move, direction=back[move.direction]) for move in moves))


def comes_apart(solution: Solution, memory: int) -> bool:
    """Say whether a solution has a disassembly, which is quicker than finding the shortest."""
    return _Dismantler(solution, memory, shortest=False).take_apart() is not None


def _canonical_turn(assembly: Solution) -> Transform:
    """Return the rotation or reflection that gives the least image, whatever the pieces' names.

    Where several shortest ways lead to a separation, the rest of the level depends on which is
    taken. An assembly is taken apart in this image, so that it has one level however it lies.
    """
    sizes = np.array([len(placement.cells) for placement in assembly])
    keys = TURNED @ np.array([cell for placement in assembly for cell in placement.cells]).T
    keys -= keys.min(axis=1, keepdims=True)
    owners = np.minimum.reduceat(keys, sizes.cumsum() - sizes, axis=1).repeat(sizes, axis=1)
    group_of = {piece.name: str(piece.group) for piece in assembly.puzzle.pieces}
    _, groups = np.unique([group_of[each.piece] for each in assembly], return_inverse=True)
    order = keys.argsort(axis=1)
    by_key = [np.take_along_axis(each, order, axis=1) for each in (keys, owners)]
    images = np.hstack([*by_key, groups.repeat(sizes)[order]])
    return SYMMETRIES[min(range(len(images)), key=lambda turn: images[turn].tobytes())]


class _Dismantler:
    """Finds one assembly's moves: from the top if it `is_upright`, else the lighter side first."""

    def __init__(
        self, solution: Solution, memory: int, shortest: bool, is_upright: bool = True
    ) -> None:
        self._memory, self._shortest, self._is_upright = memory, shortest, is_upright
        self._labels = solution.labels()
        self._cells = [placement.cells for placement in solution]
        named = {piece.name: piece for piece in solution.puzzle.pieces}
        self._pieces = [named[placement.piece] for placement in solution]
        cubes = np.fromiter(chain.from_iterable(chain(*self._cells)), np.int64).reshape(-1, 3)
        most = min(len(solution), MAX_HANDLED) or 1
        self._shapes = shapes_of(cubes, list(map(len, self._cells)), most * CACHE_ROWS_PER_PIECE)
        self._quick_search = bfs_for(most, QUICK_STATES)
        self._places = np.zeros(len(solution), np.int64)
        self._moves: list[Slide] = []

    def take_apart(self) -> list[Slide] | None:
        """Return the moves, or None. A part that leaves is taken apart before the rest is."""
        whole = sorted(range(len(self._cells)), key=lambda piece: _altitude(self._cells[piece]))
        waiting: list[tuple[Part, int | None]] = [(whole, None)]  # with the side to leave by
        remainders = []
        while waiting:
            check_time()
            part, side = waiting.pop()
            if side is not None:
                self._add_move(part, side, None)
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
        return self._moves

    def _is_one_group(self, part: Part) -> bool:
        group = self._pieces[part[0]].group
        is_shared = isinstance(group, int) and group > 0
        return is_shared and all(self._pieces[piece].group == group for piece in part)

    def _split_large(self, part: Part) -> tuple[list[Part], int]:
        """Split a part too large to search into some that leave in turn by one side, top first."""
        with clock.paused():
            import networkx as nx

        cubes = sorted((cell, piece) for piece in part for cell in self._cells[piece])
        for side in HANDIEST[:3]:
            axis, lines = side >> 1, defaultdict[tuple[int, int], list[int]](list)
            for cell, piece in cubes if side & 1 else reversed(cubes):
                lines[cell[axis - 1], cell[axis - 2]].append(piece)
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
        return [members[n] for n in order], side

    def _split(self, part: Part) -> tuple[list[Part], int]:
        """Make the slides that lead to a separation. Return what leaves and what stays, if any."""
        if (way := self._way_out(part)) is None:
            return [part], 0
        states, going, side = way
        for before, after in pairwise(states.tolist()):
            offsets = [end - start for start, end in zip(before, after, strict=True)]
            moved = [piece for piece, offset in zip(part, offsets, strict=True) if offset]
            offset = max(offsets, key=abs)
            if 2 * self._cubes_in(moved) > self._cubes_in(part):  # a hand moves the lighter side
                moved, offset = [piece for piece in part if piece not in moved], -offset
            axis = int((abs(offset) < STRIDES).sum())
            self._add_move(moved, 2 * axis + (offset < 0), abs(offset) // int(STRIDES[axis]))
        self._places[part] = states[-1]
        leaving = [piece for number, piece in enumerate(part) if going >> number & 1]
        staying = [piece for piece in part if piece not in leaving]
        if not self._is_upright and self._cubes_in(leaving) > self._cubes_in(staying):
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
        row = sorted(part, key=lambda piece: -len(self._cells[piece]))
        verdict = np.empty(1, np.int64)
        judge_rows(judge_for(placements, self._shapes, len(part)), np.array([row]), verdict, 1)
        return bool(verdict[0] <= STUCK)

    def _search_widely(self, part: Part, shortest: bool) -> Way | None:
        size, states = state_bytes(len(part)), QUICK_STATES
        most = how_many_fit(size, min((self._memory << 20) // size, 1 << 29))
        while states < most:
            states = min(GROWTH * states, most)
            outcome, way = self._search(bfs_for(len(part), states), part, shortest)
            if outcome != FULL:
                return way
        megabytes = round(most * size / 2**20)
        raise TooHard(f"the moves of an assembly would take more than {megabytes:,} MB of memory")

    def _search(self, bfs: Bfs, part: Part, shortest: bool) -> tuple[int, Way | None]:
        bfs.shapes[: len(part)] = part
        return way_out(self._shapes, bfs, self._places[part], shortest)

    def _cubes_in(self, part: Part) -> int:
        return sum(len(self._cells[piece]) for piece in part)

    def _add_move(self, part: Part, side: int, distance: int | None) -> None:
        placements = tuple(sorted(part))
        labels = tuple([self._labels[piece] for piece in placements])
        self._moves.append(Slide(placements, labels, DIRECTIONS[side], distance))


def _altitude(cells: Sequence[Cell]) -> tuple[int, int, int]:
    """Rank a piece by its first cube as a drawing is read: from the bottom, back and left."""
    return min(map(reading_order, cells))
