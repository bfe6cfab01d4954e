import json
from pathlib import Path

import pytest

import polysolve as ps
from polysolve import games
from polysolve.games import read_record
from tests.games.helpers import Clock, play, row

SAMPLES = Path(__file__).parents[1] / "samples"


def sample(game):
    return SAMPLES / f"{game}-record-v1.json"


@pytest.mark.parametrize("name", ["race", "blocking", "tower"])
def test_a_record_of_version_1_replays_and_saves_as_the_newest(name, tmp_path):
    game, record = games.load(sample(name)), json.loads(sample(name).read_text())
    assert list(game.outcome().winners) == record["outcome"]["winners"]
    games.save(game, tmp_path / "again.json")
    for shape in record["shapes"]:
        shape["version"] = 2
    again = json.loads((tmp_path / "again.json").read_text())
    assert games.load(tmp_path / "again.json").moves == game.moves
    assert ("stock" in again["settings"]) == (name == "tower")
    again["settings"].pop("stock", None)
    assert again == record | {"version": 3}


@pytest.mark.parametrize(("version", "cubes"), [(1, 2), (2, 2), (3, 4)])
def test_a_record_of_tower_has_the_pieces_of_its_time(version, cubes):
    game = games.load(SAMPLES / f"tower-record-v{version}.json")
    assert game.outcome() is not None
    while game.moves:
        game.undo()
    assert len(game.stock["B"]) == cubes
    game.play(games.Computer("medium").choose(game))


def test_a_record_holds_its_pieces():
    game = play(games.Tower(stock={"hook": "###/#..", "rod": "##"}), row("rod", 0, 1))
    assert read_record(games.record_document(game)).stock == {"hook": ps.Polycube("###/#..")}


def test_a_race_saved_midway_goes_on_from_the_time_used(tmp_path):
    clock = Clock()
    game = play(games.Race("6x10", seconds=9_000, clock=clock), row("A", 0), games.Start())
    clock.now += 4_000
    game.play(row("B", 1, 2))
    clock.now += 2_000
    games.save(game, tmp_path / "race.json")
    resumed = games.load(tmp_path / "race.json")
    assert (resumed.placed, resumed.times, resumed.paused) == (game.placed, (0, 0, 4_000), False)
    assert 2_000 < resumed.seconds_left() <= 3_000


@pytest.mark.parametrize(("version", "used"), [(1, 5), (2, 44.25)])
def test_each_version_of_an_unfinished_race_opens(version, used):
    game = read_record(json.loads((SAMPLES / f"race-midway-v{version}.json").read_text()))
    assert (len(game.placed), game.seconds_used()) == (2, used)


@pytest.mark.parametrize("used", [4.9, 60.1, "44", None, True, float("nan")])
def test_a_time_used_that_cannot_be_is_refused(used):
    record = json.loads((SAMPLES / "race-midway-v2.json").read_text())
    with pytest.raises(ps.InputError, match="used must be from 5 to 60"):
        read_record(record | {"used": used})


@pytest.mark.parametrize(
    ("name", "change", "complaint"),
    [
        ("tower", {"version": 4}, "version 4 needs a newer polysolve"),
        ("race", {"used": 3}, "the key 'used' is for a Race whose clock has been started"),
        ("tower", {"game": "chess"}, "unknown game 'chess'"),
        ("tower", {"scores": [99, 0]}, "but the record says [99, 0]"),
        ("tower", {"moves": 3}, "moves must be a list, not 3"),
        ("tower", {"moves": [None]}, "move 1: expected a table"),
        ("tower", {"moves": [{"move": "jump"}]}, "move 1: unknown move 'jump'"),
        ("tower", {"moves": [{"move": "stone"}]}, "move 1: the key 'cell' is missing"),
        ("tower", {"moves": [{"move": "stone", "cell": [0, 0, 0]}]}, "move 1: Tower rule 2"),
        ("tower", {"moves": [{"move": "place", "piece": "A", "cells": []}]}, "Tower rule 2"),
        ("tower", {"settings": {"player": 2}}, "settings: unknown key 'player'"),
        ("tower", {"settings": {"players": "2"}}, "players, not '2'"),
        ("blocking", {"moves": [{"move": "pick", "piece": ["A"]}]}, "must be some text"),
        ("blocking", {"shapes": [{"target": 7}]}, "shape 1: target"),
        ("race", {"settings": {"players": 2, "rounds": 1, "seconds": 1}}, "at must be from"),
    ],
)
def test_a_bad_record_is_refused_with_the_place(name, change, complaint, tmp_path):
    path = tmp_path / "bad.json"
    path.write_text(json.dumps(json.loads(sample(name).read_text()) | change))
    with pytest.raises(ps.InputError) as refusal:
        games.load(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert complaint in str(refusal.value)


def test_a_puzzle_file_is_no_record(tmp_path):
    ps.save(ps.Puzzle("soma", "3x3x3"), tmp_path / "soma.json")
    with pytest.raises(ps.InputError, match="no game record"):
        games.load(tmp_path / "soma.json")
