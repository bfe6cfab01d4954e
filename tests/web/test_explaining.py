"""The page says why a move is illegal, what fell, and who won."""

import math
import re

import pytest

import polysolve as ps
from polysolve.games import Blocking, Computer, Pick, Race, Start, Stone, Stop, Tower
from tests.games.helpers import play, row
from tests.web.player import PHONE, RED, piece, square
from tests.web.positions import at_random, drafted, race, stone_on_a_bar


def stuck(game):
    return game.phase == "place" and set(game.stock) - {move.piece for move in game.legal_moves()}


def test_tower_names_the_rule_that_an_aim_breaks(sit_down):
    player = sit_down(stone_on_a_bar())
    player.click(piece("A"))
    player.aim(square([0, 0, 0]))
    player.click("#turn")
    player.sees("#advice", "Rule 5: piece 'A' rests on another, so more than half")
    player.press("ArrowRight")
    player.sees("#advice", "Rule 1: the marked cell is above the centre.")
    assert [each["cell"][:2] for each in player.scene["highlights"]] == [[1, 1]]


def test_a_refusal_marks_its_cell_and_quotes_no_coordinates(sit_down):
    game = drafted("6x5x2")
    first = game.legal_moves()[-1]
    player = sit_down(play(game, first), PHONE)
    player.click(piece(game.hands[game.turn][0]))
    player.click(square(first.cells[0]))
    assert player.preview[0] == RED
    player.sees("#advice", f"would overlap '{first.piece}' at the marked cell.")
    assert player.page.get_attribute(".grid .fault", "data-piece") == first.piece
    player.press(*["PageUp"] * 2, *["ArrowLeft"] * 6)
    player.sees("#advice", "Rule 4")
    assert "[" not in player.page.inner_text("#advice")


def test_a_dimmed_piece_says_why(sit_down):
    game, computer = Tower(cover="top"), Computer("easy")
    while not stuck(game):
        game.play(computer.choose(game))
    player = sit_down(game, PHONE)
    name = min(stuck(game))
    player.click(f"{piece(name)}.stuck")
    player.sees("#advice", re.compile(f"Piece {name} cannot be played anywhere now. Rule [56]"))
    player = sit_down(play(Tower(touch=True), Pick("B")), PHONE)
    player.click(f"{piece('C')}.stuck")
    player.sees("#advice", "Rule 8: piece 'B' was touched first.")


def test_a_topple_names_what_fell_and_shows_it_tipping(sit_down):
    # C lies two thirds on D, until B and then A are stood on its free end.
    base = ps.Placement("D", ((0, 0, 0), (0, 1, 0), (1, 0, 0)))
    moves = base, Stone((0, 1, 1)), row("C", 0, 1, 2, z=1), Stone((1, 0, 2))
    post = ps.Placement("B", ((2, 0, 2), (2, 0, 3)))
    player = sit_down(play(Tower(players=4, pieces="professional"), *moves, post, Stone((0, 0, 2))))
    player.click(piece("A"))
    player.press("r", "t")
    player.aim(square([2, 0, 0]))
    player.click(square([2, 0, 0]))
    player.sees("#headline", "Player 2 wins!")
    player.sees(
        "#advice",
        "Player 4 toppled the tower, and so loses. Pieces C, B and A lost their balance. "
        "On equal scores the later player wins.",
    )
    while math.hypot(*player.scene["pieces"][1]["tilt"]["spin"]) < 0.2:
        player.page.wait_for_timeout(50)
    tilts = {each["name"]: each.get("tilt") for each in player.scene["pieces"][:3]}
    assert tilts["D"] is None
    assert tilts["C"]["spin"][1] > 0 < tilts["B"]["spin"][1]  # down at the right
    assert ["tilt" in stone for stone in player.scene["stones"]] == [False, True, True]
    assert player.results == [
        ["", "Player 2", "Player 1", "Player 3", "Player 4"],
        ["Place", "1st", "2nd", "3rd", "4th"],
        ["Total", "3", "3", "2", "0"],
        ["Round 1", "3 piece C", "3 piece D", "2 piece B", "0 A toppled it"],
    ]


def test_the_end_of_a_race_has_the_tie_rule_the_rounds_and_the_clock(sit_down):
    game = play(race(rounds=1, players=3), row("B", 1, 2))
    game.play(Stop(), at=300)
    play(game, row("A", 0), Start(), Stop(), row("A", 0), Start(), row("B", 1, 2))
    game.play(Stop(), at=300)
    player = sit_down(game, PHONE)
    player.sees("#headline", "Player 1 and Player 3 share the win!")
    player.sees("#advice", re.compile("Equal totals.*57 cubes.*Time ran out for Player 3"))
    assert player.results[1:] == [
        ["Place", "1st", "1st", "3rd"],
        ["Total", "57", "57", "59"],
        ["Round 1", "57 time ran out", "57 time ran out", "59 stopped"],
    ]


def test_the_end_of_blocking_has_the_ranking_and_each_round(sit_down):
    game = at_random(Blocking(rounds=2))
    first, second = game.outcome().ranking
    player = sit_down(game)
    player.sees("#headline", f"Player {first + 1} wins!")
    player.sees("#advice", f"lowest total, with {game.scores[first]} cubes")
    rounds = [[result.penalties[first], result.penalties[second]] for result in game.results]
    assert [[*map(int, cells)] for _, *cells in player.results[3:]] == rounds


@pytest.mark.parametrize("goal", ["low", "high"])
def test_solo_tower_shows_its_height_and_its_goal(sit_down, goal):
    player = sit_down(stone_on_a_bar(players=1, goal=goal), PHONE)
    player.sees("#seats", "Height 1")
    player.sees("#round", f"goal: build {goal}")
    game = at_random(Tower(players=1, goal=goal))
    player = sit_down(game, PHONE)
    player.sees("#headline", f"at {game.height} cubes high.")
    player.sees("#advice", f"as {goal} as possible")


def test_what_fell_behind_the_tower_is_in_sight(sit_down):
    wall = ps.Placement("J", ((0, 0, 0), (0, 0, 1), (1, 0, 0), (2, 0, 0), (2, 0, 1)))
    hook = ps.Placement("F", ((0, 2, 0), (0, 2, 1), (1, 2, 1), (2, 2, 1)))
    player = sit_down(play(Tower(), wall, Stone((0, 0, 2)), hook))
    player.sees("#advice", "Piece F lost its balance.")
    assert [each.get("opacity", 1) < 1 for each in player.scene["pieces"][:2]] == [True, False]
    assert 90 < player.page.eval_on_selector("#solid", "(it) => it.viewer.view.yaw") % 360 < 270


def test_a_stone_that_topples_the_tower_is_blamed(sit_down):
    hook = ps.Placement("D", ((0, 2, 0), (0, 2, 1), (1, 2, 1)))
    player = sit_down(play(stone_on_a_bar(stone_weight=1), hook, Stone((1, 2, 2))))
    player.sees("#advice", "The last stone, shown in red, tipped piece D.")
    assert player.results[-1][2] == "3 piece D; the stone toppled it"
    assert player.scene["stones"][-1]["colour"] == RED


def test_the_result_of_blocking_shows_the_hands(sit_down):
    game = at_random(Blocking(rounds=1))
    player = sit_down(game)
    left = {piece.name for piece in game.puzzle.pieces} - {each.piece for each in game.placed}
    assert set(player.page.locator("#trays button:visible").all_inner_texts()) == left != set()


def test_copies_of_a_piece_read_differently_on_the_maps(sit_down):
    shape = ps.Puzzle({"A": "#", "Y": {"shape": "#", "count": 13}}, "7x1x2")
    game = play(Race(shape), row("A", 0), Start(), row("Y.1", 1), row("Y.2", 2), row("Y.12", 3))
    player = sit_down(game)
    assert [player.page.inner_text(square([x, 0, 0])) for x in range(4)] == ["A", "Y1", "Y2", "Y12"]
