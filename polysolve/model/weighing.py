"""Which totals some pieces can add up to, when each copy may have any of several weights."""

from collections import Counter
from collections.abc import Iterable, Sequence

from polysolve.base.deadline import check_time

MAX_SPAN = 1 << 24  # of the sums that are followed one by one

Choice = tuple[set[int], int, int]  # the weights that one copy can have, least and most copies


def gap_choices(weights: list[int], max_empty: int | None) -> list[Choice]:
    """Return what the cells that stay empty can weigh, given the weights of those that may."""
    if max_empty is not None and max_empty < len(weights):
        return [(set(weights), 0, max_empty)]
    return [({weight}, 0, cells) for weight, cells in Counter(weights).items()]


def extremes_of(choices: Sequence[Choice]) -> tuple[int, int]:
    """Return the least and the most that the choices can add up to."""
    low = sum(min(min(ws) * least, min(ws) * most) for ws, least, most in choices if ws)
    high = sum(max(max(ws) * least, max(ws) * most) for ws, least, most in choices if ws)
    return low, high


def can_add_up(choices: Iterable[Choice], total: int, modulus: int | None) -> bool:
    """Say whether the choices can add up to `total`, or it would take too long to tell."""
    choices = list(choices)
    if any(least and not weights for weights, least, _ in choices):
        return False
    choices = [choice for choice in choices if choice[0]]
    low, high = extremes_of(choices)
    if modulus is None and not low <= total <= high:
        return False
    # Sums from low to high differ modulo their span, so one method serves both kinds of proof.
    span = modulus or high - low + 1
    if span > MAX_SPAN:
        return True
    sums = 1  # bit s is set if some choice so far weighs s
    for weights, least, most in choices:
        check_time()
        shifts = {weight % span for weight in weights}
        if len(shifts) == 1:  # then each step can add as many copies as all before it
            [shift] = shifts
            sums = _turned(sums, least * shift % span, span)
            added = 0
            while added < most - least:
                copies = min(added + 1, most - least - added)
                sums |= _turned(sums, copies * shift % span, span)
                added += copies
            continue
        for copy in range(most):
            check_time()
            before = sums
            if copy < least:  # this copy cannot be left out
                sums = 0
            for shift in shifts:
                sums |= before << shift
            sums = _turned(sums, 0, span)
            if sums == before:
                break
    return bool(sums >> (total % span) & 1)


def _turned(sums: int, shift: int, span: int) -> int:
    """Add to every sum, modulo the span."""
    sums <<= shift
    return (sums | sums >> span) & ((1 << span) - 1)
