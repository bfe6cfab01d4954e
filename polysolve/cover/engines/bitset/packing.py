"""Make a table from a list of options.

Each option's items are a row of bits, and each item's options are wanted as a row of bits, so
packing is transposition.
"""

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.engines.bitset.layout import (
    BATCH,
    LEVEL,
    OPEN,
    TOP,
    VECTOR_BITS,
    VECTORS,
    WAITING,
    WORDS,
    Levels,
    Options,
)
from polysolve.cover.engines.bitset.nodes import NO_BIT, Table, assess, rewrite, table_at
from polysolve.native.bits import peek, poke, trailing_zeros
from polysolve.native.jit import helper, inline
from polysolve.native.lanes import LANES, load, nonzero, spread
from polysolve.native.squares import transpose


@inline
def list_options(table: Table, record: int, listed: NDArray[np.int32]) -> int:
    """Write out the options that are alive in a record, and return how many."""
    count = 0
    for word in range(table.words):
        bits = peek(table.stack, record + word)
        while bits:
            listed[np.uint64(count)] = peek(table.option_of_bit, word * 64 + trailing_zeros(bits))
            bits &= bits - 1
            count += 1
    return count


@helper
def plant(options: Options, levels: Levels, count: int) -> tuple[int, int]:
    """Start a search of the top level's first `count` options.

    Return its root, and 1 if choosing nothing is already a solution.
    """
    root = pack(options, levels, 0, count)
    table = table_at(levels, 0, levels.fields[0, WORDS])
    for field in range(options.extra):
        poke(table.stack, root + table.words + field, 0)
    poke(table.stack, root + table.words + OPEN, options.exact_count)
    item, left = assess(options, table, root)
    rewrite(options, table, root, root, item, left, NO_BIT)
    levels.status[LEVEL] = 0 if left else -1
    return root, 1 if item == options.any_item else 0


@helper
def pack(options: Options, levels: Levels, level: int, count: int) -> int:
    """Make a level's table from its first `count` options. Return its root, with all alive."""
    words = max((count + VECTOR_BITS - 1) // VECTOR_BITS, 1) * LANES
    table = table_at(levels, level, words)
    rows, squares, options_in_all = table.rows, levels.squares, options.members.shape[1] - 1
    for number in range(count, 64 * words):
        table.option_of_bit[np.uint64(number)] = options_in_all  # which has no items
    for word in range(0, words, LANES):
        for chunk in range(len(options.members)):
            members = options.members[chunk]
            for row in range(64):
                for lane in range(LANES):
                    option = peek(table.option_of_bit, (word + lane) * 64 + row)
                    poke(squares, row * LANES + lane, peek(members, option))
            items = min(options.any_item - 64 * chunk, 64)
            transpose(squares, items, rows, 64 * chunk * words + word, words)

    root = BATCH * (words + options.extra)
    for word in range(words):
        left = count - 64 * word
        everything = -1 if left >= 64 else (1 << max(left, 0)) - 1
        poke(rows, options.any_item * words + word, everything)
        poke(table.stack, root + word, everything)
    levels.fields[level, VECTORS] = _fill_columns(options, table)
    levels.fields[level, WORDS], levels.fields[level, WAITING] = words, 0
    levels.fields[level, TOP] = root + words + options.extra
    return root


@inline
def _fill_columns(options: Options, table: Table) -> int:
    """Give a lane to each exact item that has options, and return the number of vectors."""
    words, slots = table.words, 0
    for item in range(options.exact_count):
        bits = spread(0)
        for word in range(0, words, LANES):
            bits = bits | load(table.rows, item * words + word)
        table.item_of_slot[np.uint64(slots)] = item
        slots += nonzero(bits) != 0
    vectors = (slots + LANES - 1) // LANES
    for slot in range(vectors * LANES):
        item = peek(table.item_of_slot, slot) if slot < slots else options.any_item - 1
        start = (slot >> 3) * words * LANES + (slot & 7)
        for block in range(0, words, LANES):
            for word in range(LANES):
                bits_of_word = peek(table.rows, item * words + block + word)
                poke(table.columns, start + (block + word) * LANES, bits_of_word)
    return vectors
