"""The kernel that counts a small puzzle's solutions or finds one, if that takes only a moment."""

from typing import NamedTuple

from polysolve.native.bits import peek, popcount
from polysolve.native.jit import inline, kernel
from polysolve.native.signatures import RowsOf
from polysolve.small.board import Board, all_of, lay_out
from polysolve.small.pieces import Numbers, Pieces
from polysolve.small.search import ENDED, NEVER, PAUSED, advance, begin_at
from polysolve.small.symmetries import (
    Symmetries,
    break_symmetry,
    find_group,
    keeping,
    own_symmetries,
)
from polysolve.small.tree import Tree, plant, shuffle

GAVE_UP, NO_LIMIT = -1, 0
FIRST_LOOK = 400  # steps, after which a whole count's length is first estimated
HOPE = 1.5  # times its steps, that a count may be estimated at and still go on
GUIDED_LIMIT, NOISE = 2, 10  # a search for so few solutions looks where they are likeliest


class Question(NamedTuple):
    kinds: int
    offsets: int
    turns: int  # how many of the cube's symmetries may be the puzzle's: 1, 24 or 48
    is_raw: bool
    limit: int
    seed: int
    most_steps: int


@kernel
def count_quickly(
    pieces: Pieces,
    board: Board,
    tree: Tree,
    symmetries: Symmetries,
    question: Question,
    target: RowsOf[Numbers],
) -> int:
    """Return the count, the limit, or GAVE_UP. At the limit, the tree has a solution."""
    extent = lay_out(pieces, question.kinds, question.offsets, target, board)
    if not extent.words:
        return GAVE_UP
    group = find_group(pieces, board, extent, symmetries, question.turns)
    if not group.size:
        return GAVE_UP
    plant(pieces, board, extent, tree)
    pivot = break_symmetry(pieces, board, extent, tree, symmetries, group)
    if 0 < question.limit <= GUIDED_LIMIT:
        shuffle(tree, question.seed, NOISE)
    begin_at(board, extent, tree, 0)

    state, divisor = tree.state[0], 1 if question.is_raw else group.size
    total, pivot_cells, kept = 0, 0, all_of(group.size)
    last_step = min(FIRST_LOOK, question.most_steps)
    while question.limit == NO_LIMIT or total <= (question.limit - 1) * divisor:
        event = advance(pieces, board, extent, tree, last_step, NEVER)
        if event == ENDED:
            return int(total // divisor)
        if event == PAUSED:
            is_long = state["steps"] > HOPE * question.most_steps * _share_done(tree)
            if last_step == question.most_steps or (is_long and question.limit == NO_LIMIT):
                return GAVE_UP
            last_step = min(2 * last_step, question.most_steps)
            continue
        for node in tree.nodes[: state["depth"] + 1]:
            cells = peek(board.cells, node["chosen"])
            if peek(board.kind, node["chosen"]) == pivot and cells != pivot_cells:
                pivot_cells, kept = cells, keeping(symmetries, group, cells)
        own = 1 if question.is_raw else own_symmetries(board, tree, symmetries, group, kept)
        total += own * group.size // popcount(kept)
    return question.limit


@inline
def _share_done(tree: Tree) -> float:
    """Reckon as if all the options of a node took equally long."""
    done, share, depth = 0.0, 1.0, tree.state[0]["depth"]
    for node in tree.nodes[: depth + 1]:
        share /= node["options"]
        done += share * max(node["options"] - (node["end"] - node["start"]) - 1, 0)
    return done
