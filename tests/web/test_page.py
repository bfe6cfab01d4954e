"""Whole rounds of each game in real Chromium, from the menu on."""

from tests.web.player import GREEN, PHONE, expect, piece, square
from tests.web.positions import drafted


def test_a_round_of_race(sit_down):
    player = sit_down()
    player.choose_in_menu("race", "3x4x5", rounds="1", time="1")
    player.sees("#headline", "Player 1: ready?")
    player.sees("#clock", "5:00")
    player.click("#proceed")
    player.click(piece("L"))
    seen = [player.preview]
    for key in "r", "t", "ArrowLeft", "n":
        player.press(key)
        seen.append(player.preview)
    assert len(set(map(str, seen))) == 5
    player.press("Enter")
    assert (GREEN, player.played) == seen[-1]
    player.press("Backspace")
    assert player.moves[-1]["move"] == "take back"
    for _ in range(13):
        player.press("h")
        player.sees("#advice", "can still be finished")
        player.press("Enter")
    player.sees("#headline", "Player 1 filled the shape!")
    player.press("Enter")
    player.click(square([1, 1, 1]))
    player.sees("#proceed", "Play again")
    assert [move["cells"] for move in player.moves if move.get("piece") == "A"][1] == [[1, 1, 1]]
    assert player.scores == player.room.record()["scores"]
    assert player.scores[0] == 0


def test_a_round_of_blocking(sit_down):
    player = sit_down()
    player.choose_in_menu("blocking", "6x10", rounds="1", level_1="")
    for _ in range(7):
        player.click("#trays [aria-disabled=false]")
        player.press("1")
    player.sees("#headline", "Player 2: place a piece.")
    player.click(piece("B"))
    player.click("#turn")
    player.click("#solid")
    assert {x for x, _, _ in player.played} in ({4}, {5})  # upright, in the middle
    while player.table["outcome"] is None:
        made = len(player.moves)
        player.press("[", "n", "Enter")
        assert len(player.moves) == made + 1
    player.sees("#headline", "win")
    assert player.scores == player.room.record()["scores"]


def test_a_match_of_tower_against_the_computer_on_a_phone(sit_down):
    player = sit_down(device=PHONE)
    player.choose_in_menu("tower")
    player.click(piece("C"))
    player.click(square([1, 2, 0]))
    assert (player.preview, player.moves) == ((GREEN, [[0, 2, 0], [1, 2, 0], [2, 2, 0]]), [])
    player.click(square([1, 2, 0]))
    while True:
        player.page.wait_for_selector("#proceed:visible, #hint:enabled")
        if player.page.is_visible("#proceed"):
            break
        if player.table["phase"] == "place":
            player.click("#trays [aria-disabled=false]")
        player.click("#next-fit")
        player.click("#place")
    player.sees("#headline", "wins!")
    assert player.scores == player.room.record()["scores"]


def test_a_reload_loses_nothing_and_names_stay_text(sit_down):
    player = sit_down(drafted(), seats=[{"name": "<b>Bo</b>"}] * 2)
    player.press("7", "Enter", "3", "t", "n")
    before = player.page.inner_text("#table"), player.preview
    player.page.reload()
    player.sees("#headline", "<b>Bo</b>: place a piece.")
    assert (player.page.inner_text("#table"), player.preview) == before


def test_a_saved_match_opens_from_the_menu_which_keeps_its_settings(sit_down, tmp_path):
    player = sit_down()
    player.choose_in_menu("tower", pieces="professional", players="6", touch="yes")
    player.press("]", "]", "Enter")
    player.save(tmp_path / "saved.json")
    player.room.act("new", {"game": "blocking"})
    player.page.reload()
    player.click("#show-menu")
    expect(player.page.locator("[name=players]")).to_have_value("6")
    player.page.set_input_files("#record-file", tmp_path / "saved.json")
    player.click("#discarding [value=discard]")
    player.sees("#trays [aria-pressed=true]", "B")
