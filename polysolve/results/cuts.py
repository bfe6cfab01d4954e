"""What cutting a target gives back."""

from dataclasses import dataclass, field

from polysolve.base.display import Gallery
from polysolve.base.words import counted
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Solution
from polysolve.results.disassembly import Disassembly

UNIQUE, LEVEL, TURNS, OPENING = GOALS = ("unique", "level", "turns", "opening")


@dataclass(frozen=True, slots=True, repr=False)
class Cut:
    """A puzzle with one assembly, and that `solution`, which has the moves that take it apart.

    Under the goal "unique", `tries` are the placements that a complete search of it makes.
    `shortcut` is a way with turns that has a lower level, if one was found.
    """

    solution: Solution
    tries: int | None = None
    shortcut: Disassembly | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        return f"<Cut {self.puzzle.name!r}: {self.summary}>"

    def _repr_svg_(self) -> str | None:
        return self.puzzle._repr_svg_()

    @property
    def puzzle(self) -> Puzzle:
        return self.solution.puzzle

    @property
    def disassembly(self) -> Disassembly:
        assert self.solution.disassembly is not None
        return self.solution.disassembly

    @property
    def level(self) -> list[int]:
        return self.disassembly.level

    @property
    def merit(self) -> tuple[int, int]:
        """What designs are ranked by: the tries or the first level, and then all the moves."""
        return self.level[0] if self.tries is None else self.tries, sum(self.level)

    @property
    def summary(self) -> str:
        if self.tries is None:
            return f"level {self.disassembly.level_text}"
        return f"one solution in {counted(self.tries, 'try', 'tries')}"


class Cuts(Gallery[Cut]):
    """Designs for one target, the best first, and how many `rounds` the search has had."""

    rounds = 0

    @property
    def summary(self) -> str:
        best = f"the best so far has {self[0].summary}" if self else "no design yet"
        return f"{best}, after {counted(self.rounds, 'round')}"
