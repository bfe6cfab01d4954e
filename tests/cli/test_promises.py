"""Labels, `open`, `skip`, `--moving` and `--at`, through the commands and the formats."""

import json
import shlex
from pathlib import Path

import pytest

import polysolve as ps
from polysolve import games
from polysolve.results.schema import to_json
from tests import brute

SAMPLES = Path(__file__).parents[1] / "samples"
CLOCK = SAMPLES / "version-2.toml"
BOARD = 'pieces = { D = "##" }\ntarget = { labels = "a b / c d" }\n'
TWO_CUBES = ps.Puzzle({"A": "#", "B": "#", "D": "##"}, "4x1")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [
        (BOARD + 'open = [["a"], ["e"]]', "", "open: list 2: unknown label 'e'"),
        (BOARD + 'open = [["a", "a"], ["b"]]', "", "open: list 1: 'a' is listed twice"),
        (BOARD + 'open = [["a"], []]', "", "open: list 2: it is empty"),
        (BOARD + 'open = ["a", "b"]', "", "list 1: expected a list of labels or cells, not 'a'"),
        (BOARD + "open = [[[5, 5]], [[0, 0]]]", "", "cell [5, 5, 0] is not in the target"),
        (BOARD + "open = 0", "", "open: expected a number from 1 to 4"),
        (BOARD + "open = 1", "", "the target has 4 cells, of which 1 must stay open"),
        (BOARD + 'open = [["a"], ["a"]]', "", "the promise has no position"),
        (BOARD + 'open = 2\nskip = [["a", "b", "c"]]', "", "entry 1 has 3 cells"),
        (BOARD.replace("c d", "c a"), "", "the label 'a' is repeated, on cells"),
        (BOARD, "--open 2 --at a", "at: a position of this puzzle has 2 cells, not 1"),
        (BOARD, "--open 2 --at a,z", "at: unknown label 'z'"),
        (BOARD + 'open = 2\nskip = [["a"]]', "--at b,a", "b a is not promised: it is skipped"),
        (BOARD, "--moving D", "moving: piece 'D' has 2 cubes; name a single cube"),
        (BOARD, "--moving Z", "moving: unknown piece 'Z'"),
        ('target = "1x61"', "--moving A", "would leave a cell to spare"),
        ('target = "10x10"', "--open 40", "positions, past the limit of"),
    ],
)
def test_a_wrong_promise_gets_one_clear_message(cli, folder, text, flags, words):
    Path("p.toml").write_text(text)
    run = cli("verify", "p.toml", *flags.split())
    [message] = run.err.splitlines()
    assert run.status == 2 and message.startswith("polysolve: p.toml: ") and words in message


def test_a_position_in_json_has_its_cells_and_labels(cli):
    [shape] = cli("verify", CLOCK, "--json").json["shapes"]
    first = shape["positions"][0]
    assert (first["cells"], first["labels"]) == ([[0, 2, 0], [0, 1, 0]], ["am", "1"])
    assert "cell" not in first and len(shape["positions"]) == 11
    [alone] = cli("verify", "6x10", "--at", "1,2", "--json").json["shapes"][0]["positions"]
    assert (alone["cell"], alone["cells"], "labels" in alone) == ([1, 2, 0], [[1, 2, 0]], False)
    rows = cli("count", CLOCK, "--by-position", "--json").json["positions"]
    assert [row["labels"] for row in rows] == [each["labels"] for each in shape["positions"]]
    for row in rows:
        at = ",".join(row["labels"])
        assert cli("count", CLOCK, "--at", at, "--raw", "--json").json["count"] == row["count"]


@pytest.mark.parametrize(
    "command",
    ["solve", "solve --at pm,4", "solve --at pm,1", "count --by-position", "count --at pm,1"],
)
def test_check_takes_every_result_of_a_promise(cli, folder, command):
    Path("result.json").write_text(cli(*command.split(), CLOCK, "--json").out)
    assert cli("check", "result.json", "--no-strict").status == 0


@pytest.mark.parametrize(
    ("forge", "words"),
    [
        (lambda rows: rows.pop(), "clock pm 6: this position is missing"),
        (lambda rows: rows.append(rows[0]), "listed twice"),
        (lambda rows: rows[0].update(labels=["pm", "1"]), "its labels are not those of its cells"),
        (lambda rows: rows[0].update(cells=[[0, 2, 0], [2, 0, 0]]), "no position of the promise"),
        (lambda rows: rows[0].update(solution=rows[1]["solution"]), "should stay empty"),
    ],
)
def test_check_finds_a_forged_position(cli, folder, forge, words):
    report = json.loads((SAMPLES / "promise-report-v1.json").read_text())
    assert cli("check", SAMPLES / "promise-report-v1.json").status == 0
    forge(report["shapes"][0]["positions"])
    Path("forged.json").write_text(json.dumps(report))
    run = cli("check", "forged.json")
    assert run.status == 1 and words in run.out


def test_moving_names_the_cube_that_takes_each_position(cli, folder):
    ps.save(TWO_CUBES, "p.toml")
    assert cli("verify", "p.toml", "--moving", "b", "--json").json["shapes"][0]["moving"] == "B"
    assert ps.Placement("B", ((3, 0, 0),)) in ps.solve(TWO_CUBES, moving="B", at=(3, 0))


@pytest.mark.parametrize("command", ["verify", "count --by-position"])
def test_thousands_of_positions_fit_on_a_screen(cli, command):
    lines = cli(*command.split(), "dice").out.splitlines()
    assert len(lines) < 15 and "7,776 positions" in lines[0]
    assert lines[1].startswith("Hardest, by solutions: A4 B5 C3 D2 E2 (2), ")
    assert lines[2].startswith("Easiest, by solutions: ") and "(4,200)" in lines[2]
    assert cli("solve", "dice", *shlex.split(lines[-1].split(": ")[1])).status == 0


def test_many_failures_are_summed_up(cli):
    run = cli("verify", "8x8", "--pieces", "DD/..", "--open", 62)
    assert run.status == 1 and len(run.out.splitlines()) < 40
    assert "2,016 positions: 112 solvable, 1,904 unsolvable" in run.out
    assert "among the first 1,000 of 1,904" in run.out


@pytest.mark.parametrize("command", ["show", "solve --at pm,4", "verify"])
def test_pictures_show_the_labels(cli, folder, command):
    assert "pm " in cli(*command.split(), CLOCK).out or command == "verify"
    cli(*command.split(), CLOCK, "-o", "out.svg")
    assert ">pm</text>" in Path("out.svg").read_text()


@pytest.mark.parametrize("ending", ["toml", "json", "dlx", "xmpuzzle", "txt"])
def test_a_converted_promise_has_the_same_solutions_or_is_refused(cli, folder, ending):
    for flags, refused in (([], ("xmpuzzle", "txt")), (["--at", "pm,4"], ("txt",))):
        run = cli("convert", CLOCK, f"out.{ending}", *flags)
        assert run.status == (2 if ending in refused else 0)
        if not run.status:
            expected = ps.count(CLOCK, at=flags[1] if flags else None, raw=True)
            assert ps.count(f"out.{ending}", raw=True) == expected > 0


@pytest.mark.parametrize("ending", ["toml", "xmpuzzle"])
@pytest.mark.parametrize("puzzle", [ps.load(CLOCK), TWO_CUBES.replace(open=1, moving="B")])
def test_a_solution_at_a_position_can_be_saved(folder, puzzle, ending):
    ps.save(solution := ps.solve(puzzle), path := f"out.{ending}")
    [kept] = ps.stored_solutions(path) if ending == "xmpuzzle" else ps.solutions(path)
    assert sorted(each.piece for each in kept) == sorted(each.piece for each in solution)


def test_a_set_is_designed_for_open_cells(cli, folder):
    run = cli("design", "3x3", "--open", 2, "--flat", "--repeats", "-o", "set.toml", "--json")
    hardest = ps.load("set.toml")
    assert hardest.open == 2 and ps.verify(hardest).ok
    mean = ps.count(hardest, raw=True) / 36
    assert run.json["sets"][0]["solutions_per_position"] == pytest.approx(mean)


@pytest.mark.parametrize("promise", [{"at": "0,1"}, {"open": 2, "at": "[0,0],[1,1]"}], ids=str)
def test_a_set_is_designed_for_one_position(promise):
    [puzzle] = ps.design_sets("3x3", flat=True, all_different=False, **promise)[0].puzzles
    [position] = ps.verify(puzzle).positions
    assert position and position.cells in [((0, 1, 0),), ((0, 0, 0), (1, 1, 0))]


@pytest.mark.parametrize("seed", range(12))
def test_the_json_of_a_report_is_that_of_its_objects(cli, folder, seed):
    ps.save(puzzle := brute.random_promise(seed)[0], "p.toml")
    [shape] = cli("verify", "p.toml", "--json", "--threads", 1).json["shapes"]
    frame = {"kind": "verdict", "version": 2, "puzzle": shape["puzzle"]}
    assert [frame | each for each in shape["positions"]] == [
        json.loads(to_json(each)) for each in ps.verify(puzzle, threads=1).positions
    ]


def test_a_game_refuses_open_cells():
    with pytest.raises(ps.InputError, match="filled whole"):
        games.Blocking("calendar")


@pytest.mark.parametrize(
    "command",
    ["verify", "verify -o out.html", "verify -o out.svg", "count --by-position --estimate"],
)
def test_a_target_that_placed_pieces_fill_has_no_position_to_fail(cli, folder, command):
    pieces = {"A": {"shape": "#", "count": "any"}, "D": "##"}
    full = ps.Puzzle(pieces, "2x1", placed=[{"piece": "D", "cells": [[0, 0], [1, 0]]}])
    assert (ps.verify(full).positions, ps.count_by_position(full)) == ((), {})
    ps.save(full, "full.toml")
    assert cli(*command.split(), "full.toml").status == 0
    Path("result.json").write_text(cli(*command.split(), "full.toml", "--json").out)
    assert cli("check", "result.json", "--no-strict").status == 0
