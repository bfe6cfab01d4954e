"""Begin a search from a known solution, with the pieces round its marker lifted.

Where solutions are rare, as with the pentominoes, that finds the next one sooner than a search
from scratch does.
"""

from polysolve.native.bits import peek
from polysolve.native.jit import inline
from polysolve.small.board import MOST_CELLS, Board, Extent
from polysolve.small.pieces import Pieces
from polysolve.small.relays import Tour
from polysolve.small.search import follow
from polysolve.small.tree import Tree, draw

TRIES = 48  # to draw a solution beside an open position, or the pieces to lift


@inline
def begin_retiling(
    pieces: Pieces, board: Board, extent: Extent, tree: Tree, tour: Tour, lifted: int
) -> None:
    """Lead a tree from its root through the pieces that stay."""
    source = _draw_source(board, tree, tour)
    start, length = source * MOST_CELLS, peek(tour.lengths, source)
    freed = 1 << source
    for _ in range(TRIES):
        placement = peek(tour.solutions, start + draw(tree, length))
        cells = peek(board.cells, placement)
        if lifted and peek(board.halo, placement) & freed and not cells & freed:
            freed |= cells
            lifted -= 1
    for placement in tour.solutions[start : start + length]:
        if not peek(board.cells, placement) & freed:
            follow(pieces, board, extent, tree, placement)


@inline
def _draw_source(board: Board, tree: Tree, tour: Tour) -> int:
    tally, source = tour.tally[0], 0
    for _ in range(TRIES):
        source = peek(tour.stops, draw(tree, tally["solved"]))
        if peek(board.touching, source) & tally["open"]:
            break
    return source
