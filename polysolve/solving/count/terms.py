"""A count as a weighted sum of *terms*, each the number of solutions of one matrix.

The raw count is that of the puzzle's own matrix, term 0. The distinct count is, by Burnside's
lemma, the mean over the symmetries of how many solutions each one fixes, and term t counts
those that symmetry t fixes.

That lemma fails where a symmetry gives only some solutions an image. If the cause is a piece with
no mirror twin, the solutions fall into two *families*, each with a group of its own: those that
use such a piece, and the rest. Otherwise they are listed, and each counts as its share of its
orbit.

Buildable solutions are listed too, since they have to be looked at, but only one of each orbit.
"""

from collections.abc import Iterator
from functools import partial
from math import inf

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.group import (
    SymmetryGroup,
    conjugacy_classes,
    may_fix_a_solution,
    no_symmetry,
    quotient,
)
from polysolve.cover.orbits import WHOLE_ORBIT
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import Remainder
from polysolve.cover.search import Search
from polysolve.cover.subject import Subject
from polysolve.disassembly.filtered_search import FILTERING_SECONDS, FilteredSearch
from polysolve.encode.encoding import Encoding
from polysolve.encode.families import families_of
from polysolve.options import Settings
from polysolve.solving.count.plan import Plan
from polysolve.solving.instance import Instance

TERMS_PER_FAMILY = 48
MOST_MAPPED = 1 << 20  # options, past which breaking symmetry would cost more than any count gains


class Terms:
    """The count is the sum of weight * solutions over the terms, divided by `divisor`."""

    has_families = True
    tags: NDArray[np.int64] | None = None  # by option, if the solutions' trails are wanted

    def __init__(self, subject: Subject | Encoding, settings: Settings) -> None:
        buildable = bool(settings["buildable"])
        self.settings, self._raw = settings, settings["raw"]
        self.instance = instance = Instance(
            subject, settings, buildable or settings["keeps_groups"]
        )
        self.is_filtered = buildable and instance.may_lock
        by_lemma = not (self._raw or self.is_filtered)
        is_partial = by_lemma and any(each.pieces is None for each in instance.symmetries)
        self.families = families_of(instance.symmetries) if is_partial and self.has_families else []
        self.listed = is_partial and not self.families
        symmetries = max(len(instance.symmetries), 1) if by_lemma else 1
        self.divisor = WHOLE_ORBIT if self.listed else symmetries
        self._plans: dict[int, Plan] = {}

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """Yield each term that may have a solution, with its weight."""
        for number in range(len(self.families) or 1):
            weight = self.divisor // self.families[number][1].size if self.families else 1
            first = number * TERMS_PER_FAMILY
            yield first, weight
            if self._raw or self.listed or self.is_filtered:
                return
            matrix, group = self._family(number)
            if (possible := may_fix_a_solution(matrix, group))[1:].any():
                for term, size in conjugacy_classes(group):
                    if possible[term]:
                        yield first + term, weight * size

    def plan(self, term: int) -> Plan:
        if term not in self._plans:
            self._plans[term] = self._new_plan(term)
        return self._plans[term]

    def _new_plan(self, term: int) -> Plan:
        family, symmetry = divmod(term, TERMS_PER_FAMILY)
        matrix, orders = self.instance.matrix, self.instance.orders
        if symmetry:
            matrix, group = self._family(family)
            matrix = quotient(matrix, group.options[symmetry], group.items[symmetry], orders[0])
        if symmetry or (matrix.option_count > MOST_MAPPED and not self.families):
            group = no_symmetry(matrix)
        else:
            matrix, group = self._family(family)
        if self.is_filtered:  # the assemblies would reach any limit far sooner
            return Plan(matrix, group, orders, self.settings, seconds_each=FILTERING_SECONDS)
        orbit = len(self.instance.symmetries) if self.listed else self.divisor
        enough = min(self.settings["limit"] * orbit, 10**300) if self.settings["limit"] else inf
        return Plan(matrix, group, orders, self.settings, enough, tags=self.tags)

    def filtered(self, search: Search, rest: Remainder) -> Search:
        """Let a search find only the buildable solutions that lead their orbits, if that is due."""
        if not self.is_filtered:
            return search
        leads = partial(self.instance.orbits.leads, self.plan(0).survivors())
        [assembly_filter] = self.instance.filters
        return FilteredSearch(search, rest, assembly_filter, leads)

    def weigh(self, solutions: NDArray[np.intp]) -> int:
        """Return what some listed solutions count for."""
        if self.listed:
            return self.instance.orbits.images(solutions).orbit_shares()
        if self._raw:
            return int(self.instance.orbits.images(solutions).orbit_sizes().sum())
        return len(solutions)

    def _family(self, number: int) -> tuple[Matrix, SymmetryGroup]:
        if self.families:
            return self.families[number]
        return self.instance.matrix, self.instance.group
