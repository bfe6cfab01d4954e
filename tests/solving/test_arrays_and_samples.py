from collections import Counter
from math import sqrt

import numpy as np
import pytest

import polysolve as ps
from tests import brute

DOMINOES = {"D": {"shape": "##", "count": "any"}}


def placements_in(array, puzzle):
    corner, names = np.min(list(puzzle.target.cells), axis=0), puzzle.array_names()
    cells = {n: (np.argwhere(array == n) + corner).tolist() for n in set(array.flat) - {0}}
    return {(names[number], tuple(map(tuple, own))) for number, own in cells.items()}


def assert_uniform(draws, support):
    """Wilson and Hilferty's cube root makes chi-squared normal; 3.1 is one chance in 1,000."""
    tally, expected, freedom = Counter(draws), len(draws) / len(support), len(support) - 1
    assert tally.keys() == set(support)
    chi_squared, variance = (
        sum((n - expected) ** 2 / expected for n in tally.values()),
        2 / 9 / freedom,
    )
    assert abs((chi_squared / freedom) ** (1 / 3) - 1 + variance) < 3.1 * sqrt(variance)


@pytest.mark.parametrize("raw", [True, False])
def test_an_array_holds_what_is_listed(raw):
    puzzles = [*map(brute.random_puzzle, range(50)), *map(brute.twinned_puzzle, range(8))]
    for seed, puzzle in enumerate([*puzzles, *(brute.random_promise(n)[0] for n in range(30))]):
        listed = list(ps.solutions(puzzle, raw=raw))
        array = ps.solution_array(puzzle, raw=raw, threads=1 + seed % 2)
        assert array.shape == (len(listed), *puzzle.target.shape.size), seed
        assert all(np.array_equal(a, s.to_array()) for a, s in zip(array, listed, strict=True)), (
            seed
        )
        for solution in listed[:5]:
            assert placements_in(solution.to_array(), puzzle) == {p[:2] for p in solution}, seed


def test_many_batches_a_limit_and_wide_numbers():
    tilings = ps.solution_array("6x8", pieces=DOMINOES, raw=True)
    assert len({each.tobytes() for each in tilings}) == len(tilings) == 167_089
    assert np.array_equal(
        ps.solution_array("6x8", pieces=DOMINOES, raw=True, limit=9999), tilings[:9999]
    )
    assert ps.solution_array("2x200", pieces=DOMINOES, limit=1).max() == 200
    with pytest.raises(ps.LimitReached):
        ps.solution_array("12x12", pieces=DOMINOES, time_limit=0.05)


def test_a_bare_cover_gives_its_options():
    for seed in range(40):
        cover = brute.random_cover(seed)
        rows = [
            tuple(each for each in row if each >= 0) for row in ps.solution_array(cover).tolist()
        ]
        assert sorted(rows) == sorted(brute.cover_solutions(cover)), seed


@pytest.mark.parametrize("subject", ["soma", "calendar", ps.ExactCover(["ab", "c", "a", "bc"])])
def test_the_bulk_check_catches_a_wrong_solution(subject, monkeypatch):
    from polysolve.solving.listing import list_in_batches

    def damaged(*arguments):
        for batch in list_in_batches(*arguments):
            batch[-1, batch[-1].argmax()] = batch[-1].max() - 1
            yield batch

    monkeypatch.setattr("polysolve.solving.arrays.list_in_batches", damaged)
    with pytest.raises(ps.WrongAnswer):
        ps.solution_array(subject)


@pytest.fixture(params=["listing", "memo"])
def route(request, monkeypatch):
    if request.param == "memo":
        monkeypatch.setattr("polysolve.solving.sample.MOST_LISTED", 0)
        monkeypatch.setattr("polysolve.solving.sample.LISTING_SECONDS", 1e3)


@pytest.mark.parametrize("raw", [True, False])
def test_samples_are_uniform(route, raw):
    """Many of these tilings are symmetric, so their orbits differ in size."""
    puzzle = ps.Puzzle(DOMINOES | {"L": {"shape": "##/#.", "count": [0, 2]}}, "####/####/###?")
    for each in (puzzle, ps.Puzzle(DOMINOES, "4x5")):
        assert_uniform(ps.sample(each, 4000, raw=raw, seed=1), list(ps.solutions(each, raw=raw)))


def test_samples_are_solutions_under_any_rules(route):
    for seed in range(40):
        puzzle, raw = brute.random_puzzle(seed), seed % 2
        listed, drawn = set(ps.solutions(puzzle, raw=raw)), ps.sample(puzzle, 5, raw=raw)
        assert set(drawn) <= listed and len(drawn) == 5 * bool(listed), seed
        cover = brute.random_cover(seed)
        assert set(ps.sample(cover, 5)) <= brute.cover_solutions(cover), seed


def test_samples_are_uniform_past_64_bits():
    """Of the F(n + 1) tilings of 2 x n, F(n) begin with a domino across: 61.8%."""
    drawn = ps.sample("2x120", 1000, pieces=DOMINOES, raw=True)
    for row in (0, 119):
        across = sum(ps.Placement("D", ((0, row, 0), (1, row, 0))) in each for each in drawn)
        assert abs(across - 618) < 3.1 * sqrt(1000 * 0.618 * 0.382)


def test_a_seed_repeats_a_sample_on_any_threads(route):
    first, again, other = (
        ps.sample("6x6", 5, pieces=DOMINOES, seed=seed, threads=threads)
        for seed, threads in ((1, 1), (1, 2), (2, 1))
    )
    assert first == again != other


def test_a_sample_can_be_buildable_or_out_of_time():
    assert all(each.disassembly for each in ps.sample("soma", 3, buildable=True))
    with pytest.raises(ps.LimitReached):
        ps.sample("3x4x5", time_limit=0.05)
