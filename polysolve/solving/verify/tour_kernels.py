"""The kernels of the tour: its searches from scratch, its moves, and its joint search."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.compiled.bits import int64, peek, random_below
from polysolve.compiled.jit import helper, inline, kernel
from polysolve.cover.bitset import selection as bitset
from polysolve.cover.bitset.layout import BATCH, Options
from polysolve.cover.bitset.selection import GO_ON, Searcher, Selection
from polysolve.puzzle.promise import NOWHERE, Numbers, Rows, find, insert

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
    neighbours: Numbers  # by direction and cell, or -1
    peers: Numbers  # by item: equal for pieces that are equally awkward
    positions: Rows
    cell_of: Numbers  # by site
    site_of: Numbers  # by cell
    orbit: Rows  # by position
    leaders: Rows  # by orbit


class Log(NamedTuple):
    """What is known of each orbit."""

    status: Rows
    found_at: Rows  # the position of its solution, or NOWHERE
    solutions: Rows  # options but no markers, padded with -1


class Tour(NamedTuple):
    """One thread's way through the orbits from `first` to before `end`."""

    first: int
    end: int
    patience: int  # failures in a row to move a marker, before searches from scratch take over
    joint_share: int  # steps of the joint search for each that the tour spends in vain
    stops: Rows  # the orbits solved so far
    counters: Numbers
    owner: Numbers  # scratch, by cell: which place of a solution covers it, or -1
    lifted: NDArray[np.bool_]  # scratch, by place
    freed: Numbers  # scratch: the cells of the lifted pieces
    sites: Rows  # scratch: a position
    random: NDArray[np.uint64]


@kernel
def travel(
    searcher: Searcher,
    joint: Searcher,
    selection: Selection,
    course: Course,
    log: Log,
    tour: Tour,
    budget: int,
) -> bool:
    """Work for about `budget` steps, and say whether there is more to do."""
    options, counters = searcher.options, tour.counters
    if not counters[CALLS]:
        bitset.prepare(options, selection)
        _set_out(log, tour)
    counters[CALLS] += 1
    while budget > 0:
        orbit = _next_wanted(log, tour)
        turn = _choose_turn(tour, orbit)
        if turn == REST:
            return False
        active, listed, batch, steps = searcher, GO_ON, 1, len(tour.lifted)
        if turn == JOINT:
            active, batch, steps = joint, BATCH, JOINT_TURN
            if not counters[JOINT_STEPS]:
                listed = _list_joint(options, selection, course, log, tour, joint.listed)
        elif turn == RETILING:
            listed = _list_retiling(options, selection, course, log, tour, searcher.listed)
            batch, steps = RETILING_BATCH, steps + RETILING_STEPS * (4 + counters[MISSES])
        else:
            listed = _list_from_scratch(options, selection, course, tour, orbit, searcher.listed)
            steps += counters[BUDGET]
        # A search with many markers goes on after a solution, without that solution's marker.
        overhead, stops, spent, ended = (
            4 + listed // LISTED_PER_STEP,
            counters[STOPS],
            0,
            not listed,
        )
        while spent < steps and not ended:
            found, taken = bitset.search(active, listed, batch, steps - spent)
            for number in range(found):
                _record(course, log, tour, active, joint, active.found[number])
            listed, spent, ended = GO_ON, spent + taken + 1, bitset.has_ended(active)
            if found and (turn == FROM_SCRATCH or len(tour.sites) > 1 or not _any_open(log, tour)):
                break
        _account(tour, turn, overhead + spent, counters[STOPS] > stops)
        if turn == JOINT and ended:
            _give_verdict(log, tour)
        elif turn == FROM_SCRATCH:
            counters[NEXT] = orbit + 1
            if ended and log.status[orbit] == WANTED:
                log.status[orbit] = IMPOSSIBLE
                _forget(joint, course, int64(course.leaders[orbit]))
            elif log.status[orbit] == WANTED and counters[BUDGET] > LAST_BUDGET:
                log.status[orbit] = GIVEN_UP
        budget -= overhead + spent
    return True


@inline
def _set_out(log: Log, tour: Tour) -> None:
    counters = tour.counters
    counters[NEXT], counters[BUDGET] = tour.first, FIRST_BUDGET + 4 * len(tour.lifted)
    counters[OWED] = -GRACE
    for orbit in range(tour.first, tour.end):
        if log.found_at[orbit] != NOWHERE:
            tour.stops[counters[STOPS]], counters[STOPS] = orbit, counters[STOPS] + 1


@inline
def _choose_turn(tour: Tour, wanted: int) -> int:
    stops, counters = tour.counters[STOPS], tour.counters
    if counters[OWED] >= (JOINT_TURN if wanted >= 0 else 1):
        return JOINT
    if wanted < 0:
        return REST
    is_dear = len(tour.sites) == 1 or counters[SCRATCH_STEPS] > WORTH_RETILING * stops
    return RETILING if stops and is_dear and counters[MISSES] < tour.patience else FROM_SCRATCH


@inline
def _account(tour: Tour, turn: int, steps: int, has_solved: bool) -> None:
    counters = tour.counters
    counters[JOINT_STEPS] += steps if turn == JOINT else 0
    counters[SCRATCH_STEPS] += steps if turn == FROM_SCRATCH else 0
    counters[OWED] += -steps if turn == JOINT else tour.joint_share * steps
    counters[MISSES] += turn != JOINT
    if has_solved:
        counters[MISSES], counters[OWED] = 0, -GRACE


@helper
def _next_wanted(log: Log, tour: Tour) -> int:
    """Return the next wanted orbit, or -1. Each lap of them all has a larger budget."""
    counters = tour.counters
    for lap in range(2):
        for orbit in range(counters[NEXT], tour.end):
            if log.status[orbit] == WANTED:
                counters[NEXT] = orbit
                counters[BUDGET] += lap * counters[BUDGET] // 2
                return orbit
        counters[NEXT] = tour.first
    if not _any_open(log, tour):
        counters[OWED] = 0
    elif counters[BUDGET]:  # for those given up, the joint search has as long again
        counters[OWED], counters[BUDGET] = counters[JOINT_STEPS], 0
    return -1


@inline
def _any_open(log: Log, tour: Tour) -> bool:
    is_open = False
    for orbit in range(tour.first, tour.end):
        is_open |= log.status[orbit] <= GIVEN_UP
    return is_open


@inline
def _give_verdict(log: Log, tour: Tour) -> None:
    """An orbit that the whole joint search never reached is impossible."""
    for orbit in range(tour.first, tour.end):
        if log.status[orbit] <= GIVEN_UP:
            log.status[orbit] = IMPOSSIBLE
    tour.counters[OWED] = 0


@inline
def _marker_of(course: Course, position: int, place: int) -> int:
    return int(course.marker[course.cell_of[course.positions[position, place]]])


@helper
def _forget(searcher: Searcher, course: Course, position: int) -> None:
    """Tell a search, if it is under way, that a position of one cell is settled."""
    bitset.abandon(searcher.options, searcher.levels, _marker_of(course, position, int64(0)))


@helper
def _list_joint(
    options: Options, selection: Selection, course: Course, log: Log, tour: Tour, listed: Rows
) -> int:
    """List all placements, and the marker of each open orbit's leader."""
    bitset.select_all(options, selection)
    count = bitset.list_selected(selection, listed, int64(0))
    for orbit in range(tour.first, tour.end):
        if log.status[orbit] <= GIVEN_UP:
            listed[count] = _marker_of(course, int64(course.leaders[orbit]), int64(0))
            count += 1
    return count


@helper
def _list_from_scratch(
    options: Options, selection: Selection, course: Course, tour: Tour, orbit: int, listed: Rows
) -> int:
    """List a leader's markers, and the options that they leave, shuffled among their peers."""
    bitset.select_all(options, selection)
    for place in range(len(tour.sites)):
        listed[place] = _marker_of(course, int64(course.leaders[orbit]), place)
        bitset.deselect_rivals(options, selection, int64(listed[place]))
    first_peer, rank = len(tour.sites), 0
    count = bitset.list_selected(selection, listed, first_peer)
    for end in range(first_peer, count):
        own = peek(course.peers, peek(course.items, peek(course.starts, peek(listed, end) + 1) - 1))
        if own != rank:
            first_peer, rank = end, own
        place = first_peer + random_below(tour.random, end - first_peer + 1)
        listed[end], listed[place] = listed[place], listed[end]
    return count


@helper
def _list_retiling(
    options: Options, selection: Selection, course: Course, log: Log, tour: Tour, listed: Rows
) -> int:
    """Lift one marker of a stop, with some pieces. List what stays, and what fits the gap.

    List nothing if the marker could reach no wanted position there.
    """
    stops, size = tour.counters[STOPS], len(tour.sites)
    source = tour.stops[max(random_below(tour.random, stops), random_below(tour.random, stops))]
    solution, position = log.solutions[source], course.positions[log.found_at[source]]
    moved, count = random_below(tour.random, size), 0
    for cell in tour.freed[: _lift(course, tour, solution, course.cell_of[position[moved]])]:
        if course.marker[cell] >= 0:
            for place in range(size):
                insert(
                    tour.sites, place, course.site_of[cell] if place == moved else position[place]
                )
            if _is_wanted(course, log, tour, find(course.positions, tour.sites), int64(WANTED)):
                listed[count], count = course.marker[cell], count + 1
    if not count:
        return 0
    bitset.select_all(options, selection)
    for place in range(len(solution) + size):
        if place < len(solution):
            option = -1 if tour.lifted[place] else int64(solution[place])
        else:
            other = place - len(solution)
            option = -1 if other == moved else course.marker[course.cell_of[position[other]]]
        if option >= 0:
            listed[count], count = option, count + 1
            bitset.deselect_rivals(options, selection, option)
    return bitset.list_selected(selection, listed, count)


@inline
def _is_wanted(course: Course, log: Log, tour: Tour, position: int, worst: int) -> bool:
    """Say whether a position is one of this tour's, with a status up to the `worst`."""
    orbit = course.orbit[position] if position != NOWHERE else -1
    return bool(tour.first <= orbit < tour.end and log.status[orbit] <= worst)


@helper
def _lift(course: Course, tour: Tour, solution: Rows, cell: int) -> int:
    """Lift what is on a cell and a few pieces round it, and return how many cells that frees."""
    cells, starts, owner = len(tour.owner), course.starts, tour.owner
    for each in range(cells):
        owner[each] = -1
    for place, option in enumerate(solution):
        tour.lifted[place] = False
        for item in course.items[starts[option] : starts[option + 1] if option >= 0 else 0]:
            if item < cells:
                owner[item] = place
    if owner[cell] >= 0:
        tour.lifted[owner[cell]] = True
    tour.freed[0], freed, pieces = cell, 1, LIFTED + random_below(tour.random, int64(2))
    pieces += tour.counters[MISSES] // 2
    for _ in range(12 * pieces):
        side = random_below(tour.random, len(course.neighbours))
        cell = course.neighbours[side, tour.freed[random_below(tour.random, freed)]]
        if cell >= 0 and owner[cell] >= 0 and not tour.lifted[owner[cell]]:
            tour.lifted[owner[cell]], option = True, solution[owner[cell]]
            for item in course.items[starts[option] : starts[option + 1]]:
                if item < cells:
                    tour.freed[freed], freed = item, freed + 1
            pieces -= 1
            if not pieces:
                break
    return freed


@helper
def _record(
    course: Course, log: Log, tour: Tour, finder: Searcher, joint: Searcher, found: Rows
) -> None:
    """Keep a solution if its orbit is open."""
    count = 0
    for option in found:
        if option >= course.first_marker:
            insert(tour.sites, count, course.site_of[course.items[course.starts[option]]])
            count += 1
    position = find(course.positions, tour.sites)
    if len(tour.sites) == 1:
        _forget(finder, course, position)
    if not _is_wanted(course, log, tour, position, int64(GIVEN_UP)):
        return
    orbit, count, counters = int64(course.orbit[position]), 0, tour.counters
    for option in found:
        if option >= course.first_marker:
            option = course.filler[course.items[course.starts[option]]]
        if option >= 0:
            log.solutions[orbit, count], count = option, count + 1
    log.status[orbit], log.found_at[orbit], tour.stops[counters[STOPS]] = SOLVED, position, orbit
    counters[STOPS] += 1
    _forget(joint, course, int64(course.leaders[orbit]))
