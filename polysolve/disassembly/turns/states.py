"""The breadth-first search for the first separation, by slides and turns.

It extends the search of slides, whose states here CARRY the shape of each piece. The states at one
depth all slide before any turns. So it favours slides among ways that are as short, and the last
depth often needs no turn tried at all.

A turn is a set of pieces, a spin and a pivot. Cheap tests come first: whether the set is jammed,
whether a survey of all its pivots gets there, and whether it ends in a free place and a new state.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.disassembly.slides.gaps import Numbers
from polysolve.disassembly.slides.links import holds_together, separation
from polysolve.disassembly.slides.states import (
    CHOICES,
    FIXED,
    FREE,
    FULL,
    HEAD,
    LOCKED,
    PARENT,
    PAUSED,
    PIECES,
    PLACES,
    ROOM,
    TAIL,
    WORK,
    WORK_AT_ONCE,
    Bfs,
    at_head,
    begin_choosing,
    choose,
    keep_if_new,
    slot_if_new,
    start,
    survey_all,
)
from polysolve.disassembly.turns.jams import Contacts, find_contacts, loose_spins
from polysolve.disassembly.turns.orientations import Orientations, across, turned_place
from polysolve.disassembly.turns.paths import NONE, Planner, find_path, may_end, survey
from polysolve.disassembly.turns.scene import Lying, ends_free, set_up
from polysolve.native.bits import trailing_zeros
from polysolve.native.jit import helper, inline, kernel

PIVOT_REACH = 3  # half cells, past the middles of the last cubes of both sides
PAIRS_PER_WORK = 4  # of a mover and a block, which take as long as a unit of the slides' work
EXTRA_PLAY = 0.03  # for a search that rules others out, lest it miss a tight passage that they find
FAR_OFF = 1 << 40

TURN = np.dtype([(name, np.int64) for name in ("going", "spin", "pivot_u", "pivot_v")])
# States before `tested` have no separation. Those before `slid` and `turned` have had those moves,
# but the last may be in the middle of them. `set`, `spin` and `pivot` number its next turn.
_STATES = "tested", "slid", "turned", "depth_end"
CURSOR = np.dtype([(name, np.int64) for name in (*_STATES, "set", "spin", "pivot")])


class Search(NamedTuple):
    orientations: Orientations
    bfs: Bfs
    turns: Annotated[NDArray[np.void], TURN]  # by state: the turn that led to it; none is going = 0
    cursor: Annotated[NDArray[np.void], CURSOR]  # one element
    contacts: Contacts
    planner: Planner
    sets: Numbers  # that may turn
    box: int


@kernel
def advance(search: Search, play: float) -> tuple[int, int, int]:
    """Explore for a moment. Return the outcome, and if that is FREE, the set and its side."""
    bfs, cursor, shapes = search.bfs, search.cursor[0], search.orientations.shapes
    status, everyone = bfs.status, (1 << len(bfs.shapes)) - 1
    if not cursor["tested"]:
        start(shapes, bfs, len(bfs.shapes), len(bfs.states))
    most_work = _work(search) + WORK_AT_ONCE
    while _work(search) < most_work:
        if status[CHOICES] and status[TAIL] < status[ROOM]:
            choose(shapes, bfs, everyone)
        elif cursor["tested"] < status[TAIL]:
            _take_up(search, cursor["tested"])
            links = bfs.links[at_head(bfs)]
            cursor["tested"] += 1
            if not holds_together(links, everyone):
                leaving, side = separation(links, everyone)
                return FREE, leaving, side
        elif status[TAIL] == status[ROOM]:
            return FULL, 0, 0
        elif cursor["slid"] < cursor["depth_end"]:
            _take_up(search, cursor["slid"])
            begin_choosing(bfs)
            cursor["slid"] += 1
        elif cursor["turned"] < cursor["depth_end"]:
            cursor["turned"] += _try_turns(search, play, most_work)
        elif cursor["depth_end"] < status[TAIL]:
            cursor["depth_end"] = status[TAIL]
        else:
            return LOCKED, 0, 0
    return PAUSED, 0, 0


@kernel
def retrace(search: Search, state: int, play: float) -> int:
    """Plan the turn that led to a state again. Return the last node of its path, or NONE."""
    turn = search.turns[state]
    lying = _lying(search, search.bfs.states[state, PARENT])
    scene = search.planner.scene
    set_up(scene, search.orientations.shapes, lying, turn["going"], turn["spin"], play)
    _set_pivot(search, turn["spin"], turn["pivot_u"], turn["pivot_v"])
    return find_path(search.planner)


@inline
def _work(search: Search) -> int:
    return int(search.bfs.status[WORK] + search.planner.scene.setting[0]["work"] // PAIRS_PER_WORK)


@inline
def _lying(search: Search, state: int) -> Lying:
    row, pieces = search.bfs.states[state], len(search.bfs.shapes)
    return Lying(row[PLACES + pieces :], row[PLACES : PLACES + pieces], search.box)


@helper
def _take_up(search: Search, state: int) -> None:
    """Make a state the HEAD, and link its pieces."""
    bfs = search.bfs
    bfs.status[HEAD] = state
    for piece, shape in enumerate(_lying(search, state).shapes):
        bfs.shapes[piece] = shape
    survey_all(search.orientations.shapes, bfs, state)


@inline
def _try_turns(search: Search, play: float, most_work: int) -> bool:
    """Go on with a state's turns until one is found or the work is done. Say if that was all."""
    cursor = search.cursor[0]
    lying = _lying(search, cursor["turned"])
    _take_up(search, cursor["turned"])
    links = search.bfs.links[at_head(search.bfs)]
    find_contacts(search.contacts, search.orientations.shapes, lying, links)
    while cursor["set"] < len(search.sets):
        going = search.sets[cursor["set"]]
        search.bfs.status[WORK] += 2
        spins = loose_spins(search.contacts, going, play) & -(1 << cursor["spin"])
        while spins:
            cursor["spin"], spins = trailing_zeros(spins), spins & (spins - 1)
            if _work(search) >= most_work or not _try_pivots(search, lying, going, play, most_work):
                return False
            cursor["pivot"] = 0
        cursor["set"] += 1
        cursor["spin"] = 0
    cursor["set"] = 0
    return True


@inline
def _try_pivots(search: Search, lying: Lying, going: int, play: float, most_work: int) -> bool:
    """As `_try_turns`, for one set and one spin."""
    bfs, cursor, planner = search.bfs, search.cursor[0], search.planner
    spin = cursor["spin"]
    low_u, high_u = _pivot_range(search, lying, going, ((spin >> 1) + 1) % 3)
    low_v, high_v = _pivot_range(search, lying, going, ((spin >> 1) + 2) % 3)
    middle_u, middle_v = (low_u + high_u) // 2, (low_v + high_v) // 2
    rings = max(high_u - middle_u, high_v - middle_v)
    if not cursor["pivot"]:
        set_up(planner.scene, search.orientations.shapes, lying, going, spin, play + EXTRA_PLAY)
        _set_pivot(search, spin, middle_u, middle_v)
        if not survey(planner, rings / 2):
            return True
    set_up(planner.scene, search.orientations.shapes, lying, going, spin, play)
    while cursor["pivot"] < (2 * rings + 1) ** 2:
        u, v = _outward(cursor["pivot"])
        u, v = middle_u + u, middle_v + v
        cursor["pivot"] += 1
        bfs.status[WORK] += 1
        _set_pivot(search, spin, u, v)
        is_on_the_grid = (u - v) & 1 == 0  # at the middle or a corner of a cell
        is_near = low_u <= u <= high_u and low_v <= v <= high_v
        if is_on_the_grid and is_near and may_end(planner) and ends_free(planner.scene):
            is_new = _write_state(search, lying, going, u, v) and slot_if_new(bfs) >= 0
            if is_new and find_path(planner) != NONE:
                turn = search.turns[bfs.status[TAIL]]
                turn["going"], turn["spin"], turn["pivot_u"], turn["pivot_v"] = going, spin, u, v
                keep_if_new(bfs)
                return False
        if _work(search) >= most_work:
            return False
    return True


@inline
def _outward(number: int) -> tuple[int, int]:
    """Return a point of the plane, ring by ring. The nearest pivots give the handiest turns."""
    ring = (int(number**0.5) + 1) // 2
    edge, along = divmod(number - (2 * ring - 1) ** 2, max(2 * ring, 1))
    u, v = ring, along - ring + 1
    for _ in range(edge):
        u, v = -v, u
    return (u, v) if ring else (0, 0)


@inline
def _set_pivot(search: Search, spin: int, doubled_u: int, doubled_v: int) -> None:
    setting = search.planner.scene.setting[0]
    setting["pivot_u"], setting["pivot_v"] = doubled_u / 2, (1 - 2 * (spin & 1)) * doubled_v / 2


@helper
def _pivot_range(search: Search, lying: Lying, going: int, axis: int) -> tuple[int, int]:
    """Return the doubled coordinates along an axis that are near both what turns and what stays."""
    low, high = -FAR_OFF, FAR_OFF
    for side in (going, ~going):
        least, most = FAR_OFF, -FAR_OFF
        for piece in range(len(lying.places)):
            if side >> piece & 1:
                first = across(lying.places[piece], axis)[0]
                last = first + search.orientations.size[lying.shapes[piece], axis] - 1
                least, most = min(least, first), max(most, last)
        low, high = max(low, least), min(high, most)
    return 2 * low - PIVOT_REACH, 2 * high + PIVOT_REACH


@inline
def _write_state(search: Search, lying: Lying, going: int, pivot_u: int, pivot_v: int) -> bool:
    """Write at the TAIL what a turn leads to. Say whether that is more than a shift of the set."""
    bfs, orientations, spin = search.bfs, search.orientations, search.cursor[0]["spin"]
    if going & bfs.status[FIXED]:
        going, spin = ~going, spin ^ 1
    after = _lying(search, bfs.status[TAIL])
    bfs.states[bfs.status[TAIL], PARENT] = bfs.status[HEAD]
    first, is_more = trailing_zeros(going), False
    for piece in range(bfs.status[PIECES]):
        shape, place = lying.shapes[piece], lying.places[piece]
        after.shapes[piece], after.places[piece] = shape, place
        if going >> piece & 1:
            after.shapes[piece] = orientations.becomes[shape, spin]
            after.places[piece] = turned_place(place, spin, pivot_u, pivot_v)
            after.places[piece] += orientations.shift[shape, spin]
            is_more |= after.shapes[piece] != shape
            is_more |= after.places[piece] - place != after.places[first] - lying.places[first]
    return is_more
