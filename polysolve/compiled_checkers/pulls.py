"""The test of `checkers.pulls`, compiled, for many assemblies of one puzzle.

A set of pieces is a word with a bit for each. Sorted cells come in order along every line of the
grid, so one pass over them finds the pieces that lie behind each piece along each axis.
"""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import parts_of
from polysolve.base.limits import MAX_HANDLED
from polysolve.model.positions import free_cells
from polysolve.model.puzzle import Puzzle
from polysolve.native.bits import peek, poke, trailing_zeros
from polysolve.native.jit import helper, kernel
from polysolve.native.signatures import RowsOf
from polysolve.results.verdicts import PlacementTable

PLAIN, HELD, TILING = range(3)  # it pulls apart; some pieces hold one another; it has too many
NOBODY = -1
# Cells times this give, for each axis, a number that all the cells of one line have in common.
_LINES = np.array([[0, 3 << 20, 3], [3, 0, 3 << 20], [3 << 20, 3, 0]])

Numbers = NDArray[np.int64]


class Grid(NamedTuple):
    """All the target's cells, sorted."""

    lines: RowsOf[Numbers]  # by cell and axis: the number of the line through it
    of_free: Numbers  # by free cell: its number here
    placed: Numbers  # by cell: the piece that is placed on it in advance, or NOBODY
    placed_count: int


class Scratch(NamedTuple):
    owner: Numbers  # by cell
    passed: Numbers  # by line: the pieces met on it so far
    behind: RowsOf[Numbers]  # by axis and piece
    parts: Numbers  # a stack of sets


def sort_by_pulls(
    puzzle: Puzzle, table: PlacementTable, assemblies: NDArray[np.signedinteger[Any]]
) -> Numbers:
    """Return PLAIN, HELD or TILING for each row of placements, which may be padded with -1.

    A box is beyond this test, so all that is in one counts as HELD.
    """
    if puzzle.walls:
        return np.full(len(assemblies), HELD)
    grid = _grid_of(puzzle)
    scratch = scratch_for(len(grid.placed))
    kinds = np.empty(len(assemblies), np.int64)
    for part in parts_of(len(assemblies), len(grid.placed)):
        rows = assemblies[part].astype(np.int64)
        _sort(grid, scratch, table.starts, table.items, rows, kinds[part])
    return kinds


def scratch_for(cells: int) -> Scratch:
    return Scratch(
        owner=np.empty(cells, np.int64),
        passed=np.empty(3 * cells, np.int64),
        behind=np.empty((3, MAX_HANDLED), np.int64),
        parts=np.empty(MAX_HANDLED, np.int64),
    )


def _grid_of(puzzle: Puzzle) -> Grid:
    cells = sorted(puzzle.target.cells) if puzzle.placed else free_cells(puzzle)
    placed = np.full(len(cells), NOBODY)
    if puzzle.placed:
        owner = {cell: piece for piece, each in enumerate(puzzle.placed) for cell in each.cells}
        placed[:] = [owner.get(cell, NOBODY) for cell in cells]
    keys = np.fromiter(chain.from_iterable(cells), np.int64).reshape(-1, 3) @ _LINES + np.arange(3)
    lines = np.sort(keys, axis=None).searchsorted(keys)
    return Grid(lines, (placed == NOBODY).nonzero()[0], placed, len(puzzle.placed))


@kernel
def _sort(
    grid: Grid,
    scratch: Scratch,
    starts: Numbers,
    items: NDArray[np.int32],
    rows: RowsOf[Numbers],
    kinds: Numbers,
) -> None:
    for row in range(len(rows)):
        kinds[row] = kind_of(grid, scratch, starts, items, rows[row])


@helper
def kind_of(
    grid: Grid, scratch: Scratch, starts: Numbers, items: NDArray[np.int32], assembly: Numbers
) -> int:
    owner, pieces = scratch.owner, grid.placed_count
    for cell in range(len(grid.placed)):
        poke(owner, cell, peek(grid.placed, cell))
    for placement in assembly:
        if placement >= 0:
            for entry in range(peek(starts, placement), peek(starts, placement + 1) - 1):
                poke(owner, peek(grid.of_free, peek(items, entry)), pieces)
            pieces += 1
    if pieces > MAX_HANDLED:
        return TILING
    _look_along_lines(grid, scratch)
    return PLAIN if _pulls_apart(scratch, pieces) else HELD


@helper
def _look_along_lines(grid: Grid, scratch: Scratch) -> None:
    passed, behind = scratch.passed, scratch.behind
    for line in range(len(passed)):
        poke(passed, line, 0)
    for place in range(3 * MAX_HANDLED):
        poke(behind, place, 0)
    for cell in range(len(scratch.owner)):
        piece = peek(scratch.owner, cell)
        for axis in range(3 if piece != NOBODY else 0):
            line, place = peek(grid.lines, 3 * cell + axis), axis * MAX_HANDLED + piece
            poke(behind, place, peek(behind, place) | peek(passed, line))
            poke(passed, line, peek(passed, line) | 1 << piece)


@helper
def _pulls_apart(scratch: Scratch, pieces: int) -> bool:
    parts = scratch.parts
    waiting = 1
    parts[0] = (1 << pieces) - 1
    while waiting:
        waiting -= 1
        part = parts[waiting]
        if not part & (part - 1):
            continue
        leaving = part
        side = 0
        while leaving == part and side < 6:
            leaving = _going_with_first(scratch.behind[side >> 1], side & 1 == 1, part)
            side += 1
        if leaving == part:
            return False
        parts[waiting], parts[waiting + 1] = leaving, part ^ leaving
        waiting += 2
    return True


@helper
def _going_with_first(behind: Numbers, is_backward: bool, part: int) -> int:
    """Return the first piece of a part, with all that are in its way or in theirs."""
    going, before = part & -part, 0
    while going != before:
        before, rest = going, part
        while rest:
            piece = trailing_zeros(rest)
            rest &= rest - 1
            is_going, others = going >> piece & 1, peek(behind, piece) & part
            going |= others & -is_going if is_backward else (others & going != 0) << piece
    return going
