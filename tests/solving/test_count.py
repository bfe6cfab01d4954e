import tracemalloc
from itertools import islice
from math import comb, perm

import numpy as np
import pytest

import polysolve as ps
from polysolve.base.deadline import Deadline
from polysolve.cover.exact_cover import unwrap
from polysolve.cover.reduction import remainder
from polysolve.cover.registry import ENGINES
from polysolve.cover.search import Setup
from tests import brute

TETROMINOES = {"I": "####", "O": "##/##", "L": "###/#..", "T": "###/.#.", "S": ".##/##."}


def any_number(**shapes):
    return {name: {"shape": shape, "count": "any"} for name, shape in shapes.items()}


def one_sided_pentominoes():
    pieces = {piece.name: piece.shape for piece in ps.Puzzle("pentominoes", "3x30").pieces}
    return pieces | {name.lower(): pieces[name].mirrored() for name in "FLNPYZ"}


@pytest.mark.parametrize(
    ("puzzle", "raw", "distinct"),
    [
        (ps.Puzzle("pentominoes", "6x10"), 9356, 2339),
        (ps.Puzzle("pentominoes", "5x12"), 4040, 1010),
        (ps.Puzzle("pentominoes", "frame"), 520, 65),
        (ps.Puzzle("pentominoes", "2x5x6"), 2112, 264),
        (ps.Puzzle("pentominoes", "3x4x5"), 31520, 3940),
        (ps.Puzzle(one_sided_pentominoes(), "3x30", moves="one-sided"), 184, 46),
        ("soma", 11520, 240),
        ("tetracubes", 11120, 695),
        ("slothouber-graatsma", 8, 1),
        (ps.Puzzle(any_number(D="##"), "8x8"), 12988816, 1629189),
    ],
    ids=str,
)
def test_published_counts(puzzle, raw, distinct):
    assert (ps.count(puzzle, raw=True), ps.count(puzzle)) == (raw, distinct)


@pytest.mark.parametrize(
    ("pieces", "target", "raw", "distinct"),
    [
        (any_number(D="##"), "4x4x4", 5_051_532_105, 105_445_817),
        (any_number(D="##"), "12x12", 53_060_477_521_960_000, 6_632_560_613_086_062),
        (any_number(**TETROMINOES), "8x8", 19_077_209_438, 2_384_735_766),
    ],
)
def test_counts_too_large_to_list(pieces, target, raw, distinct):
    puzzle = ps.Puzzle(pieces, target)
    assert ps.count(puzzle, raw=True, time_limit=30) == raw
    assert ps.count(puzzle, time_limit=30) == distinct == brute.distinct_tilings(puzzle, raw)


def test_the_distinct_tilings_of_a_strip_follow_from_fibonacci():
    fibonacci = [0, 1]
    while len(fibonacci) < 202:
        fibonacci.append(fibonacci[-1] + fibonacci[-2])
    symmetric = fibonacci[101] + fibonacci[100]
    strip = ps.Puzzle(any_number(D="##"), "2x200")
    assert ps.count(strip, raw=True) == fibonacci[201] > 2**128
    assert ps.count(strip) == (fibonacci[201] + symmetric) // 2


def test_a_small_memory_changes_no_count():
    assert ps.count(ps.Puzzle(any_number(D="##"), "4x4x4"), raw=True, memory=3) == 5051532105


@pytest.mark.parametrize("engine", ["auto", "bitset", "dlx"])
@pytest.mark.parametrize("threads", [1, 2, 7])
def test_threads_and_seeds_change_no_count(engine, threads):
    assert (
        ps.count("frame", pieces="pentominoes", engine=engine, threads=threads, seed=threads) == 65
    )


def test_congruent_pieces_under_different_names_are_different():
    assert ps.count(ps.Puzzle({"A": "##", "B": "##"}, "2x2"), raw=True) == 4
    assert ps.count(ps.Puzzle({"A": {"shape": "##", "count": 2}}, "2x2"), raw=True) == 2


@pytest.mark.parametrize("name", "ABV")
@pytest.mark.parametrize("first", [True, False])
def test_a_piece_with_a_count_of_0_changes_no_count(name, first):
    pieces = list(ps.Puzzle("soma", "3x3x3").pieces)
    unused = ps.Piece("spare", next(each.shape for each in pieces if each.name == name), 0)
    pieces = [unused, *pieces] if first else [*pieces, unused]
    optional = [ps.Piece(each.name, each.shape, (0, each.most)) for each in pieces]
    assert ps.count("3x3x3", pieces=pieces) == ps.count("3x3x3", pieces=optional) == 240


@pytest.mark.parametrize(
    ("moves", "shapes", "target", "expected"),
    [
        ("fixed", ["##/#.", "##/.#"], "3x3", 37),
        ("fixed", ["##/.#", "#./##"], "2x2x2", 13),
        ("one-sided", ["##./.##", ".##/##."], "3x2x2", 22),
    ],
)
def test_two_turns_in_a_row_may_make_one_that_swaps_pieces(moves, shapes, target, expected):
    """The turns under which no piece becomes another form no group, so chains of them count."""
    pair = [ps.Piece(name, shape, (0, 1)) for name, shape in zip("AB", shapes, strict=True)]
    cubes = [ps.Piece("odd", "#"), ps.Piece("rest", "#", "any")]
    puzzle = ps.Puzzle([*pair, *cubes], target, moves=moves)
    orbits = brute.orbits(puzzle, brute.puzzle_solutions(puzzle), rotations_only=True)
    assert ps.count(puzzle, rotations_only=True) == len(orbits) == expected
    assert len(list(ps.solutions(puzzle, rotations_only=True))) == expected


def test_a_loose_packing_is_the_tight_one_with_single_cubes():
    loose = ps.Puzzle("soma", ps.Target("2x3x5", optional=ps.Polycube("2x3x5")))
    tight = ps.Puzzle([*loose.pieces, ps.Piece("gap", "#", 3)], "2x3x5")
    assert ps.count(loose) == ps.count(tight) > 0


@pytest.mark.parametrize("engine", ["auto", "dlx", "bitset", "cpsat"])
def test_a_limit_carries_what_was_found(engine):
    with pytest.raises(ps.LimitReached) as limit:
        ps.count("soma", limit=2, engine=engine)
    assert limit.value.found == 2


def test_a_limit_above_the_count_is_not_reached():
    assert ps.count("soma", limit=241) == 240


@pytest.mark.parametrize("engine", ["auto", "dlx", "bitset", "cpsat"])
def test_a_time_limit_ends_an_endless_count(engine):
    with pytest.raises(ps.LimitReached, match="time limit"):
        ps.count("3x4x5", engine=engine, time_limit=0.2)


def test_listing_is_lazy_and_takes_constant_memory():
    endless = ps.solutions(ps.Puzzle(any_number(D="##"), "8x8"), raw=True)
    assert len(set(islice(endless, 3000))) == 3000
    tracemalloc.start()
    assert sum(1 for _ in islice(endless, 20_000)) == 20_000
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 2_000_000


def test_an_estimate_is_near_the_count_and_knows_how_near():
    value, error = ps.estimate("pentominoes")
    assert abs(value - 2339) < 4 * error < 2339 / 2


def test_estimates_by_position_are_near_the_counts():
    puzzle = ps.Puzzle({"A": "#", "L": {"shape": "##/#.", "count": 16}}, "7x7")
    counts = ps.count_by_position(puzzle)
    assert sum(counts.values()) == ps.count(puzzle, raw=True)
    for cell, (value, error) in ps.estimate_by_position(puzzle).items():
        assert abs(value - counts[cell]) <= 5 * error + 1e-6 < counts[cell]


def test_threads_share_the_memo(monkeypatch):
    monkeypatch.setattr("polysolve.parallel.threads.SOLO_SECONDS", 0)
    dominoes = ps.Puzzle({"D": {"shape": "##", "count": "any"}}, "14x14")
    assert ps.count(dominoes, raw=True, threads=4) == 112202208776036178000000
    ample = ps.count("3x20", raw=True, threads=1)
    assert ps.count("3x20", raw=True, threads=4, memory=4, time_limit=20) == ample


def test_a_memo_whose_nodes_are_too_long_for_one_word():
    """Each of seven rows has room for a bar of nine, or else single cubes."""
    bars = {str(n): {"shape": "#" * 9, "count": [0, 1]} for n in range(8)}
    puzzle = ps.Puzzle(bars | {"cube": {"shape": "#", "count": "any"}}, "9x7")
    matrix = remainder(unwrap(puzzle.exact_cover())).matrix
    search = ENGINES["memo"].factory(matrix, Setup(order=np.arange(63)))
    list(search.slices(Deadline()))
    assert search.found == sum(comb(7, rows) * perm(8, rows) for rows in range(8))


def test_a_piece_with_no_mirror_twin_needs_no_listing(monkeypatch):
    pieces = {"S": {"shape": "#./##//#./..", "count": "any"}, "D": {"shape": "##", "count": "any"}}
    listed = sum(1 for _ in ps.solutions("2x2x4", pieces=pieces))
    monkeypatch.setattr("polysolve.solving.instance.orbits_of", None)
    assert ps.count("2x2x4", pieces=pieces) == listed
    assert ps.count("2x2x8", pieces=pieces) == 242_449
