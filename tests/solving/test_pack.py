from functools import cache

import pytest

import polysolve as ps
from tests import brute

X = {"X": {"shape": ".#./###/.#.", "count": "any"}}


def most_by_brute_force(puzzle, most, left_open=frozenset(), cube=None):
    """`cube` is a piece of which one copy lies on the cell left open."""
    worth = {piece.name: len(piece.shape) if most == "cubes" else 1 for piece in puzzle.pieces}
    ways = [(piece, frozenset(c for c, _ in cubes)) for piece, cubes in brute.placements_of(puzzle)]

    @cache
    def best(free, used):
        if not free:
            return 0
        fitting = [
            worth[piece.name] + best(free - cells, tuple(sorted((*used, piece.name))))
            for piece, cells in ways
            if min(free) in cells and cells <= free and used.count(piece.name) != piece.most
        ]
        return max([best(free - {min(free)}, used), *fitting])

    used = sorted([each.piece for each in puzzle.placed] + [cube] * bool(cube))
    free = puzzle.target.cells.difference(left_open, *(each.cells for each in puzzle.placed))
    return sum(map(worth.get, used)) + best(free, tuple(used))


@pytest.fixture(params=["together", "search", "cpsat"])
def method(request, monkeypatch):
    """Each side has to reach the answer alone, too."""
    if request.param == "search":
        monkeypatch.setattr("polysolve.solving.pack._Packer._ask_cpsat", lambda *_: None)
    if request.param == "cpsat":
        monkeypatch.setattr("polysolve.solving.pack.FIRST_GOALS", 0)
    if request.param != "together":
        monkeypatch.setattr("polysolve.solving.greedy.MOST_ATTEMPTS", 0)


@pytest.mark.parametrize("most", ["cubes", "pieces"])
def test_random_puzzles_agree_with_brute_force(method, most):
    for seed in range(60):
        puzzle = brute.any_puzzle(brute.random.Random(seed))
        packing, expected = ps.pack(puzzle, most=most, threads=1), most_by_brute_force(puzzle, most)
        assert (getattr(packing, most), packing.bound, packing.optimal) == (
            expected,
            expected,
            True,
        ), seed
        assert ps.check(packing, strict=False), seed


@pytest.mark.parametrize("most", ["cubes", "pieces"])
def test_random_promises_agree_with_brute_force(method, most):
    for seed in range(25):
        puzzle, solutions = brute.random_promise(seed)
        if not any(piece.colours for piece in puzzle.pieces):
            best = max(most_by_brute_force(puzzle, most, each, puzzle.moving) for each in solutions)
            assert ps.pack(puzzle, most=most, threads=1).bound == best, seed


def test_thirteen_crosses_are_the_most_in_ten_by_ten():
    packing = ps.pack("10x10", pieces=X, most="pieces")
    assert (packing.pieces, packing.cubes, packing.bound, packing.optimal) == (13, 65, 13, True)


def test_an_impossible_position_has_its_least_penalty():
    packing = ps.pack("2x30", at="0,0")
    assert (packing.left_over, packing.optimal) == (2, True)  # no piece but the domino is so small
    assert packing.solution["A"].cells == ((0, 0, 0),)
    assert ps.pack("2x30", at="0,1").left_over == 0
    assert ps.pack("3x3", at="1,1").solution["A"].cells == ((1, 1, 0),)  # whatever the volumes


@pytest.mark.parametrize("seconds", [0, 0.5])
def test_a_time_limit_gives_the_best_so_far(seconds):
    packing = ps.pack("30x30", pieces=X, time_limit=seconds)
    assert not packing.optimal and packing.cubes < packing.bound <= 900
    assert ps.check(packing, strict=False) and (packing.cubes > 600 or not seconds)


def test_the_command_and_its_check(cli, check, tmp_path):
    run = cli("pack", "7x7", "--pieces", "pentominoes", "--json", "-o", tmp_path / "best.svg")
    assert (run.status, run.json["cubes"], run.json["bound"], run.json["optimal"]) == (
        0,
        45,
        45,
        True,
    )
    assert (check(run.json, "--no-strict").status, check(run.json).status) == (0, 3)
    for forgery in ({"cubes": 50}, {"bound": 40, "optimal": False}, {"bound": 49}):
        assert check(run.json | forgery).status == 1
    assert "proven to be the most cubes" in cli("pack", "5x5", "--pieces", "soma").out
    assert cli("pack", "30x30", "--pieces", "hexominoes", "--time-limit", 0).status == 3
    assert "did you mean 'pieces'?" in cli("pack", "5x5", "--most", "peices").err


def test_ctrl_c_shows_the_best_so_far(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("polysolve.solving.pack._Packer._pursue_the_bound", interrupt)
    run = cli("pack", "14x15", "--pieces", "hexominoes", "--json")
    assert run.status == 130 and run.json["cubes"] > 50
