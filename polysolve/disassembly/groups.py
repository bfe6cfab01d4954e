"""Whether the pieces that stay together are in groups that allow it."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from polysolve.base.deadline import check_time
from polysolve.base.limits import MAX_CELLS
from polysolve.model.groups import Shares


class Member(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def group(self) -> int | Shares: ...


def may_stay_together(remainders: Sequence[Sequence[Member]]) -> bool:
    """Say whether each remainder can be given one group, with room for all its pieces."""
    ways: set[frozenset[tuple[tuple[str, int], int]]] = {frozenset()}  # the copies in each group
    for need in map(Counter, remainders):
        earlier, ways = ways, set()
        for used in earlier:
            check_time()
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
