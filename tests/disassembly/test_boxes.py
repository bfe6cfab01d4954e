"""Boxes with thin walls, held to a plain search."""

from dataclasses import replace
from itertools import permutations, product
from pathlib import Path

import pytest

import polysolve as ps
from polysolve.games import Blocking
from tests.disassembly import plain
from tests.disassembly.plain_box import beside, boxed, first_separation, walls_of

SAMPLES = Path(__file__).parents[1] / "samples"
FIVE = {"L": {"shape": "###/#..", "count": 2}, "V": {"shape": "##/#.", "count": 2}, "S": "##./.##"}
WINDOW = ps.Puzzle(FIVE, "3x3x2", openings={"top": "##./##./##.", "front": [(0, 0, 1)]})
THREE = {"V": "##/#.", "L": "###/#..", "P": "###/##."}


def bodies_of(solution):
    return tuple(frozenset(each.cells) for each in solution)


def is_buildable(bodies, walls):
    """Moves can be undone, so each part is taken up as it was assembled."""
    if not bodies:
        return True
    if not (found := first_separation(bodies, walls)):
        return False
    staying = tuple(body for n, body in enumerate(bodies) if n not in found[1])
    return is_buildable(staying, walls) and is_free(tuple(bodies[n] for n in found[1]))


def is_free(bodies):
    if len(bodies) < 2:
        return True
    found = plain.first_separation(bodies)
    return bool(found) and all(is_free(tuple(bodies[n] for n in side)) for side in found[1:])


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_levels_agree_with_a_plain_search(first):
    levels = set()
    for solution in map(boxed, range(first, first + 100)):
        bodies, walls = bodies_of(solution), walls_of(solution.puzzle)
        disassembly = ps.disassemble(solution)
        assert bool(disassembly) == is_buildable(bodies, walls)
        if disassembly:
            assert disassembly.level[0] == first_separation(bodies, walls)[0]
            assert ps.check(replace(solution, disassembly=disassembly))
        levels.add(disassembly and disassembly.level[0])
    assert levels >= {None, 1, 2}


def images_of(puzzle, bodies):
    """Yield an assembly as each symmetry of the box leaves it."""
    size, walls = puzzle.target.shape.size, walls_of(puzzle)
    for axes, flips in product(permutations(range(3)), product((0, 1), repeat=3)):

        def image(cell, axes=axes, flips=flips):
            return tuple(size[a] - 1 - cell[a] if flips[a] else cell[a] for a in axes)

        if {(image(a), image(b)) for a, b in walls} == walls:
            yield frozenset(frozenset(map(image, body)) for body in bodies)


@pytest.mark.parametrize(
    "openings",
    [
        {"top": "all"},
        {"top": "##./##."},
        {"top": ".##/.##", "right": "all"},
        {"top": "###/...", "back": [(0, 1, 1), (1, 1, 1), (2, 1, 1)]},
        {"left": "all", "right": "all"},
        {},
    ],
)
def test_counts_go_by_the_symmetries_of_the_box(openings, either_way):
    puzzle = ps.Puzzle(THREE, "3x2x2", openings=openings)
    raw = list(map(bodies_of, ps.solutions(puzzle.replace(openings=None), raw=True)))
    free = [each for each in raw if is_buildable(each, walls_of(puzzle))]
    for buildable, listed in (False, raw), (True, free):
        orbits = {frozenset(images_of(puzzle, each)) for each in listed}
        assert ps.count(puzzle, buildable=buildable) == len(orbits)
        assert ps.count(puzzle, buildable=buildable, raw=True) == len(listed)
    assert bool(ps.decide(puzzle, turns=False)) == bool(free)


def test_a_wall_does_not_pass_between_two_cubes_of_a_piece():
    """The bar rises by a cell. Its cubes could then go along above and below the lid."""
    puzzle = ps.Puzzle({"bar": "#//#"}, "#?//#?", openings={"top": [(0, 0, 1)]})
    solution = ps.solve(puzzle)
    up, right = (ps.Slide((0,), ("bar",), way, 1) for way in [(0, 0, 1), (1, 0, 0)])
    moves = up, right, up.backwards(), replace(up, distance=None)
    [fault] = ps.check(replace(solution, disassembly=ps.Disassembly(moves))).faults
    assert fault["reason"] == "move 2 of the disassembly: piece 'bar' would pass through a wall"


def test_the_last_piece_has_to_leave_the_box():
    solution = ps.solve(WINDOW, buildable=True)
    steps = solution.disassembly.steps
    [fault] = ps.check(replace(solution, disassembly=ps.Disassembly(steps[:-1]))).faults
    assert fault["reason"] == f"the disassembly leaves '{steps[-1].labels[0]}' in the box"


def test_the_default_solution_of_every_command_comes_out_of_the_box():
    walls = walls_of(WINDOW)
    with_cube = WINDOW.replace(pieces={**FIVE, "S": "###", "o": "#"})
    solutions = [
        ps.solve(WINDOW),
        ps.hint(WINDOW).solution,
        *(each.solution for each in ps.challenges(WINDOW, 2)),
        *(each.solution for each in ps.verify(with_cube).positions[:3]),
    ]
    for solution in solutions:
        assert solution.puzzle.openings == WINDOW.openings
        assert is_buildable(bodies_of(solution), walls)
        assert ps.check(solution)
    packing = ps.pack(WINDOW.replace(openings={}))
    assert (packing.cubes, packing.comes_apart) == (18, False)


@pytest.mark.parametrize(("target", "count"), [("2x2", 2), ("2x2x2", 4), ("10x10x2", 100)])
def test_a_shut_box_lets_nothing_out_and_an_open_top_all(target, count):
    shut = ps.Puzzle({"D": {"shape": "##", "count": count}}, target, openings={})
    verdict = ps.decide(shut, time_limit=2)
    assert (verdict.status, verdict.comes_apart) == ("unknown", False)
    for side in "top", "bottom":
        verdict = ps.decide(shut.replace(openings={side: "all"}))
        assert verdict
        assert ps.check(verdict)


def test_a_promise_is_not_kept_by_a_box_that_lets_nothing_in():
    puzzle = ps.Puzzle({"o": "#", "V": "##/#."}, "2x2", openings={"front": [(0, 0, 0)]})
    assert ps.verify(puzzle.replace(openings=None)).ok
    assert [each.status for each in ps.verify_many([puzzle, puzzle])] == ["unknown"] * 2
    assert ps.verify(puzzle, buildable=True).status == "unsolvable"


def test_a_designed_set_keeps_the_box_and_a_game_refuses_it():
    box = ps.Puzzle(THREE, "3x2x2", openings={"top": "##./##."})
    [design, *_] = ps.design_sets([box], count=4, sets=1)
    assert design.puzzles[0].openings == box.openings
    assert ps.verify(design.puzzles[0], turns=True).ok
    with pytest.raises(ps.InputError, match="no `openings`"):
        Blocking(box)


@pytest.mark.parametrize("ending", [".toml", ".json"])
def test_openings_are_saved(tmp_path, ending):
    for openings in WINDOW.openings, {}, {"left": "all", "bottom": "#"}:
        puzzle = WINDOW.replace(openings=openings)
        ps.save(puzzle, path := tmp_path / f"box{ending}")
        assert ps.load(path) == puzzle
    assert ps.load(SAMPLES / "box-v2.toml") == WINDOW.replace(name="window")


def test_any_form_of_shape_names_an_opening():
    forms = ["##./...", ".../...//##./...", [[0, 1, 1], [1, 1, 1]], [(1, 1, 1), (0, 1, 1)]]
    read = {ps.Puzzle(THREE, "3x2x2", openings={"Top": each}).openings for each in forms}
    assert read == {(("top", ((0, 1, 1), (1, 1, 1))),)}


@pytest.mark.parametrize(
    ("openings", "message"),
    [
        ("top", "expected a table such as {top = [[0, 0, 1]], front = \"all\"}, not 'top'"),
        ({"tpo": "all"}, "unknown side 'tpo'; did you mean 'top'?"),
        ({"top": [[0, 0, 5]]}, "top: cell [0, 0, 5] is not in the target"),
        (
            {"right": [[0, 0, 0]]},
            "right: cell [0, 0, 0] has no wall on that side, since the target goes on at [1, 0, 0]",
        ),
        ({"top": 3}, "top: a shape is a drawing, a box or a list of cells, not 3"),
    ],
)
def test_bad_openings_are_named(openings, message):
    with pytest.raises(ps.InputError) as refusal:
        ps.Puzzle(THREE, "3x2x2", openings=openings)
    assert str(refusal.value) == f"openings: {message}"


@pytest.mark.parametrize(
    "openings", [{"top": "all"}, {"left": "all", "top": "#"}, {"front": "all", "back": "all"}]
)
def test_burrtools_gets_a_box_whose_thickness_makes_no_difference(tmp_path, openings):
    puzzle = ps.Puzzle(THREE, "3x2x2", openings=openings)
    ps.save(ps.solve(puzzle, buildable=True), path := tmp_path / "box.xmpuzzle")
    shelled = ps.load(path)
    assert [piece.name for piece in shelled.pieces] == [*THREE, "box"]
    for rule in {}, {"raw": True}, {"buildable": True}:
        assert ps.count(shelled, **rule) == ps.count(puzzle, **rule)
    assert ps.check(path)


@pytest.mark.parametrize("ending", [".xmpuzzle", ".txt"])
def test_a_file_that_would_change_the_box_is_refused(tmp_path, ending):
    with pytest.raises(ps.InputError, match="openings"):
        ps.save(ps.Puzzle("soma", "3x3x3", openings={"top": "##/##"}), tmp_path / f"box{ending}")
    assert not list(tmp_path.iterdir())


def test_the_terminal_and_pictures_show_the_openings(cli, tmp_path):
    for command in "show", "solve":
        out = cli(command, SAMPLES / "box-v2.toml").out
        assert "The front of the box is open at [0, 0, 1]." in out
    for thing in WINDOW, ps.solve(WINDOW), ps.challenges(WINDOW, 1)[0]:
        ps.save(thing, path := tmp_path / "box.svg")
        assert path.read_text().count('fill="#39424e"') == 6  # the open faces of the top


def test_walls_lie_between_the_target_and_all_else():
    puzzle = ps.Puzzle(THREE, "###/#.#/###", openings={"top": "all", "bottom": "all"})
    assert puzzle.walls == {beside(a, b) for a, b in walls_of(puzzle)}
    assert len(puzzle.walls) == 12 + 4
