"""The kernels of the tour: its searches from scratch, and its moves of the single cube."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.compiled.bits import int64, random_below
from polysolve.compiled.jit import helper, kernel
from polysolve.compiled.lanes import LANES, load, store, without
from polysolve.cover.bitset.layout import (
    KEPT,
    LEVEL,
    WORDS,
    Levels,
    Options,
)
from polysolve.cover.bitset.nodes import copy, strike, table_at
from polysolve.cover.bitset.packing import list_options, plant
from polysolve.cover.bitset.search import advance
from polysolve.cover.search import Solutions

WANTED, SOLVED, IMPOSSIBLE, GIVEN_UP = range(4)  # an orbit's status
STOPS, MISSES = range(2)
PATIENCE = 60  # failures in a row to move the cube, before a search from scratch
FIRST_BUDGET, LAST_BUDGET, RETILING_BUDGET = 250, 32_000, 120

Numbers = NDArray[np.int64]


class Tour(NamedTuple):
    """Cells are the matrix's first items, and all are exact."""

    neighbours: Numbers  # by cell and direction; -1 for none
    orbit: Numbers  # by cell: the least cell that a symmetry carries it to
    single_at: Numbers  # by cell: the option of the single cube there
    peers: Numbers  # by option: the first of those, all consecutive, that are equally awkward
    status: Numbers  # by orbit
    budget: Numbers  # by orbit: for its next search from scratch
    stops: Numbers  # the cells settled so far
    solutions: Solutions  # beside `stops`
    counters: Numbers  # STOPS and MISSES
    owner: Numbers  # scratch, by cell: which place of a solution covers it
    lifted: NDArray[np.bool_]  # scratch, by place
    freed: Numbers  # scratch: the cells of the lifted pieces
    found: Solutions  # scratch: what a search keeps
    random: NDArray[np.uint64]


@kernel
def travel(
    options: Options, levels: Levels, whole: Levels, count: int, tour: Tour, budget: int
) -> bool:
    """Work for about `budget` nodes, and say whether any orbit is still wanted."""
    root, _ = plant(options, whole, count)
    while budget > 0:
        cell = _most_hopeful(tour)
        if cell < 0:
            return False
        retiling = tour.counters[STOPS] > 0 and tour.counters[MISSES] < PATIENCE
        if retiling:
            tour.counters[MISSES] += 1
            listed, steps = _list_retiling(options, levels, whole, root, tour), RETILING_BUDGET
        else:
            listed, steps = _list_from_scratch(whole, levels, tour, cell), tour.budget[cell]
            tour.budget[cell] += steps // 2
        budget -= 1 + listed // 16
        if not listed:
            continue
        levels.status[KEPT] = 0
        found, steps = advance(
            options, levels, tour.found, listed, int64(1), steps + len(tour.lifted)
        )
        budget -= steps
        if found:
            record_stop(options, tour)
        elif not retiling and levels.status[LEVEL] < 0:
            tour.status[cell] = IMPOSSIBLE
        elif not retiling and tour.budget[cell] > LAST_BUDGET:
            tour.status[cell] = GIVEN_UP
    return True


@helper
def _most_hopeful(tour: Tour) -> int:
    """Return the wanted orbit that has resisted least, or -1."""
    best = -1
    for cell in range(len(tour.orbit)):
        if tour.orbit[cell] == cell and tour.status[cell] == WANTED:
            best = cell if best < 0 or tour.budget[cell] < tour.budget[best] else best
    return best


@helper
def _list_from_scratch(whole: Levels, levels: Levels, tour: Tour, cell: int) -> int:
    """List, shuffled among their peers, the options that leave the cell to the single cube."""
    listed, words = levels.option_of_bit[0], whole.fields[0, WORDS]
    count = first_peer = 0
    for option in range(len(tour.peers)):
        first_peer = count if tour.peers[option] == option else first_peer
        covers = whole.rows[0, cell * words + (option >> 6)] >> np.uint64(option & 63) & np.uint64(
            1
        )
        if not covers or option == tour.single_at[cell]:
            place = first_peer + random_below(tour.random, count - first_peer + 1)
            listed[count], listed[place] = listed[place], option
            count += 1
    return count


@helper
def _list_retiling(options: Options, levels: Levels, whole: Levels, root: int, tour: Tour) -> int:
    """List the pieces that stay and the options among the freed cells, if any is wanted."""
    stops = tour.counters[STOPS]
    stop = max(random_below(tour.random, stops), random_below(tour.random, stops))
    solution = tour.solutions[stop]
    freed = _lift(options, tour, solution, tour.stops[stop])
    table = table_at(whole, int64(0), whole.fields[0, WORDS])
    copy(table.stack, root, table.stack, int64(0), table.words)
    promising = False
    for cell in tour.freed[:freed]:
        option = tour.single_at[cell]
        if tour.status[tour.orbit[cell]] == WANTED:
            promising = True
        elif option >= 0:
            strike(table.stack, int64(0), option)
    if not promising:
        return 0
    listed, kept = levels.option_of_bit[0], 0
    for place in range(len(solution)):
        if solution[place] >= 0 and not tour.lifted[place]:
            listed[kept] = solution[place]
            kept += 1
            for unit in range(options.width):
                row = options.units[solution[place] * (options.width + 1) + unit] * table.words
                for word in range(0, table.words, LANES):
                    store(
                        table.stack,
                        word,
                        without(load(table.stack, word), load(table.rows, row + word)),
                    )
    return kept + list_options(table, int64(0), listed[kept:])


@helper
def _lift(options: Options, tour: Tour, solution: Solutions, cell: int) -> int:
    """Lift the cube and a few pieces round it, and return how many cells that frees."""
    cells, stride = len(tour.orbit), options.width + 1
    for place in range(len(solution)):
        tour.lifted[place] = False
        for unit in range(options.width if solution[place] >= 0 else 0):
            if options.units[solution[place] * stride + unit] < cells:
                tour.owner[options.units[solution[place] * stride + unit]] = place
    freed, pieces = 0, 4 + random_below(tour.random, int64(3))
    for _ in range(12 * pieces):
        if pieces and cell >= 0 and not tour.lifted[tour.owner[cell]]:
            tour.lifted[tour.owner[cell]] = True
            pieces -= 1
            for unit in range(options.width):
                item = options.units[solution[tour.owner[cell]] * stride + unit]
                if item < cells:
                    tour.freed[freed] = item
                    freed += 1
        cell = tour.neighbours[
            tour.freed[random_below(tour.random, freed)],
            random_below(tour.random, tour.neighbours.shape[1]),
        ]
    return freed


@kernel
def record_stop(options: Options, tour: Tour) -> None:
    """Keep the solution just found for each open orbit on which it has a single cube."""
    for option in tour.found[0]:
        cell = options.units[option * (options.width + 1)] if option >= 0 else 0
        if (
            option >= 0
            and tour.single_at[cell] == option
            and tour.status[tour.orbit[cell]] != SOLVED
        ):
            stop = tour.counters[STOPS]
            tour.stops[stop], tour.status[tour.orbit[cell]] = cell, SOLVED
            for place in range(tour.found.shape[1]):
                tour.solutions[stop, place] = tour.found[0, place]
            tour.counters[STOPS], tour.counters[MISSES] = stop + 1, 0
