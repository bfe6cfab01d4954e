"""The solutions that a memo has counted, by their ranks in the order of its sweep."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import check_time
from polysolve.cover.engines.sweep.layout import LINK, PAGE_MASK, Sweep, choices, play
from polysolve.cover.engines.sweep.memo import MemoCounter
from polysolve.cover.search import Solutions
from polysolve.native.bits import trailing_zeros
from polysolve.native.jit import kernel
from polysolve.native.signatures import RowsOf

REMEMBERED = 200_000  # nodes

Node = tuple[int, int]  # a window and a state
ROOT = 0, 0


class _Fork(NamedTuple):
    """The children of a node. Child c has the ranks from starts[c] up to starts[c + 1]."""

    options: list[int]  # -1 leaves an optional cell empty
    children: list[Node]
    starts: list[int]


class Ranking:
    """Asks a finished memo for the counts below nodes, which it looks up or else counts again."""

    def __init__(self, memo: MemoCounter, option_count: int) -> None:
        self._memo, places = memo, memo.sweep.places
        self._option_at = dict(zip(places.tolist(), range(option_count), strict=False))
        self._found = np.empty((len(places), 3), np.int64)
        self._fork = lru_cache(REMEMBERED)(self._fork_at)
        self.total = self._fork(ROOT).starts[-1]

    def solutions(self, ranks: Sequence[int]) -> Solutions:
        paths = list(map(self._path_to, ranks))
        rows = np.full((len(paths), max(map(len, paths))), -1, np.int32)
        for row, path in zip(rows, paths, strict=True):
            row[: len(path)] = path
        return rows

    def _path_to(self, rank: int) -> list[int]:
        check_time()
        node, path, last_page = ROOT, [], self._memo.sweep.last_page
        while node[1] & PAGE_MASK != last_page:
            options, children, starts = self._fork(node)
            child = bisect_right(starts, rank) - 1
            node, rank = children[child], rank - starts[child]
            path.append(options[child])
        return path

    def _fork_at(self, node: Node) -> _Fork:
        rows = self._found[: _list_children(self._memo.sweep, *node, self._found)].tolist()
        children = [(window, state) for _, window, state in rows]
        starts = [0, *accumulate(self._memo.count_below(*child) for child in children)]
        return _Fork([self._option_at.get(choice, -1) for choice, _, _ in rows], children, starts)


@kernel
def _list_children(sweep: Sweep, window: int, state: int, found: RowsOf[NDArray[np.int64]]) -> int:
    """Write the choice, the window and the state of each that is no dead end, and count them."""
    fits, count = choices(sweep, window, state), 0
    while fits:
        place = trailing_zeros(fits)
        after = play(sweep, window, state, place)
        if place == LINK:
            window, state, fits = after[0], after[1], choices(sweep, after[0], after[1])
            continue
        found[count, 0] = (state & PAGE_MASK) * 64 + place
        found[count, 1], found[count, 2] = after
        count, fits = count + (choices(sweep, after[0], after[1]) != 0), fits & (fits - 1)
    return count
