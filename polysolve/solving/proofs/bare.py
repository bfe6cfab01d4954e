"""The plainest refutation: a cell or a piece that is *bare*, having no placement."""

from collections.abc import Sequence

from polysolve.checkers.solutions import Checker
from polysolve.geometry.cells import Cell
from polysolve.model.parts import Piece
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Proof
from polysolve.solving.result import Refuted

_FORBIDDEN = {"fixed": "turning it", "one-sided": "turning it over", "rotate": "its mirror image"}


def bare_refutation(puzzle: Puzzle, cells: Sequence[Cell], item: int) -> Refuted:
    """Return the proof that one of the free `cells` or a piece has no placement."""
    if item >= len(cells):
        piece = puzzle.pieces[item - len(cells)]
        return Refuted("proof", misfit_reason(puzzle, piece), Proof("misfit", ()))
    return Refuted("proof", None, Proof("uncovered", ((cells[item], 1),)))


def misfit_reason(puzzle: Puzzle, piece: Piece) -> str:
    """Blame the moves if they alone keep the piece out of the target."""

    def fits(moves: str) -> bool:
        return any(Checker(puzzle.replace(moves=moves, placed=())).ways_to_place(piece))

    reason = f"piece {piece.name!r} fits nowhere"
    if puzzle.moves in _FORBIDDEN and fits("mirror") and not fits(puzzle.moves):
        forbidden = _FORBIDDEN[puzzle.moves if fits("rotate") else "rotate"]
        return f"{reason}, since moves = {puzzle.moves!r} forbids {forbidden}"
    return reason
