"""The data of a row-bitset search.

A node of the search tree is a *record* of words that holds all there is to know about it, so
nothing is ever undone. It begins with one bit for each option that is still alive, and goes on:

    ITEM     the item to branch on
    LEFT     how many of that item's options have yet to be tried
    OPEN     how many exact items are not yet covered
    DEPTH    how many options are chosen
    TALLIES  how often each tallied item is covered, and then, if solutions are kept, the path

The bits refer to a *table*, which has each item's options twice: as a *row* of consecutive
words, and word-major in `columns`, where one vector holds the same word of eight exact items.
When few options are left alive they are packed into a smaller table, one *level* down.

Items are renumbered: exact ones, optional ones, tallied ones, then NONE, whose row is empty,
and ANY, whose row is full.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.errors import Unsuited
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import greatest_depth
from polysolve.native.bits import peek, poke
from polysolve.native.jit import kernel
from polysolve.native.lanes import LANES, Words, aligned_words, whole_vectors
from polysolve.native.signatures import RowsOf

ITEM, LEFT, OPEN, DEPTH, TALLIES = range(5)  # a record's fields
WORDS, VECTORS, TOP, WAITING = range(4)  # a level's fields
LEVEL, KEPT = range(2)  # the search's fields

BATCH = 16  # records in a pass; more would only crowd the first-level cache
UNROLLED = 6  # items of an option that are handled without a loop
VECTOR_BITS = 64 * LANES


class Options(NamedTuple):
    """The matrix, with its items renumbered."""

    # By option, `width` + 1 numbers: its exact and optional items, padded with NONE, and then
    # how many are exact. They are small, so that the first-level cache holds them.
    units: NDArray[np.int16]
    width: int
    members: RowsOf[Words]  # by chunk of 64 items, and option: a bit for each of its items
    tally_starts: NDArray[np.int64]  # by option
    tallies: NDArray[np.int32]  # tallied items, counted from the first
    amounts: NDArray[np.int32]  # beside `tallies`
    least: NDArray[np.int64]  # by tally
    most: NDArray[np.int64]  # by tally
    exact_count: int
    first_tally: int
    any_item: int
    slot_bits: int  # enough to number the exact items
    extra: int  # the words of a record after its bits
    path_length: int


class Levels(NamedTuple):
    """The tables and their stacks of records. Each array has a row for each level."""

    rows: RowsOf[Words]
    columns: RowsOf[Words]
    item_of_slot: RowsOf[NDArray[np.int32]]  # which item each lane of `columns` stands for
    option_of_bit: RowsOf[NDArray[np.int32]]
    stacks: RowsOf[Words]  # BATCH records that wait to be packed, and then the stack
    squares: Words  # scratch, for packing
    fields: RowsOf[NDArray[np.int64]]  # WORDS, VECTORS, and the ends of the two: TOP and WAITING
    status: NDArray[np.int64]  # LEVEL (-1 when done) and KEPT
    spare_records: int  # how high a stack may grow before passes shrink to one record


def fits_in_bitsets(matrix: Matrix) -> bool:
    """Say whether the tables stay within about half a gigabyte, and the numbers in their types."""
    options, items = matrix.option_count, matrix.item_count
    longest = items if options * items < 2**27 else int(np.diff(matrix.starts).max(initial=0))
    return items < 2**15 - 2 and max(items * _words(options), options * longest // 8) < 2**24


def lay_out(matrix: Matrix, paths: bool) -> tuple[Options, Levels]:
    """Make the arrays of one search, whose top level lists all options in their order."""
    depth = greatest_depth(matrix)
    options = renumber(matrix, depth if paths else 0)
    levels = levels_for(options, depth)
    levels.option_of_bit[0] = np.arange(levels.option_of_bit.shape[1])
    return options, levels


def levels_for(options: Options, depth: int, *searches: int) -> Levels:
    """Allocate the levels. Given a number of searches, each array has a first axis for those."""
    words = _words(options.members.shape[1] - 1)
    count, spare = (words // LANES).bit_length(), BATCH * min(depth + 1, 32)
    shape, status = (*searches, count), np.zeros((*searches, 2), np.int64)
    rows, columns, stacks = aligned_words(
        shape,
        (options.any_item + LANES) * words,  # packing writes in eights
        whole_vectors(options.exact_count) * words,
        (3 * BATCH + spare + depth + 2) * (words + options.extra),
    )
    status[..., LEVEL] = -1
    return Levels(
        rows=rows,
        columns=columns,
        item_of_slot=np.zeros((*shape, 1 << options.slot_bits), np.int32),
        option_of_bit=np.empty((*shape, 64 * words), np.int32),
        stacks=stacks,
        squares=aligned_words(searches, 64 * LANES)[0],
        fields=np.zeros((*shape, 4), np.int64),
        status=status,
        spare_records=spare,
    )


def record_size(options: Options, levels: Levels) -> int:
    """Return the words of a record at the top level."""
    return int(levels.option_of_bit.shape[1]) // 64 + options.extra


def _words(option_count: int) -> int:
    return max(-(-option_count // VECTOR_BITS), 1) * LANES


def renumber(matrix: Matrix, path_length: int) -> Options:
    if not fits_in_bitsets(matrix):
        raise Unsuited("this is too large for the bitset engine; use auto or dlx")
    option_count, item_count = matrix.option_count, matrix.item_count
    numbers, bounds = np.empty(item_count, np.int64), np.empty((2, item_count), np.int64)
    exact_count, first_tally, width, tally_entries = _measure(matrix, numbers, bounds)
    options = Options(
        members=np.zeros(((item_count + 64) // 64, option_count + 1), np.uint64),
        units=np.empty(option_count * (width + 1), np.int16),
        width=width,
        tally_starts=np.zeros(option_count + 1, np.int64),
        tallies=np.empty(tally_entries, np.int32),
        amounts=np.empty(tally_entries, np.int32),
        least=bounds[0, first_tally:],
        most=bounds[1, first_tally:],
        exact_count=exact_count,
        first_tally=first_tally,
        any_item=item_count + 1,
        slot_bits=whole_vectors(exact_count).bit_length(),
        extra=whole_vectors(TALLIES + item_count - first_tally + path_length),
        path_length=path_length,
    )
    _fill(matrix, numbers, options)
    return options


@kernel
def _measure(
    matrix: Matrix, numbers: NDArray[np.int64], bounds: RowsOf[NDArray[np.int64]]
) -> tuple[int, int, int, int]:
    """Number the items afresh, and sort their bounds so.

    Return where the optional and the tallied ones begin, the most untallied items of an option,
    and the tallied ones of all together.
    """
    number = first_optional = first_tally = 0
    for kind in range(3):  # exact, optional, tallied
        first_optional, first_tally = first_tally, number
        for item in range(len(numbers)):
            least, most = matrix.least[item], matrix.most[item]
            if kind == (2 if most != 1 else 0 if least == 1 else 1):
                numbers[item], bounds[0, number], bounds[1, number] = number, least, most
                number += 1
    width, tally_entries = UNROLLED, 0
    for option in range(len(matrix.starts) - 1):
        start, end, tallies = peek(matrix.starts, option), peek(matrix.starts, option + 1), 0
        while first_tally < number and start < end:
            tallies += peek(numbers, peek(matrix.items, start)) >= first_tally
            start += 1
        width = max(width, end - peek(matrix.starts, option) - tallies)
        tally_entries += tallies
    return first_optional, first_tally, width, tally_entries


@kernel
def _fill(matrix: Matrix, numbers: NDArray[np.int64], options: Options) -> None:
    units, members, columns, tally = options.units, options.members, len(matrix.starts), 0
    for unit in range(len(units)):
        units[unit] = len(numbers)
    for option in range(columns - 1):
        unit, exact = option * (options.width + 1), 0
        entry, end = peek(matrix.starts, option), peek(matrix.starts, option + 1)
        while entry < end:  # too short a loop to be worth vectorising
            item = peek(numbers, peek(matrix.items, entry))
            word = (item >> 6) * columns + option
            poke(members, word, peek(members, word) | 1 << (item & 63))
            exact += item < options.exact_count
            if item < options.first_tally:
                units[np.uint64(unit)], unit = item, unit + 1
            else:
                options.tallies[tally] = item - options.first_tally
                options.amounts[tally] = matrix.amounts[entry]
                tally += 1
            entry += 1
        units[np.uint64(option * (options.width + 1) + options.width)] = exact
        poke(options.tally_starts, option + 1, tally)
