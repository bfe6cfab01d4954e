"""Take one solution apart by slides and turns, and find the least play for those turns."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from polysolve.base.deadline import check_time
from polysolve.base.errors import TooHard
from polysolve.base.limits import MAX_TURNED, MAX_TURNED_AT_ONCE
from polysolve.disassembly.frames import Frame
from polysolve.disassembly.slides.dismantler import (
    DIRECTIONS,
    Dismantler,
    Part,
    growing_rooms,
    members_of,
)
from polysolve.disassembly.slides.gaps import Numbers
from polysolve.disassembly.slides.states import (
    FIXED,
    FULL,
    PAUSED,
    PLACES,
    TAIL,
    bfs_for,
    path_to_head,
    state_bytes,
)
from polysolve.disassembly.turns.jams import contacts_for
from polysolve.disassembly.turns.orientations import Bodies, matrix_of
from polysolve.disassembly.turns.paths import NONE, planner_for, poses_to
from polysolve.disassembly.turns.scene import NO_BOX
from polysolve.disassembly.turns.states import CURSOR, TURN, Search, advance, retrace
from polysolve.geometry.transforms import Transform
from polysolve.model.opening import Cells
from polysolve.results.answers import Solution
from polysolve.results.moves import Pose, Turn

FEW_STATES = 1_024  # the first search has room for some times more
PLAY_STEPS, LEAST_PLAY_STEPS = 1_000, 10  # a play is told in thousandths, and from 0.01
_NO_SETS = np.empty(0, np.int64)


class _End(NamedTuple):
    search: Search
    leaving: int  # a set, which is empty if the part is locked
    side: int


class TurningDismantler(Dismantler):
    """Tries turns at a `play`. Unless the `least_play` is wanted, they are said to need it all.

    With `slides_first`, turns are tried only on a part that no slides separate.
    """

    def __init__(
        self,
        solution: Solution,
        memory: int,
        image: Transform,
        play: float,
        least_play: bool = False,
        slides_first: bool = True,
    ) -> None:
        super().__init__(solution, memory, image)
        self._most_play, self._slides_first = play, slides_first
        steps = range(LEAST_PLAY_STEPS, ceil(play * PLAY_STEPS) if least_play else 0)
        self._plays = [*(step / PLAY_STEPS for step in steps), play]  # that may yet do for all
        self._planner = planner_for(len(self._spots))

    def places_of_trapped(self, piece: int) -> Iterator[Cells]:
        """Yield the cells that a piece could reach in the last locked part, with the rest still."""
        part, bodies, search = self._last_locked
        states = search.bfs.states[: search.bfs.status[TAIL], PLACES:].reshape(-1, 2, len(part))
        own = part.index(piece)
        others = np.delete(states, own, axis=2)
        for place, shape in states[(others == others[0]).all(axis=(1, 2)), :, own].tolist():
            spots = bodies.spots(shape, place)
            yield tuple(map(tuple, (spots[~(spots & 1).any(axis=1)] // 2).tolist()))

    def _split(self, part: Part) -> tuple[list[Part], int]:
        self._check_size(part)
        bodies = Bodies([self._bodies[piece] for piece in part])
        end = self._explore(part, bodies, _NO_SETS) if self._slides_first else None
        if not (end and end.leaving):
            sets = _sets_to_turn(tuple(self._weights[piece] for piece in part))
            end = self._explore(part, bodies, sets)
        search, going, side = end
        if not going:
            self._last_locked = part, bodies, search
            return [part], 0
        path = path_to_head(search.bfs)
        for before, after in pairwise(path):
            self._add_move(part, search, before, after)
        places, shapes = search.bfs.states[path[-1], PLACES:].reshape(2, -1).tolist()
        for piece, shape, place in zip(part, shapes, places, strict=True):
            self._bodies[piece] = bodies.spots(shape, place)
        return self._parted(part, going, side)

    def _explore(self, part: Part, bodies: Bodies, sets: Numbers) -> _End:
        size = state_bytes(2 * len(part)) + TURN.itemsize
        for states in growing_rooms(size, self._memory, FEW_STATES):
            search, outcome = self._new_search(part, bodies, sets, states), PAUSED
            while outcome == PAUSED:
                check_time()
                outcome, leaving, side = advance(search, self._most_play)
            if outcome != FULL:
                break
        return _End(search, leaving, side)

    def _check_size(self, part: Part) -> None:
        cubes = sum(self._sizes[n] if n == self._box else self._weights[n] for n in part)
        if cubes > MAX_TURNED:
            raise TooHard(
                f"an assembly has {cubes:,} cubes and walls, and turns are tried among at most "
                f"{MAX_TURNED:,}"
            )

    def _new_search(self, part: Part, bodies: Bodies, sets: Numbers, states: int) -> Search:
        bfs = bfs_for(len(part), states, carried=len(part))
        bfs.shapes[:] = bodies.shapes
        bfs.states[0, PLACES:] = [*bodies.places, *bodies.shapes]
        return Search(
            orientations=bodies.orientations,
            bfs=bfs,
            turns=np.zeros(states, TURN),
            cursor=np.zeros(1, CURSOR),
            contacts=contacts_for(len(part)),
            planner=self._planner,
            sets=sets,
            box=part.index(self._box) if self._box in part else NO_BOX,
        )

    def _add_move(self, part: Part, search: Search, before: int, after: int) -> None:
        """Tell the move between two states. If it moves the FIXED piece, the frame goes with it."""
        frame = self._frames[part[0]]
        if going := int(search.turns[after]["going"]):
            pieces = members_of(part, going)
            turn, motion = self._turn_to(after, pieces, search)
            self._moves.append(frame.turn(turn))
        else:
            start, end = search.bfs.states[[before, after], PLACES : PLACES + len(part)]
            pieces, side, distance = self._slide_between(part, start, end)
            self._add_slide(pieces, side, distance)
            motion = Frame(np.eye(3, dtype=np.int64), distance * DIRECTIONS[side])
        [fixed] = members_of(part, int(search.bfs.status[FIXED]))
        if fixed in pieces:
            for piece in part:
                self._frames[piece] = frame.after(motion)

    def _turn_to(self, state: int, pieces: Part, search: Search) -> tuple[Turn, Frame]:
        """Return the turn that led to a state, and what it does to the pieces."""
        _, spin, doubled_u, doubled_v = search.turns[state].item()
        along, u, v = np.roll(DIRECTIONS[::2], -(spin >> 1), axis=0)
        pivot, sense = (doubled_u * u + doubled_v * v) / 2, 1 - 2 * (spin & 1)
        path: list[Pose] = [
            (sense * degrees, *(drift_u * u + sense * drift_v * v).tolist())
            for degrees, drift_u, drift_v in self._tightest_path(search, state)
        ]
        turn = Turn(*self._named(pieces), tuple(along), tuple(pivot), tuple(path))
        return turn, Frame(matrix_of(spin), pivot - matrix_of(spin) @ pivot)

    def _tightest_path(self, search: Search, state: int) -> list[tuple[float, float, float]]:
        """Plan a turn at the least play that will do for it, and for those before it."""

        def passes(play: float) -> bool:
            check_time()
            return retrace(search, state, play) != NONE

        plays = self._plays
        if not passes(plays[0]):
            del plays[: bisect_left(plays, True, hi=len(plays) - 1, key=passes)]
        self._play = plays[0]
        return poses_to(self._planner, retrace(search, state, self._play))


@lru_cache(maxsize=256)
def _sets_to_turn(weights: tuple[int, ...]) -> Numbers:
    """Return the ways to part a few pieces from the others, each as its lighter side."""
    pieces, everyone, whole = range(len(weights)), (1 << len(weights)) - 1, sum(weights)
    sets: dict[int, int] = {}  # by the lesser of the two sides, as numbers
    for size in range(1, min(MAX_TURNED_AT_ONCE, len(weights) // 2) + 1):
        for few in combinations(pieces, size):
            chosen = sum(1 << piece for piece in few)
            is_lighter = 2 * sum(weights[piece] for piece in few) <= whole
            sets.setdefault(
                min(chosen, everyone ^ chosen), chosen if is_lighter else everyone ^ chosen
            )
    return np.array(list(sets.values()), np.int64)
