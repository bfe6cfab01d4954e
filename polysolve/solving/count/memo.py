"""When to count with the memo.

No sample can tell how often nodes recur, so the memo gets a trial. It runs for a share of the
time that its *rival*, the plain search, would take, and then for as long as it is well ahead.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import prod

import numpy as np

from polysolve.clock import Deadline
from polysolve.cover.engines import ENGINES
from polysolve.cover.reduction import Order, Remainder
from polysolve.cover.search import Search, Setup, Unsuited

MEMO = ENGINES["memo"]
TRIAL_SHARE = 0.005  # of the rival's estimated time
AHEAD = 12  # times the rival's rate; a memo slows down once its table outgrows the caches
PRESUMED_RATE = 250_000  # solutions a second, for a rival whose sample met none
FEW_HANDS = 1_000  # ways that the unused pieces can be; with so few, nodes nearly always recur
WORTH_A_TRIAL = 0.8  # seconds of the rival's, where there are many


def start_memo(
    rest: Remainder,
    orders: Sequence[Order],
    megabytes: int,
    factory: type[Search] | None = None,
    first_marker: int = 0,
) -> Search | None:
    """Start a memo or a diagram in the order whose frontier is narrowest, if the matrix fits."""
    for order in sorted(orders, key=lambda order: _frontier(rest, order)):
        setup = Setup(
            order=rest.own_order(order), memory=megabytes << 20, first_marker=first_marker
        )
        with suppress(Unsuited):
            return (factory or MEMO.factory)(rest.matrix, setup)
    return None


def trial_seconds(rest: Remainder, order: Order, rival_seconds: float) -> float:
    """Return how long the memo may run before it has to be ahead; 0 if it is not worth a trial."""
    pieces = ~np.isin(rest.items, order)
    hands = prod(min(most, len(order)) + 1 for most in rest.matrix.most[pieces].tolist())
    if hands <= FEW_HANDS:
        return rival_seconds
    return TRIAL_SHARE * rival_seconds if rival_seconds > WORTH_A_TRIAL else 0


def run_trial(
    memo: Search, step_seconds: float, seconds: float, rival_rate: float, deadline: Deadline
) -> Iterator[None]:
    """Yield after each slice. Time is counted in steps, so that runs repeat."""
    while not memo.done and not deadline.passed:
        yield from memo.slices(deadline, seconds / step_seconds)
        if memo.found <= AHEAD * (rival_rate or PRESUMED_RATE) * memo.steps * step_seconds:
            return


def _frontier(rest: Remainder, order: Order) -> float:
    """Return the total distance, in the order, from an option's first cell to its others."""
    matrix, cells = rest.matrix, np.flatnonzero(np.isin(rest.items, order))
    place = np.full(matrix.item_count, np.nan)
    place[cells] = np.argsort(order)[np.searchsorted(np.sort(order), rest.items[cells])]
    first = np.full(matrix.option_count, np.inf)
    np.fmin.at(first, matrix.owners(), place[matrix.items])
    return float(np.nansum(place[matrix.items] - first[matrix.owners()]))
