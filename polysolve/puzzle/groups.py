"""Groups: pieces that may stay together when a solution is taken apart."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from polysolve.clock import heed
from polysolve.errors import InputError, quoted
from polysolve.limits import MAX_CELLS, MAX_GROUP
from polysolve.values import is_whole, unquoted

Shares = tuple[tuple[int, int], ...]  # sorted: a group, and how many copies may be in it


class Member(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def group(self) -> int | Shares: ...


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


def may_stay_together(remainders: Sequence[Sequence[Member]]) -> bool:
    """Say whether each remainder can be given one group, with room for all its pieces."""
    needs = [Counter(remainder) for remainder in remainders]
    ways: set[frozenset[tuple[tuple[str, int], int]]] = {frozenset()}  # the copies in each group
    for need in needs:
        earlier, ways = ways, set()
        for used in earlier:
            heed()
            for group in _room(next(iter(need))):
                after = Counter(dict(used))
                after.update({(piece.name, group): copies for piece, copies in need.items()})
                if all(after[piece.name, group] <= _room(piece).get(group, 0) for piece in need):
                    ways.add(frozenset(after.items()))
    return bool(ways)


def _room(piece: Member) -> dict[int, int]:
    if isinstance(piece.group, int):
        return {piece.group: MAX_CELLS} if piece.group else {}
    return dict(piece.group)


def _number(given: object, what: str, most: int) -> int:
    if not is_whole(number := unquoted(given)) or not 0 <= number <= most:
        raise InputError(f"{what} must be a number from 0 to {most:,}, not {quoted(given)}")
    return int(number)
