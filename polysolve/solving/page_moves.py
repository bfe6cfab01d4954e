"""Find the moves that a page plays, for the solutions that came without any."""

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import LimitReached
from polysolve.options import DEFAULT_PLAY
from polysolve.results.answers import Solution
from polysolve.results.disassembly import Disassembly
from polysolve.results.reasons import none_comes_apart

MEGABYTES = 256
LOCKED = f"No build order was found: {none_comes_apart(DEFAULT_PLAY)}."
UNTRIED = "The search for a build order was cut short; ask for a buildable solution."


class MoveFinder:
    """Searches for some seconds in all, from the first time that it is asked."""

    def __init__(self, seconds: float = 30, parent: Deadline | None = None) -> None:
        self._seconds, self._parent = seconds, parent
        self._deadline: Deadline | None = None

    def __call__(self, solution: Solution) -> Disassembly | str:
        with clock.paused():
            from polysolve.disassembly.shortest import disassembled

        self._deadline = self._deadline or Deadline(self._seconds, self._parent)
        if self._deadline.passed:
            return UNTRIED
        try:
            with self._deadline:
                found = disassembled(solution, MEGABYTES, (None, DEFAULT_PLAY))
        except LimitReached:
            return UNTRIED
        return (found and found.disassembly) or LOCKED
