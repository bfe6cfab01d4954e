"""Check that a disassembly has the level that it shows: no separation comes sooner by slides.

A replay proves only that the moves are possible. For a separation after several, this goes through
every state that fewer slides reach. Turns are not tried, as no search of them is ever complete.
It is plain Python, and shares no code with the search for moves.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

from polysolve.base.deadline import check_time
from polysolve.base.errors import TooHard, WrongAnswer
from polysolve.checkers.bodies import Body, bodies_of, moved
from polysolve.geometry.cells import Cell
from polysolve.results.answers import Solution
from polysolve.results.disassembly import Disassembly, parts_moved

MOST_WORK = 30_000_000  # pieces and pairs of them looked at, for one disassembly: some 15 seconds
STRIDES = (1 << 64, 1 << 32, 1)  # an offset is one number: its x, y and z times these

State = tuple[int, ...]  # the offset by which each piece has moved, against the first
Gap = tuple[int, int, int]  # how far one piece can go up an axis before it meets another; those two


def check_level(solution: Solution, disassembly: Disassembly) -> None:
    """Raise WrongAnswer if replayed moves are not the fewest, or TooHard if unsure."""
    bodies = bodies_of(solution)
    at_start = list(bodies)  # of the separation in hand
    members = {0: set(range(len(bodies)))}  # by part
    moves = Counter[int]()  # by part, since its last separation
    work = 0
    for move, part in zip(disassembly.steps, parts_moved(disassembly), strict=True):
        moves[part] += 1
        if not move.separates:
            for piece in move.placements:
                bodies[piece] = moved(bodies[piece], move)
            continue
        if moves[part] > 1:
            explorer = _Explorer([at_start[piece] for piece in sorted(members[part])], work)
            if fewer := explorer.fewest_moves(below=moves[part]):
                raise WrongAnswer(f"a separation takes {moves[part]} moves, where {fewer} will do")
            work = explorer.work
            for piece in members[part]:
                at_start[piece] = bodies[piece]
        moves[part] = 0
        members[part] -= set(move.placements)
        members[len(members)] = set(move.placements)


class _Explorer:
    """A set of pieces is a number with a bit for each."""

    def __init__(self, pieces: Sequence[Body], work: int) -> None:
        self._pieces = pieces
        self.work = work
        self._between = cache(self._measure)

    def fewest_moves(self, below: int) -> int | None:
        """Return the moves to the first separation, itself included, if they are below a number."""
        start: State = (0,) * len(self._pieces)
        seen = {start}
        frontier = {start}
        for moves in range(1, below):
            reached = set[State]()
            for state in frontier:
                check_time()
                for stride, going, room in self._moves(state):
                    if room is None:
                        return moves
                    self._spend(room * len(state))
                    reached.update(_after(state, going, n * stride) for n in range(1, room + 1))
            frontier = reached - seen
            seen |= frontier
        return None

    def _moves(self, state: State) -> Iterator[tuple[int, int, int | None]]:
        """Yield each set that can go up an axis, and how far, or None for ever.

        For a set to go down is the same as for the rest to go up.
        """
        self._spend(len(state) ** 2)
        by_axis: list[list[Gap]] = [[], [], []]
        for one, other in combinations(range(len(state)), 2):
            for axis, gap in self._between(one, other, state[other] - state[one]):
                by_axis[axis].append(gap)
        for stride, gaps in zip(STRIDES, by_axis, strict=True):
            wide = sorted(gap for gap in gaps if gap[0])
            for going in self._free_sets(gaps):
                ahead = (n for n, one, other in wide if going >> one & 1 > going >> other & 1)
                yield stride, going, next(ahead, None)

    def _free_sets(self, gaps: list[Gap]) -> set[int]:
        """Return the sets that hold all that their pieces push, but for none and for all."""
        everyone = range(len(self._pieces))
        pushes = [1 << piece for piece in everyone]
        for distance, one, other in gaps:
            if not distance:
                pushes[one] |= 1 << other
        for middle in everyone:  # Warshall's closure
            pushes = [each | pushes[middle] if each >> middle & 1 else each for each in pushes]
        sets = {0}
        for pushed in set(pushes):
            sets |= {each | pushed for each in sets}
            self._spend(len(sets))
        return sets - {0, (1 << len(everyone)) - 1}

    def _measure(self, one: int, other: int, offset: int) -> list[tuple[int, Gap]]:
        """Return the gaps between two pieces, each with its axis, once the second has moved."""
        self._spend(len(self._pieces[one]) + len(self._pieces[other]))
        dx, dy, dz = _unpacked(2 * offset)
        shifted = [(x + dx, y + dy, z + dz) for x, y, z in self._pieces[other]]
        gaps = []
        for axis in range(3):
            lines = defaultdict(list)
            for cell in shifted:
                lines[cell[axis - 1], cell[axis - 2]].append(cell[axis])
            apart = [
                place - cell[axis]
                for cell in self._pieces[one]
                for place in lines.get((cell[axis - 1], cell[axis - 2]), ())
            ]
            self._spend(len(apart))
            if ahead := [each for each in apart if each > 0]:
                gaps.append((axis, ((min(ahead) - 1) // 2, one, other)))
            if behind := [-each for each in apart if each < 0]:
                gaps.append((axis, ((min(behind) - 1) // 2, other, one)))
        return gaps

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > MOST_WORK:
            raise TooHard("that no fewer moves take it apart rests on a search")


def _after(state: State, going: int, offset: int) -> State:
    if going & 1:  # the first piece stays, and the rest go the other way
        return _after(state, ~going, -offset)
    return tuple([at + offset if going >> piece & 1 else at for piece, at in enumerate(state)])


def _unpacked(offset: int) -> Cell:
    half = STRIDES[1] // 2
    rest, z = divmod(offset + half, STRIDES[1])
    x, y = divmod(rest + half, STRIDES[1])
    return x, y - half, z - half
