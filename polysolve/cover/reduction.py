"""What is left of a matrix once some options are chosen and others banned."""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import joined, starts_of
from polysolve.base.deadline import check_time
from polysolve.cover.problem import UNBOUNDED, Matrix

Order = NDArray[np.intp]  # some items, in the order that they are to be covered


class Branch(NamedTuple):
    """The solutions that have all the `chosen` options and none of the `banned` ones."""

    chosen: tuple[int, ...] = ()
    banned: tuple[int, ...] = ()


class Remainder(NamedTuple):
    """A branch as a matrix of its own, where every option fits and every item is a constraint."""

    matrix: Matrix
    chosen: tuple[int, ...]
    options: NDArray[np.intp]  # the original number of each option
    items: NDArray[np.intp]  # and of each item

    def restore(self, solutions: NDArray[np.int32]) -> NDArray[np.intp]:
        """Turn rows of its options, padded with -1, into solutions of the original matrix."""
        rows = np.empty((len(solutions), len(self.chosen) + solutions.shape[1]), np.intp)
        rows[:, : len(self.chosen)] = self.chosen
        rows[:, len(self.chosen) :] = np.append(self.options, -1).take(solutions)
        return rows

    def reordered(self, order: NDArray[np.intp]) -> "Remainder":
        return self._replace(matrix=self.matrix.take(order), options=self.options[order])

    def own_order(self, order: Order) -> Order:
        """Renumber an order of the original's items, keeping those with room for one option."""
        numbers = np.full(max(order.max(initial=0), self.items.max(initial=0)) + 1, -1)
        numbers[self.items] = np.where(self.matrix.most == 1, np.arange(len(self.items)), -1)
        return numbers[order][numbers[order] >= 0]


WHOLE = Branch()


def remainder(
    matrix: Matrix, branch: Branch = WHOLE, alive: NDArray[np.bool_] | None = None
) -> Remainder:
    """Return what is left of a branch, among the options `alive` if those are given."""
    check_time()
    covered = matrix.coverage(branch.chosen)
    least = np.maximum(matrix.least - covered, 0)
    most = np.where(matrix.most == UNBOUNDED, UNBOUNDED, matrix.most - covered)
    alive = np.ones(matrix.option_count, np.bool_) if alive is None else alive.copy()
    for options, part in matrix.parts():
        if part.amounts.max(initial=0) > most.min(initial=UNBOUNDED):
            alive[options] &= part.entry_sums(part.amounts > most.take(part.items)) == 0
    alive[[*branch.chosen, *branch.banned]] = False
    binding = least > 0  # the items whose bounds can still be broken
    if not binding.all():
        binding |= matrix.item_sums(alive) > most
    if binding.all() and alive.all():
        return Remainder(matrix, branch.chosen, np.arange(len(alive)), np.arange(len(binding)))
    items = binding.nonzero()[0]
    numbers = binding.cumsum(dtype=np.int32) - 1
    kept = []
    for options, part in matrix.parts():
        lengths = part.lengths()
        live = alive[options].repeat(lengths)
        if len(items) < matrix.item_count:
            live &= binding.take(part.items)
            lengths = part.entry_sums(live)
        kept.append((lengths[alive[options]], numbers.take(part.items[live]), part.amounts[live]))
    lengths, entries, amounts = map(joined, zip(*kept, strict=True))
    rest = Matrix(starts_of(lengths), entries, amounts, least[items], most[items])
    return Remainder(rest, branch.chosen, alive.nonzero()[0], items)


def subdivide(matrix: Matrix, branch: Branch, pieces: int) -> list[Branch]:
    """Split a branch, breadth first, into at least that many that share out its solutions."""
    waiting, whole = deque([branch]), list[Branch]()
    while waiting and len(waiting) + len(whole) < pieces:
        chosen, banned = branch = waiting.popleft()
        rest = remainder(matrix, branch)
        needy = np.flatnonzero(rest.matrix.least)
        if not len(needy):
            whole.append(branch)
            continue
        item = needy[rest.matrix.item_sums(np.ones_like(rest.options))[needy].argmin()]
        options = rest.options[rest.matrix.options_of(item)].tolist()
        for turn, option in enumerate(options):
            earlier = () if rest.matrix.most[item] == 1 else options[:turn]
            waiting.append(Branch((*chosen, option), (*banned, *earlier)))
    return [*waiting, *whole]


def greatest_depth(matrix: Matrix) -> int:
    """Return a bound on the number of options in a solution."""
    used_once = matrix.most == 1
    fewest_shares, unshared = UNBOUNDED, 0
    charged = np.zeros(matrix.item_count, np.int64)
    for _, part in matrix.parts():
        shares = part.option_sums(used_once)
        fewest_shares = shares[shares > 0].min(initial=fewest_shares)
        unshared += int((shares == 0).sum())
        # Each option is charged to its last item, which in a puzzle is its piece.
        ends = part.starts[1:][part.lengths() > 0]
        charged += np.bincount(part.items.take(ends - 1), minlength=matrix.item_count)
    by_piece = np.minimum(charged, matrix.most).sum() + matrix.option_count - charged.sum()
    return int(min(used_once.sum() // fewest_shares + unshared, by_piece))
