"""Groups: pieces that may stay together when a solution is taken apart."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from polysolve.base.errors import InputError, quoted
from polysolve.base.limits import MAX_CELLS, MAX_GROUP
from polysolve.base.values import is_whole, unquoted

Shares = tuple[tuple[int, int], ...]  # sorted: a group, and how many copies may be in it


def read_group(given: Any, most: int | None) -> int | Shares:
    """Read a piece's group, or its table of groups, which one number replaces where it can."""
    is_pairs = isinstance(given, tuple) and all(isinstance(p, tuple) and len(p) == 2 for p in given)
    if not (is_pairs or isinstance(given, Mapping)):
        return _number(given, "a group", MAX_GROUP)
    copies = Counter[int]()
    for group, share in given if is_pairs else given.items():
        copies[_number(group, "a group", MAX_GROUP)] += _number(share, "its copies", MAX_CELLS)
    shares = sorted((group, share) for group, share in copies.items() if group and share)
    if len(shares) == 1 and most is not None and shares[0][1] >= most:
        return shares[0][0]
    return tuple(shares) or 0


def _number(given: object, what: str, most: int) -> int:
    if not is_whole(number := unquoted(given)) or not 0 <= number <= most:
        raise InputError(f"{what} must be a number from 0 to {most:,}, not {quoted(given)}")
    return int(number)
