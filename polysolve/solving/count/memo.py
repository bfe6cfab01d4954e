"""When to count with the memo.

No sample can tell how often nodes recur, so the memo gets a trial. It runs for a share of the
time that its *rival*, the plain search, would take, and then for as long as it is well ahead.
"""

from collections.abc import Sequence
from contextlib import suppress
from math import log

import numpy as np

from polysolve.base.errors import Unsuited
from polysolve.cover.engines.sweep.layout import MOST_OPTIONS
from polysolve.cover.reduction import Order, Remainder
from polysolve.cover.registry import ENGINES
from polysolve.cover.search import Search, Setup

MEMO = ENGINES["memo"]
TRIAL_SHARE = 0.005  # of the rival's estimated time
AHEAD = 12  # times the rival's rate; a memo slows down once its table outgrows the caches
PRESUMED_RATE = 250_000  # solutions a second, for a rival whose sample met none
FEW_PIECE_SETS = 1_000  # ways that the unused pieces can be; with so few, nodes nearly always recur
WORTH_A_TRIAL = 0.8  # seconds of the rival's, where there are many


def start_memo(
    rest: Remainder,
    orders: Sequence[Order],
    megabytes: int,
    factory: type[Search] | None = None,
    first_marker: int = 0,
) -> Search | None:
    """Start a memo or a diagram in the order whose frontier is narrowest, if the matrix fits."""
    if rest.matrix.option_count > MOST_OPTIONS:
        return None
    for order in sorted(orders, key=lambda order: _frontier(rest, order)):
        setup = Setup(
            order=rest.own_order(order), memory=megabytes << 20, first_marker=first_marker
        )
        with suppress(Unsuited):
            return (factory or MEMO.factory)(rest.matrix, setup)
    return None


def has_few_piece_sets(rest: Remainder, order: Order) -> bool:
    is_piece = np.ones(rest.matrix.item_count, np.bool_)
    is_piece[rest.own_order(order)] = False
    choices = np.minimum(rest.matrix.most[is_piece], len(order)) + 1
    return bool(np.log(choices).sum() < log(FEW_PIECE_SETS + 0.5))


def trial_seconds(rest: Remainder, order: Order, rival_seconds: float) -> float:
    """Return how long the memo may run before it has to be ahead; 0 if it is not worth a trial."""
    if has_few_piece_sets(rest, order):
        return rival_seconds
    return TRIAL_SHARE * rival_seconds if rival_seconds > WORTH_A_TRIAL else 0


def has_lost(found: int, seconds: float, trial: float, rival_rate: float) -> bool:
    """Say whether a memo is past its trial and not well ahead. Its seconds are counted in steps."""
    return seconds >= trial and found <= AHEAD * (rival_rate or PRESUMED_RATE) * seconds


def _frontier(rest: Remainder, order: Order) -> int:
    """Return the total distance, in the order, from an option's first cell to its others."""
    own, distance = rest.own_order(order), 0
    place = np.full(rest.matrix.item_count, len(own))
    place[own] = np.arange(len(own))
    for _, part in rest.matrix.parts():
        places, starts = place.take(part.items), part.starts[:-1][part.lengths() > 0]
        first = np.minimum.reduceat(places, starts).repeat(np.diff(starts, append=len(places)))
        distance += int((places - first)[places < len(own)].sum())
    return distance
