"""Promises that leave cells open: against brute force, and against published counts."""

from collections import Counter
from math import comb

import pytest

import polysolve as ps
from tests import brute

SEEDS = range(80)
DOMINOES = {"D": {"shape": "##", "count": "any"}}
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"


def test_the_random_promises_are_varied():
    kinds = Counter()
    for puzzle, solutions in map(brute.random_promise, SEEDS):
        groups = puzzle.open if isinstance(puzzle.open, tuple) else ()
        kinds.update(
            refuted=not all(solutions.values()),
            any_cells=not groups,
            overlapping=len(set().union(*groups)) < sum(map(len, groups)),
            skipping=bool(puzzle.skip),
            moving=bool(puzzle.moving),
            optional=bool(puzzle.target.optional),
            placed=bool(puzzle.placed),
        )
    assert min(kinds.values()) >= 3, kinds


@pytest.mark.parametrize("options", [{}, {"engine": "dlx"}, {"confirm": True}], ids=str)
def test_every_position_has_the_right_verdict(options):
    for seed in SEEDS[:: 4 if "confirm" in options else 1]:
        puzzle, expected = brute.random_promise(seed)
        report = ps.verify(puzzle, **options)
        assert len(report.positions) == len(expected), seed
        assert report.ok == all(expected.values()), seed
        for position in report.positions:
            solutions = expected[frozenset(position.cells)]
            assert position.status == ("solvable" if solutions else "unsolvable"), seed
            assert not solutions or brute.as_set(position.solution) in solutions, seed


def test_patches_give_the_same_verdicts(monkeypatch):
    monkeypatch.setattr("polysolve.solving.verify.verifier.LARGE", 0)
    monkeypatch.setattr("polysolve.solving.verify.patches.PATCH_PIECES", (2, 3))
    monkeypatch.setattr("polysolve.solving.verify.tour.SLICE_SECONDS", 0)
    for seed in SEEDS:
        puzzle, expected = brute.random_promise(seed)
        for position in ps.verify(puzzle).positions:
            solutions = expected[frozenset(position.cells)]
            assert position.status == ("solvable" if solutions else "unsolvable"), seed


def test_saved_reports_pass_the_plain_checkers(cli, tmp_path):
    for seed in SEEDS:
        ps.save(brute.random_promise(seed)[0], tmp_path / f"{seed}.toml")
        assert ps.load(tmp_path / f"{seed}.toml") == brute.random_promise(seed)[0]
    cli("verify", tmp_path, "-o", saved := tmp_path / "reports.jsonl")
    audit = cli("check", saved, "--json").json
    solvable = sum(sum(map(bool, brute.random_promise(seed)[1].values())) for seed in SEEDS)
    assert (audit["faults"], audit["unknown"], audit["solutions"]) == ([], [], solvable)
    assert audit["proofs"] > 50


def test_solve_and_count_range_over_all_positions_or_keep_to_one():
    for seed in SEEDS:
        puzzle, expected = brute.random_promise(seed)
        assert ps.count(puzzle, raw=True) == sum(map(len, expected.values())), seed
        assert brute.as_set(ps.solve(puzzle)) in set().union(*expected.values()), seed
        at = min(expected, key=lambda position: (len(expected[position]), sorted(position)))
        listed = set(map(brute.as_set, ps.solutions(puzzle, at=sorted(at), raw=True)))
        assert listed == expected[at] and bool(ps.decide(puzzle, at=sorted(at))) == bool(listed)


def test_a_symmetry_counts_only_if_it_keeps_the_positions():
    row = ps.Puzzle(DOMINOES, "5x1")
    assert (ps.count(row, open=1, raw=True), ps.count(row, open=1)) == (3, 2)
    assert ps.count(row.replace(open=1, skip=[[(0, 0)]])) == 2
    assert ps.count(row, open=[[(0, 0), (4, 0)]]) == 1


def test_the_commercial_calendar_has_its_published_counts():
    """24,405 in all, from 7 on 6 October to 216 on 25 January."""
    months, days = MONTHS.split(), list(range(1, 32))
    rows = [months[:6], months[6:], *(days[start : start + 7] for start in range(0, 31, 7))]
    puzzle = ps.Puzzle(
        [
            "###/###",
            "####/#...",
            "###./..##",
            "###/##.",
            "#.#/###",
            "###/#../#..",
            "####/.#..",
            "##./.#./.##",
        ],
        {"labels": " / ".join(" ".join(map(str, row)) for row in rows)},
        open=[months, days],
        skip=[["Feb", 30], *([month, 31] for month in ("Feb", "Apr", "Jun", "Sep", "Nov"))],
    )
    report, counts = ps.verify(puzzle), ps.count_by_position(puzzle)
    named = {each.labels: counts[tuple(sorted(each.cells))] for each in report.positions}
    assert (report.ok, len(named), sum(named.values())) == (True, 366, 24_405)
    assert (named["Oct", "6"], named["Jan", "25"]) == (min(counts.values()), max(counts.values()))
    assert (named["Oct", "6"], named["Jan", "25"]) == (7, 216)


@pytest.mark.parametrize(("name", "positions"), [("calendar", 366), ("dice", 6**5)])
def test_the_built_in_promises_are_kept(name, positions):
    report = ps.verify(name, threads=2)
    assert report.ok and len(report.positions) == positions
    last = report.positions[-1]
    assert (last.cell, last.labels[0]) in [(None, "Dec"), (None, "A6")]
    assert {cell for each in last.solution for cell in each.cells}.isdisjoint(last.cells)


def test_gomorys_theorem():
    """Dominoes fill a board without two squares just if those differ in colour."""
    report = ps.verify("6x6", pieces=DOMINOES, open=2)
    assert len(report.positions) == comb(36, 2)
    for position in report.positions:
        differ = sum(map(sum, position.cells)) % 2
        assert bool(position) == differ and (differ or position.proof)


def test_counts_past_64_bits_are_exact():
    """A gap in a row of cubes and dominoes parts it into two Fibonacci numbers."""
    ways = [1, 1]
    while len(ways) < 200:
        ways.append(ways[-1] + ways[-2])
    pieces = DOMINOES | {"M": {"shape": "#", "count": "any"}}
    counts = ps.count_by_position("200x1", pieces=pieces, open=1)
    assert list(counts.values()) == [ways[x] * ways[199 - x] for x in range(200)]


def test_a_memo_that_outgrows_its_memory_still_counts_by_position():
    pieces = {"T": {"shape": "##/#.", "count": "any"}} | DOMINOES
    tight, ample = (ps.count_by_position("9x9", pieces=pieces, open=1, memory=m) for m in (1, 99))
    assert tight == ample and sum(ample.values()) == ps.count(
        "9x9", pieces=pieces, open=1, raw=True
    )


def test_counts_replace_estimates_where_they_are_quick():
    estimates, counts = ps.estimate_by_position("calendar"), ps.count_by_position("calendar")
    assert estimates == {key: ps.Estimate(count, 0) for key, count in counts.items()}


def test_a_time_limit_ends_a_count_by_position():
    with pytest.raises(ps.LimitReached):
        ps.count_by_position("8x8", pieces="pentominoes", open=4, time_limit=0.05)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_large_target_is_toured_in_patches(threads):
    pieces = {"A": "#", "L": {"shape": "##/#.", "count": 140}}
    cells = [*ps.Polycube("20x21"), (20, 0, 0)]
    report = ps.verify(cells, pieces=pieces, threads=threads, time_limit=60)
    assert [each.cell for each in report.positions if not each] == [(19, 0, 0), (19, 1, 0)]


def test_one_checkerboard_refutes_half_of_a_large_board():
    report = ps.verify("25x25", pieces=DOMINOES)
    kinds = Counter(
        (sum(each.cell) % 2, each.proof and each.proof.kind) for each in report.positions
    )
    assert kinds == {(0, None): 313, (1, "checkerboard"): 312}


def test_a_solid_piece_is_refused_by_a_flat_shape_at_every_position():
    report = ps.verify("3x3", pieces={"A": "#", "S": "##/#.//#./..", "O": "2x2"})
    assert {each.reason for each in report.positions} == {"piece 'S' fits nowhere"}


def test_a_proof_that_is_tried_on_only_some_positions_leaves_none_unknown(monkeypatch):
    monkeypatch.setattr("polysolve.solving.verify.explainer.MOST_TRIALS", 40)
    report = ps.verify("6x6", pieces=DOMINOES, open=2, engine="cpsat", threads=1)
    assert Counter(each.status for each in report.positions) == {"solvable": 324, "unsolvable": 306}
