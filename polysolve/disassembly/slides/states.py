"""The breadth-first search for the first separation of some pieces.

A *state* is the place of each piece. The largest piece is FIXED, since the others may as
well go the opposite way. So states that differ by a shift of the whole are one. After the places
may come some CARRIED words, which are part of a state, and which slides leave as they are.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import check_time
from polysolve.disassembly.slides.gaps import (
    FAR,
    FIELD,
    MEETS,
    SEEN_BACK,
    TOUCHES,
    Numbers,
    Shapes,
    look_up,
    tag_at,
)
from polysolve.disassembly.slides.links import (
    BARS,
    PUSHES,
    ROW,
    closure,
    closures,
    holds_together,
    separation,
)
from polysolve.native.bits import int64, peek, poke, popcount, scramble, trailing_zeros
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.lanes import (
    aligned_words,
    lane_numbers,
    load,
    one_lane,
    spread,
    store,
    total,
    without,
)
from polysolve.native.signatures import RowsOf

PIECES, CARRIED, FIXED, HEAD, TAIL, ROOM, CHOICES, WORK = range(8)  # the fields of its status
PARENT, SLOT, PLACES = range(3)  # where a state has each
FREE, LOCKED, FULL, PAUSED = range(4)  # how a search ends
RECENT = 128  # states whose links are kept
QUICK_STATES = 16_384  # are enough for nearly all assemblies
STATE_WORK, WORK_AT_ONCE = 10, 500_000  # the unit of work is one pair of pieces surveyed

Way = tuple[Numbers, int, int]  # the pieces' places at each state; the set that leaves; its side


class Bfs(NamedTuple):
    """A breadth-first search: the pieces in hand, and the states that they have reached."""

    shapes: Numbers  # by piece
    links: RowsOf[Numbers]  # of each recent state
    # A stack of moves in the making: an axis, those that go, those that stay.
    choices: RowsOf[Numbers]
    # The HEAD is being expanded, and those from there to the TAIL are waiting.
    states: RowsOf[Numbers]
    slots: NDArray[np.int32]  # a hash table; an entry counts only if its state points back to it
    status: Numbers


def state_bytes(words: int) -> int:
    return 8 * (PLACES + words) + 16


def bfs_for(pieces: int, states: int, carried: int = 0) -> Bfs:
    status = np.zeros(WORK + 1, np.int64)
    status[CARRIED] = carried
    return Bfs(
        shapes=np.empty(pieces, np.int64),
        links=aligned_words((RECENT,), pieces * ROW)[0].view(np.int64),
        choices=np.empty((pieces + 3, 3), np.int64),
        states=np.empty((states, PLACES + pieces + carried), np.int64),
        slots=np.zeros(2 << (states - 1).bit_length(), np.int32),
        status=status,
    )


def way_out(shapes: Shapes, bfs: Bfs, places: Numbers, shortest: bool) -> tuple[int, Way | None]:
    """Search from the pieces' first places. Return the outcome, and the way if it is FREE."""
    columns = slice(PLACES, PLACES + len(places))
    bfs.states[0, columns] = places
    outcome, leaving, side = _advance(shapes, bfs, len(places), shortest)
    while outcome == PAUSED:
        check_time()
        outcome, leaving, side = _advance(shapes, bfs, 0, shortest)
    if outcome != FREE:
        return outcome, None
    return outcome, (bfs.states[path_to_head(bfs), columns], leaving, side)


def path_to_head(bfs: Bfs) -> list[int]:
    path = [int(bfs.status[HEAD])]
    while path[-1]:
        path.append(int(bfs.states[path[-1], PARENT]))
    return path[::-1]


@inline
def at_head(bfs: Bfs) -> int:
    """Return the row of `links` that is the HEAD's."""
    return int(bfs.status[HEAD] & (RECENT - 1))


@kernel
def _advance(shapes: Shapes, bfs: Bfs, afresh: int, shortest: bool) -> tuple[int, int, int]:
    """Explore for a moment. Unless `afresh` is 0, first start with that many pieces.

    Return the outcome, and if that is FREE, the set that can leave and its side.
    """
    if afresh:
        start(shapes, bfs, afresh, len(bfs.states))
    outcome = explore(shapes, bfs, shortest, bfs.status[WORK] + WORK_AT_ONCE)
    everyone = (1 << bfs.status[PIECES]) - 1
    leaving, side = separation(bfs.links[at_head(bfs)], everyone) if outcome == FREE else (0, 0)
    return outcome, leaving, side


@helper
def start(shapes: Shapes, bfs: Bfs, count: int, room: int) -> None:
    """Begin with so many pieces, as the first state has them, and keep at most `room` states."""
    status, largest = bfs.status, 0
    status[PIECES], status[HEAD], status[TAIL] = count, -1, 0
    status[ROOM], status[CHOICES] = room, 0
    for piece in range(count):
        size = shapes.starts[bfs.shapes[piece] + 1] - shapes.starts[bfs.shapes[piece]]
        if size > largest:
            status[FIXED], largest = 1 << piece, size
    keep_if_new(bfs)
    survey_all(shapes, bfs, 0)


@inline
def survey_all(shapes: Shapes, bfs: Bfs, state: int) -> None:
    """Link the pieces of a state, with no help from another."""
    for piece in range(bfs.status[PIECES]):
        store(bfs.links[state & (RECENT - 1)], piece * ROW + PUSHES, spread(0))
        store(bfs.links[state & (RECENT - 1)], piece * ROW + BARS, spread(0))
    _survey(shapes, bfs, state, (1 << bfs.status[PIECES]) - 1)


@helper
def explore(shapes: Shapes, bfs: Bfs, shortest: bool, most_work: int) -> int:
    """Go on until a set is FREE to leave at the HEAD, or none is.

    Unless the way has to be the `shortest`, it is enough to move one piece and all that it pushes,
    by one cell. That reaches the same states by far fewer moves. A search out of room still looks
    at the states that it has, since no other is nearer.
    """
    status, everyone = bfs.status, (1 << bfs.status[PIECES]) - 1
    while status[WORK] < most_work:
        has_room = status[TAIL] < status[ROOM]
        if status[CHOICES] and has_room:
            choose(shapes, bfs, everyone)
            continue
        if status[HEAD] + 1 == status[TAIL]:
            return LOCKED if has_room else FULL
        status[HEAD] += 1
        status[WORK] += STATE_WORK
        if status[HEAD]:
            _survey(shapes, bfs, status[HEAD], _inherit_links(bfs))
        if not holds_together(bfs.links[at_head(bfs)], everyone):
            return FREE
        if shortest:
            begin_choosing(bfs)
        else:
            _make_least_moves(bfs, everyone)
    return PAUSED


@inline
def _inherit_links(bfs: Bfs) -> int:
    """Give the HEAD the links of a recent state much like it. Return the pieces that differ."""
    head, moved = bfs.status[HEAD], 0
    alike = bfs.states[head, PARENT] if head - bfs.states[head, PARENT] < RECENT else head - 1
    mine, theirs = bfs.links[at_head(bfs)], bfs.links[alike & (RECENT - 1)]
    here, there = bfs.states[head], bfs.states[alike]
    for piece in range(bfs.status[PIECES]):
        store(mine, piece * ROW + PUSHES, load(theirs, piece * ROW + PUSHES))
        store(mine, piece * ROW + BARS, load(theirs, piece * ROW + BARS))
        moved |= (here[PLACES + piece] != there[PLACES + piece]) << piece
    return moved


@helper
def _survey(shapes: Shapes, bfs: Bfs, state: int, moved: int) -> None:
    """Link anew every pair of pieces of which one has moved."""
    links, places = bfs.links[state & (RECENT - 1)], bfs.states[state]
    unseen = (1 << bfs.status[PIECES]) - 1
    while moved:
        unseen ^= moved & -moved
        one, moved = trailing_zeros(moved), moved & (moved - 1)
        shape, place, others = peek(bfs.shapes, one), peek(places, PLACES + one), unseen
        pushes = without(load(links, one * ROW + PUSHES), spread(others))
        bars = without(load(links, one * ROW + BARS), spread(others))
        bfs.status[WORK] += popcount(others)
        while others:
            other, others = trailing_zeros(others), others & (others - 1)
            offset = peek(places, PLACES + other) - place
            tag = tag_at(shapes, look_up(shapes, shape, peek(bfs.shapes, other), offset))
            pushes = pushes | _by_side(tag, TOUCHES) << spread(other)
            bars = bars | _by_side(tag, MEETS) << spread(other)
            _mark(links, other * ROW + PUSHES, one, _by_side(tag, SEEN_BACK + TOUCHES))
            _mark(links, other * ROW + BARS, one, _by_side(tag, SEEN_BACK + MEETS))
        store(links, one * ROW + PUSHES, pushes)
        store(links, one * ROW + BARS, bars)


@inline
def _by_side(tag: int, field: int) -> Any:
    return spread(tag) >> (lane_numbers() + spread(field)) & spread(1)


@inline
def _mark(links: Numbers, place: int, piece: int, bits: Any) -> None:
    store(links, place, without(load(links, place), spread(1 << piece)) | bits << spread(piece))


@inline
def _make_least_moves(bfs: Bfs, everyone: int) -> None:
    """Move each piece that does not push the fixed one, with all that it does push."""
    links = bfs.links[at_head(bfs)]
    pushed = closures(links, PUSHES, bfs.status[FIXED], everyone)
    for side in range(6):
        rest = loose = everyone & ~total(pushed & one_lane(side ^ 1, -1))
        while rest:
            going = closure(links, PUSHES + side, rest & -rest, loose)
            rest &= ~closure(links, PUSHES + (side ^ 1), rest & -rest, going)
            _move(bfs, side, going, 1)


@inline
def begin_choosing(bfs: Bfs) -> None:
    """Have `choose` go through every slide from the HEAD, until there are no CHOICES left."""
    for axis in range(3):
        bfs.choices[axis, 0], bfs.choices[axis, 1], bfs.choices[axis, 2] = axis, 0, 0
    bfs.status[CHOICES] = 3


@helper
def choose(shapes: Shapes, bfs: Bfs, everyone: int) -> None:
    """Let one more piece go up an axis with all that it pushes, or stay with all that push it.

    Once all have chosen, make the move, by every distance.
    """
    links, choices, top = bfs.links[at_head(bfs)], bfs.choices, bfs.status[CHOICES] - 1
    axis, going, staying = choices[top, 0], choices[top, 1], choices[top, 2]
    rest = everyone & ~(going | staying)
    bfs.status[CHOICES] += 1 if rest else -1
    if rest:
        choices[top, 1] = going | closure(links, PUSHES + 2 * axis, rest & -rest, rest)
        staying |= closure(links, PUSHES + 2 * axis + 1, rest & -rest, rest)
        choices[top + 1, 0], choices[top + 1, 1], choices[top + 1, 2] = axis, going, staying
    elif going and staying:
        side, going = (2 * axis + 1, staying) if going & bfs.status[FIXED] else (2 * axis, going)
        for distance in range(_least_gap(shapes, bfs, side, going), 0, -1):
            _move(bfs, side, going, distance)


@inline
def _least_gap(shapes: Shapes, bfs: Bfs, side: int, going: int) -> int:
    places, gap, rest = bfs.states[bfs.status[HEAD]], FAR, going
    while rest:
        one, rest = trailing_zeros(rest), rest & (rest - 1)
        others = bfs.links[at_head(bfs)][one * ROW + BARS + side] & ~going
        while others:
            other, others = trailing_zeros(others), others & (others - 1)
            offset = places[PLACES + other] - places[PLACES + one]
            row = look_up(shapes, bfs.shapes[one], bfs.shapes[other], offset)
            gap = min(gap, shapes.gaps[row, side])
    return gap


@inline
def _move(bfs: Bfs, side: int, going: int, distance: int) -> None:
    if bfs.status[TAIL] < bfs.status[ROOM]:
        before, after = bfs.states[bfs.status[HEAD]], bfs.states[bfs.status[TAIL]]
        after[PARENT] = bfs.status[HEAD]
        offset = (1 - 2 * (side & 1)) * distance << FIELD * (2 - (side >> 1))
        for piece in range(bfs.status[PIECES]):
            place = peek(before, PLACES + piece) + offset * (going >> piece & 1)
            poke(after, PLACES + piece, place)
        for word in range(bfs.status[PIECES], bfs.status[PIECES] + bfs.status[CARRIED]):
            poke(after, PLACES + word, peek(before, PLACES + word))
        keep_if_new(bfs)


@inline
def keep_if_new(bfs: Bfs) -> None:
    """Keep the state that has been written at the TAIL, unless it is known."""
    slot = slot_if_new(bfs)
    if slot >= 0:
        bfs.slots[slot], bfs.states[bfs.status[TAIL], SLOT] = bfs.status[TAIL], slot
        bfs.status[TAIL] += 1


@inline
def slot_if_new(bfs: Bfs) -> int:
    """Return the free slot for the state at the TAIL, or -1 if that state is known."""
    states, slots, tail = bfs.states, bfs.slots, bfs.status[TAIL]
    end, key = PLACES + bfs.status[PIECES] + bfs.status[CARRIED], 0
    bfs.status[WORK] += 1 + (bfs.status[PIECES] >> 3)
    for field in range(PLACES, end):
        key = key * 0x2545F4914F6CDD1D + peek(states[tail], field)
    slot = int64(scramble(np.uint64(key))) & (len(slots) - 1)
    while slots[slot] < tail and states[slots[slot], SLOT] == slot:
        difference = 0
        for field in range(PLACES, end):
            difference |= peek(states[slots[slot]], field) ^ peek(states[tail], field)
        if not difference:
            return -1
        slot = (slot + 1) & (len(slots) - 1)
    return slot
