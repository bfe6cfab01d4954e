"""Promises of small shapes, which two kernels settle and check."""

import random
from collections import Counter
from contextlib import suppress

import pytest

import polysolve as ps
from polysolve.checkers.proofs import ProofChecker
from polysolve.checkers.pulls import pulls_apart
from polysolve.checkers.solutions import Checker
from polysolve.compiled_checkers import claims
from polysolve.compiled_checkers.solutions import NO_FAULT
from polysolve.options import settings_of
from polysolve.small.promises import FOR_REPORT
from polysolve.small.workshop import coordinates_of
from polysolve.solving.verify import settler
from tests import brute
from tests.puzzle.test_compiled_checkers import accepts

FEW = {"A": "#", "B": "##", "L": "###/#..", "T": "###/.#.", "U": "#.#/###", "Y": "####/.#.."}
SETS = {
    "few": (FEW, 21),
    "a cell to spare": ("soma", 28),
    "copies": ({"A": {"shape": "#", "count": 2}, "L": {"shape": "###/#..", "count": 6}}, 26),
    "a choice": ({"A": "#", "S": {"shape": ".##/##.", "count": "any"}, "V": "##/#."}, 24),
    "60-cube": ("60-cube", 60),
}


def statuses(report):
    return [position.status for position in report.positions]


def test_every_position_agrees_with_brute_force():
    seen = Counter()
    for seed in range(300):
        puzzle = brute.plain_puzzle(seed)
        with suppress(ps.InputError):  # it makes no promise
            report = ps.verify(puzzle)
            stated = puzzle.replace(moving=None if report.note else "P0")
            for position in report.positions:
                solutions = brute.solutions_at(stated, frozenset(position.cells))
                assert position.status == ("solvable" if solutions else "unsolvable"), seed
                assert not solutions or brute.as_set(position.solution) in solutions, seed
                seen[position.status, bool(report.note)] += 1
            assert not ps.check(report).faults, seed
    assert len(seen) == 4 and min(seen.values()) > 50, seen


@pytest.mark.parametrize("flat", [True, False])
@pytest.mark.parametrize("name", SETS)
def test_ragged_shapes_get_the_verdicts_of_the_general_way(name, flat):
    (pieces, cells), seen = SETS[name], Counter()
    for shape in ps.random_shapes(cells, 25, flat=flat, ragged=True, seed=1):
        report = ps.verify(shape, pieces=pieces)
        assert statuses(report) == statuses(ps.verify(shape, pieces=pieces, engine="bitset"))
        assert not ps.check(report).faults
        seen.update(statuses(report))
    assert seen["unsolvable"] and not seen["unknown"]


@pytest.mark.parametrize(("shape", "copies"), [("###", 8), ("###/#..", 6), ("##/#.", 8)])
def test_no_proof_is_lost_that_the_general_way_finds(shape, copies):
    pieces, kinds = {"A": "#", "B": {"shape": shape, "count": copies}}, set()
    for target in ps.random_shapes(25, 60, ragged=True, seed=3):
        small, general = (ps.verify(target, pieces=pieces, engine=e) for e in ("auto", "bitset"))
        for own, other in zip(small.positions, general.positions, strict=True):
            assert own.proof or not other.proof, target.name
            kinds.add(own.proof and own.proof.kind)
    assert kinds & {"modular", "stripes"}


def test_the_main_job_needs_no_other_way(monkeypatch):
    monkeypatch.setattr("polysolve.solving.verify.verifier.general_verdicts", None)
    for name in ("6x10", "3x4x5", "heart"):
        report = ps.verify(name)
        assert report.ok and report.positions[0].comes_apart == (name == "3x4x5" or None)


def test_many_kinds_with_thousands_of_placements(monkeypatch):
    monkeypatch.setattr("polysolve.solving.verify.verifier.general_verdicts", None)
    puzzle = ps.Puzzle(["#", *["###"] * 9, *["##/#."] * 12], "4x4x4")
    assert len(puzzle.placements()) > 6_000
    assert ps.verify(puzzle).ok


def test_a_search_that_runs_out_of_steps_leaves_the_rest_to_the_general_way(monkeypatch):
    expected = statuses(ps.verify("2x30"))
    for steps in (1, 100, 1_000):
        monkeypatch.setattr(settler, "MOST_STEPS", steps)
        assert statuses(ps.verify("2x30")) == expected


def test_a_locked_assembly_is_never_solvable():
    ring = [cell for cell in ps.Polycube("3x3x3") if cell != (1, 1, 1)]
    report = ps.verify("3x3x3", pieces={"A": "#", "shell": ring})
    assert report[1, 1, 1].status == "unknown" and report[1, 1, 1].comes_apart is False
    assert ps.verify("3x3x3", pieces={"A": "#", "shell": ring}, buildable=False)[1, 1, 1]
    table = ps.verify_array([list(ps.Polycube("3x3x3"))], pieces={"A": "#", "shell": ring})
    assert (table.solvable[0], table.unknown[0]) == (0, 1)


def test_a_report_outlives_the_next_call():
    report = ps.verify("3x4x5")
    ps.verify("6x10")
    assert not ps.check(report).faults


def test_a_false_claim_never_reaches_a_report(monkeypatch):
    def swapped(*arguments):
        done = search(*arguments)
        arguments[-1].solutions[0, 0] = arguments[-1].solutions[0, 1]
        return done

    search = settler.settle_shapes
    monkeypatch.setattr(settler, "settle_shapes", swapped)
    with pytest.raises(ps.WrongAnswer, match=r"rejects the verdict at \[0, 0, 0\]"):
        ps.verify("6x10")
    with pytest.raises(ps.WrongAnswer):
        ps.verify_array([list(ps.Polycube("6x10"))])


def corrupt(found, cells, pieces, rng):
    """Change one number of the first shape's claims."""
    placements, proofs = found.summary[0]["placements"], found.summary[0]["proofs"]
    position = rng.randrange(cells)
    match rng.randrange(4):
        case 0 if placements:
            entry = rng.randrange(found.starts[0, placements])
            is_cell = found.items[0, entry] < cells
            found.items[0, entry] = position if is_cell else cells + rng.randrange(pieces)
        case 1 if proofs:
            found.bare[0, rng.randrange(proofs)] = rng.randrange(cells + pieces)
        case 2:
            found.verdicts[0, position] = rng.choice([claims.FITS, *range(5, 5 + proofs)])
        case _:
            place = rng.randrange(found.solutions.shape[2])
            found.solutions[0, position, place] = rng.randrange(-1, placements)


def plain_checkers_accept(verdicts, single):
    puzzle = verdicts.puzzle
    solutions, proofs = Checker(puzzle), ProofChecker(puzzle)
    for each in verdicts:
        if each.solution is not None:
            solutions.check_position(each.solution.placements, each.cells, single)
        elif each.proof:
            proofs.check_position(each.proof, each.cells, single)


def test_the_checker_of_claims_rejects_every_corruption_that_the_plain_ones_do():
    rng, settings, outcomes = random.Random(0), settings_of({"buildable": False}), Counter()
    for name, single in [("few", "A"), ("a cell to spare", None), ("copies", "A")]:
        pieces, cells = SETS[name]
        for shape in ps.random_shapes(cells, 12, flat=False, ragged=True):
            puzzle, shapes = ps.Puzzle(pieces, shape), coordinates_of(shape)[None]
            own = settler.settler_for(puzzle, settings)
            checker = claims.claim_checker(puzzle.pieces, puzzle.moves, single, cells)
            for _ in range(40):
                own.settle(shapes, settings, FOR_REPORT)
                own.claims.verdicts[0][own.claims.verdicts[0] == claims.COMES_APART] = claims.FITS
                corrupt(own.claims, cells, len(puzzle.pieces), rng)
                expected = accepts(
                    plain_checkers_accept, own.verdicts(0, puzzle, list(shape)), single
                )
                fault, _ = claims.check_claims(checker, shapes, own.claims, False)
                outcomes[expected, fault == NO_FAULT] += 1
    assert outcomes[False, True] == 0
    assert outcomes[False, False] > 500 and outcomes[True, True] > 100


def test_a_solution_comes_apart_just_if_the_plain_test_says_so():
    seen, settings = Counter(), settings_of({})
    for seed in range(60):
        rng = random.Random(seed)
        target = ps.Polycube(rng.choice(["3x3x3", "2x3x3", "2x3x4"]))
        cells = rng.sample(list(target), len(target))  # so that the pieces are tangled
        puzzle = ps.Puzzle([cells[:1], *(cells[1 + n :: 5] for n in range(5))], target)
        own = settler.settler_for(puzzle, settings)
        own.settle(coordinates_of(target)[None], settings, FOR_REPORT)
        verdicts = own.verdicts(0, puzzle, list(target))
        for number, claim in enumerate(verdicts.verdict_number):
            if claim in (claims.COMES_APART, claims.HELD):
                assert pulls_apart(verdicts.solution(number)) == (claim == claims.COMES_APART)
                seen[claim] += 1
    assert len(seen) == 2 and min(seen.values()) > 10, seen
