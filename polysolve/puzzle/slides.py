"""A disassembly: the slides that take a solution apart. docs/disassembly.md defines its terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from polysolve.geometry.cells import Cell

WAYS: dict[Cell, str] = {
    (1, 0, 0): "to the right (+x)",
    (-1, 0, 0): "to the left (-x)",
    (0, 1, 0): "to the back (+y)",
    (0, -1, 0): "to the front (-y)",
    (0, 0, 1): "upward (+z)",
    (0, 0, -1): "downward (-z)",
}


@dataclass(frozen=True, slots=True)
class Slide:
    """One move. `placements` count in the solution, and `labels` name them.

    With no `distance` it is a separation: the pieces leave the others for good.
    """

    placements: tuple[int, ...]
    labels: tuple[str, ...]
    direction: Cell
    distance: int | None

    def __str__(self) -> str:
        what, way = in_words(self.labels), WAYS[self.direction]
        if self.distance is None:
            return f"take out {what} {way}"
        return f"slide {what} {way} by {self.distance} cell{'s' * (self.distance > 1)}"


@dataclass(frozen=True, slots=True)
class Disassembly:
    """The `steps` that take a solution apart, and their `level`: the moves of each separation."""

    steps: tuple[Slide, ...]

    def __repr__(self) -> str:
        return f"<Disassembly: level {self.level_text}>"

    def __str__(self) -> str:
        return "\n".join(f"{number:>2}. {step}" for number, step in enumerate(self.steps, 1))

    @property
    def level(self) -> list[int]:
        ends = [number for number, step in enumerate(self.steps, 1) if step.distance is None]
        return [end - start for start, end in pairwise([0, *ends])]

    @property
    def level_text(self) -> str:
        """The level as puzzlers write it, without the single moves at its end."""
        level = self.level or [0]
        while len(level) > 1 and level[-1] == 1:
            level.pop()
        return ".".join(map(str, level))


def opposite(direction: Cell) -> Cell:
    x, y, z = direction
    return -x, -y, -z


def in_words(labels: Sequence[str]) -> str:
    *others, last = labels
    return f"{', '.join(others)} and {last}" if others else last
