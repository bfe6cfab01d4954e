from functools import cache
from random import Random

import pytest

import polysolve as ps
from polysolve.games import Blocking, Computer, IllegalMove, Pick, TakeBack
from polysolve.games.blocking import search
from tests.games.helpers import play, refused, row

RODS = {"one": "#", "two": "##", "three": "###", "four": "####"}


def drafted(shape="6x1", order=("one", "two", "three", "four"), **settings):
    return play(Blocking(shape, pieces=RODS, **settings), *map(Pick, order))


def test_rule_1_the_players_pick_in_turn_until_they_hold_half_each():
    game = Blocking("heart")
    refused(game, ps.Placement("A", ((4, 4, 0),)), rule=1)
    pickers = []
    while game.phase == "pick":
        pickers.append(game.turn)
        game.play(game.legal_moves()[0])
        if game.pool:
            refused(game, game.moves[-1], rule=1)
    assert pickers == [0, 1] * 7
    assert game.hands == (tuple("ACLSUOJ"), tuple("BDTPYQN"))


@pytest.mark.parametrize(("first", "expected"), [(0, [0, 1, 0, 1]), (1, [1, 0, 1, 0])])
def test_rule_2_the_first_pick_alternates(first, expected):
    game, openers = Blocking("6x1", pieces=RODS, first=first), []
    while game.turn is not None:
        if len(game.pool) == 4:
            openers.append(game.turn)
        game.play(game.legal_moves()[0])
    assert openers == expected


def test_rule_3_whoever_picked_the_single_cube_places_second():
    assert drafted(order=["two", "one", "three", "four"]).turn == 0
    game = drafted(order=["two", "three", "one", "four"])
    assert game.turn == 1
    refused(game, row("one", 0), rule=3)


@pytest.mark.parametrize("first", [0, 1])
def test_with_no_single_cube_the_first_picker_places_second(first):
    game = Blocking("6x10", pieces="pentominoes", first=first)
    assert play(game, *game.legal_moves()).turn == 1 - first


def test_rule_4_pieces_go_in_turn_wholly_inside_and_never_move():
    game = drafted()
    assert "[6, 0, 0] is outside" in refused(game, row("two", 5, 6), rule=4)
    assert "shape of" in refused(game, row("two", 0, 2), rule=4)
    game.play(row("two", 1, 0))
    assert game.turn == 0
    assert refused(game, row("three", 1, 2, 3), rule=4) == (
        "Blocking rule 4: piece 'three' would overlap 'two' at [1, 0, 0]"
    )
    refused(game, row("four", 2, 3, 4, 5), rule=4)
    assert "never moves" in refused(game, row("two", 4, 5), rule=4)
    refused(game, TakeBack("two"), rule=4)


def test_rule_5_a_blocked_player_is_skipped_and_what_is_left_in_hand_counts():
    game = play(drafted(rounds=1), row("two", 0, 1), row("one", 2))
    assert (game.turn, game.outcome()) == (0, None)
    game.play(row("three", 3, 4, 5))
    assert game.scores == game.results[0].penalties == (0, 4)


def test_rule_6_the_lowest_total_of_four_rounds_wins():
    game = Blocking("6x1", pieces=RODS)
    for picks in ["one two three four", "two one four three"] * 2:
        assert game.outcome() is None
        play(
            game, *map(Pick, picks.split()), row("two", 0, 1), row("one", 2), row("three", 3, 4, 5)
        )
    assert (game.scores, game.outcome().winners) == ((0, 16), (0,))
    refused(game, Pick("one"), rule=6)


def test_equal_totals_share_the_win():
    game = play(drafted("10x1", rounds=1), row("two", 0, 1), row("one", 2))
    play(game, row("four", 3, 4, 5, 6), row("three", 7, 8, 9))
    assert game.outcome().winners == (0, 1)


def test_a_piece_needs_no_support():
    game = play(drafted("2x2x3"), ps.Placement("two", ((0, 0, 2), (1, 0, 2))))
    assert len(game.placed) == 1


def test_rounds_take_the_shapes_in_rotation_and_copies_get_names():
    game = Blocking("2x2", "3x1", pieces={"I": {"shape": "##", "count": 2}}, rounds=3)
    assert game.pool == ("I.1", "I.2")
    while game.turn is not None:
        game.play(game.legal_moves()[0])
    assert [result.puzzle.name for result in game.results] == ["2x2", "3x1", "2x2"]


@pytest.mark.parametrize(
    ("shape", "settings", "complaint"),
    [
        ("3x3x3", {"pieces": "soma"}, "cannot share 7 pieces equally"),
        ("5x13", {}, "at most 64"),
        ("##?", {}, "no optional cells"),
        ("6x10", {"pieces": {"I": {"shape": "##", "count": [2, 4]}}}, "needs a fixed count"),
        ("6x10", {"rounds": 0}, "rounds must be a whole number from 1"),
    ],
)
def test_what_cannot_be_played_is_refused(shape, settings, complaint):
    with pytest.raises(ps.InputError, match=complaint):
        Blocking(shape, **settings)


def test_an_illegal_move_is_bad_input():
    assert issubclass(IllegalMove, ps.InputError)
    with pytest.raises(ps.InputError, match="'A' is not a move"):
        Blocking().play("A")


def perfect_margin(game):
    """Player 1's cubes left less player 0's, by plain minimax over the public interface."""

    @cache
    def value(_placed, _turn):
        if game.turn is None:
            return game.scores[1] - game.scores[0]
        values = []
        for move in game.legal_moves():
            game.play(move)
            values.append(value(frozenset(game.placed), game.turn))
            game.undo()
        return min(values) if game.turn else max(values)

    return value(frozenset(game.placed), game.turn)


def placements_left(game):
    puzzle = game.puzzle.replace(placed=game.placed)
    return [each for each in puzzle.placements() if each.piece in game.hands[0] + game.hands[1]]


def endgame(seed):
    game, random = Blocking(["6x10", "3x4x5", "castle"][seed % 3], rounds=1), Random(seed)
    while game.turn is not None and (game.pool or len(placements_left(game)) > 40):
        game.play(random.choice(game.legal_moves()))
    return game


def test_every_level_plays_endgames_exactly():
    could_go_wrong = 0
    for seed in range(30):
        game = endgame(seed)
        if game.turn is not None:
            values = {move: perfect_margin(play(game.copy(), move)) for move in game.legal_moves()}
            for level in "easy", "medium", "hard":
                chosen = Computer(level, seed=seed, seconds=0.001).choose(game)
                assert values[chosen] == (min if game.turn else max)(values.values())
            could_go_wrong += len(set(values.values())) > 1
    assert could_go_wrong >= 10


@pytest.mark.parametrize("steps", [1, 1_000, 10**9])
def test_the_search_finds_the_true_value_however_often_it_pauses(steps):
    game = drafted("3x4", rounds=1)
    number = {cell: 1 << bit for bit, cell in enumerate(game.puzzle.target.shape)}
    placements = game.puzzle.placements()
    masks = [[sum(map(number.get, p.cells)) for p in placements if p.piece == n] for n in RODS]
    paused = search.new_search([1, 2, 3, 4], [1, 0, 1, 0], masks)
    search.restart(paused, depth=5, width=len(placements))
    while paused.status[0]["ply"] >= 0:
        search.advance(paused, steps)
    assert paused.status[0]["exact"]
    assert paused.plies[0]["best"] == -perfect_margin(game) * search.CUBE


@pytest.mark.parametrize(("stronger", "weaker"), [("medium", "easy"), ("hard", "medium")])
def test_a_higher_level_leaves_fewer_cubes(stronger, weaker):
    game, seats = Blocking("5x12", "heart", rounds=8), [Computer(stronger), Computer(weaker)]
    while game.turn is not None:
        game.play(seats[game.turn].choose(game))
    assert game.outcome().winners == (0,)
