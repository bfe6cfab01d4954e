"""What each piece is worth in the draft, by quick rounds with the rest dealt at random."""

import numpy as np
from numpy.typing import NDArray

from polysolve.games.blocking.search import NO_CELLS, Search
from polysolve.native.bits import random_below
from polysolve.native.jit import helper, inline, kernel

UNPICKED = -1


@kernel
def deal_and_play(
    search: Search,
    picked: NDArray[np.int64],
    deals: int,
    random: NDArray[np.uint64],
    worth: NDArray[np.float64],
) -> None:
    """Set worth[i] to owner 0's mean margin with piece i, less that without it.

    picked[i] is a piece's owner, or UNPICKED; owner 0 picks next. The search's `owners` and its
    second ply serve as scratch space.
    """
    pieces = len(picked)
    held = search.starts[1]  # by piece: the deals that gave it to owner 0
    held[:] = 0
    total = 0
    for _ in range(deals):
        _deal(search.owners, picked, random)
        margin = _quick_round(search, random)
        total += margin
        for piece in range(pieces):
            if search.owners[piece] == 0:
                held[piece] += 1
                worth[piece] += margin
    for piece in range(pieces):
        without = (total - worth[piece]) / max(deals - held[piece], 1)
        worth[piece] = worth[piece] / max(held[piece], 1) - without


@inline
def _deal(owners: NDArray[np.int64], picked: NDArray[np.int64], random: NDArray[np.uint64]) -> None:
    left = 0
    for owner in picked:
        left += owner == UNPICKED
    due = (left + 1) // 2  # to owner 0
    for piece, owner in enumerate(picked):
        if owner == UNPICKED:
            owner = 0 if random_below(random, left) < due else 1
            left -= 1
            due -= owner == 0
        owners[piece] = owner


@helper
def _quick_round(search: Search, random: NDArray[np.uint64]) -> int:
    """Place each player's pieces anywhere, in the search's order. Return owner 0's margin."""
    sizes, owners = search.sizes, search.owners
    turn = 1 - owners[-1] if sizes[-1] == 1 else random_below(random, 2)
    filled, margin = NO_CELLS, 0
    mine = theirs = 0  # the next piece to try, of the player to move and of the other
    while mine < len(sizes) or theirs < len(sizes):
        mask = NO_CELLS
        while mine < len(sizes) and not mask:
            if owners[mine] == turn:
                mask = _any_fit(search, mine, filled, random)
                if not mask:
                    margin += sizes[mine] if turn else -sizes[mine]
            mine += 1
        filled |= mask
        turn = 1 - turn
        mine, theirs = theirs, mine
    return margin


@inline
def _any_fit(
    search: Search, piece: int, filled: np.uint64, random: NDArray[np.uint64]
) -> np.uint64:
    """Return the first placement that fits from a random one on, or else no cells."""
    masks = search.masks[0, search.starts[0, piece] : search.starts[0, piece + 1]]
    start = random_below(random, len(masks))
    for each in range(start - len(masks), start):
        mask: np.uint64 = masks[each]
        if not mask & filled:
            return mask
    return NO_CELLS
