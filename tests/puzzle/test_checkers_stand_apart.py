"""A fault in the search cannot fool `check`, since the checkers have twins of what they need."""

import random
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import polysolve as ps
from polysolve.checkers.moves import groups_allow
from polysolve.checkers.positions import Positions, cube_on_position, expected_note
from polysolve.checkers.sums import can_weigh
from polysolve.disassembly.groups import may_stay_together
from polysolve.model.positions import every_position
from polysolve.model.single import empty_cell_note, mover
from polysolve.model.weighing import can_add_up
from polysolve.solving.proofs.weigher import refuted
from tests import brute
from tests.disassembly import plain

SAMPLES = Path(__file__).parents[1] / "samples"
DOMINOES = ps.Puzzle({"D": {"shape": "##", "count": "any"}}, "2x2")
ROW = ps.Puzzle({"A": "#", "B": {"shape": "##", "count": 2}}, "5x1")


@pytest.fixture
def plant(monkeypatch):
    """Replace a function in every module that has imported it, for the rest of the test."""
    ps.verify(ROW), ps.solve("soma", buildable=True)  # so that no module imports the fault later

    def replace(real, faulty):
        for name, module in list(sys.modules.items()):
            if name.startswith("polysolve.") and vars(module).get(real.__name__) is real:
                monkeypatch.setattr(module, real.__name__, faulty)

    return replace


def unchecked(checker, make):
    """Make a result that the search's own call of a checker would have stopped."""
    with pytest.raises(ps.WrongAnswer):
        make()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checker, lambda *_: None)
        return make()


def first_fault(result):
    return ps.check(result).faults[0]["reason"]


@pytest.mark.usefixtures("general_way")
def test_a_fault_in_the_sums_is_caught(plant):
    plant(can_add_up, lambda *_: False)
    verdict = unchecked("polysolve.checkers.proofs.ProofChecker.check", lambda: ps.decide(DOMINOES))
    assert verdict.status == "unsolvable" and "the proof fails" in first_fault(verdict)


def test_a_fault_in_the_sums_cannot_change_what_takes_a_position(plant):
    puzzle = ps.Puzzle({"A": {"shape": "#", "count": [1, 2]}, "B": "###"}, "5x1")
    plant(can_add_up, lambda choices, total, _: total == 4)
    report = ps.verify(puzzle)
    assert report.note and "its moving is None" in first_fault(report)


@pytest.mark.usefixtures("general_way")
def test_a_fault_in_the_positions_is_caught(plant):
    def every_other(puzzle):
        sites, rows = every_position(puzzle)
        return sites[::2], rows[: len(sites[::2])]

    plant(every_position, every_other)
    report = ps.verify(ROW)
    assert report.ok and first_fault(report) == "this position is missing"


def test_a_fault_in_the_groups_is_caught(plant):
    shut = plain.shut_in({"A": "#"}, (1, 1, 1))
    pieces = [ps.Piece(each.name, each.shape, group=n) for n, each in enumerate(shut.pieces, 1)]
    plant(may_stay_together, lambda _: True)
    verdict = unchecked(
        "polysolve.disassembly.shortest.check_disassembly",
        lambda: ps.decide(shut.replace(pieces=pieces), buildable=True),
    )
    assert verdict and "which no group allows" in first_fault(verdict)


@pytest.mark.usefixtures("general_way")
def test_a_fault_in_the_weigher_is_caught(plant):
    plant(refuted, lambda _weigher, _rows, _modulus, positions: np.zeros(len(positions), np.int64))
    report = ps.verify("2x30")  # whose 12 unsolvable positions truly have no proof
    assert any(each.proof for each in report.positions) and "the proof fails" in first_fault(report)


def test_checking_certificates_loads_no_compiler_and_no_engine():
    script = (
        "import sys, polysolve as ps; assert ps.check(sys.argv[1]).certificates; "
        "print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, SAMPLES / "certified-v1.json"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "polysolve.checkers.replay" in loaded
    assert not [name for name in loaded if name.startswith(("numba", "polysolve.cover.engines"))]


@pytest.mark.parametrize("seed", range(200))
def test_the_sums_are_those_of_brute_force(seed):
    rng = random.Random(seed)
    choices, sums = [], {0}
    for _ in range(rng.randint(0, 3)):
        weights = set(rng.sample(range(-4, 8), rng.choice([0, 1, 1, 2, 2, 3, 4])))
        least = rng.randint(0, 6)
        most = least + rng.randint(0, 7)
        choices.append((weights, least, most))
        for copy in range(most):
            more = set(map(sum, product(sums, weights)))
            sums = more if copy < least else sums | more
    for total, modulus in product(range(-30, 60), [None, rng.randint(1, 20)]):
        expected = total % modulus in {s % modulus for s in sums} if modulus else total in sums
        assert can_weigh(choices, total, modulus) == expected == can_add_up(choices, total, modulus)


@pytest.mark.parametrize("seed", range(60))
def test_the_positions_are_those_of_brute_force(seed):
    puzzle, expected = brute.random_promise(seed)
    positions = Positions(puzzle)
    listed = list(map(frozenset, positions))
    assert len(listed) == len(positions) == len(expected) and set(listed) == set(expected)
    for cells in product(puzzle.target.cells, repeat=len(listed[0])):
        assert (cells in positions) == (frozenset(cells) in expected)


def test_millions_of_positions_are_not_stored():
    positions = Positions(ps.Puzzle([ps.Piece("D", "##", "any")], "66x66", open=2))
    assert len(positions) == 9_485_190 and next(iter(positions)) in positions


def test_the_same_cube_takes_a_position():
    cubes = []
    for seed in range(300):
        puzzle = brute.random_puzzle(seed)
        try:
            cube = mover(puzzle)
        except ps.InputError:
            with pytest.raises(ps.InputError, match="wrong volume"):
                cube_on_position(puzzle)
        else:
            assert (cube_on_position(puzzle), expected_note(puzzle)) == (
                cube,
                empty_cell_note(puzzle),
            )
            cubes.append(cube)
    assert any(cubes) and not all(cubes)


def test_the_same_pieces_may_stay_together():
    rng, answers = random.Random(0), []
    for _ in range(1000):
        shares = [{group: rng.randint(0, 3) for group in (1, 2, 3)} for _ in range(4)]
        pieces = [ps.Piece(name, "#", 9, group=rng.choice([0, 1, 2, *shares])) for name in "ABC"]
        parts = [rng.choices(pieces, k=rng.randint(2, 3)) for _ in range(rng.randint(0, 4))]
        answers.append(groups_allow(parts))
        assert answers[-1] == may_stay_together(parts)
    assert 300 < sum(answers) < 700
