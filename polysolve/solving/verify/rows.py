"""Verify shapes that are rows of an array, with no object for any that the settler can finish."""

from collections.abc import Iterator

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.compiled_checkers.claims import COMES_APART, FITS, SEARCHED
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, deadline_of
from polysolve.results.table import Table
from polysolve.small.pieces import Numbers
from polysolve.small.promises import FOR_TABLE
from polysolve.solving.verify.driver import Draft, completed
from polysolve.solving.verify.settler import settler_for


def verify_rows(model: Puzzle, shapes: Numbers, settings: Settings, cancel: Deadline) -> Table:
    """Put each shape in the place of a model's target. Its cells must be sorted."""
    is_solvable = np.zeros(shapes.shape[:2], np.bool_)
    table = Table(is_solvable, is_unsolvable=is_solvable.copy())
    for shape in _left_by_the_settler(model, shapes, settings, cancel, table):
        puzzle = model.replace(target=shapes[shape].tolist())
        verdicts = completed(puzzle, Draft(), settings, deadline_of(settings, cancel))
        table.is_solvable[shape, verdicts.having("solvable")] = True
        table.is_unsolvable[shape, verdicts.having("unsolvable")] = True
    return table


def _left_by_the_settler(
    model: Puzzle, shapes: Numbers, settings: Settings, cancel: Deadline, table: Table
) -> Iterator[int]:
    """Fill in what the settler finds, and yield the numbers of the shapes that need more."""
    settler, start = settler_for(model, settings), 0
    while start < len(shapes) and not cancel.passed:
        if settler is None:
            yield start
            start += 1
            continue
        done = settler.settle(shapes[start:], settings, FOR_TABLE)
        claims = settler.claims.verdicts[:done]
        table.is_solvable[start : start + done] = (claims == FITS) | (claims == COMES_APART)
        table.is_unsolvable[start : start + done] = claims >= SEARCHED
        unfinished = np.flatnonzero(settler.claims.summary["is_final"][:done] == 0)
        yield from (start + unfinished).tolist()
        start += done
