"""Look for a proof about a whole puzzle. The plain checker has the last word on it."""

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.checkers.proofs import ProofChecker
from polysolve.checkers.solutions import Checker
from polysolve.encode.encoding import Encoding
from polysolve.model.parts import Piece
from polysolve.model.positions import only_position
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Proof
from polysolve.results.reasons import weights_reason, without_cells
from polysolve.solving.proofs.weigher import NONE_BARE, bare_items, refuted, weigher_for
from polysolve.solving.proofs.weightings import weightings
from polysolve.solving.result import Refuted, Result, Undecided


class Prover:
    """If the puzzle leaves cells open at several positions, there is no one proof to find."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding, puzzle = encoding, encoding.puzzle
        self._cells = only_position(puzzle) or ()
        position = [encoding.cells.index(cell) for cell in self._cells]
        self._position = np.array([position], np.int64)
        several = encoding.quotas and not position
        self._can_prove = not several and bool((encoding.marker[position] >= 0).all())
        bounds = encoding.optional, encoding.least, encoding.most, puzzle.max_empty
        self._weigher = weigher_for(encoding.table, *bounds, encoding.cube)

    def at_a_glance(self) -> Result:
        """Look for a piece that fits nowhere, or a cell that nothing covers."""
        if (
            not self._can_prove
            or (item := bare_items(self._weigher, self._position)[0]) == NONE_BARE
        ):
            return Undecided()
        return self._checked(bare_refutation(self._encoding, item))

    def by_weights(self, deadline: Deadline) -> Result:
        """Look for a region with the wrong volume, then for a colouring."""
        position = self._position[0].tolist()
        for each in weightings(self._encoding, position, True, deadline) if self._can_prove else ():
            if (row := refuted(self._weigher, each.rows, each.modulus, self._position)[0]) >= 0:
                proof = without_cells(each.proof(row, self._encoding), self._cells)
                return self._checked(Refuted("proof", weights_reason(proof), proof))
        return Undecided()

    def _checked(self, refutation: Refuted) -> Refuted:
        assert refutation.proof is not None
        ProofChecker(self._encoding.puzzle).check(refutation.proof)
        return refutation


def bare_refutation(encoding: Encoding, item: int) -> Refuted:
    """Put into words and data that a cell or a piece has no placement."""
    if item >= len(encoding.cells):
        piece = encoding.puzzle.pieces[item - len(encoding.cells)]
        return Refuted("proof", misfit_reason(encoding.puzzle, piece), Proof("misfit", ()))
    proof = Proof("uncovered", ((encoding.cells[item], 1),))
    return Refuted("proof", weights_reason(proof), proof)


_FORBIDDEN = {"fixed": "turning it", "one-sided": "turning it over", "rotate": "its mirror image"}


def misfit_reason(puzzle: Puzzle, piece: Piece) -> str:
    """Blame the moves if they alone keep the piece out of the target."""

    def fits(moves: str) -> bool:
        return any(Checker(puzzle.replace(moves=moves, placed=())).ways_to_place(piece))

    reason = f"piece {piece.name!r} fits nowhere"
    if puzzle.moves in _FORBIDDEN and fits("mirror") and not fits(puzzle.moves):
        forbidden = _FORBIDDEN[puzzle.moves if fits("rotate") else "rotate"]
        return f"{reason}, since moves = {puzzle.moves!r} forbids {forbidden}"
    return reason
