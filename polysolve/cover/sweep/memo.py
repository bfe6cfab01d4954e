"""Count without listing: sweep depth-first, and remember the count below every node.

Two ways of covering the same cells with the same pieces reach the same node, so a tree of
billions can fold into a few thousand entries. An entry, and a frame of the stack, is a row of
words: window, state, then the count in *limbs* of 62 bits, least first. The table grows to its
memory limit; after that a new entry evicts the one nearby that is cheapest to count again.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.compiled.bits import int64, scramble, trailing_zeros
from polysolve.compiled.jit import inline, kernel
from polysolve.cover.problem import Matrix
from polysolve.cover.search import Search, Setup
from polysolve.cover.sweep.layout import PAGE_MASK, Sweep, choices, greatest_depth, lay_out, play

WINDOW, STATE, COUNT = range(3)  # a state of 0, the root's, marks an empty entry
DEPTH, ENTRIES, OVERFLOWING = range(3)
LIMB_BITS = 62
PROBES = 4
FIRST_ENTRIES = 1 << 12
REHASHED_PER_CALL = 1 << 20
STEP_SECONDS = 60e-9  # from profiles on Zen 5

Rows = NDArray[np.int64]


class Memo(NamedTuple):
    table: Rows
    frames: Rows  # by depth
    untried: NDArray[np.int64]  # by depth
    status: NDArray[np.int64]  # DEPTH (-1 before the start), ENTRIES and OVERFLOWING


class MemoCounter(Search):
    def __init__(self, matrix: Matrix, setup: Setup) -> None:
        """The setup's memory bounds the old and the new table together while it grows."""
        self._sweep, self._memory = lay_out(matrix, setup.order), setup.memory
        depth = greatest_depth(self._sweep) + 1
        self._memo = Memo(
            table=np.zeros(
                (min(FIRST_ENTRIES, self._most_entries(COUNT + 1)), COUNT + 1), np.int64
            ),
            frames=np.zeros((depth, COUNT + 1), np.int64),
            untried=np.zeros(depth, np.int64),
            status=np.array([-1, 0, False]),
        )

    @staticmethod
    def step_seconds(matrix: Matrix) -> float:
        return STEP_SECONDS

    def advance(self, steps: int) -> None:
        self._make_room()
        memo = self._memo
        growing = len(memo.table) < self._most_entries(memo.table.shape[1])
        self.steps += _advance(
            self._sweep, memo, min(steps, len(memo.table) // 2) if growing else steps
        )
        depth = memo.status[DEPTH]
        self.done = bool(depth == 0 and not memo.untried[0])
        limbs = memo.frames[: depth + 1, COUNT:].sum(axis=0, dtype=object)
        self.found = sum(limb << LIMB_BITS * place for place, limb in enumerate(limbs))

    def _most_entries(self, row_words: int) -> int:
        return max(self._memory // (2 * 8 * row_words), PROBES)

    def _make_room(self) -> None:
        """Add a limb before a count overflows, and entries while the memory allows."""
        old, frames, untried, status = self._memo
        entries, row_words = old.shape
        if status[OVERFLOWING]:
            frames = np.pad(frames, ((0, 0), (0, 1 + (row_words - COUNT) // 2)))
            row_words, status[OVERFLOWING] = frames.shape[1], False
        entries = min(
            entries * (4 if status[ENTRIES] > entries // 3 else 1), self._most_entries(row_words)
        )
        if (entries, row_words) != old.shape:
            table = np.zeros((entries, row_words), np.int64)
            for start in range(0, len(old), REHASHED_PER_CALL):
                _rehash(old[start : start + REHASHED_PER_CALL], table)
            self._memo = Memo(table, frames, untried, status)


@kernel
def _advance(sweep: Sweep, memo: Memo, budget: int) -> int:
    """Visit at most `budget` nodes, and return how many."""
    table, frames, untried, status = memo
    depth, steps = status[DEPTH], 0
    if depth < 0:
        depth, untried[0] = 0, choices(sweep, int64(0), int64(0))
    while steps < budget and not status[OVERFLOWING]:
        frame = frames[depth]
        if untried[depth]:
            steps += 1
            window, state = play(sweep, frame[WINDOW], frame[STATE], trailing_zeros(untried[depth]))
            untried[depth] &= untried[depth] - 1
            fits = choices(sweep, window, state)
            if not fits:
                continue
            child = table[_find(table, window, state)]
            if child[WINDOW] == window and child[STATE] == state:
                status[OVERFLOWING] = _add(frame, child)
                continue
            depth += 1
            child = frames[depth]
            for limb in range(COUNT, len(child)):
                child[limb] = 0
            child[WINDOW], child[STATE], untried[depth] = window, state, fits
            if state & PAGE_MASK == sweep.last_page:
                child[COUNT], untried[depth] = 1, 0
        elif depth:
            _remember(table, frame)
            status[ENTRIES] += 1
            depth -= 1
            status[OVERFLOWING] = _add(frames[depth], frame)
        else:
            break
    status[DEPTH] = depth
    return steps


@kernel
def _rehash(old: Rows, table: Rows) -> None:
    for entry in old:
        if entry[STATE]:
            _remember(table, entry)


@inline
def slot_for(window: int, state: int, slots: int) -> int:
    mixed = scramble(scramble(np.uint64(window)) + np.uint64(state)) >> np.uint64(32)
    return int(np.int64(mixed * np.uint64(slots) >> np.uint64(32)))


@inline
def _find(table: Rows, window: int, state: int) -> int:
    """Return the node's entry, or else an empty one, or else the one furthest along the sweep."""
    start = victim = slot_for(window, state, len(table) - PROBES + 1)
    for slot in range(start, start + PROBES):
        if not table[slot, STATE] or (
            table[slot, STATE] == state and table[slot, WINDOW] == window
        ):
            return slot
        if table[slot, STATE] & PAGE_MASK > table[victim, STATE] & PAGE_MASK:
            victim = slot
    return victim


@inline
def _remember(table: Rows, row: Rows) -> None:
    entry = table[_find(table, row[WINDOW], row[STATE])]
    for word in range(len(entry)):
        entry[word] = row[word] if word < len(row) else 0


@inline
def _add(total: Rows, part: Rows) -> bool:
    """Add one row's count to another's, and say whether the next addition could overflow."""
    carry = 0
    for limb in range(COUNT, len(total)):
        carry += total[limb] + part[limb]
        total[limb], carry = carry & ((1 << LIMB_BITS) - 1), carry >> LIMB_BITS
    return bool(total[-1] >> (LIMB_BITS - 1))
