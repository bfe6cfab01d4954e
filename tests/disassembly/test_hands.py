"""By default, a solution is one that hands can build."""

import random
from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import trimesh

import polysolve as ps
from tests import brute
from tests.disassembly import plain
from tests.render.examples import SCREW, packing, rings

FITS = "the pieces fit, but no way was found to take them apart"
SEALED = plain.shut_in({"A": "#"}, (1, 1, 1)).replace(open=[[(1, 1, 1)]], moving="A")


@pytest.fixture
def saved(tmp_path):
    def save(puzzle):
        ps.save(puzzle, path := tmp_path / "puzzle.toml")
        return path

    return save


@cache
def burrow(seed):
    """Make a block with a winding passage and a sealed pocket, for a bead and perhaps a bar."""
    chance = random.Random(seed)
    inside = set(product(range(1, 5), [1], range(1, 6)))
    passage = [(chance.randint(1, 4), 1, 6)]
    for _ in range(40):
        step = chance.choice([(1, 0, 0), (-1, 0, 0), (0, 0, -1), (0, 0, 1)])
        [cell] = plain.moved([passage[-1]], step, 1)
        beside = {near for way in plain.DIRECTIONS for near in plain.moved([cell], way, 1)}
        if cell in inside and cell not in passage and len(beside & {*passage}) == 1:
            passage.append(cell)
    hollow = sorted({*passage, *chance.sample(sorted(inside), 3)})
    box = set(product(range(6), range(3), range(7)))
    block = sorted(box.difference(hollow))
    pieces = {"A": "#", "block": block} | ({"bar": "##"} if seed % 2 else {})
    placed = [{"piece": "block", "cells": block}]
    return ps.Puzzle(pieces, ps.Target(sorted(box), optional=hollow), placed=placed)


def as_solution(puzzle, assembly):
    placements = (
        ps.Placement(name, tuple(sorted(c for c, _ in cubes))) for name, cubes in assembly
    )
    return ps.Solution(puzzle, tuple(sorted(placements)))


def test_every_rule_agrees_with_a_plain_search_where_some_assemblies_are_locked(check, cli, saved):
    levels, mixed = Counter(), 0
    for seed in range(14):
        puzzle, free = burrow(seed), {}
        for assembly in brute.puzzle_solutions(puzzle):
            solution = as_solution(puzzle, assembly)
            free[solution] = plain.is_buildable(solution)
        mixed += len(set(free.values())) == 2
        assert ps.count(puzzle, raw=True, buildable=True) == sum(free.values())
        hands, strict, loose = (ps.verify(puzzle, buildable=b) for b in (None, True, False))
        for position in hands.positions:
            here = [ok for each, ok in free.items() if each["A"].cells == position.cells]
            expected = "solvable" if any(here) else "unknown" if here else "unsolvable"
            alone = ps.decide(puzzle, at=position.cell, seed=seed)
            assert position.status == alone.status == expected
            assert bool(strict[position.cell]) == any(here)
            assert bool(loose[position.cell]) == bool(here)
            for verdict in (position, alone) if here else ():
                assert free[verdict.solution] == verdict.comes_apart == any(here)
            if position and (moves := position.solution.disassembly):
                bodies = plain.bodies_of(position.solution, range(len(position.solution)))
                assert moves.level[0] == plain.first_separation(bodies)[0]
                assert max(map(len, plain.replay(position.solution, moves))) == 1
                levels[moves.level[0]] += 1
        assert not ps.check(hands).faults
    assert mixed >= 8 and sum(n for level, n in levels.items() if level > 3) >= 10


def test_a_plain_packing_is_told_from_any_other_in_one_and_in_many():
    kinds = Counter()
    for seed in range(120):
        chance = random.Random(seed)
        cells = chance.sample(list(product(range(3), range(3), range(4))), chance.randint(12, 26))
        assembly = packing({f"p{i}": cells[1 + i :: 4] for i in range(4)} | {"A": cells[:1]})
        puzzle = assembly.puzzle.replace(placed=assembly.placements[:4])
        found = ps.disassemble(assembly)
        kind = "locked" if found is None else "plain" if max(found.level) == 1 else "moves"
        kinds[kind] += 1
        for verdict in (ps.decide(puzzle), *ps.verify(puzzle).positions):
            assert verdict.comes_apart == (kind != "locked") == plain.is_buildable(assembly)
            assert (verdict.solution.disassembly is not None) == (kind == "moves")
    assert min(kinds[kind] for kind in ("locked", "plain", "moves")) >= 3


def test_the_built_in_solids_come_apart_with_no_moves_to_tell():
    for shape in ("3x4x5", "2x5x6", "pyramid"):
        for position in ps.verify(shape).positions:
            assert position.comes_apart and position.solution.disassembly is None


@pytest.mark.parametrize("command", ["verify", "solve"])
@pytest.mark.parametrize(
    ("flags", "status"),
    [([], 3), (["--certify"], 3), (["--buildable"], 1), (["--no-buildable"], 0)],
)
def test_a_sealed_cube_is_no_solution(cli, saved, command, flags, status):
    run = cli(command, saved(SEALED), *flags)
    assert run.status == status
    assert (FITS in run.out, "box A   box" in run.out) == (status == 3, status != 1)


def test_a_locked_assembly_is_shown_confirmed_checked_and_kept(cli, saved, tmp_path):
    command = "verify", saved(SEALED), "--confirm", "--checkpoint", tmp_path / "work.db"
    path = tmp_path / "r.json"
    for _ in range(2):
        assert cli(*command, "-o", path).status == 3
        [position] = ps.load(path).positions
        assert (position.status, position.confirmed, len(position.solution)) == ("unknown", True, 2)
        audit = ps.check(path)
        assert (audit.solutions, audit.faults, len(audit.unknown)) == (1, [], 1)


def test_a_checkpoint_of_the_fit_alone_proves_nothing_for_hands(tmp_path):
    def run(**rule):
        return list(ps.verify_many([SEALED, "3x4x5"], checkpoint=tmp_path / "work.db", **rule))

    fit, hands = run(buildable=False), run()
    assert [each.status for each in fit + hands] == ["solvable"] * 2 + ["unknown", "solvable"]
    assert hands[1].seconds == fit[1].seconds and hands[1].positions[0].comes_apart
    assert all(run(buildable=False))


@pytest.mark.parametrize("command", ["solve", "verify"])
def test_a_locked_assembly_cannot_be_passed_off_as_loose(cli, check, saved, command):
    result = cli(command, saved(SEALED), "--no-buildable", "--json").json
    verdict = result["shapes"][0]["positions"][0] if command == "verify" else result
    assert check(result).status == 0
    for claim in (True, False):
        verdict["comes_apart"] = claim
        assert check(result).status == 1


def test_solve_returns_a_locked_assembly_with_a_warning(caplog):
    assembly = ps.solve(SEALED)
    assert len(assembly) == 2 and assembly.disassembly is None and FITS in caplog.text


@pytest.mark.parametrize("ending", [".svg", ".html"])
def test_its_picture_says_so(cli, saved, tmp_path, ending):
    for command in ("solve", "verify"):
        assert cli(command, saved(SEALED), "-o", path := tmp_path / f"a{ending}").status == 3
        assert "no way was found" in path.read_text()


def test_solve_passes_over_locked_assemblies():
    puzzle = burrow(1)
    assert 0 < ps.count(puzzle, buildable=True) < ps.count(puzzle)
    assert all(plain.is_buildable(ps.solve(puzzle, seed=seed)) for seed in range(8))


def test_with_no_time_limit_the_search_for_a_better_one_ends(monkeypatch):
    monkeypatch.setattr("polysolve.solving.hands.PATIENCE_SECONDS", -60)  # so it has run out
    puzzle = plain.shut_in({"A": "#", "D": {"shape": "##", "count": 22}}, (3, 3, 5))
    for verdict in (ps.decide(puzzle), ps.verify(puzzle, at="1,1,1").positions[0]):
        assert (verdict.status, len(verdict.solution)) == ("unknown", 24)
        assert verdict.reason.startswith(f"{FITS}: the search ended after")


@pytest.mark.parametrize(("cubes", "status"), [(61, "unknown"), (62, "solvable")])
def test_more_than_63_pieces_are_a_tiling(cubes, status):
    linked = packing(rings())
    floor = [(x, 0, 5) for x in range(cubes)]
    pieces = [*linked.puzzle.pieces, ps.Piece("A", "#", cubes)]
    puzzle = ps.Puzzle(pieces, [*linked.puzzle.target.cells, *floor], placed=linked.placements)
    assert ps.decide(puzzle).status == ps.verify(puzzle).status == status


def test_the_hardest_solution_has_to_be_buildable(cli):
    run = cli("solve", "soma", "--hardest", "--no-buildable")
    assert run.status == 2 and "drop --no-buildable" in run.err


def test_a_solid_has_assemblies_and_a_flat_target_solutions(cli):
    for flags in ([], ["--estimate"]):
        assert " assemblies (" in cli("count", "soma", *flags).out
    assert "2,339 solutions" in cli("count", "pentominoes").out


def test_pack_says_whether_its_packing_comes_apart(cli):
    packings = ps.pack("soma"), ps.pack(packing(rings()).puzzle), ps.pack("pentominoes")
    assert [each.comes_apart for each in packings] == [True, False, None]
    assert packings[0].summary.endswith("; it comes apart")
    assert packings[1].summary.endswith("; no way was found to take it apart")
    assert not any(ps.check(each).faults for each in packings)


def test_challenges_have_answers_that_can_be_built():
    pieces = {"A": "#", "B": "##", "L": "##/#.", "V": "##/#.", "I": "###"}
    puzzle = plain.shut_in(pieces, (3, 2, 2), window=[(1, 1, 3), (2, 1, 3), (3, 1, 3)])
    assert not all(ps.disassemble(c.solution) for c in ps.challenges(puzzle, 6, buildable=False))
    made = ps.challenges(puzzle, 6)
    assert len(made) == 6 and all(ps.disassemble(each.solution) for each in made)
    assert not ps.check(made).faults


def test_no_challenge_is_made_of_a_locked_puzzle(cli, saved):
    path = saved(plain.shut_in({"A": "#", "B": "##"}, (3, 1, 1)))
    runs = [cli("challenges", path, "--number", 1, *f) for f in ([], ["--buildable"])]
    assert [(run.status, run.out) for run in runs] == [(3, ""), (1, "")] and FITS in runs[0].err


def test_a_booklet_says_which_cells_stay_empty_and_how_to_build(tmp_path):
    maze = plain.labyrinth(1)
    ps.save(ps.challenges(ps.Puzzle({"L": "##/#."}, "#?/##"), 1), path := tmp_path / "a.html")
    assert "1 cell will stay empty" in (text := path.read_text())
    assert "fill the white cells" not in text
    cells = [cell for placement in maze for cell in placement.cells]
    ps.save(ps.challenges(ps.Puzzle(maze.puzzle.pieces, cells), 1), path)
    assert "<li>slide runner" in path.read_text()


def test_a_designed_set_comes_apart():
    designs = ps.design_sets("3x3x2", count=4, sizes=[1, 5, 6, 6], sets=1, seed=1)
    assert all(position.comes_apart for position in ps.verify(designs[0].puzzles[0]).positions)


def printed(puzzle, folder):
    ps.save(puzzle, path := folder / "pieces.stl", cube_size=1, clearance=0)
    return trimesh.load(path)


def test_as_many_copies_are_printed_as_a_solution_needs(tmp_path):
    dominoes = ps.Puzzle({"D": {"shape": "##", "count": "any"}}, "4x4")
    assert printed(dominoes, tmp_path).volume == pytest.approx(16)


def test_the_mirror_twin_is_printed_where_a_solution_needs_it(tmp_path):
    twin = SCREW.mirrored()
    mesh = printed(ps.Puzzle({"screw": SCREW}, twin, moves="mirror"), tmp_path)
    inside = np.floor(mesh.triangles_center - mesh.face_normals / 2).astype(int)
    assert ps.Polycube(np.unique(inside, axis=0).tolist()).canonical() == twin.canonical()


@pytest.mark.parametrize("command", ["solve", "show"])
def test_pieces_that_cannot_be_put_together_are_not_printed(cli, saved, tmp_path, command):
    run = cli(command, saved(SEALED), "-o", path := tmp_path / "a.stl")
    assert (run.status, path.exists(), "--no-buildable" in run.err) == (3, False, True)
    assert cli("solve", saved(SEALED), "--no-buildable", "-o", path).status == 0 and path.exists()


def test_groups_outlast_packing_and_challenges():
    linked = packing(rings())
    pieces = [ps.Piece(each.name, each.shape, group=1) for each in linked.puzzle.pieces]
    puzzle = ps.Puzzle([*pieces, ps.Piece("A", "#")], [*linked.puzzle.target.cells, (9, 0, 0)])
    assert ps.disassemble(ps.pack(puzzle).solution).level == [1]
    puzzle = ps.Puzzle({"A": {"shape": "#", "group": 2}, "B": {"shape": "##", "group": 2}}, "3x1")
    assert {piece.group for piece in ps.challenges(puzzle, 1)[0].to_place} == {2}


def test_buildable_solutions_and_assemblies_are_counted_under_one_symmetry(cli, saved):
    pieces = {"left": SCREW, "right": {"shape": SCREW.mirrored(), "group": 1}}
    pieces |= {"D": {"shape": "##", "count": 2}}
    result = cli("count", saved(ps.Puzzle(pieces, "2x2x3")), "--buildable", "--json").json
    assert result["count"] == result["assemblies"] > 0


def test_an_assembly_has_one_level_however_it_lies():
    varied = 0
    for seed in range(60):
        assembly = plain.scattered(seed)
        if (found := ps.disassemble(assembly)) and max(found.level) > 1:
            varied += 1
            for turn in brute.MATRICES[::5]:
                image = packing({p.piece: (p.cells @ turn).tolist() for p in reversed(assembly)})
                assert ps.disassemble(image).level == found.level
    assert varied > 10


def test_a_level_is_written_in_burrtools_order():
    def moves(pieces, number):
        slides = [ps.Slide(pieces, (), (1, 0, 0), 1)] * (number - 1)
        return [*slides, ps.Slide(pieces, (), (1, 0, 0), None)]

    first_what_left = [*moves((0, 1), 9), *moves((0,), 1), *moves((2, 3), 2), *moves((2,), 3)]
    disassembly = ps.Disassembly((*first_what_left, *moves((4,), 4), *moves((5,), 1)))
    assert (disassembly.level, disassembly.level_text) == ([9, 2, 4, 1, 3, 1], "9.2.4.3")


def test_stored_results_still_say_what_comes_apart():
    samples = Path(__file__).parent.parent / "samples"
    report = ps.load(samples / "locked-report-v1.json")
    verdicts = [(each.status, each.comes_apart, len(each.solution)) for each in report.positions]
    assert verdicts == [("unknown", False, 2), ("solvable", True, 2)]
    maze, square = ps.load(samples / "solutions-v1.json")
    assert (maze.disassembly.level, square.disassembly) == ([2], None)
