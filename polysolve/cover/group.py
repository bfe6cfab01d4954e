"""The symmetries of a matrix: how to search one solution of each orbit, and still count all.

A *pivot* is an exact item. The symmetries that fix it shuffle its options in orbits, and every
option of an orbit is in equally many solutions. So all but one of each orbit can be banned, if
the solutions that remain are weighted by the orbit's size.
"""

from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import starts_of
from polysolve.base.deadline import check_time
from polysolve.cover.problem import UNBOUNDED, Matrix

Mask = NDArray[np.bool_]


class SymmetryGroup(NamedTuple):
    """A row for each symmetry, the identity first: what each option and each item becomes."""

    options: NDArray[np.intp]
    items: NDArray[np.intp]

    @property
    def size(self) -> int:
        return len(self.options)

    def only(self, members: Mask) -> "SymmetryGroup":
        return SymmetryGroup(self.options[members], self.items[members])


class Part(NamedTuple):
    """Some options, each of whose solutions stands for `weight` solutions of the whole."""

    weight: int
    alive: Mask


def no_symmetry(matrix: Matrix) -> SymmetryGroup:
    return SymmetryGroup(np.arange(matrix.option_count)[None], np.arange(matrix.item_count)[None])


class SymmetryBreaker:
    """Bans options by symmetry. Of each orbit it keeps the one that lies earliest in an `order`."""

    def __init__(self, matrix: Matrix, group: SymmetryGroup, order: NDArray[np.intp]) -> None:
        self._matrix, self._group, self._order = matrix, group, order

    def pivots(self, alive: Mask, used: int | None = None) -> list[int]:
        """List the pivots worth a trial, the likeliest first: those that leave few options."""
        matrix, group = self._matrix, self._group
        if group.size == 1:
            return []
        fixed_by = (group.items == group.items[0]).sum(axis=0)
        orbit_share = alive * (group.options == group.options[0]).sum(axis=0)
        orbits = matrix.item_sums(orbit_share) / fixed_by
        usable = matrix.exact() & (fixed_by > 1) & (group.items.min(axis=0) == group.items[0])
        ranked = [int(i) for i in np.lexsort((orbits, -fixed_by)) if usable[i] and i != used]
        best_of_each_size = {fixed_by[item]: item for item in reversed(ranked)}
        return list(dict.fromkeys([*ranked[:3], *reversed(best_of_each_size.values())]))

    def survivors(self, alive: Mask, pivot: int | None) -> Mask:
        """Mark the options that are left once the pivot has one of each orbit."""
        if pivot is None:
            return alive
        _, options, leading = self._orbits(alive, pivot)
        return _without(alive, options[~leading])

    def parts(self, alive: Mask, pivot: int | None, twice: bool) -> list[Part]:
        """Split the survivors by weight.

        Some symmetry remains where the pivot's option is symmetric itself; `twice` breaks that
        too, with a second pivot.
        """
        if pivot is None:
            return [Part(1, alive)]
        fixing, options, leading = self._orbits(alive, pivot)
        fixes = fixing.options[:, options] == options
        kinds = (1 << np.arange(fixing.size)) @ fixes if twice else fixes.sum(axis=0)
        parts, inner = [], copy(self)
        for kind in sorted(set(kinds[leading].tolist())):
            members = leading & (kinds == kind)
            part = _without(alive, options[~members])
            inner._group = fixing.only(fixes[:, members.argmax()])
            second = next(iter(inner.pivots(part, used=pivot)), None) if twice else None
            for weight, smaller in inner.parts(part, second, twice=False):
                parts.append(Part(weight * fixing.size // inner._group.size, smaller))
        return parts

    @cached_property
    def _lateness(self) -> NDArray[np.int64]:
        place = np.zeros(self._matrix.item_count, np.int64)
        place[self._order] = np.arange(len(self._order))
        return self._matrix.option_sums(place)

    def _orbits(self, alive: Mask, pivot: int) -> tuple[SymmetryGroup, NDArray[np.intp], Mask]:
        """Return the symmetries that fix the pivot, its options, and which lead their orbits."""
        fixing = self._group.only(self._group.items[:, pivot] == pivot)
        options = self._matrix.options_of(pivot)
        options = options[alive[options]]
        images = fixing.options[:, options]
        ranks = self._lateness[images] * self._matrix.option_count + images
        return fixing, options, ranks[0] == ranks.min(axis=0)


def conjugacy_classes(group: SymmetryGroup) -> list[tuple[int, int]]:
    """Return one symmetry of each class but the identity's, and the class's size.

    The symmetries of a class fix equally many solutions.
    """
    actions = np.hstack((group.items, group.items.shape[1] + group.options))
    # A few well-spread points tell the symmetries apart, and are quicker to follow than all.
    points: list[int] = []
    while len({tuple(row) for row in actions[:, points].tolist()}) < group.size:
        rows = [tuple(row) for row in actions[:, points].tolist()]
        second = next(number for number, row in enumerate(rows) if rows.index(row) != number)
        points.append(int((actions[rows.index(rows[second])] != actions[second]).argmax()))
    numbers = {tuple(row): number for number, row in enumerate(actions[:, points].tolist())}
    undone = np.array([(actions == point).argmax(axis=1) for point in points], np.intp).T
    classes, seen = [], {0}
    for number in range(group.size):
        if number not in seen:
            check_time()
            conjugates = np.take_along_axis(actions, actions[number][undone], axis=1)
            members = {numbers[tuple(row)] for row in conjugates.tolist()}
            classes.append((number, len(members)))
            seen |= members
    return classes


def may_fix_a_solution(matrix: Matrix, group: SymmetryGroup) -> Mask:
    """Mark the symmetries that, for each exact item that they fix, fix one of its options."""
    exact = matrix.exact()
    possible = np.ones(group.size, np.bool_)
    for number in range(1, group.size):
        check_time()
        needed = exact & (group.items[number] == group.items[0])
        if needed.any():
            fixed = (group.options[number] == group.options[0]).nonzero()[0]
            possible[number] = matrix.coverage(fixed)[needed].all()
    return possible


def quotient(
    matrix: Matrix, options: NDArray[np.intp], items: NDArray[np.intp], order: NDArray[np.intp]
) -> Matrix:
    """Return the matrix whose solutions are those that one symmetry carries to themselves.

    Such a solution is made of whole cycles of options, and covers the items of a cycle alike.
    So each cycle of options becomes an option, and only one item of a cycle keeps its bounds: the
    first in `order`, so that a sweep in that order still has a narrow front.
    """
    ranks = len(items) + np.arange(len(items))
    ranks[order] = np.arange(len(order))
    option_cycle = _least_in_cycle(options, np.arange(len(options)))
    first = _least_in_cycle(items, ranks) == ranks
    check_time()
    kept = first[matrix.items]
    leaders, numbers = np.unique(option_cycle, return_inverse=True)
    pairs = numbers[matrix.owners()[kept]] * matrix.item_count + matrix.items[kept]
    entries, amounts = np.unique(pairs, return_counts=True)
    owners, entry_items = np.divmod(entries, matrix.item_count)
    return Matrix(
        starts=starts_of(np.bincount(owners, minlength=len(leaders))),
        items=entry_items.astype(np.int32),
        amounts=amounts.astype(np.int32),
        least=np.where(first, matrix.least, 0),
        most=np.where(first, matrix.most, UNBOUNDED),
    )


def _least_in_cycle(permutation: NDArray[np.intp], values: NDArray[np.intp]) -> NDArray[np.intp]:
    least, image = values, permutation
    while (image != np.arange(len(permutation))).any():
        least, image = np.minimum(least, values[image]), permutation[image]
    return least


def _without(alive: Mask, options: NDArray[np.intp]) -> Mask:
    alive = alive.copy()
    alive[options] = False
    return alive
