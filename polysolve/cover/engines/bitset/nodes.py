"""The two things done to a node: make its next child, and assess it.

Neither has a branch that depends on the node, so the processor overlaps the work on
several. Records are named by their place in the table's stack.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.engines.bitset.layout import (
    DEPTH,
    ITEM,
    LEFT,
    OPEN,
    TALLIES,
    UNROLLED,
    VECTORS,
    Levels,
    Options,
)
from polysolve.native.bits import either, peek, poke, popcount, trailing_zeros
from polysolve.native.jit import inline
from polysolve.native.lanes import (
    LANES,
    Words,
    lane_numbers,
    least32,
    lesser32,
    load,
    nonzero,
    one_lane,
    popcounts,
    spread,
    store,
    total,
    without,
)

NO_BIT = -1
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
    """Return an item in need with about the fewest options, and how many; none is a dead end.

    ANY means that the node is a solution, which any option still alive extends to another.
    """
    stack, words, slot_bits = table.stack, table.words, options.slot_bits
    # A key is (count - 1, slot). Covered items count 0, so their keys wrap round to the top.
    slots = lane_numbers() + spread(-1 << slot_bits)
    best, with_options = spread(-1), 0
    for vector in range(table.vectors):
        counts = spread(0)
        for block in range(0, words, LANES):
            # Eight words are folded into one before counting. That may miss an option, which
            # costs a few nodes, but never misses them all, and it saves most of the work.
            folded = spread(0)
            for word in range(LANES):
                column = load(table.columns, (vector * words + block + word) * LANES)
                folded = folded | column & spread(peek(stack, record + block + word))
            counts = counts + popcounts(folded)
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
    return item, either(fewest > 0, count_options(table, record, item), 0)


@inline
def count_options(table: Table, record: int, item: int) -> int:
    counts = spread(0)
    for word in range(0, table.words, LANES):
        row = load(table.rows, item * table.words + word)
        counts = counts + popcounts(row & load(table.stack, record + word))
    return int(total(counts))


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
def rewrite(
    options: Options, table: Table, record: int, place: int, item: int, left: int, struck: int
) -> None:
    """Write a record to a new place, with its branching set and the bit `struck`, if any, clear.

    Bits go as vectors and fields as words, the way they were written. A load that spans several
    recent stores would stall until all the work before it is done.
    """
    stack, words = table.stack, table.words
    open_items, depth = peek(stack, record + words + OPEN), peek(stack, record + words + DEPTH)
    for word in range(0, words, LANES):
        bit = one_lane((struck >> 6) - word, 1 << (struck & 63))
        store(stack, place + word, without(load(stack, record + word), bit))
    if options.path_length or len(options.least):
        copy(stack, record + words, stack, place + words, options.extra)
    poke(stack, place + words + ITEM, item)
    poke(stack, place + words + LEFT, left)
    poke(stack, place + words + OPEN, open_items)
    poke(stack, place + words + DEPTH, depth)
