"""A second opinion on each position, from CP-SAT alone, with no search or proof of ours."""

from collections import deque
from collections.abc import Iterator
from itertools import product
from math import inf

import numpy as np

from polysolve.clock import Deadline
from polysolve.cover.reduction import Branch, remainder
from polysolve.errors import WrongAnswer
from polysolve.puzzle.checker import Checker
from polysolve.puzzle.opening import position_name
from polysolve.puzzle.promise import Promise
from polysolve.puzzle.verdicts import Verdicts
from polysolve.solving.first_solution import ask_cpsat
from polysolve.solving.result import Result, Solved, Undecided, first_decided
from polysolve.solving.settings import Settings
from polysolve.solving.threads import for_each

LIFTED = range(5, 10)  # how many pieces to lay again
SOURCES = 3  # earlier solutions tried for each number
REMEMBERED = 500
REPAIR_EFFORT = 0.2


def confirm(promise: Promise, verdicts: Verdicts, settings: Settings, deadline: Deadline) -> None:
    """Have CP-SAT decide each position again, hold it to the same verdict, and mark it."""
    opinion, checker = _SecondOpinion(promise, settings.seed), Checker(promise.puzzle)

    def confirm_one(position: int, deadline: Deadline) -> None:
        ours, branch = (
            verdicts.verdict(position),
            promise.encoding.branch_at(promise.cells(position)),
        )
        if ours.status == "unknown" or min(branch.chosen) < 0:
            return
        if isinstance(result := opinion.decide(branch.chosen, deadline), Undecided):
            return
        cells, status = verdicts.cells(position), "unsolvable"
        if isinstance(result, Solved):
            checker.check_position(promise.encoding.decode(result.options), cells, promise.single)
            status = "solvable"
        if status != ours.status:
            raise WrongAnswer(
                f"{promise.puzzle.name}: at position {position_name(cells, {})}, "
                f"{ours.engine} says {ours.status} but CP-SAT says {status}"
            )
        verdicts.confirmed[position] = True

    for_each(confirm_one, range(len(promise)), settings.threads, deadline)


class _SecondOpinion:
    """Remembers CP-SAT's own solutions and their images, as it repairs sooner than it finds."""

    def __init__(self, promise: Promise, seed: int) -> None:
        self._encoding, self._symmetries, self._seed = promise.encoding, promise.symmetries, seed
        self._solutions = deque[tuple[int, list[int]]](maxlen=REMEMBERED)  # a marker, and the rest

    def decide(self, markers: tuple[int, ...], deadline: Deadline) -> Result:
        """Decide the puzzle with those options chosen."""
        result = first_decided(self._attempts(markers, deadline))
        if isinstance(result, Solved) and len(markers) == 1:
            options = np.array([option for option in result.options if option >= 0])
            for symmetry in self._symmetries:
                *moved, marker = sorted(symmetry.options(options).tolist())
                self._solutions.append((marker, moved))
        return result

    def _attempts(self, markers: tuple[int, ...], deadline: Deadline) -> Iterator[Result]:
        """Repair nearby solutions, which can refute nothing, and then ask about the whole."""
        matrix, single = self._encoding.matrix, markers[0]
        known = dict(self._solutions.copy())
        sources = sorted(known, key=lambda other: self._distance(other, single))
        for lifted, source in product(LIFTED, sources[:SOURCES]):
            others = sorted(
                known[source],
                key=lambda o: 2 * self._distance(o, single) + self._distance(o, source),
            )
            if kept := [option for option in others[lifted:] if self._distance(option, single)]:
                rest = remainder(matrix, Branch(chosen=(single, *kept)))
                repair = ask_cpsat(rest, self._seed, REPAIR_EFFORT, deadline)
                if isinstance(repair, Solved):
                    yield repair
        yield ask_cpsat(remainder(matrix, Branch(chosen=markers)), self._seed, inf, deadline)

    def _distance(self, option: int, marker: int) -> int:
        """Return the steps from a marker to the nearest cell of an option."""
        matrix, coordinates = self._encoding.matrix, self._encoding.coordinates
        items = matrix.items[matrix.starts[option] : matrix.starts[option + 1]]
        cells, marked = items[items < len(coordinates)], matrix.items[matrix.starts[marker]]
        return int(np.abs(coordinates[cells] - coordinates[marked]).sum(axis=1).min())
