"""What is previewed is what is played, and one gesture makes one move."""

from random import Random

import pytest

from polysolve.games import Blocking, Race, Stop, Tower
from tests.games.helpers import play, row
from tests.web.player import DESKTOP, GREEN, PHONE, RED, expect, piece, square
from tests.web.positions import drafted, lying, race, stone_on_a_bar

by_mouse_and_touch = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "touch"])
MATCHES = {
    "race": (race, PHONE),
    "flat race": (lambda: race("10x6x1"), DESKTOP),
    "blocking": (lambda: drafted("6x5x2"), DESKTOP),
    "tower by mouse": (Tower, DESKTOP),
    "tower by touch": (lambda: Tower(pieces="professional"), PHONE),
}


@pytest.mark.parametrize("name", MATCHES)
def test_each_aim_covers_its_cell_and_each_move_played_is_its_preview(sit_down, name):
    match, device = MATCHES[name]
    player, random = sit_down(match(), device), Random(name)
    if "race" in name:
        player.click("#proceed")
    table, seen = player.table, []
    shown = 2 if "tower" in name else 3  # of a cell's coordinates: one points at a column

    def place_of(cell):  # on a map; a flat shape has none, and there it is the top of the cell
        return [*cell[:2], 0.4] if name == "flat race" else square([*cell[:shown], 0][:3])

    def aim_somewhere():
        cell, before = list(random.choice(table["cells"])), player.preview
        if player.by_touch and before and before[0] == GREEN:
            return before  # another tap might be on it
        player.aim(place_of(cell))
        colour, cells = player.preview
        legal = [move.get("cells") or [move.get("cell")] for move in table["moves"]]
        assert cell[:shown] in [each[:shown] for each in cells]
        assert (colour == GREEN) == (cells in legal)
        seen.append((colour, cell))
        return colour, cells

    played = 0
    while played < 6:
        made = len(player.moves)
        if table["phase"] != "stone":
            names = {move["piece"] for move in table["moves"] if move["move"] == "place"}
            player.click(piece(random.choice(sorted(names))))
            player.press(*random.choices("rft", k=random.randrange(3)))
        for _ in range(5):
            colour, cells = aim_somewhere()
        assert len(player.moves) == made
        if colour == RED:
            player.sees("#advice", "Rule ")
            player.click(place_of(seen[-1][1]))
            assert len(player.moves) == made
            player.press("n")
            colour, cells = player.preview
        player.click(random.choice([random.choice(cells), place_of(random.choice(cells))]))
        assert (len(player.moves), player.played) == (made + 1, cells)
        played += 1
        if (table := player.table)["outcome"]:
            player.click("#undo")
            table = player.table
    assert {colour for colour, _ in seen} == {GREEN, RED}


@by_mouse_and_touch
def test_in_tower_an_illegal_aim_stays_where_it_is_and_plays_nothing(sit_down, device):
    player = sit_down(stone_on_a_bar(), device)
    player.click(piece("A"))
    for _ in range(2):
        player.click([1, 0, 1.05])  # the top of the stone
    assert player.preview[0] == RED
    assert [1, 0, 1] in player.preview[1]
    player.sees("#advice", "Rule 6: piece 'A' would rest on a stone.")
    player.aim(square([0, 2, 0]))
    player.click("#place")
    for cell, words in ([1, 0, 0], "not go on a stone"), ([2, 2, 0], "a stone goes on a piece"):
        for _ in range(2):
            player.click(square(cell))
        assert (player.preview[0], player.preview[1][0][:2]) == (RED, cell[:2])
        player.sees("#advice", words)
    assert len(player.moves) == 3


@by_mouse_and_touch
def test_a_double_click_drafts_once(sit_down, device):
    player = sit_down(Blocking(), device)
    player.double_click(piece("C"))
    assert player.moves == [{"move": "pick", "piece": "C"}]


@by_mouse_and_touch
def test_a_double_click_places_a_piece_and_leaves_the_stone(sit_down, device):
    player = sit_down(Tower(), device)
    player.double_click(piece("C"))
    assert player.held == ["C"]
    player.aim(square([1, 0, 0]))
    player.double_click(square([1, 0, 0]))
    assert [move["move"] for move in player.moves] == ["place"]


@by_mouse_and_touch
def test_a_double_click_does_not_carry_over_into_the_next_phase_of_a_race(sit_down, device):
    player = sit_down(Race(lying("5x4x3")), device)
    player.aim(square([2, 2, 1]))
    player.double_click("#place")
    assert player.table["phase"] == "start"  # the opponent's clock
    player.double_click("#proceed")
    player.click(piece("B"))
    player.aim(square([0, 0, 0]))
    player.double_click(square([0, 0, 0]))
    assert player.moves[-1]["move"] == "place"  # and not taken back
    player.click("#stop")
    player.double_click("#giving-up .primary")
    assert player.table["waitsFor"] == "next"
    player.double_click("#proceed")
    assert (player.table["phase"], player.table["placed"]) == ("fix", [])


@by_mouse_and_touch
def test_a_double_click_on_the_last_piece_does_not_skip_the_result(sit_down, device):
    game = drafted()
    while not game.results:
        game.play(game.legal_moves()[0])
    game.undo()
    player = sit_down(game, device)
    while player.table["waitsFor"] == "person":
        player.press("1")
        player.double_click("#place")
    assert player.table["waitsFor"] == "next"


def test_a_held_key_acts_once_and_quick_turns_all_count(sit_down):
    player = sit_down(play(race(), Stop()))
    player.page.keyboard.down("Enter")
    player.page.wait_for_timeout(500)  # a keyboard waits that long before it repeats
    player.press("n")  # so that another Enter would have a move to make
    for _ in range(3):
        player.page.keyboard.down("Enter")
    player.page.keyboard.up("Enter")
    player.settle()
    assert (player.table["phase"], player.table["placed"]) == ("fix", [])
    player = sit_down(Tower())
    player.click(piece("C"))
    player.aim(square([0, 0, 0]))
    before = player.preview
    player.double_click("#turn")
    assert player.preview == before


@by_mouse_and_touch
def test_in_3d_a_click_on_the_hint_plays_it(sit_down, device):
    player = sit_down(race(), device)
    player.click("#proceed")
    for made in range(3, 8):
        player.click("#hint")
        _, hinted = player.preview
        player.click(piece(*player.held))
        assert player.preview == (GREEN, hinted)
        player.click(hinted[-1])
        assert (len(player.moves), player.played) == (made, hinted)


@by_mouse_and_touch
def test_in_tower_a_click_on_the_top_of_the_preview_plays_it(sit_down, device):
    player = sit_down(Tower(), device)
    player.click(piece("C"))
    player.press("r", "t")
    player.aim(square([2, 2, 0]))
    player.click([2, 2, 2.4])
    assert player.played == [[2, 2, 0], [2, 2, 1], [2, 2, 2]]


@by_mouse_and_touch
def test_a_click_on_a_placed_piece_places_nothing_and_the_hand_can_be_emptied(sit_down, device):
    player = sit_down(race("5x4x3", row("B", 2, 3), row("C", 0, 1, 2, y=2)), device)
    player.click("#proceed")
    for place, put_down in (square([2, 2, 0]), "#put-down"), ([3, -0.5, 0], piece("D")):
        made = len(player.moves)
        player.click(piece("D"))
        player.click(place)
        player.sees("#advice", "first put D down")
        assert (player.preview[0], len(player.moves)) == (RED, made)
        player.click(put_down)
        assert (player.preview, player.held) == (None, [])
        player.click(place)
        assert (player.moves[-1]["move"], player.held) == ("take back", [])
    expect(player.page.locator("#put-down")).to_be_disabled()


@by_mouse_and_touch
def test_the_top_of_a_placed_piece_aims_above_it_until_the_hand_is_emptied(sit_down, device):
    player, top = sit_down(race("5x4x3", row("B", 2, 3)), device), [2, 0, 0.5]
    player.click("#proceed")
    player.click(piece("C"))
    player.aim(top)
    assert player.preview == (GREEN, [[1, 0, 1], [2, 0, 1], [3, 0, 1]])
    player.sees("#advice", "To take B back, first put C down.")
    player.click("#put-down")
    player.click(top)
    assert [move["move"] for move in player.moves[3:]] == ["take back"]


@pytest.mark.parametrize("match", [race, drafted, Tower])
def test_place_plays_what_was_aimed_however_the_mouse_gets_there(sit_down, match):
    player = sit_down(match())
    player.press("Enter", "2")
    player.aim(square([0, 1, 0]))
    if player.preview[0] == RED:
        player.press("n")
    aimed = player.preview
    player.travel(player.where(square([2, 2, 0])))
    assert player.preview != aimed
    player.click("#place")
    assert (GREEN, player.played) == aimed


def test_the_way_to_a_button_or_back_to_the_green_keeps_the_aim(sit_down):
    player = sit_down(race("10x6x1"))
    player.click("#proceed")
    player.click(piece("C"))
    player.aim([1, 4, 0.4])
    player.click("#turn")
    assert player.preview == (GREEN, [[1, 3, 0], [1, 4, 0], [1, 5, 0]])
    player.click([1, 3, 0.4])
    assert player.played == [[1, 3, 0], [1, 4, 0], [1, 5, 0]]


def test_a_mouse_that_only_crosses_the_board_aims_at_nothing(sit_down):
    player = sit_down(Tower())
    player.click(piece("C"))
    player.travel(player.where(square([1, 0, 0])))
    player.click("#place")
    assert (player.preview, player.moves) == (None, [])


def test_in_tower_a_tap_below_the_preview_plays_nothing(sit_down):
    player = sit_down(stone_on_a_bar(), PHONE)
    player.click(piece("A"))
    player.press("r", "t")
    player.click(square([0, 0, 0]))
    for below in [0, -0.5, -1.2], [0, -0.5, -0.3]:
        player.click(below)
        assert (player.preview, len(player.moves)) == ((GREEN, [[0, 0, 1], [0, 0, 2]]), 2)
    ring = player.page.eval_on_selector(".preview", "(node) => getComputedStyle(node).boxShadow")
    assert "rgb(255, 255, 255)" in ring  # the piece below is green too
    player.click([0, -0.5, 2])
    player.click(square([0, 0, 0]))
    player.click([0, -0.5, -1.2])
    assert len(player.moves) == 3
    player.click([0, 0, 3.05])
    assert player.moves[-1] == {"move": "stone", "cell": [0, 0, 3]}


def test_someone_who_goes_on_tapping_is_heard(sit_down):
    player = sit_down(Tower(), PHONE)
    player.click(piece("C"))
    player.presses(square([1, 0, 0]), [0, 0.15, 0.3, 0.45])
    assert len(player.moves) == 1


def test_the_words_speak_of_the_hint_only_while_it_is_the_preview(sit_down):
    player = sit_down(race())
    player.click("#proceed")
    player.click("#hint")
    hinted = player.preview
    for cell in [4, 3, 2], [0, 3, 2], [4, 0, 2]:
        player.aim(square(cell))
        assert player.preview != hinted and "Hint:" not in player.page.inner_text("#advice")
    player.aim(square(hinted[1][0]))
    player.sees("#advice", "Hint:")
