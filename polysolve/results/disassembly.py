"""A disassembly: the moves that take a solution apart. docs/disassembly.md defines its terms."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from polysolve.results.moves import Move, Turn


@dataclass(frozen=True, slots=True)
class Disassembly:
    """The `steps` that take a solution apart, and their `level`: the moves of each separation.

    Its `turns` are clear if the side of each cube is less than a cell's by the `play`.
    """

    steps: tuple[Move, ...]
    play: float = 0

    def __repr__(self) -> str:
        return f"<Disassembly: level {self.level_text}>"

    def __str__(self) -> str:
        return "\n".join(f"{number:>2}. {step}" for number, step in enumerate(self.steps, 1))

    @property
    def turns(self) -> list[Turn]:
        return [step for step in self.steps if isinstance(step, Turn)]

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
    for move, part in zip(disassembly.steps, parts_moved(disassembly), strict=True):
        made[part] += 1
        if move.separates:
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
    for move in disassembly.steps:
        parts.append(part_of[move.placements[0]])
        if move.separates:
            separations += 1
            part_of.update(dict.fromkeys(move.placements, separations))
    return parts
