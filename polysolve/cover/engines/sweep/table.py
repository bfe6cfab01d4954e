"""The memo's table of counts, which all threads of a count share.

An entry is a key, then the window unless the key has room for it, then the count in *limbs* of
62 bits, least first. An entry never changes once it is written, so reading takes no lock. A
crowded table is *renewed*: its entries move to a larger one, or if the memory allows none, only
those with large counts do, as they would be the dearest to count again.
"""

import threading
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.memory import how_many_fit
from polysolve.cover.engines.sweep.layout import Sweep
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
    window_shift: int  # its place in the key, or 0 if it has a word of its own
    worth: int = 2  # steps below a node, from which it deserves an entry


class SharedTable:
    """Lends the table to threads, and renews it. The `memory` is for old and new together."""

    def __init__(self, sweep: Sweep, memory: int) -> None:
        self._memory, self._lock = memory, threading.Lock()
        shift = sweep.state_bits if sweep.state_bits + sweep.window_bits < 64 else 0
        self._table = self._old = self._empty(FIRST_SLOTS, 1, shift)
        self._entries, self._least_kept, self._unmoved = 0, 0.0, list[slice]()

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
        table = self._empty(max(old.slots, GROWTH * self._entries), limbs, old.window_shift)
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

    def _empty(self, wanted: int, limbs: int, window_shift: int) -> Table:
        size = 1 + (not window_shift) + limbs
        allowed = max(self._memory // (2 * 8 * size), PROBES)
        slots = how_many_fit(8 * size, min(wanted, allowed, 2**32))
        return Table(np.zeros((slots + PROBES) * size, np.int64), slots, limbs, window_shift)


@inline
def slot_for(window: int, state: int, slots: int) -> int:
    mixed = scramble(np.uint64(window * 0x61C8864680B583EB + state)) >> np.uint64(32)
    return int(np.int64(mixed * np.uint64(slots) >> np.uint64(32)))


@inline
def approach(table: Table, window: int, state: int) -> int:
    """Return where a node's entry would be or follow, and begin to fetch that."""
    start = slot_for(window, state, table.slots) * (_head(table) + table.limbs)
    prefetch(table.words, start)
    prefetch(table.words, start + 6)
    return start


@inline
def look_up(table: Table, start: int, window: int, state: int) -> int:
    """Return where a node's count is, or ABSENT."""
    wanted, size = _key(table, window, state), _head(table) + table.limbs
    entry = start
    while entry < start + PROBES * size:
        key = acquire(table.words, entry)
        if key == EMPTY:
            break
        if key == wanted and (table.window_shift or peek(table.words, entry + 1) == window):
            return entry + _head(table)
        entry += size
    return ABSENT


@inline
def remember(table: Table, window: int, state: int, counts: Words, first: int, limbs: int) -> bool:
    """Add an entry with the count that begins at counts[first], and say whether there was room."""
    size, words = _head(table) + table.limbs, table.words
    entry = slot_for(window, state, table.slots) * size
    end = entry + PROBES * size
    while entry < end:
        if acquire(words, entry) == EMPTY and claim(words, entry, BEING_WRITTEN):
            poke(words, entry + 1, window)
            limb = 0
            while limb < limbs:
                poke(words, entry + _head(table) + limb, peek(counts, first + limb))
                limb += 1
            release(words, entry, _key(table, window, state))
            return True
        entry += size
    return False


@inline
def _head(table: Table) -> int:
    return 1 if table.window_shift else 2


@inline
def _key(table: Table, window: int, state: int) -> int:
    return state | window << table.window_shift if table.window_shift else state


@inline
def _size(table: Table, slot: int) -> float:
    """Return 0 for no entry, or a number that grows with its count, and that few others share."""
    entry, size = slot * (_head(table) + table.limbs), 0.0
    if acquire(table.words, entry) > 0:
        size = (1 + slot % 1021) / 1024
        for limb in range(table.limbs):
            size += peek(table.words, entry + _head(table) + limb) * LIMB_SIZES[min(limb, 15)]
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
            entry = slot * (_head(old) + old.limbs)
            key = peek(old.words, entry)
            window = key >> shift if shift else peek(old.words, entry + 1)
            state = key & ((1 << shift) - 1) if shift else key
            moved += remember(table, window, state, old.words, entry + _head(old), old.limbs)
    return moved
