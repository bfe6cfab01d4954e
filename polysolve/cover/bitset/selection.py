"""For other kernels: many short searches of one matrix, each among some of its options.

A kernel calls `prepare` once. Then, for each search, it writes options into `searcher.listed`
and calls `search`. To find which options to write, it can narrow down a *selection*.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.compiled.bits import int64, peek, poke
from polysolve.compiled.jit import helper, inline, pasted
from polysolve.compiled.lanes import LANES, load, store, without
from polysolve.cover.bitset.layout import (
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
from polysolve.cover.bitset.nodes import Table, copy, count_options, strike, table_at
from polysolve.cover.bitset.packing import list_options, pack
from polysolve.cover.bitset.search import advance
from polysolve.cover.problem import Matrix
from polysolve.cover.search import Solutions

GO_ON = -1  # in place of a number of listed options


class Searcher(NamedTuple):
    """Only the first two fields are for the caller."""

    listed: NDArray[np.int32]  # the options of the next search, which tries them in this order
    found: Solutions  # the solutions of the last call
    options: Options
    levels: Levels


class Selection(NamedTuple):
    """A table of the options that can be selected. Its first record is the selection."""

    levels: Levels
    size: int


def searchers_for(
    matrix: Matrix, depth: int, order: NDArray[np.intp]
) -> tuple[Searcher, Searcher, Selection]:
    """Return two searchers, of which one can pause while the other works, and a selection.

    It selects among the options of `order`, and lists them so.
    """
    options, found = renumber(matrix, depth), np.empty((BATCH, depth), np.int32)
    first, second, whole = (levels_for(options, depth) for _ in range(3))
    whole.option_of_bit[0, : len(order)] = order
    return (
        Searcher(first.option_of_bit[0], found, options, first),
        Searcher(second.option_of_bit[0], found, options, second),
        Selection(whole, len(order)),
    )


@pasted
def prepare(options: Options, selection: Selection) -> None:
    pack(options, selection.levels, int64(0), selection.size)


@pasted
def search(searcher: Searcher, count: int, batch: int, budget: int) -> tuple[int, int]:
    """Search the first `count` listed options, or GO_ON, until a pass has found solutions.

    Return how many it found, and its steps.
    """
    searcher.levels.status[KEPT] = 0
    return advance(searcher.options, searcher.levels, searcher.found, count, batch, budget)


@inline
def has_ended(searcher: Searcher) -> bool:
    return bool(searcher.levels.status[LEVEL] < 0)


@helper
def abandon(options: Options, levels: Levels, option: int) -> None:
    """Have a paused search give up all solutions with an option."""
    for level in range(levels.status[LEVEL] + 1):
        fields = levels.fields[level]
        table, bit = table_at(levels, level, fields[WORDS]), 0
        while bit < 64 * table.words and table.option_of_bit[bit] != option:
            bit += 1
        for start, field in ((0, WAITING), (BATCH * (table.words + options.extra), TOP)):
            fields[field] = _sift(options, table, start, fields[field], option, bit)


@inline
def _sift(options: Options, table: Table, start: int, end: int, option: int, bit: int) -> int:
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


@inline
def select_all(options: Options, selection: Selection) -> None:
    whole, words = selection.levels, selection.levels.fields[0, WORDS]
    copy(whole.rows[0], options.any_item * words, whole.stacks[0], int64(0), words)


@inline
def deselect_rivals(options: Options, selection: Selection, option: int) -> None:
    """Deselect an option, and all that share with it an item that has room for only one."""
    whole = selection.levels
    selected, rows, words = whole.stacks[0], whole.rows[0], whole.fields[0, WORDS]
    for unit in range(options.width):
        row = options.units[option * (options.width + 1) + unit] * words
        for word in range(0, words, LANES):
            store(selected, word, without(load(selected, word), load(rows, row + word)))


@inline
def list_selected(selection: Selection, listed: NDArray[np.int32], start: int) -> int:
    """List the selection from place `start` on, and return where the list ends."""
    table = table_at(selection.levels, int64(0), selection.levels.fields[0, WORDS])
    return start + list_options(table, int64(0), listed[start:])
