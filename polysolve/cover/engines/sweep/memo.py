"""Count without listing: sweep depth-first, and remember the count below a node.

Two ways of covering the same cells with the same pieces reach the same node, so a tree of
billions can fold into a few thousand entries. The table is far larger than the caches. So all of
a node's children are made at once, and their entries are on the way while the first has its turn.
Threads count different branches, with one table.
"""

from copy import copy
from typing import NamedTuple

import numpy as np

from polysolve.base.deadline import check_time
from polysolve.cover.engines.sweep.layout import (
    LINK,
    PAGE_MASK,
    Sweep,
    choices,
    greatest_depth,
    lay_out,
    play,
)
from polysolve.cover.engines.sweep.table import (
    ABSENT,
    LIMB_BITS,
    SharedTable,
    Table,
    Words,
    approach,
    look_up,
    remember,
)
from polysolve.cover.problem import Matrix
from polysolve.cover.search import Search, Setup
from polysolve.native.bits import either, int64, peek, poke, trailing_zeros
from polysolve.native.jit import inline, kernel
from polysolve.native.signatures import RowsOf

WINDOW, STATE, FITS, START = range(4)  # a child that waits; its search of the table starts there
BOTTOM, BEGAN, COUNT = range(2, 5)  # a frame has these after WINDOW and STATE
DEPTH, TOP, SHARED, STEPS, OVERFLOWING, SALT = range(6)
CHILD = 4  # words
STEP_SECONDS, STEPS_PER_CALL = 35e-9, 1 << 19


class Path(NamedTuple):
    """The open nodes. A frame's children wait from its BOTTOM on; the root is frame 0's child."""

    frames: RowsOf[Words]  # by depth
    stack: Words
    status: Words  # frames up to depth SHARED have given children away, so their counts are partial


class MemoCounter(Search):
    _path: Path

    def __init__(self, matrix: Matrix, setup: Setup) -> None:
        self.sweep = lay_out(matrix, setup.order)
        self._shared, self._slots = SharedTable(self.sweep, setup.memory), (0, 0)
        self._start_with(np.array([0, 0, -1, 0]), salt=0)

    @staticmethod
    def step_seconds(matrix: Matrix) -> float:
        return STEP_SECONDS

    def advance(self, steps: int) -> None:
        frames, _, status = self._path
        limbs = frames.shape[1] - COUNT
        table, room = self._shared.borrow(limbs + (1 + limbs // 2) * int(status[OVERFLOWING]))
        if room <= 0:
            return
        if table.limbs > limbs:
            frames = np.pad(frames, ((0, 0), (0, table.limbs - limbs)))
            status[OVERFLOWING] = False
            self._path = self._path._replace(frames=frames)
        is_stale = self._slots != (table.slots, table.limbs)
        self._slots = table.slots, table.limbs
        self._shared.add(table, _advance(self.sweep, table, self._path, is_stale, steps, room))
        depth, top, _, self.steps, *_ = status.tolist()
        sums = frames[: depth + 1, COUNT:].sum(axis=0, dtype=object)
        self.found = sum(limb << LIMB_BITS * place for place, limb in enumerate(sums))
        self.done = not (depth or top)

    def count_below(self, window: int, state: int) -> int:
        """Count from any node, with all that the table has learnt so far."""
        self._start_with(np.array([window, state, -1, 0]), salt=0)
        self.done, self._slots = False, (0, 0)  # so that the node is looked up afresh
        while not self.done:
            check_time()
            self.advance(STEPS_PER_CALL)
        return self.found

    def split(self) -> "MemoCounter | None":
        """Give away the child that has waited longest."""
        frames, stack, status = self._path
        if status[TOP] < 2 * CHILD:
            return None
        other, bottoms = copy(self), frames[: status[DEPTH] + 1, BOTTOM]
        salt = 2 * (int(status[STEPS]) + int(status[SALT])) % 2**61 + 1
        other._start_with(stack[:CHILD], salt)
        status[SHARED] = max(status[SHARED], np.count_nonzero(bottoms == 0) - 1)
        stack[:-CHILD], status[TOP] = stack[CHILD:], status[TOP] - CHILD
        bottoms[bottoms > 0] -= CHILD
        return other

    def _start_with(self, child: Words, salt: int) -> None:
        depth = greatest_depth(self.sweep) + 2
        frames = np.zeros((depth, COUNT + 1), np.int64)
        stack = np.empty(64 * CHILD * depth, np.int64)
        stack[:CHILD], self.found, self.steps = child, 0, 0
        self._path = Path(frames, stack, np.array([0, CHILD, 0, 0, False, salt]))


@kernel
def _advance(sweep: Sweep, table: Table, path: Path, is_stale: bool, budget: int, room: int) -> int:
    """Visit about `budget` nodes, or add `room` entries. Return how many were added."""
    frames, stack, status = path
    size = frames.shape[1]
    frame, top, steps, added = status[DEPTH] * size, status[TOP], status[STEPS], 0
    budget, salt, is_full = steps + budget, status[SALT], False
    for child in range(0, top if is_stale else 0, CHILD):
        stack[child + START] = approach(table, stack[child + WINDOW], stack[child + STATE])
        stack[child + FITS] = choices(sweep, stack[child + WINDOW], stack[child + STATE])
    while steps < budget and added < room and not is_full:
        if top > peek(frames, frame + BOTTOM):
            top -= CHILD
            window, state = peek(stack, top + WINDOW), peek(stack, top + STATE)
            known = look_up(table, peek(stack, top + START), window, state)
            if known != ABSENT:
                is_full = _add(frames, frame + COUNT, table.words, known, table.limbs)
                continue
            frame += size
            _open(frames, frame, window, state, top, steps, table.limbs)
            if state & PAGE_MASK == sweep.last_page:
                poke(frames, frame + COUNT, int64(peek(stack, top + FITS) != 0))
                continue
            first, fits = top, peek(stack, top + FITS)
            while fits:
                place = trailing_zeros(fits)
                if place == LINK:  # more children of the same node
                    window, state = play(sweep, window, state, place)
                    fits = choices(sweep, window, state)
                    continue
                top = _push(sweep, table, stack, top, window, state, place)
                steps, fits = steps + 1, fits & (fits - 1)
            # Threads that took children in one order would soon count the same ones side by side.
            if salt and top > first:
                salt = salt * 0x5851F42D4C957F2D | 1
                drawn = first + ((salt >> 40 & 255) * (top - first) >> 8 & -CHILD)
                _swap(stack, top - CHILD, drawn)
        elif frame:
            if frame <= status[SHARED] * size:
                status[SHARED] -= 1
            elif steps - peek(frames, frame + BEGAN) >= table.worth and peek(frames, frame + STATE):
                window, state = peek(frames, frame + WINDOW), peek(frames, frame + STATE)
                added += remember(table, window, state, frames, frame + COUNT, table.limbs)
            frame -= size
            is_full = _add(frames, frame + COUNT, frames, frame + size + COUNT, table.limbs)
        else:
            break
    status[DEPTH], status[TOP], status[STEPS], status[SALT] = frame // size, top, steps, salt
    status[OVERFLOWING] = is_full
    return added


@inline
def _open(
    frames: Words, frame: int, window: int, state: int, top: int, steps: int, limbs: int
) -> None:
    poke(frames, frame + WINDOW, window)
    poke(frames, frame + STATE, state)
    poke(frames, frame + BOTTOM, top)
    poke(frames, frame + BEGAN, steps)
    poke(frames, frame + COUNT, 0)
    for limb in range(1, limbs):
        poke(frames, frame + COUNT + limb, 0)


@inline
def _push(
    sweep: Sweep, table: Table, stack: Words, top: int, window: int, state: int, place: int
) -> int:
    """Write a child, and return the new top: past it only if it is no dead end."""
    window, state = play(sweep, window, state, place)
    fits = choices(sweep, window, state)
    poke(stack, top + WINDOW, window)
    poke(stack, top + STATE, state)
    poke(stack, top + FITS, fits)
    start = approach(table, either(fits != 0, window, 0), either(fits != 0, state, 0))
    poke(stack, top + START, start)
    return int(top + either(fits != 0, CHILD, 0))


@inline
def _swap(stack: Words, first: int, second: int) -> None:
    for word in range(CHILD):
        held = peek(stack, first + word)
        poke(stack, first + word, peek(stack, second + word))
        poke(stack, second + word, held)


@inline
def _add(totals: Words, total: int, parts: Words, part: int, limbs: int) -> bool:
    """Add one count to another, and say whether the next addition could overflow."""
    carry, last = 0, total + limbs - 1
    while total < last:
        carry += peek(totals, total) + peek(parts, part)
        poke(totals, total, carry & ((1 << LIMB_BITS) - 1))
        carry, total, part = carry >> LIMB_BITS, total + 1, part + 1
    carry += peek(totals, last) + peek(parts, part)
    poke(totals, last, carry)
    return bool(carry >> (LIMB_BITS - 1))
