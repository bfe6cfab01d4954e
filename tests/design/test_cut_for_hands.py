"""Cuts that need a turn, cuts in a box, and boxes for a puzzle."""

import pytest

import polysolve as ps
from polysolve.results.cuts import GOALS
from tests.disassembly.plain_box import walls_of
from tests.disassembly.test_boxes import bodies_of, is_buildable

FOUR = ps.Puzzle(
    {"A": "#./##//../#.", "B": "#../###", "C": "#../###//.../#..", "D": ".#./##.//.../.##"}, "3x3x2"
)


def test_the_goal_turns_gives_one_assembly_that_no_slides_take_apart():
    [design] = ps.cut("4x4x4", 4, holes=4, goal="turns", rounds=3, threads=1)
    assert design.disassembly.turns
    assert (ps.count(design.puzzle), ps.count(design.puzzle, buildable=True)) == (1, 0)
    assert ps.check(design, strict=False).disassemblies == 1


def test_a_shortcut_is_told_saved_and_checked(cli, check, tmp_path):
    arguments = "cut", "4x4x4", "--count", 4, "--holes", 1, "--goal", "level", "--rounds", 2
    arguments += "--threads", 1
    assert "A turn shortens that. Level " in cli(*arguments).out
    assert "shortens" not in cli(*arguments, "--no-turns").out
    document = cli(*arguments, "--json").json
    [design] = document["designs"]
    assert design["shortcut"]["level"][0] < design["level"][0]
    assert check(document, "--no-strict").json["disassemblies"] == 2
    assert ps.load(tmp_path / "saved.json")[0].shortcut.play == design["shortcut"]["play"]
    design["shortcut"]["play"] = 0.001
    assert check(document, "--no-strict").status == 1
    design["shortcut"] = 3
    assert "shortcut must be a table with level, play and steps" in check(document).err


def test_an_opening_is_found_that_leaves_one_solution(tmp_path):
    assert ps.count(FOUR, raw=True) > 1
    options = {"goal": "opening", "rounds": 6, "threads": 1, "checkpoint": tmp_path / "cut.sqlite"}
    [design] = ps.cut(FOUR, **options)
    assert design.puzzle.replace(openings=None) == FOUR
    assert ps.count(design.puzzle, buildable=True) == 1
    walls, raw = walls_of(design.puzzle), ps.solutions(FOUR, raw=True)
    free = sum(is_buildable(bodies_of(each), walls) for each in raw)
    assert free == ps.count(design.puzzle, buildable=True, raw=True) > 0
    assert ps.cut(FOUR, **options) == [design]


def test_a_cut_of_a_box_comes_out_of_it():
    box = ps.Puzzle("soma", "3x3x2", openings={"top": "###/###/...", "front": "...//##."})
    [design] = ps.cut(box, 4, rounds=2, threads=1)
    assert design.puzzle.openings == box.openings
    assert is_buildable(bodies_of(design.solution), walls_of(box))
    bare = design.puzzle.replace(openings=None)
    assert 1 in (ps.count(bare), ps.count(design.puzzle, buildable=True))


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("openings", [None, {"top": "all"}])
def test_with_no_time_every_goal_says_that_it_found_nothing(goal, openings):
    count = None if goal == "opening" else 3
    puzzle = ps.Puzzle("soma", "3x3x3", openings=openings)
    with pytest.raises(ps.LimitReached):
        ps.cut(puzzle, count, goal=goal, time_limit=0)


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        (FOUR, {"goal": "opening", "count": 3}, "keeps a puzzle's own pieces; drop `count=`"),
        (FOUR.replace(target="3x3x3"), {"goal": "opening"}, "has no solution to begin with"),
        ("3x3x3", {"goal": "turns", "count": 3, "turns": False}, "drop `turns=False`"),
        ("4x4", {"goal": "turns", "count": 3}, "a flat target cannot interlock"),
    ],
)
def test_what_cannot_be_is_refused(target, options, message):
    with pytest.raises(ps.InputError, match=message):
        ps.cut(target, **options)
