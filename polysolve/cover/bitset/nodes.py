"""The three things done to a node: make its next child, assess it, and pack its options.

The first two have no branch that depends on the node, so the processor overlaps the work on
several. Records are named by their place in the table's stack.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.compiled.bits import either, int64, peek, poke, popcount, trailing_zeros
from polysolve.compiled.jit import helper, inline
from polysolve.compiled.lanes import (
    LANES,
    Words,
    lane_numbers,
    least32,
    lesser32,
    load,
    nonzero,
    popcounts,
    spread,
    store,
    total,
    without,
)
from polysolve.cover.bitset.layout import (
    BATCH,
    DEPTH,
    ITEM,
    LEFT,
    LEVEL,
    OPEN,
    TALLIES,
    TOP,
    UNROLLED,
    VECTOR_BITS,
    VECTORS,
    WAITING,
    WORDS,
    Levels,
    Options,
)

MANY = 1 << 40  # more options than any item has


class Table(NamedTuple):
    """One level of `Levels`."""

    rows: Words
    columns: Words
    item_of_slot: NDArray[np.int32]
    option_of_bit: NDArray[np.int32]
    stack: Words
    vectors: int
    words: int


@inline
def table_at(levels: Levels, level: int, words: int) -> Table:
    return Table(
        levels.rows[level],
        levels.columns[level],
        levels.item_of_slot[level],
        levels.option_of_bit[level],
        levels.stacks[level],
        levels.fields[level, VECTORS],
        words,
    )


@inline
def copy(source: Words, start: int, destination: Words, place: int, length: int) -> None:
    for word in range(0, length, LANES):
        store(destination, place + word, load(source, start + word))


@inline
def make_child(options: Options, table: Table, parent: int, child: int) -> int:
    """Write the child for the parent's first untried option, and return that option's bit."""
    number = _first_option(table, parent, peek(table.stack, parent + table.words + ITEM))
    choose(options, table, parent, child, number)
    return number


@inline
def choose(options: Options, table: Table, parent: int, child: int, number: int) -> None:
    """Write the child that has chosen the option with the given bit."""
    stack, rows, words = table.stack, table.rows, table.words
    option = peek(table.option_of_bit, number)
    units = option * (options.width + 1)
    for word in range(0, words, LANES):
        clashes = spread(0)
        for unit in range(UNROLLED):
            clashes = clashes | load(rows, peek(options.units, units + unit) * words + word)
        for unit in range(UNROLLED, options.width):
            clashes = clashes | load(rows, peek(options.units, units + unit) * words + word)
        store(stack, child + word, without(load(stack, parent + word), clashes))
    fields, depth = child + words, peek(stack, parent + words + DEPTH)
    if options.path_length or len(options.least):
        copy(stack, parent + words, stack, fields, options.extra)
    covered = peek(options.units, units + options.width)
    poke(stack, fields + OPEN, peek(stack, parent + words + OPEN) - covered)
    poke(stack, fields + DEPTH, depth + 1)
    if options.path_length:
        poke(stack, fields + TALLIES + len(options.least) + depth, option)
    if len(options.least):
        _count_tallies(options, table, child, option)
    if peek(options.units, units) >= options.first_tally:  # no item of its own has struck it
        strike(stack, child, number)


@inline
def strike(stack: Words, record: int, number: int) -> None:
    """Clear one option's bit."""
    word = record + (number >> 6)
    poke(stack, word, peek(stack, word) & ~(1 << (number & 63)))


@inline
def assess(options: Options, table: Table, record: int) -> tuple[int, int]:
    """Return the item in need that has the fewest options, and how many; none is a dead end.

    ANY means that the node is a solution, which any option still alive extends to another.
    """
    stack, words, slot_bits = table.stack, table.words, options.slot_bits
    # A key is (count - 1, slot). Covered items count 0, so their keys wrap round to the top.
    slots = lane_numbers() + spread(-1 << slot_bits)
    best, with_options = spread(-1), 0
    for vector in range(table.vectors):
        counts = spread(0)
        for block in range(0, words, LANES):
            for word in range(LANES):
                column = load(table.columns, (vector * words + block + word) * LANES)
                counts = counts + popcounts(column & spread(peek(stack, record + block + word)))
        with_options += popcount(nonzero(counts))
        best = lesser32(best, (counts << spread(slot_bits)) + slots)
        slots = slots + spread(LANES)
    key, open_items = least32(best), peek(stack, record + words + OPEN)
    item = peek(table.item_of_slot, key & ((1 << slot_bits) - 1))
    fewest = either(with_options == open_items, (key >> slot_bits) + 1, 0)
    if open_items == 0:
        item, fewest = options.any_item, MANY
    for tally in range(len(options.least)):
        if peek(stack, record + words + TALLIES + tally) < peek(options.least, tally):
            count = count_options(table, record, options.first_tally + tally)
            item = either(count < fewest, options.first_tally + tally, item)
            fewest = min(count, fewest)
    if item == options.any_item:
        fewest = count_options(table, record, item)
    return item, fewest


@inline
def count_options(table: Table, record: int, item: int) -> int:
    counts = spread(0)
    for word in range(0, table.words, LANES):
        row = load(table.rows, item * table.words + word)
        counts = counts + popcounts(row & load(table.stack, record + word))
    return int(total(counts))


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
    root = pack(options, levels, int64(0), count)
    table = table_at(levels, int64(0), levels.fields[0, WORDS])
    for field in range(options.extra):
        poke(table.stack, root + table.words + field, 0)
    poke(table.stack, root + table.words + OPEN, options.exact_count)
    item, left = assess(options, table, root)
    set_branching(table, root, item, left)
    levels.status[LEVEL] = 0 if left else -1
    return root, 1 if item == options.any_item else 0


@helper
def pack(options: Options, levels: Levels, level: int, count: int) -> int:
    """Make a level's table from its first `count` options. Return its root, with all alive."""
    words = max((count + VECTOR_BITS - 1) // VECTOR_BITS, 1) * LANES
    table = table_at(levels, level, words)
    rows = table.rows
    for word in range(0, options.any_item * words, LANES):
        store(rows, word, spread(0))
    # Going across the words, and not along them, no write waits for the one before.
    for shift in range(64):
        for word in range((count - shift + 63) >> 6):
            option = peek(table.option_of_bit, word * 64 + shift)
            units = option * (options.width + 1)
            for unit in range(UNROLLED):
                _set_bit(rows, peek(options.units, units + unit) * words + word, shift)
            for unit in range(UNROLLED, options.width):
                _set_bit(rows, peek(options.units, units + unit) * words + word, shift)
    for number in range(count if len(options.least) else 0):
        option = peek(table.option_of_bit, number)
        for entry in range(
            peek(options.tally_starts, option), peek(options.tally_starts, option + 1)
        ):
            item = options.first_tally + peek(options.tallies, entry)
            _set_bit(rows, item * words + (number >> 6), number & 63)

    root = BATCH * (words + options.extra)
    for word in range(words):
        left = count - 64 * word
        everything = -1 if left >= 64 else (1 << max(left, 0)) - 1
        poke(rows, (options.any_item - 1) * words + word, 0)  # NONE, which the padding has filled
        poke(rows, options.any_item * words + word, everything)
        poke(table.stack, root + word, everything)
    levels.fields[level, VECTORS] = _fill_columns(options, table)
    levels.fields[level, WORDS], levels.fields[level, WAITING] = words, 0
    levels.fields[level, TOP] = root + words + options.extra
    return root


@inline
def _set_bit(words: Words, word: int, shift: int) -> None:
    poke(words, word, peek(words, word) | 1 << shift)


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


@inline
def _first_option(table: Table, record: int, item: int) -> int:
    row, first = item * table.words, 0
    for word in range(table.words - LANES, -1, -LANES):
        lanes = nonzero(load(table.stack, record + word) & load(table.rows, row + word))
        first = either(lanes != 0, word + trailing_zeros(lanes), first)
    bits = peek(table.stack, record + first) & peek(table.rows, row + first)
    return int(first * 64 + trailing_zeros(bits))


@inline
def _count_tallies(options: Options, table: Table, record: int, option: int) -> None:
    stack, words = table.stack, table.words
    for entry in range(peek(options.tally_starts, option), peek(options.tally_starts, option + 1)):
        tally = peek(options.tallies, entry)
        used = peek(stack, record + words + TALLIES + tally) + peek(options.amounts, entry)
        poke(stack, record + words + TALLIES + tally, used)
        if used > peek(options.most, tally):
            poke(stack, record + words + OPEN, -1)  # which `assess` takes for a dead end
        elif used == peek(options.most, tally):
            for word in range(0, words, LANES):
                row = load(table.rows, (options.first_tally + tally) * words + word)
                store(stack, record + word, without(load(stack, record + word), row))


@inline
def set_branching(table: Table, record: int, item: int, left: int) -> None:
    poke(table.stack, record + table.words + ITEM, item)
    poke(table.stack, record + table.words + LEFT, left)
