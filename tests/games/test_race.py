import pytest

import polysolve as ps
from polysolve.games import Computer, Hint, Race, Start, Stop, TakeBack
from tests.games.helpers import Clock, play, refused, row

RODS = {"one": "#", "two": "##", "three": "###"}
SMALL = {"A": "#", "B": "##", "C": "###", "D": "##/#.", "L": "###/#..", "V": "##/#."}


def building(**settings):
    """A strip of six cells, with the cube at its left end and the clock just started."""
    return play(Race("6x1", pieces=RODS, **settings), row("one", 0), Start())


def test_rule_1_the_next_player_fixes_the_cube_on_any_cell():
    game = Race("3x4x5", players=3)
    assert (game.solver, game.turn, game.phase) == (0, 1, "fix")
    assert [move.cells[0] for move in game.legal_moves()] == list(ps.Polycube("3x4x5"))
    refused(game, row("B", 0, 1), rule=1)
    refused(game, row("A", 3), rule=1)
    refused(game, Start(), rule=1)
    assert play(game, row("A", 2)).turn == 0


@pytest.mark.parametrize(
    ("shape", "seconds"), [("6x10", 60), ("2x5x6", 180), ("sofa", 180), ("3x4x5", 300)]
)
def test_rule_2_the_time_depends_on_the_class_of_shape(shape, seconds):
    assert Race(shape).time_limit == seconds


def test_rule_2_times_can_be_adjusted():
    assert Race("6x10", seconds=90).time_limit == 90
    assert Race(seconds={"flat": 150}).seconds == {"flat": 150, "two-high": 180, "3D": 300}
    for bad in 0, -5, float("nan"), "long", {"round": 5}:
        with pytest.raises(ps.InputError):
            Race(seconds=bad)


def test_rule_2_the_clock_runs_from_the_start_to_the_limit():
    clock = Clock()
    game = play(Race("6x1", pieces=RODS, clock=clock), row("one", 0))
    refused(game, row("two", 1, 2), rule=2)
    clock.now += 500
    game.play(Start())
    clock.now += 59.5
    game.play(row("two", 1, 2))
    assert game.seconds_left() == 0.5
    clock.now += 0.5
    assert "time has run out" in refused(game, row("three", 3, 4, 5), rule=2)
    refused(game, TakeBack("two"), rule=2)
    assert game.legal_moves() == [Stop()]


def test_rule_2_any_piece_but_the_cube_can_be_moved_or_taken_back():
    game = play(building(), row("two", 1, 2), row("two", 2, 3))
    assert game.placed == (row("one", 0), row("two", 2, 3))
    refused(game, row("three", 3, 4, 5), rule=2)
    refused(game, TakeBack("three"), rule=2)
    refused(game, TakeBack("one"), rule=2)
    refused(game, row("one", 5), rule=2)
    assert play(game, TakeBack("two")).hand == ("two", "three")


def test_rule_3_every_piece_not_wholly_inside_counts_its_cubes():
    clock = Clock()
    game = play(building(clock=clock), row("two", 2, 3))
    refused(game, row("three", 4, 5, 6), rule=3)
    clock.now += 100
    assert play(game, Stop()).scores == (3, 0)


def test_rule_3_zero_is_always_possible():
    game = Race("6x1", pieces=RODS)
    assert game.legal_moves() == [row("one", x) for x in (0, 2, 3, 5)]
    assert "zero must be possible" in refused(game, row("one", 1), rule=3)
    play(game, row("one", 2), Start(), row("two", 0, 1), row("three", 3, 4, 5))
    assert (game.results[0].penalties, game.phase) == ((0, 0), "fix")


def test_rule_4_everyone_solves_in_each_of_three_rounds_and_the_lowest_total_wins():
    game, attempts = Race("6x1", "3x2", pieces=RODS, players=3), []
    while game.outcome() is None:
        attempts.append((game.round, game.puzzle.name, game.solver, game.turn))
        play(game, row("one", 0), Start(), *[row("two", 1, 2)] * (game.solver == 1), Stop())
    rounds = enumerate(["6x1", "3x2", "6x1"], 1)
    assert attempts == [(n, shape, p, (p + 1) % 3) for n, shape in rounds for p in range(3)]
    assert (game.scores, game.outcome().winners) == ((15, 9, 15), (1,))
    refused(game, Stop(), rule=4)


def test_equal_totals_share_the_win():
    game = play(building(rounds=1), Stop(), row("one", 0), Start(), Stop())
    assert game.outcome().winners == (0, 1)


def test_a_piece_needs_no_support():
    game = play(Race("3x4x5"), row("A", 0), Start(), row("C", 0, 1, 2, y=2, z=3))
    assert len(game.placed) == 2


def test_undo_wins_no_time_and_resumes_a_stopped_clock():
    clock = Clock()
    game = play(building(clock=clock), row("two", 1, 2))
    clock.now += 20
    game.undo()
    assert game.seconds_left() == 40
    game.play(Stop())
    clock.now += 300
    game.undo()
    assert game.seconds_left() == 40


@pytest.mark.parametrize(
    ("shape", "pieces", "complaint"),
    [
        ("6x10", "pentominoes", "no piece is a single cube"),
        ("7x9", None, "wrong volume"),
        ("4x1", {"A": "#", "D": "##/#."}, "zero would not be possible"),
    ],
)
def test_a_shape_that_cannot_be_raced_is_refused(shape, pieces, complaint):
    with pytest.raises(ps.InputError, match=complaint):
        Race(shape, pieces=pieces)


def test_a_hint_names_the_piece_to_place_or_to_take_back():
    game = play(building(), row("two", 2, 3))
    hint = game.hint()
    assert isinstance(hint, Hint)
    assert (hint.finishable, hint.place, hint.take_back) == (False, None, ("two",))
    hint = play(game, row("two", 4, 5)).hint()
    assert (hint.finishable, hint.place, hint.take_back) == (True, row("three", 1, 2, 3), ())
    with pytest.raises(ps.InputError, match="no hint until"):
        Race("6x10").hint()


@pytest.mark.parametrize("shape", ["6x10", "3x4x5"])
def test_following_the_hints_mends_a_mess(shape):
    game = play(Race(shape, players=1, rounds=1), row("A", 1, y=1), Start())
    while (move := Computer("easy").choose(game)) != Stop():
        game.play(move)
    hint = game.hint()
    assert hint.finishable is False
    assert 0 < len(hint.take_back) < len(game.placed) - 1
    play(game, *map(TakeBack, hint.take_back))
    while game.phase == "build":
        game.play(game.hint().place)
    assert game.scores == (0,)


def test_the_computer_fixes_the_cube_where_solutions_are_fewest():
    game = Race("4x4", pieces=SMALL)
    counts = {
        cube: ps.count(game.puzzle.replace(placed=[cube]), raw=True) for cube in game.legal_moves()
    }
    assert counts[Computer().choose(game)] == min(counts.values()) < max(counts.values())


def test_the_computer_never_fixes_the_cube_where_there_is_no_solution():
    game = Race("6x1", pieces=RODS)
    assert Computer().choose(game) in game.legal_moves()


def test_the_hard_level_builds_the_whole_shape_and_the_easy_one_does_not():
    game, seats = Race("5x12", rounds=1), [Computer("hard"), Computer("easy")]
    while game.turn is not None:
        game.play(row("A", 2, y=5) if game.phase == "fix" else seats[game.turn].choose(game))
    assert game.scores[0] == 0 < game.scores[1]


def test_a_paused_clock_stands_until_it_is_resumed_or_a_move_is_made():
    clock = Clock()
    game = play(Race("6x10", clock=clock), row("A", 0), Start())
    for going_on in game.resume, lambda: game.play(row("B", 1, 2)), game.undo:
        clock.now += 10
        game.pause()
        left = game.seconds_left()
        clock.now += 1_000
        assert (game.paused, game.seconds_left()) == (True, left)
        going_on()
        assert (game.paused, game.seconds_left()) == (False, left)
    clock.now += 1
    game.play(Stop())
    game.pause()
    assert (game.paused, game.durations) == (False, (31,))
