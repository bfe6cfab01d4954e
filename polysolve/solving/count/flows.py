"""Count by position with a memo that has counted the whole.

A forward sweep sends *flow*, the number of ways there, from node to node, and keeps the trails of
different markers apart. Where flow crosses its last marker, it is multiplied by the count below.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import entries_of, starts_of
from polysolve.base.deadline import Deadline
from polysolve.base.errors import OutOfTime, TooHard
from polysolve.cover.engines.sweep.fronts import (
    PARENTS_AT_ONCE,
    Children,
    Front,
    finished,
    live_children,
    merged,
)
from polysolve.cover.engines.sweep.memo import MemoCounter
from polysolve.parallel.threads import for_each
from polysolve.solving.count.trails import Numbers, Trails

TRAIL = 3  # a row has this word after its node
ROW_BYTES = 100  # with its flow, and the copies made to merge it
SHARED_OUT = 1 << 18  # rows, past which half of a front's trails are set aside

Counts = NDArray[Any]  # of Python's integers if 64 bits are too few
Batch = tuple[Numbers, Counts]


class Flows:
    """`tags` and `is_wanted` are by option of the memo's matrix, which has `total` solutions."""

    def __init__(
        self,
        memo: MemoCounter,
        total: int,
        trails: Trails,
        tags: Numbers,
        is_wanted: NDArray[np.bool_],
        memory: int,
    ) -> None:
        self._memo, self._trails = memo, trails
        self._tags, self._is_wanted = np.append(tags, 0), np.append(is_wanted, True)
        self._most_rows = max(memory - memo.table_bytes, memory // 2) // ROW_BYTES
        self.cell_of = memo.sweep.places[: len(tags)] // 64 % (memo.sweep.last_page + 1)
        self._last_cell = self.cell_of[is_wanted & (tags != 0)].max(initial=-1)
        self._fronts = [Front()]
        self._fronts[0].add(np.zeros((1, TRAIL + 1), np.int64), np.ones(1, _kind_for(total)))

    def cell_by_cell(self, threads: int, deadline: Deadline) -> Iterator[list[Batch]]:
        """Yield complete trails with some of their solutions. Raise TooHard if memory runs out."""
        while self._fronts:
            front = self._fronts[-1]
            if not front.size or front.cells[0] > self._last_cell:
                self._fronts.pop()
                continue
            rows, flow = _popped(front, front.cells[0])
            if not (done := self._follow_all(rows, flow, threads, deadline)):
                front.add(rows, flow)
                raise OutOfTime
            for onward, _ in done:
                front.add(*onward)
            yield [complete for _, complete in done]
            self._keep_small(front, rows[:, TRAIL])

    def waiting(self) -> tuple[Numbers, int]:
        """Return the trails that are under way, and the first cell that flow with none waits at."""
        trails, first_cell = [np.empty(0, np.int64)], self._memo.sweep.last_page
        for front in self._fronts:
            for cell, rows, _ in front:
                trails.append(np.unique(rows[:, TRAIL]))
                if not trails[-1].all():
                    first_cell = min(first_cell, cell)
        return np.concatenate(trails), first_cell

    def _follow_all(
        self, rows: Numbers, flow: Counts, threads: int, deadline: Deadline
    ) -> list[tuple[Batch, Batch]] | None:
        """Rows that differ only in their trails have the same children, which are found once."""
        nodes, node_of = merged(rows[:, :TRAIL].copy())
        by_node = node_of.argsort() if len(nodes) < len(rows) else np.arange(len(rows))
        starts, firsts = starts_of(np.bincount(node_of)), range(0, len(nodes), PARENTS_AT_ONCE)
        done: list[tuple[Batch, Batch]] = []

        def follow(first: int, _: Deadline) -> None:
            end = min(first + PARENTS_AT_ONCE, len(nodes))
            children = finished(live_children(self._memo, nodes[first:end]))
            parents = first + children.parents
            senders = by_node[entries_of(starts, parents)]
            child = np.arange(len(parents)).repeat(starts[parents + 1] - starts[parents])
            done.append(self._sent(children, child, rows[senders, TRAIL], flow[senders]))

        for_each(follow, firsts, threads, deadline)
        return done if len(done) == len(firsts) else None

    def _sent(
        self, children: Children, child: Numbers, trails: Numbers, flow: Counts
    ) -> tuple[Batch, Batch]:
        """Send each trail's flow to a child. Return the rows that go on, and those that end."""
        trails += self._tags[children.options][child]
        is_wanted = self._is_wanted[children.options][child]
        is_complete = self._trails.are_complete(trails)
        ends = np.flatnonzero(is_wanted & is_complete)
        goes_on = np.flatnonzero(is_wanted & ~is_complete)
        onward = np.empty((len(goes_on), TRAIL + 1), np.int64)
        onward[:, :TRAIL] = children.nodes.take(child[goes_on], axis=0)
        onward[:, TRAIL] = trails[goes_on]
        return (onward, flow[goes_on]), (trails[ends], flow[ends] * children.counts[child[ends]])

    def _keep_small(self, front: Front, some_trails: Numbers) -> None:
        """Rows with different trails never merge, so to set some trails aside costs nothing."""
        if front.size > min(SHARED_OUT, self._most_rows // 8):
            different = np.unique(some_trails[:: len(some_trails) // 256 + 1])
            if len(different) > 1:
                halves = Front(), Front()
                for _, rows, flow in front:
                    is_low = rows[:, TRAIL] < different[len(different) // 2]
                    halves[0].add(rows[is_low], flow[is_low])
                    halves[1].add(rows[~is_low], flow[~is_low])
                self._fronts[-1:] = halves
                return
        if front.size > self._most_rows:
            for cell in front.cells:
                front.add(*_popped(front, cell))
            if 4 * front.size > 3 * self._most_rows:
                raise TooHard("the flows need more memory")


def _popped(front: Front, cell: int) -> Batch:
    """Take the rows of one cell, each with all its flow."""
    _, rows, arrived_at, loads = front.pop(cell)
    flow = np.zeros(len(rows), loads.dtype)
    np.add.at(flow, arrived_at, loads)
    return rows, flow


def _kind_for(total: int) -> type:
    """No flow through a node that has a solution is more than the total."""
    return np.int64 if total < 2**63 else object
