"""The proof that needs no placements: the volumes differ."""

from polysolve.checkers.proofs import ProofChecker
from polysolve.cover.subject import Subject
from polysolve.model.positions import free_cells
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import cells_to_fill
from polysolve.model.volume import can_have_volume, volume_mismatch
from polysolve.results.answers import Proof
from polysolve.solving.result import Refuted, Result, Undecided


def by_volume(puzzle: Subject) -> Result:
    if not isinstance(puzzle, Puzzle) or can_have_volume(puzzle, cells_to_fill(puzzle)):
        return Undecided()
    proof = Proof("volume", tuple((cell, 1) for cell in free_cells(puzzle)))
    ProofChecker(puzzle).check(proof)
    return Refuted("proof", f"the volumes differ: {volume_mismatch(puzzle)}", proof)
