"""Look for proofs that a puzzle has no solution: at one position, or at many."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline
from polysolve.checkers.proofs import ProofChecker
from polysolve.cover.subject import Subject
from polysolve.encode.encoding import Encoding
from polysolve.model.positions import free_cells
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import cells_to_fill
from polysolve.model.volume import can_have_volume, volume_mismatch
from polysolve.results.answers import Proof
from polysolve.solving.proofs.bare import bare_refutation
from polysolve.solving.proofs.weigher import NONE_BARE, Numbers, Weigher, bare_items, refuted
from polysolve.solving.proofs.weightings import Weightings, weightings
from polysolve.solving.result import Refuted, Result, Undecided


class Prover:
    """Finds proofs at positions, each of which is a row of cell numbers."""

    def __init__(self, encoding: Encoding, weigher: Weigher) -> None:
        self._encoding, self._weigher = encoding, weigher

    def at_a_glance(self, positions: Numbers) -> Iterator[tuple[NDArray[np.bool_], Refuted]]:
        """Yield where some piece fits nowhere or some cell is bare, each with its proof."""
        bare = bare_items(self._weigher, positions)
        for item in set(bare.tolist()) - {NONE_BARE}:
            yield bare == item, bare_refutation(self._encoding.puzzle, self._encoding.cells, item)

    def by_weights(self, position: Numbers, deadline: Deadline, linear: bool) -> Weightings | None:
        """Return the first weighting that refutes one position."""
        for each in weightings(self._encoding, position[0].tolist(), linear, deadline):
            if (row := self.refuting(each, position)[0]) >= 0:
                return each._replace(rows=each.rows[row : row + 1])
        return None

    def refuting(self, tried: Weightings, positions: Numbers) -> Numbers:
        """Return, for each position, the first row of some weightings that refutes it, or -1."""
        return refuted(self._weigher, tried.rows, tried.modulus, positions)


def by_volume(puzzle: Subject) -> Result:
    if not isinstance(puzzle, Puzzle) or can_have_volume(puzzle, cells_to_fill(puzzle)):
        return Undecided()
    proof = Proof("volume", tuple((cell, 1) for cell in free_cells(puzzle)))
    ProofChecker(puzzle).check(proof)
    return Refuted("proof", f"the volumes differ: {volume_mismatch(puzzle)}", proof)
