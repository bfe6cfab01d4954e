"""Replay a disassembly cube by cube. This shares no code with the search that found it."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from math import inf

from polysolve.base.deadline import check_time
from polysolve.base.errors import InputError, WrongAnswer, quoted, unknown
from polysolve.base.words import in_words
from polysolve.geometry.cells import Cell
from polysolve.model.parts import Piece
from polysolve.results.answers import Solution
from polysolve.results.disassembly import WAYS, Disassembly, Slide

Line = list[tuple[int, int]]  # in order: a cube's coordinate along the line, and its piece


def check_assembly(solution: object) -> None:
    """Refuse what cannot be taken apart at all. Some of a solution's placements will do."""
    if not isinstance(solution, Solution):
        raise InputError(f"expected a puzzle's solution, not {quoted(solution)}")
    names = {piece.name for piece in solution.puzzle.pieces}
    taken = set[Cell]()
    for name, cells, _ in solution:
        if name not in names:
            raise unknown("piece", name, sorted(names))
        if not cells or len(set(cells) - taken) < len(cells):
            raise InputError(f"piece {quoted(name)} must lie on cells that no other cube has")
        taken.update(cells)


def check_disassembly(solution: Solution, disassembly: Disassembly) -> None:
    """Raise WrongAnswer unless the steps take a checked solution apart, down to its groups."""
    bench = _Bench(solution)
    for number, slide in enumerate(disassembly.steps, 1):
        try:
            bench.make(slide)
        except WrongAnswer as fault:
            raise WrongAnswer(f"move {number} of the disassembly: {fault}") from None
    pieces = {piece.name: piece for piece in solution.puzzle.pieces}
    whole = [sorted(part) for part in bench.parts if len(part) > 1]
    remainders = [[pieces[solution.placements[each].piece] for each in part] for part in whole]
    if not groups_allow(remainders):
        left = ", and ".join(in_words([bench.labels[each] for each in part]) for part in whole)
        raise WrongAnswer(f"the disassembly leaves {quoted(left)} together, which no group allows")


def groups_allow(parts: Sequence[Sequence[Piece]]) -> bool:
    """Say whether each part can be in one group, so that no group has too many copies of a piece.

    This is the checkers' twin of `may_stay_together`.
    """
    room: dict[tuple[str, int], float] = {}  # by piece and group
    for piece in set[Piece]().union(*parts):
        shares = {piece.group: inf} if isinstance(piece.group, int) else dict(piece.group)
        room |= {(piece.name, group): copies for group, copies in shares.items() if group}
    ways: set[tuple[tuple[str, int], ...]] = {()}  # sorted: each copy so far, with its group
    for part in parts:
        groups = [group for name, group in room if name == part[0].name]
        longer = set()
        for way, group in product(ways, groups):
            check_time()
            members = [*way, *((piece.name, group) for piece in part)]
            if all(copies <= room.get(member, 0) for member, copies in Counter(members).items()):
                longer.add(tuple(sorted(members)))
        ways = longer
    return bool(ways)


class _Bench:
    """The parts that have come loose so far. Each has the lines of the grid through its cubes."""

    def __init__(self, solution: Solution) -> None:
        self.labels = solution.labels()
        self.parts = [set(range(len(solution)))]
        self._part_of = [0] * len(solution)
        self._cubes = [placement.cells for placement in solution]
        self._lines: dict[tuple[int, int, int, int], Line] = defaultdict(list)
        for piece in self.parts[0]:
            self._put_down(piece)

    def make(self, slide: Slide) -> None:
        going = set(slide.placements)
        if not going or len(going) < len(slide.placements) or slide.direction not in WAYS:
            raise WrongAnswer("it must move some pieces, each once, along one axis")
        if not 0 <= min(going) <= max(going) < len(self.labels):
            raise WrongAnswer("it moves a piece that the solution does not have")
        if list(slide.labels) != [self.labels[piece] for piece in slide.placements]:
            raise WrongAnswer("it names other pieces than it moves")
        part = self.parts[self._part_of[min(going)]]
        if not going < part:
            raise WrongAnswer("it must move some pieces of one part, and leave some")
        if slide.distance is not None and slide.distance < 1:
            raise WrongAnswer("its distance must be 1 or more")
        for piece in going:
            for _, line, cube in self._crossings(piece):
                del line[bisect_left(line, cube)]
        for piece in going:
            self._look_ahead(piece, slide)
        if slide.distance is None:
            part -= going
            self.parts.append(going)
        for piece in going:
            if slide.distance is None:
                self._part_of[piece] = len(self.parts) - 1
            else:
                dx, dy, dz = (slide.distance * each for each in slide.direction)
                self._cubes[piece] = tuple(
                    (x + dx, y + dy, z + dz) for x, y, z in self._cubes[piece]
                )
            if slide.distance or len(going) > 1:
                self._put_down(piece)

    def _look_ahead(self, piece: int, slide: Slide) -> None:
        for axis, line, cube in self._crossings(piece):
            sign = slide.direction[axis]
            if not sign:
                continue
            nearest = bisect_left(line, cube) if sign > 0 else bisect_left(line, cube) - 1
            if 0 <= nearest < len(line):
                place, other = line[nearest]
                if abs(place - cube[0]) <= (slide.distance or inf):
                    one, another = quoted(self.labels[piece]), quoted(self.labels[other])
                    raise WrongAnswer(f"piece {one} would pass through piece {another}")

    def _put_down(self, piece: int) -> None:
        for _, line, cube in self._crossings(piece):
            insort(line, cube)

    def _crossings(self, piece: int) -> Iterator[tuple[int, Line, tuple[int, int]]]:
        """Yield for each cube and axis the line through it, and the cube as that lists it."""
        part, lines = self._part_of[piece], self._lines
        for x, y, z in self._cubes[piece]:
            yield 0, lines[part, 0, y, z], (x, piece)
            yield 1, lines[part, 1, x, z], (y, piece)
            yield 2, lines[part, 2, x, y], (z, piece)
