"""Carry a marker round the target, and collect a solution for each position on the way.

A search from scratch settles one position. From there it is far cheaper to lift a marker and a few
pieces round it, and to lay them again with the marker on a cell that is still wanted. When that
keeps failing, the tour searches from scratch again, with a budget that grows at each lap.
Where a position is one cell, the steps spent in vain earn turns for a *joint search* of all open
positions at once, as they share their dead ends.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.cover.engines.bitset.costs import root_seconds
from polysolve.cover.engines.bitset.selection import searchers_for
from polysolve.cover.problem import Matrix
from polysolve.cover.search import SLICE_SECONDS
from polysolve.encode.encoding import Encoding
from polysolve.encode.promise import NOWHERE, Numbers, Promise
from polysolve.native.bits import random_state
from polysolve.solving.verify import tour_kernels as kernels
from polysolve.solving.verify.tour_kernels import Course, Log, Tour

PATIENCE, JOINT_SHARE = 10, 3  # as Tour describes them


class Map(NamedTuple):
    """All that the tours of one promise share."""

    matrix: Matrix
    course: Course
    depth: int  # a bound on the placements and blanks of a solution
    spans: Numbers  # of the options that a search may use beside markers, the most awkward first

    def slices(
        self, log: Log, orbits: range, seed: int, deadline: Deadline, patience: int = PATIENCE
    ) -> Iterator[Tour]:
        """Settle as many of some orbits as come easily, and yield after each short slice."""
        course, size = self.course, self.course.positions.shape[1]
        searchers = searchers_for(self.matrix, self.depth + size, self.spans)
        tour = Tour(
            first=orbits.start,
            end=orbits.stop,
            patience=patience,
            joint_share=JOINT_SHARE if size == 1 else 0,
            stops=np.empty(len(orbits), np.int32),
            counters=np.zeros(kernels.CALLS + 1, np.int64),
            owner=np.empty(len(course.marker), np.int64),
            freed=np.empty(len(course.marker), np.int64),
            sites=np.empty(size, np.int32),
            random=random_state(seed + orbits.start),
        )
        steps = int(SLICE_SECONDS / root_seconds(self.matrix)) + 1
        while not deadline.passed and kernels.travel(searchers, course, log, tour, steps):
            yield tour


def map_of(promise: Promise) -> Map:
    encoding = promise.encoding
    spots, peers = _ranking(encoding)
    course = Course(
        starts=encoding.matrix.starts,
        items=encoding.matrix.items,
        first_marker=encoding.first_marker,
        marker=encoding.marker,
        filler=encoding.filler,
        keys=encoding.keys,
        peers=peers,
        positions=promise.rows,
        cell_of=promise.cell_of,
        site_of=promise.site_of,
        orbit=promise.orbit,
        leaders=promise.leaders,
    )
    return Map(encoding.matrix, course, encoding.depth, encoding.spots.searchsorted(spots))


def empty_log(orbits: int, depth: int) -> Log:
    log = Log(
        np.zeros(orbits, np.int32), np.empty(orbits, np.int32), np.empty((orbits, depth), np.int32)
    )
    log.found_at.fill(NOWHERE)
    log.solutions.fill(-1)
    return log


def _ranking(encoding: Encoding) -> tuple[Numbers, Numbers]:
    """Return the spans of spots that a search uses, with the blanks' last, and the `peers`."""
    tables, cells = encoding.tables, len(encoding.cells)
    by_ease = tables.ease.argsort(kind="stable").tolist()
    in_use = [piece for piece in by_ease if encoding.most[piece] > (piece == encoding.cube)]
    spans = [tables.first[piece : piece + 2] for piece in in_use]
    peers = np.concatenate((np.zeros(cells, np.int64), tables.ease, [0]))
    return np.array([*spans, tables.first[-1] + np.arange(2)]) * cells, peers
