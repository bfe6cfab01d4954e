"""Verdicts on a puzzle's assemblies, which are given as rows of its options."""

import threading
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.group import Mask
from polysolve.cover.problem import entries_of
from polysolve.disassembly.dismantler import comes_apart
from polysolve.disassembly.gaps import STRIDES, Numbers, shapes_of
from polysolve.disassembly.maze import WORK_AT_ONCE
from polysolve.disassembly.sifting import HARD, LATER, STUCK, Sieve, group_code, sieve_for, sift
from polysolve.puzzle.answers import Solution
from polysolve.puzzle.encoding import Encoding

CACHE_ROWS = (1 << 12, 1 << 18)  # the least and the most

Rows = NDArray[np.intp]  # padded with -1


class Sifter:
    """Any thread may ask. Each has a sieve of its own, with the gaps and locks that it has found.

    The bodies are the encoding's placements, and then the pieces placed in advance.
    """

    def __init__(self, encoding: Encoding, memory: int) -> None:
        self._encoding, self._memory, self._own = encoding, memory, threading.local()
        count, matrix = encoding.placement_count, encoding.matrix
        self._body = np.full(matrix.option_count + 1, -1)  # by option, and then for the padding
        self._body[:count] = np.arange(count)
        if encoding.single:
            cells = matrix.items[matrix.starts[encoding.first_marker : -1]]
            self._body[encoding.first_marker : -1] = encoding.filler[cells]
        self._placed = count + np.arange(len(encoding.puzzle.placed))

    def passes(self, rows: Rows) -> Mask:
        """Say of the first rows, as many as take a moment, whether they come apart."""
        return np.asarray(self.verdicts(rows) != STUCK)

    def verdicts(self, rows: Rows) -> Numbers:
        """Judge the first rows. Raise TooHard if that takes too much memory."""
        verdicts = self._sift(rows, WORK_AT_ONCE)
        for number in np.flatnonzero(verdicts == HARD):
            placements = self._encoding.decode(rows[number].tolist())
            is_free = comes_apart(Solution(self._encoding.puzzle, placements), self._memory)
            verdicts[number] = LATER if is_free else STUCK
        return verdicts

    def have_locks(self, rows: Rows) -> Mask:
        """Mark the parts of assemblies that have a lock which is known already."""
        return np.asarray(self._sift(rows, 0) == STUCK)

    def _sift(self, rows: Rows, work: int) -> Numbers:
        if not hasattr(self._own, "sieve"):
            self._own.sieve = self._new_sieve()
        bodies = np.hstack((np.tile(self._placed, (len(rows), 1)), self._body[rows]))
        verdicts = np.empty(len(rows), np.int64)
        return verdicts[: sift(self._own.sieve, np.ascontiguousarray(bodies), verdicts, work)]

    def _new_sieve(self) -> Sieve:
        """A shape is the first placement of an orientation, which the others are slid from."""
        encoding, matrix, placed = (
            self._encoding,
            self._encoding.matrix,
            self._encoding.puzzle.placed,
        )
        _, firsts, shape = np.unique(encoding.orientation, return_index=True, return_inverse=True)
        items = matrix.items[entries_of(matrix.starts, firsts)]
        given = np.array([*chain(*(each.cells for each in placed))], np.int64).reshape(-1, 3)
        cubes = np.vstack((encoding.coordinates[items[items < len(encoding.cells)]], given))
        sizes = [*encoding.kit.sizes[encoding.piece[firsts]], *(len(each.cells) for each in placed)]
        places = (encoding.coordinates @ STRIDES)[matrix.items[matrix.starts[: len(shape)]]]
        codes = {piece.name: group_code(piece.group) for piece in encoding.puzzle.pieces}
        groups = np.array(list(codes.values()))[encoding.piece]
        free = np.column_stack((shape, places - places[firsts][shape], groups))
        fixed = [(len(firsts) + n, 0, codes[each.piece]) for n, each in enumerate(placed)]
        bodies = np.vstack((free, np.array(fixed, np.int64).reshape(-1, 3)))
        shapes = shapes_of(cubes, sizes, int(np.clip(8 * len(bodies) ** 2, *CACHE_ROWS)))
        return sieve_for(bodies, shapes, encoding.depth + len(placed))
