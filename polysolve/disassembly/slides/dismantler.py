"""Take one solution apart, separation by separation, and have the checker replay it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from polysolve.base.deadline import check_time
from polysolve.base.errors import TooHard
from polysolve.base.limits import MAX_HANDLED
from polysolve.base.memory import how_many_fit
from polysolve.checkers.pulls import pulls_apart
from polysolve.checkers.slides import check_disassembly
from polysolve.disassembly.groups import may_stay_together
from polysolve.disassembly.slides.crowds import layers_of
from polysolve.disassembly.slides.facing import standard_turn, turned
from polysolve.disassembly.slides.gaps import FIELD, Numbers, shapes_of
from polysolve.disassembly.slides.maze import (
    FREE,
    FULL,
    HEAD,
    PARENT,
    PAUSED,
    PLACES,
    QUICK_STATES,
    Maze,
    maze_for,
    search,
    state_bytes,
)
from polysolve.disassembly.slides.sifting import STUCK, group_code, sieve_for, sift
from polysolve.geometry.cells import Cell
from polysolve.results.answers import Solution
from polysolve.results.disassembly import WAYS, Disassembly, Slide

DIRECTIONS = list(WAYS)  # by side
GROWTH = 8  # of a maze that was too small
CACHE_ROWS_PER_PIECE = 2_048

Part = list[int]  # placements, the lowest first
Way = tuple[Numbers, int, int]  # the places of a part's pieces at each state; what leaves; its side


def disassembled(solution: Solution, memory: int) -> Solution | None:
    """Return a solution with its disassembly, or None if it has none. `memory` is in megabytes."""
    if len(solution) > MAX_HANDLED or pulls_apart(solution):
        steps = _Dismantler(solution, memory, shortest=True).take_apart()
        if steps is None:
            return None
        if all(step.distance is None for step in steps):  # so it keeps its handiest moves
            return _checked(solution, steps)
    turn = standard_turn(solution)
    steps = _Dismantler(
        turned(solution, turn), memory, shortest=True, is_upright=False
    ).take_apart()
    if steps is None:
        return None
    back = {turn(direction): direction for direction in DIRECTIONS}
    return _checked(solution, [replace(step, direction=back[step.direction]) for step in steps])


def _checked(solution: Solution, steps: list[Slide]) -> Solution:
    check_disassembly(solution, disassembly := Disassembly(tuple(steps)))
    return replace(solution, disassembly=disassembly)


def comes_apart(solution: Solution, memory: int) -> bool:
    """Only decide, which is quicker than finding the fewest moves."""
    return _Dismantler(solution, memory, shortest=False).take_apart() is not None


class _Dismantler:
    """An assembly that `is_upright` is taken apart from the top; of any other, the lighter side."""

    def __init__(
        self, solution: Solution, memory: int, shortest: bool, is_upright: bool = True
    ) -> None:
        self._is_upright = is_upright
        self._memory, self._shortest, self._labels = memory, shortest, solution.labels()
        self._cells = [placement.cells for placement in solution]
        named = {piece.name: piece for piece in solution.puzzle.pieces}
        self._pieces = [named[placement.piece] for placement in solution]
        cubes = np.fromiter(chain.from_iterable(chain(*self._cells)), np.int64).reshape(-1, 3)
        most = min(len(solution), MAX_HANDLED) or 1
        self._shapes = shapes_of(cubes, list(map(len, self._cells)), most * CACHE_ROWS_PER_PIECE)
        self._maze, self._places = maze_for(most, QUICK_STATES), np.zeros(len(solution), np.int64)
        self._steps: list[Slide] = []

    def take_apart(self) -> list[Slide] | None:
        """Finish with each part that leaves before going on with the rest."""
        whole = sorted(range(len(self._cells)), key=lambda piece: _altitude(self._cells[piece]))
        waiting: list[tuple[Part, int | None]] = [(whole, None)]  # with the side to leave by
        remainders = []
        while waiting:
            check_time()
            part, side = waiting.pop()
            if side is not None:
                self._steps.append(self._slide(part, side, None))
            if len(part) < 2 or self._is_one_group(part):
                continue
            parts, side = self._break_up(part) if len(part) > MAX_HANDLED else self._split(part)
            if len(parts) > 1:
                waiting += [(parts.pop(), None), *((each, side) for each in reversed(parts))]
                continue
            remainders.append([self._pieces[piece] for piece in part])
            if not may_stay_together(remainders):
                return None
        return self._steps

    def _is_one_group(self, part: Part) -> bool:
        group = self._pieces[part[0]].group
        is_shared = isinstance(group, int) and group > 0
        return is_shared and all(self._pieces[piece].group == group for piece in part)

    def _break_up(self, part: Part) -> tuple[list[Part], int]:
        parts, side = layers_of({piece: self._cells[piece] for piece in part})
        if len(parts) == 1:
            raise TooHard(
                f"{len(part):,} pieces of an assembly hold one another, and at most {MAX_HANDLED} "
                "can be searched for moves"
            )
        return parts, side

    def _split(self, part: Part) -> tuple[list[Part], int]:
        """Make the slides that lead to a separation. Return what leaves and what stays, if any."""
        if (way := self._way_out(part)) is None:
            return [part], 0
        states, going, side = way
        for before, after in pairwise(states.tolist()):
            steps = [end - start for start, end in zip(before, after, strict=True)]
            moved = [piece for piece, step in zip(part, steps, strict=True) if step]
            step = max(steps, key=abs)
            if 2 * self._cubes_in(moved) > self._cubes_in(part):  # a hand moves the lighter side
                moved, step = [piece for piece in part if piece not in moved], -step
            axis = (abs(step).bit_length() - 1) // FIELD
            self._steps.append(self._slide(moved, 2 * axis + (step < 0), abs(step) >> FIELD * axis))
        self._places[part] = states[-1]
        leaving = [piece for number, piece in enumerate(part) if going >> number & 1]
        staying = [piece for piece in part if piece not in leaving]
        if not self._is_upright and self._cubes_in(leaving) > self._cubes_in(staying):
            return [staying, leaving], side ^ 1
        return [leaving, staying], side

    def _way_out(self, part: Part) -> Way | None:
        """Before a long search, look for a small lock, and then decide by the least moves."""
        outcome, way = self._search(self._maze, part, self._shortest)
        if outcome != FULL:
            return way
        if self._has_small_lock(part):
            return None
        way = self._search_widely(part, shortest=False)
        return way and (self._search_widely(part, shortest=True) if self._shortest else way)

    def _has_small_lock(self, part: Part) -> bool:
        """The largest pieces go first, as a cage and one prisoner may be a lock."""
        groups = [group_code(piece.group) for piece in self._pieces]
        bodies = np.column_stack((np.arange(len(groups)), self._places, groups))
        row, verdict = (
            sorted(part, key=lambda piece: -len(self._cells[piece])),
            np.empty(1, np.int64),
        )
        sift(sieve_for(bodies, self._shapes, len(part)), np.array([row]), verdict, 1)
        return bool(verdict[0] <= STUCK)

    def _search_widely(self, part: Part, shortest: bool) -> Way | None:
        size, states = state_bytes(len(part)), QUICK_STATES
        most = how_many_fit(size, min((self._memory << 20) // size, 1 << 29))
        while states < most:
            states = min(GROWTH * states, most)
            outcome, way = self._search(maze_for(len(part), states), part, shortest)
            if outcome != FULL:
                return way
        megabytes = round(most * size / 2**20)
        raise TooHard(f"the moves of an assembly would take more than {megabytes:,} MB of memory")

    def _search(self, maze: Maze, part: Part, shortest: bool) -> tuple[int, Way | None]:
        places = slice(PLACES, PLACES + len(part))
        maze.shapes[: len(part)], maze.states[0, places] = part, self._places[part]
        outcome, going, side = search(self._shapes, maze, len(part), shortest)
        while outcome == PAUSED:
            check_time()
            outcome, going, side = search(self._shapes, maze, 0, shortest)
        if outcome != FREE:
            return outcome, None
        path = [int(maze.status[HEAD])]
        while path[-1]:
            path.append(int(maze.states[path[-1], PARENT]))
        return outcome, (maze.states[path[::-1], places], going, side)

    def _cubes_in(self, part: Part) -> int:
        return sum(len(self._cells[piece]) for piece in part)

    def _slide(self, pieces: Iterable[int], side: int, distance: int | None) -> Slide:
        placements = tuple(sorted(pieces))
        labels = tuple([self._labels[piece] for piece in placements])
        return Slide(placements, labels, DIRECTIONS[side], distance)


def _altitude(cells: Sequence[Cell]) -> tuple[int, int, int]:
    """Rank a piece by its first cube as a drawing is read: from the bottom, back and left."""
    return min((z, -y, x) for x, y, z in cells)
