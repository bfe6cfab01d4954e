"""`check` says OK only to what it has checked."""

import re
from copy import deepcopy
from dataclasses import replace

import pytest

import polysolve as ps
from polysolve.formats.burrtools.markup import parse_xml, xml_text
from tests.disassembly import plain
from tests.render.examples import packing


@pytest.fixture
def maze():
    """A runner that comes out in four moves."""
    solution = plain.labyrinth(2)
    return replace(solution, disassembly=ps.disassemble(solution))


@pytest.fixture
def result(cli, maze, tmp_path):
    ps.save(maze, path := tmp_path / "maze.toml")
    return cli("solve", path, "--buildable", "--json").json


def test_a_forged_refusal_or_count_is_not_ok(cli, check):
    refusal = cli("solve", "soma", "--json").json
    refusal = {"version": 1, "status": "unsolvable", "puzzle": refusal["puzzle"]}
    for forged in (refusal, cli("count", "soma", "--json").json | {"count": 241}):
        assert (check(forged).status, check(forged).json["ok"]) == (3, False)
        assert check(forged, "--no-strict").status == 0
    assert not ps.check(ps.decide("2x30", at="0,2"))


@pytest.mark.parametrize(
    ("arguments", "assemblies"), [(["4x4", "--pieces", "soma"], 240), (["soma"], 239)]
)
def test_a_number_of_assemblies_has_to_suit_the_rest(cli, check, arguments, assemblies):
    result = cli("count", *arguments, "--buildable", "--json").json
    assert not check(result).json["faults"]
    assert check(result | {"assemblies": assemblies}).status == 1


def test_a_file_with_nothing_to_check_is_not_ok(cli, check, tmp_path):
    ps.save(ps.Puzzle("soma", "3x3x3"), path := tmp_path / "bare.xmpuzzle")
    for run in (
        cli("check", path, "--strict"),
        check({"version": 1, "challenges": []}, "--strict"),
    ):
        assert run.status == 3 and "nothing was checked" in run.out


def test_every_problem_of_a_burrtools_file_is_checked(cli, maze, tmp_path):
    ps.save(maze, path := tmp_path / "three.xml")
    root = parse_xml(path.read_text())
    problems = root.find("problems")
    problems.extend([deepcopy(problems[0]), deepcopy(problems[0])])
    path.write_text(xml_text(root))
    assert ps.check(path).solutions == 3
    problems[2].findall(".//dx")[1].text = "0 9"
    path.write_text(xml_text(root))
    assert "problem 3" in ps.check(path).faults[0]["reason"]
    assert ps.check(path, problem=2)
    problems[2].find(".//assembly").text = "0 0 0 0 0 0 0 0"
    path.write_text(xml_text(root))
    assert cli("check", path).status == 2


GHOST = {"pieces": ["ghost"], "placements": [7], "direction": None, "text": "twist the ghost"}


@pytest.mark.parametrize(
    "forge",
    [
        lambda result: result["steps"][0].update(text="take out runner downward (-z)"),
        lambda result: result["steps"].insert(0, GHOST),
        lambda result: result["build_order"][-1].update(text="shake it"),
        lambda result: result["build_order"].insert(0, GHOST),
        lambda result: result["build_order"].pop(0),
        lambda result: result["build_order"].append(result["build_order"].pop(0)),
        lambda result: result["build_order"][1].update(group=5),
    ],
)
def test_every_word_and_step_of_the_moves_is_checked(check, result, forge):
    assert check(result).status == 0
    forge(result)
    assert check(result).status == 1


def padded(solution):
    """Make the first move in two halves."""
    first, *rest = solution.disassembly.steps
    halves = replace(first, distance=1), replace(first, distance=first.distance - 1)
    return replace(solution, disassembly=ps.Disassembly((*halves, *rest)))


@pytest.mark.parametrize("ending", [".json", ".xmpuzzle"])
def test_a_padded_level_is_a_fault(maze, tmp_path, ending):
    ps.save(padded(maze), path := tmp_path / f"a{ending}")
    assert "takes 5 moves, where 4 will do" in ps.check(path).faults[0]["reason"]


def test_a_later_number_of_the_level_is_checked_too(maze):
    cells = {each.piece: each.cells for each in maze} | {"lid": [(0, 0, 9)]}
    lid = ps.Slide((2,), ("lid",), (0, 0, 1), None)
    for inner, is_right in ((maze, True), (padded(maze), False)):
        moves = ps.Disassembly((lid, *inner.disassembly.steps))
        assert bool(ps.check(replace(packing(cells), disassembly=moves))) == is_right


def test_true_levels_pass():
    found = [replace(s, disassembly=ps.disassemble(s)) for s in map(plain.scattered, range(60))]
    assert sum(bool(each.disassembly and max(each.disassembly.level) > 1) for each in found) > 10
    assert ps.check(found, strict=True)


def test_a_level_that_is_too_dear_to_check_is_unchecked(maze, monkeypatch):
    monkeypatch.setattr("polysolve.checkers.levels.MOST_WORK", 10)
    audit = ps.check(maze)
    assert not audit and not audit.faults and "no fewer moves" in audit.unchecked[0]["reason"]


@pytest.mark.parametrize("listed_in", ["solutions", "solutionsWithRotations"])
@pytest.mark.parametrize("turn", ["<dt>0 5</dt>", '<rotation piece="1" />'])
def test_moves_that_turn_are_unchecked_in_newer_burrtools_files(maze, tmp_path, listed_in, turn):
    ps.save(maze, path := tmp_path / "new.xml")
    text = path.read_text().replace('puzzle version="2"', 'puzzle version="3"')
    text = re.sub(r"(</?)solutions>", rf"\1{listed_in}>", text)
    path.write_text(text.replace("</dz>", "</dz><dt>0 0</dt>"))
    assert ps.check(path).disassemblies == 1
    path.write_text(path.read_text().replace("<dt>0 0</dt>", turn, 1))
    audit = ps.check(path)
    assert (audit.solutions, audit.faults, ps.stored_solutions(path)) == (1, [], [maze])
    assert "moves that turn" in audit.unchecked[0]["reason"]


def test_buildable_solutions_are_numbered_for_burrtools(maze, tmp_path):
    ps.save(maze.puzzle, path := tmp_path / "a.xml", [plain.labyrinth(2), maze, maze])
    stored = parse_xml(path.read_text()).iter("solution")
    assert [each.attrib for each in stored] == [{}, {"asmNum": "1"}, {"asmNum": "2", "solNum": "1"}]
