"""Verdicts on a puzzle's assemblies, which are given as rows of its options."""

import threading
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import entries_of
from polysolve.base.errors import TooHard
from polysolve.cover.group import Mask
from polysolve.disassembly.shortest import comes_apart, turns_apart
from polysolve.disassembly.slides.gaps import (
    STRIDES,
    Numbers,
    shapes_of,
    spots_of,
    with_empty_cache,
)
from polysolve.disassembly.slides.judging import (
    HARD,
    KNOWN,
    LATER,
    NO_GROUP,
    STUCK,
    Judge,
    group_code,
    judge_for,
    judge_rows,
)
from polysolve.disassembly.slides.locks import MOST_RECENT, draw_conclusions
from polysolve.disassembly.slides.states import WORK_AT_ONCE
from polysolve.encode.encoding import Encoding
from polysolve.results.answers import Solution

# The cache of gaps begins small, since clearing the large one would slow a small puzzle.
SMALL_CACHE, LARGE_CACHE = 1 << 16, 1 << 19  # rows

TURNED_AT_ONCE = 8  # assemblies

Rows = NDArray[np.intp]  # padded with -1


class AssemblyFilter:
    """Says which assemblies come apart. Any thread may ask, and gets a judge of its own.

    Its placements are those of the encoding, then the pieces placed in advance, and then any box.
    With a `play`, turns are tried where slides fail. Locks hold only for slides, so they then save
    a search of those, and bar nothing.
    """

    def __init__(self, encoding: Encoding, memory: int, play: float | None = None) -> None:
        self._encoding, self._memory, self.play = encoding, memory, play
        self._own = threading.local()
        count, matrix = encoding.placement_count, encoding.matrix
        self._placement = np.full(matrix.option_count + 1, -1)  # by option, and for the padding
        self._placement[:count] = np.arange(count)
        if encoding.single:
            cells = matrix.items[matrix.starts[encoding.first_marker : -1]]
            self._placement[encoding.first_marker : -1] = encoding.filler[cells]
        self._placed = count + np.arange(len(encoding.puzzle.placed) + bool(encoding.puzzle.walls))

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
        """Give verdicts on the first rows, none HARD. Raise TooHard if the memory is too small."""
        verdicts = self.glance(rows if self.play is None else rows[:TURNED_AT_ONCE])
        for number in np.flatnonzero(verdicts == HARD):
            is_free = comes_apart(self._assembly(rows[number]), self._memory)
            verdicts[number] = LATER if is_free else STUCK
        if self.play is not None:
            for number in np.flatnonzero(verdicts <= STUCK):
                is_free = turns_apart(self._assembly(rows[number]), self._memory, self.play)
                verdicts[number] = LATER if is_free else STUCK
        return verdicts

    def glance(self, rows: Rows) -> Numbers:
        """Give verdicts on the first rows, as many as take a moment."""
        verdicts = np.empty(len(rows), np.int64)
        count = judge_rows(self._own_judge(), self._placements_in(rows), verdicts, WORK_AT_ONCE)
        return verdicts[:count]

    def barred(self, rows: Rows) -> tuple[Rows, Rows]:
        """Say what the locks met since the last call mean for some parts of assemblies.

        Return rows' numbers, each beside an option that it must do without, or -1 if it is locked.
        """
        pairs = np.empty((len(rows) * MOST_RECENT + 1, 2), np.int64)
        count = 0
        if self.play is None:
            count = draw_conclusions(self._own_judge().locks, self._placements_in(rows), pairs)
        return pairs[:count, 0], pairs[:count, 1]

    def _assembly(self, row: Rows) -> Solution:
        return Solution(self._encoding.puzzle, self._encoding.decode(row.tolist()))

    def _placements_in(self, rows: Rows) -> Numbers:
        placed = len(self._placed)
        placements = np.empty((len(rows), placed + rows.shape[1]), np.int64)
        placements[:, :placed], placements[:, placed:] = self._placed, self._placement[rows]
        return placements

    def _own_judge(self) -> Judge:
        if not hasattr(self._own, "judge"):
            self._own.judge = _new_judge(self._encoding)
        judge: Judge = self._own.judge
        shapes = judge.shapes
        if 4 * shapes.filled[0] > len(shapes.cache) and len(shapes.cache) < LARGE_CACHE:
            shapes = with_empty_cache(shapes.starts, shapes.spots, LARGE_CACHE)
            self._own.judge = judge = judge._replace(shapes=shapes)
        return judge


def _new_judge(encoding: Encoding) -> Judge:
    """Make a judge whose shapes are each orientation's first placement, and what is fixed."""
    matrix, placed = encoding.matrix, encoding.puzzle.placed
    _, firsts, shape = np.unique(encoding.orientation, return_index=True, return_inverse=True)
    items = matrix.items[entries_of(matrix.starts, firsts)]
    given = np.array([cell for each in placed for cell in each.cells], np.int64).reshape(-1, 3)
    cubes = np.vstack((encoding.coordinates[items[items < len(encoding.cells)]], given))
    sizes = encoding.tables.sizes[encoding.piece[firsts]].tolist()
    sizes += [len(each.cells) for each in placed]

    places = (encoding.coordinates @ STRIDES)[matrix.items[matrix.starts[: len(shape)]]]
    codes = {piece.name: group_code(piece.group) for piece in encoding.puzzle.pieces}
    groups = np.array(list(codes.values()))[encoding.piece]
    free = np.column_stack((shape, places - places[firsts][shape], groups))
    fixed = [(len(firsts) + n, 0, codes[each.piece]) for n, each in enumerate(placed)]
    if walls := encoding.puzzle.walls:
        fixed.append((len(sizes), 0, NO_GROUP))
    placements = np.vstack((free, np.array(fixed, np.int64).reshape(-1, 3)))
    shapes = shapes_of(*spots_of(cubes, sizes, walls), SMALL_CACHE)
    return judge_for(placements, shapes, encoding.depth + len(fixed))
