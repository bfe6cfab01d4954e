"""Quick looks at a search tree, before searching it: its size, and the options that it can lose.

The size comes from stochastic enumeration: keep a random few nodes of each level, visit all
their children, and let each kept node stand for its share of them. The estimates are unbiased.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.compiled.bits import int64, peek, random_state
from polysolve.compiled.jit import kernel
from polysolve.compiled.lanes import Words, aligned_words
from polysolve.compiled.sampling import takes_over
from polysolve.cover.bitset.layout import LEFT, OPEN, WORDS, Levels, Options, lay_out
from polysolve.cover.bitset.nodes import (
    Table,
    assess,
    choose,
    copy,
    make_child,
    plant,
    set_branching,
    strike,
    table_at,
)
from polysolve.cover.problem import Matrix

# Most nodes have spent their short options early and are doomed. So a sample that is after
# solutions favours a node by this power of e for each option's length that it is ahead.
PROGRESS_BIAS = 3.5


class Slots(NamedTuple):
    """The kept nodes of two levels, and a record to make children in."""

    records: Words
    masses: NDArray[np.float64]  # the nodes that a slot stands for, times its favour
    favours: NDArray[np.float64]
    bias: float  # the logarithm of the favour, for each item more that is covered
    random: NDArray[np.uint64]


class Sample(NamedTuple):
    nodes: float
    solutions: float


class Surveyor:
    """Takes samples of one matrix's tree."""

    def __init__(self, matrix: Matrix, seed: int) -> None:
        self._options, self._levels = lay_out(matrix, paths=False)
        self._count = matrix.option_count
        self._bias = PROGRESS_BIAS * matrix.option_count / max(len(matrix.items), 1)
        self._random = random_state(seed)

    def sample(self, width: int, for_solutions: bool = False) -> Sample:
        """Keep `width` nodes of each level. Both estimates are unbiased, but one is the sharper."""
        record = self._levels.rows.shape[1] // (self._options.any_item + 1) + self._options.extra
        slots = Slots(
            records=aligned_words(1, (2 * width + 1) * record)[0],
            masses=np.zeros(2 * width),
            favours=np.ones(2 * width),
            bias=self._bias if for_solutions else 0.0,
            random=self._random,
        )
        return Sample(*_sample(self._options, self._levels, self._count, slots))

    def useless_options(self) -> NDArray[np.bool_]:
        """Mark the options that would at once leave some item with no way to be covered."""
        useless = np.zeros(self._count, np.bool_)
        _mark_useless(self._options, self._levels, useless)
        return useless


@kernel
def _mark_useless(options: Options, levels: Levels, useless: NDArray[np.bool_]) -> None:
    root, _ = plant(options, levels, len(useless))
    table = table_at(levels, int64(0), levels.fields[0, WORDS])
    for option in range(len(useless)):
        choose(options, table, root, int64(0), option)
        item, left = assess(options, table, int64(0))
        useless[option] = not left and item != options.any_item


@kernel
def _sample(options: Options, levels: Levels, count: int, slots: Slots) -> tuple[float, float]:
    records, masses, favours, bias, random = slots
    root, solved = plant(options, levels, count)
    top = table_at(levels, int64(0), levels.fields[0, WORDS])
    words, size, width = top.words, top.words + options.extra, len(masses) // 2
    table = Table(
        top.rows, top.columns, top.item_of_slot, top.option_of_bit, records, top.vectors, words
    )
    level, following, child = 0, width, 2 * width * size
    copy(top.stack, root, records, int64(0), size)
    nodes, solutions, masses[0], viable = 0.0, 1.0 * solved, 1.0, 1
    while viable:
        kept, viable, usual = min(viable, width), 0, 0
        for slot in range(level, level + kept):
            parent, weight, masses[slot] = slot * size, masses[slot] / favours[slot], 0.0
            for _ in range(peek(records, parent + words + LEFT)):
                strike(records, parent, make_child(options, table, parent, child))
                item, left = assess(options, table, child)
                nodes += weight
                solutions += weight if item == options.any_item else 0.0
                if not left:
                    continue
                open_items, dealt = peek(records, child + words + OPEN), following + viable % width
                usual, viable = usual if viable else open_items, viable + 1
                favour = np.exp(min(max(bias * (usual - open_items), -30.0), 30.0))
                if takes_over(masses, dealt, weight * favour, random):
                    favours[dealt] = favour
                    set_branching(table, child, item, left)
                    copy(records, child, records, dealt * size, size)
        level, following = following, level
    return nodes, solutions
