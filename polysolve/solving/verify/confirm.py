"""A second opinion on each position, from CP-SAT on the checker's own exact cover.

No placement, search or proof of the first opinion has a part in it.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, product
from math import inf

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.base.errors import OutOfTime, WrongAnswer
from polysolve.checkers.plain_cover import PlainCover
from polysolve.checkers.solutions import Checker
from polysolve.cover.problem import UNBOUNDED, Matrix, matrix_of
from polysolve.cover.reduction import Branch, Remainder, remainder
from polysolve.geometry.cells import Cell
from polysolve.model.opening import Cells, position_name
from polysolve.model.parts import Placement
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import single_cube
from polysolve.options import Settings
from polysolve.parallel.threads import for_each
from polysolve.results.answers import pieces_fit
from polysolve.results.verdicts import Verdicts
from polysolve.solving.first_solution import ask_cpsat
from polysolve.solving.result import Result, Solved, Undecided, first_decided

LIFTED = range(5, 10)  # how many pieces to lay again
SOURCES = 3  # earlier solutions tried for each number
REMEMBERED = 500
REPAIR_EFFORT = 0.2


def confirm(verdicts: Verdicts, settings: Settings, deadline: Deadline) -> None:
    """Have CP-SAT decide again whether the pieces fit at each position. It has to agree."""

    def confirm_one(position: int, deadline: Deadline) -> None:
        ours, cells = verdicts.verdict(position), verdicts.cells(position)
        fit = "solvable" if pieces_fit(ours) else ours.status
        if fit == "unknown":
            return
        if isinstance(result := opinion.decide(cells, deadline), Undecided):
            return
        if (status := "solvable" if isinstance(result, Solved) else "unsolvable") != fit:
            raise WrongAnswer(
                f"{verdicts.puzzle.name}: at position {position_name(cells, {})}, "
                f"{ours.engine} says {fit} but CP-SAT says {status}"
            )
        verdicts.confirmed[position] = True

    with suppress(OutOfTime), deadline:
        opinion = _SecondOpinion(verdicts.puzzle, settings["seed"])
        for_each(confirm_one, range(len(verdicts)), settings["threads"], deadline)


class _SecondOpinion:
    """Remembers CP-SAT's own solutions and their images, as it repairs sooner than it finds."""

    def __init__(self, puzzle: Puzzle, seed: int) -> None:
        self._puzzle, self._single, self._seed = puzzle, single_cube(puzzle), seed
        self._checker, self._cover = Checker(puzzle), PlainCover(puzzle, self._single)
        self._numbers = {each[:2]: number for number, each in enumerate(self._cover.placements)}
        self._symmetries = self._cover.symmetries()
        self._solutions = deque[tuple[Cell, list[int]]](maxlen=REMEMBERED)  # each at its position

    def decide(self, position: Cells, deadline: Deadline) -> Result:
        """A solution passes the checker first."""
        if isinstance(result := first_decided(self._attempts(position, deadline)), Solved):
            known = self._cover.placements
            chosen = [known[option] for option in result.options if 0 <= option < len(known)]
            cubes = [Placement(self._single, position)] if self._single else []
            placements = [*self._puzzle.placed, *map(self._checker.with_colours, cubes), *chosen]
            self._checker.check_position(placements, position, self._single)
            if len(position) == 1:
                self._remember(position[0], chosen)
        return result

    def _remember(self, position: Cell, solution: list[Placement]) -> None:
        """A piece that a symmetry turns into another is left out, to be laid again."""
        for image in self._symmetries:
            moved = (
                (name, (*sorted(map(image.__getitem__, cells)),)) for name, cells, _ in solution
            )
            options = [self._numbers[each] for each in moved if each in self._numbers]
            self._solutions.append((image[position], options))

    def _attempts(self, position: Cells, deadline: Deadline) -> Iterator[Result]:
        """Repair nearby solutions, which can refute nothing, and then ask about the whole."""
        matrix, cell = self._matrix(position), position[0]
        known = dict(self._solutions.copy())
        sources = sorted(known, key=lambda other: _distance((other,), cell))
        for lifted, source in product(LIFTED, sources[:SOURCES]):
            cells = {option: self._cover.placements[option].cells for option in known[source]}
            others = sorted(
                cells, key=lambda o: 2 * _distance(cells[o], cell) + _distance(cells[o], source)
            )
            kept = tuple(option for option in others[lifted:] if cell not in cells[option])
            if kept:
                rest = remainder(matrix, Branch(chosen=kept))
                repair = ask_cpsat(rest, self._seed, REPAIR_EFFORT, deadline)
                if isinstance(repair, Solved):
                    yield repair
        whole = Remainder(matrix, (), np.arange(matrix.option_count), np.arange(matrix.item_count))
        yield ask_cpsat(whole, self._seed, inf, deadline)

    def _matrix(self, position: Cells) -> Matrix:
        bounds, markers = self._cover.opened([(cell,) for cell in position])
        options = self._cover.options + markers
        least = [low for low, _ in bounds]
        most = [UNBOUNDED if high is None else high for _, high in bounds]
        return matrix_of(list(map(len, options)), list(chain(*options)), least, most)


def _distance(cells: Cells, cell: Cell) -> int:
    """Return the steps from a cell to the nearest of some."""
    return min(sum(abs(a - b) for a, b in zip(each, cell, strict=True)) for each in cells)
