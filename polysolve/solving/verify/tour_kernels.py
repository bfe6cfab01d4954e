"""The kernels of the tour: its searches from scratch, its retilings, and its joint search."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.engines.bitset import selection as bitset
from polysolve.cover.engines.bitset.layout import BATCH
from polysolve.cover.engines.bitset.selection import FIRST, GO_ON, SECOND, Searchers
from polysolve.encode.orientations import STRIDES
from polysolve.encode.promise import NOWHERE, Numbers, Rows, find, insert
from polysolve.native.bits import int64, peek, place_of, random_below
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf

WANTED, GIVEN_UP, SOLVED, IMPOSSIBLE = range(4)  # an orbit's status; the first two are *open*
REST, FROM_SCRATCH, RETILING, JOINT = range(4)  # the kinds of turn
# The counters. NEXT is the orbit whose turn it is, and BUDGET is for this lap of all orbits.
STOPS, MISSES, NEXT, BUDGET, SCRATCH_STEPS, OWED, JOINT_STEPS, CALLS = range(8)

FIRST_BUDGET, LAST_BUDGET = 250, 32_000  # steps of a search from scratch
LIFTED, RETILING_STEPS, RETILING_BATCH = 5, 50, 4  # each miss in a row lifts more, for longer
LISTED_PER_STEP = 6  # options that cost as much to list and pack as a step does
WORTH_RETILING = 600  # steps from scratch for each solution, where a position has several cells
GRACE, JOINT_TURN = 6_000, 2_000  # steps of the joint search: waived after a solution; in one turn


class Course(NamedTuple):
    """What a tour reads. Cells are the matrix's first items, and markers its last options."""

    starts: Numbers  # of the matrix
    items: Rows  # of the matrix
    first_marker: int
    marker: Numbers  # by cell, or -1
    filler: Numbers  # by cell: the placement that stands for its marker in a solution, or -1
    keys: Numbers  # by cell, sorted
    peers: Numbers  # by item: equal for pieces that are equally awkward
    positions: RowsOf[Rows]
    cell_of: Numbers  # by site
    site_of: Numbers  # by cell
    orbit: Rows  # by position
    leaders: Rows  # by orbit


class Log(NamedTuple):
    """What is known of each orbit."""

    status: Rows
    found_at: Rows  # the position of its solution, or NOWHERE
    solutions: RowsOf[Rows]  # options but no markers, padded with -1


class Tour(NamedTuple):
    """One thread's way through the orbits from `first` to before `end`."""

    first: int
    end: int
    patience: int  # failures in a row to move a marker, before searches from scratch take over
    joint_share: int  # steps of the joint search for each that the tour spends in vain
    stops: Rows  # the orbits solved so far
    counters: Numbers
    owner: Numbers  # scratch, by cell: the option that covers it and is not lifted, or -1
    freed: Numbers  # scratch: the cells of the lifted pieces
    sites: Rows  # scratch: a position
    random: NDArray[np.uint64]


@kernel
def travel(searchers: Searchers, course: Course, log: Log, tour: Tour, budget: int) -> bool:
    """Work for about `budget` steps, and say whether there is more to do."""
    counters, size, depth = tour.counters, len(tour.sites), log.solutions.shape[1]
    if not counters[CALLS]:
        bitset.prepare(searchers)
        _set_out(log, tour)
    counters[CALLS] += 1
    while budget > 0:
        turn = _choose_turn(log, tour)
        if turn == REST:
            return False
        orbit, which = counters[NEXT], SECOND if turn == JOINT else FIRST
        listed, chosen, end = searchers.listed[which], 0, 0
        batch, steps, count = BATCH, JOINT_TURN, GO_ON
        if turn == RETILING:
            chosen, end = _list_retiling(course, log, tour, listed)
            batch, steps = RETILING_BATCH, depth + RETILING_STEPS * (4 + counters[MISSES])
        elif turn == FROM_SCRATCH:
            end, batch, steps = size, 1, depth + counters[BUDGET]
            for place in range(size):
                listed[place] = _marker_of(course, int64(course.leaders[orbit]), place)
        elif not counters[JOINT_STEPS]:
            chosen = end = _list_open(course, log, tour, listed)
        if end:
            count = bitset.select(searchers, listed, chosen, end)
        if turn == FROM_SCRATCH:
            _shuffle(course, listed[end:count], tour.random)

        # A search with many markers goes on after a solution, without that solution's marker.
        spent, stops, ended = 4 + count // LISTED_PER_STEP, counters[STOPS], False
        last_step = spent + steps if end or turn == JOINT else 0
        while spent < last_step and not ended:
            found, taken = bitset.search(searchers, which, count, batch, last_step - spent)
            for number in range(found):
                position = _record(course, log, tour, searchers.found[number])
                if size == 1:
                    _forget(searchers, which, course, position)
            count, spent, ended = GO_ON, spent + taken + 1, bitset.has_ended(searchers, which)
            if found and (turn == FROM_SCRATCH or size > 1 or not _any_open(log, tour)):
                break
        if _conclude(log, tour, turn, spent, counters[STOPS] > stops, ended):
            _forget(searchers, SECOND, course, int64(course.leaders[orbit]))
        budget -= spent
    return True


@inline
def _set_out(log: Log, tour: Tour) -> None:
    counters = tour.counters
    counters[NEXT], counters[OWED] = tour.first, -GRACE
    counters[BUDGET] = FIRST_BUDGET + 4 * log.solutions.shape[1]
    for orbit in range(tour.first, tour.end):
        if log.found_at[orbit] != NOWHERE:
            tour.stops[counters[STOPS]], counters[STOPS] = orbit, counters[STOPS] + 1


@helper
def _choose_turn(log: Log, tour: Tour) -> int:
    """Move NEXT on to a wanted orbit. Each lap of them all has a larger budget."""
    counters, stops, orbit, laps = tour.counters, tour.counters[STOPS], tour.counters[NEXT], 0
    while laps < 2 and (orbit == tour.end or log.status[orbit] != WANTED):
        orbit, laps = (tour.first, laps + 1) if orbit == tour.end else (orbit + 1, laps)
    counters[NEXT] = orbit
    if laps == 2:
        if counters[BUDGET]:  # for those given up, the joint search has as long again
            counters[OWED], counters[BUDGET] = counters[JOINT_STEPS], 0
        return JOINT if counters[OWED] > 0 and _any_open(log, tour) else REST
    counters[BUDGET] += laps * counters[BUDGET] // 2
    if counters[OWED] >= JOINT_TURN:
        return JOINT
    is_dear = len(tour.sites) == 1 or counters[SCRATCH_STEPS] > WORTH_RETILING * stops
    return RETILING if stops and is_dear and counters[MISSES] < tour.patience else FROM_SCRATCH


@helper
def _conclude(log: Log, tour: Tour, turn: int, steps: int, has_solved: bool, ended: bool) -> bool:
    """Book a turn, and say whether it has settled the orbit that was NEXT, from scratch."""
    counters, orbit = tour.counters, tour.counters[NEXT]
    counters[OWED] += -steps if turn == JOINT else tour.joint_share * steps
    counters[MISSES] += turn != JOINT
    if has_solved:
        counters[MISSES], counters[OWED] = 0, -GRACE
    if turn == JOINT:
        counters[JOINT_STEPS] += steps
        for each in range(tour.first, tour.end if ended else 0):
            if log.status[each] <= GIVEN_UP:  # the whole search never reached it
                log.status[each] = IMPOSSIBLE
    if turn != FROM_SCRATCH:
        return False
    counters[NEXT], counters[SCRATCH_STEPS] = orbit + 1, counters[SCRATCH_STEPS] + steps
    if not has_solved and log.status[orbit] == WANTED and (ended or counters[BUDGET] > LAST_BUDGET):
        log.status[orbit] = IMPOSSIBLE if ended else GIVEN_UP
    return bool(log.status[orbit] > GIVEN_UP)


@helper
def _any_open(log: Log, tour: Tour) -> bool:
    orbit = tour.first
    while orbit < tour.end and log.status[orbit] > GIVEN_UP:
        orbit += 1
    return orbit < tour.end


@inline
def _marker_of(course: Course, position: int, place: int) -> int:
    return int(course.marker[course.cell_of[course.positions[position, place]]])


@helper
def _forget(searchers: Searchers, finder: int, course: Course, position: int) -> None:
    """Tell the searches that are under way that a position of one cell is settled."""
    leader = int64(course.leaders[course.orbit[position]])
    for which in range(finder, SECOND + 1):
        settled = leader if which == SECOND else position
        bitset.abandon(searchers, which, _marker_of(course, settled, 0))


@helper
def _list_open(course: Course, log: Log, tour: Tour, listed: Rows) -> int:
    """List the marker of each open orbit's leader."""
    count = 0
    for orbit in range(tour.first, tour.end):
        if log.status[orbit] <= GIVEN_UP:
            listed[count] = _marker_of(course, int64(course.leaders[orbit]), 0)
            count += 1
    return count


@helper
def _shuffle(course: Course, listed: Rows, random: NDArray[np.uint64]) -> None:
    """Shuffle each run of options whose pieces are peers."""
    first_peer = rank = 0
    for end in range(len(listed)):
        own = peek(course.peers, peek(course.items, peek(course.starts, peek(listed, end) + 1) - 1))
        if own != rank:
            first_peer, rank = end, own
        place = first_peer + random_below(random, end - first_peer + 1)
        listed[end], listed[place] = listed[place], listed[end]


@helper
def _list_retiling(course: Course, log: Log, tour: Tour, listed: Rows) -> tuple[int, int]:
    """Lift one marker of a stop, with some pieces. List where it may go, and then what stays.

    Return where both lists end. They are empty if it could reach no wanted position.
    """
    stops, size = tour.counters[STOPS], len(tour.sites)
    source = tour.stops[max(random_below(tour.random, stops), random_below(tour.random, stops))]
    solution, position = log.solutions[source], int64(log.found_at[source])
    moved, goals, sites = random_below(tour.random, size), 0, course.positions[position]
    for number in range(_lift(course, tour, solution, course.cell_of[sites[moved]])):
        cell = tour.freed[number]
        for place in range(size):
            insert(tour.sites, place, course.site_of[cell] if place == moved else sites[place])
        goal = find(course.positions, tour.sites)
        orbit = course.orbit[goal] if goal != NOWHERE else -1
        if tour.first <= orbit < tour.end and log.status[orbit] == WANTED:
            listed[goals], goals = course.marker[cell], goals + 1
    end = goals
    for place in range(len(solution) + size if goals else 0):
        option = solution[place - size] if place >= size else _marker_of(course, position, place)
        cell = course.items[course.starts[max(option, 0)]]
        if option >= 0 and place != moved and (place < size or tour.owner[cell] >= 0):
            listed[end], end = option, end + 1
    return goals, end


@helper
def _lift(course: Course, tour: Tour, solution: Rows, cell: int) -> int:
    """Lift what is on a cell and a few pieces round it, and return how many cells that frees."""
    cells, starts, items, owner = len(tour.owner), course.starts, course.items, tour.owner
    for each in range(cells):
        owner[each] = -1
    for place in range(len(solution)):
        option = peek(solution, place)
        for entry in range(starts[option], starts[option + 1] - 1 if option >= 0 else 0):
            owner[peek(items, entry)] = option
    owner[cell], tour.freed[0], freed = -1, cell, 1
    pieces = LIFTED + random_below(tour.random, 2) + tour.counters[MISSES] // 2
    for _ in range(12 * pieces):
        side, beside = random_below(tour.random, 6), random_below(tour.random, freed)
        step = STRIDES[side >> 1] * (1 - 2 * (side & 1))
        cell = place_of(course.keys, course.keys[tour.freed[beside]] + step)
        if cell >= 0 and owner[cell] >= 0:
            option, pieces = owner[cell], pieces - 1
            for entry in range(starts[option], starts[option + 1] - 1):
                owner[items[entry]], tour.freed[freed], freed = -1, items[entry], freed + 1
            if not pieces:
                break
    return freed


@helper
def _record(course: Course, log: Log, tour: Tour, found: Rows) -> int:
    """Keep a solution if its orbit is this tour's and open, and return its position."""
    count = 0
    for place in range(len(found)):
        if found[place] >= course.first_marker:
            insert(tour.sites, count, course.site_of[course.items[course.starts[found[place]]]])
            count += 1
    position = find(course.positions, tour.sites)
    orbit, count, counters = course.orbit[position], 0, tour.counters
    if not tour.first <= orbit < tour.end or log.status[orbit] > GIVEN_UP:
        return position
    for place in range(len(found)):
        option = peek(found, place)
        if option >= course.first_marker:
            option = course.filler[course.items[course.starts[option]]]
        if option >= 0:
            log.solutions[orbit, count], count = option, count + 1
    log.status[orbit], log.found_at[orbit], tour.stops[counters[STOPS]] = SOLVED, position, orbit
    counters[STOPS] += 1
    return position
