"""Verify an array of shapes. The workers take it in *blocks* of rows, and fill in a table."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polysolve import inputs
from polysolve.base.deadline import Deadline
from polysolve.base.errors import OutOfTime
from polysolve.base.progress import Progress
from polysolve.base.words import counted
from polysolve.geometry.stacks import cell_lists, read_stack, sorted_cells
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import single_cube
from polysolve.options import Settings, until_cancelled
from polysolve.parallel.choice import share_of, workers_for
from polysolve.parallel.workers import Slot, one_by_one
from polysolve.results.table import Table

BLOCK_CELLS = 16_384  # at most, in all the shapes of a block
BLOCKS_PER_THREAD = 16  # at least, so that a short array is shared out evenly


class Block(NamedTuple):
    start: int
    shapes: NDArray[Any]


def verify_stack(given: ArrayLike, settings: Settings) -> Table:
    shapes, cells = read_stack(given)
    is_solvable = np.zeros((len(shapes), cells), np.bool_)
    table = Table(is_solvable, is_unsolvable=np.zeros_like(is_solvable))
    if not len(shapes):
        return table
    model = inputs.open_puzzle(cell_lists(shapes[:1])[0].tolist(), settings)
    single_cube(model)  # which refuses a wrong volume, before any work
    done = 0
    settings["watch"].show(lambda: Progress(counted(done, "shape"), done / len(shapes)))
    deadline = until_cancelled(settings)
    with workers_for(settings) as workers:
        even_share = len(shapes) // (BLOCKS_PER_THREAD * max(workers.threads(), 1))
        step = max(min(BLOCK_CELLS // cells, even_share), 1)
        starts = range(0, len(shapes), step)
        slots = (Slot[Block, Table](Block(row, shapes[row : row + step])) for row in starts)
        share = share_of(settings, min(settings["threads"], len(starts)))
        work = one_by_one(partial(_verify_block, model, share))
        for block, part in workers.fill(work, slots, lambda *_: None, deadline):
            table.is_solvable[block.start : block.start + step] = part.is_solvable
            table.is_unsolvable[block.start : block.start + step] = part.is_unsolvable
            done += len(part)
    if deadline.passed:
        raise OutOfTime(f"the batch was cancelled after {counted(done, 'shape')}")
    return table


def _verify_block(model: Puzzle, settings: Settings, block: Block, cancel: Deadline) -> Table:
    """Run on a worker, so that a process that only hands out work never loads the solvers."""
    from polysolve.solving.verify.rows import verify_rows

    shapes, places = sorted_cells(cell_lists(block.shapes))
    table = verify_rows(model, shapes, settings, cancel)
    return Table(table.is_solvable.take(places), table.is_unsolvable.take(places))
