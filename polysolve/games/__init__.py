"""Three games with polycubes, their computer players and their records (docs/games.md).

>>> from polysolve.games import Computer, Tower
>>> game, computer = Tower(players=2), Computer("easy", seed=1)
>>> while game.outcome() is None:
...     game.play(computer.choose(game))
>>> len(game.outcome().winners)
1

Only the names below are public; the modules behind them may change.
"""

from polysolve.games.blocking.rules import Blocking
from polysolve.games.computer import Computer
from polysolve.games.game import Game, IllegalMove, Outcome
from polysolve.games.moves import Move, Pick, Start, Stone, Stop, TakeBack, move_document, read_move
from polysolve.games.race.rules import Race
from polysolve.games.records import load, read_record, record_document, save
from polysolve.games.rounds import Result
from polysolve.games.tower.rules import Tower
from polysolve.results.hints import Hint

__all__ = [
    "Blocking",
    "Computer",
    "Game",
    "Hint",
    "IllegalMove",
    "Move",
    "Outcome",
    "Pick",
    "Race",
    "Result",
    "Start",
    "Stone",
    "Stop",
    "TakeBack",
    "Tower",
    "load",
    "move_document",
    "read_move",
    "read_record",
    "record_document",
    "save",
]
