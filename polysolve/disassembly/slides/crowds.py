"""Break up a part that has too many pieces for a maze, by separations alone."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from polysolve.base.deadline import check_time, clock
from polysolve.disassembly.slides.links import HANDIEST
from polysolve.geometry.cells import Cell


def layers_of(cells: Mapping[int, Sequence[Cell]]) -> tuple[list[list[int]], int]:
    """Return parts that can leave by one side, one after another, and that side.

    Where there is a choice, the later pieces go first. One part alone means that none can leave.
    """
    with clock.paused():
        import networkx as nx

    cubes = sorted((cell, piece) for piece in cells for cell in cells[piece])
    for side in HANDIEST[:3]:
        axis, lines = side >> 1, defaultdict[tuple[int, int], list[int]](list)
        for cell, piece in cubes if side & 1 else reversed(cubes):
            lines[cell[axis - 1], cell[axis - 2]].append(piece)
        check_time()
        goes_before: nx.DiGraph[int] = nx.DiGraph()
        goes_before.add_nodes_from(cells)
        goes_before.add_edges_from({pair for line in lines.values() for pair in pairwise(line)})
        if len(parts := nx.condensation(goes_before)) > 1:
            break
    members, rank = nx.get_node_attributes(parts, "members"), {p: n for n, p in enumerate(cells)}
    ranked = {part: sorted(pieces, key=rank.__getitem__) for part, pieces in members.items()}
    order = nx.lexicographical_topological_sort(parts, lambda part: -rank[ranked[part][-1]])
    return [ranked[part] for part in order], side
