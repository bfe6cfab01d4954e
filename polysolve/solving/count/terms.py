"""A count as a weighted sum of *terms*, each the number of solutions of one matrix.

The raw count is that of the puzzle's own matrix, term 0. The distinct count is, by Burnside's
lemma, the mean over the symmetries of how many solutions each one fixes, and term t counts
those that symmetry t fixes. Where a symmetry gives only some solutions an image, that lemma
does not apply; then the solutions are listed, and each counts as its share of its orbit.
"""

from collections.abc import Iterator

from polysolve.cover.group import conjugacy_classes, may_fix_a_solution, no_symmetry, quotient
from polysolve.cover.orbits import WHOLE_ORBIT
from polysolve.puzzle.encoding import Encoding
from polysolve.puzzle.model import Subject
from polysolve.solving.count.plan import Plan
from polysolve.solving.instance import Instance
from polysolve.solving.settings import Convention, Settings


class Terms:
    """The count is the sum of weight * solutions over the terms, divided by `divisor`."""

    def __init__(
        self, subject: Subject | Encoding, convention: Convention, settings: Settings
    ) -> None:
        self.instance = instance = Instance(subject, convention == "rotations-only")
        self.settings, self._raw = settings, convention == "raw"
        self.listed = not self._raw and instance.orbits.partial
        self.divisor = 1 if self._raw else WHOLE_ORBIT if self.listed else instance.group.size
        self._plans: dict[int, Plan] = {}

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """Yield each term that may have a solution, with its weight."""
        yield 0, 1
        matrix, group = self.instance.matrix, self.instance.group
        by_burnside = not (self._raw or self.listed)
        if by_burnside and (possible := may_fix_a_solution(matrix, group))[1:].any():
            yield from ((term, size) for term, size in conjugacy_classes(group) if possible[term])

    def plan(self, term: int) -> Plan:
        if term not in self._plans:
            matrix, group, orders = self.instance.matrix, self.instance.group, self.instance.orders
            if term:
                matrix = quotient(matrix, group.options[term], group.items[term], orders[0])
                group = no_symmetry(matrix)
            self._plans[term] = Plan(matrix, group, orders, self.settings)
        return self._plans[term]
