"""The kernel that settles every position of many small shapes.

The marker may lie on any position that is still open, so one search serves them all, and each
solution leads to more by relays. Short searches in fresh orders come first, as they find solutions
soonest. When those keep failing, one search runs to its end, and its large nodes are relaxed.
The positions that it never reaches are impossible.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.compiled_checkers.claims import BARE, FITS, SEARCHED, UNKNOWN, Claims
from polysolve.native.bits import peek, poke, trailing_zeros
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf
from polysolve.small.board import FIRST_KIND, MOST_CELLS, ROW, Board, Extent, all_of, lay_out
from polysolve.small.colourings import may_have_proof
from polysolve.small.pieces import Numbers, Pieces
from polysolve.small.relaxation import Scales, relax
from polysolve.small.relays import Tour, add_stop, relay
from polysolve.small.tree import (
    CROWDED,
    ENDED,
    NEVER,
    PAUSED,
    SOLVED,
    Tree,
    advance,
    begin_at,
    kill,
    plant,
    shuffle,
)

# A report wants proofs. A table wants only verdicts, and a status only the worst of those.
FOR_REPORT, FOR_TABLE, FOR_STATUS = range(3)

RESTART_STEPS = 80
# Restarts in a row may fail: a few at first, and many once nearly all positions are solved.
FEW_FAILURES, MANY_FAILURES = 16, 400
LEAST_NOISE, MOST_NOISE = 4, 44  # it grows while they fail
CROWD = 150  # placements of a node that is worth relaxing
ROOT_ROUNDS, NODE_ROUNDS = 100, 10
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
    tree: Tree,
    tour: Tour,
    scales: Scales,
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
            plant(pieces, board, extent, tree)
            tally = tour.tally[0]
            tally["open"], tally["solved"], tally["relayed"] = all_of(extent.cells), 0, 0
            summary["proofs"] = _glance(
                pieces, board, extent, tree, tour, verdicts, claims.bare[shape]
            )
            if task.purpose == FOR_STATUS and summary["proofs"]:
                summary["is_final"] = True
            elif _search(pieces, board, extent, tree, tour, scales, task):
                refuted = tally["open"]
                _mark(verdicts, refuted, SEARCHED)
                # The tests for colourings know only pieces of an exact number.
                may_prove = refuted != 0 and task.purpose == FOR_REPORT
                if may_prove and not tree.nodes[0]["spare"]:
                    may_prove = may_have_proof(pieces, board, extent, refuted, scales.listed)
                summary["is_final"] = not may_prove
            summary["placements"] = _write_solutions(
                pieces, board, extent, tour, task.cube, claims, shape
            )
            summary["steps"] += tree.state[0]["steps"]
        steps += summary["steps"]
        shape += 1
    return shape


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
def _search(
    pieces: Pieces, board: Board, extent: Extent, tree: Tree, tour: Tour, scales: Scales, task: Task
) -> bool:
    """Solve the open positions, and say whether those that remain are impossible."""
    state, tally = tree.state[0], tour.tally[0]
    marked = all_of(extent.cells)  # the positions whose markers are alive
    failures, event, crowd, last_step = 0, PAUSED, NEVER, 0
    state["depth"] = 0
    while tally["open"] and event != ENDED:
        _kill_markers(pieces, extent, tree, marked & ~tally["open"])
        marked = tally["open"]
        if crowd == NEVER:
            shuffle(tree, task.seed, min(LEAST_NOISE + failures // 2, MOST_NOISE))
            state["depth"], last_step = 0, state["steps"] + RESTART_STEPS
            if failures > FEW_FAILURES + MANY_FAILURES * (tally["solved"] / extent.cells) ** 3:
                state["noise"], event, crowd = LEAST_NOISE, CROWDED, CROWD
                last_step = task.most_steps
        if event == CROWDED:
            relax(
                pieces, board, extent, tree, scales, NODE_ROUNDS if state["depth"] else ROOT_ROUNDS
            )
        if event == CROWDED or crowd == NEVER:
            begin_at(board, extent, tree, state["depth"])
        event = advance(pieces, board, extent, tree, last_step, crowd)
        failures += 1
        if event == SOLVED:
            failures = 0
            _keep_solution(board, extent, tree, tour)
            relay(pieces, board, extent, tour)
        elif event == PAUSED and state["steps"] >= task.most_steps:
            return False
    return True


@inline
def _kill_markers(pieces: Pieces, extent: Extent, tree: Tree, positions: int) -> None:
    """Take some positions from every node of the path, and go back to before any that it has."""
    state, first_marker = tree.state[0], pieces.kinds[extent.kinds - 1]["first"]
    while positions:
        marker = first_marker + trailing_zeros(positions)
        positions &= positions - 1
        for depth in range(state["depth"] + 1):
            kill(tree, depth, marker)
            if tree.nodes[depth]["chosen"] == marker:
                state["depth"] = depth
                break


@inline
def _keep_solution(board: Board, extent: Extent, tree: Tree, tour: Tour) -> None:
    length, position = tree.state[0]["depth"], 0
    for node in tree.nodes[: length + 1]:
        if peek(board.kind, node["chosen"]) == extent.kinds - 1:
            position = trailing_zeros(peek(board.cells, node["chosen"]))
    place = position * MOST_CELLS
    for node in tree.nodes[: length + 1]:
        if peek(board.kind, node["chosen"]) != extent.kinds - 1:
            poke(tour.solutions, place, node["chosen"])
            place += 1
    add_stop(tour, position, length)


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
