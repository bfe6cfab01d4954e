"""The clock of a Race at the table, which runs only while its player watches the board."""

from time import monotonic
from typing import Any

from polysolve.games import Game, Race, Stop

PATIENCE = 5.0  # seconds of silence from a page that says every second that it is watched


class Timekeeper:
    """Ends an attempt at its limit, and gives back the time for which its page was gone.

    A page that is closed or hidden says so, but one that crashes cannot. A program that never
    calls `watch` has a clock that just runs. In the other games there is nothing to do.
    """

    def __init__(self, game: Game[Any]) -> None:
        self._race = game if isinstance(game, Race) else None
        self._heard: tuple[float, float] | None = None  # when, and the seconds used by then

    def watch(self) -> None:
        """Run the clock for a player who says that they can see the board."""
        if self._race:
            self._race.resume()
            self._heard = monotonic(), self._race.seconds_used()

    def pause(self) -> None:
        if self._race:
            self._race.pause()

    def hear(self) -> None:
        """Take a move or a hint as a sign of life."""
        if self._race and self._heard:
            self._heard = monotonic(), self._race.seconds_used()

    def call_time(self) -> bool:
        """End an attempt whose time has run out, and say whether there was one."""
        if not self._race or self._race.phase != "build" or self._race.paused:
            return False
        if self._heard and monotonic() - self._heard[0] > PATIENCE:
            self._race.pause(at=self._heard[1])
        elif self._race.seconds_left() <= 0:
            self._race.play(Stop())
            return True
        return False
