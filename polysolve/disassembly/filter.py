"""Verdicts on a puzzle's assemblies, which are given as rows of its options."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import entries_of
from polysolve.base.errors import TooHard
from polysolve.cover.group import Mask
from polysolve.disassembly.slides.dismantler import comes_apart
from polysolve.disassembly.slides.gaps import STRIDES, Numbers, shapes_of
from polysolve.disassembly.slides.locks import MOST_RECENT, draw_conclusions
from polysolve.disassembly.slides.maze import WORK_AT_ONCE
from polysolve.disassembly.slides.sifting import (
    HARD,
    KNOWN,
    LATER,
    STUCK,
    Sieve,
    group_code,
    sieve_for,
    sift,
)
from polysolve.encode.encoding import Encoding
from polysolve.results.answers import Solution

CACHE_ROWS = (1 << 12, 1 << 19)  # the least and the most

Rows = NDArray[np.intp]  # padded with -1


class AssemblyFilter:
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

    def passes(self, rows: Rows) -> tuple[Mask, int]:
        """Say of the first rows whether they come apart, and how many had a lock known already."""
        verdicts = self.judge(rows)
        return verdicts > STUCK, int((verdicts == KNOWN).sum())

    def lets_through(self, options: Sequence[int]) -> bool:
        """Say whether one assembly is found to come apart, with the memory that there is."""
        with suppress(TooHard):
            return bool(self.passes(np.array([options], np.intp))[0].all())
        return False

    def judge(self, rows: Rows) -> Numbers:
        """Leave no verdict HARD, and raise TooHard if that takes too much memory."""
        verdicts = self.glance(rows)
        for number in np.flatnonzero(verdicts == HARD):
            placements = self._encoding.decode(rows[number].tolist())
            is_free = comes_apart(Solution(self._encoding.puzzle, placements), self._memory)
            verdicts[number] = LATER if is_free else STUCK
        return verdicts

    def glance(self, rows: Rows) -> Numbers:
        """Give verdicts on the first rows, as many as take a moment."""
        verdicts = np.empty(len(rows), np.int64)
        return verdicts[: sift(self._sieve(), self._bodies_in(rows), verdicts, WORK_AT_ONCE)]

    def barred(self, rows: Rows) -> tuple[Rows, Rows]:
        """Say what the locks met since the last call mean for some parts of assemblies.

        Return rows' numbers, each beside an option that it must do without, or -1 if it is locked.
        """
        pairs = np.empty((len(rows) * MOST_RECENT + 1, 2), np.int64)
        count = draw_conclusions(self._sieve().locks, self._bodies_in(rows), pairs)
        return pairs[:count, 0], pairs[:count, 1]

    def _bodies_in(self, rows: Rows) -> Numbers:
        placed = len(self._placed)
        bodies = np.empty((len(rows), placed + rows.shape[1]), np.int64)
        bodies[:, :placed], bodies[:, placed:] = self._placed, self._body[rows]
        return bodies

    def _sieve(self) -> Sieve:
        if not hasattr(self._own, "sieve"):
            self._own.sieve = self._new_sieve()
        sieve: Sieve = self._own.sieve
        return sieve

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
        sizes = [
            *encoding.tables.sizes[encoding.piece[firsts]],
            *(len(each.cells) for each in placed),
        ]
        places = (encoding.coordinates @ STRIDES)[matrix.items[matrix.starts[: len(shape)]]]
        codes = {piece.name: group_code(piece.group) for piece in encoding.puzzle.pieces}
        groups = np.array(list(codes.values()))[encoding.piece]
        free = np.column_stack((shape, places - places[firsts][shape], groups))
        fixed = [(len(firsts) + n, 0, codes[each.piece]) for n, each in enumerate(placed)]
        bodies = np.vstack((free, np.array(fixed, np.int64).reshape(-1, 3)))
        shapes = shapes_of(cubes, sizes, int(np.clip(8 * len(bodies) ** 2, *CACHE_ROWS)))
        return sieve_for(bodies, shapes, encoding.depth + len(placed))
