"""The solutions that a memo has counted, by their ranks in the order of its sweep."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from polysolve.base.deadline import check_time
from polysolve.cover.engines.sweep.fronts import finished, live_children
from polysolve.cover.engines.sweep.layout import PAGE_MASK, STATE
from polysolve.cover.engines.sweep.memo import MemoCounter
from polysolve.cover.search import Solutions

REMEMBERED = 200_000  # nodes

Node = tuple[int, ...]
ROOT: Node = 0, 0, 0


class _Fork(NamedTuple):
    """The children of a node. Child c has the ranks from starts[c] up to starts[c + 1]."""

    options: list[int]  # -1 leaves an optional cell empty
    children: list[Node]
    starts: list[int]


class Ranking:
    """Asks a finished memo for the counts below nodes, which it looks up or else counts again."""

    def __init__(self, memo: MemoCounter) -> None:
        self._memo = memo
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
        while node[STATE] & PAGE_MASK != last_page:
            options, children, starts = self._fork(node)
            child = bisect_right(starts, rank) - 1
            node, rank = children[child], rank - starts[child]
            path.append(options[child])
        return path

    def _fork_at(self, node: Node) -> _Fork:
        children = finished(live_children(self._memo, np.array([node])))
        nodes = list(map(tuple, children.nodes.tolist()))
        return _Fork(children.options.tolist(), nodes, [0, *accumulate(children.counts.tolist())])
