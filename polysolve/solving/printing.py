"""Which pieces to print of a puzzle: those that one of its solutions is made of."""

from polysolve.base.errors import InputError, LimitReached
from polysolve.model.puzzle import Puzzle, is_flat
from polysolve.options import Settings
from polysolve.results.answers import Solution
from polysolve.results.reasons import UNPRINTED
from polysolve.solving.hands import PATIENCE_SECONDS
from polysolve.solving.solve import solve_one


def pieces_to_print(puzzle: Puzzle, settings: Settings) -> Puzzle | Solution:
    """Return a solution, or the puzzle itself if every solution has the same pieces."""
    is_fixed = all(piece.least == piece.most for piece in puzzle.pieces) and not _may_mirror(puzzle)
    if is_fixed and is_flat(puzzle):
        return puzzle
    verdict = solve_one(puzzle, settings | {"time_limit": PATIENCE_SECONDS})
    if verdict.comes_apart is False:
        raise LimitReached(f"nothing was written, as {UNPRINTED}")
    if is_fixed:
        return puzzle
    if verdict.solution:
        return verdict.solution
    doubt = "the pieces to print are those of a solution"
    if verdict.status == "unsolvable":
        raise InputError(f"{doubt}, and there is none: {verdict.reason}")
    raise LimitReached(f"{doubt}, and none came in {PATIENCE_SECONDS} seconds; save one from solve")


def _may_mirror(puzzle: Puzzle) -> bool:
    """Say whether a solution may need the mirror twin of a piece."""
    shapes = (piece.shape for piece in puzzle.pieces)
    return puzzle.moves == "mirror" and any(s.mirrored() not in s.orientations() for s in shapes)
