"""Who searches next for the open positions of a small promise: the *scout* or the *finisher*.

The marker may lie on any position that is still open, so one search serves them all. The scout
makes short searches in fresh orders, which find solutions soonest. The steps that it spends in vain
are owed, many times over, to the finisher. That one search is never restarted, and the positions
that it never reaches are impossible.
"""

from typing import NamedTuple

from polysolve.native.bits import peek, poke, trailing_zeros
from polysolve.native.jit import helper, inline
from polysolve.small.board import MOST_CELLS, Board, Extent
from polysolve.small.colourings import with_colourings
from polysolve.small.pieces import Pieces
from polysolve.small.relaxation import Scales, relax
from polysolve.small.relays import Tour, add_stop, relay
from polysolve.small.retiling import begin_retiling
from polysolve.small.search import CROWDED, ENDED, NEVER, SOLVED, advance, begin_at
from polysolve.small.symmetries import ROTATIONS, Symmetries, add_symmetries
from polysolve.small.tree import Tree, draw, graft, is_alive, kill, shuffle

# The scout's searches get longer, noisier and wider with the steps in vain since the last solution.
SCRATCH_STEPS, RETILING_STEPS, VAIN_PER_STEP = 40, 200, 32
LEAST_NOISE, MOST_NOISE, VAIN_PER_NOISE = 10, 54, 180
LIFTED, VAIN_PER_LIFTED = 6, 500
# It owes nothing for the first of those: a few at first, and many once nearly all is solved.
LEAST_GRACE, MOST_GRACE = 2_000, 20_000
DEAR = 200  # steps for each solved position, past which the scout retiles
RETILINGS = 3  # for each search from scratch
FINISHER_SHARE = 12
ROOT_ROUNDS, NODE_ROUNDS = 25, 10  # of relaxing
CROWD = 60  # placements of a node that is worth relaxing
LARGEST_FILLER = 3  # cubes of a piece that fits almost anywhere
SECOND_THOUGHTS = 15_000  # steps of the finisher, after which the general way may be the better
MANY_SYMMETRIES = 4


class Searchers(NamedTuple):
    scout: Tree
    finisher: Tree
    tour: Tour
    scales: Scales
    symmetries: Symmetries


@helper
def take_turns(
    pieces: Pieces, board: Board, extent: Extent, searchers: Searchers, seed: int, most_steps: int
) -> None:
    """Solve or refute the open positions. The tally tells which, and how many steps it took."""
    scout, finisher = searchers.scout.state[0], searchers.finisher.state[0]
    tally = searchers.tour.tally[0]
    vain = owed = finisher["steps"] = 0
    crowd = NEVER
    while tally["open"] and tally["steps"] < most_steps:
        if owed > 0:
            before = finisher["steps"]
            if not before:
                crowd = _begin_finishing(pieces, board, extent, searchers, seed)
            _finish(pieces, board, extent, searchers, min(owed, SECOND_THOUGHTS), crowd)
            owed -= finisher["steps"] - before
            if before < SECOND_THOUGHTS <= finisher["steps"]:
                tally["open"] ^= _better_left(pieces, board, extent, searchers)
        else:
            before, solved = scout["steps"], tally["solved"]
            _scout(pieces, board, extent, searchers, seed, vain)
            steps = scout["steps"] - before
            vain = 0 if tally["solved"] > solved else vain + steps
            if vain > LEAST_GRACE + MOST_GRACE * (solved / extent.cells) ** 3:
                owed += FINISHER_SHARE * steps
        tally["steps"] = scout["steps"] + finisher["steps"]


@inline
def _scout(
    pieces: Pieces, board: Board, extent: Extent, searchers: Searchers, seed: int, vain: int
) -> None:
    tree, tour = searchers.scout, searchers.tour
    state = tree.state[0]
    state["depth"] = 0
    state["steps"] += 1
    _kill_markers(pieces, extent, tree, tour)
    shuffle(tree, seed, min(LEAST_NOISE + vain // VAIN_PER_NOISE, MOST_NOISE))
    steps, solved = SCRATCH_STEPS, tour.tally[0]["solved"]
    is_retiling = 0 < DEAR * solved < state["steps"] and draw(tree, RETILINGS + 1) > 0
    if is_retiling:
        begin_retiling(pieces, board, extent, tree, tour, LIFTED + vain // VAIN_PER_LIFTED)
        steps = RETILING_STEPS
    begin_at(board, extent, tree, state["depth"])
    event = _search(pieces, board, extent, tree, tour, steps + vain // VAIN_PER_STEP, NEVER)
    if event == ENDED and not is_retiling:
        _refute(tour, tour.tally[0]["open"])


@inline
def _begin_finishing(
    pieces: Pieces, board: Board, extent: Extent, searchers: Searchers, seed: int
) -> int:
    """Relax the root, and return the crowd from which other nodes are worth that.

    They are if it has refuted a position, or if a small piece would hide dead ends to the last.
    """
    tree, tour = searchers.finisher, searchers.tour
    graft(extent, searchers.scout, tree)
    tree.state[0]["steps"] = 1
    _kill_markers(pieces, extent, tree, tour)
    shuffle(tree, seed, LEAST_NOISE)
    relax(pieces, board, extent, tree, searchers.scales, ROOT_ROUNDS)
    begin_at(board, extent, tree, 0)
    first_marker = pieces.kinds[extent.kinds - 1]["first"]
    for position in range(extent.cells):
        if not is_alive(tree, 0, first_marker + position):
            _refute(tour, tour.tally[0]["open"] & 1 << position)
    has_filler = False
    for kind in pieces.kinds[: extent.kinds - 1]:
        has_filler |= kind["most"] > 0 and kind["size"] <= LARGEST_FILLER
    return CROWD if has_filler or tour.tally[0]["refuted"] else NEVER


@inline
def _finish(
    pieces: Pieces, board: Board, extent: Extent, searchers: Searchers, steps: int, crowd: int
) -> None:
    tree, tour = searchers.finisher, searchers.tour
    _kill_markers(pieces, extent, tree, tour)
    event = _search(pieces, board, extent, tree, tour, steps, crowd)
    if event == ENDED:
        _refute(tour, tour.tally[0]["open"])
    elif event == CROWDED:
        relax(pieces, board, extent, tree, searchers.scales, NODE_ROUNDS)
        begin_at(board, extent, tree, tree.state[0]["depth"])


@helper
def _search(
    pieces: Pieces, board: Board, extent: Extent, tree: Tree, tour: Tour, steps: int, crowd: int
) -> int:
    event = advance(pieces, board, extent, tree, tree.state[0]["steps"] + steps, crowd)
    if event == SOLVED:
        _keep_solution(board, extent, tree, tour)
        relay(pieces, board, extent, tour)
    return event


@inline
def _better_left(pieces: Pieces, board: Board, extent: Extent, searchers: Searchers) -> int:
    """Return the open positions that the general way settles sooner, by symmetry or by proofs."""
    positions = int(searchers.tour.tally[0]["open"])
    if add_symmetries(board, extent, searchers.symmetries, 0, 0, ROTATIONS) >= MANY_SYMMETRIES:
        return positions
    room = searchers.scales.listed
    return with_colourings(pieces, board, extent, searchers.scout, positions, room)


@inline
def _refute(tour: Tour, positions: int) -> None:
    tally = tour.tally[0]
    tally["refuted"] |= positions
    tally["open"] &= ~positions


@helper
def _kill_markers(pieces: Pieces, extent: Extent, tree: Tree, tour: Tour) -> None:
    """Take the settled positions from the nodes of the path, and go back to before any it has."""
    state, first_marker = tree.state[0], pieces.kinds[extent.kinds - 1]["first"]
    positions = state["marked"] & ~tour.tally[0]["open"]
    state["marked"] ^= positions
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
