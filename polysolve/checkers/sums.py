"""Whether some copies, each with one of several weights, can weigh a total.

This is the checkers' twin of `can_add_up`, and shares no code with it. A set of sums is an integer
with a bit for each remainder.
"""

from collections import Counter
from collections.abc import Sequence

from polysolve.base.deadline import check_time

MOST_REMAINDERS = 1 << 24

Copies = tuple[set[int], int, int]  # what one may weigh, and how many there are at least and most


def can_weigh(choices: Sequence[Copies], total: int, modulus: int | None = None) -> bool:
    """Return False only if no choice weighs the total. True may mean that it is too dear to tell.

    >>> [total for total in range(12) if can_weigh([({3, 5}, 1, 2)], total)]
    [3, 5, 6, 8, 10]
    """
    lightest = heaviest = 0
    for weights, least, most in choices:
        if least and not weights:
            return False
        ends = [weight * copies for weight in weights for copies in (least, most)]
        lightest += min(ends, default=0)
        heaviest += max(ends, default=0)
    if modulus is None:
        if not lightest <= total <= heaviest:
            return False
        modulus = heaviest - lightest + 1  # which leaves every sum a remainder of its own
    if modulus > MOST_REMAINDERS:
        return True
    sums = 1
    for weights, least, most in choices:
        remainders = {weight % modulus for weight in weights}
        sums = _with_copies(sums, remainders, least, modulus)
        sums = _with_copies(sums, remainders | {0}, most - least, modulus)
    return bool(sums >> (total % modulus) & 1)


def empty_cells(weights: Sequence[int], most: int) -> list[Copies]:
    """Return the choices for cells of those weights, of which at most so many stay empty."""
    if most < len(weights):
        return [(set(weights), 0, most)]
    return [({weight}, 0, cells) for weight, cells in Counter(weights).items()]


def _with_copies(sums: int, weights: set[int], copies: int, modulus: int) -> int:
    """Add exactly that many copies to every sum, in bundles whose copies weigh the same."""
    bundle = 1
    while copies > 0:
        check_time()
        before = sums
        sums = 0
        for weight in weights:
            sums |= before << (bundle * weight % modulus)
        sums = (sums | sums >> modulus) & ((1 << modulus) - 1)
        copies -= bundle
        if len(weights) <= 2:  # bundles of 1, 2, 4, ... and the rest can be split in any proportion
            bundle = min(2 * bundle, copies)
        elif sums == before:
            break
    return sums
