"""Count a diagram's solutions for each set of markers that they have.

A backward pass gives each vertex its *ways* on to a solution. A forward pass sends *flow*, the
number of ways there, from the root along the edges, cell by cell. Flow that crosses a cell's
marker is followed to its end before the next cell has its turn. At the last marker it is
multiplied by the ways on. Counts past 64 bits are put together from their remainders.
"""

from collections.abc import Iterator
from math import gcd, inf, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.engines.sweep.diagram import CELL, END, MARKED, NONE, PLENTY, Diagram, Graph
from polysolve.cover.engines.sweep.layout import Numbers
from polysolve.native.jit import inline, kernel
from polysolve.native.signatures import RowsOf

STEPS_PER_CALL, SETS_PER_CALL = 1 << 20, 1 << 12
UNLISTED = -2


class _Flows(NamedTuple):
    """Vertices with flow wait in a list for their cell and their *level*, the markers so far."""

    ways: Numbers  # by vertex
    flow: Numbers  # by vertex
    following: NDArray[np.int32]  # by vertex: the next of its list, NONE or UNLISTED
    heads: RowsOf[NDArray[np.int32]]  # by level and cell
    cell: Numbers  # by level: whose turn it is
    crossed: Numbers  # by level: what has crossed that cell's marker, or -1
    level: Numbers  # one element; -1 when done
    modulus: int


def counts_by_markers(
    diagram: Diagram, size: int
) -> Iterator[tuple[NDArray[np.intp], NDArray[Any]]] | None:
    """Return, in short slices, rows of `size` markers and the solutions that have them.

    Return None if the counts are too large even for floating point, which has to bound them.
    """
    graph, moduli = diagram.graph(), [2 * PLENTY]
    if diagram.found >= PLENTY:
        if (total := _ways(graph, np.float64, inf)[-1]) == inf:
            return None
        moduli = _coprimes(past=2 * int(total))
    return _slices(diagram, graph, size, moduli) if diagram.found else iter(())


def _slices(
    diagram: Diagram, graph: Graph, size: int, moduli: list[int]
) -> Iterator[tuple[NDArray[np.intp], NDArray[Any]]]:
    """Run a pass for each modulus, side by side, and put their remainders together."""
    passes = [_start(graph, diagram.cells, size, each) for each in moduli]
    product = prod(moduli)
    units = [product // each * pow(product // each, -1, each) for each in moduli]
    cells, sums = np.empty((SETS_PER_CALL, size), np.intp), np.empty(SETS_PER_CALL, np.int64)
    while passes[0].level[0] >= 0:
        counts: Any = 0
        for flows, unit in zip(passes, units, strict=True):
            sets = _forward(graph, flows, cells, sums)
            counts += sums[:sets].astype(object if passes[1:] else np.int64) * unit
        yield diagram.marker_at[cells[:sets]], counts % product


def _coprimes(past: int) -> list[int]:
    """Return moduli whose product is past a number. That of any two remainders fits 63 bits."""
    moduli, candidate = list[int](), 2**31 - 1
    while prod(moduli) <= past:
        if gcd(candidate, prod(moduli)) == 1:
            moduli.append(candidate)
        candidate -= 1
    return moduli


def _ways(graph: Graph, kind: type, modulus: float) -> NDArray[Any]:
    ways: NDArray[Any] = np.ones(len(graph.vertices), kind)
    backward: Any = _backward if kind is np.int64 else _backward_roughly
    for start in range(1, len(ways), STEPS_PER_CALL):
        backward(graph, ways, start, min(start + STEPS_PER_CALL, len(ways)), modulus)
    return ways


def _start(graph: Graph, cells: int, size: int, modulus: int) -> _Flows:
    root = len(graph.vertices) - 1
    flows = _Flows(
        ways=_ways(graph, np.int64, modulus),
        flow=np.zeros(root + 1, np.int64),
        following=np.full(root + 1, UNLISTED, np.int32),
        heads=np.full((size, cells + 1), NONE, np.int32),
        cell=np.zeros(size, np.int64),
        crossed=np.full(size, -1),
        level=np.zeros(1, np.int64),
        modulus=modulus,
    )
    flows.flow[root], flows.following[root], flows.heads[0, 0] = 1, NONE, root
    return flows


@kernel
def _backward(graph: Graph, ways: Numbers, start: int, stop: int, modulus: int) -> None:
    _add_up_ways(graph, ways, start, stop, modulus)


@kernel
def _backward_roughly(
    graph: Graph, ways: NDArray[np.float64], start: int, stop: int, modulus: float
) -> None:
    _add_up_ways(graph, ways, start, stop, modulus)


@inline
def _add_up_ways(graph: Graph, ways: NDArray[Any], start: int, stop: int, modulus: Any) -> None:
    vertices = graph.vertices
    for vertex in range(start, stop):
        total = ways[vertices[vertex, MARKED]] if vertices[vertex, MARKED] != NONE else 0
        for edge in range(vertices[vertex - 1, END], vertices[vertex, END]):
            total += ways[graph.edges[edge]]
        ways[vertex] = total if total < modulus else total % modulus


@kernel
def _forward(graph: Graph, flows: _Flows, cells: RowsOf[NDArray[np.intp]], sums: Numbers) -> int:
    """Go on for a slice. Write sets of markers, by their cells, and return how many."""
    vertices, last, modulus = graph.vertices, len(flows.cell) - 1, flows.modulus
    level, sets, steps = flows.level[0], 0, 0
    while level >= 0 and sets < len(sums) and steps < STEPS_PER_CALL:
        cell, crossed, steps = flows.cell[level], flows.crossed[level], steps + 1
        vertex = flows.heads[level, cell]
        if vertex != NONE:
            flow, marked = flows.flow[vertex], vertices[vertex, MARKED]
            flow = flow if flow < modulus else flow % modulus
            flows.heads[level, cell] = flows.following[vertex]
            flows.flow[vertex], flows.following[vertex] = 0, UNLISTED
            for edge in range(vertices[vertex - 1, END], vertices[vertex, END]):
                _send(graph, flows, level, graph.edges[edge], flow)
                steps += 1
            if marked != NONE and level == last:
                flows.crossed[level] = (max(crossed, 0) + flow * flows.ways[marked]) % modulus
            elif marked != NONE:
                flows.crossed[level] = 0
                _send(graph, flows, level + 1, marked, flow)
        elif crossed >= 0 and level < last:
            flows.crossed[level], flows.cell[level + 1], level = -1, cell + 1, level + 1
        elif crossed >= 0:
            for each in range(last + 1):
                cells[sets, each] = flows.cell[each]
            flows.crossed[level], sums[sets], sets = -1, crossed, sets + 1
        elif cell + 1 < flows.heads.shape[1]:
            flows.cell[level] += 1
        else:
            level -= 1
    flows.level[0] = level
    return sets


@inline
def _send(graph: Graph, flows: _Flows, level: int, vertex: int, flow: int) -> None:
    flows.flow[vertex] += flow
    if flows.following[vertex] == UNLISTED:
        cell = graph.vertices[vertex, CELL]
        flows.following[vertex], flows.heads[level, cell] = flows.heads[level, cell], vertex
