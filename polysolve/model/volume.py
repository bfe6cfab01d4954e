"""Whether the pieces can have the target's volume, and the words for it."""

from collections import Counter

from polysolve.model.positions import position_size
from polysolve.model.puzzle import Puzzle
from polysolve.model.weighing import can_add_up, gap_choices


def can_have_volume(puzzle: Puzzle, cells: int) -> bool:
    """Say whether the pieces, and the cells that may stay empty, can add up to that many."""
    if not puzzle.target.optional and all(piece.least == piece.most for piece in puzzle.pieces):
        return cells == sum([len(piece.shape.cells) * piece.least for piece in puzzle.pieces])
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
    if puzzle.open is not None and not puzzle.moving:
        cells += f", {'and' if loose else 'of which'} {position_size(puzzle)} must stay open"
    return f"the pieces have {cubes} and the target has {cells}"


def volume_mismatch(puzzle: Puzzle) -> str:
    """Give the volumes, and point out a drawing that would suit if it were read in reverse."""
    dots = puzzle.target.drawn_empty
    if not (dots and can_have_volume(puzzle, dots)):
        return volumes(puzzle)
    return (
        f"{volumes(puzzle)}, but its drawing's {dots} empty cells would match; "
        "if those are the ones to fill, draw them as # and the others as dots"
    )
