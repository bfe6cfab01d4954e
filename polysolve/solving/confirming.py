"""A second opinion on each position, from CP-SAT alone, with no search or proof of ours."""

from math import inf

import numpy as np

from polysolve.clock import Deadline
from polysolve.cover.reduction import Branch, remainder
from polysolve.puzzle.encoding import Encoding
from polysolve.puzzle.symmetry import Symmetry
from polysolve.solving.deciding import Finding, ask_cpsat

LIFTED = range(5, 10)  # how many pieces to lay again
SOURCES = 3  # earlier solutions tried for each number
REPAIR_EFFORT = 0.2


class SecondOpinion:
    """Remembers CP-SAT's own solutions and their images, as it repairs sooner than it finds."""

    def __init__(self, encoding: Encoding, symmetries: list[Symmetry], seed: int) -> None:
        self._encoding, self._symmetries, self._seed = encoding, symmetries, seed
        self._solutions: dict[int, list[int]] = {}  # by the option of the single cube

    def decide(self, single: int, deadline: Deadline) -> Finding | None:
        """Decide the puzzle with that option chosen. Only the whole of it can be refuted."""
        whole = remainder(self._encoding.matrix, Branch(chosen=(single,)))
        finding = self._repair(single, deadline) or ask_cpsat(whole, self._seed, inf, deadline)
        if finding and finding.options:
            options = np.array([single, *(option for option in finding.options if option >= 0)])
            for symmetry in self._symmetries:
                moved_single, *moved = symmetry.options(options).tolist()
                self._solutions[moved_single] = moved
        return finding

    def _repair(self, single: int, deadline: Deadline) -> Finding | None:
        sources = sorted(self._solutions.copy(), key=lambda other: self._distance(other, single))
        for lifted in LIFTED:
            for source in sources[:SOURCES]:
                others = [option for option in self._solutions[source] if option != source]
                others.sort(key=lambda o: 2 * self._distance(o, single) + self._distance(o, source))
                kept = [option for option in others[lifted:] if self._distance(option, single)]
                rest = remainder(self._encoding.matrix, Branch(chosen=(single, *kept)))
                finding = ask_cpsat(rest, self._seed, REPAIR_EFFORT, deadline) if kept else None
                if finding and finding.options:
                    return finding
        return None

    def _distance(self, option: int, single: int) -> int:
        """Return the steps from a single cube to the nearest cell of an option."""
        matrix, coordinates = self._encoding.matrix, self._encoding.coordinates
        cells = matrix.items[matrix.starts[option] : matrix.starts[option + 1] - 1]
        cube = coordinates[matrix.items[matrix.starts[single]]]
        return int(np.abs(coordinates[cells] - cube).sum(axis=1).min())
