"""All solutions as one graph: sweep as the memo does, and keep each node that has a solution.

A *vertex* is such a node, and an edge an option that leads to another. Vertices are numbered as
they are finished, so 0 is the solved state, edges lead to lower numbers, and the root is last.
Nothing can be evicted, so a diagram is given up when it outgrows its memory.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import parts_of
from polysolve.cover.engines.sweep.layout import LINK, PAGE_MASK, Sweep, choices, lay_out, play
from polysolve.cover.engines.sweep.table import FIRST_SLOTS, slot_for
from polysolve.cover.problem import Matrix
from polysolve.cover.search import Search, Setup
from polysolve.native.bits import trailing_zeros
from polysolve.native.jit import inline, kernel
from polysolve.native.sharing import prefetch
from polysolve.native.signatures import RowsOf

WINDOW, STATE, VERTEX, WAYS = range(4)  # a table's entry; a state of 0 marks an empty one
PAGE_STATE, UNTRIED, FIRST_EDGE, BEGAN = range(4, 8)  # a frame's too; its VERTEX is to be MARKED
END, CELL, MARKED = range(3)  # a vertex: the end of its edges, and where its marker leads
DEPTH, ENTRIES, VERTICES, PENDING, STEPS = range(5)
STEP_SECONDS = 60e-9
WORTH_REMEMBERING = 12  # steps below a dead end
NONE, PLENTY = -1, 2**61  # no vertex; and where a count of ways stops growing

Rows = NDArray[np.int64]


class Graph(NamedTuple):
    vertices: RowsOf[NDArray[np.int32]]
    edges: NDArray[np.int32]  # vertex v has those from the END of v - 1 to its own


class _Work(NamedTuple):
    table: RowsOf[Rows]
    frames: RowsOf[Rows]  # by depth
    pending: NDArray[np.int32]  # the edges of the unfinished nodes
    status: Rows
    marked: Rows  # by cell: the place of its marker in the sweep's deltas, or -1


class Diagram(Search):
    """Builds the graph. Options from `setup.first_marker` on are markers, at most one a cell."""

    def __init__(self, matrix: Matrix, setup: Setup) -> None:
        self._sweep = sweep = lay_out(matrix, setup.order)
        self._memory, self.cells, self.is_full = setup.memory, sweep.last_page, False
        markers = np.arange(matrix.option_count)[setup.first_marker :]
        self.marker_at, marked = np.full((2, self.cells), -1)
        cells = sweep.places[markers] // 64 % (self.cells + 1)
        self.marker_at[cells], marked[cells] = markers, sweep.places[markers]
        self._work = _Work(
            table=np.zeros((FIRST_SLOTS, WAYS + 1), np.int64),
            frames=np.zeros((self.cells + 1, BEGAN + 1), np.int64),
            pending=np.empty(len(sweep.places), np.int32),
            status=np.array([-1, 0, 1, 0, 0]),
            marked=marked,
        )
        self._graph = Graph(np.array([[0, self.cells, NONE]], np.int32), np.empty(0, np.int32))

    @staticmethod
    def step_seconds(matrix: Matrix) -> float:
        return STEP_SECONDS

    def advance(self, steps: int) -> None:
        steps = min(steps, len(self._work.table) // 8)
        if not self._make_room(steps):
            self.done = self.is_full = True
            return
        _advance(self._sweep, self._work, self._graph, self.steps + steps)
        depth, *_, self.steps = self._work.status.tolist()
        self.done = depth < 0
        self.found = sum(self._work.frames[: max(depth, 0) + 1, WAYS].tolist())

    def graph(self) -> Graph:
        """Return the finished graph, and let go of the table."""
        self._work = self._work._replace(table=self._work.table[:0].copy())
        return self._graph._replace(vertices=self._graph.vertices[: self._work.status[VERTICES]])

    def _make_room(self, steps: int) -> bool:
        """Grow the arrays, if the memory allows: a step may add an entry, a vertex and an edge."""
        work, graph, slack = self._work, self._graph, steps + len(self._work.frames)
        entries, vertices = work.status[ENTRIES : VERTICES + 1].tolist()
        edges = int(graph.vertices[vertices - 1, END]) + len(work.pending)
        needs = zip(map(len, graph), (vertices + slack, edges + slack), strict=True)
        lengths = [length if need <= length else 2 * need for length, need in needs]
        spare = self._memory - work.table.nbytes - 12 * lengths[0] - 4 * lengths[1]
        rows = min(6 * (entries + slack), spare // work.table[0].nbytes)
        if 2 * (entries + slack) > len(work.table) and rows > 1.4 * len(work.table):
            grown = np.zeros((rows, WAYS + 1), np.int64)
            for part in parts_of(len(work.table)):
                _rehash(work.table[part], grown)
            self._work = work._replace(table=grown)
        if spare < 0 or entries + slack > 0.8 * len(self._work.table) or max(lengths) >= 2**31:
            return False
        self._graph = Graph(*map(_lengthened, graph, lengths))
        return True


def _lengthened(array: NDArray[np.int32], length: int) -> NDArray[np.int32]:
    if length == len(array):
        return array
    longer = np.empty((length, *array.shape[1:]), np.int32)
    longer[: len(array)] = array
    return longer


@kernel
def _advance(sweep: Sweep, work: _Work, graph: Graph, last_step: int) -> None:
    table, frames, status = work.table, work.frames, work.status
    depth, zero = status[DEPTH], 0
    if depth < 0:
        depth = 0
        _open(frames[0], zero, zero, choices(sweep, zero, zero), status)
    while depth >= 0 and status[STEPS] < last_step:
        frame = frames[depth]
        if not frame[UNTRIED]:
            vertex, depth = _close(work, graph, frame), depth - 1
            if depth >= 0:
                _join(work, frames[depth], vertex, frame[WAYS])
            continue
        status[STEPS], place = status[STEPS] + 1, trailing_zeros(frame[UNTRIED])
        window, state = play(sweep, frame[WINDOW], frame[PAGE_STATE], place)
        fits = choices(sweep, window, state)
        if place == LINK:
            frame[PAGE_STATE], frame[UNTRIED] = state, fits
        elif not fits:
            frame[UNTRIED] &= frame[UNTRIED] - 1
        elif state & PAGE_MASK == sweep.last_page:
            _join(work, frame, zero, 1)
        else:
            entry = table[_find(table, window, state)]
            if entry[STATE]:
                _join(work, frame, entry[VERTEX], entry[WAYS])
            else:
                depth += 1
                _open(frames[depth], window, state, fits, status)
                _fetch_children(sweep, table, window, state, fits)
    status[DEPTH] = depth


@inline
def _open(frame: Rows, window: int, state: int, fits: int, status: Rows) -> None:
    frame[WINDOW], frame[STATE], frame[VERTEX], frame[WAYS] = window, state, NONE, 0
    frame[PAGE_STATE], frame[UNTRIED] = state, fits
    frame[FIRST_EDGE], frame[BEGAN] = status[PENDING], status[STEPS]


@inline
def _fetch_children(sweep: Sweep, table: Rows, window: int, state: int, fits: int) -> None:
    """Ask for all the children's entries at once, as the table is far larger than the caches."""
    while fits:
        after = play(sweep, window, state, trailing_zeros(fits))
        prefetch(table, slot_for(after[0], after[1], len(table)) * (WAYS + 1))
        fits &= fits - 1


@inline
def _join(work: _Work, frame: Rows, child: int, ways: int) -> None:
    """Record where the frame's first untried option leads, and strike that option."""
    choice = (frame[PAGE_STATE] & PAGE_MASK) * 64 + trailing_zeros(frame[UNTRIED])
    frame[UNTRIED] &= frame[UNTRIED] - 1
    frame[WAYS] = min(frame[WAYS] + ways, PLENTY)
    if choice == work.marked[frame[STATE] & PAGE_MASK]:
        frame[VERTEX] = child
    else:
        work.pending[work.status[PENDING]] = child
        work.status[PENDING] += child != NONE


@inline
def _close(work: _Work, graph: Graph, frame: Rows) -> int:
    """Remember a finished node, and return its vertex, or NONE if it has no solution."""
    status, vertex = work.status, NONE
    if frame[WAYS]:
        vertex, status[VERTICES] = status[VERTICES], status[VERTICES] + 1
        end, row = graph.vertices[vertex - 1, END], graph.vertices[vertex]
        for edge in range(frame[FIRST_EDGE], status[PENDING]):
            graph.edges[end], end = work.pending[edge], end + 1
        row[END], row[CELL], row[MARKED] = end, frame[STATE] & PAGE_MASK, frame[VERTEX]
    elif status[STEPS] - frame[BEGAN] < WORTH_REMEMBERING:
        return NONE
    entry = work.table[_find(work.table, frame[WINDOW], frame[STATE])]
    entry[WINDOW], entry[STATE] = frame[WINDOW], frame[STATE]
    entry[VERTEX], entry[WAYS] = vertex, frame[WAYS]
    status[PENDING], status[ENTRIES] = frame[FIRST_EDGE], status[ENTRIES] + 1
    return vertex


@kernel
def _rehash(old: RowsOf[Rows], table: RowsOf[Rows]) -> None:
    for entry in old:
        if entry[STATE]:
            place = table[_find(table, entry[WINDOW], entry[STATE])]
            for word in range(len(entry)):
                place[word] = entry[word]


@inline
def _find(table: Rows, window: int, state: int) -> int:
    """Return the node's entry, or else the empty one where it belongs."""
    slot = slot_for(window, state, len(table))
    while table[slot, STATE] and (table[slot, STATE] != state or table[slot, WINDOW] != window):
        slot = slot + 1 if slot + 1 < len(table) else 0
    return slot
