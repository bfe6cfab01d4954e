"""The bit-sliced counter, and its estimate of a tree."""

from copy import copy
from random import Random

import numpy as np

from polysolve.base.deadline import check_time
from polysolve.cover import tuning
from polysolve.cover.engines.sliced import passes
from polysolve.cover.engines.sliced.layout import (
    BATCH,
    Numbers,
    Options,
    Scratch,
    lay_out,
    scratch_for,
)
from polysolve.cover.problem import Matrix
from polysolve.cover.search import Price, Search, Setup
from polysolve.native.lanes import Words, has_wide_vectors

FIRST_STACK = 32 * BATCH + 8  # nodes; with a power of two, its rows would share cache sets
CANDIDATE_SHARE, MOST_CANDIDATES = 0.4, 1_000  # as a rule, far from the root


class SlicedCounter(Search):
    _slice = 16 * BATCH
    _passes = 0  # of all samples
    _top: int
    _scratch: Scratch

    def __init__(self, matrix: Matrix, setup: Setup) -> None:
        self._options, self._root = lay_out(matrix, setup.tags)
        self._trails = np.empty(0 if setup.tags is None else setup.keep + BATCH, np.int64)
        self._kept = list[Numbers]()
        self._restack(self._root, FIRST_STACK)

    @staticmethod
    def price(matrix: Matrix, setup: Setup, effort: float) -> Price:
        """Keep an evenly spread batch of each level of the tree, to stand for all of it."""
        search, random = SlicedCounter(matrix, setup._replace(tags=None)), Random(setup.seed)
        samples: list[tuple[float, float]] = []
        options = search._options
        whole_batch = _batch_seconds(options, options.option_count)
        while not samples or search._passes * whole_batch < effort:
            samples.append(search._sample(random))
        nodes, solutions = (sum(each) / len(samples) for each in zip(*samples, strict=True))
        candidates = min(CANDIDATE_SHARE * options.option_count, MOST_CANDIDATES)
        step = _batch_seconds(options, candidates + options.option_count / 50) / BATCH
        return Price(nodes * step + search._passes / len(samples) * whole_batch, step, solutions)

    def advance(self, steps: int) -> None:
        self._top, found, taken = passes.advance(
            self._options, self._scratch, self._stack, self._trails, self._top, steps
        )
        self.found += found
        self.steps += taken
        self.done = not self._top
        if len(self._trails):
            self._kept.append(self._trails[:found].copy())
        if not (taken or self.done):
            self._restack(self._stack[:, : self._top], 2 * self._stack.shape[1])

    def take_trails(self) -> Numbers:
        kept, self._kept = self._kept, []
        return np.concatenate(kept)

    def split(self) -> "SlicedCounter | None":
        if self._top < 2:
            return None
        other, nodes, length = copy(self), self._stack[:, : self._top], self._stack.shape[1]
        other.found = other.steps = 0
        other._trails, other._kept = np.empty_like(self._trails), []
        other._restack(nodes[:, 1::2], length)
        self._restack(nodes[:, ::2], length)
        return other

    def _restack(self, nodes: Words, length: int) -> None:
        self._stack, self._top = np.empty((len(nodes), length), np.uint64), nodes.shape[1]
        self._stack[:, : self._top] = nodes
        self._scratch = scratch_for(self._options, length)

    def _sample(self, random: Random) -> tuple[float, float]:
        """Return an estimate of the nodes and of the solutions."""
        level, weight, nodes, solutions = self._root, 1.0, 0.0, 0.0
        while size := level.shape[1]:
            check_time()
            self._stack[:, :size], self._top, self.found, self.steps = level, size, 0, 0
            while not self.steps:
                self.advance(1)
            nodes += weight * size
            solutions += self.found and weight * self.found  # the weight may be infinite
            self._passes += 1
            gap = max(self._top / BATCH, 1)
            kept = (np.arange(min(self._top, BATCH)) + 0.999 * random.random()) * gap
            level, weight = self._stack.take(kept.astype(np.intp), axis=1), weight * gap
        return nodes, solutions


def _batch_seconds(options: Options, candidates: float) -> float:
    seconds = BATCH * tuning.SLICED_NODE + candidates * options.width * tuning.SLICED_UNIT
    return seconds * (tuning.WIDE_VECTORS if has_wide_vectors() else 1)
