"""Proofs in words."""

from polysolve.geometry.cells import Cell
from polysolve.results.answers import Proof

SEARCHED = "a finished search found no solution"
NOT_BUILDABLE = "no assembly comes apart by slides; moves that turn a piece were not tried"
NO_WAY_FOUND = "the pieces fit, but no way was found to take them apart"
UNPRINTED = f"{NO_WAY_FOUND}; to print them all the same, solve with `buildable=False`"
LOCKS_ARE_UNCERTIFIED = "a certificate cannot show that no solution is buildable"
_WORDS = {
    "uncovered": "no piece can cover cell {cell}",
    "region": "no choice of pieces fills the separate region round cell {cell}, of volume {total}",
    "checkerboard": "on a checkerboard, the target has {surplus}, which the pieces cannot match",
    "stripes": "on a striped board, the pieces cannot cover exactly the {total} dark cell{s}",
    "modular": "with the proof's weights on the cells, the pieces cannot weigh {total} modulo "
    "{modulus}, as the target does",
    "linear": "with the proof's weights on the cells, the pieces cannot weigh {total}, as the "
    "target does",
}


def weights_reason(proof: Proof) -> str:
    total = sum(weight for _, weight in proof.weights)
    heaviest, _ = max(proof.weights, key=lambda pair: pair[1], default=((), 0))
    s = "" if total == 1 else "s"
    surplus = f"{total} more dark cell{s} than" if total else "as many dark cells as"
    return _WORDS[proof.kind].format(
        cell=list(heaviest),
        total=total % proof.modulus if proof.modulus else total,
        modulus=proof.modulus,
        surplus=f"{surplus} light ones",
        s=s,
    )


def without_cells(proof: Proof, taken: tuple[Cell, ...]) -> Proof:
    """Leave out a position's own cells. On a checkerboard, the colour with more is the dark one."""
    weights = [(cell, weight) for cell, weight in proof.weights if cell not in taken]
    if proof.kind == "checkerboard" and sum(weight for _, weight in weights) < 0:
        weights = [(cell, -weight) for cell, weight in weights]
    return Proof(proof.kind, tuple(weights), proof.modulus)
