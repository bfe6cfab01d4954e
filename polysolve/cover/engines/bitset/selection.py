"""For other kernels: many short searches of one matrix, each among some of its options.

There are two *searchers*, so that one can pause while the other works. A kernel calls `prepare`
once. Then, for each search, it writes some options into a searcher's row of `listed`, has
`select` add those that fit with them, and calls `search`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.engines.bitset.layout import (
    BATCH,
    DEPTH,
    ITEM,
    KEPT,
    LEFT,
    LEVEL,
    TALLIES,
    TOP,
    WAITING,
    WORDS,
    Levels,
    Options,
    levels_for,
    renumber,
)
from polysolve.cover.engines.bitset.nodes import Table, copy, count_options, strike, table_at
from polysolve.cover.engines.bitset.packing import list_options, pack
from polysolve.cover.engines.bitset.search import advance
from polysolve.cover.problem import Matrix
from polysolve.cover.search import Solutions
from polysolve.native.bits import int64, peek, poke
from polysolve.native.jit import helper, inline
from polysolve.native.lanes import LANES, load, store, without
from polysolve.native.signatures import RowsOf

FIRST, SECOND, SELECTOR = range(3)  # the selection is the first record of the last one's table
GO_ON = -1  # in place of a number of listed options


class Searchers(NamedTuple):
    """The state of both searchers. Only the first two fields are for the caller."""

    # By searcher: the options of its next search, to be tried in order.
    listed: RowsOf[NDArray[np.int32]]
    found: Solutions  # by the last call of `search`
    options: Options
    levels: RowsOf[Levels]  # with one more axis, for the searcher; fewer arrays compile sooner
    spans: RowsOf[NDArray[np.int64]]


def searchers_for(matrix: Matrix, depth: int, spans: NDArray[np.int64]) -> Searchers:
    """Make searchers that select among `spans`, rows of a first option and an end, in order."""
    options = renumber(matrix, depth)
    found = np.empty((BATCH, depth), np.int32)
    levels = levels_for(options, depth, SELECTOR + 1)
    return Searchers(levels.option_of_bit.reshape(SELECTOR + 1, -1), found, options, levels, spans)


@inline
def prepare(searchers: Searchers) -> None:
    listed, count = searchers.listed[SELECTOR], 0
    for span in range(len(searchers.spans)):
        for option in range(searchers.spans[span, 0], searchers.spans[span, 1]):
            listed[count], count = option, count + 1
    pack(searchers.options, _levels(searchers, SELECTOR), 0, int64(count))


@inline
def search(
    searchers: Searchers, which: int, count: int, batch: int, budget: int
) -> tuple[int, int]:
    """Search the first `count` listed options, or GO_ON, until a pass has found solutions.

    Return how many it found, and its steps.
    """
    levels = _levels(searchers, which)
    levels.status[KEPT] = 0
    return advance(searchers.options, levels, searchers.found, count, batch, budget)


@inline
def has_ended(searchers: Searchers, which: int) -> bool:
    return bool(searchers.levels.status[which, LEVEL] < 0)


@helper
def abandon(searchers: Searchers, which: int, option: int) -> None:
    """Have a paused search give up all solutions with an option."""
    options, levels = searchers.options, _levels(searchers, which)
    for level in range(levels.status[LEVEL] + 1):
        fields = levels.fields[level]
        table, bit = table_at(levels, level, fields[WORDS]), 0
        while bit < 64 * table.words and table.option_of_bit[bit] != option:
            bit += 1
        for field in range(TOP, WAITING + 1):
            start = BATCH * (table.words + options.extra) if field == TOP else 0
            fields[field] = _ban(options, table, start, fields[field], option, bit)


@helper
def select(searchers: Searchers, listed: NDArray[np.int32], chosen: int, end: int) -> int:
    """List from `end` on the options that could join those listed from `chosen` to there.

    They share with them no item that has room for only one. Return where the list then ends.
    """
    options, levels = searchers.options, _levels(searchers, SELECTOR)
    table = table_at(levels, 0, levels.fields[0, WORDS])
    for word in range(0, table.words, LANES):
        selected = load(table.rows, options.any_item * table.words + word)
        for place in range(chosen, end):
            units = peek(listed, place) * (options.width + 1)
            for unit in range(units, units + options.width):
                row = peek(options.units, unit) * table.words
                selected = without(selected, load(table.rows, row + word))
        store(table.stack, word, selected)
    return end + list_options(table, 0, listed[end:])


@inline
def _levels(searchers: Searchers, which: int) -> Levels:
    every = searchers.levels
    return Levels(
        every.rows[which],
        every.columns[which],
        every.item_of_slot[which],
        every.option_of_bit[which],
        every.stacks[which],
        every.squares[which],
        every.fields[which],
        every.status[which],
        every.spare_records,
    )


@inline
def _ban(options: Options, table: Table, start: int, end: int, option: int, bit: int) -> int:
    """Strike an option from some records, drop those that it leaves idle, and return their end."""
    stack, size, kept = table.stack, table.words + options.extra, start
    for record in range(start, end, size):
        if bit < 64 * table.words:
            strike(stack, record, bit)
        fields = record + table.words
        left = count_options(table, record, peek(stack, fields + ITEM))
        for step in range(peek(stack, fields + DEPTH)):
            left *= peek(stack, fields + TALLIES + len(options.least) + step) != option
        poke(stack, fields + LEFT, left)
        copy(stack, record, stack, kept, size)
        kept += size if left else 0
    return kept
