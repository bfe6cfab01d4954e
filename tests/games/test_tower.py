from itertools import product

import pytest

import polysolve as ps
from polysolve.games import Computer, Pick, Stone, TakeBack, Tower
from polysolve.games.tower import opponent, sketch
from tests.games.helpers import play, refused, row

TWO_DOMINOES = "professional"  # A and B


def piece(name, *cells):
    return ps.Placement(name, tuple(sorted(cells)))


def upright(name, x, y, *zs):
    return piece(name, *((x, y, z) for z in zs))


def opened(**settings):
    """The rod of three lies along the front, with a stone on its right end."""
    return play(Tower(**settings), row("C", 0, 1, 2), Stone((2, 0, 1)))


def finished(game, level="medium", seed=0):
    computer = Computer(level, seed=seed)
    while game.turn is not None:
        game.play(computer.choose(game))
    return game


def ending_in(reason, **settings):
    games = (finished(Tower(**settings), "easy", seed) for seed in range(100))
    return next(game for game in games if game.outcome().reason == reason)


@pytest.mark.parametrize(
    ("pieces", "count", "cubes", "largest", "players"),
    [("standard", 12, 45, 5, [1, 2, 3, 4]), ("professional", 24, 99, 6, [1, 2, 3, 4, 6, 8])],
)
def test_the_sets_have_the_published_sizes_and_player_counts(
    pieces, count, cubes, largest, players
):
    game = Tower(pieces=pieces)
    sizes = [len(shape) for shape in game.stock.values()]
    assert (len(sizes), sum(sizes), set(sizes)) == (count, cubes, {*range(2, largest + 1)})
    assert {move.piece for move in game.legal_moves()} == set(game.stock)
    for number in range(10):
        if number in players:
            assert len(Tower(pieces=pieces, players=number).scores) == number
        else:
            with pytest.raises(ps.InputError, match=f"players, not {number}"):
                Tower(pieces=pieces, players=number)


def test_the_standard_set_is_every_piece_of_two_to_four_cubes_and_one_of_five():
    shapes = [shape.canonical() for shape in Tower().stock.values()]
    small = {shape for size in (2, 3, 4) for shape in ps.polycubes(size)}
    assert len(set(shapes)) == 12 and [len(each) for each in set(shapes) - small] == [5]


@pytest.mark.parametrize(
    ("stock", "complaint"),
    [
        ({}, "stock: expected a table of 1 to 32 shapes"),
        ({"A": "2x2x2"}, "stock: piece 'A': it does not fit over the ring"),
        ({"A": "#.#"}, "cubes that hang together"),
    ],
)
def test_a_stock_that_cannot_be_played_is_refused(stock, complaint):
    with pytest.raises(ps.InputError, match=complaint):
        Tower(stock=stock)


def test_rule_1_nothing_goes_above_the_centre_or_outside_the_ring():
    assert "above the centre" in refused(Tower(), row("A", 0, 1, y=1), rule=1)
    assert "outside the ring" in refused(Tower(), row("A", 2, 3), rule=1)
    squares = {cell[:2] for move in Tower().legal_moves() for cell in move.cells}
    assert squares == set(product(range(3), repeat=2)) - {(1, 1)}


def test_rule_2_a_turn_is_any_piece_and_then_a_stone_on_any_piece():
    game = opened(players=3)
    refused(game, Stone((0, 0, 1)), rule=2)
    refused(game, row("Z", 0, 1, y=2), rule=2)
    refused(game, row("A", 0, 2, y=2), rule=2)
    game.play(row("A", 0, 1, y=2))
    assert (game.turn, game.phase) == (1, "stone")
    refused(game, upright("B", 2, 2, 0, 1), rule=2)
    refused(game, Stone((2, 2, 0)), rule=2)
    assert set(game.legal_moves()) == {Stone((x, y, 1)) for x in (0, 1) for y in (0, 2)}
    assert play(game, Stone((0, 0, 1))).turn == 2


def test_rule_3_a_player_takes_the_tile_of_the_piece():
    game = play(
        opened(pieces=TWO_DOMINOES), row("A", 0, 1, y=2), Stone((0, 2, 1)), upright("B", 2, 2, 0, 1)
    )
    assert (game.tiles, game.scores) == (((3, 2), (2,)), (5, 2))


def test_rule_4_a_piece_goes_above_the_others_and_may_leave_a_gap():
    arch = piece("J", (0, 0, 0), (0, 0, 1), (0, 1, 1), (0, 2, 1), (0, 2, 0))
    game = play(
        Tower(pieces=TWO_DOMINOES),
        arch,
        Stone((0, 0, 2)),
        upright("A", 0, 1, 2, 3),
        Stone((0, 2, 2)),
    )
    refused(game, upright("B", 0, 1, 0, 1), rule=4)
    assert "in the air" in refused(game, row("B", 1, 2, z=1), rule=4)
    roof = piece("D", (1, 0, 0), (1, 0, 1), (2, 0, 1))
    play(game, roof, Stone((1, 0, 2)))
    refused(game, piece("B", (2, 0, 0), (2, 1, 0)), rule=4)


def test_rule_5_by_footprint_more_than_half_of_the_new_piece_lies_over_pieces():
    half_over = piece("D", (0, 0, 1), (0, 0, 2), (0, 1, 1))
    refused(opened(), half_over, rule=5)
    play(opened(), piece("D", (0, 0, 1), (1, 0, 1), (0, 1, 1)))
    play(opened(), upright("A", 0, 0, 1, 2))


def test_rule_5_by_top_more_than_half_of_the_lower_piece_is_covered():
    refused(opened(cover="top"), upright("A", 0, 0, 1, 2), rule=5)
    play(opened(cover="top"), row("A", 0, 1, z=1))
    game = play(Tower(cover="top", pieces=TWO_DOMINOES), row("A", 0, 1), Stone((1, 0, 1)))
    refused(game, upright("B", 0, 0, 1, 2), rule=5)


def test_rule_6_a_piece_may_overhang_a_stone_but_not_rest_on_it():
    refused(opened(), row("A", 1, 2, z=1), rule=6)
    refused(opened(), upright("A", 2, 0, 2, 3), rule=6)
    game = play(opened(), piece("D", (1, 0, 1), (1, 0, 2), (2, 0, 2)))
    assert game.phase == "stone"


def test_rule_7_a_stone_goes_on_no_stone_and_under_no_piece():
    game = play(opened(), piece("D", (1, 0, 1), (1, 0, 2), (0, 0, 2)))
    assert "on a stone" in refused(game, Stone((2, 0, 2)), rule=7)
    assert "under a piece" in refused(game, Stone((0, 0, 1)), rule=7)
    with pytest.raises(ps.InputError, match="whole numbers"):
        Stone((0.5, 0, 3))  # so it cannot reach past an edge


def test_rule_8_a_touched_piece_must_be_played():
    game = Tower(touch=True)
    refused(game, row("A", 0, 1), rule=8)
    game.play(Pick("A"))
    refused(game, row("B", 0, 1), rule=8)
    refused(game, Pick("B"), rule=8)
    assert {move.piece for move in game.legal_moves()} == {"A"}
    assert play(game, row("A", 0, 1), Stone((0, 0, 1))).phase == "pick"


def test_rule_8_nothing_placed_moves_again():
    refused(opened(), row("C", 0, 1, 2, y=2), rule=8)
    refused(opened(), TakeBack("C"), rule=2)


def test_rule_9_a_topple_belongs_to_the_player_who_moved():
    game = play(opened(), piece("F", (0, 2, 0), (0, 2, 1), (1, 2, 1), (2, 2, 1)))
    assert (game.toppled_by, game.turn, game.scores) == (1, None, (3, 0))


def test_a_stone_can_topple_the_tower():
    game = play(opened(stone_weight=1), piece("D", (0, 2, 0), (0, 2, 1), (1, 2, 1)))
    assert play(game.copy(), Stone((0, 2, 2))).toppled_by is None
    assert (play(game, Stone((1, 2, 2))).toppled_by, game.scores) == (1, (3, 3))


def test_rule_10_the_toppler_loses_and_the_others_rank_by_score_the_later_first():
    game = play(opened(players=4, pieces=TWO_DOMINOES), row("A", 0, 1, y=2), Stone((0, 2, 1)))
    play(game, upright("B", 2, 2, 0, 1), Stone((2, 2, 2)))
    play(game, piece("D", (0, 0, 1), (0, 0, 2), (1, 0, 1)), Stone((0, 0, 3)))
    game.play(piece("H", (1, 0, 2), (1, 0, 3), (2, 0, 3), (2, 0, 4)))
    assert (game.toppled_by, game.scores) == (0, (3, 2, 2, 3))
    assert (game.outcome().winners, game.outcome().ranking) == ((3,), (3, 2, 1, 0))
    refused(game, Stone((2, 0, 5)), rule=10)


@pytest.mark.parametrize("reason", ["every piece is placed", "no piece can be placed"])
def test_rule_10_without_a_topple_the_highest_score_wins(reason):
    game = ending_in(reason)
    assert bool(game.stock) == (reason == "no piece can be placed")
    assert game.scores[game.outcome().winners[0]] == max(game.scores)


def test_solo_is_won_by_placing_the_whole_set_low_or_high():
    low, high = (finished(Tower(players=1, goal=goal)) for goal in ("low", "high"))
    assert low.outcome().winners == high.outcome().winners == (0,)
    assert low.scores == (45,)
    assert low.height < high.height
    assert ending_in("the tower toppled", players=1).outcome().winners == ()


@pytest.mark.parametrize(
    "settings",
    [{"touch": True}, {"cover": "top", "players": 3}, {"pieces": "professional", "players": 8}],
)
def test_the_computer_topples_the_tower_only_when_it_must(settings):
    game = finished(Tower(**settings))
    assert len(game.placed) > 4
    if game.toppled_by is not None:
        game.undo()
        assert all(play(game.copy(), move).toppled_by is not None for move in game.legal_moves())


def test_the_medium_level_beats_the_easy_one():
    wins = 0
    for seed in range(10):
        game, seat = Tower(), seed % 2
        while game.turn is not None:
            game.play(Computer("medium" if game.turn == seat else "easy", seed=seed).choose(game))
        wins += game.outcome().winners == (seat,)
    assert wins >= 8


@pytest.mark.parametrize("cover", ["footprint", "top"])
def test_the_computers_sketch_has_the_true_legal_moves(cover):
    for seed in range(5):
        record, game = finished(Tower(cover=cover), "easy", seed), Tower(cover=cover)
        drawn = opponent.sketch_of(game)
        for ply, move in enumerate(record.moves):
            legal = {opponent.move_number(game, each) for each in game.legal_moves()}
            every = range(8 if ply % 2 else len(drawn.poses))
            assert {each for each in every if sketch.play(drawn, ply, each)} == legal
            sketch.play(drawn, ply, opponent.move_number(game, move))
            game.play(move)
