"""The proof that needs no placements: the volumes differ."""

from polysolve.puzzle.answers import Proof
from polysolve.puzzle.model import Puzzle, Subject
from polysolve.puzzle.positions import free_cells
from polysolve.puzzle.proof_checker import ProofChecker
from polysolve.puzzle.single import cells_to_fill
from polysolve.puzzle.volume import can_have_volume, volume_mismatch
from polysolve.solving.result import Refuted, Result, Undecided


def by_volume(puzzle: Subject) -> Result:
    if not isinstance(puzzle, Puzzle) or can_have_volume(puzzle, cells_to_fill(puzzle)):
        return Undecided()
    proof = Proof("volume", tuple((cell, 1) for cell in free_cells(puzzle)))
    ProofChecker(puzzle).check(proof)
    return Refuted("proof", f"the volumes differ: {volume_mismatch(puzzle)}", proof)
