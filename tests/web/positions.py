"""Matches played up to a point of interest."""

from random import Random

import polysolve as ps
from polysolve.games import Blocking, Race, Start, Stone, Tower
from tests.games.helpers import play, row

PLAYER_AND_COMPUTER = [{"name": "Ann"}, {"name": "Bo", "level": "easy"}]


def lying(box):
    return ps.Puzzle("60-cube", box, name=box)


def race(box="5x4x3", *moves, **settings):
    """Return a Race whose clock has been started, with the single cube in a corner."""
    return play(Race(lying(box), **settings), row("A", 0), Start(), *moves)


def drafted(box="5x4x3", **settings):
    game = Blocking(lying(box), **settings)
    return at_random(game, until=lambda: game.phase == "place")


def stone_on_a_bar(**settings):
    return play(Tower(**settings), row("C", 0, 1, 2), Stone((1, 0, 1)))


def at_random(game, until=None, seed=0):
    random = Random(seed)
    while game.turn is not None and not (until and until()):
        game.play(random.choice(game.legal_moves()))
    return game
