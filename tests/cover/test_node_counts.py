"""The size of each engine's tree. A pure speed-up leaves these as they are.

CP-SAT has no entry, since its search belongs to the installed version of OR-Tools.
"""

import numpy as np
import pytest

import polysolve as ps
from polysolve.cover.exact_cover import unwrap
from polysolve.cover.reduction import remainder
from polysolve.cover.registry import ENGINES
from polysolve.cover.search import Setup

MIXED = {"D": {"shape": "##", "count": [1, 4]}, "L": {"shape": "##/#.", "count": "any"}}
SEARCHES = [
    (
        ps.Puzzle("soma", "3x3x3"),
        11_520,
        {"dlx": 513_833, "bitset": 261_360, "sweep": 851_642, "memo": 356_761, "sliced": 263_811},
    ),
    (
        ps.Puzzle("pentominoes", "20x3"),
        8,
        {"dlx": 65_151, "bitset": 31_757, "sweep": 71_190, "memo": 18_829, "sliced": 31_201},
    ),
    (
        ps.Puzzle(MIXED, "#####/#####/#####/????#"),
        3_270,
        {"dlx": 14_693, "bitset": 7_029, "sweep": 31_702, "memo": 1_516},
    ),
]


@pytest.mark.parametrize(
    ("engine", "puzzle", "solutions", "nodes"),
    [(engine, *search[:2], nodes) for search in SEARCHES for engine, nodes in search[2].items()],
)
def test_a_whole_search_visits_the_same_nodes(engine, puzzle, solutions, nodes):
    matrix, order = remainder(unwrap(puzzle.exact_cover())).matrix, np.arange(len(puzzle.target))
    search = ENGINES[engine].factory(matrix, Setup(order=order, memory=1 << 26))
    while not search.done:
        search.advance(10**9)
    assert (search.found, search.steps) == (solutions, nodes)
