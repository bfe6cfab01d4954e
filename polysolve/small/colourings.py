"""Might a colouring prove what a search has found? If so, the general prover is worth its time.

These tests are those of solving/proofs/, on bits. They prove nothing: a false alarm costs only
time. Where the pieces are many and varied, there is hardly ever one.
"""

import numpy as np

from polysolve.native.bits import peek, poke, popcount, trailing_zeros
from polysolve.native.jit import helper, inline
from polysolve.small.board import MOST_CELLS, Board, Extent, all_of
from polysolve.small.pieces import Numbers, Pieces
from polysolve.small.tree import Tree

VAIN_TRIALS = 2  # more failures than successes; and more on a board with fewer words than this:
FEW_WORDS = 16
LONGEST_PERIOD = 6
# A stripe's number is the sum of a cell's x, y and z, each times its entry here.
SLOPES = np.array([*np.ndindex(2, 2, 2), (1, -1, 0)])[1:]
PRIMES = np.array([2, 3, 5, 7])
FIRST_WEIGHT = MOST_CELLS  # in a weighting, after the cells: that of a kind's first placement
BALANCE = MOST_CELLS + 1  # and then that of the free cells, less that of the pieces so far
WEIGHTING = MOST_CELLS + 2


@helper
def with_colourings(
    pieces: Pieces, board: Board, extent: Extent, tree: Tree, positions: int, room: Numbers
) -> int:
    """Return those of some positions that a colouring may refute, until too many have none."""
    if tree.nodes[0]["spare"]:  # these tests know only pieces of an exact number
        return 0
    found, trials = 0, VAIN_TRIALS + FEW_WORDS // extent.words
    while positions and trials:
        position = positions & -positions
        positions ^= position
        if _may_have_proof(pieces, board, extent, all_of(extent.cells) ^ position, room):
            found |= position
            trials += 1
        else:
            trials -= 1
    return found


@inline
def _may_have_proof(pieces: Pieces, board: Board, extent: Extent, free: int, room: Numbers) -> bool:
    if _by_regions(pieces, board, extent, free) or _by_stripes(pieces, board, extent, free, room):
        return True
    for prime in PRIMES:  # noqa: SIM110 (a kernel has no generators)
        if _by_modulus(pieces, board, extent, free, prime, room):
            return True
    return False


@inline
def _by_regions(pieces: Pieces, board: Board, extent: Extent, free: int) -> bool:
    unreached = free
    while unreached:
        region = edge = unreached & -unreached
        while edge:
            more = peek(board.touching, trailing_zeros(edge)) & free & ~region
            edge = edge & (edge - 1) | more
            region |= more
        if not _can_cover(pieces, board, extent, free, region):
            return True
        unreached ^= region
    return False


@inline
def _by_stripes(pieces: Pieces, board: Board, extent: Extent, free: int, stripes: Numbers) -> bool:
    for slope in SLOPES:
        for period in range(2, LONGEST_PERIOD + 1):
            for phase in range(period):
                stripes[phase] = 0
            for cell in range(extent.cells):
                key = peek(board.keys, cell)
                stripe = (
                    slope[0] * (key >> 16) + slope[1] * (key >> 8 & 255) + slope[2] * (key & 255)
                )
                stripes[stripe % period] |= 1 << cell
            for phase in range(period):
                if not _can_cover(pieces, board, extent, free, stripes[phase] & free):
                    return True
    return False


@helper
def _can_cover(pieces: Pieces, board: Board, extent: Extent, free: int, dark: int) -> bool:
    """Say whether the pieces, overlapping as they like, can cover as many cells as are dark."""
    sums = 1  # a bit for each
    for number in range(extent.kinds - 1):
        kind, amounts = pieces.kinds[number], 0
        for placement in range(kind["first"], kind["end"]):
            cells = peek(board.cells, placement)
            amounts |= (cells & ~free == 0) << (popcount(cells & dark) & 63)
        for _ in range(kind["least"]):
            before, sums = sums, 0
            for amount in range(kind["size"] + 1):
                sums |= before << amount & -(amounts >> amount & 1)
    return bool(sums >> popcount(dark) & 1)


@helper
def _by_modulus(
    pieces: Pieces, board: Board, extent: Extent, free: int, prime: int, basis: Numbers
) -> bool:
    """Say whether, modulo a prime, each piece can weigh the same anywhere, and the sum be wrong.

    Begin with a basis of all weightings, and narrow it by one placement after another.
    """
    count = 0
    for cell in range(extent.cells):
        for place in range(WEIGHTING):
            poke(basis, count * WEIGHTING + place, np.int64(place in (cell, BALANCE)))
        count += free >> cell & 1
    for size in range(1, extent.cells):  # small pieces narrow it soonest
        for number in range(extent.kinds - 1):
            kind, is_first = pieces.kinds[number], True
            if kind["size"] != size or not kind["least"]:
                continue
            for placement in range(kind["first"], kind["end"]):
                cells = peek(board.cells, placement)
                if count > 1 and not cells & ~free:
                    count = _narrow(basis, count, cells, kind["least"] * is_first, prime)
                    is_first = False
    is_unbalanced = False
    for start in range(0, count * WEIGHTING, WEIGHTING):
        is_unbalanced |= peek(basis, start + BALANCE) % prime != 0
    return count > 1 and is_unbalanced


@inline
def _narrow(basis: Numbers, count: int, cells: int, copies: int, prime: int) -> int:
    """Keep the weightings in which some cells weigh as their kind's first placement does.

    With that first one, the kind's `copies` are taken off the balance. Any other has none.
    """
    pivot = pivot_excess = -1
    for start in range(0, count * WEIGHTING, WEIGHTING):
        weight, rest = 0, cells
        while rest:
            weight += peek(basis, start + trailing_zeros(rest))
            rest &= rest - 1
        if copies:
            poke(basis, start + FIRST_WEIGHT, weight % prime)
            poke(basis, start + BALANCE, peek(basis, start + BALANCE) - copies * weight)
        excess = weight - peek(basis, start + FIRST_WEIGHT)
        if not excess or not excess % prime:
            continue
        if pivot < 0:
            pivot, pivot_excess = start, excess
            continue
        for place in range(WEIGHTING):
            mixed = pivot_excess * peek(basis, start + place) - excess * peek(basis, pivot + place)
            poke(basis, start + place, mixed % prime if mixed else 0)
    if pivot < 0:
        return count
    for place in range(WEIGHTING):
        poke(basis, pivot + place, peek(basis, (count - 1) * WEIGHTING + place))
    return count - 1
