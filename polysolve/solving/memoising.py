"""Decide whether the memo beats a plain search, by giving it a trial."""

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np

from polysolve.clock import Deadline
from polysolve.cover.reduction import Remainder
from polysolve.cover.sweep.memo import MemoCounter
from polysolve.solving.engines import MEMO_SECONDS
from polysolve.solving.planning import Order, sweep_of

TRIAL_SHARE = 0.005  # of the plain search's estimated time
AHEAD = 12  # times the rival's rate; a memo slows down once its table outgrows the caches
FEW_HANDS = 1_000  # ways that the unused pieces can be; with so few, nodes nearly always recur
WORTH_A_TRIAL = 0.8  # seconds, where there are many


def start_memo(rest: Remainder, orders: Sequence[Order], megabytes: int) -> MemoCounter | None:
    """Start a memo in the order whose frontier is narrowest, if the matrix fits one."""
    for order in sorted(orders, key=lambda order: _frontier(rest, order)):
        if sweep := sweep_of(rest, order):
            return MemoCounter(sweep, megabytes << 20)
    return None


def trial_steps(rest: Remainder, order: Order, rival_seconds: float) -> float:
    """Return how many steps the memo may take before it has to show that it is ahead."""
    pieces = ~np.isin(rest.items, order)
    hands = prod(min(most, len(order)) + 1 for most in rest.matrix.most[pieces].tolist())
    if hands <= FEW_HANDS:
        return rival_seconds / MEMO_SECONDS
    return TRIAL_SHARE * rival_seconds / MEMO_SECONDS if rival_seconds > WORTH_A_TRIAL else 0


def run_trial(
    memo: MemoCounter, steps: float, rival_rate: float, deadline: Deadline
) -> Iterator[None]:
    """Run for the trial's steps, and on for as long as the memo is well ahead of its rival.

    `rival_rate` is in solutions a second, or 0 if that is not known.
    """
    while not memo.done and not deadline.passed:
        yield from memo.slices(deadline, steps)
        if not 0 < AHEAD * rival_rate * memo.steps * MEMO_SECONDS < memo.found:
            return


def _frontier(rest: Remainder, order: Order) -> float:
    """Return the total distance, in the order, from an option's first cell to its others."""
    matrix, cells = rest.matrix, np.flatnonzero(np.isin(rest.items, order))
    place = np.full(matrix.item_count, np.nan)
    place[cells] = np.argsort(order)[np.searchsorted(np.sort(order), rest.items[cells])]
    first = np.full(matrix.option_count, np.inf)
    np.fmin.at(first, matrix.owners(), place[matrix.items])
    return float(np.nansum(place[matrix.items] - first[matrix.owners()]))
