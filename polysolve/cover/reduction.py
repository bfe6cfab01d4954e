"""What is left of a matrix once some options are chosen and others banned."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.problem import UNBOUNDED, Matrix, starts_of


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
        chosen = np.tile(np.array(self.chosen, np.intp), (len(solutions), 1))
        return np.hstack((chosen, np.append(self.options, -1)[solutions]))


WHOLE = Branch()


def remainder(matrix: Matrix, branch: Branch = WHOLE) -> Remainder:
    covered = matrix.coverage(branch.chosen)
    least = np.maximum(matrix.least - covered, 0)
    most = np.where(matrix.most == UNBOUNDED, UNBOUNDED, matrix.most - covered)
    owners = matrix.owners()
    alive = np.ones(matrix.option_count, np.bool_)
    alive[owners[matrix.amounts > most[matrix.items]]] = False
    alive[[*branch.chosen, *branch.banned]] = False
    live = alive[owners]
    supply = np.bincount(matrix.items[live], matrix.amounts[live], matrix.item_count)
    binding = (least > 0) | (supply > most)
    live &= binding[matrix.items]
    options, items = np.flatnonzero(alive), np.flatnonzero(binding)
    rest = Matrix(
        starts=starts_of(np.bincount(owners[live], minlength=len(alive))[options]),
        items=(np.cumsum(binding, dtype=np.int32) - 1)[matrix.items[live]],
        amounts=matrix.amounts[live],
        least=least[items],
        most=most[items],
    )
    return Remainder(rest, branch.chosen, options, items)


def greatest_depth(matrix: Matrix) -> int:
    """Return a bound on the number of options in a solution."""
    used_once = matrix.most == 1
    shares = np.bincount(matrix.owners(), used_once[matrix.items], matrix.option_count)
    least_share = shares[shares > 0].min(initial=UNBOUNDED)
    depth = int(used_once.sum() // least_share) + int((shares == 0).sum())
    return min(depth, matrix.option_count)
