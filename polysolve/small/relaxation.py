"""Kill the placements of a node that not even a solution in fractions of pieces could use.

Give each free cell a weight. The pieces of a solution weigh just what those cells do. If each took
its heaviest placement they would weigh more, by a *slack*, so a placement that is lighter than its
piece's heaviest by more than the slack is in no solution. With a slack below 0, none is.

That holds for any weights, and they are integers, so nothing is rounded. To find good ones, each
piece is shared among its placements, the heavier getting exponentially more, and a cell that is
covered less than once gains weight. On a ragged solid, this refutes most positions at the root.
"""

from typing import NamedTuple

from polysolve.native.bits import peek, poke, trailing_zeros
from polysolve.native.jit import helper, inline
from polysolve.small.board import (
    FIRST_KIND,
    MOST_CELLS,
    MOST_PLACEMENTS,
    ROW,
    Board,
    Extent,
    numbers,
)
from polysolve.small.pieces import MOST_KINDS, Numbers, Pieces
from polysolve.small.tree import Tree, copies_left

UNIT_BITS = 10  # a placement that weighs one unit less gets half the share
WHOLE_BITS = 20  # of a share of 1
WHOLE = 1 << WHOLE_BITS
LEAST_SHARE_BITS = 12  # a placement with a share so much below the best one's is not counted
STRIDE = 2 << UNIT_BITS  # the change of a weight whose cell is not covered at all
MOMENTUM = 7  # in eighths
SETTLED = 1 << 15  # the sum of the squared changes, once the shares are all but a solution
PRICE_BITS = 6  # that a loss is shifted by, to be a price
WEIGHINGS_PER_STEP = 25  # of one placement, which take as long as a step of the search


class Scales(NamedTuple):
    weights: Numbers  # by depth and cell. A node begins with its parent's.
    pace: Numbers  # by cell: the last change of its weight
    cover: Numbers  # by cell: the shares of the placements on it
    ends: Numbers  # by kind: where its placements end in the list
    heaviest: Numbers  # by kind
    listed: Numbers  # the placements that are alive
    weight: Numbers  # beside `listed`
    sharing: Numbers  # scratch: the placements of one kind that have a share
    shares: Numbers  # beside `sharing`


def room_for_scales() -> Scales:
    by_cell, by_kind, lists = [MOST_CELLS] * 2, [MOST_KINDS] * 2, [MOST_PLACEMENTS + 1] * 4
    return Scales(*numbers((MOST_CELLS + 1) * MOST_CELLS, *by_cell, *by_kind, *lists))


@helper
def relax(
    pieces: Pieces, board: Board, extent: Extent, tree: Tree, scales: Scales, rounds: int
) -> None:
    """Thin out the node at the tree's depth, and price its placements by their shares."""
    state = tree.state[0]
    depth = state["depth"]
    node, weights = tree.nodes[depth], scales.weights[depth * MOST_CELLS :]
    for cell in range(extent.cells):
        weights[cell] = scales.weights[(depth - 1) * MOST_CELLS + cell] if depth else 0
        scales.pace[cell] = 0
    if node["spare"]:  # it is not known which pieces are left to place
        return
    count = _list_alive(pieces, board, extent, tree, scales)
    for _ in range(rounds):
        state["steps"] += 1 + count // WEIGHINGS_PER_STEP
        slack = _weigh(pieces, board, extent, scales, weights, node["free"], node["stock"])
        count = _share_out(pieces, board, extent, scales, slack, node["stock"])
        if slack < 0 or _adjust(scales, weights, node["free"]) < SETTLED:
            break
    for word in range(extent.words):
        poke(tree.alive, depth * ROW + word, 0)
    for place in range(count):
        placement = peek(scales.listed, place)
        tree.alive[depth * ROW + (placement >> 6)] |= 1 << (placement & 63)
        poke(tree.price, placement, peek(scales.weight, place) >> PRICE_BITS)


@inline
def _due(pieces: Pieces, number: int, stock: int) -> int:
    """Return how many more copies of a kind a solution must have."""
    kind = pieces.kinds[number]
    return int(max(copies_left(pieces, number, stock) - kind["most"] + kind["least"], 0))


@inline
def _list_alive(pieces: Pieces, board: Board, extent: Extent, tree: Tree, scales: Scales) -> int:
    depth, count = tree.state[0]["depth"], 0
    for number in range(extent.kinds):
        kind = pieces.kinds[number]
        if _due(pieces, number, tree.nodes[depth]["stock"]):
            for word in range(kind["first"] >> 6, (kind["end"] + 63) >> 6):
                bits = peek(board.rows, (FIRST_KIND + number) * ROW + word)
                bits &= peek(tree.alive, depth * ROW + word)
                while bits:
                    poke(scales.listed, count, word << 6 | trailing_zeros(bits))
                    bits &= bits - 1
                    count += 1
        poke(scales.ends, number, count)
    return count


@inline
def _weigh(
    pieces: Pieces,
    board: Board,
    extent: Extent,
    scales: Scales,
    weights: Numbers,
    free: int,
    stock: int,
) -> int:
    """Weigh each placement, and return the slack."""
    slack, start = -_weight_of(weights, free), 0
    for number in range(extent.kinds):
        end, copies = peek(scales.ends, number), _due(pieces, number, stock)
        if copies and start == end:
            return -1
        heaviest = -(1 << 40)
        for place in range(start, end):
            weight = _weight_of(weights, peek(board.cells, peek(scales.listed, place)))
            poke(scales.weight, place, weight)
            heaviest = max(heaviest, weight)
        poke(scales.heaviest, number, heaviest)
        slack += copies * heaviest
        start = end
    return slack


@inline
def _weight_of(weights: Numbers, cells: int) -> int:
    weight = 0
    while cells:
        weight += peek(weights, trailing_zeros(cells))
        cells &= cells - 1
    return weight


@inline
def _share_out(
    pieces: Pieces, board: Board, extent: Extent, scales: Scales, slack: int, stock: int
) -> int:
    """Cover the cells with the pieces' shares. Keep the placements that the slack allows.

    Return how many those are. Each one's `weight` becomes its *loss* to the heaviest.
    """
    if slack < 0:
        return 0
    for cell in range(extent.cells):
        poke(scales.cover, cell, 0)
    start = kept = 0
    for number in range(extent.kinds):
        end, heaviest = peek(scales.ends, number), peek(scales.heaviest, number)
        sharing = all_shares = 0
        for place in range(start, end):
            placement, loss = peek(scales.listed, place), heaviest - peek(scales.weight, place)
            poke(scales.listed, kept, placement)
            poke(scales.weight, kept, loss)
            kept += loss <= slack
            share = _halved(loss) * (loss <= slack)
            poke(scales.sharing, sharing, placement)
            poke(scales.shares, sharing, share)
            sharing += share > WHOLE >> LEAST_SHARE_BITS
            all_shares += share
        scale = (_due(pieces, number, stock) << 2 * WHOLE_BITS) // max(all_shares, 1)
        for place in range(sharing):
            share = peek(scales.shares, place) * scale >> WHOLE_BITS
            cells = peek(board.cells, peek(scales.sharing, place))
            while cells:
                cell = trailing_zeros(cells)
                poke(scales.cover, cell, peek(scales.cover, cell) + share)
                cells &= cells - 1
        poke(scales.ends, number, kept)
        start = end
    return kept


@inline
def _halved(loss: int) -> int:
    """Return a whole share, halved once for each unit of loss and evenly in between."""
    between = (loss & (1 << UNIT_BITS) - 1) << WHOLE_BITS - UNIT_BITS - 1
    return WHOLE - between >> min(loss >> UNIT_BITS, 63)


@inline
def _adjust(scales: Scales, weights: Numbers, free: int) -> int:
    """Move each weight toward where its cell is covered once. Return how far they are from it."""
    unrest = 0
    while free:
        cell = trailing_zeros(free)
        free &= free - 1
        cover = peek(scales.cover, cell)
        change = int(STRIDE * (WHOLE - cover) / (WHOLE + cover))
        pace = (peek(scales.pace, cell) * MOMENTUM >> 3) + change
        poke(scales.pace, cell, pace)
        poke(weights, cell, peek(weights, cell) + pace)
        unrest += change * change
    return unrest
