"""Build a start, by choosing how it shall come apart and carving it to suit.

Chance alone next to never finds one that interlocks, or in a large target, one that comes apart.
So a *plan* is drawn: a piece slides by one cell, and then the pieces leave in turn, each by a side
of its own. Annealing drives two things to 0: the cubes that are in the plan's way, and the chances
to leave before that slide.
"""

from enum import Enum, auto
from math import log

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.design.cutting.dissection import Dissection, Numbers, make_change
from polysolve.design.cutting.overlaps import Overlaps, follow_all, follow_change, undo
from polysolve.design.cutting.rating import Rater, looseness
from polysolve.design.cutting.workbench import Workbench
from polysolve.native.bits import random_fraction
from polysolve.native.jit import inline, kernel

TEMPERATURE = 0.3  # in cubes
STEPS_PER_CELL = 100  # after which a plan is given up
READINGS_AT_ONCE = 2_000_000


class Grip(Enum):
    """How well the pieces are to hold one another."""

    SLIDE_FIRST = auto()  # nothing can leave at once
    ONE_KEY = auto()  # just one piece can, and the plan has no slide
    ANY = auto()


def carve(bench: Workbench, grip: Grip, deadline: Deadline) -> bool:
    """Change the dissection to suit a random plan, and say whether that has worked."""
    order = bench.random.sample(range(bench.brief.count), bench.brief.count)
    swept = _swept_by_plan(bench, order, with_slide=grip is Grip.SLIDE_FIRST)
    may_leave = {Grip.SLIDE_FIRST: [], Grip.ONE_KEY: order[:1], Grip.ANY: order}[grip]
    keys = sum(1 << piece for piece in may_leave)
    steps = 1 + READINGS_AT_ONCE // (len(swept) + len(bench.cells) + 20 * len(order) ** 2)
    for _ in range(0, STEPS_PER_CELL * len(bench.cells), steps):
        if _anneal(*bench.arrays, swept, keys, steps):
            return True
        if deadline.passed:
            break
    return False


def _swept_by_plan(bench: Workbench, order: list[int], with_slide: bool) -> Numbers:
    """Return the entries of the overlaps that a random plan passes through."""
    overlaps, random = bench.overlaps, bench.random
    places = np.zeros(len(order), np.int64)
    swept = []

    def move(piece: int, others: list[int], most_cells: int) -> None:
        axis = random.randrange(3)
        stride = overlaps.strides[axis] * random.choice((-1, 1))
        for _ in range(min(most_cells, overlaps.extent[axis])):
            places[piece] += stride
            offsets = places[piece] - places[others]
            swept.append(overlaps.origin[piece, others] + overlaps.sign[piece, others] * offsets)

    if with_slide:
        slider = random.choice(order[:2])
        move(slider, [piece for piece in order if piece != slider], most_cells=1)
    for turn, piece in enumerate(order[:-1], 1):
        move(piece, order[turn:], most_cells=len(bench.cells))
    return np.concatenate(swept)


@kernel
def _anneal(
    dissection: Dissection, overlaps: Overlaps, rater: Rater, swept: Numbers, keys: int, steps: int
) -> bool:
    follow_all(overlaps, dissection)
    faults = _in_the_way(overlaps, swept) + looseness(overlaps, rater, keys)
    while faults and steps:
        steps -= 1
        if not make_change(dissection):
            continue
        follow_change(overlaps, dissection)
        most = faults - TEMPERATURE * log(1 - random_fraction(dissection.random))
        after = _in_the_way(overlaps, swept)
        if after <= most:
            after += looseness(overlaps, rater, keys)
        if after <= most:
            faults = after
        else:
            undo(dissection, overlaps)
    return faults == 0


@inline
def _in_the_way(overlaps: Overlaps, swept: Numbers) -> int:
    cubes = 0
    for entry in swept:
        cubes += overlaps.entries[np.uint64(entry)]["cubes"]
    return cubes
