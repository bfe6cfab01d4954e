"""The proof that needs no placements: the volumes differ."""

from polysolve.puzzle.answers import Proof, Verdict
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.proof_checker import ProofChecker
from polysolve.puzzle.single import can_have_volume, free_cells, volumes


def by_volume(puzzle: Puzzle) -> Verdict | None:
    if can_have_volume(puzzle, len(puzzle.target)):
        return None
    proof = Proof("volume", tuple((cell, 1) for cell in free_cells(puzzle)))
    ProofChecker(puzzle).check(proof)
    reason = f"the volumes differ: {volumes(puzzle)}"
    return Verdict(status="unsolvable", engine="proof", reason=reason, proof=proof)
