"""Maps that can be read and hit, on a page that fits a phone."""

from itertools import combinations

import pytest

from polysolve.games import Blocking, Race
from polysolve.web.room import Room
from tests.web.player import DESKTOP, PHONE, SIDEWAYS, expect, piece, square
from tests.web.positions import PLAYER_AND_COMPUTER, drafted, lying, race, stone_on_a_bar

SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 600}}
on_a_phone = pytest.mark.parametrize("device", [PHONE, SIDEWAYS], ids=["upright", "sideways"])


def boxes(player, selector):
    measure = "(nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON())"
    return [box for box in player.page.eval_on_selector_all(selector, measure) if box["width"]]


def gap(a, b):
    return max(
        a["left"] - b["right"],
        b["left"] - a["right"],
        a["top"] - b["bottom"],
        b["top"] - a["bottom"],
    )


def assert_in_sight(player, selector):
    """Each shown element is what a finger would touch, near all four of its corners."""
    hidden = """(nodes) => nodes.filter((node) => {
      const { left, right, top, bottom, width } = node.getBoundingClientRect();
      const corners = [left + 6, right - 6].flatMap((x) => [[x, top + 6], [x, bottom - 6]]);
      return width && !corners.every((at) => node.contains(document.elementFromPoint(...at)));
    }).map((node) => node.outerHTML)"""
    assert boxes(player, selector)
    assert player.page.eval_on_selector_all(selector, hidden) == []


@on_a_phone
def test_the_maps_of_every_built_in_solid_are_aligned_apart_and_in_sight(sit_down, device):
    player = sit_down(race(), device)
    for shape in Room().menu()["shapes"]:
        if shape["class"] == "flat":
            continue
        player.room.act("new", {"game": "race", "shapes": [shape["name"]]})
        player.page.evaluate("document.onvisibilitychange()")  # as on coming back from another tab
        player.settle()
        player.page.evaluate(
            "new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))"
        )
        maps, [board] = boxes(player, ".grid"), boxes(player, "#board")
        assert len({(each["width"], each["height"]) for each in maps}) == 1
        assert all(gap(*pair) >= 11 for pair in combinations(maps + boxes(player, "#view"), 2))
        assert max(each["bottom"] for each in maps) <= board["bottom"] + 1, shape["name"]
        assert max(each["right"] for each in maps) <= board["right"] + 1, shape["name"]
        least = 28 if shape["name"] in ("3x4x5", "2x5x6") else 22
        assert min(each["width"] for each in boxes(player, ".grid div")) >= least, shape["name"]


def test_a_shape_too_large_for_both_swaps_its_maps_and_its_3d_view(sit_down):
    player = sit_down(Race("pyramid"), PHONE)
    for shown, hidden in (".grid", "#solid"), ("#solid", ".grid"):
        assert boxes(player, shown) and not boxes(player, hidden)
        assert_in_sight(player, shown)
        player.click("#swap")


@on_a_phone
def test_the_maps_and_the_trays_hold_still_during_play(sit_down, device):
    player = sit_down(race(), device)
    player.click("#proceed")
    before = boxes(player, ".grid div, .slots > *")
    for _ in range(6):
        player.click("#hint")
        player.click("#place")
        assert boxes(player, ".grid div, .slots > *") == before


def test_cells_stand_out_from_holes(sit_down):
    player = sit_down(Race("well"), PHONE)
    lightness = "(node) => Number(getComputedStyle(node).backgroundColor.match(/\\d+/g)[1])"
    for scheme in "dark", "light":
        player.page.emulate_media(color_scheme=scheme)
        cell, hole = (player.page.eval_on_selector(x, lightness) for x in (".grid div", ".grid"))
        assert cell > hole + 25


def test_the_stones_mark_has_a_legend(sit_down):
    player = sit_down(stone_on_a_bar(), PHONE)
    player.sees(square([1, 0, 0]), "1●")
    player.sees("#maps figcaption", "● stone")
    assert player.page.eval_on_selector("figcaption", "(c) => c.scrollWidth <= c.clientWidth")


@on_a_phone
def test_the_menu_fits_a_phone(sit_down, device):
    player = sit_down(device=device)
    for game in "race", "blocking", "tower":
        player.click(f"label:has([value={game}])")
        controls = "#menu :is(button, select, input:not([type]), #games label)"
        assert_in_sight(player, controls)
        assert all(gap(*pair) > 0 for pair in combinations(boxes(player, controls), 2))
        assert min(each["height"] for each in boxes(player, controls)) >= 44


@on_a_phone
@pytest.mark.parametrize("match", [race, drafted, stone_on_a_bar])
def test_the_table_fits_a_phone(sit_down, match, device):
    player = sit_down(match(), device)
    player.press("Enter", "1")
    assert_in_sight(player, "#table :is(header button, #controls button, .grid, #solid, #seats)")
    assert_in_sight(player, "#trays [aria-disabled=false]")
    sizes = [min(each["width"], each["height"]) for each in boxes(player, "#table button")]
    assert min(sizes) >= 44
    assert player.page.evaluate("document.documentElement.scrollWidth == innerWidth")


def test_the_focus_outlasts_a_pick_and_the_computers_answer(sit_down):
    player = sit_down(Blocking(), seats=PLAYER_AND_COMPUTER)
    player.click(piece("C"))
    for made in 2, 4, 6:
        player.sees("#headline", "Ann: pick")
        assert len(player.moves) == made
        expect(player.page.locator("#trays section:first-child button:focus")).to_be_visible()
        player.press("Enter")


@pytest.mark.parametrize("device", [DESKTOP, PHONE, SIDEWAYS, SMALL_PHONE])
def test_default_names_are_whole_for_any_number_of_players(sit_down, device):
    for players in 4, 8:
        seats = [{"name": f"Computer {n + 1}", "level": "medium"} for n in range(players)]
        seats[1] = {}  # who is to fix the cube
        player = sit_down(Race(lying("5x4x3"), players=players), device, seats)
        cut = "(nodes) => nodes.filter((node) => node.scrollWidth > node.clientWidth).length"
        assert player.page.eval_on_selector_all("#seats span", cut) == 0


def test_layers_that_are_out_of_sight_have_a_sign(sit_down):
    player = sit_down(Race("pyramid"), SMALL_PHONE)
    expect(player.page.locator("#more")).to_be_in_viewport()
    player.page.eval_on_selector("#board", "(board) => board.scrollTo(0, board.scrollHeight)")
    expect(player.page.locator("#more")).to_be_hidden()
