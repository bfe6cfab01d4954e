"""The row-bitset search: branch on the item with the fewest live options, many nodes at a time.

A depth-first search spends most of its time on mispredicted branches: is this node dead, has
that one another child? Here a *pass* takes a batch of records off the stack, gives each its
next child, and writes every record back; a dead or spent one is dropped by not moving the top
of the stack past it. With a batch of one, the order is exactly depth-first.
"""

from math import inf

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.engines.bitset.costs import root_seconds
from polysolve.cover.engines.bitset.layout import (
    BATCH,
    DEPTH,
    ITEM,
    KEPT,
    LEFT,
    LEVEL,
    TALLIES,
    TOP,
    VECTOR_BITS,
    WAITING,
    WORDS,
    Levels,
    Options,
    fits_in_bitsets,
    lay_out,
)
from polysolve.cover.engines.bitset.nodes import (
    NO_BIT,
    Table,
    assess,
    copy,
    count_options,
    make_child,
    rewrite,
    table_at,
)
from polysolve.cover.engines.bitset.packing import list_options, pack, plant
from polysolve.cover.engines.bitset.pruning import prune
from polysolve.cover.engines.bitset.survey import Surveyor
from polysolve.cover.problem import Matrix
from polysolve.cover.search import Barred, Price, Search, Setup, Solutions, deal
from polysolve.native.bits import either, peek
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.lanes import LANES

WORTH_PACKING = 200  # live options; a node with fewer has too small a subtree to repay it
STEPS_PER_WIDENING = 2_000


class RowBitsets(Search):
    def __init__(self, matrix: Matrix, setup: Setup) -> None:
        self._matrix, self._keep = matrix, setup.keep
        self._options, self._levels = lay_out(matrix, paths=setup.keep > 0)
        room = setup.keep + BATCH - 1 if setup.keep else 0
        self._kept = np.empty((room, self._options.path_length), np.int32)
        self._unplanted = matrix.option_count

    @staticmethod
    def step_seconds(matrix: Matrix) -> float:
        return root_seconds(matrix) if fits_in_bitsets(matrix) else inf

    @staticmethod
    def price(matrix: Matrix, setup: Setup, effort: float) -> Price:
        return Surveyor(matrix, setup.seed).sample(effort)

    @staticmethod
    def dead_options(matrix: Matrix) -> NDArray[np.bool_]:
        return Surveyor(matrix, 0).dead_options()

    def advance(self, steps: int) -> None:
        # A first solution is often a short dive away, which a wide batch would only slow.
        batch = min(1 + self.steps // STEPS_PER_WIDENING, BATCH) if self._keep else BATCH
        if batch < BATCH:
            steps = min(steps, STEPS_PER_WIDENING - self.steps % STEPS_PER_WIDENING)
        found, taken = _advance(
            self._options, self._levels, self._kept, self._unplanted, batch, steps
        )
        self._unplanted = -1
        self.found += found
        self.steps += taken
        self.done = bool(self._levels.status[LEVEL] < 0)

    def take(self) -> Solutions:
        kept, self._levels.status[KEPT] = self._levels.status[KEPT], 0
        return self._kept[:kept].copy()

    def split(self) -> "RowBitsets":
        other = RowBitsets(self._matrix, Setup(self._keep))
        other._unplanted = -1
        mine, theirs = self._levels, other._levels
        for name in ("rows", "columns", "item_of_slot", "option_of_bit", "fields"):
            getattr(theirs, name)[:] = getattr(mine, name)
        theirs.status[LEVEL], theirs.fields[:, WAITING] = mine.status[LEVEL], 0
        for level in range(mine.status[LEVEL] + 1):
            size = mine.fields[level, WORDS] + self._options.extra
            bottom, top = BATCH * size, mine.fields[level, TOP]
            stacks = mine.stacks[level, bottom:], theirs.stacks[level, bottom:]
            kept, given = deal(*stacks, top - bottom, size)
            mine.fields[level, TOP], theirs.fields[level, TOP] = bottom + kept, bottom + given
        return other

    def prune(self, barred: Barred) -> int:
        return prune(self._options, self._levels, barred)


@kernel
def _advance(
    options: Options, levels: Levels, kept: Solutions, afresh: int, batch: int, budget: int
) -> tuple[int, int]:
    """Let Python call `advance`, which is a helper so that its other caller compiles sooner."""
    return advance(options, levels, kept, afresh, batch, budget)


@helper
def advance(
    options: Options, levels: Levels, kept: Solutions, afresh: int, batch: int, budget: int
) -> tuple[int, int]:
    """Visit about `budget` nodes. Return the solutions found and the nodes visited.

    Unless `afresh` is -1, first start afresh from that many options of the top level.
    """
    fields, status = levels.fields, levels.status
    found = steps = 0
    if afresh >= 0:
        root, found = plant(options, levels, afresh)
        if found:
            _keep(options, table_at(levels, 0, fields[0, WORDS]), root, kept, status)
    level = status[LEVEL]
    while level >= 0 and steps < budget and not 0 < len(kept) < status[KEPT] + BATCH:
        words = fields[level, WORDS]
        if fields[level, WAITING]:
            _descend(options, levels, level)
            level += 1
        elif fields[level, TOP] == BATCH * (words + options.extra):
            level -= 1
        else:
            if words == LANES:  # most nodes are here, and a constant unrolls their loops
                solved, visited = _one_pass(options, levels, level, LANES, kept, batch)
            else:
                solved, visited = _one_pass(options, levels, level, words, kept, batch)
            found, steps = found + solved, steps + visited
    status[LEVEL] = level
    return found, steps


@inline
def _one_pass(
    options: Options, levels: Levels, level: int, words: int, kept: Solutions, batch: int
) -> tuple[int, int]:
    table = table_at(levels, level, words)
    stack, size, top = table.stack, words + options.extra, levels.fields[level, TOP]
    crowded = top > (BATCH + levels.spare_records) * size
    parent = end = max(top - (1 if crowded else batch) * size, BATCH * size)

    # Give each parent its next child, above the stack, and keep those that have more to try.
    children_end, visited = top, 0
    while parent < top:
        number = make_child(options, table, parent, children_end)
        item, left = peek(stack, parent + words + ITEM), peek(stack, parent + words + LEFT) - 1
        rewrite(options, table, parent, end, item, left, number)
        end += either(left > 0, size, 0)
        parent, children_end, visited = parent + size, children_end + size, visited + 1

    # Move the children that are not dead ends down to the stack, or aside to be packed.
    child, found, waiting = top, 0, 0
    half_table = words // (2 * LANES) * VECTOR_BITS
    while child < children_end:
        item, left = assess(options, table, child)
        if item == options.any_item:
            found += 1
            _keep(options, table, child, kept, levels.status)
        packs = False
        if half_table:
            alive = count_options(table, child, options.any_item)
            packs = (left > 0) & (alive >= WORTH_PACKING) & (alive <= half_table)
        rewrite(options, table, child, either(packs, waiting, end), item, left, NO_BIT)
        waiting += either(packs, size, 0)
        end += either((left > 0) ^ packs, size, 0)
        child += size
    levels.fields[level, TOP], levels.fields[level, WAITING] = end, waiting
    return found, visited


@inline
def _descend(options: Options, levels: Levels, level: int) -> None:
    """Make the last waiting record the root of the next level."""
    table = table_at(levels, level, levels.fields[level, WORDS])
    levels.fields[level, WAITING] -= table.words + options.extra
    record = levels.fields[level, WAITING]
    count = list_options(table, record, levels.option_of_bit[level + 1])
    root = pack(options, levels, level + 1, count)
    fields = root + levels.fields[level + 1, WORDS]
    copy(table.stack, record + table.words, levels.stacks[level + 1], fields, options.extra)


@inline
def _keep(
    options: Options, table: Table, record: int, kept: Solutions, status: NDArray[np.int64]
) -> None:
    if len(kept):
        depth = peek(table.stack, record + table.words + DEPTH)
        path = record + table.words + TALLIES + len(options.least)
        for step in range(options.path_length):
            kept[status[KEPT], step] = peek(table.stack, path + step) if step < depth else -1
        status[KEPT] += 1
