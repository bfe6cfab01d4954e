"""The exact cover problem as users give it, with items of any kind."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polysolve.base.errors import InputError, quoted
from polysolve.cover.problem import UNBOUNDED, Matrix, matrix_of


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
    """Return a cover's matrix, as kernels take it. One from another process may be read-only."""
    return Matrix._make(np.require(each, requirements=["W", "E"]) for each in cover._matrix)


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
