"""The state of a depth-first search of a board.

A node has all that there is to know about it, with a row of the placements that are still alive,
so nothing is ever undone. A *guided* search tries its options by their prices, and not as they lie.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.native.bits import int64, peek, poke, scramble
from polysolve.native.jit import helper, inline
from polysolve.native.lanes import LANES
from polysolve.small.board import (
    FIRST_KIND,
    ITEMS,
    MOST_CELLS,
    MOST_PLACEMENTS,
    ROW,
    Board,
    Extent,
    all_of,
    numbers,
)
from polysolve.small.pieces import Numbers, Pieces

UNGUIDED = 0  # in place of the noise

FULL_EASE = 2047  # of an item that has never been left with no placement
SURFACE_PRICE = 5  # off, for each face of its piece
DEAD_END_BITS = 12
SCATTER = 0x61C8864680B583EB  # the golden ratio, in 64 bits

NODE = np.dtype(
    [
        ("free", np.int64),  # cells
        ("stock", np.int64),
        ("needed", np.int64),  # the kinds of which exactly one more copy must be placed
        ("spare", np.int64),  # free cells, less those that the least copies take
        ("options", np.int64),  # how many it had
        ("start", np.int64),  # of those that it has yet to try
        ("end", np.int64),
        ("chosen", np.int64),  # the placement that leads to the next node
        ("found", np.int64),  # solutions, before this node was made
    ]
)
STATE = np.dtype(
    [
        ("depth", np.int64),  # -1 once the search has ended
        ("steps", np.int64),
        ("found", np.int64),
        ("noise", np.int64),  # prices are raised by up to so much,
        ("salt", np.int64),  # in a way that depends on this
        ("marked", np.int64),  # the positions whose markers are alive, if there is a marker
    ]
)


class Tree(NamedTuple):
    state: Annotated[NDArray[np.void], STATE]  # one element
    nodes: Annotated[NDArray[np.void], NODE]  # by depth
    alive: Numbers  # a row for each node
    options: Numbers  # a stack of placements, each with its price
    price: Numbers  # by placement, before its node adds to that
    failures: Numbers  # by item
    ease: Numbers  # by item
    dead_ends: Numbers  # pairs of free cells and stock


def room_for_tree() -> Tree:
    depths = MOST_CELLS + 1
    lengths = depths * ROW, MOST_PLACEMENTS, MOST_PLACEMENTS, ITEMS, ITEMS, 2 << DEAD_END_BITS
    return Tree(np.zeros(1, STATE), np.empty(depths, NODE), *numbers(*lengths))


def room_beside(tree: Tree) -> Tree:
    """Return room for a second search of the same board, which shares what the first learns."""
    beside = room_for_tree()
    return beside._replace(failures=tree.failures, ease=tree.ease, dead_ends=tree.dead_ends)


@helper
def plant(pieces: Pieces, board: Board, extent: Extent, tree: Tree) -> None:
    """Make the root, and forget all that was learnt on another board."""
    state, root = tree.state[0], tree.nodes[0]
    state["steps"] = state["found"] = state["salt"] = 0
    state["noise"] = UNGUIDED
    state["marked"] = all_of(extent.cells)
    root["free"], root["spare"] = all_of(extent.cells), extent.cells
    root["stock"] = root["needed"] = root["start"] = 0
    for word in range(extent.words + LANES):
        poke(tree.alive, word, 0)
    for number in range(extent.kinds):
        kind = pieces.kinds[number]
        root["stock"] |= kind["most"] << kind["stock_shift"]
        root["needed"] |= (kind["least"] == kind["most"] == 1) << number
        root["spare"] -= kind["least"] * kind["size"]
        for word in range(extent.words if kind["most"] else 0):
            tree.alive[word] |= peek(board.rows, (FIRST_KIND + number) * ROW + word)
        for placement in range(kind["first"], kind["end"]):
            poke(tree.price, placement, -SURFACE_PRICE * kind["surface"])
    for item in range(ITEMS):
        poke(tree.failures, item, 0)
        poke(tree.ease, item, FULL_EASE)
    for slot in range(1 << DEAD_END_BITS):
        poke(tree.dead_ends, 2 * slot, 0)


@inline
def graft(extent: Extent, tree: Tree, beside: Tree) -> None:
    """Give a second search the root of the first."""
    state = beside.state[0]
    state["depth"] = state["found"] = 0
    state["marked"] = tree.state[0]["marked"]
    beside.nodes[0] = tree.nodes[0]
    for word in range(extent.words + LANES):
        poke(beside.alive, word, peek(tree.alive, word))
    for placement in range(64 * extent.words):
        poke(beside.price, placement, peek(tree.price, placement))


@inline
def shuffle(tree: Tree, seed: int, noise: int) -> None:
    """Guide the search, in an order that depends on the seed and on the steps so far."""
    state = tree.state[0]
    state["salt"] = int64(scramble(scramble(np.uint64(seed)) + np.uint64(state["steps"] + 1)))
    state["noise"] = noise


@inline
def draw(tree: Tree, bound: int) -> int:
    """Return a random number below a bound, and stir the salt."""
    state = tree.state[0]
    state["salt"] = state["salt"] * SCATTER + 1
    return int((state["salt"] >> 32 & all_of(32)) * bound >> 32)


@inline
def is_alive(tree: Tree, depth: int, placement: int) -> bool:
    return bool(peek(tree.alive, depth * ROW + (placement >> 6)) >> (placement & 63) & 1)


@inline
def kill(tree: Tree, depth: int, placement: int) -> None:
    place = depth * ROW + (placement >> 6)
    poke(tree.alive, place, peek(tree.alive, place) & ~(1 << (placement & 63)))


@inline
def copies_left(pieces: Pieces, number: int, stock: int) -> int:
    kind = pieces.kinds[np.uint64(number)]
    return int(stock >> kind["stock_shift"] & kind["stock_mask"])
