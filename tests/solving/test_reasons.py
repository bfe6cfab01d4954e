"""Reasons as a puzzler would give them."""

import random
import re
from collections import Counter

import pytest

import polysolve as ps
from tests import brute

DOMINOES = {"D": {"shape": "##", "count": "any"}}
STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
WEEK = ps.Puzzle(
    {"L": {"shape": "##/#.", "count": "any"}},
    {"labels": "Mon Tue Wed Thu / Fri Sat Sun Eve"},
    open=2,
)
COMB = ps.Puzzle(
    {"O": {"shape": "##/##", "count": "any"}, "J": {"shape": "###/..#", "count": 2}},
    "##.##.##./#..#..#../#..#..#../########./########.",
)


@pytest.mark.parametrize(
    ("puzzle", "kind", "reason"),
    [
        (
            ps.open_puzzle(WEEK, at="Tue,Fri"),
            "uncovered",
            "Tue and Fri wall off Mon, which the pieces cannot fill",
        ),
        (
            ps.open_puzzle("9x1", pieces=DOMINOES | {"A": "#"}, at="3,0"),
            "region",
            "the single cube walls off cells [0, 0, 0], [1, 0, 0] and [2, 0, 0], "
            "which the pieces cannot fill",
        ),
        (
            ps.Puzzle(DOMINOES, "8x1", placed=".DD....."),
            "uncovered",
            "D walls off cell [0, 0, 0], which the pieces cannot fill",
        ),
        (
            COMB,
            "shortage",
            "3 places (cells [0, 4, 0], [3, 4, 0] and [6, 4, 0]) take only J, and there are only 2",
        ),
        (
            ps.Puzzle(DOMINOES, {"labels": "a . . b / c d e f / g . . h"}),
            "bottleneck",
            "a and g each need a piece that covers c, and no piece covers all three",
        ),
    ],
)
def test_the_small_cause_comes_first(puzzle, kind, reason):
    verdict = ps.decide(puzzle)
    assert (verdict.proof.kind, verdict.reason) == (kind, reason)
    assert ps.check(verdict)


def test_failures_with_one_cause_share_a_line(cli, tmp_path):
    lists = [["Mon", "Tue", "Wed"], ["1", "2", "3"], ["am", "pm"]]
    target = {"labels": "am Mon Tue Wed # / 1 2 3 # # / pm # # # #"}
    ps.save(ps.Puzzle(DOMINOES, target, open=lists), tmp_path / "hours.toml")
    report = ps.graded(ps.verify(tmp_path / "hours.toml"))
    reasons = Counter(each.reason for each in report.positions if not each)
    lines = [
        line for line in cli("verify", tmp_path / "hours.toml").out.splitlines() if ": " in line
    ]
    shares = [line for line in lines if "failures" in line]
    assert [line.partition(": ")[2] for line in shares] == [
        r for r, n in reasons.most_common() if n > 1
    ]
    assert f"({max(reasons.values())} of the {report.unsolvable} failures)" in shares[0]
    assert report["Mon,1,pm"].reason == "Mon and 1 wall off am, which the pieces cannot fill"


def test_a_report_for_a_reader_has_causes_that_the_quick_way_does_not_look_for():
    report = ps.verify("9x1", pieces=DOMINOES | {"A": "#"})
    explained = ps.graded(report)
    assert [each.status for each in explained.positions] == [
        each.status for each in report.positions
    ]
    assert explained[3, 0].reason.startswith("the single cube walls off cells [0, 0, 0]")
    assert ps.check(explained) and not ps.check(report)


def ragged_puzzle(chance):
    shapes = chance.sample(["##", "###", "##/#.", "###/#..", "###/.#.", "##/##", ".##/##."], 4)
    named = zip("ABCD", shapes, strict=True)
    pieces = [ps.Piece(name, shape, chance.randint(1, 2)) for name, shape in named]
    cells = {(0, 0, 0)}
    while len(cells) < sum(len(piece.shape) * piece.most for piece in pieces):
        (x, y, _), (dx, dy) = chance.choice(sorted(cells)), chance.choice(STEPS)
        cells.add((x + dx, y + dy, 0))
    return ps.Puzzle(pieces, sorted(cells))


def test_what_a_reason_says_of_its_cells_is_true():
    kinds = Counter()
    for seed in range(500):
        puzzle = ragged_puzzle(random.Random(seed))
        verdict = ps.decide(puzzle, threads=1)
        if not verdict.proof or verdict.proof.kind not in ("shortage", "bottleneck"):
            continue
        kinds[verdict.proof.kind] += 1
        cells = [
            tuple(map(int, each.split(","))) for each in re.findall(r"\[(.*?)\]", verdict.reason)
        ]
        ways = [(p, {cell for cell, _ in cubes}) for p, cubes in brute.placements_of(puzzle)]
        if verdict.proof.kind == "bottleneck":
            *rivals, needed = cells
            through = [own for _, own in ways if own & set(rivals)]
            assert all(needed in own and not own >= set(rivals) for own in through)
            continue
        names, copies = re.search(
            r"take only (.*), and there \w+ only (\d)", verdict.reason
        ).groups()
        named = [piece for piece in puzzle.pieces if piece.name in names]
        assert sum(piece.most for piece in named) == int(copies) < len(cells)
        assert all(len(own & set(cells)) <= (piece in named) for piece, own in ways)
    assert min(kinds["shortage"], kinds["bottleneck"]) > 5, kinds
