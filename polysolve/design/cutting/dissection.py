"""A target divided among pieces, and the small random changes that keep each piece connected.

Each cell has an *owner*: a piece's number, or the number after the last piece for a hole. A
*transfer* gives one cell to the owner of a neighbour. A *change* is a few transfers, after which
every size is within its bounds again.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.native.bits import peek, poke, random_below, random_fraction
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf

NOBODY = -1  # owns the outside
MOST_TRANSFERS = 4  # in a change
MOST_DRAWS = 100  # of a cell and a neighbour, for a transfer
ONE_MORE = 0.2  # the chance that a change goes on though it need not

Numbers = NDArray[np.int64]
Owners = NDArray[np.int8]

TRANSFER = np.dtype([("cell", np.int64), ("giver", np.int64)])
TALLY = np.dtype([("transfers", np.int64), ("floods", np.int64)])


class Dissection(NamedTuple):
    owner: Owners  # by cell, and last the outside
    beside: RowsOf[Numbers]  # by cell and side. The cells of kept pieces count as outside
    loose: Numbers  # the cells that may change their owner
    may_be_hole: NDArray[np.bool_]  # by cell
    size: Numbers  # by owner, as are the next two
    least: Numbers
    most: Numbers
    change: Annotated[NDArray[np.void], TRANSFER]  # the last one
    tally: Annotated[NDArray[np.void], TALLY]  # one element
    flooded: Numbers  # by cell: the last flood that reached it
    front: Numbers  # of a flood
    random: NDArray[np.uint64]


@helper
def make_change(dissection: Dissection) -> bool:
    """Make a random change, or leave all as it was and return False."""
    tally = dissection.tally[0]
    tally["transfers"] = 0
    giver = taker = NOBODY
    while tally["transfers"] < MOST_TRANSFERS and _transfer(dissection, giver, taker):
        giver, taker = _too_large_and_too_small(dissection)
        fits = giver == NOBODY and taker == NOBODY
        if fits and random_fraction(dissection.random) > ONE_MORE:
            return True
    take_back(dissection)
    return False


@kernel
def change(dissection: Dissection) -> None:
    """Make a random change, if one can be found."""
    for _ in range(MOST_DRAWS):
        if make_change(dissection):
            break


@helper
def take_back(dissection: Dissection) -> None:
    """Undo the last change. It stays on record, for whoever has to follow."""
    for number in range(dissection.tally[0]["transfers"] - 1, -1, -1):
        transfer = dissection.change[number]
        _give(dissection, transfer["cell"], transfer["giver"])


@kernel
def fit_sizes(dissection: Dissection, steps: int) -> bool:
    """Make transfers that do the sizes no harm, and say whether all end within their bounds."""
    hole, misfit = len(dissection.size) - 1, _misfit(dissection)
    while misfit and steps:
        steps -= 1
        dissection.tally[0]["transfers"] = 0
        lacks_holes = dissection.size[hole] < dissection.least[hole]
        if _transfer(dissection, NOBODY, hole if lacks_holes else NOBODY):
            if lacks_holes or _misfit(dissection) <= misfit:
                misfit = _misfit(dissection)
            else:
                take_back(dissection)
    return misfit == 0


@helper
def _transfer(dissection: Dissection, wanted_giver: int, wanted_taker: int) -> bool:
    """Add a transfer to the change: to the wanted taker if there is one, or else from the giver."""
    tally, hole = dissection.tally[0], len(dissection.size) - 1
    for _ in range(MOST_DRAWS):
        cell = _draw_cell(dissection)
        giver = peek(dissection.owner, cell)
        if giver == NOBODY:
            continue
        taker = peek(dissection.owner, _draw_neighbour(dissection, cell))
        if wanted_taker == hole:
            taker = hole if dissection.may_be_hole[cell] else NOBODY
        elif taker == hole or (wanted_taker != NOBODY and taker != wanted_taker):
            continue
        is_other_giver = wanted_taker == NOBODY and wanted_giver != NOBODY and giver != wanted_giver
        if taker == NOBODY or taker == giver or is_other_giver:  # noqa: SIM109
            continue
        if giver == hole or _can_spare(dissection, cell):
            transfer = dissection.change[tally["transfers"]]
            transfer["cell"], transfer["giver"] = cell, giver
            tally["transfers"] += 1
            _give(dissection, cell, taker)
            return True
    return False


@inline
def _draw_cell(dissection: Dissection) -> int:
    """Draw any loose cell, or as often, one near that of the change's last transfer."""
    made = dissection.tally[0]["transfers"]
    if not made or random_below(dissection.random, 2):
        return int(peek(dissection.loose, random_below(dissection.random, len(dissection.loose))))
    cell = _draw_neighbour(dissection, dissection.change[made - 1]["cell"])
    return _draw_neighbour(dissection, cell) if random_below(dissection.random, 2) else cell


@inline
def _draw_neighbour(dissection: Dissection, cell: int) -> int:
    return int(peek(dissection.beside, 6 * cell + random_below(dissection.random, 6)))


@inline
def _give(dissection: Dissection, cell: int, taker: int) -> None:
    dissection.size[dissection.owner[cell]] -= 1
    dissection.size[taker] += 1
    dissection.owner[cell] = taker


@helper
def _can_spare(dissection: Dissection, cell: int) -> bool:
    """Say whether a piece is one piece without a cube: a flood from one side must reach all."""
    owner, beside, front = dissection.owner, dissection.beside, dissection.front
    piece, unreached = peek(owner, cell), 0
    for side in range(6):
        neighbour = peek(beside, 6 * cell + side)
        poke(front, unreached, neighbour)
        unreached += peek(owner, neighbour) == piece
    if unreached < 2:
        return unreached == 1
    dissection.tally[0]["floods"] += 1
    flood = dissection.tally[0]["floods"]
    poke(dissection.flooded, cell, flood)
    poke(dissection.flooded, peek(front, 0), flood)
    head, tail = 0, 1
    while head < tail and unreached:
        for side in range(6):
            neighbour = peek(beside, 6 * peek(front, head) + side)
            is_new = (peek(owner, neighbour) == piece) & (
                peek(dissection.flooded, neighbour) < flood
            )
            poke(dissection.flooded, neighbour, flood)
            poke(front, tail, neighbour)
            tail += is_new
            unreached -= neighbour == cell
        head += 1
    return unreached == 0


@inline
def _too_large_and_too_small(dissection: Dissection) -> tuple[int, int]:
    too_large = too_small = NOBODY
    for owner in range(len(dissection.size)):
        if dissection.size[owner] > dissection.most[owner]:
            too_large = owner
        if dissection.size[owner] < dissection.least[owner]:
            too_small = owner
    return too_large, too_small


@inline
def _misfit(dissection: Dissection) -> int:
    """Add up how far the sizes are from their bounds."""
    cubes = 0
    for owner in range(len(dissection.size)):
        size = dissection.size[owner]
        cubes += max(size - dissection.most[owner], dissection.least[owner] - size, 0)
    return cubes
