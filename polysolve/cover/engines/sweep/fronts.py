"""Sweep forward, a cell at a time, through only those nodes that lead to a solution.

A memo knows which those are. They wait in a *front* until their cell has its turn, and equal ones
are then merged. So the sweep meets each node once, with all the ways that lead to it.
"""

from collections import defaultdict
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import check_time
from polysolve.cover.engines.sweep.layout import (
    LINK,
    MORE,
    PAGE_MASK,
    STATE,
    WINDOW,
    Numbers,
    Sweep,
    choices,
    play,
    play_more,
)
from polysolve.cover.engines.sweep.memo import MemoCounter
from polysolve.cover.engines.sweep.table import slot_for
from polysolve.native.bits import trailing_zeros
from polysolve.native.jit import inline, kernel
from polysolve.native.sharing import prefetch
from polysolve.native.signatures import RowsOf

PARENTS_AT_ONCE = 8_192
CHILDREN_EACH = 8  # as a rule; with more, the kernel is called again
STEPS_AT_ONCE = 1 << 18
LOOK_AHEAD = 8  # nodes
VACANT = -1

Outcome = TypeVar("Outcome")
Work = Generator[int, None, Outcome]  # yields the steps that it has taken, after each slice


class Children(NamedTuple):
    nodes: Numbers
    parents: Numbers  # by their places among those that were given
    options: Numbers
    counts: NDArray[Any]  # of the solutions below


class Merged(NamedTuple):
    """The nodes of one cell. Each *arrival* there has brought a load."""

    cell: int
    nodes: Numbers
    arrived_at: NDArray[np.int32]  # by arrival: its node
    loads: NDArray[Any]  # by arrival


class Front:
    """Rows of three words or more, with their cells in the second. Equal rows are merged."""

    def __init__(self) -> None:
        self._waiting = defaultdict[int, list[tuple[Numbers, NDArray[Any]]]](list)  # by cell
        self.size = 0  # arrivals

    def __iter__(self) -> Iterator[tuple[int, Numbers, NDArray[Any]]]:
        """Yield each batch that waits: its cell, its rows and their loads."""
        return ((cell, *batch) for cell, batches in self._waiting.items() for batch in batches)

    @property
    def cells(self) -> list[int]:
        return sorted(self._waiting)

    def add(self, rows: Numbers, loads: NDArray[Any]) -> None:
        cells = (rows[:, STATE] & PAGE_MASK).astype(np.uint16)
        order, start = cells.argsort(kind="stable"), 0
        sizes = np.bincount(cells)
        for cell in sizes.nonzero()[0].tolist():
            own, start = order[start : start + sizes[cell]], start + sizes[cell]
            self._waiting[cell].append((rows.take(own, axis=0), loads[own]))
        self.size += len(rows)

    def pop(self, cell: int) -> Merged:
        rows, loads = map(np.concatenate, zip(*self._waiting.pop(cell), strict=True))
        self.size -= len(rows)
        return Merged(cell, *merged(rows), loads)


def merged(rows: Numbers) -> tuple[Numbers, NDArray[np.int32]]:
    """Return the different rows, in the memory of those given, and which of them each one is."""
    numbers, slots = np.empty(len(rows), np.int32), np.full(2 * len(rows), VACANT, np.int32)
    return rows[: _merge(rows, slots, numbers)], numbers


def finished(work: Work[Outcome]) -> Outcome:
    """Do some work to its end, with an eye on the time."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            outcome: Outcome = end.value
            return outcome
        check_time()


def live_children(memo: MemoCounter, parents: Numbers) -> Work[Children]:
    """Find the children that have a solution, in the order of their parents and places."""
    sweep, start, parts = memo.sweep, 0, []
    while start < len(parents):
        room = CHILDREN_EACH * (len(parents) - start) + len(sweep.places)
        nodes, links = np.empty((room, 3), np.int64), np.empty((room, 2), np.int64)
        start, count = _list_children(sweep, parents, start, nodes, links)
        parts.append((nodes[:count], links[:count]))
    nodes, links = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    search = memo.asked_about(nodes)
    while not search.done:
        before = search.steps
        search.advance(STEPS_AT_ONCE)
        yield search.steps - before
    counts = search.answers()
    live = counts.nonzero()[0]
    parent, option = links.take(live, axis=0).T
    return Children(nodes.take(live, axis=0), parent, option, counts[live])


@kernel
def _list_children(
    sweep: Sweep,
    parents: RowsOf[Numbers],
    start: int,
    nodes: RowsOf[Numbers],
    links: RowsOf[Numbers],
) -> tuple[int, int]:
    """Write each child that is no dead end, with its parent and its option, while there is room.

    Return the next parent, and how many were written.
    """
    parent, count = start, 0
    while parent < len(parents) and count + len(sweep.places) <= len(nodes):
        window, state, more = parents[parent, WINDOW], parents[parent, STATE], parents[parent, MORE]
        fits = choices(sweep, window, state, more)
        while fits:
            place = trailing_zeros(fits)
            after, own_more = (
                play(sweep, window, state, place),
                play_more(sweep, state, more, place),
            )
            own_fits = choices(sweep, after[0], after[1], own_more)
            if place == LINK:
                state, fits = after[1], own_fits
                continue
            node, link = nodes[count], links[count]
            node[WINDOW], node[STATE], node[MORE] = after[0], after[1], own_more
            link[0], link[1] = parent, sweep.options[(state & PAGE_MASK) * 64 + place]
            count, fits = count + (own_fits != 0), fits & (fits - 1)
        parent += 1
    return parent, count


@kernel
def _merge(rows: RowsOf[Numbers], slots: NDArray[np.int32], arrived_at: NDArray[np.int32]) -> int:
    """Move the different rows to the start, and return how many they are."""
    kept = 0
    for arrival in range(len(rows)):
        if arrival + LOOK_AHEAD < len(rows):
            prefetch(slots, _slot_of(rows[arrival + LOOK_AHEAD], len(slots)))
        row = rows[arrival]
        slot = _slot_of(row, len(slots))
        while slots[slot] != VACANT and not _are_equal(rows[slots[slot]], row):
            slot = slot + 1 if slot + 1 < len(slots) else 0
        if slots[slot] == VACANT:
            for word in range(len(row)):
                rows[kept, word] = row[word]
            slots[slot], kept = kept, kept + 1
        arrived_at[arrival] = slots[slot]
    return kept


@inline
def _slot_of(row: Numbers, slots: int) -> int:
    more = row[MORE]
    for word in range(MORE + 1, len(row)):
        more = (more ^ more >> 29) * 0x2545F4914F6CDD1D + row[word]
    return slot_for(row[WINDOW], row[STATE], more, slots)


@inline
def _are_equal(first: Numbers, second: Numbers) -> bool:
    difference = 0
    for word in range(len(first)):
        difference |= first[word] ^ second[word]
    return difference == 0
