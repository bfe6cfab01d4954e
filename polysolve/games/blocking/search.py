"""Alpha-beta search of a round of Blocking, as a kernel that can be paused.

A position is the list of placements that still fit, sorted by piece; a placement is a mask of
cells. Playing one filters the list into the next ply's. A piece that fits in n ways is expected
to cost risk[n] for each of its cubes, and risk[0] is a whole cube, so the estimate of a finished
round is its true score. A value is the opponent's cost less the mover's.

Each ply estimates all its moves and tries the `width` best, down to `depth` plies. A search that
neither limit touched is exact.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.native.bits import scramble
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf

NO_CELLS = np.uint64(0)
CUBE = 1 << 12  # the value of one cube
WORST = -(1 << 30)
PLY = np.dtype(
    [
        ("turn", np.int64),
        ("filled", np.uint64),  # the cells
        ("used", np.uint64),  # the pieces
        ("floor", np.int64),  # alpha, as it was on entry
        ("ceiling", np.int64),  # beta
        ("best", np.int64),
        ("best_move", np.int64),
        ("move", np.int64),  # the one being searched
        ("tried", np.int64),
    ]
)
BOUNDS = np.dtype([("key", np.uint64), ("least", np.int32), ("most", np.int32)])
STATUS = np.dtype(
    [
        ("ply", np.int64),  # -1 when the search is done
        ("depth", np.int64),
        ("width", np.int64),
        ("exact", np.bool_),
    ]
)


class Search(NamedTuple):
    """A paused search. At ply p, piece i fits at masks[p, starts[p, i] : starts[p, i + 1]]."""

    sizes: NDArray[np.int64]  # by piece
    owners: NDArray[np.int64]  # by piece: 0 or 1
    risk: NDArray[np.int64]  # by number of placements
    masks: RowsOf[NDArray[np.uint64]]
    starts: RowsOf[NDArray[np.int64]]
    # Beside `masks`; WORST if not the mover's, or already tried.
    estimates: RowsOf[NDArray[np.int64]]
    plies: Annotated[NDArray[np.void], PLY]
    known: Annotated[NDArray[np.void], BOUNDS]  # a hash table of positions already searched
    status: Annotated[NDArray[np.void], STATUS]  # one element


def new_search(sizes: list[int], owners: list[int], masks: list[list[int]]) -> Search:
    """Set up the position in which owner 0 is to move and piece i fits at masks[i]."""
    plies = len(sizes) + 1
    counts = list(map(len, masks))
    search = Search(
        sizes=np.array(sizes, np.int64),
        owners=np.array(owners, np.int64),
        risk=(CUBE / (1 + np.arange(max(counts) + 1)) ** 0.5).astype(np.int64),
        masks=np.empty((plies, sum(counts)), np.uint64),
        starts=np.zeros((plies, len(sizes) + 1), np.int64),
        estimates=np.empty((plies, sum(counts)), np.int64),
        plies=np.zeros(plies, PLY),
        known=np.zeros(1 << 16, BOUNDS),
        status=np.zeros(1, STATUS),
    )
    search.masks[0] = [mask for piece in masks for mask in piece]
    search.starts[0, 1:] = np.cumsum(counts)
    return search


def restart(search: Search, depth: int, width: int) -> None:
    search.plies[0] = (0, 0, 0, WORST, -WORST, WORST, -1, -1, -1)
    search.status[0] = (0, depth, width, True)
    search.known.view(np.uint64).fill(0)


@kernel
def advance(search: Search, steps: int) -> int:
    """Search on until about `steps` placements have been looked at, and return how many were."""
    status, spent = search.status[0], 0
    while status["ply"] >= 0 and spent < steps:
        ply = status["ply"]
        spent += 64 + search.starts[ply, -1]
        if search.plies[ply]["tried"] < 0:
            spent += _open(search, ply)
            continue
        move = _next_move(search, ply)
        if move >= 0:
            _descend(search, ply, move)
        else:
            _remember(search, ply)
            _ascend(search, ply)
    return spent


@helper
def _open(search: Search, ply: int) -> int:
    """Settle a new position from the table or at the horizon, or else estimate its moves."""
    node, status, starts = search.plies[ply], search.status[0], search.starts[ply]
    node["tried"] = 0
    if _recall(search, ply):
        _ascend(search, ply)
        return 0
    at_horizon = ply + 1 >= status["depth"]
    spent = 0
    for piece in range(len(search.sizes)):
        for move in range(starts[piece], starts[piece + 1]):
            estimate = WORST
            if search.owners[piece] == node["turn"] and node["best"] < node["ceiling"]:
                estimate = _estimate(search, ply, piece, search.masks[ply, move])
                spent += 64 + starts[-1] // 8
            search.estimates[ply, move] = estimate
            if at_horizon and estimate > node["best"]:
                node["best"], node["best_move"] = estimate, move
    if at_horizon:
        status["exact"] = False
        _ascend(search, ply)
    return spent


@helper
def _estimate(search: Search, ply: int, played: int, mask: np.uint64) -> int:
    """Estimate the position after a move, for the player who makes it."""
    node, starts, value = search.plies[ply], search.starts[ply], 0
    for piece in range(len(search.sizes)):
        if piece != played and not node["used"] >> np.uint64(piece) & np.uint64(1):
            masks = search.masks[ply, starts[piece] : starts[piece + 1]]
            fits = 0
            for each in range(len(masks)):  # counts from 0, so that it is vectorised
                fits += (masks[each] & mask) == NO_CELLS
            cost = search.sizes[piece] * search.risk[fits]
            value += -cost if search.owners[piece] == node["turn"] else cost
    return value


@helper
def _next_move(search: Search, ply: int) -> int:
    """Return the most promising move not yet tried, or -1 if the position is done with."""
    node, status, estimates = search.plies[ply], search.status[0], search.estimates[ply]
    if node["best"] >= node["ceiling"]:
        return -1
    best = 0
    for move in range(search.starts[ply, -1]):
        if estimates[move] > estimates[best]:
            best = move
    if estimates[best] == WORST:
        return -1
    if node["tried"] == status["width"]:
        status["exact"] = False
        return -1
    return best


@helper
def _descend(search: Search, ply: int, move: int) -> None:
    """Play a move. If that ends the round, its estimate is its value."""
    node, child = search.plies[ply], search.plies[ply + 1]
    mask, estimate = search.masks[ply, move], search.estimates[ply, move]
    search.estimates[ply, move] = WORST
    node["move"] = move
    node["tried"] += 1
    played = 0
    while search.starts[ply, played + 1] <= move:
        played += 1
    opponent_can_place = _filter(search, ply, played, mask)
    if search.starts[ply + 1, -1] == 0:
        _credit(search, ply, estimate)
        return
    floor, ceiling = max(node["floor"], node["best"]), node["ceiling"]
    child["turn"] = node["turn"] ^ opponent_can_place
    child["floor"] = -ceiling if opponent_can_place else floor
    child["ceiling"] = -floor if opponent_can_place else ceiling
    child["filled"] = node["filled"] | mask
    child["used"] = node["used"] | np.uint64(1) << np.uint64(played)
    child["best"], child["tried"] = WORST, -1
    search.status[0]["ply"] = ply + 1


@inline
def _filter(search: Search, ply: int, played: int, mask: np.uint64) -> bool:
    """List for the next ply what fits after a move. Say whether any of it is the opponent's."""
    starts = search.starts[ply]
    kept = 0
    opponent_can_place = False
    for piece in range(len(search.sizes)):
        if piece != played:
            for each in search.masks[ply, starts[piece] : starts[piece + 1]]:
                search.masks[ply + 1, kept] = each
                kept += (each & mask) == NO_CELLS
        search.starts[ply + 1, piece + 1] = kept
        if search.owners[piece] != search.owners[played] and kept > search.starts[ply + 1, piece]:
            opponent_can_place = True
    return opponent_can_place


@inline
def _ascend(search: Search, ply: int) -> None:
    search.status[0]["ply"] = ply - 1
    if ply:
        node = search.plies[ply]
        same_player = node["turn"] == search.plies[ply - 1]["turn"]
        _credit(search, ply - 1, node["best"] if same_player else -node["best"])


@inline
def _credit(search: Search, ply: int, value: int) -> None:
    node = search.plies[ply]
    if value > node["best"]:
        node["best"], node["best_move"] = value, node["move"]


@inline
def _recall(search: Search, ply: int) -> bool:
    """Take the position's value from the table, if what is known there decides it."""
    node, key = search.plies[ply], _key(search, ply)
    entry = search.known[key % np.uint64(len(search.known))]
    if entry["key"] != key:
        return False
    if entry["least"] >= node["ceiling"] or entry["least"] == entry["most"]:
        node["best"] = entry["least"]
    elif entry["most"] <= node["floor"]:
        node["best"] = entry["most"]
    return bool(node["best"] != WORST)


@inline
def _remember(search: Search, ply: int) -> None:
    node, key = search.plies[ply], _key(search, ply)
    entry = search.known[key % np.uint64(len(search.known))]
    entry["key"] = key
    entry["least"] = node["best"] if node["best"] > node["floor"] else WORST
    entry["most"] = node["best"] if node["best"] < node["ceiling"] else -WORST


@inline
def _key(search: Search, ply: int) -> np.uint64:
    node = search.plies[ply]
    return scramble(scramble(scramble(~node["used"]) ^ node["filled"]) + np.uint64(node["turn"]))
