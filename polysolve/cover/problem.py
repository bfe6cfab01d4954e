"""The exact cover problem, as plain arrays.

An *item* is a thing to cover, with bounds on how often. An *option* is a set of items. A
*solution* is a set of options that covers every item within its bounds. An item is *exact* if
its bounds are (1, 1), *optional* if they are (0, 1), and *tallied* otherwise.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polysolve.base.arrays import entries_of, joined, starts_of
from polysolve.base.deadline import AT_ONCE, check_time, parts_of
from polysolve.base.errors import InputError, WrongAnswer, quoted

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

    def parts(self) -> Iterator[tuple[slice, Matrix]]:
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

    def take(self, options: NDArray[np.intp]) -> Matrix:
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


@dataclass(frozen=True, init=False, repr=False, eq=False)
class ExactCover:
    """A choice among options, such that every item is covered within its bounds.

    Items are any hashable values. By default they are those that the options name, and each
    must be covered exactly once. `optional` items are covered at most once. `bounds` gives an
    item a number or a pair (least, most), where a most of None is no bound. A solution is a
    sorted tuple of option numbers, and uses an option at most once.

    >>> import polysolve as ps
    >>> ps.solve(ExactCover(["ab", "bc", "c", "cd"], optional="d", bounds={"c": 2}))
    (0, 2, 3)
    """

    items: tuple[Hashable, ...]
    _matrix: Matrix

    def __init__(
        self,
        options: Iterable[Iterable[Hashable]],
        *,
        items: Iterable[Hashable] | None = None,
        optional: Iterable[Hashable] = (),
        bounds: Mapping[Any, int | tuple[int, int | None]] | None = None,
    ) -> None:
        rows = [list(option) for option in options]
        limits = dict.fromkeys(optional, (0, 1))
        limits |= {item: _read_bounds(item, given) for item, given in (bounds or {}).items()}
        named = chain.from_iterable(rows) if items is None else items
        numbers = {item: number for number, item in enumerate(dict.fromkeys([*named, *limits]))}
        for number, row in enumerate(rows):
            _check_option(number, row, numbers)
        least, most = np.array([limits.get(item, (1, 1)) for item in numbers]).reshape(-1, 2).T
        entries = [numbers[item] for row in rows for item in row]
        object.__setattr__(self, "items", tuple(numbers))
        object.__setattr__(self, "_matrix", matrix_of(list(map(len, rows)), entries, least, most))

    def __repr__(self) -> str:
        return f"<ExactCover: {self._matrix.option_count} options, {len(self.items)} items>"

    @property
    def options(self) -> list[tuple[Hashable, ...]]:
        """The items of each option."""
        names = [self.items[item] for item in self._matrix.items.tolist()]
        starts = self._matrix.starts.tolist()
        return [tuple(names[start:end]) for start, end in pairwise(starts)]

    @property
    def bounds(self) -> list[tuple[int, int | None]]:
        """The least and most times that each item may be covered."""
        pairs = zip(self._matrix.least.tolist(), self._matrix.most.tolist(), strict=True)
        return [(least, None if most == UNBOUNDED else most) for least, most in pairs]

    def to_dense(self) -> NDArray[np.bool_]:
        """Return the matrix with a row for each option and a column for each item."""
        dense = np.zeros((self._matrix.option_count, len(self.items)), np.bool_)
        dense[self._matrix.owners(), self._matrix.items] = True
        return dense

    def to_sparse(self) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """Return (starts, columns): option o covers columns[starts[o] : starts[o + 1]]."""
        return self._matrix.starts.copy(), self._matrix.items.copy()


def wrap(matrix: Matrix, items: Iterable[Hashable]) -> ExactCover:
    cover = object.__new__(ExactCover)
    object.__setattr__(cover, "items", tuple(items))
    object.__setattr__(cover, "_matrix", matrix)
    return cover


def unwrap(cover: ExactCover) -> Matrix:
    return cover._matrix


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


def _read_bounds(item: Hashable, given: Any) -> tuple[int, int]:
    match (given, given) if isinstance(given, Integral) else given:
        case (Integral() as least, Integral() | None as most):
            pair = int(least), UNBOUNDED if most is None else int(most)
            if 0 <= pair[0] <= pair[1] <= UNBOUNDED:
                return pair
    raise InputError(
        f"item {quoted(item)}: bounds are a number or (least, most) with "
        f"0 <= least <= most <= {UNBOUNDED:,}, not {quoted(given)}"
    )


def _check_option(number: int, row: list[Hashable], known: Mapping[Hashable, int]) -> None:
    if not row:
        raise InputError(f"option {number} covers no item")
    seen = set()
    for item in row:
        if item not in known:
            raise InputError(f"option {number} names the unknown item {quoted(item)}")
        if item in seen:
            raise InputError(f"option {number} names the item {quoted(item)} twice")
        seen.add(item)
