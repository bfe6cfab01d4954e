"""The tour of a large target, one *patch* at a time.

A step of the tour costs in proportion to its matrix. So on a large target, the pieces round a
solution's marker are lifted, and their cells get a tour of their own, on a small matrix. Each
solution there is one of the whole, and can start the next patch. A patch refutes nothing.
"""

from itertools import islice

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import entries_of
from polysolve.base.deadline import Deadline
from polysolve.cover.problem import UNBOUNDED, Matrix
from polysolve.solving.result import Solved
from polysolve.solving.verify.ledger import TOUR_ENGINE, Ledger
from polysolve.solving.verify.tour import Map, empty_log
from polysolve.solving.verify.tour_kernels import GIVEN_UP, SOLVED, Course

LARGE = 120  # cells of a target
PATCH_PIECES = (14, 18, 22, 26, 32, 40)  # for each attempt at a position
REACH = 3  # steps from a marker to an open position that is worth a patch
SLICES = 1  # of a patch's tour

Numbers = NDArray[np.intp]


class Patches:
    """Positions are single cells. Kernels take no lock, so each tour keeps to its own orbits."""

    def __init__(self, ledger: Ledger, whole: Map, seed: int) -> None:
        self._ledger, self._whole, self._seed = ledger, whole, seed
        self._encoding, promise = ledger.promise.encoding, ledger.promise
        self._position_at = np.full(len(self._encoding.cells), -1)
        self._position_at[promise.cell_of[promise.rows[:, 0]]] = np.arange(len(promise))
        self._attempts = np.zeros(len(promise.leaders), np.int64)  # by orbit

    def spread_from(self, sources: list[int], own: range, deadline: Deadline) -> None:
        """Go on from the solutions of some orbits, for as long as patches reach new ones."""
        while sources and not deadline.passed:
            if (goal := self._goal_near(sources[-1], own)) is None:
                sources.pop()
            else:
                sources += self._tour(sources[-1], *goal, own, deadline)

    def _is_wanted(self, positions: Numbers, own: range) -> NDArray[np.bool_]:
        orbits = self._ledger.promise.orbit[positions]
        is_open: NDArray[np.bool_] = self._ledger.log.status[orbits] <= GIVEN_UP
        return is_open & (own.start <= orbits) & (orbits < own.stop)

    def _goal_near(self, source: int, own: range) -> tuple[int, int] | None:
        """Return an open cell near a solution's marker, and how many pieces to lift for it."""
        promise, coordinates = self._ledger.promise, self._encoding.coordinates
        [start], x = promise.cells(self._ledger.log.found_at[source]), coordinates[:, 0]
        near = np.arange(*x.searchsorted((x[start] - REACH, x[start] + REACH + 1)))
        distance = np.abs(coordinates[near] - coordinates[start]).sum(axis=1)
        near = near[distance.argsort(kind="stable")[: np.count_nonzero(distance <= REACH)]]
        near = near[self._position_at[near] >= 0]
        for cell in near[self._is_wanted(self._position_at[near], own)].tolist():
            orbit = promise.orbit[self._position_at[cell]]
            if (attempts := self._attempts[orbit]) < len(PATCH_PIECES):
                self._attempts[orbit] += 1
                return cell, PATCH_PIECES[attempts]
        return None

    def _tour(
        self, source: int, goal: int, pieces: int, own: range, deadline: Deadline
    ) -> list[int]:
        """Tour the patch round a goal, and return the orbits that this solves."""
        ledger, promise = self._ledger, self._ledger.promise
        [start] = promise.cells(ledger.log.found_at[source])
        kept, lifted, cells = self._lift(ledger.log.solutions[source], start, goal, pieces)
        patch, options = self._patch(kept, cells)
        positions = self._position_at[cells[patch.course.cell_of]]
        log = empty_log(len(positions), patch.depth)
        log.status[~self._is_wanted(positions, own)] = SOLVED
        first = int(patch.course.site_of[cells.searchsorted(start)])
        log.found_at[first] = first
        log.solutions[first, : len(lifted)] = options.searchsorted(lifted)
        seed = self._seed + int(self._attempts.sum())
        for _ in islice(patch.slices(log, range(len(positions)), seed, deadline), SLICES):
            pass
        solved = []
        for site in np.flatnonzero(log.found_at >= 0).tolist():
            if ledger.is_open(orbit := int(promise.orbit[positions[site]])):
                laid = options[log.solutions[site][log.solutions[site] >= 0]]
                whole = Solved(TOUR_ENGINE, [*kept.tolist(), *laid.tolist()])
                ledger.settle(positions[site], whole)
                solved.append(orbit)
        return solved

    def _lift(
        self, solution: NDArray[np.int32], start: int, goal: int, pieces: int
    ) -> tuple[Numbers, Numbers, Numbers]:
        """Return the options that stay, those nearest the two cells, and the cells so freed."""
        matrix, coordinates = self._whole.matrix, self._encoding.coordinates
        options = solution[solution >= 0].astype(np.intp)
        placed = matrix.take(options)
        distance = np.full(matrix.item_count, np.inf)
        distance[: len(coordinates)] = np.square(coordinates - coordinates[goal]).sum(axis=1)
        distance[start] = -1
        nearest = np.minimum.reduceat(distance[placed.items], placed.starts[:-1]).argsort()
        lifted = options[nearest[:pieces]]
        items = matrix.items[entries_of(matrix.starts, lifted)]
        return options[nearest[pieces:]], lifted, np.union1d(items[items < len(coordinates)], start)

    def _patch(self, kept: Numbers, cells: Numbers) -> tuple[Map, Numbers]:
        """Return the map of some cells once the rest is kept, and its options' own numbers."""
        encoding, matrix, whole = self._encoding, self._whole.matrix, self._whole.course
        cell_count, covered = len(encoding.cells), matrix.coverage(kept)
        items = np.concatenate((cells, np.arange(cell_count, matrix.item_count)))
        most = np.where(matrix.most == UNBOUNDED, UNBOUNDED, matrix.most - covered)
        numbers = np.full(matrix.item_count, -1, np.int32)
        numbers[items] = np.where(most[items] > 0, np.arange(len(items)), -1)
        orientations = np.arange(len(encoding.orientations.piece) + 2)  # with blanks and markers
        spots = np.add.outer(orientations * cell_count, cells).ravel()
        options = np.unique(encoding.spots.searchsorted(spots) % len(encoding.spots))
        near = matrix.take(options)
        is_inside = np.minimum.reduceat(numbers[near.items], near.starts[:-1]) >= 0
        options = options[is_inside]
        inside = matrix.take(options)
        least = np.maximum(matrix.least - covered, 0)[items]
        small = Matrix(inside.starts, numbers[inside.items], inside.amounts, least, most[items])
        marker, filler = (
            np.where(each >= 0, options.searchsorted(each), -1)
            for each in (whole.marker[cells], whole.filler[cells])
        )
        marker[self._position_at[cells] < 0] = -1
        sites = np.flatnonzero(marker >= 0)
        site_of, everyone = np.full(len(cells), -1), np.arange(len(sites), dtype=np.int32)
        site_of[sites], first_marker = everyone, int(options.searchsorted(whole.first_marker))
        course = Course(
            starts=small.starts,
            items=small.items,
            first_marker=first_marker,
            marker=marker,
            filler=filler,
            keys=encoding.keys[cells],
            peers=whole.peers[items[items < len(whole.peers)]],
            positions=everyone.reshape(-1, 1),
            cell_of=sites,
            site_of=site_of,
            orbit=everyone,
            leaders=everyone,
        )
        return Map(small, course, len(cells), options.searchsorted(self._whole.spans)), options
