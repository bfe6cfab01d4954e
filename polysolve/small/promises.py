"""The kernel that settles every position of many small shapes, and writes down its claims."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.compiled_checkers.claims import BARE, FITS, SEARCHED, UNKNOWN, Claims
from polysolve.native.bits import peek, poke, popcount, trailing_zeros
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf
from polysolve.small.board import FIRST_KIND, MOST_CELLS, ROW, Board, Extent, all_of, lay_out
from polysolve.small.colourings import with_colourings
from polysolve.small.pieces import Numbers, Pieces
from polysolve.small.relays import Tour
from polysolve.small.tree import Tree, plant
from polysolve.small.turns import Searchers, take_turns

# A report wants proofs. A table wants only verdicts, and a status only the worst of those.
FOR_REPORT, FOR_TABLE, FOR_STATUS = range(3)

USUAL_WORDS = 48  # of a row. Steps on a longer one take longer, so it gets fewer.
SET_UP_STEPS = 500  # that a shape's board and checks are reckoned as


class Task(NamedTuple):
    kinds: int
    offsets: int
    cube: int  # the kind whose copy the marker stands for, or -1 if its cell stays empty
    seed: int
    most_steps: int  # for one shape
    slice_steps: int  # after which no further shape is begun
    purpose: int


@kernel
def settle_shapes(
    pieces: Pieces,
    board: Board,
    searchers: Searchers,
    task: Task,
    shapes: RowsOf[RowsOf[Numbers]],
    claims: Claims,
) -> int:
    """Settle the first few of some shapes, whose cells are sorted, and return how many."""
    shape = steps = 0
    while shape < len(shapes) and steps < task.slice_steps:
        summary, verdicts = claims.summary[shape], claims.verdicts[shape]
        summary["placements"] = summary["proofs"] = summary["is_final"] = 0
        summary["steps"] = SET_UP_STEPS
        for position in range(len(verdicts)):
            verdicts[position] = UNKNOWN
        extent = lay_out(pieces, task.kinds, task.offsets, shapes[shape], board)
        if extent.words:
            _settle(pieces, board, extent, searchers, task, claims, shape)
        steps += summary["steps"]
        shape += 1
    return shape


@inline
def _settle(
    pieces: Pieces,
    board: Board,
    extent: Extent,
    searchers: Searchers,
    task: Task,
    claims: Claims,
    shape: int,
) -> None:
    summary, verdicts = claims.summary[shape], claims.verdicts[shape]
    tree, tour = searchers.scout, searchers.tour
    tally = tour.tally[0]
    tally["open"] = all_of(extent.cells)
    tally["refuted"] = tally["solved"] = tally["relayed"] = tally["steps"] = 0
    plant(pieces, board, extent, tree)
    summary["proofs"] = _glance(pieces, board, extent, tree, tour, verdicts, claims.bare[shape])
    if task.purpose == FOR_STATUS and summary["proofs"]:
        return
    wanted = popcount(tally["open"])
    most_steps = task.most_steps * USUAL_WORDS // max(extent.words, USUAL_WORDS)
    take_turns(pieces, board, extent, searchers, task.seed, most_steps)
    _mark(verdicts, tally["refuted"], SEARCHED)
    is_final = tally["solved"] + popcount(tally["refuted"]) == wanted
    if is_final and task.purpose == FOR_REPORT:
        room = searchers.scales.listed
        is_final = not with_colourings(pieces, board, extent, tree, tally["refuted"], room)
    summary["is_final"] = is_final
    summary["placements"] = _write_solutions(pieces, board, extent, tour, task.cube, claims, shape)
    summary["steps"] += tally["steps"]


@inline
def _mark(verdicts: NDArray[np.int32], positions: int, verdict: int) -> None:
    while positions:
        verdicts[trailing_zeros(positions)] = verdict
        positions &= positions - 1


@helper
def _glance(
    pieces: Pieces,
    board: Board,
    extent: Extent,
    tree: Tree,
    tour: Tour,
    verdicts: NDArray[np.int32],
    bare: NDArray[np.int32],
) -> int:
    """Refute the positions that all placements of a piece or a cell lie on. Count the proofs."""
    tally, proofs, marker = tour.tally[0], 0, extent.kinds - 1
    for turn in range(marker + extent.cells):
        if turn < marker:
            row, claimed = FIRST_KIND + turn, extent.cells + turn
            positions = tally["open"] if pieces.kinds[turn]["least"] else 0
        else:
            row = claimed = turn - marker
            positions = tally["open"] & ~(1 << row)
        for word in range(extent.words):
            if not positions:
                break
            bits = peek(board.rows, row * ROW + word) & peek(tree.alive, word)
            bits &= ~peek(board.rows, (FIRST_KIND + marker) * ROW + word)
            while bits:
                positions &= peek(board.cells, word << 6 | trailing_zeros(bits))
                bits &= bits - 1
        if positions:
            _mark(verdicts, positions, BARE + proofs)
            tally["open"] ^= positions
            bare[proofs] = claimed
            proofs += 1
    return proofs


@helper
def _write_solutions(
    pieces: Pieces, board: Board, extent: Extent, tour: Tour, cube: int, claims: Claims, shape: int
) -> int:
    """Make a table of the placements that the solutions use, and return their number."""
    used, numbers, stops = tour.openings, tour.listed, tour.stops[: tour.tally[0]["solved"]]
    for word in range(extent.words):
        poke(used, word, 0)
    for position in stops:
        start = position * MOST_CELLS
        if cube >= 0:
            tour.solutions[start + tour.lengths[position]] = pieces.kinds[cube]["first"] + position
            tour.lengths[position] += 1
        for place in range(start, start + tour.lengths[position]):
            placement = peek(tour.solutions, place)
            poke(used, placement >> 6, peek(used, placement >> 6) | 1 << (placement & 63))
    count = _write_table(board, extent, used, numbers, claims.starts[shape], claims.items[shape])
    solutions = claims.solutions[shape]
    for position in range(extent.cells):
        for piece in range(solutions.shape[1]):
            solutions[position, piece] = -1
    for position in stops:
        claims.verdicts[shape, position] = FITS
        for piece in range(tour.lengths[position]):
            placement = peek(tour.solutions, position * MOST_CELLS + piece)
            solutions[position, piece] = peek(numbers, placement)
    return count


@inline
def _write_table(
    board: Board,
    extent: Extent,
    used: Numbers,
    numbers: Numbers,
    starts: Numbers,
    items: NDArray[np.int32],
) -> int:
    count = end = starts[0] = 0
    for word in range(extent.words):
        bits = peek(used, word)
        while bits:
            placement = word << 6 | trailing_zeros(bits)
            bits &= bits - 1
            cells = peek(board.cells, placement)
            while cells:
                items[np.uint64(end)] = trailing_zeros(cells)
                cells &= cells - 1
                end += 1
            items[np.uint64(end)] = extent.cells + peek(board.kind, placement)
            end += 1
            poke(numbers, placement, count)
            count += 1
            poke(starts, count, end)
    return count
