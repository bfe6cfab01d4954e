"""A disassembly: the slides that take a solution apart. docs/disassembly.md defines its terms."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from polysolve.base.words import in_words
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
        what = in_words(self.labels)
        way = WAYS[self.direction]
        if self.distance is None:
            return f"take out {what} {way}"
        return f"slide {what} {way} by {self.distance} {'cell' if self.distance == 1 else 'cells'}"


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
        """In BurrTools' order: a separation, then those of what stays, then those of what left."""
        return [each.moves for each in _in_order(self)]

    @property
    def level_text(self) -> str:
        """The level as puzzlers write it, without the parts that single moves take wholly apart."""
        shown = [each.moves for each in _in_order(self) if each.leads_to_more]
        return ".".join(map(str, shown or self.level[:1] or [0]))


class _Separation(NamedTuple):
    moves: int
    leads_to_more: bool  # it, or a later one in the parts that it leaves, takes several moves
    later: list["_Separation"]  # the first of what stays, and of what left


def _in_order(disassembly: Disassembly) -> Iterator[_Separation]:
    ends = []  # by separation: its part, and its moves
    made = Counter[int]()
    for slide, part in zip(disassembly.steps, parts_moved(disassembly), strict=True):
        made[part] += 1
        if slide.distance is None:
            ends.append((part, made.pop(part)))
    first: dict[int, _Separation] = {}  # by part, of those from here to the end
    for number, (part, moves) in reversed(list(enumerate(ends, 1))):
        later = [first[each] for each in (part, number) if each in first]
        leads_to_more = moves > 1 or any(each.leads_to_more for each in later)
        first[part] = _Separation(moves, leads_to_more, later)
    waiting = [first[0]] if first else []
    while waiting:
        separation = waiting.pop()
        yield separation
        waiting += reversed(separation.later)


def parts_moved(disassembly: Disassembly) -> list[int]:
    """Return the part that each move is in: 0 at first, and n for what left at separation n."""
    part_of = defaultdict[int, int](int)
    parts = []
    separations = 0
    for slide in disassembly.steps:
        parts.append(part_of[slide.placements[0]])
        if slide.distance is None:
            separations += 1
            part_of.update(dict.fromkeys(slide.placements, separations))
    return parts


def opposite(direction: Cell) -> Cell:
    x, y, z = direction
    return -x, -y, -z
