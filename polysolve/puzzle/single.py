"""The single cube, whose positions the promise is about."""

from collections import Counter

from polysolve.errors import InputError
from polysolve.geometry.cells import Cell
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.parts import Piece
from polysolve.puzzle.proof_checker import can_add_up, gap_choices


def single_cube(puzzle: Puzzle) -> str | None:
    """Return the name of the single cube, or None if one cell stays empty in its stead.

    Refuse a puzzle that has neither, or whose pieces cannot have the target's volume.
    """
    placed = [placement.piece for placement in puzzle.placed]
    singles = [piece for piece in puzzle.pieces if len(piece.shape) == 1]
    spare = [p.name for p in singles if p.most is None or p.most > placed.count(p.name)]
    if spare and can_have_volume(puzzle, len(puzzle.target)):
        return spare[0]
    if can_have_volume(puzzle, len(puzzle.target) - 1):
        return None
    if spare:
        raise InputError(f"wrong volume: {volumes(puzzle)}")
    lack = "the single cube is already placed" if singles else "no piece is a single cube"
    raise InputError(f"{lack}, and no one cell is left over: {volumes(puzzle)}")


def with_spare_cube(puzzle: Puzzle) -> tuple[Puzzle, str]:
    """Add a single cube to stand for the cell that stays empty. Return its name too."""
    name = "_" * (1 + max(len(piece.name) for piece in puzzle.pieces))
    return puzzle.replace(pieces=[*puzzle.pieces, Piece(name, "#")]), name


def can_have_volume(puzzle: Puzzle, cells: int) -> bool:
    """Say whether the pieces, and the cells that may stay empty, can add up to that many."""
    placed = Counter(placement.piece for placement in puzzle.placed)
    choices = [
        (
            {len(piece.shape)},
            max(piece.least, placed[piece.name]),
            max(cells // len(piece.shape) + 1, piece.least) if piece.most is None else piece.most,
        )
        for piece in puzzle.pieces
    ]
    loose = puzzle.target.optional.difference(*(each.cells for each in puzzle.placed))
    return can_add_up([*choices, *gap_choices([1] * len(loose), puzzle.max_empty)], cells, None)


def free_cells(puzzle: Puzzle) -> list[Cell]:
    """Return the cells that no placed piece fills, sorted."""
    return sorted(puzzle.target.cells.difference(*(placed.cells for placed in puzzle.placed)))


def volumes(puzzle: Puzzle) -> str:
    """Say how many cubes the pieces have, and how many cells the target."""
    least = sum(len(piece.shape) * piece.least for piece in puzzle.pieces)
    most = sum(len(piece.shape) * (piece.most or 0) for piece in puzzle.pieces)
    if all(piece.least == piece.most for piece in puzzle.pieces):
        cubes = f"{least} cubes"
    else:
        endless = any(piece.most is None for piece in puzzle.pieces)
        sizes = ", ".join(map(str, sorted({len(piece.shape) for piece in puzzle.pieces})))
        cubes = f"{least} {'or more' if endless else f'to {most}'} cubes, in pieces of {sizes},"
    loose = len(puzzle.target.optional)
    cells = f"{len(puzzle.target)} cells" + (f", of which {loose} may stay empty" if loose else "")
    return f"the pieces have {cubes} and the target has {cells}"
