import pytest

import polysolve as ps
from polysolve.puzzle import catalogue
from polysolve.solving import confirming
from polysolve.solving.deciding import Finding

STRAIGHT = {"I": {"shape": "###", "count": 21}}
BENT = {"L": {"shape": "##/#.", "count": 8}, "A": "#"}


def cells(report, status):
    return {position.cell for position in report.positions if position.status == status}


@pytest.mark.parametrize("shape", catalogue.section("shapes"))
def test_every_built_in_shape_keeps_the_promise(shape):
    report = ps.verify(shape)
    assert report.ok
    assert [position.cell for position in report.positions] == sorted(report.puzzle.target.cells)
    for position in report.positions:
        assert ps.Placement("A", (position.cell,)) in position.solution
        assert sorted(cell for each in position.solution for cell in each.cells) == list(
            report.puzzle.target.shape
        )


@pytest.mark.parametrize("engine", ["auto", "bitset"])
def test_2x30_breaks_it_in_twelve_places(engine):
    report = ps.verify("2x30", engine=engine)
    assert (report.ok, bool(report), len(cells(report, "solvable"))) == (False, False, 48)
    assert cells(report, "unsolvable") == {(x, y, 0) for x in (0, 1) for y in (0, 2, 3, 26, 27, 29)}


@pytest.mark.parametrize("pieces", [STRAIGHT | {"A": "#"}, STRAIGHT], ids=["a cube", "a gap"])
def test_straight_trominoes_leave_one_of_four_cells(pieces):
    report = ps.verify("8x8", pieces=pieces)
    assert cells(report, "solvable") == {(x, y, 0) for x in (2, 5) for y in (2, 5)}
    assert all(position.proof for position in report.positions if position.status == "unsolvable")
    assert {len(p.solution) for p in report.positions if p.solution} == {20 + len(pieces)}


def test_bent_trominoes_leave_any_cell_of_7x7():
    assert (
        len(cells(ps.verify("7x7", pieces={"L": {"shape": "##/#.", "count": 16}}), "solvable"))
        == 49
    )


def test_cpsat_takes_over_from_a_spent_budget():
    spent, ample = (ps.verify("5x5", pieces=BENT, budget=budget) for budget in (1, None))
    assert {position.engine for position in spent.positions if position.solution} == {"cpsat"}
    assert {position.engine for position in ample.positions if position.solution} == {"bitset"}
    assert cells(spent, "solvable") == {(x, y, 0) for x in (0, 2, 4) for y in (0, 2, 4)}


def test_cpsat_refutes_what_the_spent_budget_could_not():
    fixed = ps.Puzzle("60-cube", "2x30", placed=[{"piece": "A", "cells": [[0, 2, 0]]}])
    verdict = ps.decide(fixed, budget=1000, threads=1)
    assert (verdict.status, verdict.engine) == ("unsolvable", "cpsat")


def test_confirm_has_cpsat_decide_every_position():
    assert all(
        position.confirmed for position in ps.verify("5x5", pieces=BENT, confirm=True).positions
    )


def test_a_disagreement_is_an_error(monkeypatch):
    monkeypatch.setattr(confirming, "ask_cpsat", lambda *_: Finding("cpsat", None))
    with pytest.raises(ps.WrongAnswer, match="says solvable but CP-SAT says unsolvable"):
        ps.verify("5x5", pieces=BENT, confirm=True)


def test_positions_open_at_the_time_limit_are_unknown():
    report = ps.verify("3x4x5", time_limit=0)
    assert (report.ok, len(cells(report, "unknown"))) == (False, 60)


def test_placed_pieces_are_no_positions():
    report = ps.verify(
        ps.Puzzle("60-cube", "6x10", placed=[{"piece": "C", "cells": [[0, 0], [1, 0], [2, 0]]}])
    )
    assert (report.ok, len(report.positions)) == (True, 57)


@pytest.mark.parametrize(
    ("target", "pieces", "words"),
    [
        ("6x10", "pentominoes", "no piece is a single cube"),
        ("4x4x4", None, "wrong volume: the pieces have 60 cubes and the target has 64 cells"),
    ],
)
def test_a_puzzle_that_makes_no_promise_is_refused(target, pieces, words):
    with pytest.raises(ps.InputError, match=words):
        ps.verify(target, pieces=pieces)
