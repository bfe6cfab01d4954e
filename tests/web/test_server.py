import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

import polysolve as ps
from polysolve import games
from polysolve.cli.commands import play as play_command
from polysolve.web import timekeeper
from polysolve.web.guard import MAX_BODY
from polysolve.web.room import Room
from polysolve.web.server import listen
from polysolve.web.table import Table
from polysolve.web.views import table_view
from tests.games.helpers import Clock, play, row
from tests.web.serving import serving

SAMPLES = Path(__file__).parents[1] / "samples"
AGAINST_COMPUTER = [{"name": "Me"}, {"level": "easy"}]


@pytest.fixture(scope="module")
def client():
    mine = ps.Puzzle({"A": "#", "B": "##"}, "3x1", name="mine")
    with serving(Room([mine], seed=1)) as url, httpx.Client(base_url=url, trust_env=False) as each:
        yield each


def post(client, action, **request):
    return client.post(f"api/{action}", json=request).json()


def first_move(client, view):
    return post(client, "move", revision=view["revision"], move=view["table"]["moves"][0])


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "puzzles.example"},
        {"host": "127.0.0.1.example"},
        {"origin": "http://puzzles.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, headers):
    before = client.get("api/view").json()
    assert client.get("", headers=headers).status_code == 403
    assert client.post("api/new", json={"game": "tower"}, headers=headers).status_code == 403
    assert client.get("api/view").json() == before


def test_its_own_origin_is_served_under_either_name(client):
    for host in f"127.0.0.1:{client.base_url.port}", f"localhost:{client.base_url.port}":
        assert client.get("", headers={"host": host, "origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_request_is_refused(client, chunked):
    for padding, status in (MAX_BODY - 100, 200), (MAX_BODY, 413):
        parts = [b'{"game": "tower"}', b" " * padding]
        response = client.post("api/new", content=iter(parts) if chunked else b"".join(parts))
        assert response.status_code == status


def test_the_page_may_load_nothing_from_elsewhere_and_serves_only_its_own_files(client):
    assert "default-src 'self'" in client.get("").headers["content-security-policy"]
    assert client.get("play/main.js").headers["content-type"].startswith("text/javascript")
    others = ["server.py", "docs", "..%2Froom.py", "saved/page.html", "play/..%2F..%2Fapi.py"]
    assert {client.get(path).status_code for path in others} == {404}


@pytest.mark.parametrize(
    ("action", "body", "complaint"),
    [
        ("new", b"{", "not valid JSON"),
        ("new", b"\xff", "not valid JSON"),
        ("new", b"[]", "expected a table"),
        ("new", b'{"game": "race", "shapes": ["a.toml"]}', "unknown shape 'a.toml'"),
        ("new", b'{"game": "race", "settings": {"clock": 1}}', "unknown key 'clock'"),
        ("new", b'{"game": "tower", "seats": [{}]}', "seats: expected a list of 2"),
        ("new", b'{"game": "tower", "seats": [{}, {"level": 9}]}', "unknown level 9"),
        ("open", b'{"target": "6x10"}', "no game record"),
        ("dance", b"{}", "unknown action"),
    ],
)
def test_a_bad_request_gets_a_message_and_loses_nothing(client, action, body, complaint):
    view = post(client, "new", game="tower")
    response = client.post(f"api/{action}", content=body)
    assert response.status_code == 400
    assert complaint in response.json()["detail"]
    assert client.get("api/view").json() == view


def test_an_illegal_move_names_its_rule(client):
    view = post(client, "new", game="tower")
    move = {"move": "place", "piece": "A", "cells": [[0, 1, 0], [1, 1, 0]]}
    assert post(client, "move", revision=view["revision"], move=move) == {
        "detail": "Tower rule 1: [1, 1, 0] is above the centre"
    }


def test_a_move_sent_twice_is_made_once(client):
    view = post(client, "new", game="blocking")
    assert first_move(client, view) == first_move(client, view) != view


def test_nobody_moves_for_the_computer_and_undo_goes_back_to_the_person(client):
    start = post(client, "new", game="blocking", seats=AGAINST_COMPUTER)
    revision = first_move(client, start)["revision"]
    refusal = post(client, "move", revision=revision, move={"move": "pick", "piece": "B"})
    assert refusal == {"detail": "it is not the turn of a person"}
    answered = post(client, "advance", revision=revision)
    assert len(answered["table"]["trays"][0]["pieces"]) == 12
    assert post(client, "undo", revision=answered["revision"])["table"] == start["table"]


def test_a_round_stays_on_show_until_someone_goes_on(client):
    view = post(client, "new", game="blocking", shapes=["mine"])
    while view["table"]["waitsFor"] == "person":
        view = first_move(client, view)
    table = view["table"]
    assert (table["waitsFor"], table["round"], len(table["placed"])) == ("next", 1, 2)
    table = post(client, "advance", revision=view["revision"])["table"]
    assert (table["waitsFor"], table["round"], table["placed"]) == ("person", 2, [])


def test_a_saved_match_opens_again_with_its_seats_and_in_the_library(client, tmp_path):
    view = first_move(client, post(client, "new", game="tower", seats=AGAINST_COMPUTER))
    record = client.get("api/record").content
    post(client, "new", game="blocking")
    assert client.post("api/open", content=record).json()["table"] == view["table"]
    (tmp_path / "saved.json").write_bytes(record)
    assert games.load(tmp_path / "saved.json").scores == (2, 0)


def test_the_table_calls_time():
    clock = Clock()
    table = Table(play(games.Race("6x10", clock=clock), row("A", 0), games.Start()))
    clock.now += 59
    assert not table.timekeeper.call_time()
    clock.now += 1
    assert table.timekeeper.call_time()
    assert table_view(table)["penalties"] == (59, 0)


def test_the_time_for_which_a_page_is_silent_is_given_back(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(timekeeper, "monotonic", clock)
    table = Table(play(games.Race("6x10", clock=clock), row("A", 0), games.Start()))
    for _ in range(10):
        clock.now += 1
        assert not table.timekeeper.call_time()
        table.timekeeper.watch()
    clock.now += 3_600
    assert not table.timekeeper.call_time()
    assert (table.game.paused, table.game.seconds_left()) == (True, 50)


def test_judging_a_move_does_not_make_it_or_tell_of_a_topple(client):
    view = post(client, "new", game="tower")
    cells = [[0, 0, 0], [0, 0, 1], [1, 0, 1], [2, 0, 1]]
    move = {"move": "place", "piece": "F", "cells": cells}
    assert post(client, "judge", revision=view["revision"], move=move) == {"refusal": None}
    assert client.get("api/view").json() == view
    table = post(client, "move", revision=view["revision"], move=move)["table"]
    assert [each["piece"] for each in table["fallen"]] == ["F"]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is sent as a signal")
def test_the_command_serves_a_record_with_its_clock_held_until_interrupted():
    command = ["play", SAMPLES / "race-midway-v2.json", "--no-browser", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "polysolve", *command], **pipes) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", url)
            time.sleep(0.2)
            view = httpx.get(url + "api/view", trust_env=False, timeout=60).json()
            assert view["table"]["secondsLeft"] == 60 - 44.25
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()
    assert server.returncode == 130


def test_a_server_that_ends_while_it_warms_up_says_nothing():
    script = """
import atexit, time
from polysolve.web import server
atexit.register(time.sleep, 1.5)  # as a slow exit would
server.uvicorn.Server.run = lambda *_: None
server.serve(server.Room(), 0, str)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stderr == ""


def test_without_the_extra_the_command_says_what_to_install(cli, monkeypatch):
    monkeypatch.setattr(play_command, "find_spec", lambda name: None)
    run = cli("play")
    assert (run.status, run.err.count("\n")) == (2, 1)
    assert 'pip install ".[play]"' in run.err


def test_a_port_in_use_gets_one_message(cli):
    with listen(0) as taken:
        run = cli("play", "--no-browser", "--port", taken.getsockname()[1])
    assert run.status == 2
    assert "leave --port out" in run.err
