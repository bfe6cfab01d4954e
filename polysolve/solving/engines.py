"""Start an engine by name, and load it only then."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from llvmlite.binding import get_host_cpu_features
from numba import config

from polysolve.clock import clock
from polysolve.cover.bitset.layout import VECTOR_BITS, fits_in_bitsets
from polysolve.cover.bitset.search import RowBitsets
from polysolve.cover.dancing import DancingLinks
from polysolve.cover.problem import Matrix
from polysolve.cover.search import Search
from polysolve.errors import InputError

# Rough costs of a step, from profiles on Zen 5. Only their ratios steer any choice.
SWEEP_SECONDS = 9e-9
MEMO_SECONDS = 60e-9
LINK_SECONDS = 1e-9
VECTOR_SECONDS = 0.45e-9


class Unsuited(InputError):
    """The engine that was asked for cannot take this matrix."""


def engine_name(matrix: Matrix, wanted: str) -> str:
    """Name the engine that lists this matrix's solutions, given the one that the user wants."""
    if wanted == "bitset" and not fits_in_bitsets(matrix):
        raise Unsuited("this is too large for the bitset engine; use auto or dlx")
    if wanted in ("bitset", "dlx", "cpsat"):
        return wanted
    return "bitset" if suits_bitsets(matrix) else "dlx"


def engine_for(matrix: Matrix, wanted: str, seed: int = 0) -> Callable[[Matrix, int], Search]:
    """Return that engine, to be called with a matrix and the number of solutions to keep."""
    name = engine_name(matrix, wanted)
    if name == "cpsat":
        with clock.paused():
            from polysolve.cover.cpsat import CpSat
        return partial(CpSat, seed=seed)
    return RowBitsets if name == "bitset" else DancingLinks


def suits_bitsets(matrix: Matrix) -> bool:
    """Bitsets read their whole table at each node; links touch only what an option disturbs."""
    length = len(matrix.items) / max(matrix.option_count, 1)
    rivals = len(matrix.items) / max(matrix.item_count, 1)
    links = (2 * length * length * rivals + matrix.item_count) * LINK_SECONDS
    return root_seconds(matrix) < max(links, 2e-6) and fits_in_bitsets(matrix)


def root_seconds(matrix: Matrix) -> float:
    """Return what a bitset node costs before any packing."""
    vectors = -(-matrix.option_count // VECTOR_BITS)
    return 20e-9 + vectors * _rows_read(matrix) * _vector_seconds()


def bitset_seconds(matrix: Matrix) -> float:
    """Return what a bitset node costs on average; most lie in the smallest table."""
    return 10e-9 + _rows_read(matrix) * _vector_seconds()


def _rows_read(matrix: Matrix) -> int:
    return int(np.count_nonzero(matrix.least)) + len(matrix.items) // max(matrix.option_count, 1)


@cache
def _vector_seconds() -> float:
    features = (
        get_host_cpu_features().flatten() if config.CPU_FEATURES is None else config.CPU_FEATURES
    )
    return VECTOR_SECONDS * (1 if "+avx512vpopcntdq" in features else 1.7)
