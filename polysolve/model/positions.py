"""The positions of a promise: the sets of cells at which it says that the puzzle can be solved.

A position takes one cell from each list of `open`. Its cells stay open, or it has one cell, on
which the single cube lies. They are written in the order in which the lists first name them.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations, count
from math import comb, prod
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.errors import InputError
from polysolve.base.limits import MAX_OVERLAPPING, MAX_POSITION_ENTRIES, MAX_POSITIONS
from polysolve.geometry.cells import Cell, reading_order
from polysolve.model.opening import Cells
from polysolve.model.parts import Placement

if TYPE_CHECKING:
    from polysolve.model.puzzle import Puzzle


class Quota(NamedTuple):
    """A position has from `least` to `most` of these cells."""

    cells: frozenset[Cell]
    least: int
    most: int


def names_positions(puzzle: "Puzzle") -> bool:
    """Say whether a solution has to be at a position, as opposed to anywhere."""
    return puzzle.open is not None or bool(puzzle.skip)


def position_size(puzzle: "Puzzle") -> int:
    return len(puzzle.open) if isinstance(puzzle.open, tuple) else puzzle.open or 1


def free_cells(puzzle: "Puzzle") -> Cells:
    """Return the cells that no placed piece fills, sorted."""
    return _left_free(puzzle.target.cells, puzzle.placed)


@lru_cache(maxsize=8)  # every stage of solving asks
def _left_free(cells: frozenset[Cell], placed: tuple[Placement, ...]) -> Cells:
    return tuple(sorted(cells.difference(*(placement.cells for placement in placed))))


def open_lists(puzzle: "Puzzle") -> dict[Cells, int]:
    """Return the free cells of each different list, and how many of them a position takes."""
    if not isinstance(puzzle.open, tuple):
        cells, size = free_cells(puzzle), position_size(puzzle)
        if size > 1 and puzzle.target.labels:  # which are named as they are read
            cells = tuple(sorted(cells, key=reading_order))
        return {cells: size}
    taken = {cell for placement in puzzle.placed for cell in placement.cells}
    spelling: dict[frozenset[Cell], Cells] = {}
    lists = (tuple(cell for cell in listed if cell not in taken) for listed in puzzle.open)
    return Counter(spelling.setdefault(frozenset(listed), listed) for listed in lists)


def sites_of(lists: Collection[Cells]) -> Cells:
    """Return the cells that positions are made of, in the order that they are written."""
    return next(iter(lists)) if len(lists) == 1 else tuple(dict.fromkeys(chain(*lists)))


def only_position(puzzle: "Puzzle") -> Cells | None:
    """Return the position of a puzzle that names just one, as `--at` makes it do."""
    if not isinstance(puzzle.open, tuple) or any(len(listed) > 1 for listed in puzzle.open):
        return None
    cells = tuple(cell for (cell,) in puzzle.open)
    return cells if is_position(puzzle, cells) else None


def is_position(puzzle: "Puzzle", cells: Collection[Cell]) -> bool:
    return len(set(cells)) == len(cells) and any(positions_among(puzzle, set(cells), set(cells)))


def positions_among(puzzle: "Puzzle", cells: set[Cell], needed: set[Cell]) -> Iterator[set[Cell]]:
    """Yield, plainly and perhaps twice, the positions within `cells` that have all `needed`."""
    if len(needed) > (size := position_size(puzzle)):
        return
    cells = needed if len(needed) == size else cells
    choices = [([c for c in listed if c in cells], n) for listed, n in open_lists(puzzle).items()]
    unfinished = [iter([set[Cell]()])]
    while unfinished:
        if (chosen := next(unfinished[-1], None)) is None:
            unfinished.pop()
        elif len(unfinished) <= len(choices):
            listed, number = choices[len(unfinished) - 1]
            more = combinations([cell for cell in listed if cell not in chosen], number)
            unfinished.append(map(chosen.union, more))
        elif needed <= chosen and not any(map(chosen.issuperset, puzzle.skip)):
            yield chosen


def every_position(puzzle: "Puzzle") -> tuple[Cells, NDArray[np.int32]]:
    """Return the sites, and a sorted row of their numbers for each position. Rows are sorted."""
    lists, size = open_lists(puzzle), position_size(puzzle)
    sites = sites_of(lists)
    total = prod(comb(len(listed), number) for listed, number in lists.items())
    overlap = len(sites) < sum(map(len, lists))
    if total > (most := min(MAX_POSITIONS, MAX_POSITION_ENTRIES // size)):
        many = f"{total:,}" if total < 10**15 else f"over 10^{int(total.bit_length() * 0.301) - 1}"
        many = f"up to {many}" if overlap else many
        raise InputError(
            f"the promise has {many} positions, past the limit of {most:,}; "
            "open fewer cells, or fix one position with `at=`"
        )
    numbers = dict(zip(sites, count())) if size > 1 or puzzle.skip else {}
    if size == 1:
        rows = np.arange(total, dtype=np.int32).reshape(-1, 1)
    else:
        rows = _product([_subsets([numbers[c] for c in cells], n) for cells, n in lists.items()])
    if overlap:
        rows.sort(axis=1)
        rows = np.unique(rows[(rows[:, 1:] != rows[:, :-1]).all(axis=1)], axis=0)
    if puzzle.skip:
        rows = rows[~_skipped(rows, [[numbers.get(c, -1) for c in each] for each in puzzle.skip])]
    if not len(rows) and names_positions(puzzle):
        raise InputError(
            "the promise has no position: each is skipped, has a cell twice, or is under a "
            "placed piece"
        )
    return sites, rows


def quotas_of(puzzle: "Puzzle") -> list[Quota]:
    """Return bounds that a set of cells keeps just if it is a position.

    Where lists overlap, they are Hall's condition: any n lists hold at least n of its cells.
    """
    if not isinstance(puzzle.open, tuple) and not puzzle.skip:
        size = position_size(puzzle)
        return [Quota(frozenset(free_cells(puzzle)), size, size)]
    quotas = []
    for cluster in _overlapping(open_lists(puzzle)):
        if len(cluster) > MAX_OVERLAPPING:
            raise InputError(
                f"open: {len(cluster)} different lists overlap, past the limit of {MAX_OVERLAPPING}"
            )
        needs = {frozenset[Cell](): 0}
        for listed, number in cluster.items():
            for union, need in list(needs.items()):
                wider = union.union(listed)
                needs[wider] = max(needs.get(wider, 0), need + number)
        size = sum(cluster.values())
        quotas += [Quota(union, need, size) for union, need in needs.items() if need]
    sites = frozenset[Cell]().union(*(quota.cells for quota in quotas))
    skipped = dict.fromkeys(map(frozenset, puzzle.skip))
    quotas += [Quota(cells, 0, len(cells) - 1) for cells in skipped if cells <= sites]
    return list(dict.fromkeys(quotas))


def _overlapping(lists: dict[Cells, int]) -> list[dict[Cells, int]]:
    """Gather the lists that overlap, directly or through others."""
    clusters: list[tuple[set[Cell], dict[Cells, int]]] = []
    for listed, number in lists.items():
        cells, members, apart = set(listed), {listed: number}, []
        for cluster in clusters:
            if cells.isdisjoint(cluster[0]):
                apart.append(cluster)
            else:
                cells, members = cells | cluster[0], cluster[1] | members
        clusters = [*apart, (cells, members)]
    return [members for _, members in clusters]


def _subsets(listed: Sequence[int], size: int) -> NDArray[np.int32]:
    """Return a list's subsets of one size, sorted, by putting members before shorter ones."""
    members, rows = np.array(listed, np.int32), np.empty((1, 0), np.int32)
    for length in range(1, size + 1):
        firsts = range(size - length, len(listed) - length + 1)
        total = comb(max(len(listed) - firsts.start, 0), length)
        longer, end = np.empty((total, length), np.int32), 0
        for first in firsts:
            start = end
            end += comb(len(listed) - first - 1, length - 1)
            longer[start:end, 0] = members[first]
            longer[start:end, 1:] = rows[start - end :]
        rows = longer
    return rows


def _product(parts: Sequence[NDArray[np.int32]]) -> NDArray[np.int32]:
    rows = parts[0]
    for part in parts[1:]:
        wider = np.empty((len(rows), len(part), rows.shape[1] + part.shape[1]), np.int32)
        wider[:, :, : rows.shape[1]], wider[:, :, rows.shape[1] :] = rows[:, None], part
        rows = wider.reshape(-1, wider.shape[2])
    return rows


def _skipped(rows: NDArray[np.int32], entries: Iterable[list[int]]) -> NDArray[np.bool_]:
    """Mark the rows that have all the sites of some entry."""
    skipped = np.zeros(len(rows), np.bool_)
    for first, *others in entries:
        suspects = np.flatnonzero(rows == first) // rows.shape[1]
        for site in others:
            suspects = suspects[(rows[suspects] == site).any(axis=1)]
        skipped[suspects] = True
    return skipped


def position_keys(puzzle: "Puzzle") -> list[Cell] | list[Cells]:
    """Name each position by its cell, or by its several cells in sorted order."""
    sites, rows = every_position(puzzle)
    if rows.shape[1] == 1:
        return [sites[site] for site in rows[:, 0].tolist()]
    cells = sorted(sites)
    ranks = np.argsort(sorted(range(len(sites)), key=sites.__getitem__))
    return [tuple([cells[rank] for rank in row]) for row in np.sort(ranks[rows]).tolist()]
