"""Build orders: a disassembly run backwards, as a hand would put the solution together."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from polysolve.base.words import in_words
from polysolve.geometry.cells import Cell
from polysolve.results.disassembly import Disassembly, parts_moved
from polysolve.results.moves import Move, Slide

_WAYS_IN: dict[Cell, str] = {
    (0, 0, -1): "from above (moving -z)",
    (0, 1, 0): "from the front (moving +y)",
    (-1, 0, 0): "from the right (moving -x)",
    (1, 0, 0): "from the left (moving +x)",
    (0, -1, 0): "from the back (moving -y)",
    (0, 0, 1): "from below (moving +z)",
}


@dataclass(frozen=True, slots=True)
class BuildStep:
    """Some pieces start a `subassembly`, or else make a `move`: from afar to join it, or within it.

    Subassembly 0 is the assembly itself, and any other is built aside. `undoes` is the move of the
    disassembly.
    """

    placements: tuple[int, ...]
    labels: tuple[str, ...]
    subassembly: int
    undoes: Move | None = None

    @property
    def move(self) -> Move | None:
        return self.undoes and self.undoes.backwards()

    def __str__(self) -> str:
        what = in_words(self.labels)
        if len(self.labels) > 1:
            what = f"the group of {what}"
        aside = f"group {self.subassembly}" if self.subassembly else None
        match self.move:
            case None:
                return f"start {aside} aside with {what}" if aside else f"start with {what}"
            case Slide(direction=direction, distance=None):
                way = _WAYS_IN[direction]
                return f"add {what} to {aside} {way}" if aside else f"add {what} {way}"
        return str(self.move)


def build_order(disassembly: Disassembly, labels: Sequence[str]) -> list[BuildStep]:
    """Return the steps that build a solution whose placements have those labels.

    A box is there from the start, so then no piece starts subassembly 0.
    """
    if not disassembly.steps:
        return [BuildStep(tuple(range(len(labels))), tuple(labels), 0)] if labels else []
    moves = list(zip(disassembly.steps, parts_moved(disassembly), strict=True))
    parts = [set(range(len(labels)))]
    for move, part in moves:
        if move.separates:
            parts[part].difference_update(move.placements)
            parts.append(set(move.placements))
    subassembly: dict[int, int] = {}  # by part; they are numbered as they are begun
    numbers = count(1)
    steps = []
    for move, part in reversed(moves):
        if part not in subassembly:
            subassembly[part] = next(numbers) if part else 0
            if first := tuple(sorted(parts[part])):
                steps.append(BuildStep(first, tuple(labels[n] for n in first), subassembly[part]))
        steps.append(BuildStep(move.placements, move.labels, subassembly[part], move))
    return steps
