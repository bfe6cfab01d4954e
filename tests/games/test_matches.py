"""Hundreds of random matches of each game, and what holds in all of them."""

import json
from random import Random

import pytest

import polysolve as ps
from polysolve.games import (
    Blocking,
    Computer,
    IllegalMove,
    Race,
    Stop,
    Tower,
    read_record,
    record_document,
)
from tests.games.helpers import Clock

MATCHES = 200
SMALL = {"A": "#", "B": "##", "C": "###", "D": "##/#.", "L": "###/#..", "P": "###/##."}


def new_race(random, clock):
    players, rounds = random.randint(1, 3), random.randint(1, 3)
    if random.random() < 0.05:
        return Race("6x10", "3x4x5", players=players, rounds=rounds, seconds=30, clock=clock)
    return Race(
        "3x6", "2x3x3", pieces=SMALL, players=players, rounds=rounds, seconds=30, clock=clock
    )


def new_blocking(random, _clock):
    if random.random() < 0.1:
        return Blocking("6x10", "sofa", "3x4x5", first=random.randrange(2))
    return Blocking("3x6", "2x3x3", pieces=SMALL, first=random.randrange(2))


def new_tower(random, _clock):
    pieces = random.choice(["standard", "standard", "standard", "professional"])
    players = random.choice([1, 2, 3, 4] if pieces == "standard" else [2, 6, 8])
    cover, touch = random.choice(["footprint", "top"]), random.random() < 0.2
    return Tower(players=players, pieces=pieces, cover=cover, touch=touch)


def position(game):
    shown = ["turn", "phase", "scores", "placed", "hand", "hands", "results", "stones", "moves"]
    return [getattr(game, name, None) for name in shown], game.outcome()


def check_board(puzzle, placed):
    puzzle.replace(placed=placed)  # the independent checker: shapes, bounds and overlaps


def check_race_or_blocking(game):
    for result in game.results:
        check_board(result.puzzle, result.placed)
        inside = sum(len(placement.cells) for placement in result.placed)
        assert inside + sum(result.penalties) == len(result.puzzle.target)
    assert sum(game.scores) == sum(sum(result.penalties) for result in game.results)
    assert len(game.results) == game.rounds * (game.players if isinstance(game, Race) else 1)
    assert {game.scores[winner] for winner in game.outcome().winners} == {min(game.scores)}


def check_tower(game):
    cubes = [cell for placement in game.placed for cell in placement.cells]
    assert len({*cubes, *game.stones}) == len(cubes) + len(game.stones)
    assert all((x, y, z - 1) in cubes for x, y, z in game.stones)
    unscored = len(game.placed[-1].cells) if len(game.placed) > len(game.stones) else 0
    in_stock = sum(map(len, game.stock.values()))
    assert sum(game.scores) + unscored + in_stock == {"standard": 45}.get(game.pieces, 99)
    assert game.toppled_by not in game.outcome().winners


def play_at_random(game, random, clock):
    """Play to the end, and return the position before each move."""
    positions = []
    while moves := game.legal_moves():
        assert len(positions) < 500
        positions.append(position(game))
        stale = random.choice(game.moves or moves)
        if stale not in moves:
            with pytest.raises(IllegalMove):
                game.play(stale)
        game.play(random.choice([move for move in moves if move != Stop()] or moves))
        if isinstance(game, Tower) and game.toppled_by is not None and random.random() < 0.7:
            game.undo()  # a second chance, so that towers grow tall
            positions.pop()
        clock.now += random.uniform(0, 8)
    return positions


@pytest.mark.parametrize(
    ("new_game", "check"),
    [
        (new_race, check_race_or_blocking),
        (new_blocking, check_race_or_blocking),
        (new_tower, check_tower),
    ],
)
def test_random_matches_end_add_up_replay_and_undo(new_game, check):
    for seed in range(MATCHES):
        random, clock = Random(seed), Clock()
        game = new_game(random, clock)
        positions = play_at_random(game, random, clock)
        assert (game.turn, game.phase) == (None, "over")
        assert sorted(game.outcome().ranking) == list(range(game.players))
        check(game)
        record = json.dumps(record_document(game))
        replayed = read_record(json.loads(record))
        assert position(replayed) == position(game)
        assert json.dumps(record_document(replayed)) == record
        while positions:
            game.undo()
            assert position(game) == positions.pop()


def test_a_copy_goes_its_own_way():
    game = Blocking()
    twin = game.copy()
    twin.play(twin.legal_moves()[0])
    assert (len(game.pool), len(twin.pool)) == (14, 13)
    with pytest.raises(ps.InputError, match="no move to undo"):
        game.undo()


def test_the_computer_refuses_bad_settings():
    with pytest.raises(ps.InputError, match="did you mean 'medium'"):
        Computer("meduim")
    with pytest.raises(ps.InputError, match="seconds must be from"):
        Computer(seconds=0)


@pytest.mark.parametrize("kind", [Race, Blocking, Tower])
def test_a_cancelled_computer_still_makes_legal_moves_and_reports(kind):
    game, computer, reports = kind(), Computer("hard", seconds=3_600), []
    for _ in range(16):
        if game.turn is not None:
            move = computer.choose(game, progress=reports.append, cancel=lambda: True)
            assert move in game.legal_moves()
            game.play(move)
    assert {report.text for report in reports} == {"choosing a move"}
