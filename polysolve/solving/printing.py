"""Which pieces to print of a puzzle: those that one of its solutions is made of."""

import logging

from polysolve.base.errors import InputError, LimitReached, WrongAnswer
from polysolve.checkers.moves import check_disassembly
from polysolve.model.box import cells_behind
from polysolve.model.parts import Piece, Placement
from polysolve.model.puzzle import Puzzle, is_flat
from polysolve.options import Settings
from polysolve.results.answers import Solution
from polysolve.results.disassembly import Disassembly
from polysolve.results.reasons import UNPRINTED
from polysolve.solving.hands import PATIENCE_SECONDS
from polysolve.solving.solve import solve_one

_GLANCE_SECONDS = 2  # for a search that could only tell that the puzzle is not worth making
_notes = logging.getLogger("polysolve")


def pieces_to_print(
    puzzle: Puzzle, settings: Settings
) -> tuple[Puzzle | Solution, Solution | None]:
    """Return a solution, or the puzzle if all have the same pieces; and any that was found."""
    is_fixed = all(piece.least == piece.most for piece in puzzle.pieces) and not _may_mirror(puzzle)
    usual = _GLANCE_SECONDS if is_fixed and is_flat(puzzle) else PATIENCE_SECONDS
    seconds = usual if settings["time_limit"] is None else settings["time_limit"]
    verdict = solve_one(puzzle, settings | {"time_limit": seconds})
    if verdict.comes_apart is False:
        raise LimitReached(f"nothing was written, as {UNPRINTED}")
    if is_fixed:
        if verdict.status == "unsolvable":
            _notes.warning("note: this puzzle has no solution: %s", verdict.reason)
        return puzzle, verdict.solution
    if verdict.solution:
        return verdict.solution, verdict.solution
    doubt = "the pieces to print are those of a solution"
    if verdict.status == "unsolvable":
        raise InputError(f"{doubt}, and there is none: {verdict.reason}")
    raise LimitReached(f"{doubt}, and none came in {seconds:g} seconds; save one from solve")


def warn_of_tight_moves(solution: Solution, play: float, has_box: bool) -> None:
    """Say if real pieces with some play, or real walls, may not allow the moves that were found."""
    if (moves := solution.disassembly) is None:
        return
    if moves.play > play:
        _notes.warning(
            "note: its turns need a play of %g, and these sizes give about %.2g; give a larger "
            "`bevel=` or `clearance=`",
            moves.play,
            play,
        )
    if has_box and solution.puzzle.walls and not _clears_thick_walls(solution, moves):
        _notes.warning(
            "note: a piece passes right by the outside of a wall, where a real one may block it"
        )


def _clears_thick_walls(solution: Solution, moves: Disassembly) -> bool:
    puzzle = solution.puzzle
    shell = tuple(cells_behind(puzzle.walls, puzzle.target.cells))
    name = "".join(piece.name for piece in puzzle.pieces) + " box"  # which no piece has
    bare = puzzle.replace(pieces=[*puzzle.pieces, Piece(name, shell)], openings=None)
    try:
        check_disassembly(Solution(bare, (*solution.placements, Placement(name, shell))), moves)
    except WrongAnswer:
        return False
    return True


def _may_mirror(puzzle: Puzzle) -> bool:
    """Say whether a solution may need the mirror twin of a piece."""
    shapes = (piece.shape for piece in puzzle.pieces)
    return puzzle.moves == "mirror" and any(s.mirrored() not in s.orientations() for s in shapes)
