"""Replay a disassembly cube by cube. This shares no code with the search that found it."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from math import inf

from polysolve.base.deadline import check_time
from polysolve.base.errors import InputError, WrongAnswer, quoted, unknown
from polysolve.base.words import in_words
from polysolve.checkers.bodies import bodies_of, moved
from polysolve.checkers.turns import Obstacle, check_form, check_path
from polysolve.geometry.cells import Cell
from polysolve.model.parts import Piece
from polysolve.results.answers import Solution
from polysolve.results.disassembly import Disassembly
from polysolve.results.moves import WAYS, Move, Slide, Turn

Line = list[tuple[int, int]]  # in order: a spot's coordinate along the line, and its body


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
    bench = _Bench(solution, disassembly.play)
    for number, move in enumerate(disassembly.steps, 1):
        try:
            bench.make(move)
        except WrongAnswer as fault:
            raise WrongAnswer(f"move {number} of the disassembly: {fault}") from None
    if solution.puzzle.walls and (inside := sorted(bench.parts[0] - {len(solution)})):
        left = in_words([bench.labels[each] for each in inside])
        raise WrongAnswer(f"the disassembly leaves {quoted(left)} in the box")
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
    """The parts that have come loose so far. Each has the lines of the grid through its spots."""

    def __init__(self, solution: Solution, play: float) -> None:
        self.labels = solution.labels()
        self._play = play
        self._bodies = bodies_of(solution)
        self.parts = [set(range(len(self._bodies)))]
        self._part_of = [0] * len(self._bodies)
        self._lines: dict[tuple[int, int, int, int], Line] = defaultdict(list)
        for body in self.parts[0]:
            self._put_down(body)

    def make(self, move: Move) -> None:
        going = set(move.placements)
        part = self._part_moved(move)
        for piece in going:
            for _, line, spot in self._crossings(piece):
                del line[bisect_left(line, spot)]
        if isinstance(move, Turn):
            self._check_turn(move, part - going)
        else:
            self._check_slide(move)
        if move.separates:
            part -= going
            self.parts.append(going)
        for piece in going:
            if move.separates:
                self._part_of[piece] = len(self.parts) - 1
            else:
                self._bodies[piece] = moved(self._bodies[piece], move)
            if len(going) > 1 or not move.separates:
                self._put_down(piece)

    def _part_moved(self, move: Move) -> set[int]:
        going = set(move.placements)
        way = move.axis if isinstance(move, Turn) else move.direction
        if not going or len(going) < len(move.placements) or way not in WAYS:
            raise WrongAnswer("it must move some pieces, each once, along one axis")
        if not 0 <= min(going) <= max(going) < len(self.labels):
            raise WrongAnswer("it moves a piece that the solution does not have")
        if list(move.labels) != [self.labels[piece] for piece in move.placements]:
            raise WrongAnswer("it names other pieces than it moves")
        part = self.parts[self._part_of[min(going)]]
        if not going < part:
            raise WrongAnswer("it must move some pieces of one part, and leave some")
        return part

    def _check_turn(self, turn: Turn, staying: set[int]) -> None:
        check_form(turn, self._play)
        box = len(self.labels)
        others = [Obstacle(self._name(n), self._bodies[n], n == box) for n in sorted(staying)]
        for piece in turn.placements:
            check_path(turn, self._play, self._name(piece), self._bodies[piece], others)

    def _check_slide(self, slide: Slide) -> None:
        if slide.distance is not None and slide.distance < 1:
            raise WrongAnswer("its distance must be 1 or more")
        for piece in slide.placements:
            self._look_ahead(piece, slide)

    def _look_ahead(self, piece: int, slide: Slide) -> None:
        for axis, line, spot in self._crossings(piece):
            sign = slide.direction[axis]
            if not sign:
                continue
            nearest = bisect_left(line, spot) if sign > 0 else bisect_left(line, spot) - 1
            if 0 <= nearest < len(line):
                place, other = line[nearest]
                if abs(place - spot[0]) <= 2 * (slide.distance or inf):
                    raise WrongAnswer(f"{self._name(piece)} would pass through {self._name(other)}")

    def _name(self, body: int) -> str:
        return f"piece {quoted(self.labels[body])}" if body < len(self.labels) else "a wall"

    def _put_down(self, body: int) -> None:
        for _, line, spot in self._crossings(body):
            insort(line, spot)

    def _crossings(self, body: int) -> Iterator[tuple[int, Line, tuple[int, int]]]:
        """Yield for each spot and axis the line through it, and the spot as that lists it."""
        part, lines = self._part_of[body], self._lines
        for x, y, z in self._bodies[body]:
            yield 0, lines[part, 0, y, z], (x, body)
            yield 1, lines[part, 1, x, z], (y, body)
            yield 2, lines[part, 2, x, y], (z, body)
