"""The level of a dissection, by a breadth-first search that reads its table of overlaps.

The moves are those of disassembly/slides, whose search measures the pieces afresh and confirms
every design. This one rates a dissection in microseconds, and gives up on one with many states.
A *state* is the place of each piece. The first piece of a part stays where it is.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.design.cutting.dissection import Numbers
from polysolve.design.cutting.overlaps import Overlaps, meet, within_reach
from polysolve.disassembly.slides.links import BARS, PUSHES, ROW, closure
from polysolve.native.bits import int64, peek, poke, popcount, scramble, trailing_zeros
from polysolve.native.jit import helper, inline
from polysolve.native.lanes import aligned_words, lane_numbers, load, spread, store
from polysolve.native.signatures import RowsOf

MOST_STATES = 16_384  # of one separation
SLOTS = 2 * MOST_STATES
CHOICES_PER_STATE = 32  # of its room, after which a search also gives up
STATE_WORK, CHOICE_WORK = 8, 2
LAST_STATES = 2  # of a way. Blocking it there may well leave a longer one
OPEN = 1 << 30  # the gap before a set that can leave
UP_SIDES = 0b010101

# A state's key is a sum of random numbers, one for each cell that a piece has gone along an axis.
STATE = np.dtype([(name, np.int64) for name in ("key", "parent", "depth", "slot")])
STATUS = np.dtype(
    [
        ("head", np.int64),  # the state that is being expanded
        ("tail", np.int64),
        ("room", np.int64),  # for states, which the caller may lower
        ("widest", np.int64),  # the most states that a separation of this rating has had
        ("choices", np.int64),  # that are left
        ("leaving", np.int64),  # at the last separation
        ("first_out", np.int64),  # the set that leaves at the first
        ("way", np.int64),  # a hash of the states that lead to that
        ("moves", np.int64),  # of all separations
    ]
)


class Rater(NamedTuple):
    states: Annotated[NDArray[np.void], STATE]
    places: RowsOf[RowsOf[Numbers]]  # by state, axis and piece
    salts: RowsOf[Numbers]  # by axis and piece
    slots: NDArray[np.int32]  # a hash table; an entry counts only if its state points back to it
    links: Numbers  # at the head
    entry: RowsOf[Numbers]  # at the head, by piece and piece
    going: Numbers  # a stack of moves in the making, as is the next
    staying: Numbers
    parts: Numbers  # a stack of those that are still to be taken apart
    status: Annotated[NDArray[np.void], STATUS]  # one element


def rater_for(pieces: int) -> Rater:
    salts = np.random.default_rng(0).integers(-(2**63), 2**63, (3, pieces))
    going, staying, parts = np.zeros((3, pieces + 1), np.int64)
    status = np.zeros(1, STATUS)
    status["room"] = MOST_STATES
    return Rater(
        states=np.zeros(MOST_STATES, STATE),
        places=np.zeros((MOST_STATES, 3, pieces), np.int64),
        salts=salts,
        slots=np.zeros(SLOTS, np.int32),
        links=aligned_words((), pieces * ROW)[0].view(np.int64),
        entry=np.zeros((pieces, pieces), np.int64),
        going=going,
        staying=staying,
        parts=parts,
        status=status,
    )


@helper
def rate(overlaps: Overlaps, rater: Rater, least: int) -> int:
    """Return the first number of the level, or 0 if it is below `least` or a part stays whole."""
    status, everyone = rater.status[0], (1 << len(rater.entry)) - 1
    overlaps.log[0]["rating"] += 1
    status["widest"] = 0
    for place in range(rater.salts.size):
        poke(rater.places, place, 0)
    level = _separate(overlaps, rater, everyone)
    if level < max(least, 1):
        return 0
    _trace_way(overlaps, rater)
    status["first_out"], status["moves"] = status["leaving"], level
    rater.parts[0], rater.parts[1] = status["leaving"], everyone ^ status["leaving"]
    waiting = 2
    while waiting:
        waiting -= 1
        part = rater.parts[waiting]
        if popcount(part) == 1:
            continue
        _copy_places(rater, status["head"], 0)
        moves = _separate(overlaps, rater, part)
        if not moves:
            return 0
        status["moves"] += moves
        rater.parts[waiting], rater.parts[waiting + 1] = status["leaving"], part ^ status["leaving"]
        waiting += 2
    return level


@helper
def looseness(overlaps: Overlaps, rater: Rater, keys: int) -> int:
    """Count how often a piece could leave without some other, where neither is among the `keys`.

    With no key or one, it is 0 just if the first move can take out nothing else.
    """
    pieces = len(rater.entry)
    for one in range(pieces):
        store(rater.links, one * ROW + BARS, spread(0))
        for other in range(one):
            sides = 0
            for side in range(6):
                stride = -_stride(overlaps, side)  # the table has `other` moved from `one`
                for distance in range(1, peek(overlaps.extent, side >> 1)):
                    if meet(overlaps, overlaps.origin[one, other] + distance * stride):
                        sides |= 1 << side
                        break
            _link(rater.links, BARS, one, other, sides)
    others, unheld = (1 << pieces) - 1 & ~keys, 0
    for piece in range(pieces):
        for axis in range(3 * (others >> piece & 1)):
            held = closure(rater.links, BARS + 2 * axis, 1 << piece, others | keys)
            unheld += popcount(others & ~held)
    overlaps.log[0]["work"] += 4 * pieces * pieces
    return unheld


@helper
def _separate(overlaps: Overlaps, rater: Rater, part: int) -> int:
    """Return the fewest moves from the places of state 0 that split a part, or 0."""
    status, first = rater.status[0], rater.states[0]
    first["key"] = first["depth"] = first["slot"] = rater.slots[0] = 0
    status["head"], status["tail"], status["choices"] = 0, 1, CHOICES_PER_STATE * status["room"]
    while status["head"] < status["tail"]:
        _survey(overlaps, rater, part)
        for side in range(6):
            staying = closure(rater.links, PUSHES + (side ^ 1), part & -part, part)
            if staying != part and _can_leave(overlaps, rater, part, side, staying):
                status["widest"] = max(status["widest"], status["tail"])
                return int(rater.states[status["head"]]["depth"] + 1)
        if status["tail"] == status["room"] or not status["choices"]:
            return 0
        status["head"] += 1
    return 0


@inline
def _survey(overlaps: Overlaps, rater: Rater, part: int) -> None:
    """Find out which pieces push which at the head."""
    places, pieces = rater.places[np.uint64(rater.status[0]["head"])], len(rater.entry)
    rest, seen = part, 0
    while rest:
        one, rest = trailing_zeros(rest), rest & (rest - 1)
        store(rater.links, one * ROW + PUSHES, spread(0))
        others = seen
        while others:
            other, others = trailing_zeros(others), others & (others - 1)
            entry = _entry_at(overlaps, places, one, other)
            poke(rater.entry, one * pieces + other, entry)
            poke(rater.entry, other * pieces + one, entry)
            sides = 0
            for side in range(6):
                sides |= meet(overlaps, entry - _stride(overlaps, side)) << side
            _link(rater.links, PUSHES, one, other, sides)
        seen |= 1 << one
    overlaps.log[0]["work"] += STATE_WORK + popcount(part) ** 2 // 2


@inline
def _entry_at(overlaps: Overlaps, places: Numbers, one: int, earlier: int) -> int:
    """Return the entry of a piece and an earlier one, where a state has them."""
    pieces = places.shape[1]
    entry = peek(overlaps.origin, one * (pieces + 1) + earlier)
    for axis in range(3):
        offset = peek(places, axis * pieces + earlier) - peek(places, axis * pieces + one)
        entry += within_reach(overlaps, axis, offset) * peek(overlaps.strides, axis)
    return int(entry)


@inline
def _stride(overlaps: Overlaps, side: int) -> int:
    return int((1 - 2 * (side & 1)) * peek(overlaps.strides, side >> 1))


@inline
def _link(links: Numbers, column: int, one: int, other: int, sides: int) -> None:
    """Link one piece to another toward some sides, and the other back toward the opposite ones."""
    opposite = (sides & UP_SIDES) << 1 | sides >> 1 & UP_SIDES
    forth, back = one * ROW + column, other * ROW + column
    store(links, forth, load(links, forth) | _as_lanes(sides) << spread(other))
    store(links, back, load(links, back) | _as_lanes(opposite) << spread(one))


@inline
def _as_lanes(sides: int) -> Any:
    return spread(sides) >> lane_numbers() & spread(1)


@helper
def _can_leave(overlaps: Overlaps, rater: Rater, part: int, side: int, staying: int) -> bool:
    """Try each set that can move toward a side, and keep its states, until one can leave."""
    status, top = rater.status[0], 0
    rater.going[0], rater.staying[0] = 0, staying
    while top >= 0 and status["choices"]:
        status["choices"] -= 1
        overlaps.log[0]["work"] += CHOICE_WORK
        going, staying = peek(rater.going, top), peek(rater.staying, top)
        rest = part & ~(going | staying)
        if rest:  # the next piece goes with all that it pushes, or stays with all that push it
            pushed = closure(rater.links, PUSHES + side, rest & -rest, rest)
            pushing = closure(rater.links, PUSHES + (side ^ 1), rest & -rest, rest)
            poke(rater.going, top, going | pushed)
            top += 1
            poke(rater.going, top, going)
            poke(rater.staying, top, staying | pushing)
            continue
        top -= 1
        gap = _gap(overlaps, rater, side, going, staying) if going else 0
        if gap == OPEN:
            status["leaving"] = going
            return True
        for distance in range(1, gap + 1):
            _keep_if_new(rater, side, going, distance)
    return False


@inline
def _gap(overlaps: Overlaps, rater: Rater, side: int, going: int, staying: int) -> int:
    """Return how far a set can go toward a side. It is known to be free for the first cell."""
    axis, forward, pieces = side >> 1, 1 - 2 * (side & 1), len(rater.entry)
    places = rater.places[np.uint64(rater.status[0]["head"]), np.uint64(axis)]
    extent, gap = peek(overlaps.extent, axis), OPEN
    while going and gap > 1:
        one, going, others = trailing_zeros(going), going & (going - 1), staying
        while others:
            other, others = trailing_zeros(others), others & (others - 1)
            lead = forward * (peek(places, one) - peek(places, other))
            stride = _stride(overlaps, side) * (1 if one < other else -1)
            abreast = peek(rater.entry, one * pieces + other)
            abreast -= within_reach(overlaps, axis, lead) * stride
            for ahead in range(max(lead + 2, 1 - extent), min(lead + gap + 1, extent)):
                if meet(overlaps, abreast + ahead * stride):
                    gap = ahead - lead - 1
                    break
    return gap


@inline
def _keep_if_new(rater: Rater, side: int, going: int, distance: int) -> None:
    status, states, slots = rater.status[0], rater.states, rater.slots
    head, tail, pieces = status["head"], status["tail"], len(rater.entry)
    axis, shift = side >> 1, (1 - 2 * (side & 1)) * distance
    key, rest = states[np.uint64(head)]["key"], going
    while rest:
        key += shift * peek(rater.salts, axis * pieces + trailing_zeros(rest))
        rest &= rest - 1
    slot = key & (SLOTS - 1)
    while peek(slots, slot) < tail and states[np.uint64(peek(slots, slot))]["slot"] == slot:
        if states[np.uint64(peek(slots, slot))]["key"] == key:
            return
        slot = (slot + 1) & (SLOTS - 1)
    if tail == status["room"]:
        return
    state = states[np.uint64(tail)]
    state["key"], state["slot"], slots[slot] = key, slot, tail
    state["parent"], state["depth"] = head, states[np.uint64(head)]["depth"] + 1
    status["tail"] += 1
    _copy_places(rater, head, tail)
    while going:
        place = (3 * tail + axis) * pieces + trailing_zeros(going)
        poke(rater.places, place, peek(rater.places, place) + shift)
        going &= going - 1


@inline
def _copy_places(rater: Rater, source: int, state: int) -> None:
    width = rater.salts.size
    for place in range(width):
        poke(rater.places, state * width + place, peek(rater.places, source * width + place))


@helper
def _trace_way(overlaps: Overlaps, rater: Rater) -> None:
    """Hash the states that lead to the head, and mark the entries of all but the last few."""
    state, way = rater.status[0]["head"], 0
    last_marked = rater.states[state]["depth"] - LAST_STATES
    while state:
        way = int64(scramble(np.uint64(way + rater.states[state]["key"])))
        if rater.states[state]["depth"] <= last_marked:
            _mark_passed(overlaps, rater.places[state])
        state = rater.states[state]["parent"]
    rater.status[0]["way"] = way


@inline
def _mark_passed(overlaps: Overlaps, places: Numbers) -> None:
    for one in range(places.shape[1]):
        for other in range(one):
            entry = _entry_at(overlaps, places, one, other)
            overlaps.entries[np.uint64(entry)]["passed_by"] = overlaps.log[0]["rating"]
