"""Build orders: how a hand could put a solution together.

A build is a taking-apart run backwards. Each move slides a piece, or a group of pieces, along one
axis until it is clear of the rest. Taking pieces away never blocks another, so any move that is
free will do, and the search fails only where no order of such moves exists.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Any, NamedTuple

from polysolve.clock import clock
from polysolve.geometry.cells import Cell
from polysolve.puzzle.answers import Solution


class _Side(NamedTuple):
    """A side of the assembly, by which pieces leave and enter."""

    axis: int
    sign: int

    @property
    def inward(self) -> Cell:
        x, y, z = (-self.sign * (axis == self.axis) for axis in range(3))
        return x, y, z


_SIDES = {  # the handiest first
    _Side(2, 1): "from above (moving -z)",
    _Side(1, -1): "from the front (moving +y)",
    _Side(0, 1): "from the right (moving -x)",
    _Side(0, -1): "from the left (moving +x)",
    _Side(1, 1): "from the back (moving -y)",
    _Side(2, -1): "from below (moving +z)",
}
_WAYS_IN = {side.inward: words for side, words in _SIDES.items()}


@dataclass(frozen=True, slots=True)
class Step:
    """One move: a piece, or a group that earlier steps have joined, slides into place.

    `placements` count in the solution, and `labels` name them. `direction` is the way that they
    travel, or None for a first piece. They join `group`, where 0 is the assembly itself and any
    other number a group that is built aside.
    """

    placements: tuple[int, ...]
    labels: tuple[str, ...]
    direction: Cell | None
    group: int

    def __str__(self) -> str:
        *others, last = self.labels
        what = f"the group of {', '.join(others)} and {last}" if others else last
        if self.direction is None:
            return (
                f"start group {self.group} aside with {what}"
                if self.group
                else f"start with {what}"
            )
        where = f" to group {self.group}" if self.group else ""
        return f"add {what}{where} {_WAYS_IN[self.direction]}"


def build_order(solution: Solution) -> tuple[Step, ...] | None:
    """Return steps that build the solution, or None if straight slides cannot.

    A slide comes from afar and meets no other piece on its way. The target has no walls.
    """
    labels, group_numbers = solution.labels(), count(1)

    def build(pieces: Iterable[int], group: int) -> list[Step] | None:
        moves = _Assembly(
            {piece: solution.placements[piece].cells for piece in pieces}
        ).take_apart()
        if moves is None:
            return None
        steps = []
        for moved, direction in reversed(moves):
            aside = build(moved, next(group_numbers)) if len(moved) > 1 else []
            if aside is None:
                return None
            steps += [
                *aside,
                Step(moved, tuple(labels[piece] for piece in moved), direction, group),
            ]
        return steps

    steps = build(range(len(solution)), 0)
    return None if steps is None else tuple(steps)


def steps_document(steps: Iterable[Step]) -> list[dict[str, Any]]:
    """Return the steps as plain JSON values."""
    return [
        {
            "pieces": list(step.labels),
            "placements": list(step.placements),
            "direction": None if step.direction is None else list(step.direction),
            "group": step.group,
            "text": str(step),
        }
        for step in steps
    ]


_Line = list[int]  # the piece of each cube on one line of the grid, in order along the line
_Move = tuple[tuple[int, ...], Cell | None]  # pieces, and the direction that puts them back


class _Assembly:
    """Pieces that are being taken apart. They are known by their numbers in the solution."""

    def __init__(self, cells: Mapping[int, Sequence[Cell]]) -> None:
        self._pieces = sorted(cells, key=lambda piece: _altitude(cells[piece]))
        cubes = sorted((cell, piece) for piece in cells for cell in cells[piece])
        self._crossings = [_crossings(cubes, axis) for axis in range(3)]

    def take_apart(self) -> list[_Move] | None:
        moves: list[_Move] = []
        while len(self._pieces) > 1:
            move = next(self._free_pieces(), None) or min(
                self._free_groups(), key=lambda each: len(each[0]), default=None
            )
            if move is None:
                return None
            for piece in move[0]:
                self._remove(piece)
            moves.append(move)
        return moves + [((piece,), None) for piece in self._pieces]

    def _free_pieces(self) -> Iterator[_Move]:
        """Yield the pieces that can leave alone, the highest first, so that the rest stand."""
        for side in _SIDES:
            crossings = self._crossings[side.axis]
            for piece in reversed(self._pieces):
                for line, met in crossings[piece]:
                    if (line[-met:] if side.sign > 0 else line[:met]).count(piece) < met:
                        break
                else:
                    yield (piece,), side.inward

    def _free_groups(self) -> Iterator[_Move]:
        """Yield the groups that can leave: pieces that block each other, and that no other does."""
        with clock.paused():
            import networkx as nx

        for axis in (2, 1, 0):
            crossings = self._crossings[axis]
            lines = {id(line): line for piece in self._pieces for line, _ in crossings[piece]}
            blocking: nx.DiGraph[int] = nx.DiGraph()
            blocking.add_nodes_from(self._pieces)
            blocking.add_edges_from({pair for line in lines.values() for pair in pairwise(line)})
            groups = nx.condensation(blocking)
            for group, members in nx.get_node_attributes(groups, "members").items():
                for sign, blockers in ((1, groups.succ), (-1, groups.pred)):
                    if len(groups) > 1 and not blockers[group]:
                        yield tuple(sorted(members)), _Side(axis, sign).inward

    def _remove(self, piece: int) -> None:
        if self._pieces[-1] == piece:  # the usual case, which needs no search
            self._pieces.pop()
        else:
            self._pieces.remove(piece)
        for crossings in self._crossings:
            for line, met in crossings[piece]:
                for _ in range(met):
                    line.remove(piece)


def _crossings(cubes: Sequence[tuple[Cell, int]], axis: int) -> dict[int, list[tuple[_Line, int]]]:
    """List for each piece the lines along `axis` that meet it, and in how many of its cubes."""
    seen_end_on = [((cell[axis - 1], cell[axis - 2]), piece) for cell, piece in cubes]
    lines: dict[tuple[int, int], _Line] = defaultdict(list)
    for spot, piece in seen_end_on:
        lines[spot].append(piece)
    crossings = defaultdict(list)
    for (spot, piece), met in Counter(seen_end_on).items():
        crossings[piece].append((lines[spot], met))
    return crossings


def _altitude(cells: Sequence[Cell]) -> tuple[int, int, int]:
    """Rank a piece by its first cube as a drawing is read: from the bottom, back and left."""
    return min((z, -y, x) for x, y, z in cells)
