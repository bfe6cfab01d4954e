"""A depth-first search of a board, which its caller can pause, steer and restart.

A small table remembers the last dead ends by their free cells and their stock of pieces.
"""

import numpy as np

from polysolve.native.bits import either, peek, poke, trailing_zeros
from polysolve.native.jit import helper, inline
from polysolve.native.lanes import LANES, load, popcounts, spread, store, total, without
from polysolve.small.board import FIRST_KIND, MOST_PLACEMENTS, ROW, Board, Extent, all_of
from polysolve.small.branching import PLACEMENT_BITS, branch
from polysolve.small.pieces import Pieces
from polysolve.small.tree import DEAD_END_BITS, SCATTER, UNGUIDED, Tree, copies_left, is_alive

ENDED, SOLVED, PAUSED, CROWDED = range(4)  # why `advance` returns
NEVER = MOST_PLACEMENTS + 1  # in place of a crowd


@helper
def advance(
    pieces: Pieces, board: Board, extent: Extent, tree: Tree, last_step: int, crowd: int
) -> int:
    """Search on until there is something to tell. The nodes up to the depth have the path.

    CROWDED tells of a new node with at least a `crowd` of placements, in case some can be killed.
    """
    state = tree.state[0]
    depth, steps, event = state["depth"], state["steps"], ENDED
    while depth >= 0 and event == ENDED:
        node = tree.nodes[np.uint64(depth)]
        if node["start"] == node["end"]:
            if node["found"] == state["found"]:
                slot = _slot_of(node["free"], node["stock"])
                poke(tree.dead_ends, slot, node["free"])
                poke(tree.dead_ends, slot + 1, node["stock"])
            depth -= 1
            continue
        if steps >= last_step:
            event = PAUSED
            continue
        node["chosen"] = _take_option(tree, depth)
        if not (is_alive(tree, depth, node["chosen"]) and _make_child(pieces, board, tree, depth)):
            continue
        steps += 1
        if not tree.nodes[np.uint64(depth + 1)]["free"]:
            state["found"] += 1
            event = SOLVED
            continue
        _strike(pieces, board, extent, tree, depth)
        if branch(board, extent, tree, depth + 1):
            depth += 1
            if crowd != NEVER and _count_alive(extent, tree, depth) >= crowd:
                event = CROWDED
    state["depth"], state["steps"] = depth, steps
    return event


@helper
def begin_at(board: Board, extent: Extent, tree: Tree, depth: int) -> None:
    """Choose a node's options afresh, and go on from there. At depth 0, that is a restart."""
    tree.state[0]["depth"] = depth
    branch(board, extent, tree, depth)


@inline
def follow(pieces: Pieces, board: Board, extent: Extent, tree: Tree, placement: int) -> None:
    """Go one node down by a placement that fits, and leave the other options untried."""
    state = tree.state[0]
    node = tree.nodes[state["depth"]]
    node["chosen"], node["end"] = placement, node["start"]
    node["found"] = -1  # so that it never passes for a dead end
    _make_child(pieces, board, tree, state["depth"])
    _strike(pieces, board, extent, tree, state["depth"])
    state["depth"] += 1


@inline
def _slot_of(free: int, stock: int) -> int:
    return 2 * ((free ^ stock * SCATTER) * SCATTER >> 64 - DEAD_END_BITS & all_of(DEAD_END_BITS))


@inline
def _take_option(tree: Tree, depth: int) -> int:
    """Take the cheapest of a node's options off the stack."""
    node, options = tree.nodes[np.uint64(depth)], tree.options
    last = node["end"] - 1
    cheapest = peek(options, last)
    if tree.state[0]["noise"] != UNGUIDED:
        for place in range(node["start"], last):
            option = peek(options, place)
            poke(options, place, max(option, cheapest))
            cheapest = min(option, cheapest)
    node["end"] = last
    return int(cheapest & all_of(PLACEMENT_BITS))


@inline
def _make_child(pieces: Pieces, board: Board, tree: Tree, depth: int) -> bool:
    """Fill in the node that a choice leads to, and say whether it may have a solution."""
    node, child = tree.nodes[np.uint64(depth)], tree.nodes[np.uint64(depth + 1)]
    number = peek(board.kind, node["chosen"])
    kind, left = pieces.kinds[np.uint64(number)], copies_left(pieces, number, node["stock"]) - 1
    is_extra = kind["most"] - left > kind["least"]
    is_needed = (left == 1) & (kind["least"] == kind["most"])
    free = node["free"] ^ peek(board.cells, node["chosen"])
    stock = node["stock"] - (1 << kind["stock_shift"])
    child["free"], child["stock"] = free, stock
    child["needed"] = node["needed"] & ~(1 << number) | is_needed << number
    child["spare"] = node["spare"] - is_extra * kind["size"]
    child["start"] = node["end"]
    slot = _slot_of(free, stock)
    is_known = (peek(tree.dead_ends, slot) == free) & (peek(tree.dead_ends, slot + 1) == stock)
    return bool((child["spare"] >= 0) & ~(is_known & (free != 0)))


@inline
def _strike(pieces: Pieces, board: Board, extent: Extent, tree: Tree, depth: int) -> None:
    """Give the next node the placements that this one's choice leaves alive."""
    chosen, rows = tree.nodes[np.uint64(depth)]["chosen"], board.rows
    cells, number = peek(board.cells, chosen), peek(board.kind, chosen)
    left = copies_left(pieces, number, tree.nodes[np.uint64(depth + 1)]["stock"])
    source = depth * ROW
    # Six rows at a time, the last cell standing in for any that lack, so that few loops vary.
    own = either(left == 0, FIRST_KIND + number, trailing_zeros(cells)) * ROW
    while cells:
        first, cells = _next_row(cells, own)
        second, cells = _next_row(cells, own)
        third, cells = _next_row(cells, own)
        fourth, cells = _next_row(cells, own)
        fifth, cells = _next_row(cells, own)
        sixth, cells = _next_row(cells, own)
        for word in range(0, extent.words, LANES):
            struck = load(rows, own + word) | load(rows, first + word) | load(rows, second + word)
            struck |= load(rows, third + word) | load(rows, fourth + word)
            struck |= load(rows, fifth + word) | load(rows, sixth + word)
            alive = without(load(tree.alive, source + word), struck)
            store(tree.alive, (depth + 1) * ROW + word, alive)
        source = (depth + 1) * ROW


@inline
def _next_row(cells: int, otherwise: int) -> tuple[int, int]:
    """Return the row of the first of some cells, and the other cells."""
    return either(cells != 0, trailing_zeros(cells) * ROW, otherwise), cells & (cells - 1)


@inline
def _count_alive(extent: Extent, tree: Tree, depth: int) -> int:
    counts = spread(0)
    for word in range(0, extent.words, LANES):
        counts += popcounts(load(tree.alive, depth * ROW + word))
    return int(total(counts))
