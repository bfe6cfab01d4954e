"""A puzzle or a bare exact cover, with all that the solvers want to know about its matrix."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import InputError, OutOfTime
from polysolve.checkers.proofs import ProofChecker
from polysolve.checkers.solutions import Checker
from polysolve.cover.exact_cover import ExactCover, unwrap
from polysolve.cover.group import SymmetryGroup, no_symmetry
from polysolve.cover.orbits import Orbits
from polysolve.cover.problem import check_cover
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
from polysolve.model.positions import only_position
from polysolve.model.puzzle import Puzzle, is_flat
from polysolve.options import Settings, plays_of
from polysolve.results.answers import Answer, Solution
from polysolve.results.reasons import Wording, without_cells
from polysolve.solving.proofs.causes import SmallCauses
from polysolve.solving.proofs.prover import Prover
from polysolve.solving.proofs.weigher import weigher_for
from polysolve.solving.result import Refuted, Result, Undecided

if TYPE_CHECKING:
    from polysolve.disassembly.filter import AssemblyFilter


class Instance:
    """What the solvers know of a subject. A *bare* exact cover has no symmetries or proofs.

    If only `buildable` solutions are wanted, the symmetries keep those apart from the others.
    """

    def __init__(
        self, subject: Subject | Encoding, settings: Settings, buildable: bool = False
    ) -> None:
        self.is_bare = isinstance(subject, ExactCover)
        if isinstance(subject, ExactCover):
            if buildable:
                raise InputError("a bare exact cover has no pieces to build with")
            self.matrix = unwrap(subject)
        else:
            self.encoding = (
                Encoding(subject, tuned=True) if isinstance(subject, Puzzle) else subject
            )
            self.puzzle, self.matrix = self.encoding.puzzle, self.encoding.matrix
        self.memory, self.plays = settings["memory"], plays_of(settings)
        self.may_lock = buildable and not is_flat(self.puzzle)
        self._rotations_only = settings["rotations_only"]
        self._by_weights: Result | None = None

    def answer(self, options: Iterable[int]) -> Answer:
        """Return the solution that some options make, once the checker has accepted it."""
        if not self.is_bare:
            return self.solution(options)
        chosen = tuple(sorted(option for option in options if option >= 0))
        check_cover(self.matrix, chosen)
        return chosen

    def solution(self, options: Iterable[int]) -> Solution:
        placements = self.encoding.decode(options)
        self._checker.check(placements, self.encoding.single)
        return Solution(self.puzzle, placements)

    def at_a_glance(self) -> Result:
        """Look for a piece that fits nowhere, or a cell that nothing covers."""
        if self._position is not None:
            for _, refutation in self._prover.at_a_glance(self._position):
                return self._checked(refutation)
        return Undecided()

    def by_weights(self, deadline: Deadline) -> Result:
        """Look for a proof by weights, the first time that this is called."""
        if self._by_weights is None and self._position is not None:
            self._by_weights = Undecided()
            with suppress(OutOfTime), deadline:
                self._by_weights = self.small_cause()
                if isinstance(self._by_weights, Undecided):
                    self._by_weights = self._weighed(self._position, deadline)
        return self._by_weights or Undecided()

    def small_cause(self) -> Result:
        """Look for a few cells that cannot be filled."""
        if self._position is None:
            return Undecided()
        causes = SmallCauses(self.puzzle, self.encoding.table)
        return causes.at(only_position(self.puzzle) or ()) or Undecided()

    def _weighed(self, position: NDArray[np.int64], deadline: Deadline) -> Result:
        found = self._prover.by_weights(position, deadline, linear=True)
        if found is None:
            return Undecided()
        proof = without_cells(found.proof(0, self.encoding), only_position(self.puzzle) or ())
        return self._checked(Refuted("proof", None, proof))

    def _checked(self, refutation: Refuted) -> Refuted:
        """Have a proof checked, and give it its words."""
        assert refutation.proof is not None
        ProofChecker(self.puzzle).check(refutation.proof)
        if refutation.reason:
            return refutation
        reason = Wording(self.puzzle).reason(refutation.proof, only_position(self.puzzle) or ())
        return refutation._replace(reason=reason)

    @cached_property
    def _position(self) -> NDArray[np.int64] | None:
        """The cells to prove things at, as one row. Several positions have no one proof."""
        if self.is_bare:
            return None
        cells = [self.encoding.cells.index(cell) for cell in only_position(self.puzzle) or ()]
        if (self.encoding.quotas and not cells) or (self.encoding.marker[cells] < 0).any():
            return None
        return np.array([cells], np.int64)

    @cached_property
    def filters(self) -> list["AssemblyFilter"]:
        """One for each search for moves, in the order to try them."""
        with clock.paused():
            from polysolve.disassembly.filter import AssemblyFilter
        return [AssemblyFilter(self.encoding, self.memory, play) for play in self.plays]

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self.puzzle)

    @cached_property
    def _prover(self) -> Prover:
        encoding = self.encoding
        weigher = weigher_for(
            encoding.table,
            encoding.optional,
            encoding.least,
            encoding.most,
            self.puzzle.max_empty,
            encoding.cube,
        )
        return Prover(encoding, weigher)

    @cached_property
    def symmetries(self) -> list[Symmetry]:
        found = [] if self.is_bare else symmetries(self.encoding)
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
        if self.is_bare:
            return [np.flatnonzero(self.matrix.most == 1)]
        return self.encoding.cell_orders()

    @cached_property
    def ease(self) -> NDArray[np.float64]:
        """By option: low for a large or awkward piece, which a search should place early."""
        if self.is_bare:
            return -np.diff(self.matrix.starts).astype(np.float64)
        blanks = self.matrix.option_count - self.encoding.placement_count
        return np.append(self.encoding.tables.ease[self.encoding.piece], np.zeros(blanks))
