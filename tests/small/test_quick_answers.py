"""Counts, solutions and uniqueness of small puzzles, which one kernel gives."""

import random
from collections import Counter
from itertools import combinations

import pytest

import polysolve as ps
from tests import brute

SEEDS = range(300)
PENTOMINOES = ps.open_puzzle("pentominoes").pieces


@pytest.fixture
def no_general_way(monkeypatch):
    monkeypatch.setattr("polysolve.solving.count.driver._count", None)
    monkeypatch.setattr("polysolve.solving.solve._decide", None)


def test_every_convention_agrees_with_brute_force():
    seen = Counter()
    for seed in SEEDS:
        solutions = brute.puzzle_solutions(puzzle := brute.plain_puzzle(seed))
        distinct = len(brute.orbits(puzzle, solutions))
        by_rotation = len(brute.orbits(puzzle, solutions, rotations_only=True))
        assert ps.count(puzzle, raw=True) == len(solutions), seed
        assert ps.count(puzzle, rotations_only=True) == by_rotation, seed
        assert ps.count(puzzle) == distinct, seed
        assert ps.is_unique(puzzle) == (distinct == 1), seed
        assert ps.is_unique(puzzle, raw=True) == (len(solutions) == 1), seed
        assert ps.count_details(puzzle, limit=3).found == min(distinct, 3), seed
        solution = ps.solve(puzzle, seed=seed)
        assert brute.as_set(solution) in solutions if solution else not solutions, seed
        seen.update([min(distinct, 2), "mirrored" * (distinct < by_rotation)])
    assert min(seen.values()) >= 10 and len(seen) == 5, seen


def test_sets_of_solid_pieces_count_as_a_named_engine_counts_them():
    stock = [*ps.polycubes(3), *ps.polycubes(4), *ps.polycubes(5)]
    rng, counts = random.Random(0), Counter()
    while counts.total() < 200:
        target = ps.Polycube(rng.choice(["2x2x4", "2x3x3", "2x2x5", "2x3x4"]))
        pieces = rng.choices(stock, k=rng.randint(2, 4))
        pieces += [each.mirrored() for each in pieces[: rng.randint(0, 2)]]
        if sum(map(len, pieces)) == len(target):
            found = ps.count(target, pieces=pieces)
            assert found == ps.count(target, pieces=pieces, engine="dlx"), pieces
            counts[found > 0] += 1
    assert min(counts.values()) > 20


def test_seven_triples_of_pentominoes_fill_3x5(no_general_way):
    triples = list(combinations(PENTOMINOES, 3))
    assert sum(ps.count("3x5", pieces=each) for each in triples) == 7
    assert sum(ps.is_unique("3x5", pieces=each) for each in triples) == 7
    assert sum(ps.solve("3x5", pieces=each) is not None for each in triples) == 7


def test_the_soma_cube_needs_no_other_way(no_general_way):
    assert [ps.count("soma", **each) for each in ({}, {"raw": True})] == [240, 11_520]
    assert ps.decide("soma").comes_apart


def test_the_last_cell_of_a_word_is_a_cell_like_any_other(no_general_way):
    squares = {"O": {"shape": "2x2", "count": 16}}
    assert ps.count("8x8", pieces=squares) == 1
    assert len(ps.solve("8x8", pieces=squares)) == 16
    assert ps.count("1x64", pieces={"I": {"shape": "1x32", "count": 2}}) == 1


@pytest.mark.parametrize(
    ("target", "pieces", "raw"),
    [
        ([(0, 0, 0), (1, 0, 0), (256, 0, 0), (257, 0, 0)], {"D": {"shape": "##", "count": 2}}, 1),
        ([(0, 0, 0), (0, 1, 0), (0, 0, 256), (0, 0, 255)], {"D": {"shape": "##", "count": 2}}, 1),
        ([(0, 0, 0), (0, 63, 0), (1, 0, 0)], {"A": "#", "far": [(0, 0, 0), (0, 63, 0)]}, 1),
        ([(-9_000, 5, -7), (-9_000, 6, -7)], ["##"], 1),
        ("2x2", {"D": {"shape": "##", "count": 2}, "long": {"shape": "1x70", "count": [0, 1]}}, 2),
        ("1x64", ["1x64"], 1),
        ("2x2", {"A": {"shape": "#", "count": 5}}, 0),
    ],
)
def test_what_a_word_cannot_hold_is_still_counted(target, pieces, raw):
    assert ps.count(target, pieces=pieces, raw=True) == raw


def test_no_solution_still_has_its_reason():
    pieces = [PENTOMINOES[0], PENTOMINOES[1], ps.Piece("cube", "##/##//#./..")]
    assert ps.decide("3x5", pieces=pieces).reason == "piece 'cube' fits nowhere"
    assert ps.count_details("3x5", pieces=pieces).verdict.proof.kind == "misfit"


def test_is_unique_knows_large_puzzles_and_covers():
    assert not ps.is_unique("hexominoes")
    assert ps.is_unique("10x10", pieces={"O": {"shape": "2x2", "count": 25}})
    assert ps.is_unique(ps.ExactCover([["a"], ["b"], ["a", "c"], ["b", "c", "d"]]))
    assert not ps.is_unique("4x4", pieces="soma")


def test_is_unique_never_guesses_at_a_time_limit():
    with pytest.raises(ps.LimitReached, match="the time limit"):
        ps.is_unique("3x20", pieces="pentominoes", time_limit=0)
