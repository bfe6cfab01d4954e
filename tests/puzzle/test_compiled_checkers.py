"""The compiled checkers of solutions and proofs, held to the plain ones."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import polysolve as ps
from polysolve.checkers.proofs import ProofChecker
from polysolve.checkers.solutions import Checker
from polysolve.compiled_checkers.solutions import BulkChecker
from polysolve.encode.encoding import Encoding
from polysolve.encode.promise import Promise
from polysolve.solving.proofs.weigher import refuted, weigher_for
from tests import brute


def accepts(check, *arguments):
    try:
        check(*arguments)
    except (ps.WrongAnswer, IndexError, ValueError):
        return False
    return True


def corrupted(verdicts, row, rng):
    """Return the verdict of one row, with one number of its arrays changed."""
    one = {name: getattr(verdicts, name)[[row]] for name in ("rows", "verdict_number", "solutions")}
    starts, items, colours = (array.copy() for array in verdicts.table)
    placement, cells = rng.choice(one["solutions"][0].tolist()), len(verdicts.free)
    entry = rng.randrange(*starts[placement : placement + 2]) if placement >= 0 else None
    match rng.randrange(4):
        case 0:
            one["rows"][0, -1] = rng.randrange(len(verdicts.sites))
        case 1 if entry is not None and len(colours) and items[entry] < cells:
            colours[entry] = rng.randrange(3)
        case 2 if entry is not None:
            is_cell, pieces = items[entry] < cells, len(verdicts.puzzle.pieces)
            items[entry] = rng.randrange(cells) if is_cell else cells + rng.randrange(pieces)
        case _:
            place = rng.randrange(one["solutions"].shape[1])
            one["solutions"][0, place] = rng.randrange(-1, len(starts) - 1)
    table = verdicts.table._replace(items=items, colours=colours)
    return replace(verdicts, table=table, confirmed=verdicts.confirmed[:1], **one)


@pytest.mark.usefixtures("either_way")
def test_the_compiled_checker_rejects_every_corruption_that_the_plain_one_does():
    rng, outcomes = random.Random(0), Counter()
    puzzles = [brute.random_promise(seed)[0] for seed in range(80)]
    for puzzle in [*puzzles, *(ps.Puzzle("60-cube", box) for box in ("3x4x5", "6x10"))]:
        verdicts, single = ps.verify(puzzle).positions, Encoding(puzzle, promise=True).single
        compiled, plain = BulkChecker(puzzle, single), Checker(puzzle)
        for _ in range(60 if verdicts.solutions.shape[1] else 0):
            one = corrupted(verdicts, rng.choice(verdicts.having("solvable")), rng)
            placements = one.solution(0).placements
            expected = accepts(plain.check_position, placements, one.cells(0), single)
            outcomes[expected, accepts(compiled.check, one)] += 1
    assert outcomes[False, True] == 0
    assert outcomes[False, False] > 2_000 and outcomes[True, True] > 500
    assert outcomes[True, False] < 200  # it also refuses unsorted cells, and a site named twice


@pytest.mark.usefixtures("general_way")
def test_a_wrong_solution_never_reaches_a_report(monkeypatch):
    spread = Promise.spread
    monkeypatch.setattr(Promise, "spread", lambda *given: spread(*given)[::-1].copy())
    with pytest.raises(ps.WrongAnswer, match=r"at position \[0, 0, 0\]: the single cube is not"):
        ps.verify("6x10")


def test_the_scales_accept_the_proofs_that_the_plain_checker_does():
    rng, accepted = random.Random(0), 0
    for seed in range(80):
        puzzle, expected = brute.random_promise(seed)
        encoding, plain = Encoding(puzzle, promise=True), ProofChecker(puzzle)
        checker, count = BulkChecker(puzzle, encoding.single), encoding.placement_count
        own, rules = checker.placements(count, encoding.matrix.starts[count]), checker.rules
        bounds = rules.optional, rules.least, rules.most, rules.max_empty, rules.cube
        for position in rng.choices(sorted(map(sorted, expected)), k=12):
            weights = [rng.choice([0, 0, 0, 1, 1, -1, 5]) for _ in encoding.cells]
            modulus, numbers = rng.choice([None, 2, 3]), checker.numbers_of(position)[None]
            if encoding.marker[numbers].min() >= 0:
                proof = ps.Proof("any", tuple(zip(encoding.cells, weights, strict=True)), modulus)
                holds = (
                    refuted(weigher_for(own, *bounds), np.array([weights]), modulus, numbers) >= 0
                )
                assert holds == accepts(plain.check_position, proof, position, encoding.single), (
                    seed
                )
                assert not (holds and expected[frozenset(position)]), seed
                accepted += int(holds[0])
    assert accepted > 40
