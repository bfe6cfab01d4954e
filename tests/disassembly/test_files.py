"""Disassemblies and groups on the command line, in saved results and in BurrTools files."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import polysolve as ps
from benchmarks.interlocking import caged, six_piece_burr
from tests.disassembly import plain

SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.fixture
def maze(tmp_path):
    """The runner can only start at the far end of its passage."""
    solution = plain.labyrinth(2)
    cells = [cell for placement in solution for cell in placement.cells]
    ps.save(ps.Puzzle(solution.puzzle.pieces, cells), path := tmp_path / "maze.toml")
    return path


def test_solve_prints_the_level_and_the_moves(cli, maze):
    out = cli("solve", maze, "--buildable").out
    assert "Level 4: it comes apart in 4 moves.\n 1. slide runner to the right (+x) by 2" in out
    assert "To build it:\n 1. start with block\n 2. add runner from above" in out
    result = cli("solve", maze, "--hardest", "--json").json
    assert (result["level"], len(result["build_order"])) == ([4], 5)
    assert [(step["direction"], step["distance"]) for step in result["steps"][2:]] == [
        ([-1, 0, 0], 2),
        ([0, 0, 1], None),
    ]


def test_count_gives_the_assemblies_too(cli, tmp_path):
    ps.save(caged("soma", (3, 3, 3), 2), path := tmp_path / "box.toml")
    result = cli("count", path, "--buildable", "--json").json
    assert (result["count"], result["assemblies"]) == (41, 5_760)
    assert cli("count", path, "--buildable").out.startswith("41 buildable solutions of 5,760 assem")
    assert cli("count", path, "--buildable", "--estimate").status == 2


@pytest.mark.parametrize(
    "tamper",
    [
        lambda result: result["steps"][0].update(distance=3),
        lambda result: result["steps"][0].update(placements="runner"),
        lambda result: result["steps"].pop(),
        lambda result: result["build_order"][2].update(distance=3),
        lambda result: result.update(level=[3]),
        lambda result: result.pop("steps"),
    ],
)
def test_check_replays_saved_moves(cli, check, maze, tamper):
    result = cli("solve", maze, "--buildable", "--json").json
    run = check(result, "--strict")
    assert (run.status, run.json["disassemblies"]) == (0, 1)
    tamper(result)
    assert check(result).status == 1


def test_check_replays_every_position_of_a_buildable_report(cli, check):
    report = cli("verify", "2x2x2", "--pieces", "AL/LL//BB/BB", "--buildable", "--json").json
    assert check(report, "--strict").json["disassemblies"] == 8
    position = report["shapes"][0]["positions"][3]
    del position["steps"], position["level"]
    assert check(report).status == 1


@pytest.mark.parametrize("name", ["build-order-v1.json", "disassembled-v1.json"])
def test_stored_results_are_replayed(check, name):
    result = json.loads((SAMPLES / name).read_text())
    assert check(result, "--strict").json["disassemblies"] == 1
    result["build_order"][-1]["direction"] = [
        -each for each in result["build_order"][-1]["direction"]
    ]
    assert check(result).status == 1


@pytest.mark.parametrize("ending", [".toml", ".json", ".xmpuzzle"])
def test_groups_are_kept_in_files(tmp_path, ending):
    puzzle = ps.load(SAMPLES / "groups-v2.toml")
    assert [piece.group for piece in puzzle.pieces] == [1, ((1, 1), (2, 2))]
    ps.save(puzzle, path := tmp_path / f"links{ending}")
    assert ps.load(path).pieces == puzzle.pieces
    assert str(ps.solve(path, buildable=True).disassembly) == ""


@pytest.mark.parametrize("group", [-1, "frame", 1.5, True, [1, 2], {1: -1}, {"a": 1}, 2**16])
def test_a_strange_group_is_refused(group):
    with pytest.raises(ps.InputError, match=r"piece 'A': .* must be a number from 0"):
        ps.Puzzle({"A": {"shape": "#", "group": group}}, "1x1")


def test_separations_are_written_and_read_back(cli, tmp_path):
    burrs = six_piece_burr(12, 8)  # most slots stay empty
    solutions = list(ps.solutions(burrs, buildable=True, limit=30))
    ps.save(burrs, path := tmp_path / "burrs.xml", [*solutions, ps.solve(burrs, buildable=False)])
    assert 'solutions="30"' in path.read_text()
    *stored, bare = ps.stored_solutions(path)
    assert [each.disassembly for each in stored] == [each.disassembly for each in solutions]
    assert bare.disassembly is None
    assert cli("check", path, "--strict").out == (
        "OK: 31 solutions, 0 proofs and 30 disassemblies passed.\n"
    )


def test_a_separation_is_written_as_burrtools_does(cli, maze, tmp_path):
    cli("solve", maze, "--buildable", "-o", path := tmp_path / "maze.xml")
    assert '<pieces count="2">0 1</pieces>' in (text := path.read_text())
    assert re.findall("<dx>(.*)</dx>", text) == ["0 1", "0 3", "0 3", "0 1", "0 1"]
    assert re.findall("<dz>(.*)</dz>", text) == ["0 1", "0 1", "0 3", "0 3", "0 20003"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("<dx>0 3</dx>", "<dx>0 4</dx>", "would pass through"),
        ("20003", "-30000", "would pass through"),
        ("20003", "9", "one set of pieces must move"),
        (">0 1</pieces>", ">0 0</pieces>", "other pieces than its part has"),
        ("<dx>0 1</dx>", "<dx>0 2</dx>", "must start where its pieces are"),
        ("<dx>0 3</dx>", "<dx>0 three</dx>", "whole numbers, not 'three'"),
        ("<dx>0 3</dx>", "<dx>0</dx>", "must place its 2 pieces"),
    ],
)
def test_a_false_separation_fails_the_check_and_spoils_nothing_else(cli, maze, old, new, words):
    ps.save(ps.solve(maze, buildable=True), path := maze.with_suffix(".xml"))
    path.write_text(path.read_text().replace(old, new))
    run = cli("check", path)
    assert (run.status, words in run.out) == (1, True)
    assert ps.stored_solutions(path)[0].disassembly is None


def test_a_level_without_its_moves_is_unchecked(cli, maze):
    ps.save(ps.solve(maze, buildable=False), path := maze.with_suffix(".xml"))
    info = '</assembly><separationInfo count="3">5 0 0</separationInfo>'
    path.write_text(path.read_text().replace("</assembly>", info))
    assert (cli("check", path, "--no-strict").status, cli("check", path).status) == (0, 3)


def test_a_false_disassembly_is_not_written(maze):
    solution = ps.solve(maze, buildable=True)
    false = replace(solution, disassembly=ps.Disassembly(solution.disassembly.steps[1:]))
    with pytest.raises(ps.InputError, match="would pass through"):
        ps.save(false, maze.with_suffix(".xml"))
