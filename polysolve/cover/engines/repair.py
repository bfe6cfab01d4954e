"""Find one solution by local repair. It suits large tilings, where a search errs early for good.

The chosen options never cover an item too often, but leave some items *in need*. A move takes one
of those, chooses an option for it, and *evicts* whatever is in that option's way. So the gaps
wander, until enough of them meet for another piece.

An option's *value* is the number of its items that a solution must cover. A move that loses value
is the less likely the colder it is, and the temperature swings to and fro, since no one value of
it suits all matrices. This can run for ever, and refutes nothing.
"""

from math import cos, log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import starts_of
from polysolve.base.errors import Unsuited
from polysolve.cover.problem import Matrix
from polysolve.cover.search import Search, Setup, Solutions
from polysolve.native.bits import either, peek, random_below, random_fraction, random_state
from polysolve.native.jit import helper, inline, kernel

MOST_ENTRIES = 1 << 22
MOST_TRIED, TRIED_FOR_A_TALLY = 128, 4  # options for one move; few of a piece's lie on a gap
NOWHERE = -1
STAYING = 0.3  # the odds of making no move, beside 1 for a move that neither gains nor loses
ENTRY_SECONDS = 4e-9
# To lose an option of mean value is e to the minus *coldness* times as likely as to lose nothing.
MEAN_COLDNESS, SWING = 9.0, 2.5
SWING_SPEED = 6.0  # radians, while the steps grow by a factor of e
STEPS_PER_TEMPERATURE = 1 << 16

Numbers = NDArray[np.int64]


class _Index(NamedTuple):
    """The matrix, read from its items to its options."""

    starts: Numbers  # by item: where its part of `options`, and of `holders`, begins
    options: Numbers
    option_of_entry: Numbers
    value: Numbers  # by option; one more, *nobody*, has no items
    piece: Numbers  # the same: its last item, which in a puzzle is its piece


class _State(NamedTuple):
    covered: Numbers  # by item: how often
    holders: Numbers  # for each item, the entries that cover it
    holder_place: Numbers  # by entry
    blocker: Numbers  # by item: the option that has to go before another covers it, or nobody
    needy: Numbers  # the items in need
    needy_place: Numbers  # by item
    totals: NDArray[np.float64]  # of the odds of a move's options
    in_need: Numbers  # one element: how many those are
    random: NDArray[np.uint64]


class Repair(Search):
    def __init__(self, matrix: Matrix, setup: Setup) -> None:
        supply = np.bincount(matrix.items, minlength=matrix.item_count)
        is_plain = 0 < len(matrix.items) <= MOST_ENTRIES and matrix.amounts.max() == 1
        if not (is_plain and matrix.lengths().all()) or (supply < matrix.least).any():
            raise Unsuited("this does not fit local repair")
        self._matrix, owners = matrix, matrix.owners()
        self._index = _Index(
            starts=starts_of(supply),
            options=owners[matrix.items.argsort(kind="stable")],
            option_of_entry=owners,
            value=np.append(matrix.option_sums(matrix.least > 0), 0),
            piece=np.append(matrix.items[matrix.starts[1:] - 1], -1).astype(np.int64),
        )
        needy = np.argsort(matrix.least == 0, kind="stable")
        self._state = _State(
            covered=np.zeros(matrix.item_count, np.int64),
            holders=np.empty(len(matrix.items), np.int64),
            holder_place=np.full(len(matrix.items), NOWHERE),
            blocker=np.full(matrix.item_count, matrix.option_count),
            needy=needy,
            needy_place=needy.argsort(),
            totals=np.empty(MOST_TRIED),
            in_need=np.array([np.count_nonzero(matrix.least)]),
            random=random_state(setup.seed),
        )
        value = self._index.value
        self._gains = np.arange(-2 * value.max(), value.max() + 1) / max(value.mean(), 1)

    @staticmethod
    def step_seconds(matrix: Matrix) -> float:
        return ENTRY_SECONDS * len(matrix.items) / max(matrix.option_count, 1)

    def advance(self, steps: int) -> None:
        """Go on to the next change of temperature, so that the slices' lengths change no move."""
        phase = SWING_SPEED * log1p(self.steps / STEPS_PER_TEMPERATURE)
        odds = np.exp(np.minimum((MEAN_COLDNESS - SWING * cos(phase)) * self._gains, 100))
        self.steps += _advance(self._matrix, self._index, self._state, odds, STEPS_PER_TEMPERATURE)
        self.found = int(self._state.in_need[0] == 0)

    def take(self) -> Solutions:
        is_held = self._state.holder_place != NOWHERE
        return np.unique(self._index.option_of_entry[is_held]).astype(np.int32)[None]


@kernel
def _advance(
    matrix: Matrix, index: _Index, state: _State, odds: NDArray[np.float64], budget: int
) -> int:
    """Try about `budget` options, or fewer if no item is left in need. Return how many."""
    steps, no_gain = 0, len(odds) // 3 * 2  # its place among the odds
    while steps < budget and state.in_need[0]:
        item = state.needy[random_below(state.random, state.in_need[0])]
        supply = index.starts[item + 1] - index.starts[item]
        tried = min(supply, MOST_TRIED if matrix.most[item] == 1 else TRIED_FOR_A_TALLY)
        first = index.starts[item] + random_below(state.random, supply - tried + 1)
        total = 0.0
        for turn in range(tried):
            gain = _gain(matrix, index, state, peek(index.options, first + turn))
            total += odds[np.uint64(max(no_gain + gain, 0))]
            state.totals[turn] = total
        drawn = random_fraction(state.random) * (total + STAYING)
        if drawn < total:
            option = index.options[first + _how_many_up_to(drawn, state.totals, tried)]
            if state.holder_place[matrix.starts[option]] == NOWHERE:
                _choose(matrix, index, state, option)
        steps += tried
    return steps


@inline
def _gain(matrix: Matrix, index: _Index, state: _State, option: int) -> int:
    """Return an option's value, less that of what it would evict, with no branch to mispredict.

    Only the last two blockers are known again, so a move that evicts more may look too dear.
    """
    gain, piece, nobody = peek(index.value, option), peek(index.piece, option), _nobody(index)
    latest, earlier, frees_a_copy = nobody, nobody, False
    for entry in range(peek(matrix.starts, option), peek(matrix.starts, option + 1) - 1):
        blocker = peek(state.blocker, peek(matrix.items, entry))
        is_new = (blocker != latest) & (blocker != earlier) & (blocker != nobody)
        gain -= either(is_new, peek(index.value, blocker), 0)
        latest, earlier = either(is_new, blocker, latest), either(is_new, latest, earlier)
        frees_a_copy |= peek(index.piece, blocker) == piece
    return int(gain - either(frees_a_copy, 0, peek(index.value, peek(state.blocker, piece))))


@inline
def _how_many_up_to(bound: float, totals: NDArray[np.float64], length: int) -> int:
    count = 0
    for place in range(length):
        count += totals[place] <= bound
    return count


@inline
def _nobody(index: _Index) -> int:
    return len(index.value) - 1


@helper
def _choose(matrix: Matrix, index: _Index, state: _State, option: int) -> None:
    for entry in range(matrix.starts[option], matrix.starts[option + 1]):
        item = matrix.items[entry]
        if state.blocker[item] != _nobody(index):
            _evict(matrix, index, state, state.blocker[item])
        start, covered = index.starts[item], state.covered[item] + 1
        state.holder_place[entry] = start + covered - 1
        state.holders[start + covered - 1] = entry
        state.covered[item] = covered
        if covered == matrix.most[item]:
            holder = state.holders[start + random_below(state.random, covered)]
            state.blocker[item] = index.option_of_entry[holder]
        if covered == matrix.least[item]:
            state.in_need[0] -= 1
            _move_in_needy(state, item, state.in_need[0])


@helper
def _evict(matrix: Matrix, index: _Index, state: _State, option: int) -> None:
    for entry in range(matrix.starts[option], matrix.starts[option + 1]):
        item = matrix.items[entry]
        if state.covered[item] == matrix.least[item]:
            _move_in_needy(state, item, state.in_need[0])
            state.in_need[0] += 1
        state.covered[item] -= 1
        last = state.holders[index.starts[item] + state.covered[item]]
        state.holders[state.holder_place[entry]] = last
        state.holder_place[last] = state.holder_place[entry]
        state.holder_place[entry] = NOWHERE
        state.blocker[item] = _nobody(index)


@inline
def _move_in_needy(state: _State, item: int, place: int) -> None:
    """Swap an item to a place in `needy`, which begins with those in need."""
    other, old_place = state.needy[place], state.needy_place[item]
    state.needy[place], state.needy_place[item] = item, place
    state.needy[old_place], state.needy_place[other] = other, old_place
