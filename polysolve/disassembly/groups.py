"""Whether the pieces that stay together are in groups that allow it."""

from collections import Counter
from collections.abc import Sequence

from polysolve.base.deadline import check_time
from polysolve.base.limits import MAX_CELLS
from polysolve.model.parts import Piece


def may_stay_together(remainders: Sequence[Sequence[Piece]]) -> bool:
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


def _room(piece: Piece) -> dict[int, int]:
    """Return how many copies each group may have."""
    if isinstance(piece.group, int):
        return {piece.group: MAX_CELLS} if piece.group else {}
    return dict(piece.group)
