import re
from pathlib import Path

import pytest
from ortools.sat.python import cp_model

import polysolve as ps
from polysolve.model import catalogue

STRAIGHT = {"I": {"shape": "###", "count": 21}}
BENT = {"L": {"shape": "##/#.", "count": 8}, "A": "#"}


def cells(report, status):
    return {position.cell for position in report.positions if position.status == status}


@pytest.mark.parametrize("shape", catalogue.section("shapes"))
@pytest.mark.usefixtures("either_way")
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
@pytest.mark.usefixtures("either_way")
def test_straight_trominoes_leave_one_of_four_cells(pieces):
    report = ps.verify("8x8", pieces=pieces)
    assert cells(report, "solvable") == {(x, y, 0) for x in (2, 5) for y in (2, 5)}
    assert all(position.proof for position in report.positions if position.status == "unsolvable")
    assert {len(p.solution) for p in report.positions if p.solution} == {20 + len(pieces)}


@pytest.mark.usefixtures("either_way")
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
    monkeypatch.setattr(cp_model.CpSolver, "solve", lambda *_: cp_model.INFEASIBLE)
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


def test_a_confirmation_that_is_cut_short_proves_nothing(cli, tmp_path, monkeypatch):
    """CP-SAT never answers here, so the limit falls between the search and any confirmation."""
    monkeypatch.setattr(cp_model.CpSolver, "solve", lambda *_: cp_model.UNKNOWN)
    report = ps.verify("2x2", pieces={"A": "#", "L": "##/#."}, confirm=True, time_limit=1)
    assert len(cells(report, "solvable")) == 4
    assert (report.ok, report.status, report.confirmed) == (False, "unknown", 0)
    command = ["verify", "2x2", "--pieces", "AB/BB", "--confirm", "--time-limit", 1]
    run = cli(*command, "-o", saved := tmp_path / "report.json")
    assert run.status == 3 and "0 of 4 confirmed by CP-SAT" in run.out
    assert cli("check", saved).status == 0


def test_a_cube_of_the_wrong_colour_has_a_proof(cli, tmp_path):
    pieces = [ps.Piece("A", "#", colours={(0, 0, 0): 1}), ps.Piece("D", "##", 2)]
    puzzle = ps.Puzzle(pieces, ps.Target("5x1", colours={(0, 0, 0): 2, (4, 0, 0): 2}))
    first, *_, last = ps.verify(puzzle).positions
    assert first.proof and last.proof and "colour does not suit" in last.reason
    ps.save(puzzle, path := tmp_path / "row.toml")
    cli("verify", path, "-o", saved := tmp_path / "report.json")
    audit = cli("check", saved, "--json").json
    assert (audit["ok"], audit["proofs"], audit["unchecked"]) == (True, 4, [])


@pytest.mark.parametrize(
    "options",
    ["", "--json", "--jsonl", "--csv", "-o out.svg", "-o out.html", "--solutions"],
)
def test_every_output_says_when_a_cell_stays_empty(cli, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    run = cli("verify", "2x2", "--pieces", "ABB/...", *options.split())
    text = Path(options[3:]).read_text() if options.startswith("-o") else run.out
    words = " ".join(re.sub("<[^>]*>", " ", text).split())
    assert "that cell stays empty, and the single cube is free" in words
    assert "With the single cube on" not in words


def test_python_and_counts_say_when_a_cell_stays_empty(cli):
    assert "that cell stays empty" in repr(ps.verify("2x2", pieces={"L": "##/#."}))
    assert ps.verify("2x2", pieces={"L": "##/#.", "A": "#"}).note is None
    command = ["count", "2x2", "--pieces", "L./LL", "--by-position"]
    assert "stays empty" in cli(*command).out
    assert cli(*command, "--json").json["moving"] is None
