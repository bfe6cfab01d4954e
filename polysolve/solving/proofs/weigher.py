"""Weigh many positions at once, to find proofs. checkers/proofs.py has the argument."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import parts_of
from polysolve.model.weighing import MAX_SPAN
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf
from polysolve.results.verdicts import PlacementTable

NONE_BARE = -1
MOST_BITS = 1 << 31  # that one weighing shifts, since it cannot be interrupted
_HEAVY = 1 << 62

Numbers = NDArray[np.int64]


class Weigher(NamedTuple):
    """Placements, sorted by piece, and what a solution needs once a position's cells are taken.

    Placement p has items[starts[p] : starts[p + 1]]: its cells, and then its piece.
    """

    starts: Numbers
    items: NDArray[np.int32]
    optional: NDArray[np.bool_]  # by cell
    least: Numbers  # by piece
    most: Numbers  # by piece
    max_empty: int


class _Scratch(NamedTuple):
    taken: NDArray[np.bool_]  # by item
    weights: Numbers  # those that one copy of each choice can have, one choice after another
    choices: RowsOf[Numbers]  # rows of: the end of its weights, its least copies and its most
    sums: NDArray[np.uint64]  # a bit for each total, counted from the lightest
    shifts: Numbers  # the different weights of one choice, counted from its lightest


def weigher_for(
    table: PlacementTable,
    optional: NDArray[np.bool_],
    least: Numbers,
    most: Numbers,
    max_empty: int | None,
    cube: int,
) -> Weigher:
    """One copy of the piece `cube`, if that is a piece's number, lies on each position."""
    moved = np.arange(len(least)) == cube
    cells = len(optional)
    gaps = cells if max_empty is None else min(max_empty, cells)
    return Weigher(
        table.starts, table.items, optional, np.maximum(least - moved, 0), most - moved, gaps
    )


def bare_items(weigher: Weigher, positions: Numbers) -> Numbers:
    """Return, for each position, a piece or else a cell that is needed and has no placement."""
    bare, items = np.empty(len(positions), np.int64), len(weigher.optional) + len(weigher.least)
    marks = np.zeros((2, items), np.bool_)
    for part in parts_of(len(positions), len(weigher.items) // 16):
        _find_bare(weigher, positions[part], marks[0], marks[1], bare[part])
    return bare


def refuted(
    weigher: Weigher, weightings: Numbers, modulus: int | None, positions: Numbers
) -> Numbers:
    """Return, for each position, the first row of weights that proves it impossible, or -1."""
    cells, pieces = len(weigher.optional), len(weigher.least)
    room, proofs = len(weigher.starts) + 2 * cells + 1, np.full(len(positions), -1)
    scratch = _Scratch(
        taken=np.zeros(cells + pieces, np.bool_),
        weights=np.empty(room, np.int64),
        choices=np.empty((pieces + cells, 3), np.int64),
        sums=np.empty(MAX_SPAN // 64 + 1, np.uint64),
        shifts=np.empty(room, np.int64),
    )
    for part in parts_of(len(positions), len(weightings) * len(weigher.items) // 16):
        _weigh(weigher, scratch, weightings, modulus or 0, positions[part], proofs[part])
    return proofs


@kernel
def _find_bare(
    weigher: Weigher,
    positions: RowsOf[Numbers],
    taken: NDArray[np.bool_],
    served: NDArray[np.bool_],
    bare: Numbers,
) -> None:
    cells = len(weigher.optional)
    for row in range(len(positions)):
        _take(weigher, positions[row], taken)
        for item in range(len(served)):
            served[item] = False
        for placement in range(len(weigher.starts) - 1):
            items = weigher.items[weigher.starts[placement] : weigher.starts[placement + 1]]
            is_free = True
            for item in items:
                is_free &= not taken[item]
            for item in items:
                served[item] |= is_free
        bare[row] = NONE_BARE
        for turn in range(len(served)):
            item = (turn + cells) % len(served)  # the pieces come first
            is_needed = (
                not weigher.optional[item] if item < cells else weigher.least[item - cells] > 0
            )
            if is_needed and not (served[item] or taken[item]):
                bare[row] = item
                break


@inline
def _take(weigher: Weigher, position: Numbers, taken: NDArray[np.bool_]) -> None:
    """Mark the position's cells, and the pieces that have no copy left."""
    cells = len(weigher.optional)
    for item in range(len(taken)):
        taken[item] = item >= cells and weigher.most[item - cells] <= 0
    for cell in position:
        taken[cell] = True


@kernel
def _weigh(
    weigher: Weigher,
    scratch: _Scratch,
    weightings: RowsOf[Numbers],
    modulus: int,
    positions: RowsOf[Numbers],
    proofs: Numbers,
) -> None:
    for row in range(len(positions)):
        _take(weigher, positions[row], scratch.taken)
        for number in range(len(weightings)):
            choices, total = _list_choices(weigher, scratch, weightings[number])
            if not _can_add_up(scratch, choices, total, modulus):
                proofs[row] = number
                break


@helper
def _list_choices(weigher: Weigher, scratch: _Scratch, weight: Numbers) -> tuple[int, int]:
    """List what each piece and each gap can weigh. Return their number, and the target's weight."""
    taken, weights, choices = scratch.taken, scratch.weights, scratch.choices
    starts, items, cells = weigher.starts, weigher.items, len(weight)
    free = total = loose = end = placement = 0
    for cell in range(cells):
        if not taken[cell]:
            free, total, loose = free + 1, total + weight[cell], loose + weigher.optional[cell]
    spare = free
    for piece in range(len(weigher.least)):
        size = 1
        while placement + 1 < len(starts) and items[starts[placement + 1] - 1] == cells + piece:
            start, size = starts[placement], starts[placement + 1] - starts[placement] - 1
            is_free, weights[end] = not taken[cells + piece], 0
            for cell in items[start : start + size]:
                is_free &= not taken[cell]
                weights[end] += weight[cell]
            end, placement = end + is_free, placement + 1
        least = weigher.least[piece]
        spare -= least * size
        choices[piece, 0], choices[piece, 1] = end, least
        choices[piece, 2] = min(weigher.most[piece], max(least, free // size))
    # If only so many cells may stay empty, the gaps are copies of one choice.
    gaps = max(min(spare, weigher.max_empty), 0)
    count, pooled = len(weigher.least), gaps < loose
    for cell in range(cells):
        if weigher.optional[cell] and not taken[cell]:
            weights[end], end = weight[cell], end + 1
            choices[count, 0], choices[count, 1] = end, 0
            choices[count, 2] = gaps if pooled else 1
            count += not pooled
    return count + pooled, total


@helper
def _can_add_up(scratch: _Scratch, count: int, total: int, modulus: int) -> bool:
    """Say whether the choices can add up to the total, or it would take too long to tell."""
    weights, choices, sums = scratch.weights, scratch.choices, scratch.sums
    low = high = start = copies = 0
    for choice in range(count):
        end, least, most = choices[choice, 0], choices[choice, 1], choices[choice, 2]
        if start == end and least:
            return False
        lightest, heaviest = _range_of(weights[start:end])
        low += min(lightest * least, lightest * most)
        high += max(heaviest * least, heaviest * most)
        copies += most if lightest < heaviest else most - least
        start = end
    if not modulus and not low <= total <= high:
        return False
    if high - low >= MAX_SPAN or (high - low) * copies > MOST_BITS:
        return True
    words, start = (high - low) // 64 + 1, 0
    for word in range(words):
        sums[word] = word == 0
    for choice in range(count):
        end, least, most = choices[choice, 0], choices[choice, 1], choices[choice, 2]
        _add_copies(scratch, weights[start:end], least, 0, words)
        _add_copies(scratch, weights[start:end], most - least, 1, words)
        start = end
    step = modulus or high - low + 1
    for bit in range((total - low) % step, high - low + 1, step):
        if sums[bit >> 6] >> np.uint64(bit & 63) & np.uint64(1):
            return True
    return False


@inline
def _range_of(weights: Numbers) -> tuple[int, int]:
    lightest, heaviest = _HEAVY, -_HEAVY
    for weight in weights:
        lightest, heaviest = min(lightest, weight), max(heaviest, weight)
    return (lightest, heaviest) if len(weights) else (0, 0)


@helper
def _add_copies(
    scratch: _Scratch, weights: Numbers, copies: int, may_lack: int, words: int
) -> None:
    """Add to the sums so many copies of a choice. One that may be lacking can also weigh 0."""
    if not (copies and len(weights)):
        return
    sums, shifts, count = scratch.sums, scratch.shifts, 0
    lightest = min(_range_of(weights)[0], 0 if may_lack else _HEAVY)
    for number in range(len(weights) + may_lack):
        shift, known = (weights[number] if number < len(weights) else 0) - lightest, 0
        while known < count and shifts[known] != shift:
            known += 1
        shifts[known], count = shift, max(count, known + 1)
    for _ in range(copies if count > 1 else 0):
        for word in range(words - 1, -1, -1):  # downward, so that each reads the old sums
            reached = np.uint64(0)
            for shift in shifts[:count]:
                source, bits = word - (shift >> 6), np.uint64(shift & 63)
                if source >= 0:
                    reached |= sums[source] << bits
                if source > 0 and bits:
                    reached |= sums[source - 1] >> (np.uint64(64) - bits)
            sums[word] = reached
