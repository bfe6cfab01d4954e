"""The memo's table of counts, which all threads of a count share.

An entry's *head* is a key, the window unless the key has room for it, and the node's third word
if that is in use. Then comes the count, in *limbs* of 62 bits, least first. An entry never changes
once it is written, so reading takes no lock. A crowded table is *renewed*: its entries move to a
larger one, or if the memory allows none, only those with large counts do, as they would be the
dearest to count again.
"""

import threading
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.memory import how_many_fit
from polysolve.cover.engines.sweep.layout import MORE, Sweep
from polysolve.native.bits import peek, poke, scramble
from polysolve.native.jit import inline, kernel
from polysolve.native.sharing import acquire, claim, prefetch, release

EMPTY, BEING_WRITTEN = 0, -1  # keys; the root's is 0 too, and it is never remembered
ABSENT = -1
PROBES = 16
FIRST_SLOTS = 1 << 12
KEPT, CROWDED, FULL = 0.45, 0.7, 0.8  # shares of the slots; at most the first after a renewal
GROWTH = 6  # slots for each entry
MOST_WORTH = 8
SAMPLE = 4_096  # slots
LIMB_BITS = 62
LIMB_SIZES = 2.0 ** (LIMB_BITS * np.arange(16))  # as far as floating point goes
MOVED_AT_ONCE = 1 << 18

Words = NDArray[np.int64]


class Table(NamedTuple):
    words: Words  # for `slots` entries, and PROBES more
    slots: int
    limbs: int
    head: int  # words
    window_shift: int  # its place in the key, if the head is one word
    worth: int = 2  # steps below a node, from which it deserves an entry


class SharedTable:
    """Lends the table to threads, and renews it. The `memory` is for old and new together."""

    def __init__(self, sweep: Sweep, memory: int) -> None:
        self._memory, self._lock = memory, threading.Lock()
        self._head = 1 + (sweep.state_bits + sweep.window_bits >= 64) + sweep.has_more
        self._window_shift = sweep.state_bits
        self._table = self._empty(FIRST_SLOTS, 1)
        self.clear()

    def clear(self) -> None:
        self._table = self._old = self._empty(FIRST_SLOTS, self._table.limbs)
        self._entries, self._least_kept, self._unmoved = 0, 0.0, list[slice]()

    @property
    def size(self) -> int:
        return self._table.words.nbytes

    @property
    def has_evicted(self) -> bool:
        return self._least_kept > 0

    def borrow(self, limbs: int) -> tuple[Table, int]:
        """Return a table of at least so many limbs, and how many entries it still has room for.

        While a table is renewed it has no room, and each call moves some of the entries.
        """
        with self._lock:
            is_crowded = self._entries >= CROWDED * self._table.slots
            if not self._unmoved and (is_crowded or limbs > self._table.limbs):
                self._renew(max(limbs, self._table.limbs))
            old, table, least_kept = self._old, self._table, self._least_kept
            if not self._unmoved:
                return table, int(FULL * table.slots) - self._entries + 1
            part = self._unmoved.pop()
            self._old = old if self._unmoved else table
        self.add(table, _move(old, part.start, part.stop, table, least_kept))
        return table, 0

    def add(self, table: Table, entries: int) -> None:
        with self._lock:
            self._entries += entries if table is self._table else 0

    def _renew(self, limbs: int) -> None:
        old = self._old = self._table
        table = self._empty(max(old.slots, GROWTH * self._entries), limbs)
        worth, self._least_kept = old.worth, 0.0
        if (share := KEPT * table.slots / max(self._entries, 1)) < 1:
            sizes = np.empty(min(old.slots, SAMPLE))
            _sample_sizes(old, sizes)
            self._least_kept = np.quantile(sizes[sizes > 0], 1 - share) if sizes.any() else 0.0
            worth = min(2 * worth, MOST_WORTH)
        self._table = table._replace(worth=worth)
        ends = range(0, old.slots + PROBES, MOVED_AT_ONCE)
        self._unmoved = [slice(start, min(start + ends.step, ends.stop)) for start in ends]
        self._entries = 0

    def _empty(self, wanted: int, limbs: int) -> Table:
        size = self._head + limbs
        allowed = max(self._memory // (2 * 8 * size), PROBES)
        slots = how_many_fit(8 * size, min(wanted, allowed, 2**32))
        words = np.zeros((slots + PROBES) * size, np.int64)
        return Table(words, slots, limbs, self._head, self._window_shift)


@inline
def slot_for(window: int, state: int, more: int, slots: int) -> int:
    folded = window * 0x61C8864680B583EB + more * 0x5851F42D4C957F2D + state
    mixed = scramble(np.uint64(folded)) >> np.uint64(32)
    return int(np.int64(mixed * np.uint64(slots) >> np.uint64(32)))


@inline
def approach(table: Table, window: int, state: int, more: int) -> int:
    """Return where a node's entry would be or follow, and begin to fetch that."""
    start = slot_for(window, state, more, table.slots) * (table.head + table.limbs)
    prefetch(table.words, start)
    prefetch(table.words, start + 6)
    return start


@inline
def look_up(table: Table, start: int, window: int, state: int, more: int) -> int:
    """Return where a node's count is, or ABSENT."""
    wanted, size = _key(table, window, state), table.head + table.limbs
    entry = start
    while entry < start + PROBES * size:
        key = acquire(table.words, entry)
        if key == EMPTY:
            break
        if key == wanted and _has_the_rest(table, entry, window, more):
            return entry + table.head
        entry += size
    return ABSENT


@inline
def remember(
    table: Table, window: int, state: int, more: int, counts: Words, first: int, limbs: int
) -> bool:
    """Add an entry with the count that begins at counts[first], and say whether there was room."""
    size, words = table.head + table.limbs, table.words
    entry = slot_for(window, state, more, table.slots) * size
    end = entry + PROBES * size
    while entry < end:
        if acquire(words, entry) == EMPTY and claim(words, entry, BEING_WRITTEN):
            if table.head > 1:
                poke(words, entry + table.head - 1, more)
                poke(words, entry + 1, window)
            limb = 0
            while limb < limbs:
                poke(words, entry + table.head + limb, peek(counts, first + limb))
                limb += 1
            release(words, entry, _key(table, window, state))
            return True
        entry += size
    return False


@inline
def _has_the_rest(table: Table, entry: int, window: int, more: int) -> bool:
    """Say whether an entry with a node's key is that node's."""
    if table.head == 1:
        return True
    has_more = table.head <= MORE or peek(table.words, entry + MORE) == more
    return bool(has_more and peek(table.words, entry + 1) == window)


@inline
def _key(table: Table, window: int, state: int) -> int:
    return state | window << table.window_shift if table.head == 1 else state


@inline
def _size(table: Table, slot: int) -> float:
    """Return 0 for no entry, or a number that grows with its count, and that few others share."""
    entry, size = slot * (table.head + table.limbs), 0.0
    if acquire(table.words, entry) > 0:
        size = (1 + slot % 1021) / 1024
        for limb in range(table.limbs):
            size += peek(table.words, entry + table.head + limb) * LIMB_SIZES[min(limb, 15)]
    return size


@kernel
def _sample_sizes(table: Table, sizes: NDArray[np.float64]) -> None:
    for slot in range(len(sizes)):
        sizes[slot] = _size(table, slot)


@kernel
def _move(old: Table, start: int, stop: int, table: Table, least_kept: float) -> int:
    """Copy the entries of some slots whose counts are large enough. Return how many."""
    shift, moved = old.window_shift, 0
    for slot in range(start, stop):
        if _size(old, slot) > least_kept:
            entry = slot * (old.head + old.limbs)
            key = peek(old.words, entry)
            window = key >> shift if old.head == 1 else peek(old.words, entry + 1)
            state = key & ((1 << shift) - 1) if old.head == 1 else key
            more = peek(old.words, entry + MORE) if old.head > MORE else 0
            moved += remember(table, window, state, more, old.words, entry + old.head, old.limbs)
    return moved
