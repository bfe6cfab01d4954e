"""The phases of a count by halves: the memo, the graph, the stored lists, and the meeting."""

import numpy as np

from polysolve.base.errors import TooHard
from polysolve.base.memory import how_many_fit
from polysolve.cover import tuning
from polysolve.cover.engines.halves import sets
from polysolve.cover.engines.halves.graph import (
    TOO_LARGE,
    Graph,
    Small,
    collect,
    link,
    without_pieces,
)
from polysolve.cover.engines.halves.sets import STEPS, TROUBLE, Lists, Scratch, Side
from polysolve.cover.engines.sweep.fronts import STEPS_AT_ONCE, Work
from polysolve.cover.engines.sweep.memo import MemoCounter
from polysolve.cover.problem import Matrix
from polysolve.cover.search import Search, Setup

ENTRIES_PER_STEP = 16  # of the lists, which take as long as a step of the memo's
MOST_ENTRIES = 2**32 - 1
STEPS_PER_BYTE = 2  # of the memo, past which no graph has been seen to fit
TABLE_SHARE = 0.75  # of the memory, for the memo; its table ends at half that
TOO_MANY_WAYS = "this has too many solutions for the halves engine"


class HalvesCounter(Search):
    """It finds no solution before the meeting. It raises TooHard if it cannot go on."""

    def __init__(self, matrix: Matrix, setup: Setup) -> None:
        order = np.flatnonzero(matrix.most == 1) if setup.order is None else setup.order
        rest, self._kinds = without_pieces(matrix, order, setup.weights)
        self._memory = setup.memory
        for_memo = Setup(order=rest.own_order(order), memory=int(TABLE_SHARE * setup.memory))
        memo = MemoCounter(rest.matrix, for_memo)
        self._cells, self._deepest = memo.sweep.last_page, len(memo.sweep.places)
        self._meeting: _Meeting | None = None
        self._phases, self._budget = self._all_phases(memo), 0

    @staticmethod
    def step_seconds(matrix: Matrix) -> float:
        return tuning.MEMO_STEP

    def advance(self, steps: int) -> None:
        end = self.steps + steps
        while self.steps < end and not self.done:
            self._budget = end - self.steps
            self.steps += max(next(self._phases), 1)

    def split(self) -> Search | None:
        return self._meeting and self._meeting.split()

    def close(self) -> None:
        self._phases.close()

    def _all_phases(self, memo: MemoCounter) -> Work[None]:
        for steps in self._run(memo):
            if memo.steps > STEPS_PER_BYTE * self._memory:
                raise TooHard(TOO_LARGE)
            yield steps
        self.is_committed = True
        collected = yield from collect(memo, self._kinds, self._memory)
        del memo  # each phase leaves its memory to the next
        graph = yield from link(collected, self._kinds)
        del collected
        self._meeting = meeting = yield from self._store_lists(graph)
        for steps in self._run(meeting):
            self.found, self.done = meeting.found, meeting.done
            yield steps

    def _run(self, search: Search) -> Work[None]:
        while not search.done:
            before = search.steps
            search.advance(self._budget)
            yield search.steps - before

    def _store_lists(self, graph: Graph) -> Work["_Meeting"]:
        """Let the side go on whose last lists were cheaper, until they touch or memory is full."""
        area = graph.area
        by_area = area.argsort(kind="stable").astype(np.int32)
        firsts = area[by_area].searchsorted(np.arange(self._cells + 2))
        spans = np.zeros((len(area), 2), np.uint32)
        spans[area == self._cells] = spans[0] = 0, 1
        used = sum(each.nbytes for each in (area, by_area, spans, *graph.back, *graph.on))
        room = how_many_fit(8, min(max(self._memory - used, 8) // 8, MOST_ENTRIES))
        lists = Lists(area, self._kinds, np.empty(room, np.int64))
        lists.entries[0] = 1 << sets.WAYS_SHIFT  # one way to use no piece
        back = Side(graph.back, graph.on.labels, spans, 0, 0)
        on = Side(graph.on, graph.back.labels, spans, self._cells, self._cells)
        scratch, back_cost, on_cost = _scratch_for(lists, self._deepest), 0, 0
        while back.highest + 1 < on.lowest:
            is_back = back_cost <= on_cost
            level = back.highest + 1 if is_back else on.lowest - 1
            vertices, began = by_area[firsts[level] : firsts[level + 1]], scratch.status[STEPS]
            while len(vertices) and not scratch.status[TROUBLE]:
                side, budget = back if is_back else on, ENTRIES_PER_STEP * STEPS_AT_ONCE
                before = scratch.status[STEPS]
                vertices = vertices[sets.store(lists, side, scratch, vertices, budget) :]
                yield int(scratch.status[STEPS] - before) // ENTRIES_PER_STEP
            if scratch.status[TROUBLE] == sets.TOO_MANY_WAYS:
                raise TooHard(TOO_MANY_WAYS)
            if scratch.status[TROUBLE]:
                break
            cost = int(scratch.status[STEPS] - began)
            if is_back:
                back, back_cost = back._replace(highest=level), cost or back_cost
            else:
                on, on_cost = on._replace(lowest=level), cost or on_cost
        middle = (back.highest + on.lowest - 1) // 2
        return _Meeting(lists, back, on, middle, by_area[firsts[middle + 1] :], self._deepest)


class _Meeting(Search):
    """Counts the solutions through some vertices past the middle."""

    def __init__(
        self, lists: Lists, back: Side, on: Side, middle: int, vertices: Small, deepest: int
    ) -> None:
        self._lists, self._back, self._on = lists, back, on
        self._middle, self._vertices, self._deepest = middle, vertices, deepest
        self._scratch = _scratch_for(lists, deepest)

    def advance(self, steps: int) -> None:
        sides, scratch = (self._lists, self._back, self._on), self._scratch
        met, found = sets.meet(
            *sides, scratch, self._vertices, self._middle, ENTRIES_PER_STEP * steps
        )
        if scratch.status[TROUBLE]:
            raise TooHard(TOO_MANY_WAYS)
        self._vertices = self._vertices[met:]
        self.found += found
        self.steps = int(scratch.status[STEPS]) // ENTRIES_PER_STEP
        self.done = not len(self._vertices)

    def split(self) -> "_Meeting | None":
        if len(self._vertices) < 2:
            return None
        given, self._vertices = self._vertices[1::2].copy(), self._vertices[::2].copy()
        return _Meeting(self._lists, self._back, self._on, self._middle, given, self._deepest)


def _scratch_for(lists: Lists, deepest: int) -> Scratch:
    """No path has two edges at one cell, so the sweep's places bound those that wait."""
    sets = lists.kinds.every_label + 1
    ways, touched = np.zeros(sets, np.int32), np.empty(sets + 1, np.int32)
    return Scratch(ways, touched, np.empty((deepest + 1, 3), np.int64), np.array([1, 0, 0]))
