"""Make certificates: search a refuted puzzle once more, and write the search down.

The matrix here has the encoding's own placements, in the order that docs/certificates.md gives.
The checker makes its own, so it finds a fault in the encoding as well as one in the search.
"""

import logging
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import entries_of
from polysolve.base.deadline import Deadline, check_time
from polysolve.base.errors import OutOfTime, WrongAnswer
from polysolve.base.limits import MAX_CERTIFIED_SIZE, most_steps
from polysolve.checkers.certificates import CertificateChecker
from polysolve.cover.engines.refuter import Refuter
from polysolve.cover.problem import UNBOUNDED, Matrix, matrix_of
from polysolve.cover.reduction import WHOLE, remainder
from polysolve.cover.registry import AUTO, useful_options
from polysolve.encode.encoding import Encoding
from polysolve.model.opening import Cells
from polysolve.model.positions import names_positions, open_lists
from polysolve.model.single import mover
from polysolve.options import Settings, until_cancelled
from polysolve.results.answers import Certificate, Verdict

FIRST_STEPS, GROWTH = 1 << 18, 6  # of the attempts that take turns
OUT_OF_TIME = "the time limit came before its certificate was finished"
TOO_LARGE = f"a certificate is for up to {MAX_CERTIFIED_SIZE:,} placements, cells and pieces in all"

Outcome = Certificate | str  # or why there is none


class Certifier:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding

    def certify(self, lists: tuple[Cells, ...] | None, deadline: Deadline) -> Outcome:
        """Refute the positions that have a cell of each list, or for None the whole puzzle."""
        try:
            with deadline:
                return self._certify(lists, deadline)
        except OutOfTime:
            return OUT_OF_TIME

    def _certify(self, lists: tuple[Cells, ...] | None, deadline: Deadline) -> Outcome:
        puzzle = self._encoding.puzzle
        if lists is None and self._encoding.quotas:
            matrix = self._matrix(open_lists(puzzle), puzzle.skip)
        else:
            matrix = self._matrix(Counter(lists), ())
        if not (most := most_steps(matrix.option_count + matrix.item_count)):
            return TOO_LARGE
        for refuter in self._attempts(matrix, most):
            for _ in refuter.slices(deadline):
                pass
            if refuter.found:
                raise WrongAnswer(f"{puzzle.name}: the search for a certificate found a solution")
            if (steps := refuter.refutation()) is not None:
                return Certificate(lists, zlib.compress(steps.astype("<u4").tobytes()))
            if deadline.passed:
                raise OutOfTime
        return f"its certificate would be past the limit of {most:,} steps"

    def _attempts(self, matrix: Matrix, most: int) -> Iterator[Refuter]:
        """Yield ever longer searches, of two kinds, as neither suits every puzzle.

        To rule out the dead options takes steps, so the first attempt does without.
        """
        encoding = self._encoding
        cells = useful = encoding.cell_orders()[0]
        if encoding.first_marker == encoding.placement_count:  # the gaps are too many to count
            useful = cells[~encoding.optional[cells]]
        others = np.arange(len(cells), matrix.item_count)
        fewest_first = np.append(useful, others), UNBOUNDED
        in_order = np.append(cells, others), 1
        yield Refuter(matrix, *fewest_first, (), min(matrix.option_count + 1, most))
        doomed, steps = _dead_options(matrix), FIRST_STEPS // GROWTH
        while steps < most:
            steps = min(steps * GROWTH, most)
            for order, few in (fewest_first, in_order):
                yield Refuter(matrix, order, few, doomed, steps)

    def _matrix(self, needs: dict[Cells, int], skip: Sequence[Cells]) -> Matrix:
        """The items are the cells, the pieces, the gap, the lists of `open`, and the skips."""
        encoding, names = self._encoding, self._names
        cells = len(encoding.cells)
        gap = cells + len(names)
        first_skip = gap + 1 + len(needs)

        # One copy of the single cube is set aside, for a marker to stand for.
        aside = np.array(names) == encoding.cube
        least = np.maximum(encoding.least[names] - aside, 0)
        most = encoding.most[names]
        has_cube = most[aside].all()
        most = np.where(most == UNBOUNDED, most, np.maximum(most - aside, 0))

        others = [[cell, gap] for cell in np.flatnonzero(encoding.optional).tolist()]
        gaps = cells - sum(needs.values()) - int(encoding.tables.sizes[names] @ least)
        if encoding.puzzle.max_empty is not None:
            gaps = min(gaps, encoding.puzzle.max_empty)
        gaps = max(gaps, 0) if max(gaps, 0) < len(others) else UNBOUNDED

        for item, listed in enumerate(needs, gap + 1):
            for cell in sorted(listed):
                number = encoding.numbers[cell]
                if has_cube and encoding.marker[number] >= 0:
                    skips = [n for n, each in enumerate(skip, first_skip) if cell in each]
                    others.append([number, item, *skips])
        lengths, items = self._placements
        return matrix_of(
            np.concatenate((lengths, np.array(list(map(len, others)), np.int64))),
            np.append(items, list(chain(*others))),
            [*[1] * cells, *least, 0, *needs.values(), *[0] * len(skip)],
            [*[1] * cells, *most, gaps, *needs.values(), *(len(each) - 1 for each in skip)],
        )

    @cached_property
    def _names(self) -> list[int]:
        """The pieces' numbers, in the order of their names."""
        pieces = self._encoding.puzzle.pieces
        return sorted(range(len(pieces)), key=lambda piece: pieces[piece].name)

    @cached_property
    def _placements(self) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """Their lengths and items, with one for all the colourings of the same cells."""
        encoding, lengths, items = self._encoding, [], []
        firsts = encoding.piece.searchsorted(np.arange(len(self._names) + 1))
        for item, piece in enumerate(self._names, len(encoding.cells)):
            entries = entries_of(encoding.matrix.starts, np.arange(*firsts[piece : piece + 2]))
            rows = encoding.matrix.items[entries].reshape(-1, encoding.tables.sizes[piece] + 1)
            rows[:, -1] = item
            rows = np.unique(rows, axis=0)
            items.append(rows.ravel())
            lengths.append(np.full(len(rows), rows.shape[1]))
        return np.concatenate(lengths), np.concatenate(items)


def with_certificate(verdict: Verdict, outcome: Outcome) -> Verdict:
    if isinstance(outcome, str):
        return replace(verdict, uncertified=outcome)
    return replace(verdict, certificate=outcome)


def check_or_warn(verdict: Verdict, settings: Settings) -> None:
    """Have the certificate of a whole puzzle checked, for a caller who will not see it."""
    if verdict.certificate and (puzzle := verdict.puzzle):
        single = mover(puzzle) if names_positions(puzzle) else None
        with until_cancelled(settings):
            CertificateChecker(puzzle, single).check(
                verdict.certificate, (), lambda _: check_time()
            )
    else:
        logging.getLogger("polysolve").warning("not checked: %s", verdict.uncertified)


def _dead_options(matrix: Matrix) -> list[int]:
    """List the options that fail at once, then those that do so without the first, and so on."""
    rest, dead = remainder(matrix), list[int]()
    while True:
        useful = useful_options(matrix, rest, AUTO)
        if not (more := rest.options[~useful[rest.options]].tolist()):
            return dead
        rest, dead = remainder(matrix, WHOLE, useful), dead + more
