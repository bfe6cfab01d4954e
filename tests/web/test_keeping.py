"""Nothing is lost: not to the clock, a new match or a failed request."""

import json
import threading
import time

import pytest

from polysolve.games import Blocking, Computer, Stop, record_document
from tests.games.helpers import play
from tests.web.player import PHONE, expect, piece
from tests.web.positions import PLAYER_AND_COMPUTER, race, stone_on_a_bar


def is_held(player):
    expect(player.page.locator("#proceed")).to_have_text("Resume")
    player.settle()
    return player.table["paused"]


def test_a_record_waits_for_its_player(sit_down):
    record = record_document(race(seconds=60)) | {"used": 59.5}
    player = sit_down(record)
    time.sleep(0.6)
    assert is_held(player)
    player.sees("#clock", "0:01")
    player.click("#proceed")
    player.sees("#headline", "Time ran out for Player 1, with 59 cubes left over.")


def test_the_clock_stands_whenever_the_board_is_out_of_sight(sit_down):
    player = sit_down(race(), PHONE)
    for away, back in ("#show-menu", "#resume"), ("#show-rules", "#rules button"):
        player.click("#proceed")
        assert not player.table["paused"]
        player.click(away)
        assert player.table["paused"]
        player.page.locator(back).scroll_into_view_if_needed()
        player.click(back)
        assert is_held(player)
    player.click("#proceed")
    player.click("#stop")
    assert player.table["paused"]
    player.click("#giving-up [value=no]")
    player.sees("#headline", "fill the shape")
    player.page.reload()
    assert is_held(player)
    player.click("#proceed")
    player.page.goto("about:blank")
    while not player.table["paused"]:
        player.page.wait_for_timeout(20)
    assert player.table["waitsFor"] == "person"


def test_a_race_saved_midway_has_its_clock_as_saved_on_a_new_server(sit_down, tmp_path):
    player = sit_down(race())
    player.click("#proceed")
    expect(player.page.locator("#clock")).not_to_have_text("5:00")  # with no move made
    player.save(tmp_path / "race.json")
    shown, left = player.page.inner_text("#clock"), player.table["secondsLeft"]
    assert left <= 299
    player = sit_down(json.loads((tmp_path / "race.json").read_text()))
    time.sleep(1.1)
    player.page.reload()
    assert is_held(player)
    assert (player.page.inner_text("#clock"), player.table["secondsLeft"]) == (shown, left)


def test_a_match_saved_on_a_result_opens_on_it(sit_down, tmp_path):
    sit_down(play(race(), Stop())).save(tmp_path / "race.json")
    player = sit_down()
    player.page.set_input_files("#record-file", tmp_path / "race.json")
    player.sees("#headline", "Player 1 stopped, with 59 cubes left over.")
    player.sees("#proceed", "Continue")


def test_discarding_a_match_asks_first(sit_down, tmp_path):
    player = sit_down(stone_on_a_bar())
    player.click("#show-menu")
    player.choose_in_menu("blocking")
    player.click("#discarding [value=keep]")
    (tmp_path / "other.json").write_text(json.dumps(record_document(Blocking())))
    player.page.set_input_files("#record-file", tmp_path / "other.json")
    expect(player.page.locator("#discarding")).to_be_visible()
    player.press("Escape")
    assert len(player.moves) == 2
    player.page.set_input_files("#record-file", tmp_path / "other.json")
    with player.page.expect_download() as download:
        player.click("#discarding [value=save]")
    assert len(json.loads(download.value.path().read_text())["moves"]) == 2
    player.sees("#game-name", "Blocking")
    player.click("#show-menu")
    player.choose_in_menu("tower")
    player.click("#discarding [value=discard]")
    player.sees("#game-name", "Tower")


def test_a_file_that_is_no_record_gets_a_lasting_message_and_loses_nothing(sit_down, tmp_path):
    player = sit_down(stone_on_a_bar())
    (tmp_path / "soma.json").write_text('{"target": "3x3x3"}')
    player.click("#show-menu")
    player.page.set_input_files("#record-file", tmp_path / "soma.json")
    player.click("#discarding [value=discard]")
    player.sees("#trouble", "could not be opened. this is no game record")
    assert len(player.moves) == 2


@pytest.mark.parametrize("reaches_the_server", [False, True])
def test_a_failed_request_is_tried_again_and_acts_once(sit_down, reaches_the_server):
    def fail(route):
        if reaches_the_server:
            route.fetch()
        route.abort()

    player = sit_down(Blocking(), seats=PLAYER_AND_COMPUTER)
    for action in "move", "advance":
        player.page.route(f"**/api/{action}", fail, times=1)
    player.click(piece("C"))
    player.sees("#headline", "Ann: pick")
    assert len(player.moves) == 2
    expect(player.page.locator("#trouble")).to_be_hidden()


def test_a_request_that_keeps_failing_leaves_a_message_with_a_button(sit_down):
    player = sit_down(Blocking(), seats=PLAYER_AND_COMPUTER)
    player.page.route("**/api/advance", lambda route: route.abort())
    player.page.route("**/api/record", lambda route: route.fulfill(status=500))
    player.click(piece("C"))
    player.sees("#trouble", "The match could not go on. The server does not answer.")
    player.click("#save")
    player.sees("#trouble", "The match was not saved.")
    player.page.unroute_all()
    with player.page.expect_download():
        player.click("#retry")
    player.sees("#headline", "Ann: pick")
    expect(player.page.locator("#trouble")).to_be_hidden()


def test_a_page_that_loses_touch_stops_its_clock_and_can_go_on(sit_down):
    player = sit_down(race())
    player.click("#proceed")
    player.page.route("**/api/*", lambda route: route.abort())
    player.sees("#trouble", "lost touch")
    player.sees("#headline", "paused")
    player.page.unroute_all()
    player.click("#retry")
    assert is_held(player)
    player.click("#proceed")
    assert not player.table["paused"]


def test_undo_is_heard_while_the_computer_works(sit_down, monkeypatch):
    thinking, may_answer, choose = threading.Event(), threading.Event(), Computer.choose

    def slowly(computer, game):
        thinking.set()
        may_answer.wait(60)
        return choose(computer, game)

    monkeypatch.setattr(Computer, "choose", slowly)
    player = sit_down(Blocking(), seats=PLAYER_AND_COMPUTER)
    player.page.click(piece("C"))
    assert thinking.wait(60)
    player.page.click("#undo")
    may_answer.set()
    player.settle()
    assert player.moves == []


def test_a_click_meant_for_place_does_not_dismiss_the_result_of_a_timeout(sit_down):
    player = sit_down(record_document(race(seconds=60)) | {"used": 59.5})
    player.click("#proceed")
    player.page.wait_for_function("() => document.getElementById('table').dataset.phase == 'over'")
    player.click("#proceed")
    player.press("Enter")
    assert player.table["waitsFor"] == "next"
    expect(player.page.locator("#proceed")).to_be_enabled()


def test_thinking_better_of_giving_up_leaves_a_paused_clock_paused(sit_down):
    player = sit_down(race())
    player.click("#stop")
    player.press("Escape")
    expect(player.page.locator("#giving-up")).to_be_hidden()
    player.page.wait_for_timeout(100)
    assert is_held(player)
