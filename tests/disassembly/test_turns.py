"""Moves that turn: what the search finds, and what the checker makes of a path."""

import json
import random
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

import polysolve as ps
from benchmarks.turning import CUBES, cube_of
from polysolve.checkers.moves import check_disassembly
from polysolve.geometry.transforms import SYMMETRIES
from tests.disassembly import plain
from tests.disassembly.plain_box import boxed
from tests.disassembly.sampling import collides, has_a_collision
from tests.render.examples import lettered, packing

SAMPLES = Path(__file__).parents[1] / "samples"
TWIST = cube_of(CUBES["3x3x3 in 3"])
IN_A_BOX = cube_of("BCC/BCC/ACC//BCB/BBB/AAA").replace(
    openings={"top": "###/###/...", "front": "...//##."}
)
UNTRIED = (
    "tilts, slides of part of a cell, and turns of over 3 pieces or with a wide drift were not"
)


@pytest.fixture
def twist(tmp_path):
    ps.save(TWIST, path := tmp_path / "twist.toml")
    return path


@pytest.mark.parametrize("puzzle", [*map(cube_of, CUBES.values()), IN_A_BOX])
def test_what_no_slides_take_apart_comes_apart_by_clear_turns(puzzle):
    assert ps.decide(puzzle, buildable=True).status == "unsolvable"
    assert ps.decide(puzzle, turns=False).status == "unknown"
    solution = ps.solve(puzzle)
    moves = solution.disassembly
    assert moves.turns
    assert 0 < moves.play <= 0.1
    assert not has_a_collision(solution, moves)
    assert ps.check(solution)


def test_in_random_boxes_turns_are_clear_and_never_lengthen_a_level():
    turned = 0
    for solution in map(boxed, range(150)):
        slides, both = ps.disassemble(solution), ps.disassemble(solution, turns=True, play=0.2)
        assert not slides or both.level[0] <= slides.level[0]
        if both and both.turns:
            turned += 1
            assert not has_a_collision(solution, both)
    assert turned > 10


def test_among_scattered_cubes_turns_are_clear_and_never_lengthen_a_level():
    turned = 0
    for solution in map(plain.scattered, range(120)):
        slides, both = ps.disassemble(solution), ps.disassemble(solution, turns=True)
        assert not slides or both.level[0] <= slides.level[0]
        if both and both.turns:
            turned += 1
            assert not has_a_collision(solution, both)
    assert turned > 3


def fault_of(solution, turn, play):
    """Return what the checker has against a first move, or None."""
    with pytest.raises(ps.WrongAnswer) as refusal:
        check_disassembly(solution, ps.Disassembly((turn,), play))
    return str(refusal.value) if str(refusal.value).startswith("move 1") else None


def random_turn(chance):
    """Return a few cubes among a few more, and a turn of them along a bent path."""
    cells = chance.sample(sorted(product(range(4), repeat=3)), chance.randint(4, 9))
    moving, staying = cells[:2], cells[2:]
    axis, sign, sense = chance.randrange(3), chance.choice([1, -1]), chance.choice([1, -1])
    corner = chance.choice([0, 0.5])
    pivot = tuple(chance.randrange(4) + corner for _ in range(3))
    path = [(0, 0, 0, 0), (90 * sense, 0, 0, 0)]
    for degrees in sorted(chance.sample(range(-10, 100), chance.randrange(3))):
        path.insert(-1, (degrees * sense, *(chance.gauss(0, 0.3) * (i != axis) for i in range(3))))
    way = tuple(sign * (i == axis) for i in range(3))
    return moving, staying, ps.Turn((0,), ("A",), way, pivot, tuple(path))


def test_the_checker_accepts_a_path_just_if_close_samples_find_it_clear():
    chance, verdicts = random.Random(1), []
    for _ in range(600):
        (moving, staying, turn), play = random_turn(chance), chance.choice([0.02, 0.1, 0.3])
        fault = fault_of(packing({"A": moving, "B": staying}), turn, play)
        # What is refused must collide once the cubes are a little larger than samples can miss.
        assert collides(turn, play - 0.02 * bool(fault), [moving], staying) == bool(fault)
        verdicts.append(fault is None)
    assert 100 < sum(verdicts) < 500


@pytest.mark.parametrize("puzzle", [TWIST, cube_of(CUBES["4x4x4 in 6"]), IN_A_BOX])
def test_a_path_that_is_bent_into_a_collision_is_refused(puzzle):
    chance, solution, refused = random.Random(2), ps.solve(puzzle), 0
    moves = solution.disassembly
    [turn] = moves.turns
    for _ in range(25):
        path, number = list(turn.path), chance.randrange(1, len(turn.path) - 1)
        bend = [chance.gauss(0, 0.08) * (not along) for along in turn.axis]
        path[number] = path[number][0], *map(sum, zip(path[number][1:], bend, strict=True))
        steps = [replace(turn, path=tuple(path)) if each is turn else each for each in moves.steps]
        bent = replace(moves, steps=tuple(steps))
        if has_a_collision(solution, bent):
            refused += 1
            [fault] = ps.check(replace(solution, disassembly=bent)).faults
            assert "would meet" in fault["reason"]
    assert refused > 5


def test_a_collision_between_two_clear_poses_is_found():
    solution = packing({"A": [(5, 0, 0)], "B": [(4, 3, 0)]})
    turn = ps.Turn((0,), ("A",), (0, 0, 1), (0, 0, 0), ((0, 0, 0, 0), (90, 0, 0, 0)))
    assert "piece 'A' would meet piece 'B' near 2" in fault_of(solution, turn, 0.1)
    assert fault_of(solution, replace(turn, axis=(0, 0, -1)), 0.1) is None


@pytest.mark.parametrize(("play", "is_found"), [(0.17, False), (0.18, True)])
def test_a_cube_spins_between_two_walls_only_if_its_diagonal_fits(play, is_found):
    """That takes a play of 3 - 2√2 = 0.1716 between cubes. The arm then lies over the window."""
    block = set(product(range(-2, 3), range(-2, 3), range(-1, 3)))
    room = {(x, y, 1) for x, y in product(range(-1, 2), repeat=2)}
    key = [(0, 0, 0), (0, 0, 1), (1, 0, 1)]
    block -= {*room, *key, (0, 0, 2), (0, 1, 2)}
    moves = ps.disassemble(packing({"key": key, "block": sorted(block)}), turns=True, play=play)
    assert bool(moves) == is_found
    if moves:
        assert (moves.level, moves.play) == ([2], 0.173)
        assert str(moves) == (
            " 1. turn key a quarter turn anticlockwise, seen from above, about x = 0, y = 0\n"
            " 2. take out key upward (+z)"
        )


def test_an_assembly_has_one_level_however_it_lies():
    solution = lettered(CUBES["4x4x4 in 4"])
    found = set()
    for turn in SYMMETRIES[::5]:
        image = packing({each.piece: [*map(turn, each.cells)] for each in solution})
        moves = ps.disassemble(image, turns=True)
        found.add((*moves.level, moves.play))
    assert len(found) == 1


def test_slides_are_kept_by_default_and_turns_give_the_least_level():
    [design] = ps.cut("4x4x4", 4, holes=1, goal="level", rounds=2, threads=1)
    assert not ps.solve(design.puzzle).disassembly.turns
    assert ps.solve(design.puzzle, turns=True).disassembly.level == design.shortcut.level
    assert design.shortcut.level[0] < design.level[0]


def test_finding_no_way_is_unknown_and_says_what_was_not_tried(cli, twist):
    for flags in [], ["--turns"], ["--turns", "--buildable"], ["--turns", "--hardest"]:
        run = cli("solve", twist, "--play", 0.02, "--json", *flags)
        assert (run.status, run.json["status"], run.json["comes_apart"]) == (3, "unknown", False)
        assert f"at a play of 0.02; {UNTRIED} tried" in run.json["reason"]
    count = cli("count", twist, "--turns", "--play", 0.02, "--json").json
    assert (count["count"], count["assemblies"], count["play"]) == (0, 1, 0.02)
    assert "status" not in count
    assert UNTRIED in count["untried"]
    assert UNTRIED in " ".join(cli("count", twist, "--turns", "--play", 0.02).out.split())
    with pytest.raises(ps.LimitReached, match=UNTRIED):
        ps.solve(TWIST, turns=True, play=0.02)
    with pytest.raises(ps.LimitReached, match=UNTRIED):
        ps.challenges(TWIST, 1, turns=True, play=0.02)


def test_every_function_takes_turns():
    assert ps.count(TWIST, turns=True) == len(list(ps.solutions(TWIST, turns=True))) == 1
    assert ps.is_unique(TWIST, turns=True)
    assert ps.sample(TWIST, turns=True)[0].disassembly.turns
    assert ps.challenges(TWIST, 1)[0].solution.disassembly.turns
    assert ps.solve(TWIST, turns=True, hardest=True).disassembly.turns
    assert ps.hint(TWIST).comes_apart
    assert ps.pack(TWIST).comes_apart


def test_a_count_with_turns_is_that_of_the_assemblies_one_by_one(tmp_path):
    pieces = {"V": {"shape": "##/#.", "count": 2}, "D": "##"}
    puzzle = ps.Puzzle(pieces, "###/###//##?/???", openings={"top": ".#./##.", "front": "...//.#."})
    raw = list(ps.solutions(puzzle, raw=True))
    free = sum(bool(ps.disassemble(each, turns=True, play=0.2)) for each in raw)
    assert ps.count(puzzle, buildable=True, raw=True) < free
    path = tmp_path / "count.sqlite"
    for more in {"threads": 1}, {"threads": 2}, {"checkpoint": path}, {"checkpoint": path}:
        assert ps.count(puzzle, turns=True, play=0.2, raw=True, **more) == free
    for other in {"buildable": True}, {"turns": True}:
        with pytest.raises(ps.InputError, match="convention"):
            ps.count(puzzle, raw=True, checkpoint=path, **other)


def test_a_report_keeps_its_turns_in_a_file_and_in_a_checkpoint(tmp_path):
    promise = TWIST.replace(target="3x3x3", open=[[(1, 1, 1)]])
    for rule in {}, {"turns": True}:
        runs = [[*ps.verify_many([promise], checkpoint=tmp_path / "c", **rule)] for _ in range(2)]
        [first], [again] = runs
        moves = first.positions[0].solution.disassembly
        ps.save(again, path := tmp_path / "report.json")
        assert moves.turns
        assert first.seconds == again.seconds
        assert ps.load(path).positions[0].solution.disassembly == moves
        assert ps.check(path)
    [tight] = ps.verify_many([promise], checkpoint=tmp_path / "c", turns=True, play=0.02)
    assert tight.status == "unknown"
    assert ps.check(tight, strict=False)


def test_time_and_memory_are_limited():
    """Beside a rod as large as itself, a cage is not seen to trap its many loose pieces."""
    cage = sorted(ps.Polycube("6x6x5").cells - set(product(range(1, 5), range(1, 5), range(1, 4))))
    loose = {f"p{y}{z}": [(1, y, z), (2, y, z)] for y, z in product((1, 2, 3), (1, 2))}
    solution = packing({"cage": cage, "rod": [(x, 0, 9) for x in range(len(cage))], **loose})
    with pytest.raises(ps.LimitReached, match="1 MB of memory"):
        ps.disassemble(solution, turns=True, memory=1)
    began = time.monotonic()
    with pytest.raises(ps.LimitReached, match="time limit"):
        ps.disassemble(solution, turns=True, time_limit=0.3)
    assert time.monotonic() - began < 20  # it would take hours


def test_a_large_assembly_is_unknown_and_says_why():
    verdict = ps.decide(plain.shut_in({"o": "19x19x19"}, (19, 19, 19)))
    assert verdict.reason.endswith("and turns are tried among at most 2,000")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"play": 0.6}, "the play is a share of a cell from 0 to 0.5, not 0.6"),
        ({"play": float("nan")}, "the play is a share of a cell from 0 to 0.5, not nan"),
        (
            {"turns": True, "buildable": False},
            "turns take a solution apart; drop `buildable=False`",
        ),
        ({"play": 0.2, "buildable": True}, "`play=` is for turns, and none would be tried; add"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ps.InputError) as refusal:
        ps.solve(TWIST, **options)
    assert str(refusal.value).startswith(message)


def test_the_terminal_tells_a_turn_both_ways(cli, twist):
    out = " ".join(cli("solve", twist).out.split())
    assert "of which 1 is a turn that needs a play of 0.094." in out
    assert out.count("a quarter turn clockwise, seen from") == 1
    assert out.count("a quarter turn anticlockwise, seen from") == 1


def saved_turn():
    document = json.loads((SAMPLES / "turned-v2.json").read_text())
    document.pop("build_order")
    [turn] = (step for step in document["steps"] if "path" in step)
    turn.pop("text")
    return document, turn


def test_the_sample_with_a_turn_passes(cli, check):
    assert cli("check", SAMPLES / "turned-v2.json").status == 0
    assert check(saved_turn()[0]).status == 0
    document = json.loads((SAMPLES / "turned-v2.json").read_text())
    assert check({**document, "steps": None, "level": None}).status == 0  # the build order alone


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda result, turn: result.update(play=0.05), "would meet piece"),
        (lambda result, turn: result.pop("play"), "would meet piece"),
        (lambda result, turn: result.update(play=0.9), "the play must be from 0 to 0.5"),
        (lambda result, turn: turn["path"].pop(), "must go from all zeros to 90 or -90 degrees"),
        (lambda result, turn: turn["path"].pop(0), "must begin with all zeros"),
        (lambda result, turn: turn["path"].insert(1, [1, 0.1, 0.1, 0.1]), "but not along it"),
        (lambda result, turn: turn["path"].insert(1, [1e9, 0, 0, 0]), "within 360 degrees"),
        (lambda result, turn: turn["path"].insert(1, [1, 0]), "a list of poses"),
        (lambda result, turn: turn.update(pivot=[0.2, 0.2, 0.2]), "it must end on the grid"),
        (lambda result, turn: turn.update(axis=[1, 1, 0]), "along one axis"),
        (lambda result, turn: turn.pop("pivot"), "the key 'pivot' is missing"),
        (lambda result, turn: turn.update(text="turn it"), "against its move"),
    ],
)
def test_check_refuses_a_saved_turn_that_was_changed(check, change, reason):
    document, turn = saved_turn()
    change(document, turn)
    run = check(document)
    assert run.status == 1
    assert reason in run.json["faults"][0]["reason"]


def test_burrtools_gets_the_assembly_without_its_turns(tmp_path, caplog):
    ps.save(ps.solve(TWIST), path := tmp_path / "twist.xmpuzzle")
    assert "has turns, which BurrTools lacks" in caplog.text
    assert (ps.check(path).solutions, ps.check(path).disassemblies) == (1, 0)
