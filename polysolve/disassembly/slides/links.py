"""What the contacts between pieces say about sets of them. A set is a word with a bit for each.

*Links* have a row for each piece: by side, the set that it PUSHES there, and the set that BARS its
way there however far off. A set can move toward a side just if it holds all that its members push.
It can leave just if it holds all that bar them.
"""

from typing import Any

from polysolve.disassembly.slides.gaps import Numbers
from polysolve.native.bits import peek, popcount, trailing_zeros
from polysolve.native.jit import helper, inline
from polysolve.native.lanes import LANES, load, nonzero, one_lane, spread, without

PUSHES, BARS, ROW = 0, LANES, 2 * LANES
HANDIEST = (4, 3, 0, 1, 2, 5)  # sides: above, the front, the right, the left, the back, below


@inline
def closure(links: Numbers, column: int, seed: int, part: int) -> int:
    """Return all of a part that one column of the links leads to from a seed."""
    reached = waiting = seed
    while (waiting != 0) & (reached != part):
        more = peek(links, trailing_zeros(waiting) * ROW + column) & part & ~reached
        reached, waiting = reached | more, waiting & (waiting - 1) | more
    return reached


@inline
def closures(links: Numbers, column: int, seed: int, part: int) -> Any:
    """Return a piece's closures toward all six sides, as lanes.

    Sweeps over all pieces do more than `closure` would, but have next to no branches.
    """
    inside = without(spread(part), one_lane(6, -1) | one_lane(7, -1))
    reached, before = spread(seed) & inside, spread(0)
    while nonzero(reached ^ before) and nonzero(reached ^ inside):
        before, rest = reached, part
        while rest:
            piece, rest = trailing_zeros(rest), rest & (rest - 1)
            is_out = (reached >> spread(piece) & spread(1)) + spread(-1)
            reached = reached | without(load(links, piece * ROW + column), is_out)
        reached = reached & inside
    return reached


@helper
def holds_together(links: Numbers, part: int) -> bool:
    """Say whether no set can leave a part."""
    side = 0
    while side < 6 and closure(links, BARS + side, part & -part, part) == part:
        side += 1
    return side == 6


@helper
def separation(links: Numbers, part: int) -> tuple[int, int]:
    """Return the handiest set that can leave a part, or 0, and the side that it leaves by.

    That is a single piece if one will do, and of those the last. Otherwise it is the smallest.
    """
    for side in HANDIEST:
        rest, free = part, 0
        while rest:
            is_barred = links[trailing_zeros(rest) * ROW + BARS + side] & part
            free = free if is_barred else rest & -rest
            rest &= rest - 1
        if free:
            return free, side
    if holds_together(links, part):
        return 0, 0
    best, best_side = part, 0
    for turn in range(6):
        rest = part
        while rest:
            leaving = closure(links, BARS + HANDIEST[turn], rest & -rest, part)
            rest &= rest - 1
            if popcount(leaving) < popcount(best):
                best, best_side = leaving, HANDIEST[turn]
    return best, best_side


@helper
def rigid_core(links: Numbers, seed: int, part: int) -> int:
    """Return the largest set within a part that has a seed, and in which nothing can move."""
    before = 0
    while part not in (before, seed):
        before = part
        for side in range(6):
            part = closure(links, PUSHES + side, seed, part)
    return part
