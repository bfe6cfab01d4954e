"""Random small puzzles, with every rule in play."""

import random
from collections import Counter
from contextlib import suppress
from functools import cache

import pytest

import polysolve as ps
from polysolve.base.errors import Unsuited
from polysolve.cover.registry import AUTO, CHOICES, ENGINES, LISTERS
from polysolve.cover.search import Search
from tests import brute

SEEDS = range(200)


@cache
def case(seed):
    puzzle = brute.random_puzzle(seed)
    solutions = brute.puzzle_solutions(puzzle)
    return puzzle, solutions, brute.orbits(puzzle, solutions)


def test_the_random_puzzles_are_varied():
    kinds = Counter(
        (bool(solutions), len(orbits) < len(solutions)) for _, solutions, orbits in map(case, SEEDS)
    )
    assert kinds[False, False] > 25
    assert kinds[True, True] > 70


@pytest.mark.parametrize("engine", ["auto", "dlx", "bitset", "cpsat"])
def test_solving_and_listing(engine):
    for seed in SEEDS[:: 3 if engine == "cpsat" else 1]:
        puzzle, expected, orbits = case(seed)
        solution = ps.solve(puzzle, engine=engine)
        assert brute.as_set(solution) in expected if solution else not expected, seed
        raw = [brute.as_set(each) for each in ps.solutions(puzzle, raw=True, engine=engine)]
        assert len(raw) == len(expected) and set(raw) == expected, seed
        distinct = [brute.as_set(each) for each in ps.solutions(puzzle, engine=engine)]
        assert len(distinct) == len(orbits) and all(orbit & set(distinct) for orbit in orbits), seed


@pytest.fixture
def searched(monkeypatch):
    """Collect the names of the engines that search, since a count may fall back on another."""
    names, slices = set(), Search.slices

    def watched(search, *arguments):
        names.update(name for name, engine in ENGINES.items() if type(search) is engine.factory)
        return slices(search, *arguments)

    monkeypatch.setattr(Search, "slices", watched)
    return names


@pytest.mark.parametrize("raw", [True, False])
@pytest.mark.parametrize("engine", CHOICES)
@pytest.mark.usefixtures("general_way")
def test_every_engine_counts_alike_with_symmetry_broken_twice(engine, raw, searched, monkeypatch):
    monkeypatch.setattr("polysolve.cover.tuning.WORTH_A_SECOND_PIVOT", 0)
    monkeypatch.setattr("polysolve.cover.tuning.WORTH_PLANNING", 0)
    taken = 0
    for seed in SEEDS:
        puzzle, expected, orbits = case(seed)
        searched.clear()
        try:
            found = ps.count(puzzle, raw=raw, engine=engine, threads=1)
        except Unsuited:
            assert engine not in LISTERS, seed
            continue
        assert found == len(expected if raw else orbits), seed
        taken += found > 0 and engine in (AUTO, *searched)
    assert taken > (150 if engine in LISTERS else 60)


@pytest.mark.usefixtures("either_way")
def test_counting_up_to_rotation():
    for seed in SEEDS:
        puzzle, expected, _ = case(seed)
        orbits = brute.orbits(puzzle, expected, rotations_only=True)
        assert ps.count(puzzle, rotations_only=True) == len(orbits), seed
        assert len(list(ps.solutions(puzzle, rotations_only=True))) == len(orbits), seed


@pytest.mark.parametrize("rotations_only", [False, True])
@pytest.mark.usefixtures("either_way")
def test_congruent_unused_and_twinned_pieces(rotations_only):
    for seed in range(120):
        puzzle = brute.twinned_puzzle(seed)
        orbits = brute.orbits(puzzle, brute.puzzle_solutions(puzzle), rotations_only)
        assert ps.count(puzzle, rotations_only=rotations_only) == len(orbits), seed
        listed = list(map(brute.as_set, ps.solutions(puzzle, rotations_only=rotations_only)))
        assert len(listed) == len(orbits) and all(each & set(listed) for each in orbits), seed


def test_tasks_add_up_under_another_engine(tmp_path, monkeypatch):
    monkeypatch.setattr("polysolve.batch.count.GRAIN_SECONDS", (1e-7, 5))
    monkeypatch.setattr("polysolve.batch.count.TASKS", 8)
    monkeypatch.setattr("polysolve.batch.subtrees.OVERRUN", 1e8)
    for seed in SEEDS[::2]:
        puzzle, _, orbits = case(seed)
        path = tmp_path / f"{seed}.db"
        with suppress(ps.LimitReached):
            ps.count(puzzle, checkpoint=path, engine="bitset", limit=1)
        assert ps.count(puzzle, checkpoint=path, engine="dlx", seed=5) == len(orbits), seed


@pytest.mark.parametrize("engine", ["auto", "dlx", "cpsat"])
def test_positions_of_the_single_cube(engine):
    statuses = Counter()
    for seed in SEEDS:
        puzzle, expected, _ = case(seed)
        single = next((piece for piece in puzzle.pieces if len(piece.shape) == 1), None)
        if not single or not expected or any(each.piece == single.name for each in puzzle.placed):
            continue
        at = Counter(
            min(cubes)[0] for each in expected for name, cubes in each if name == single.name
        )
        for position in ps.verify(puzzle, engine=engine).positions:
            assert position.status == ("solvable" if at[position.cell] else "unsolvable"), seed
            statuses[position.status] += 1
        assert Counter(ps.count_by_position(puzzle, engine=engine)) == at, seed
    assert min(statuses["solvable"], statuses["unsolvable"]) > 20


def test_proofs_by_weights_hold_by_plain_arithmetic():
    """With any number of one piece, a modular proof is right if no placement weighs anything."""
    moduli = Counter()
    for seed in range(250):
        rng = random.Random(seed)
        shape = ps.Polycube(rng.choice(["###", "##/#.", "###/#..", "###/.#.", ".##/##."]))
        box = list(ps.Polycube(rng.choice(["4x4", "4x5", "3x6"])))
        cells = rng.sample(box, (len(box) - rng.randint(0, 2)) // len(shape) * len(shape))
        puzzle = ps.Puzzle([ps.Piece("P", shape, "any")], cells)
        verdict = ps.decide(puzzle)
        assert (verdict.status == "solvable") == bool(brute.puzzle_solutions(puzzle)), seed
        if verdict.proof and verdict.proof.kind == "modular":
            weight, modulus = Counter(dict(verdict.proof.weights)), verdict.proof.modulus
            ways = [cubes for _, cubes in brute.placements_of(puzzle)]
            assert {sum(weight[cell] for cell, _ in way) % modulus for way in ways} == {0}, seed
            assert weight.total() % modulus, seed
            moduli[modulus] += 1
    assert min(moduli[2], moduli[3]) >= 3
