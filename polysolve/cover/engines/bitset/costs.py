"""Rough costs of a node, from profiles on Zen 5. A node reads its whole table."""

import numpy as np

from polysolve.cover.engines.bitset.layout import VECTOR_BITS
from polysolve.cover.problem import Matrix
from polysolve.native.lanes import vector_slowness

VECTOR_SECONDS = 0.45e-9


def root_seconds(matrix: Matrix) -> float:
    """Return what a node costs before any packing."""
    vectors = -(-matrix.option_count // VECTOR_BITS)
    return 20e-9 + vectors * _rows_read(matrix) * VECTOR_SECONDS * vector_slowness()


def node_seconds(matrix: Matrix) -> float:
    """Return what a node costs on average; most lie in the smallest table."""
    return 10e-9 + _rows_read(matrix) * VECTOR_SECONDS * vector_slowness()


def _rows_read(matrix: Matrix) -> int:
    return int(np.count_nonzero(matrix.least)) + len(matrix.items) // max(matrix.option_count, 1)
