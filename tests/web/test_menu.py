"""One's own shapes, in the menu of the games."""

import pytest

import polysolve as ps
from polysolve.games import Race, Start, Stop, record_document
from polysolve.web.room import Room
from tests.games.helpers import play, row
from tests.web.player import expect

RODS = {"A": "#", "B": "##", "C": "###", "D": "##/#."}
SQUARE, STAIRS = (ps.Puzzle(RODS, each) for each in ("###/###/###", "##../###./####"))


def test_shapes_of_one_name_are_all_offered_and_come_first():
    own = [SQUARE, STAIRS, SQUARE.replace(name="heart"), STAIRS.replace(name="heart")]
    names = [shape["name"] for shape in Room(own).menu()["shapes"]]
    assert names[:4] == ["drawing", "drawing 2", "heart 2", "heart 3"]
    assert len(names) == len(Room().menu()["shapes"]) + 4


def test_a_shape_for_no_game_is_refused_at_once(cli):
    run = cli("play", "--no-browser", "--shape", "9x9")
    assert run.status == 2 and "the pieces have 60 cubes and the target has 81 cells" in run.err


def test_a_wrong_volume_is_told_before_play(sit_down, caplog):
    player = sit_down(shapes=[ps.open_puzzle("3x3")])
    assert "not for Race: shape '3x3': wrong volume" in caplog.text
    player.sees("#unplayable", "the pieces have 60 cubes and the target has 9 cells")
    expect(player.page.locator("#begin")).to_be_disabled()
    player.choose_in_menu("blocking")
    assert len(player.table["cells"]) == 9


@pytest.mark.parametrize("is_offered", [True, False])
def test_play_again_keeps_the_shape_of_an_opened_match(sit_down, is_offered):
    game = play(Race(STAIRS, players=1, rounds=1), row("A", 3), Start(), Stop())
    player = sit_down(shapes=[SQUARE, *[STAIRS] * is_offered])
    player.room.act("open", record_document(game))
    player.page.evaluate("document.onvisibilitychange()")
    player.click("#resume")
    player.click("#proceed")
    player.click("#begin")
    player.sees("#headline", "Ready?")
    assert set(map(tuple, player.table["cells"])) == STAIRS.target.cells
