"""The exact cover problem, as plain arrays.

An *item* is a thing to cover, with bounds on how often. An *option* is a set of items. A
*solution* is a set of options that covers every item within its bounds. An item is *exact* if
its bounds are (1, 1), *optional* if they are (0, 1), and *tallied* otherwise.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polysolve.base.arrays import entries_of, joined, starts_of
from polysolve.base.deadline import AT_ONCE, check_time, parts_of
from polysolve.base.errors import WrongAnswer

UNBOUNDED = 2**31 - 1


class Matrix(NamedTuple):
    """What the engines see. Option o covers items[starts[o] : starts[o + 1]]."""

    starts: NDArray[np.int64]
    items: NDArray[np.int32]
    amounts: NDArray[np.int32]  # beside `items`: 1, except where an option stands for several
    least: NDArray[np.int64]  # by item
    most: NDArray[np.int64]  # by item

    @property
    def option_count(self) -> int:
        return len(self.starts) - 1

    @property
    def item_count(self) -> int:
        return len(self.least)

    def exact(self) -> NDArray[np.bool_]:
        """Mark the items that must be covered exactly once."""
        exact: NDArray[np.bool_] = (self.least == 1) & (self.most == 1)
        return exact

    def lengths(self) -> NDArray[np.int64]:
        return self.starts[1:] - self.starts[:-1]

    def owners(self) -> NDArray[np.intp]:
        """Return the option that each entry of `items` belongs to."""
        return np.arange(self.option_count).repeat(self.lengths())

    def parts(self) -> Iterator[tuple[slice, "Matrix"]]:
        """Yield runs of options as matrices, each so small that NumPy is done in a moment."""
        if len(self.items) <= AT_ONCE:
            yield slice(0, self.option_count), self
            return
        firsts = self.starts.searchsorted(np.arange(0, len(self.items), AT_ONCE)).tolist()
        for first, end in pairwise(dict.fromkeys([*firsts, self.option_count])):
            check_time()
            span = slice(self.starts[first], self.starts[end])
            starts = self.starts[first : end + 1] - span.start
            part = self._replace(starts=starts, items=self.items[span], amounts=self.amounts[span])
            yield slice(first, end), part

    def option_sums(self, by_item: NDArray[Any]) -> NDArray[np.int64]:
        """Add up, for each option, the values of its items."""
        return joined([part.entry_sums(by_item.take(part.items)) for _, part in self.parts()])

    def entry_sums(self, by_entry: NDArray[Any]) -> NDArray[np.int64]:
        """Add up, for each option, values that stand beside `items`."""
        totals = starts_of(by_entry).take(self.starts)
        return totals[1:] - totals[:-1]

    def item_sums(self, by_option: NDArray[Any]) -> NDArray[np.float64]:
        """Add up, for each item, the values of its options, times their amounts."""
        sums = np.zeros(self.item_count)
        for options, part in self.parts():
            values = by_option[options].repeat(part.lengths()) * part.amounts
            sums += np.bincount(part.items, values, self.item_count)
        return sums

    def options_of(self, item: int) -> NDArray[np.intp]:
        entries = [
            self.starts[o.start] + (part.items == item).nonzero()[0] for o, part in self.parts()
        ]
        return self.starts.searchsorted(joined(entries), "right") - 1

    def take(self, options: NDArray[np.intp]) -> "Matrix":
        """Keep only the given options, in the given order."""
        starts = starts_of(self.starts[options + 1] - self.starts[options])
        items, amounts = np.empty((2, starts[-1]), np.int32)
        for part in parts_of(len(options), len(self.items) // (self.option_count + 1)):
            entries = entries_of(self.starts, options[part])
            span = slice(starts[part.start], starts[part.stop])
            items[span], amounts[span] = self.items[entries], self.amounts[entries]
        return Matrix(starts, items, amounts, self.least, self.most)

    def coverage(self, options: Sequence[int] | NDArray[np.intp]) -> NDArray[np.int64]:
        """Return how often the given options cover each item."""
        if not len(options):
            return np.zeros(self.item_count, np.int64)
        entries = entries_of(self.starts, np.asarray(options, np.intp))
        sums = np.bincount(self.items[entries], self.amounts[entries], self.item_count)
        return sums.astype(np.int64)


def matrix_of(lengths: ArrayLike, items: ArrayLike, least: ArrayLike, most: ArrayLike) -> Matrix:
    """Make a matrix from its options' lengths and their items, one after another."""
    entries = np.asarray(items, np.int32)
    least, most = np.array(least, np.int64), np.array(most, np.int64)
    return Matrix(starts_of(lengths), entries, np.ones_like(entries), least, most)


def with_tally(matrix: Matrix, counted: NDArray[Any], least: int, most: int = UNBOUNDED) -> Matrix:
    """Add an item that bounds how many of the options `counted` a solution has."""
    ends = matrix.starts[1:][counted]
    return Matrix(
        starts_of(matrix.lengths() + counted),
        np.insert(matrix.items, ends, matrix.item_count),
        np.insert(matrix.amounts, ends, 1),
        np.append(matrix.least, least),
        np.append(matrix.most, most),
    )


def check_cover(matrix: Matrix, options: Sequence[int]) -> None:
    """Raise WrongAnswer unless the options are a solution."""
    covered = matrix.coverage(options)
    wrong = np.flatnonzero((covered < matrix.least) | (covered > matrix.most))
    if len(wrong):
        raise WrongAnswer(f"item {wrong[0]} is covered {covered[wrong[0]]} times")
    if len(set(options)) < len(options):
        raise WrongAnswer("an option is used twice")


def are_covers(matrix: Matrix, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Mark the rows of options, padded with -1, that cover each item within its bounds."""
    chosen = matrix.take(rows[rows >= 0])
    row, _ = np.nonzero(rows >= 0)
    places = row[chosen.owners()] * matrix.item_count + chosen.items
    covered = np.bincount(places, minlength=len(rows) * matrix.item_count)
    covered = covered.reshape(len(rows), matrix.item_count)
    return np.asarray(((matrix.least <= covered) & (covered <= matrix.most)).all(axis=1))


def check_covers(matrix: Matrix, rows: NDArray[np.intp]) -> None:
    """Do as `check_cover` does, for many solutions at once."""
    rows = np.sort(rows)
    repeats = ((rows[:, 1:] == rows[:, :-1]) & (rows[:, 1:] >= 0)).any(axis=1)
    for row in rows[repeats | ~are_covers(matrix, rows)]:
        check_cover(matrix, row[row >= 0].tolist())
