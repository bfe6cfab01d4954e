import pytest

import polysolve as ps
from polysolve.games import IllegalMove


class Clock:
    """A clock that moves only when a test moves it."""

    now = 1_000.0

    def __call__(self):
        return self.now


def play(game, *moves):
    for move in moves:
        game.play(move)
    return game


def row(piece, *xs, y=0, z=0):
    return ps.Placement(piece, tuple((x, y, z) for x in xs))


def refused(game, move, rule):
    """Check that a move breaks the rule and changes nothing, and return the message."""
    before = game.moves, game.turn, game.placed
    with pytest.raises(IllegalMove) as refusal:
        game.play(move)
    assert refusal.value.rule == rule
    assert (game.moves, game.turn, game.placed) == before
    assert move not in game.legal_moves()
    return str(refusal.value)
