"""A depth-first search of a board, which its caller can pause, steer and restart.

A node has all that there is to know about it, with a row of the placements that are still alive,
so nothing is ever undone. It branches on the item with the fewest placements, where items that
have often been left with none count as having fewer. A *guided* search first tries the placements
that are awkward and lie snug, which finds a solution in a fraction of the steps.

A small table remembers the last dead ends by their free cells and their stock of pieces.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.native.bits import either, int64, peek, poke, popcount, scramble, trailing_zeros
from polysolve.native.jit import helper, inline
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
    store,
    times32,
    total,
    without,
)
from polysolve.small.board import (
    COLUMN,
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

ENDED, SOLVED, PAUSED, CROWDED = range(4)  # why `advance` returns
NEVER = MOST_PLACEMENTS + 1  # in place of a crowd
UNGUIDED = 0  # in place of the noise

PLACEMENT_BITS = 13  # of an option, below its price
ITEM_BITS = 7  # of an item's score, below its weighted count
FULL_EASE, PATIENCE = 2047, 5  # an item's ease is halved once it has failed so often
FACE_PRICE = 6  # for each free cell beside a placement
SURFACE_PRICE = 5  # off, for each face of its piece
DEAD_END_BITS = 12
SCATTER = 0x61C8864680B583EB  # the golden ratio, in 64 bits
PAIR = 2 * LANES  # items, whose counts are a Pair of vectors
Pair = tuple[Lanes, Lanes]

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
        if _branch(board, extent, tree, depth + 1):
            depth += 1
            if crowd != NEVER and _count_alive(extent, tree, depth) >= crowd:
                event = CROWDED
    state["depth"], state["steps"] = depth, steps
    return event


@helper
def begin_at(board: Board, extent: Extent, tree: Tree, depth: int) -> None:
    """Choose a node's options afresh, and go on from there. At depth 0, that is a restart."""
    tree.state[0]["depth"] = depth
    _branch(board, extent, tree, depth)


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


@inline
def _branch(board: Board, extent: Extent, tree: Tree, depth: int) -> bool:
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
