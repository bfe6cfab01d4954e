"""A box as BurrTools would have it: one more piece, whose walls are a whole cube thick.

Thick walls can block a piece that is half out, where thin ones would not. They change nothing if
all that is in the box can be pulled straight out together. Any other box is refused.
"""

from dataclasses import replace
from itertools import count

from polysolve.base.errors import InputError
from polysolve.geometry.cells import Cell, plus
from polysolve.geometry.polycube import Polycube
from polysolve.model.box import SIDES, cells_behind
from polysolve.model.parts import Piece, Placement, Target
from polysolve.model.puzzle import Puzzle


def with_shell(puzzle: Puzzle) -> tuple[Puzzle, Placement]:
    """Return the same puzzle with a piece in place of its box, and where that piece lies."""
    target = puzzle.target
    shell = cells_behind(puzzle.walls, target.cells)
    doorways = {plus(cell, SIDES[side]) for side, cells in puzzle.openings or () for cell in cells}
    taken = {piece.name for piece in puzzle.pieces}
    names = (f"box {number}" if number > 1 else "box" for number in count(1))
    piece = Piece(next(name for name in names if name not in taken), Polycube(shell).at_origin())
    whole = Target(
        [*target.cells, *shell],
        optional=list(target.optional),
        colours=target.colours,
        labels=target.labels,
    )
    is_exact = shell.isdisjoint(doorways) and _lets_all_out(shell, target.cells)
    if not (is_exact and _has_one_place(piece, whole)):
        raise InputError(
            "BurrTools cannot hold these `openings`: its walls are a whole cube thick, which would "
            "change the puzzle unless all the pieces can be pulled out together; write .toml"
        )
    shelled = replace(puzzle, pieces=(*puzzle.pieces, piece), target=whole, openings=None)
    return shelled, Placement(piece.name, tuple(sorted(shell)))


def _lets_all_out(shell: set[Cell], inside: frozenset[Cell]) -> bool:
    return any(_is_clear(shell, inside, axis, sign) for axis in range(3) for sign in (1, -1))


def _is_clear(shell: set[Cell], inside: frozenset[Cell], axis: int, sign: int) -> bool:
    """Say whether no cube of the shell lies ahead of a cell, toward one side."""
    in_order = sorted(shell, key=lambda cell: sign * cell[axis])
    farthest = {(cell[axis - 1], cell[axis - 2]): sign * cell[axis] for cell in in_order}
    return not any(
        farthest.get((cell[axis - 1], cell[axis - 2]), sign * cell[axis]) > sign * cell[axis]
        for cell in inside
    )


def _has_one_place(piece: Piece, target: Target) -> bool:
    """The shell has no cubes along its edges, so that it seldom fits another way round."""
    return len(Puzzle([piece], Target(target.shape, optional=target.shape)).placements()) == 1
