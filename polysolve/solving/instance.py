"""A puzzle or a bare exact cover, with all that the solvers want to know about its matrix."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import InputError, OutOfTime
from polysolve.checkers.solutions import Checker
from polysolve.cover.group import SymmetryGroup, no_symmetry
from polysolve.cover.orbits import Orbits
from polysolve.cover.problem import ExactCover, check_cover, unwrap
from polysolve.cover.reduction import Order
from polysolve.cover.subject import Subject
from polysolve.encode.encoding import Encoding
from polysolve.encode.symmetry import (
    Symmetry,
    group_of,
    keeping_groups,
    orbits_of,
    symmetries,
    turns_among,
)
from polysolve.model.puzzle import Puzzle, is_flat
from polysolve.results.answers import Answer, Solution
from polysolve.solving.proofs.prover import Prover
from polysolve.solving.result import Result, Undecided

if TYPE_CHECKING:
    from polysolve.disassembly.filter import AssemblyFilter


class Instance:
    """`encoding` is None for a bare exact cover, which has no symmetries or proofs.

    If only `buildable` solutions are wanted, the symmetries keep those apart from the others.
    """

    def __init__(
        self, subject: Subject | Encoding, rotations_only: bool = False, buildable: bool = False
    ) -> None:
        given = Encoding(subject, tuned=True) if isinstance(subject, Puzzle) else subject
        self.encoding = None if isinstance(given, ExactCover) else given
        self.matrix = unwrap(given) if isinstance(given, ExactCover) else given.matrix
        if buildable and not self.encoding:
            raise InputError("a bare exact cover has no pieces to build with")
        self._rotations_only = rotations_only
        self.may_lock = buildable and not is_flat(self.puzzle)
        self._by_weights: Result | None = None

    @property
    def puzzle(self) -> Puzzle:
        assert self.encoding is not None
        return self.encoding.puzzle

    def assembly_filter(self, memory: int) -> "AssemblyFilter":
        assert self.encoding is not None
        with clock.paused():
            from polysolve.disassembly.filter import AssemblyFilter
        return AssemblyFilter(self.encoding, memory)

    def answer(self, options: Iterable[int]) -> Answer:
        """Return the solution that some options make, once the checker has accepted it."""
        if self.encoding is None:
            chosen = tuple(sorted(option for option in options if option >= 0))
            check_cover(self.matrix, chosen)
            return chosen
        return self.solution(options)

    def solution(self, options: Iterable[int]) -> Solution:
        assert self.encoding is not None
        placements = self.encoding.decode(options)
        self._checker.check(placements, self.encoding.single)
        return Solution(self.encoding.puzzle, placements)

    def at_a_glance(self) -> Result:
        return self._prover.at_a_glance() if self._prover else Undecided()

    def by_weights(self, deadline: Deadline) -> Result:
        """Look for a colouring proof, the first time that this is called."""
        if self._by_weights is None:
            self._by_weights = Undecided()
            with suppress(OutOfTime), deadline:
                self._by_weights = (
                    self._prover.by_weights(deadline) if self._prover else Undecided()
                )
        return self._by_weights

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self.puzzle)

    @cached_property
    def _prover(self) -> Prover | None:
        return Prover(self.encoding) if self.encoding else None

    @cached_property
    def symmetries(self) -> list[Symmetry]:
        found = [] if self.encoding is None else symmetries(self.encoding)
        found = turns_among(found) if self._rotations_only else found
        return keeping_groups(found) if self.may_lock else found

    @cached_property
    def group(self) -> SymmetryGroup:
        return group_of(self.symmetries) if len(self.symmetries) > 1 else no_symmetry(self.matrix)

    @cached_property
    def orbits(self) -> Orbits:
        return orbits_of(self.matrix, self.group, self.symmetries)

    @cached_property
    def orders(self) -> list[Order]:
        """Orders of the items for a sweep, the likeliest first."""
        if self.encoding is None:
            return [np.flatnonzero(self.matrix.most == 1)]
        return self.encoding.cell_orders()

    @cached_property
    def ease(self) -> NDArray[np.float64]:
        """By option: low for a large or awkward piece, which a search should place early."""
        if self.encoding is None:
            return -np.diff(self.matrix.starts).astype(np.float64)
        blanks = self.matrix.option_count - self.encoding.placement_count
        return np.append(self.encoding.tables.ease[self.encoding.piece], np.zeros(blanks))
