"""Take options from the nodes of a paused search, for reasons that lie outside its matrix."""

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.engines.bitset.layout import (
    BATCH,
    DEPTH,
    ITEM,
    LEFT,
    LEVEL,
    TALLIES,
    TOP,
    WAITING,
    WORDS,
    Levels,
    Options,
)
from polysolve.cover.engines.bitset.nodes import copy, count_options, strike, table_at
from polysolve.cover.search import Barred
from polysolve.native.bits import peek, poke
from polysolve.native.jit import kernel

ALL = -1  # in place of an option: the node is to be dropped


def prune(options: Options, levels: Levels, barred: Barred) -> int:
    """Take away what is `barred`, and return how much. The search must keep its paths."""
    paths = [np.empty((0, options.path_length), np.int64)]
    for level in range(levels.status[LEVEL] + 1):
        words, fields = levels.fields[level, WORDS], levels.fields[level]
        size, path = words + options.extra, words + TALLIES + len(options.least)
        for start, end in ((BATCH * size, fields[TOP]), (0, fields[WAITING])):
            records = levels.stacks[level, start:end].view(np.int64).reshape(-1, size)
            is_chosen = np.arange(options.path_length) < records[:, words + DEPTH, None]
            paths.append(np.where(is_chosen, records[:, path : path + options.path_length], -1))
    nodes, banned = map(np.ascontiguousarray, barred(np.vstack(paths).astype(np.int32)))
    return _strike_all(options, levels, nodes, banned) if len(nodes) else 0


@kernel
def _strike_all(
    options: Options, levels: Levels, nodes: NDArray[np.intp], banned: NDArray[np.intp]
) -> int:
    """Strike each banned option from its node. Nodes come in the order that `prune` lists."""
    node = pair = taken = 0
    for level in range(levels.status[LEVEL] + 1):
        table = table_at(levels, level, levels.fields[level, WORDS])
        stack, size = table.stack, table.words + options.extra
        for end in range(TOP, WAITING + 1):
            kept = start = BATCH * size if end == TOP else 0
            for record in range(start, levels.fields[level, end], size):
                is_dropped = False
                while pair < len(nodes) and nodes[pair] == node:
                    is_dropped |= banned[pair] == ALL
                    for bit in range(0 if is_dropped else 64 * table.words):
                        if table.option_of_bit[bit] == banned[pair]:
                            taken += peek(stack, record + (bit >> 6)) >> (bit & 63) & 1
                            strike(stack, record, bit)
                    pair += 1
                item = peek(stack, record + table.words + ITEM)
                left = 0 if is_dropped else count_options(table, record, item)
                poke(stack, record + table.words + LEFT, left)
                copy(stack, record, stack, kept, size)
                node, kept, taken = node + 1, kept + size * (left > 0), taken + is_dropped
            levels.fields[level, end] = kept
    return taken
