"""Choose the item that a node branches on, and price its options.

That is the item with the fewest placements, where one that has often been left with none counts as
having fewer. Placements that are awkward and lie snug are the cheapest. To try those first finds a
solution in a fraction of the steps.
"""

import numpy as np

from polysolve.native.bits import either, peek, poke, popcount, trailing_zeros
from polysolve.native.jit import inline
from polysolve.native.lanes import (
    LANES,
    Lanes,
    lane_numbers,
    least32,
    lesser32,
    load,
    nonzero,
    popcounts,
    spread,
    times32,
)
from polysolve.small.board import COLUMN, FIRST_KIND, ROW, Board, Extent, all_of
from polysolve.small.pieces import Numbers
from polysolve.small.tree import FULL_EASE, Tree

PLACEMENT_BITS = 13  # of an option, below its price
ITEM_BITS = 7  # of an item's score, below its weighted count
PATIENCE = 5  # an item's ease is halved once it has failed so often
FACE_PRICE = 6  # for each free cell beside a placement
PAIR = 2 * LANES  # items, whose counts are a Pair of vectors
Pair = tuple[Lanes, Lanes]


@inline
def branch(board: Board, extent: Extent, tree: Tree, depth: int) -> bool:
    """List a node's options, and say whether it has any."""
    node = tree.nodes[np.uint64(depth)]
    node["end"], node["found"] = node["start"], tree.state[0]["found"]
    score = least32(_scores_of_all(board, extent, tree, depth))
    item = score & all_of(ITEM_BITS)
    if score == item:
        failures = peek(tree.failures, item) + 1
        poke(tree.failures, item, failures)
        poke(tree.ease, item, 1 + (FULL_EASE - 1) * PATIENCE // (PATIENCE + failures))
        return False
    _list_options(board, extent, tree, depth, item)
    return True


@inline
def _scores_of_all(board: Board, extent: Extent, tree: Tree, depth: int) -> Lanes:
    """Count each item's placements, and return the least score in each lane.

    One loop counts the cells and the first kinds, since the end of a loop is seldom predicted.
    """
    node, best = tree.nodes[np.uint64(depth)], spread(-1)
    for kind in range(0, extent.kinds, PAIR):
        a = b = c = d = of_kinds = (spread(0), spread(0))
        for first in range(0, extent.words, 64):
            live = _words_shared(extent, tree, depth, tree.alive, depth * ROW, first)
            while live:
                word = first + trailing_zeros(live)
                live &= live - 1
                alive, column = spread(peek(tree.alive, depth * ROW + word)), word * COLUMN
                a = _counted(a, board, alive, column)
                b = _counted(b, board, alive, column + PAIR)
                c = _counted(c, board, alive, column + 2 * PAIR)
                d = _counted(d, board, alive, column + 3 * PAIR)
                of_kinds = _counted(of_kinds, board, alive, column + FIRST_KIND + kind)
        best = _scored(best, tree, a, 0, node["free"])
        best = _scored(best, tree, b, PAIR, node["free"] >> PAIR)
        best = _scored(best, tree, c, 2 * PAIR, node["free"] >> 2 * PAIR)
        best = _scored(best, tree, d, 3 * PAIR, node["free"] >> 3 * PAIR)
        best = _scored(best, tree, of_kinds, FIRST_KIND + kind, node["needed"] >> kind)
    return best


@inline
def _words_shared(
    extent: Extent, tree: Tree, depth: int, rows: Numbers, row: int, first: int
) -> int:
    """Return a bit for each of 64 words in which a row has a placement that is alive."""
    shared = 0
    for word in range(first, min(first + 64, extent.words), LANES):
        both = load(tree.alive, depth * ROW + word) & load(rows, row + word)
        shared |= nonzero(both) << word - first
    return shared


@inline
def _counted(counts: Pair, board: Board, alive: Lanes, column: int) -> Pair:
    low = counts[0] + popcounts(alive & load(board.columns, column))
    high = counts[1] + popcounts(alive & load(board.columns, column + LANES))
    return low, high


@inline
def _scored(best: Lanes, tree: Tree, counts: Pair, item: int, wanted: int) -> Lanes:
    low = _scores(tree, counts[0], item, wanted)
    high = _scores(tree, counts[1], item + LANES, wanted >> LANES)
    return lesser32(best, lesser32(low, high))


@inline
def _scores(tree: Tree, counts: Lanes, item: int, wanted: int) -> Lanes:
    """Score eight items by their counts. One that is not `wanted` has the highest score."""
    weighted = times32(counts, load(tree.ease, item)) << spread(ITEM_BITS)
    unwanted = (spread(wanted) >> lane_numbers() & spread(1)) + spread(-1)
    return weighted | spread(item) + lane_numbers() | unwanted


@inline
def _list_options(board: Board, extent: Extent, tree: Tree, depth: int, item: int) -> None:
    node, state = tree.nodes[np.uint64(depth)], tree.state[0]
    free, end, noise, salt = node["free"], node["start"], state["noise"], state["salt"]
    for first in range(0, extent.words, 64):
        words, bits, word = _words_shared(extent, tree, depth, board.rows, item * ROW, first), 0, 0
        while words | bits:  # one loop for both, with no branch on the end of a word
            word = either(bits != 0, word, first + trailing_zeros(words))
            fresh = peek(tree.alive, depth * ROW + word) & peek(board.rows, item * ROW + word)
            words = either(bits != 0, words, words & (words - 1))
            bits = either(bits != 0, bits, fresh)
            placement = word << 6 | trailing_zeros(bits)
            bits &= bits - 1
            price = peek(tree.price, placement)
            price += FACE_PRICE * popcount(peek(board.halo, placement) & free)
            price += ((placement + 1) * salt >> 48 & 255) * noise >> 8
            poke(tree.options, end, price << PLACEMENT_BITS | placement)
            end += 1
    node["end"], node["options"] = end, end - node["start"]
