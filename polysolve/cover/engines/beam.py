"""Find one solution by a *beam*: sweep the cells in order, and keep only the best nodes at each.

The best have spent the fewest small pieces, which are the ones that can mend a gap later, and
then have the smoothest border. A lone piece that a pass leaves over is awkward, so it is made
cheaper for the next. The passes grow ever wider. This suits large targets, where a depth-first
search errs early and never gets back there.

A node is a row: its cost, its cell, a *window* with a bit for each cell from that one on, and
counters for the pieces. A counter carries into its *guard* bit when it is past its most.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import starts_of
from polysolve.base.errors import Unsuited
from polysolve.cover.engines.sweep.fronts import Front
from polysolve.cover.engines.sweep.layout import NO_OPTION, PAGE_MASK, Numbers
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import Order
from polysolve.cover.search import Search, Setup, Solutions
from polysolve.native.bits import peek, popcount, random_below, random_state, trailing_zeros
from polysolve.native.jit import inline, kernel
from polysolve.native.signatures import RowsOf

COST, CELL, WINDOW = range(3)  # a front looks for the cell in the second word
BITS = 63  # of each word, so that none is negative
WORD = (1 << BITS) - 1
MOST_WORDS, MOST_ENTRIES = 32, 1 << 22
FIRST_WIDTH, PASSES_PER_DOUBLING = 128, 3
SMALLNESS = 16  # what a cube costs that a piece lacks, beside 1 for each bend of the border
AWKWARDNESS = 6  # off the cost of a piece that all the last nodes of a pass have left over
FEWEST_TO_LEARN_FROM = 8  # nodes
NOISE = 256  # ways to break a tie
NODE_STEPS = 48  # options that take as long to try as a node takes to keep and to merge
STEP_SECONDS = 2.5e-9
OPTION_BITS = 24  # a *link* has a node's option, and above that its parent among those kept
CHILDREN_AT_ONCE = 1 << 17


class _Moves(NamedTuple):
    """The options by their first cells, with one more to step over each optional cell."""

    starts: Numbers  # by cell
    options: Numbers
    added: RowsOf[Numbers]  # what each adds to a row
    guards: Numbers  # by word of a row
    first_counter: int  # the word after the window


class Beam(Search):
    def __init__(self, matrix: Matrix, setup: Setup) -> None:
        order = np.flatnonzero(matrix.most == 1) if setup.order is None else setup.order
        if not (0 < len(order) < PAGE_MASK and 0 < len(matrix.items) <= MOST_ENTRIES):
            raise Unsuited("this does not fit a beam")
        self._moves, self._root, self._enough = _lay_out(matrix, order)
        self._cells, self._random = len(order), random_state(setup.seed)
        self._widest = max(setup.memory // (8 * len(order) + 256 * self._root.size), 1)
        self._solution, self._passes = list[int](), self._every_pass()

    @staticmethod
    def step_seconds(matrix: Matrix) -> float:
        return STEP_SECONDS

    def advance(self, steps: int) -> None:
        end = self.steps + steps
        while self.steps < end and not (self.found or self.done):
            self.steps += next(self._passes)

    def take(self) -> Solutions:
        return np.array([self._solution], np.int32)

    def _every_pass(self) -> Iterator[int]:
        for number in count():
            self._is_whole, self._last_kept = True, self._root
            width = FIRST_WIDTH << min(number // PASSES_PER_DOUBLING, 32)
            yield from self._one_pass(min(width, self._widest))
            self.done = self._is_whole and not self.found  # since it has dropped no node
            self._favour_what_is_left_over()
            yield 1

    def _one_pass(self, width: int) -> Iterator[int]:
        front, history, kept = Front(), list[Numbers](), 0
        front.add(self._root, np.zeros(1, np.int64))
        while front.size:
            cell, rows, arrived_at, loads = front.pop(front.cells[0])
            links = np.empty(len(rows), np.int64)
            links[arrived_at] = loads
            if cell == self._cells:
                self._finish(links[self._have_enough(rows).all(axis=1)], history)
                return
            best = self._best(rows, width)
            history.append(links[best])
            rows = rows.take(best, axis=0)
            self._last_kept = rows if len(rows) >= FEWEST_TO_LEARN_FROM else self._last_kept
            options = int(self._moves.starts[cell + 1] - self._moves.starts[cell])
            at_once = CHILDREN_AT_ONCE // (options + 1) + 1
            for first in range(0, len(rows), at_once):
                parents = rows[first : first + at_once]
                children = np.empty((len(parents) * options + 1, rows.shape[1]), np.int64)
                links = np.empty(len(children), np.int64)
                made = _make_children(self._moves, parents, kept + first, children, links)
                front.add(children[:made], links[:made])
                yield len(parents) * options + (made + 256) * NODE_STEPS
            kept += len(rows)

    def _best(self, rows: Numbers, width: int) -> Numbers:
        if len(rows) <= width:
            return np.arange(len(rows))
        self._is_whole, ranks = False, np.empty(len(rows), np.int64)
        _rank(rows, self._moves.first_counter, self._random, ranks)
        return ranks.argpartition(width)[:width]

    def _have_enough(self, rows: Numbers) -> NDArray[np.bool_]:
        """Mark, by row and piece, those that have been used as often as they must."""
        word, field, least = self._enough.T
        return np.asarray(rows[:, word] & field >= least)

    def _favour_what_is_left_over(self) -> None:
        added, left_over = self._moves.added, 1 - self._have_enough(self._last_kept).mean(axis=0)
        for (word, field, _), share in zip(self._enough.tolist(), left_over.tolist(), strict=True):
            if field.bit_count() == 1 and (saving := round(AWKWARDNESS * share)):
                added[added[:, word] & field != 0, COST] -= saving

    def _finish(self, solved: Numbers, history: list[Numbers]) -> None:
        if not len(solved):
            return
        link, links, self.found = int(solved[0]), np.concatenate(history), 1
        while True:
            parent, move = divmod(link, 1 << OPTION_BITS)
            if self._moves.options[move] != NO_OPTION:
                self._solution.append(int(self._moves.options[move]))
            if not parent:
                return
            link = int(links[parent])


def _lay_out(matrix: Matrix, order: Order) -> tuple[_Moves, Numbers, Numbers]:
    """Return the moves, the root, and for each counter its word, its field and its least there."""
    cells, owners = len(order), matrix.owners()
    rank = np.full(matrix.item_count, cells)
    rank[order] = np.arange(cells)
    ranks, loose = rank[matrix.items], np.flatnonzero(matrix.least[order] == 0)
    is_cell, first = ranks < cells, np.full(matrix.option_count, cells)
    np.minimum.at(first, owners, ranks)
    word, bit = np.divmod((ranks - first[owners])[is_cell], BITS)
    first_counter = WINDOW + int(word.max(initial=0)) + 1
    pieces = np.flatnonzero(rank == cells)
    most = np.minimum(matrix.most[pieces], np.maximum(cells, matrix.least[pieces]))
    words, shifts, guards = _counters(most, first_counter)
    length = int(words.max(initial=first_counter - 1)) + 1
    if first.max() == cells or length > MOST_WORDS or matrix.amounts.max() > 1:
        raise Unsuited("this does not fit a beam")
    added = np.zeros((matrix.option_count + len(loose), length), np.int64)
    added[matrix.option_count :, WINDOW] = 1
    np.add.at(added, (owners[is_cell], WINDOW + word), 1 << bit)
    piece = pieces.searchsorted(matrix.items[~is_cell])
    np.add.at(added, (owners[~is_cell], words[piece]), 1 << shifts[piece])
    sizes = np.append(matrix.entry_sums(is_cell), np.ones_like(loose))
    added[:, COST] = SMALLNESS * (sizes.max() - sizes)
    first = np.append(first, loose)
    by_cell = first.argsort(kind="stable")
    root, guard_bits = np.zeros((2, length), np.int64)
    at_first = (1 << guards - shifts) - 1 - most
    np.add.at(root, words, at_first << shifts)
    np.add.at(guard_bits, words, 1 << guards)
    moves = _Moves(
        starts=starts_of(np.bincount(first, minlength=cells)),
        options=np.where(by_cell < matrix.option_count, by_cell, NO_OPTION),
        added=added[by_cell],
        guards=guard_bits,
        first_counter=first_counter,
    )
    fields, least = (1 << guards) - (1 << shifts), (at_first + matrix.least[pieces]) << shifts
    return moves, root[None], np.column_stack((words, fields, least))


def _counters(most: Numbers, word: int) -> Numbers:
    """Return each counter's word, its first bit and its guard bit."""
    counters, shift = [], 0
    for copies in most.tolist():
        if shift + copies.bit_length() >= BITS:
            word, shift = word + 1, 0
        counters.append((word, shift, shift + copies.bit_length()))
        shift += copies.bit_length() + 1
    return np.array(counters, np.int64).reshape(-1, 3).T


@kernel
def _make_children(
    moves: _Moves, parents: RowsOf[Numbers], first: int, children: RowsOf[Numbers], links: Numbers
) -> int:
    """Write the children of some nodes of one cell, numbered from `first`. Return how many."""
    made, cell = 0, parents[0, CELL]
    for number in range(len(parents)):
        parent = parents[number]
        for move in range(moves.starts[cell], moves.starts[cell + 1]):
            added, child = moves.added[move], children[made]
            if peek(parent, WINDOW) & peek(added, WINDOW):
                continue
            clashes = 0
            for word in range(len(parent)):
                child[word] = parent[word] + added[word]
                clashes |= child[word] & moves.guards[word]
            for word in range(WINDOW + 1, moves.first_counter):
                clashes |= parent[word] & added[word]
            if not clashes:
                _move_on(child, moves.first_counter)
                links[made], made = (first + number) << OPTION_BITS | move, made + 1
    return made


@inline
def _move_on(row: Numbers, end: int) -> None:
    """Slide the window to the first cell that is not covered."""
    while row[WINDOW] & 1:
        covered = trailing_zeros(~row[WINDOW])
        for word in range(WINDOW, end):
            following = row[word + 1] if word + 1 < end else 0
            row[word] = (row[word] >> covered | following << (BITS - covered)) & WORD
        row[CELL] += covered


@kernel
def _rank(rows: RowsOf[Numbers], end: int, random: NDArray[np.uint64], ranks: Numbers) -> None:
    for number, row in enumerate(rows):
        bends = 0
        for word in range(WINDOW, end):
            following = row[word + 1] & 1 if word + 1 < end else 0
            bends += popcount(row[word] ^ (row[word] >> 1 | following << (BITS - 1)))
        ranks[number] = (row[COST] + bends) * NOISE + random_below(random, NOISE)
