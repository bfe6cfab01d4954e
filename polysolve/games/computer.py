"""The computer player."""

from random import Random
from typing import Any, Unpack

from polysolve.base.errors import InputError, quoted
from polysolve.base.progress import Progress
from polysolve.base.values import one_of, whole
from polysolve.games.blocking import opponent as blocking
from polysolve.games.blocking.rules import Blocking
from polysolve.games.effort import LEVELS, Effort
from polysolve.games.game import Game, number
from polysolve.games.moves import Move
from polysolve.games.race import opponent as race
from polysolve.games.race.rules import Race
from polysolve.games.tower import opponent as tower
from polysolve.games.tower.rules import Tower
from polysolve.options import WatchOptions, settings_of, takes


class Computer:
    """A player of all three games, at the level "easy", "medium" or "hard".

    Its searches count steps, so a seed repeats a match. With `seconds`, the hard level thinks
    for about that long over a move of Blocking or Tower instead.
    """

    def __init__(self, level: str = "hard", *, seed: int = 0, seconds: float | None = None) -> None:
        self._seconds = None if seconds is None else number("seconds", seconds, 0.001, 3_600)
        self.level = one_of("level", level, LEVELS)
        self._random = Random(whole("the seed", seed, 0))

    def __repr__(self) -> str:
        return f"<Computer {self.level!r}>"

    @takes(WatchOptions)
    def choose(self, game: Game[Any], **options: Unpack[WatchOptions]) -> Move:
        """Return a move for the player whose turn it is, without playing it.

        If it is cancelled, that is the best move found so far.
        """
        effort = Effort(self.level, self._random, self._seconds, settings_of(options)["watch"])
        effort.watch.show(lambda: Progress("choosing a move"))
        match game:
            case Game(turn=None):
                raise InputError("the match is over, so there is no move to choose")
            case Race():
                return race.choose(game, effort)
            case Blocking():
                return blocking.choose(game, effort)
            case Tower():
                return tower.choose(game, effort)
        raise InputError(f"expected a Race, a Blocking or a Tower, not {quoted(game)}")
