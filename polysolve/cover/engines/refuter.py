"""A search that writes down why a matrix has no solution, as the steps of docs/certificates.md.

It branches on the item that leaves the fewest children. Each refuted remainder goes into a table,
by a hash of how often every item is covered, so that the next visit only refers to it. That is
what keeps the record of a long strip short.

Each node of the path has a *frame*, and a row of words with a bit for each option alive there.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.problem import UNBOUNDED, Matrix
from polysolve.cover.reduction import Order, greatest_depth
from polysolve.cover.search import Search
from polysolve.native.bits import int64, popcount, scramble, trailing_zeros
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.lanes import Words
from polysolve.native.signatures import RowsOf

BRANCH, BRANCH_AND_REMEMBER, RULE_OUT, REFER = range(4)  # a step is 4 * its subject + its kind
ITEM, LEFT, CHOSEN, STEP = range(4)  # a frame's fields
DEPTH, WRITTEN, DOOMED = range(3)  # the search's fields
UNSEEN = -1  # in place of the children LEFT
REFUTED, SOLVED = -1, -2  # in place of the DEPTH
MOST_SLOTS = 1 << 22

Numbers = NDArray[np.int64]


class _State(NamedTuple):
    starts: Numbers
    items: NDArray[np.int32]
    most: Numbers
    serving: RowsOf[Words]  # by item: its options
    order: Numbers
    few: int
    doomed: Numbers
    lacking: Numbers  # by item: its least, less its uses
    room: Numbers  # by item: its most, less its uses
    alive: RowsOf[Words]  # by depth
    # By depth: its ITEM, the children LEFT, the option CHOSEN, its STEP's place.
    frames: RowsOf[Numbers]
    hashes: Words  # two of the remainder: one picks its slot, and one is kept there
    table: RowsOf[Numbers]  # by slot: a hash, and 1 more than the place of its remainder's step
    steps: NDArray[np.uint32]
    status: Numbers


class Refuter(Search):
    """Searches until it has a refutation, has `found` a solution, or has written `most_steps`.

    Every option must have an item with room for only one, as a placement has its cells.

    It branches only on the items in `order`. Any number of children from `few` up counts as that
    many, and the first of equals is taken, so 1 keeps strictly to the order. The `doomed` options
    are ruled out first, in turn.
    """

    def __init__(
        self, matrix: Matrix, order: Order, few: int, doomed: Sequence[int], most_steps: int
    ) -> None:
        depths, words = greatest_depth(matrix) + 1, matrix.option_count // 64 + 1
        serving, owners = np.zeros((matrix.item_count, words), np.uint64), matrix.owners()
        np.bitwise_or.at(serving, (matrix.items, owners >> 6), 1 << owners.astype(np.uint64) % 64)
        alive = np.empty((depths, words), np.uint64)
        alive[0] = ~np.bitwise_or.reduce(serving[matrix.most == 0])
        self._state = _State(
            starts=matrix.starts,
            items=matrix.items,
            most=matrix.most,
            serving=serving,
            order=order,
            few=few,
            doomed=np.array(doomed, np.int64),
            lacking=matrix.least.copy(),
            room=matrix.most.copy(),
            alive=alive,
            frames=np.full((depths, STEP + 1), UNSEEN),
            hashes=np.zeros(2, np.uint64),
            table=np.zeros((min(1 << (most_steps // 4).bit_length(), MOST_SLOTS), 2), np.int64),
            steps=np.empty(most_steps, np.uint32),
            status=np.zeros(DOOMED + 1, np.int64),
        )

    def advance(self, steps: int) -> None:
        state = self._state
        _advance(state, min(self.steps + steps, len(state.steps)))
        depth, self.steps, _ = state.status.tolist()
        self.found = int(depth == SOLVED)
        self.done = depth < 0 or self.steps == len(state.steps)

    def refutation(self) -> NDArray[np.uint32] | None:
        return self._state.steps[: self.steps] if self._state.status[DEPTH] == REFUTED else None


@kernel
def _advance(state: _State, end: int) -> None:
    """Go on until `end` steps are written, and then as far as that takes no further step."""
    status = state.status
    while status[DEPTH] >= 0:
        frame = state.frames[status[DEPTH]]
        if frame[LEFT] == UNSEEN:
            if status[WRITTEN] == end:
                return
            _visit(state, frame)
        elif frame[LEFT]:
            frame[LEFT] -= 1
            _descend(state, _lowest(state.alive[status[DEPTH]], state.serving[frame[ITEM]]))
        else:
            if status[WRITTEN] > frame[STEP] + 1:  # a reference to a leaf would save nothing
                slot = state.table[_slot(state)]
                slot[0], slot[1] = state.hashes[1], frame[STEP] + 1
            status[DEPTH] -= 1
            if status[DEPTH] >= 0:
                option = state.frames[status[DEPTH], CHOSEN]
                _use(state, option, -1)
                state.alive[status[DEPTH], option >> 6] ^= np.uint64(1) << np.uint64(option & 63)


@helper
def _visit(state: _State, frame: Numbers) -> None:
    """Write a node's next step."""
    status, slot = state.status, state.table[_slot(state)]
    step = frame[STEP] = status[WRITTEN]
    status[WRITTEN] += 1
    if slot[1] and slot[0] == np.int64(state.hashes[1]):
        state.steps[slot[1] - 1] |= BRANCH_AND_REMEMBER
        state.steps[step], frame[LEFT] = REFER, 0
        return
    best, children = _best_item(state, state.alive[status[DEPTH]])
    if best < 0:
        status[DEPTH] = SOLVED
    elif children and not status[DEPTH] and status[DOOMED] < len(state.doomed):
        option = state.doomed[status[DOOMED]]
        status[DOOMED] += 1
        state.steps[step] = 4 * option + RULE_OUT
        _descend(state, option)
    else:
        state.steps[step] = 4 * best + BRANCH
        frame[ITEM], frame[LEFT] = best, children


@inline
def _best_item(state: _State, alive: Words) -> tuple[int, int]:
    """Return the item to branch on and its children, or -1 if none is needed."""
    best, fewest = -1, UNBOUNDED
    for item in state.order:
        if state.lacking[item] > 0:
            row, children = state.serving[item], 1 - state.lacking[item]
            for word in range(len(alive)):
                children += popcount(alive[word] & row[word])
            if children <= 0:
                return item, 0
            if best < 0 or min(children, state.few) < min(fewest, state.few):
                best, fewest = item, children
    return best, fewest


@inline
def _lowest(alive: Words, row: Words) -> int:
    word = 0
    while not alive[word] & row[word]:
        word += 1
    return int64(64 * word + trailing_zeros(alive[word] & row[word]))


@helper
def _descend(state: _State, option: int) -> None:
    depth = state.status[DEPTH]
    state.status[DEPTH] = depth + 1
    state.frames[depth, CHOSEN], state.frames[depth + 1, LEFT] = option, UNSEEN
    _use(state, option, 1)
    parent, child = state.alive[depth], state.alive[depth + 1]
    for word in range(len(child)):
        child[word] = parent[word]
    for item in state.items[state.starts[option] : state.starts[option + 1]]:
        row = state.serving[item]
        for word in range(0 if state.room[item] else len(child)):
            child[word] &= ~row[word]


@helper
def _use(state: _State, option: int, times: int) -> None:
    """Choose an option, or for -1 take it back."""
    for item in state.items[state.starts[option] : state.starts[option + 1]]:
        # Past its least, the uses of an item with no bound make no other remainder.
        if state.most[item] != UNBOUNDED or state.lacking[item] > min(times, 0):
            for half in range(2):
                state.hashes[half] += scramble(np.uint64(2 * item + half + 1)) * np.uint64(times)
        state.lacking[item] -= times
        state.room[item] -= times


@inline
def _slot(state: _State) -> int:
    return int64(state.hashes[0] & np.uint64(len(state.table) - 1))
