"""Quick looks at a search tree, before searching it: its size, and the options that it can lose.

The size comes from stochastic enumeration: keep a random few nodes of each level, and visit all
their children. These are dealt in turn to a row of *slots*. Each slot keeps one, drawn in
proportion to its *mass*, the number of nodes that it stands for. That one then carries the mass of
all that were dealt there, so the estimates are unbiased.
"""

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.engines.bitset.costs import node_seconds, root_seconds
from polysolve.cover.engines.bitset.layout import LEFT, WORDS, Levels, Options, lay_out, record_size
from polysolve.cover.engines.bitset.nodes import (
    NO_BIT,
    Table,
    assess,
    choose,
    copy,
    make_child,
    rewrite,
    strike,
    table_at,
)
from polysolve.cover.engines.bitset.packing import plant
from polysolve.cover.problem import Matrix
from polysolve.cover.search import Price, sample_width
from polysolve.native.bits import peek, random_fraction, random_state
from polysolve.native.jit import kernel
from polysolve.native.lanes import Words, aligned_words


class Surveyor:
    """Takes samples of one matrix's tree."""

    def __init__(self, matrix: Matrix, seed: int) -> None:
        self._options, self._levels = lay_out(matrix, paths=False)
        self._matrix, self._random = matrix, random_state(seed)

    def sample(self, seconds: float) -> Price:
        """Estimate a whole search, from a sample that takes about that long."""
        width = sample_width(self._matrix, root_seconds(self._matrix), seconds)
        record = record_size(self._options, self._levels)
        [records] = aligned_words((), (2 * width + 1) * record)
        masses = np.zeros(2 * width)
        count = self._matrix.option_count
        nodes, found = _sample(self._options, self._levels, count, records, masses, self._random)
        step_seconds = node_seconds(self._matrix)
        return Price(nodes * step_seconds, step_seconds, found)

    def dead_options(self) -> NDArray[np.bool_]:
        dead = np.zeros(self._matrix.option_count, np.bool_)
        _mark_dead(self._options, self._levels, dead)
        return dead


@kernel
def _mark_dead(options: Options, levels: Levels, dead: NDArray[np.bool_]) -> None:
    root, _ = plant(options, levels, len(dead))
    table = table_at(levels, 0, levels.fields[0, WORDS])
    for option in range(len(dead)):
        choose(options, table, root, 0, option)
        item, left = assess(options, table, 0)
        dead[option] = not left and item != options.any_item


@kernel
def _sample(
    options: Options,
    levels: Levels,
    count: int,
    records: Words,
    masses: NDArray[np.float64],
    random: NDArray[np.uint64],
) -> tuple[float, float]:
    """Estimate the nodes and solutions. `records` has two levels of slots, and one for a child."""
    root, solved = plant(options, levels, count)
    top = table_at(levels, 0, levels.fields[0, WORDS])
    words, size, width = top.words, top.words + options.extra, len(masses) // 2
    table = Table(
        top.rows, top.columns, top.item_of_slot, top.option_of_bit, records, top.vectors, words
    )
    level, following, child = 0, width, 2 * width * size
    copy(top.stack, root, records, 0, size)
    nodes, solutions = 0.0, 1.0 * solved
    masses[0], viable = 1.0, 1
    while viable:
        kept, viable = min(viable, width), 0
        for slot in range(level, level + kept):
            parent, weight, masses[slot] = slot * size, masses[slot], 0.0
            for _ in range(peek(records, parent + words + LEFT)):
                strike(records, parent, make_child(options, table, parent, child))
                item, left = assess(options, table, child)
                nodes += weight
                solutions += weight if item == options.any_item else 0.0
                if not left:
                    continue
                dealt, viable = following + viable % width, viable + 1
                masses[dealt] += weight
                if random_fraction(random) * masses[dealt] <= weight:
                    rewrite(options, table, child, dealt * size, item, left, NO_BIT)
        level, following = following, level
    return nodes, solutions
