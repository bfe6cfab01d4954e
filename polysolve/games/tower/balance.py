"""Whether a pile of pieces stands, as a linear program.

Wherever two pieces, or a piece and the board, share a face, they may push each other apart along
its normal: no friction, no glue. Any such pressure comes to four forces at the corners of the
face, which are drawn in by a margin so that a knife-edge balance fails. The pile stands if those
forces can cancel the weight of every piece and its moment. A stone is a load on the cube below it.

Importing this module loads OR-Tools and networkx.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import networkx as nx
from ortools.linear_solver import pywraplp

from polysolve.base.errors import WrongAnswer
from polysolve.games.tower.chimney import BOARD
from polysolve.geometry.cells import Cell

AXES, UP = (0, 1, 2), 2

Point = tuple[float, ...]


class Face(NamedTuple):
    """The side of `cell` toward the lower end of `axis`."""

    cell: Cell
    axis: int


def stands(
    pieces: Sequence[Collection[Cell]],
    stones: Collection[Cell] = (),
    *,
    margin: float,
    stone_weight: float,
) -> bool:
    """Say whether pieces and stones are in equilibrium on a board at height 0.

    Lengths are in cubes, and a cube weighs 1.

    >>> post, plank = [(0, 0, 0)], [(0, 0, 1), (1, 0, 1)]
    >>> stands([post, plank], margin=0.02, stone_weight=0.2)
    False
    >>> stands([post, plank], stones=[(0, 0, 2)], margin=0.02, stone_weight=0.2)
    True
    """
    graph = support_graph(pieces)
    needs = [support_needed(cells, stones, stone_weight) for cells in pieces]
    # The board takes any force, so heaps that touch only through it stand or fall apart.
    heaps = nx.weakly_connected_components(graph.subgraph(range(len(pieces))))
    # Most heaps need no push from the side, which a much smaller program shows.
    return all(
        any(_can_push(graph, {n: needs[n] for n in heap}, axes, margin) for axes in ([UP], AXES))
        for heap in heaps
    )


def support_graph(pieces: Sequence[Collection[Cell]]) -> "nx.DiGraph[int]":
    """Return an edge from a to b, with its `faces`, where a can push b up, or along +x or +y."""
    owners = {cell: number for number, cells in enumerate(pieces) for cell in cells}
    faces: dict[tuple[int, int], list[Face]] = {}
    for (x, y, z), number in owners.items():
        for axis, behind in enumerate(((x - 1, y, z), (x, y - 1, z), (x, y, z - 1))):
            pusher = BOARD if behind[UP] < 0 else owners.get(behind, number)
            if pusher != number:
                faces.setdefault((pusher, number), []).append(Face((x, y, z), axis))
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from([BOARD, *range(len(pieces))])
    graph.add_edges_from((a, b, {"faces": shared}) for (a, b), shared in faces.items())
    return graph


def _can_push(
    graph: "nx.DiGraph[int]", needs: dict[int, list[float]], axes: Collection[int], margin: float
) -> bool:
    """Say whether pushes along some axes can give each piece of a heap just what it needs."""
    solver = pywraplp.Solver("balance", pywraplp.Solver.GLOP_LINEAR_PROGRAMMING)
    equations = {piece: [solver.Constraint(sum_, sum_) for sum_ in needs[piece]] for piece in needs}
    for pusher, pushed in graph.in_edges(needs):
        faces = [face for face in graph.edges[pusher, pushed]["faces"] if face.axis in axes]
        for axis, corner in corners(faces, margin):
            force = solver.NumVar(0, solver.infinity(), "")
            for row, amount in wrench(axis, corner):
                equations[pushed][row].SetCoefficient(force, amount)
                if pusher != BOARD:
                    equations[pusher][row].SetCoefficient(force, -amount)
    status = solver.Solve()
    if status not in (solver.OPTIMAL, solver.INFEASIBLE):
        raise WrongAnswer(f"the linear program of the tower ended with status {status}")
    return bool(status == solver.OPTIMAL)


def support_needed(
    cells: Collection[Cell], stones: Collection[Cell], stone_weight: float
) -> list[float]:
    """Return the three forces and three moments that hold up a piece and the stones on it."""
    loads = [(x, y, 1.0) for x, y, _ in cells]
    loads += [(x, y, stone_weight) for x, y, z in stones if (x, y, z - 1) in cells]
    about_x = sum(w * y for _, y, w in loads)
    about_y = -sum(w * x for x, _, w in loads)
    return [0, 0, sum(w for _, _, w in loads), about_x, about_y, 0]


def corners(faces: list[Face], margin: float) -> Iterator[tuple[int, Point]]:
    """Yield each face's axis and corners, with the middle of a cell at its coordinates.

    Where a push acts along its own line makes no difference, so that coordinate is left at 0.
    """
    reach = 0.5 - margin
    for cell, axis in faces:
        spans = [(cell[i] - reach, cell[i] + reach) if i != axis else (0.0,) for i in AXES]
        yield from ((axis, corner) for corner in product(*spans))


def wrench(axis: int, point: Point) -> tuple[tuple[int, float], ...]:
    """Return the rows, in the order of `support_needed`, that a unit push along an axis adds to."""
    second, third = (axis + 1) % 3, (axis + 2) % 3
    return (axis, 1.0), (3 + second, point[third]), (3 + third, -point[second])
