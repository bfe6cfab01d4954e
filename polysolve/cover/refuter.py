"""A search that writes down why a matrix has no solution, as the steps of docs/certificates.md.

It branches on the item that leaves the fewest children. Each refuted remainder goes into a table,
by a hash of how often every item is covered, so that the next visit only refers to it. That is
what keeps the record of a long strip short.

The options alive at a node are the first SIZE of `alive`. To drop one is to swap it behind those,
so going back up has nothing to restore but the items' counts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.compiled.bits import int64, scramble
from polysolve.compiled.jit import helper, inline, kernel
from polysolve.cover.problem import UNBOUNDED, Matrix, starts_of
from polysolve.cover.reduction import Order, greatest_depth
from polysolve.cover.search import Search

BRANCH, BRANCH_AND_REMEMBER, RULE_OUT, REFER = range(4)  # a step is 4 * its subject + its kind
SIZE, NEXT, LEFT, CHOSEN, STEP = range(5)  # a frame's fields
DEPTH, WRITTEN, DOOMED = range(3)  # the search's fields
UNSEEN = -1  # in place of the children LEFT
REFUTED, SOLVED = -1, -2  # in place of the DEPTH
MOST_SLOTS = 1 << 22

Numbers = NDArray[np.int64]


class _State(NamedTuple):
    starts: Numbers
    items: NDArray[np.int32]
    most: Numbers
    first_option: Numbers  # item i has options[first_option[i] : first_option[i + 1]], in order
    options: Numbers
    order: Numbers
    few: int
    doomed: Numbers
    lacking: Numbers  # by item: its least, less its uses
    room: Numbers  # by item: its most, less its uses
    counts: Numbers  # by item: its options alive
    alive: Numbers
    place: Numbers  # by option, in `alive`
    # By depth: the SIZE alive, the NEXT of `options` to try, the children LEFT, the option CHOSEN
    # now, and where its STEP is.
    frames: Numbers
    hashes: NDArray[np.uint64]  # two of the remainder: one picks its slot, and one is kept there
    table: Numbers  # by slot: a hash, and 1 more than the place of its remainder's step
    steps: NDArray[np.uint32]
    status: Numbers


class Refuter(Search):
    """Ends when it has a refutation, has `found` a solution, or has written `most_steps`.

    It branches only on the items in `order`. Any number of children from `few` up counts as that
    many, and the first of equals is taken, so 1 keeps strictly to the order. The `doomed` options
    are ruled out first, in turn.
    """

    def __init__(
        self, matrix: Matrix, order: Order, few: int, doomed: Sequence[int], most_steps: int
    ) -> None:
        frames = np.zeros((greatest_depth(matrix) + 1, STEP + 1), np.int64)
        frames[0, [SIZE, LEFT]] = matrix.option_count, UNSEEN
        self._state = _State(
            starts=matrix.starts,
            items=matrix.items,
            most=matrix.most,
            first_option=starts_of(np.bincount(matrix.items, minlength=matrix.item_count)),
            options=matrix.owners()[matrix.items.argsort(kind="stable")],
            order=order,
            few=few,
            doomed=np.array(doomed, np.int64),
            lacking=matrix.least.copy(),
            room=matrix.most.copy(),
            counts=np.empty(matrix.item_count, np.int64),
            alive=np.arange(matrix.option_count),
            place=np.arange(matrix.option_count),
            frames=frames,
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
            while state.place[state.options[frame[NEXT]]] >= frame[SIZE]:
                frame[NEXT] += 1
            frame[LEFT] -= 1
            _descend(state, frame, state.options[frame[NEXT]])
        else:
            if status[WRITTEN] > frame[STEP] + 1:  # a reference to a leaf would save nothing
                slot = state.table[_slot(state)]
                slot[0], slot[1] = state.hashes[1], frame[STEP] + 1
            status[DEPTH] -= 1
            if status[DEPTH] >= 0:
                parent = state.frames[status[DEPTH]]
                _use(state, parent[CHOSEN], int64(-1))
                parent[SIZE] = _drop(state, parent[CHOSEN], parent[SIZE])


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
    frame[SIZE] = _sift(state, frame[SIZE])
    best, children = -1, 0
    for item in state.order:
        own = max(state.counts[item] - state.lacking[item] + 1, 0)
        if state.lacking[item] > 0 and (best < 0 or min(own, state.few) < min(children, state.few)):
            best, children = item, own
    if best < 0:
        status[DEPTH] = SOLVED
    elif children and not status[DEPTH] and status[DOOMED] < len(state.doomed):
        option = state.doomed[status[DOOMED]]
        status[DOOMED] += 1
        state.steps[step] = 4 * option + RULE_OUT
        _descend(state, frame, option)
    else:
        state.steps[step] = 4 * best + BRANCH
        frame[NEXT], frame[LEFT] = state.first_option[best], children


@inline
def _sift(state: _State, size: int) -> int:
    """Drop the options that have an item with no room, and count those that stay."""
    for item in range(len(state.counts)):
        state.counts[item] = 0
    for place in range(size - 1, -1, -1):
        option, fits = state.alive[np.uint64(place)], True
        entries = range(state.starts[np.uint64(option)], state.starts[np.uint64(option + 1)])
        for entry in entries:
            if not state.room[np.uint64(state.items[np.uint64(entry)])]:
                fits = False
                break
        if fits:
            for entry in entries:
                state.counts[np.uint64(state.items[np.uint64(entry)])] += 1
        else:
            size = _drop(state, option, size)
    return size


@inline
def _drop(state: _State, option: int, size: int) -> int:
    place, last = state.place[np.uint64(option)], state.alive[np.uint64(size - 1)]
    state.alive[np.uint64(place)], state.alive[np.uint64(size - 1)] = last, option
    state.place[np.uint64(last)], state.place[np.uint64(option)] = place, size - 1
    return size - 1


@inline
def _descend(state: _State, frame: Numbers, option: int) -> None:
    frame[CHOSEN] = option
    _use(state, option, int64(1))
    state.status[DEPTH] += 1
    child = state.frames[state.status[DEPTH]]
    child[SIZE], child[LEFT] = frame[SIZE], UNSEEN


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
