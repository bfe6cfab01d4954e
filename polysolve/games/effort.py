"""How hard a computer player tries."""

from dataclasses import dataclass
from math import inf
from random import Random

from polysolve.base.deadline import Deadline
from polysolve.base.progress import Watch

LEVELS = ("easy", "medium", "hard")
SEARCH_SHARE = 0.85  # of the time for a move; the rest goes on listing and checking moves


@dataclass(frozen=True, slots=True)
class Effort:
    """A level, a source of chance, and the seconds for a move, if time is what limits it."""

    level: str
    random: Random
    seconds: float | None
    watch: Watch


class Budget:
    """A number of steps, which makes a search repeat, and the effort's seconds if it has any.

    The hard level uses all the seconds that it is given, however many steps that takes.
    """

    def __init__(self, effort: Effort, steps: int) -> None:
        seconds = effort.seconds and SEARCH_SHARE * effort.seconds
        self._deadline = Deadline(seconds, stops=effort.watch.is_cancelled)
        self._steps = inf if effort.seconds and effort.level == "hard" else steps

    def spend(self, steps: int) -> None:
        self._steps -= steps

    @property
    def spent(self) -> bool:
        return self._steps <= 0 or self._deadline.passed
