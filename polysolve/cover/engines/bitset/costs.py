"""Rough costs of a node, which reads its whole table."""

import numpy as np

from polysolve.cover import tuning
from polysolve.cover.engines.bitset.layout import VECTOR_BITS
from polysolve.cover.problem import Matrix
from polysolve.native.lanes import has_wide_vectors


def root_seconds(matrix: Matrix) -> float:
    """Return what a node costs before any packing."""
    vectors = -(-matrix.option_count // VECTOR_BITS)
    return tuning.BITSET_NODE + vectors * _rows_read(matrix) * _here(tuning.ROOT_VECTOR)


def node_seconds(matrix: Matrix) -> float:
    """Return what a node costs on average; most lie in the smallest table."""
    return tuning.BITSET_NODE + _rows_read(matrix) * _here(tuning.BITSET_VECTOR)


def _here(seconds: float) -> float:
    return seconds * (tuning.WIDE_VECTORS if has_wide_vectors() else 1)


def _rows_read(matrix: Matrix) -> int:
    return int(np.count_nonzero(matrix.least)) + len(matrix.items) // max(matrix.option_count, 1)
