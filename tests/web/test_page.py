"""Rounds of each game in real Chromium, by clicks, keys and taps."""

import pytest

from polysolve.web.room import Room
from tests.browser import chromium, open_page  # noqa: F401
from tests.web.serving import serving

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)  # the first move may wait for the compiler

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
PIECES = "#trays button:enabled"


@pytest.fixture
def room():
    return Room(seed=1)


@pytest.fixture
def begin(room, open_page):  # noqa: F811
    """Set up a match in the menu, and return its page."""
    pages, requests = [], []

    def begin_(game, shape=None, device=None, name=None, **fields):
        page = open_page(**device or {})
        pages.append(page)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        page.click(f"label:has([value={game}])")
        if shape:
            page.click(f"label:has([value='{shape}'])")
        if name:
            page.fill("[name=name-0]", name)
        for field, value in fields.items():
            page.select_option(f"[name={field.replace('_', '-')}]", value)
        page.click("#menu .primary")
        expect(page.locator("#table")).to_be_visible()
        return page

    with serving(room) as url:
        yield begin_
        for page in pages:
            page.close()
    assert all(request.startswith(url) for request in requests)


def settle(page):
    expect(page.locator("#table")).not_to_have_attribute("aria-busy", "true")


def click(page, selector):
    page.locator(selector).first.click()
    settle(page)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def moves(room):
    return room.record()["moves"]


def previewed(page):
    squares = page.locator(".grid .outlined").all()
    return sorted([*map(int, each.get_attribute("data-cell").split(","))] for each in squares)


def scores(page):
    return list(map(int, page.locator("#seats b").all_inner_texts()))


def test_a_round_of_race(begin, room):
    page = begin("race", "3x4x5", rounds="1", time="1")
    expect(page.locator("#headline")).to_have_text("Player 1: ready?")
    expect(page.locator("#clock")).to_have_text("5:00")
    click(page, "#proceed")
    click(page, "#trays [data-piece=L]")
    seen = [previewed(page)]
    for key in "r", "t", "ArrowLeft", "n":
        press(page, key)
        seen.append(previewed(page))
    assert len(set(map(str, seen))) >= 4
    press(page, "Enter")
    assert (moves(room)[-1]["piece"], moves(room)[-1]["cells"]) == ("L", seen[-1])
    click(page, ".grid [data-piece=L]")
    assert moves(room)[-1]["move"] == "take back"
    for _ in range(13):
        press(page, "h")
        expect(page.locator("#advice")).to_contain_text("can still be finished")
        press(page, "Enter")
    expect(page.locator("#headline")).to_have_text("Player 1 filled the shape!")
    press(page, "Enter")
    click(page, ".grid [data-cell='1,1,1']")
    expect(page.locator("#proceed")).to_have_text("Play again")
    assert [move["cells"] for move in moves(room) if move.get("piece") == "A"][1] == [[1, 1, 1]]
    assert scores(page) == room.record()["scores"]
    assert scores(page)[0] == 0


def test_a_round_of_blocking(begin, room):
    page = begin("blocking", "6x10", rounds="1", level_1="")
    for _ in range(7):
        click(page, PIECES)
        press(page, "1")
    expect(page.locator("#headline")).to_have_text("Player 2: place a piece.")
    click(page, "#trays [data-piece=B]")
    click(page, "#turn")
    click(page, "#board")
    assert {x for x, _, _ in moves(room)[-1]["cells"]} in ({4}, {5})  # upright, in the middle
    while room.record()["outcome"] is None:
        made = len(moves(room))
        press(page, "[", "n", "Enter")
        assert len(moves(room)) == made + 1
    expect(page.locator("#headline")).to_contain_text("win")
    assert scores(page) == room.record()["scores"]


def test_a_match_of_tower_against_the_computer(begin, room):
    page = begin("tower")
    click(page, "#trays [data-piece=C]")
    press(page, "r")
    click(page, ".grid [data-cell='0,1,0']")
    press(page, "ArrowUp", "ArrowUp", "Enter")
    assert moves(room)[0]["cells"] == [[0, 0, 0], [0, 1, 0], [0, 2, 0]]
    assert moves(room)[1]["cell"] == [0, 2, 1]
    while True:
        page.wait_for_selector("#proceed:visible, #hint:enabled")
        if page.is_visible("#proceed"):
            break
        press(page, "]", "n")
        click(page, "#place")
    expect(page.locator("#headline")).to_contain_text("wins!")
    assert scores(page) == room.record()["scores"]


def test_on_a_phone_a_tap_previews_and_a_second_one_places(begin, room):
    page = begin("tower", device=PHONE, players="1")
    page.tap("#trays [data-piece=C]")
    page.tap(".grid [data-cell='1,2,0']")
    assert (previewed(page), moves(room)) == ([[0, 2, 0], [1, 2, 0], [2, 2, 0]], [])
    page.tap(".grid [data-cell='1,2,0']")
    expect(page.locator("#headline")).to_contain_text("stone")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    expect(page.locator("#place")).to_be_in_viewport(ratio=1)


def test_a_reload_loses_nothing(begin, room):
    page = begin("blocking", "3x4x5", name="<b>Bo</b>", level_1="")
    press(page, *"1" * 14, "7", "Enter", "3", "t", "n")
    before = page.inner_text("#table"), previewed(page)
    page.reload()
    expect(page.locator("#table")).to_be_visible()
    assert (page.inner_text("#table"), previewed(page)) == before
    expect(page.locator("#headline")).to_have_text("<b>Bo</b>: place a piece.")


def test_a_saved_match_opens_from_the_menu_which_keeps_its_settings(begin, room, tmp_path):
    page = begin("tower", pieces="professional", players="6", touch="yes")
    press(page, "]", "]", "Enter")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(tmp_path / "saved.json")
    room.act("new", {"game": "blocking"})
    page.reload()
    page.click("#new-game")
    expect(page.locator("[name=players]")).to_have_value("6")
    page.set_input_files("#record-file", tmp_path / "saved.json")
    expect(page.locator("#trays [aria-pressed=true]")).to_have_text("B")


def test_a_piece_that_does_not_fit_is_told_its_rule(begin):
    page = begin("blocking", "2x5x6", level_1="")
    press(page, *"1" * 14)
    click(page, "#trays [data-piece=N]")
    press(page, "r", "t", "Enter")
    expect(page.locator("#notice")).to_contain_text("Blocking rule 4")
    expect(page.locator("#place")).to_be_disabled()


def test_the_page_ends_an_attempt_when_the_clock_runs_out(begin, room):
    page = begin("race", players="1")
    room.act("new", {"game": "race", "settings": {"players": 1, "seconds": 1}})
    page.reload()
    click(page, "text=Start the clock")
    expect(page.locator("#headline")).to_have_text("Player 1: 59 cubes left over.")
