"""Weights modulo a prime under which every option weighs 0, but the items together do not."""

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.problem import Matrix
from polysolve.native.jit import kernel
from polysolve.native.signatures import RowsOf

MOST_ITEMS = 700  # elimination is cubic, and must end before Ctrl-C is missed


def modular_weights(matrix: Matrix, prime: int) -> NDArray[np.int64] | None:
    """Return such weights by item, or None. Items whose coverage can vary must weigh nothing."""
    if matrix.item_count > MOST_ITEMS:
        return None
    basis = np.eye(matrix.item_count, dtype=np.int64)[matrix.least == matrix.most]
    basis = basis[: _eliminate(matrix, prime, basis, np.empty(len(basis), np.int64))]
    refuting = basis[basis @ matrix.least % prime != 0]
    return min(refuting, key=np.count_nonzero, default=None)


@kernel
def _eliminate(
    matrix: Matrix, prime: int, basis: RowsOf[NDArray[np.int64]], sums: NDArray[np.int64]
) -> int:
    """Shrink a basis of weightings until every option weighs 0, and return its size."""
    size = len(basis)
    for option in range(len(matrix.starts) - 1):
        pivot = -1
        for row in range(size):
            total = 0
            for entry in range(matrix.starts[option], matrix.starts[option + 1]):
                total += basis[row, matrix.items[entry]] * matrix.amounts[entry]
            sums[row] = total % prime
            pivot = row if sums[row] else pivot
        if pivot < 0:
            continue
        for row in range(pivot):
            for item in range(basis.shape[1] if sums[row] else 0):
                mixed = basis[row, item] * sums[pivot] + basis[pivot, item] * (prime - sums[row])
                basis[row, item] = mixed % prime
        size -= 1
        for item in range(basis.shape[1]):
            basis[pivot, item] = basis[size, item]
    return size
