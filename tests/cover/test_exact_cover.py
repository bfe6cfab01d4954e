from contextlib import closing, suppress

import numpy as np
import pytest

import polysolve as ps
from polysolve.base.errors import Unsuited
from polysolve.cover.exact_cover import unwrap
from polysolve.cover.problem import check_cover
from polysolve.cover.reduction import WHOLE, remainder, subdivide
from polysolve.cover.registry import ENGINES
from polysolve.cover.search import Setup
from tests import brute

KNUTH = ["ce", "adg", "bcf", "adf", "bg", "deg"]
DOMINOES = remainder(
    unwrap(ps.Puzzle({"D": {"shape": "##", "count": "any"}}, "6x6").exact_cover())
).matrix


def start(engine, matrix=DOMINOES, memory=1 << 20):
    return ENGINES[engine].factory(matrix, Setup(order=np.arange(36), memory=memory))


def run_to_the_end(search, steps=1000):
    with closing(search):
        while not search.done:
            search.advance(steps)
    return search.found


@pytest.mark.parametrize("engine", ["auto", "dlx", "bitset", "cpsat"])
def test_every_engine_agrees_with_brute_force_on_random_covers(engine):
    solvable = 0
    for seed in range(300):
        cover = brute.random_cover(seed)
        expected = brute.cover_solutions(cover)
        assert ps.count(cover, engine=engine) == len(expected), seed
        assert sorted(ps.solutions(cover, engine=engine)) == sorted(expected), seed
        assert ps.solve(cover, engine=engine) in (expected or [None]), seed
        solvable += bool(expected)
    assert 75 < solvable < 225


def test_subtrees_share_out_the_solutions():
    for seed in range(200):
        cover = brute.random_cover(seed)
        branches = subdivide(unwrap(cover), WHOLE, 6)
        counts = [
            run_to_the_end(start("dlx", remainder(unwrap(cover), b).matrix)) for b in branches
        ]
        assert sum(counts) == len(brute.cover_solutions(cover)), seed


@pytest.mark.parametrize("engine", sorted(ENGINES.keys() - {"cpsat"}))
@pytest.mark.parametrize("steps", [1, 7, 10**9])
@pytest.mark.parametrize("memory", [500, 1 << 20])
def test_any_slice_and_memory_give_the_same_count(engine, steps, memory):
    memory = max(memory, 1 << 16) if engine == "halves" else memory  # which has to hold its graph
    assert run_to_the_end(start(engine, memory=memory), steps) == 6728


@pytest.mark.parametrize("engine", [name for name, engine in ENGINES.items() if engine.splits])
def test_a_search_split_again_and_again_loses_nothing(engine):
    searches, found, splits = [start(engine)], 0, 0
    while searches:
        search = searches.pop()
        search.advance({"memo": 30, "halves": 1}.get(engine, 300))
        if search.done:
            found += search.found
        else:
            searches += filter(None, [search, half := search.split()])
            splits += bool(half)
    assert found == 6728
    assert splits >= {"halves": 10}.get(engine, 11)


def test_the_sliced_counter_agrees_with_brute_force_wherever_it_fits():
    tallied = 0
    for seed in range(2_000):
        matrix = remainder(unwrap(cover := brute.random_cover(seed))).matrix
        with suppress(Unsuited):
            found = run_to_the_end(start("sliced", matrix))
            assert found == len(brute.cover_solutions(cover)), seed
            tallied += found and matrix.most.max() > 1
    assert tallied > 20


def test_the_sliced_counter_takes_long_nodes_and_a_stack_that_grows(monkeypatch):
    monkeypatch.setattr("polysolve.cover.engines.sliced.search.FIRST_STACK", 600)
    pieces = {"I": {"shape": "#" * 7, "count": [3, 18]}, "J": {"shape": "#" * 14, "count": [0, 2]}}
    matrix = remainder(unwrap(ps.Puzzle(pieces, "9x14").exact_cover())).matrix
    assert run_to_the_end(start("sliced", matrix)) == run_to_the_end(start("dlx", matrix)) > 100


@pytest.mark.parametrize("engine", ["sliced", "sweep", "bitset"])
def test_samples_of_a_tree_are_right_on_average(engine):
    factory, search = ENGINES[engine].factory, start(engine)
    prices = [factory.price(DOMINOES, Setup(0, seed, np.arange(36)), 1e-5) for seed in range(200)]
    run_to_the_end(search)
    if engine == "sweep":
        nodes = np.mean([each.seconds / each.step_seconds for each in prices])
        assert nodes == pytest.approx(search.steps, rel=0.1)
    else:
        assert np.mean([each.solutions for each in prices]) == pytest.approx(6728, rel=0.2)


def test_knuths_example():
    cover = ps.ExactCover(KNUTH, items="abcdefg")
    assert list(ps.solutions(cover)) == [(0, 3, 4)]
    assert cover.to_dense()[1].tolist() == [True, False, False, True, False, False, True]


def test_eight_queens_with_optional_diagonals():
    squares = [(r, c) for r in range(8) for c in range(8)]
    options = [[("row", r), ("column", c), ("up", r + c), ("down", r - c)] for r, c in squares]
    assert ps.count(ps.ExactCover(options, optional={i for o in options for i in o[2:]})) == 92


def test_a_puzzles_matrix_has_a_row_for_each_placement():
    puzzle = ps.Puzzle("pentominoes", "6x10")
    cover, placements = puzzle.exact_cover(), puzzle.placements()
    starts, columns = cover.to_sparse()
    assert cover.to_dense().shape == (2056, 72)
    assert [cover.items[c] for c in columns[starts[9] : starts[10]]] == [
        *placements[9].cells,
        placements[9].piece,
    ]


@pytest.mark.parametrize("chosen", [(0, 3), (0, 1, 3, 4), (0, 3, 4, 4)])
def test_a_wrong_cover_is_rejected(chosen):
    with pytest.raises(ps.WrongAnswer):
        check_cover(unwrap(ps.ExactCover(KNUTH)), chosen)


@pytest.mark.parametrize(
    ("options", "keywords", "words"),
    [
        (["ab", ""], {}, "option 1 covers no item"),
        (["aba"], {}, "option 0 names the item 'a' twice"),
        (["ab"], {"items": "a"}, "option 0 names the unknown item 'b'"),
        (["a"], {"bounds": {"a": (2, 1)}}, "item 'a': bounds are"),
    ],
)
def test_a_bad_cover_names_its_fault(options, keywords, words):
    with pytest.raises(ps.InputError, match=words):
        ps.ExactCover(options, **keywords)


@pytest.mark.parametrize("seed", range(2))
def test_matrices_wide_enough_to_be_repacked(seed):
    cover = brute.wide_cover(seed)
    expected = brute.count_by_masks(cover)
    assert expected > 50
    for engine, threads in [("bitset", 1), ("bitset", 3), ("dlx", 2), ("auto", 1)]:
        assert ps.count(cover, engine=engine, threads=threads) == expected
    assert len(set(ps.solutions(cover, engine="bitset"))) == expected
