"""The graph of a sweep that forgets its pieces: every node that leads to a tiling is a *vertex*.

An edge is one number: the vertex at its other end, and below that the *kind* of its option. A
kind has the option's weight, and its *label*, which is the bit of its piece or else 0.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import starts_of
from polysolve.base.errors import TooHard, Unsuited
from polysolve.cover.engines.sweep.fronts import PARENTS_AT_ONCE, Front, Work, live_children
from polysolve.cover.engines.sweep.layout import WINDOW, Numbers
from polysolve.cover.engines.sweep.memo import ROOT, MemoCounter
from polysolve.cover.problem import UNBOUNDED, Matrix
from polysolve.cover.reduction import Order, Remainder, remainder
from polysolve.native.bits import popcount
from polysolve.native.jit import kernel

MOST_LABELS = 22  # further pieces keep their counters in the sweep
KIND_BITS = 6
KIND_MASK = (1 << KIND_BITS) - 1
MOST_VERTICES = 1 << (31 - KIND_BITS)
VERTEX_BYTES, EDGE_BYTES = 32, 8  # once the graph is linked, and half as many before
ARRIVAL_BYTES = 28
TOO_LARGE = "the halves engine needs more memory for this"

Small = NDArray[np.int32]


class Kinds(NamedTuple):
    of_option: Small  # one more, the last, is that of a step over a cell
    label: Numbers
    weight: Numbers
    every_label: int


class Edges(NamedTuple):
    """Those of vertex v are edges[starts[v] : starts[v + 1]]."""

    starts: Small
    edges: Small
    labels: Small  # by vertex: all that lie on some path that begins with its edges


class Graph(NamedTuple):
    """Vertex 0 is the root, and every edge leads on to a higher vertex and a larger area."""

    area: NDArray[np.uint16]  # by vertex: the cells that it has covered
    back: Edges
    on: Edges


def without_pieces(
    matrix: Matrix, order: Order, weights: Numbers | None
) -> tuple[Remainder, Kinds]:
    """Turn the exact items that are no cells into labels, as long as no option gets two."""
    is_piece = matrix.exact()
    is_piece[order] = False
    label, least, most = np.zeros(matrix.option_count + 1, np.int64), *np.copy(matrix[-2:])
    labels = 0
    for item in is_piece.nonzero()[0].tolist():
        if labels < MOST_LABELS and not label[options := matrix.options_of(item)].any():
            label[options], least[item], most[item] = 1 << labels, 0, UNBOUNDED
            labels += 1
    weight = np.ones_like(label) if weights is None else np.append(weights, 1)
    kinds, of_option = np.unique(weight << MOST_LABELS | label, return_inverse=True)
    if len(kinds) > KIND_MASK:
        raise Unsuited("this does not fit the halves engine")
    every_label = (1 << labels) - 1
    rest = remainder(matrix._replace(least=least, most=most))
    return rest, Kinds(
        of_option.astype(np.int32), kinds & every_label, kinds >> MOST_LABELS, every_label
    )


class Collected(NamedTuple):
    """The vertices cell by cell, each cell's with the edges that lead to them."""

    areas: list[NDArray[np.uint16]]
    degrees: list[Small]
    edges: list[Small]


def collect(memo: MemoCounter, kinds: Kinds, memory: int) -> Work[Collected]:
    """Sweep forward through the vertices. Raise TooHard if they outgrow the memory."""
    front, vertices, edges = Front(), 0, 0
    cell, nodes = 0, ROOT
    collected = Collected(
        [np.zeros(1, np.uint16)], [np.zeros(1, np.int32)], [np.empty(0, np.int32)]
    )
    while cell < memo.sweep.last_page:
        for first in range(0, len(nodes), PARENTS_AT_ONCE):
            children = yield from live_children(memo, nodes[first : first + PARENTS_AT_ONCE])
            parents = (vertices + first + children.parents).astype(np.int32)
            front.add(children.nodes, parents << KIND_BITS | kinds.of_option[children.options])
            linked = VERTEX_BYTES * vertices + EDGE_BYTES * edges
            size = max(linked, linked // 2 + ARRIVAL_BYTES * front.size + memo.table_bytes)
            if size > memory or vertices + len(nodes) + front.size > MOST_VERTICES:
                raise TooHard(TOO_LARGE)
        if not front.size:
            break
        vertices += len(nodes)
        cell, nodes, arrived_at, loads = front.pop(front.cells[0])
        degrees, areas = np.bincount(arrived_at), np.empty(len(nodes), np.uint16)
        _scatter(
            arrived_at, loads, starts_of(degrees).astype(np.int32), own := np.empty_like(loads)
        )
        _measure(nodes[:, WINDOW].copy(), cell, areas)
        collected.areas.append(areas)
        collected.degrees.append(degrees.astype(np.int32))
        collected.edges.append(own)
        edges += len(own)
        yield len(own)
    return collected


def link(collected: Collected, kinds: Kinds) -> Work[Graph]:
    """Join the cells' parts, and give each edge its twin in the other direction."""
    area, degrees = np.concatenate(collected.areas), np.concatenate(collected.degrees)
    firsts = starts_of([len(each) for each in collected.areas]).tolist()
    starts, edges = starts_of(degrees).astype(np.int32), np.concatenate(collected.edges)
    collected.edges.clear()
    back = Edges(starts, edges, np.zeros(len(area), np.int32))
    on = Edges(np.zeros_like(starts), np.empty_like(edges), np.zeros_like(back.labels))
    spans = list(pairwise(firsts))
    for first, end in spans:
        _add_labels(back, kinds.label, first, end)
        np.add.at(on.starts[1:], edges[starts[first] : starts[end]] >> KIND_BITS, np.int32(1))
        yield int(starts[end] - starts[first])
    places = on.starts.cumsum(out=on.starts).copy()
    for first, end in spans:
        own = edges[starts[first] : starts[end]]
        children = np.arange(first, end, dtype=np.int32).repeat(degrees[first:end])
        _scatter(own >> KIND_BITS, children << KIND_BITS | own & KIND_MASK, places, on.edges)
        yield len(own)
    for first, end in reversed(spans):
        _add_labels(on, kinds.label, first, end)
        yield end - first
    return Graph(area, back, on)


@kernel
def _scatter(keys: Small, values: Small, places: Small, ordered: Small) -> None:
    """Put each value in the next place of its key."""
    for number in range(len(keys)):
        ordered[places[keys[number]]] = values[number]
        places[keys[number]] += 1


@kernel
def _measure(windows: Numbers, cell: int, areas: NDArray[np.uint16]) -> None:
    for vertex in range(len(windows)):
        areas[vertex] = cell + popcount(windows[vertex])


@kernel
def _add_labels(side: Edges, label: Numbers, first: int, end: int) -> None:
    for vertex in range(first, end):
        for edge in side.edges[side.starts[vertex] : side.starts[vertex + 1]]:
            side.labels[vertex] |= label[edge & KIND_MASK] | side.labels[edge >> KIND_BITS]
