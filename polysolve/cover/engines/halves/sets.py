"""The sets of pieces that lead to a vertex, or on from it, each with its number of ways.

Each of the two *sides* has stored such lists for the vertices within some area of its own end.
Any other vertex *gathers* its list: it follows every path to a stored vertex, and adds the path's
labels to each set there that has none of them. So less memory only means longer paths.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.engines.halves.graph import KIND_BITS, KIND_MASK, Edges, Kinds, Small
from polysolve.cover.engines.sweep.layout import Numbers
from polysolve.native.bits import either, peek
from polysolve.native.jit import inline, kernel
from polysolve.native.sharing import prefetch
from polysolve.native.signatures import RowsOf

WAYS_SHIFT = 32  # an entry of a list has its ways above its set
SET_MASK = (1 << WAYS_SHIFT) - 1
MOST_WAYS = 1 << 31  # of one vertex and side, so that 32 bits hold each, and 63 any product
PATH_STEPS = 12  # entries that take as long as the cache misses of one path
VERTEX, LABELS, WEIGHT = range(3)  # of a path
END, STEPS, TROUBLE = range(3)
NO_ROOM, TOO_MANY_WAYS = 1, 2


class Side(NamedTuple):
    edges: Edges  # toward its own end
    beyond: Small  # by vertex: the labels that the other side can still supply
    spans: RowsOf[NDArray[np.uint32]]  # by vertex: where its list begins and ends
    lowest: int  # area of a stored vertex
    highest: int


class Lists(NamedTuple):
    area: NDArray[np.uint16]  # by vertex
    kinds: Kinds
    entries: Numbers  # of both sides


class Scratch(NamedTuple):
    ways: Small  # by set; all 0 between uses
    touched: Small  # the sets whose ways are not 0
    paths: RowsOf[Numbers]  # a stack
    status: Numbers  # the END of the entries, the STEPS so far, and any TROUBLE


@kernel
def store(lists: Lists, side: Side, scratch: Scratch, vertices: Small, budget: int) -> int:
    """Gather and store the lists of some vertices, for about `budget` steps. Return how many."""
    status, every_label = scratch.status, lists.kinds.every_label
    budget += status[STEPS]
    for number, vertex in enumerate(vertices):
        if status[STEPS] >= budget or status[TROUBLE]:
            return number
        paths = _first_steps(lists, side, scratch, vertex, 1 << 16)
        touched = _gather(lists, side, scratch, paths)
        if status[END] + touched > len(lists.entries):
            status[TROUBLE] = max(status[TROUBLE], NO_ROOM)
        side.spans[vertex, 0] = status[END]
        for pieces in scratch.touched[:touched]:
            if pieces | side.beyond[vertex] == every_label and not status[TROUBLE]:
                lists.entries[status[END]] = peek(scratch.ways, pieces) << WAYS_SHIFT | pieces
                status[END] += 1
            scratch.ways[pieces] = 0
        side.spans[vertex, 1] = status[END]
    return len(vertices)


@kernel
def meet(
    lists: Lists, back: Side, on: Side, scratch: Scratch, vertices: Small, middle: int, budget: int
) -> tuple[int, int]:
    """Count the solutions that reach some vertices in their first step past the middle area.

    Go on for about `budget` steps. Return how many vertices are done, and their solutions.
    """
    status, found = scratch.status, 0
    budget += status[STEPS]
    for number, vertex in enumerate(vertices):
        if status[STEPS] >= budget or status[TROUBLE] or found >> 62:
            return number, found
        touched = _gather(lists, back, scratch, _first_steps(lists, back, scratch, vertex, middle))
        if touched:
            found += _join(lists, on, scratch, vertex)
        for pieces in scratch.touched[:touched]:
            scratch.ways[pieces] = 0
    return len(vertices), found


@inline
def _gather(lists: Lists, side: Side, scratch: Scratch, paths: int) -> int:
    """Add up the sets along the paths that have begun. Return how many are touched."""
    ways, entries, touched, total = scratch.ways, lists.entries, 0, 0
    while paths and total < MOST_WAYS:
        paths = _to_a_list(lists, side, scratch, paths)
        if not paths:
            break
        paths -= 1
        vertex, labels, weight = _path_at(scratch, paths)
        for place in range(side.spans[vertex, 0], side.spans[vertex, 1]):
            entry = peek(entries, place)
            pieces, more = entry & SET_MASK | labels, _ways_of(entry, labels) * weight
            before = peek(ways, pieces)
            ways[np.uint64(pieces)] = before + more
            scratch.touched[np.uint64(touched)] = pieces
            touched = min(touched + ((before == 0) & (more != 0)), len(ways))
            total += more
    if total >= MOST_WAYS:
        scratch.status[TROUBLE] = TOO_MANY_WAYS
    return touched


@inline
def _join(lists: Lists, side: Side, scratch: Scratch, vertex: int) -> int:
    """Count the ways on from a vertex that use just the pieces that a gathered set lacks."""
    paths, found, total = _push(scratch, 0, vertex, 0, 1), 0, 0
    while paths and total < MOST_WAYS:
        paths = _to_a_list(lists, side, scratch, paths)
        if not paths:
            break
        paths -= 1
        stored, labels, weight = _path_at(scratch, paths)
        lacking, own_found, own_total = lists.kinds.every_label ^ labels, 0, 0
        for place in range(side.spans[stored, 0], side.spans[stored, 1]):
            entry = peek(lists.entries, place)
            ways = _ways_of(entry, labels)
            own_found += ways * peek(scratch.ways, either(ways != 0, entry & SET_MASK ^ lacking, 0))
            own_total += ways
        found, total = found + weight * own_found, total + weight * own_total
    if total >= MOST_WAYS:
        scratch.status[TROUBLE] = TOO_MANY_WAYS
    return found


@inline
def _ways_of(entry: int, labels: int) -> int:
    """Return an entry's ways, or 0 if its set has one of some labels."""
    return int(either(entry & labels == 0, entry >> WAYS_SHIFT, 0))


@inline
def _first_steps(lists: Lists, side: Side, scratch: Scratch, vertex: int, highest: int) -> int:
    return _branch(lists, side, scratch, _push(scratch, 0, vertex, 0, 1), highest)


@inline
def _to_a_list(lists: Lists, side: Side, scratch: Scratch, paths: int) -> int:
    """Go on until the top path ends at a stored vertex, or none is left. Return how many are."""
    while paths:
        vertex = scratch.paths[paths - 1, VERTEX]
        if side.lowest <= lists.area[vertex] <= side.highest:
            scratch.status[STEPS] += side.spans[vertex, 1] - side.spans[vertex, 0]
            break
        paths = _branch(lists, side, scratch, paths, 1 << 16)
    return paths


@inline
def _branch(lists: Lists, side: Side, scratch: Scratch, paths: int, highest: int) -> int:
    """Replace the top path by those that go one edge further, to an area of at most `highest`."""
    paths -= 1
    vertex, labels, weight = _path_at(scratch, paths)
    for edge in side.edges.edges[side.edges.starts[vertex] : side.edges.starts[vertex + 1]]:
        further, label = edge >> KIND_BITS, lists.kinds.label[edge & KIND_MASK]
        if not label & labels and lists.area[further] <= highest:
            own_weight = weight * lists.kinds.weight[edge & KIND_MASK]
            paths = _push(scratch, paths, further, labels | label, own_weight)
            prefetch(lists.entries, side.spans[further, 0])
            scratch.status[STEPS] += PATH_STEPS
    return paths


@inline
def _push(scratch: Scratch, paths: int, vertex: int, labels: int, weight: int) -> int:
    path = scratch.paths[paths]
    path[VERTEX], path[LABELS], path[WEIGHT] = vertex, labels, weight
    return paths + 1


@inline
def _path_at(scratch: Scratch, place: int) -> tuple[int, int, int]:
    path = scratch.paths[place]
    return path[VERTEX], path[LABELS], path[WEIGHT]
