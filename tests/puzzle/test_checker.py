import random

import pytest

import polysolve as ps
from polysolve.checkers.proofs import ProofChecker
from polysolve.checkers.solutions import Checker
from tests import brute

SOMA = ps.Puzzle("soma", "3x3x3")


def corruptions(placements):
    first, second, *rest = placements
    yield [second, *rest]
    yield [first, first, second, *rest]
    yield [first._replace(piece=second.piece), second._replace(piece=first.piece), *rest]
    yield [first._replace(piece="?"), second, *rest]
    yield [first._replace(cells=()), second, *rest]
    yield [first._replace(cells=first.cells[1:]), second, *rest]
    yield [first._replace(cells=tuple((x + 1, y, z) for x, y, z in first.cells)), second, *rest]
    yield [
        each._replace(cells=tuple(sorted((2 - x, y, z) for x, y, z in each.cells)))
        for each in placements
    ]


@pytest.mark.parametrize("seed", range(10))
def test_corrupted_solutions_are_rejected(seed):
    placements, checker = list(ps.solve(SOMA, seed=seed)), Checker(SOMA)
    random.Random(seed).shuffle(placements)
    checker.check(placements)
    for corrupted in corruptions(placements):
        with pytest.raises(ps.WrongAnswer):
            checker.check(corrupted)


def test_the_checker_accepts_exactly_the_solutions():
    """Solutions under looser rules are near misses under the true ones."""
    rejected = 0
    for seed in range(150):
        puzzle = brute.random_puzzle(seed)
        expected, checker = brute.puzzle_solutions(puzzle), Checker(puzzle)
        pieces = [ps.Piece(p.name, p.shape, "any", colours=p.colours) for p in puzzle.pieces]
        target = ps.Target(puzzle.target.shape, optional=sorted(puzzle.target.cells)[::4])
        for candidate in ps.solutions(
            ps.Puzzle(pieces, target, moves="mirror"), raw=True, limit=40
        ):
            if brute.as_set(candidate) in expected:
                checker.check(candidate.placements)
            else:
                rejected += 1
                with pytest.raises(ps.WrongAnswer):
                    checker.check(candidate.placements)
    assert rejected > 1000


def test_no_weighting_refutes_a_solvable_puzzle():
    rng, accepted = random.Random(0), 0
    for seed in range(200):
        puzzle = brute.random_puzzle(seed)
        solvable, checker = bool(brute.puzzle_solutions(puzzle)), ProofChecker(puzzle)
        for _ in range(10):
            cells = rng.sample(sorted(puzzle.target.cells), rng.randint(0, len(puzzle.target)))
            proof = ps.Proof(
                "any", tuple((c, rng.randint(-2, 3)) for c in cells), rng.choice([None, 2, 3])
            )
            try:
                checker.check(proof)
            except ps.WrongAnswer:
                continue
            assert not solvable, (seed, proof)
            accepted += 1
    assert accepted > 100
