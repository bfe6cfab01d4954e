"""Carry a marker round the target, and collect a solution for each position on the way.

A search from scratch settles one position. From there it is far cheaper to lift a marker and a few
pieces round it, and to lay them again with the marker on a cell that is still wanted. When that
keeps failing, the tour searches from scratch again, with a budget that grows at each lap.
Where a position is one cell, the steps spent in vain earn turns for a *joint search* of all open
positions at once, as they share their dead ends.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from polysolve.clock import Deadline
from polysolve.compiled.bits import random_state
from polysolve.cover.bitset.costs import root_seconds
from polysolve.cover.bitset.selection import searchers_for
from polysolve.cover.problem import Matrix
from polysolve.cover.search import SLICE_SECONDS
from polysolve.puzzle.orientations import STRIDES
from polysolve.puzzle.promise import NOWHERE, Numbers, Promise
from polysolve.solving.verify import tour_kernels as kernels
from polysolve.solving.verify.tour_kernels import Course, Log, Tour

PATIENCE = 10
JOINT_SHARE = 3
_SIDES = np.concatenate((STRIDES, -STRIDES))[:, None]


class Map:
    """A matrix and its course: all that the tours of one promise share."""

    def __init__(self, matrix: Matrix, course: Course, depth: int, order: NDArray[np.intp]) -> None:
        self.matrix, self.course, self.depth, self.order = matrix, course, depth, order

    def slices(
        self, log: Log, orbits: range, seed: int, deadline: Deadline, patience: int = PATIENCE
    ) -> Iterator[Tour]:
        """Settle as many of some orbits as come easily, and yield after each short slice."""
        course, size = self.course, self.course.positions.shape[1]
        searchers = searchers_for(self.matrix, self.depth + size, self.order)
        tour = Tour(
            first=orbits.start,
            end=orbits.stop,
            patience=patience,
            joint_share=JOINT_SHARE if size == 1 else 0,
            stops=np.empty(len(orbits), np.int32),
            counters=np.zeros(kernels.CALLS + 1, np.int64),
            owner=np.empty(len(course.marker), np.int64),
            lifted=np.empty(self.depth, np.bool_),
            freed=np.empty(len(course.marker), np.int64),
            sites=np.empty(size, np.int32),
            random=random_state(seed + orbits.start),
        )
        steps = int(SLICE_SECONDS / root_seconds(self.matrix)) + 1
        while not deadline.passed and kernels.travel(*searchers, course, log, tour, steps):
            yield tour


def map_of(promise: Promise) -> Map:
    encoding, starts = promise.encoding, promise.encoding.piece_starts
    ease, most = encoding.kit.ease.tolist(), encoding.most.tolist()
    # The most awkward pieces come first, and the blanks last. Markers are listed one by one.
    pieces = [
        p for p in sorted(range(len(ease)), key=ease.__getitem__) if most[p] > (p == encoding.cube)
    ]
    options = np.arange(encoding.first_marker)
    order = np.concatenate(
        [*(options[starts[p] : starts[p + 1]] for p in pieces), options[starts[-1] :]]
    )
    peers = np.zeros(encoding.matrix.item_count, np.int64)
    peers[len(encoding.cells) :][: len(ease)] = encoding.kit.ease
    course = Course(
        starts=encoding.matrix.starts,
        items=encoding.matrix.items,
        first_marker=encoding.first_marker,
        marker=encoding.marker,
        filler=encoding.filler,
        neighbours=neighbours_of(encoding.keys),
        peers=peers,
        positions=promise.rows,
        cell_of=promise.cell_of,
        site_of=promise.site_of,
        orbit=promise.orbit,
        leaders=promise.leaders,
    )
    return Map(encoding.matrix, course, encoding.depth, order)


def empty_log(orbits: int, depth: int) -> Log:
    log = Log(
        np.zeros(orbits, np.int32), np.empty(orbits, np.int32), np.empty((orbits, depth), np.int32)
    )
    log.found_at.fill(NOWHERE)
    log.solutions.fill(-1)
    return log


def neighbours_of(keys: Numbers) -> Numbers:
    beside = _SIDES + keys  # by direction first, so that each search starts near the last
    places: Numbers = keys.searchsorted(beside)
    places[keys.take(places, mode="clip") != beside] = -1
    return places
