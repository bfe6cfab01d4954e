"""Build orders: a disassembly run backwards, as a hand would put the solution together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from polysolve.base.words import in_words
from polysolve.geometry.cells import Cell
from polysolve.results.disassembly import Disassembly, Slide, opposite, parts_moved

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
    """Some pieces start a `group`, join it from afar, or slide within it by a `distance`.

    Group 0 is the assembly itself, and any other is built aside. `direction` is the way that the
    pieces travel, or None for the first. `undoes` is the move of the disassembly.
    """

    placements: tuple[int, ...]
    labels: tuple[str, ...]
    group: int
    undoes: Slide | None = None

    @property
    def direction(self) -> Cell | None:
        return opposite(self.undoes.direction) if self.undoes else None

    @property
    def distance(self) -> int | None:
        return self.undoes.distance if self.undoes else None

    def __str__(self) -> str:
        what = "the group of " * (len(self.labels) > 1) + in_words(self.labels)
        if self.undoes is None:
            return f"start {f'group {self.group} aside ' * bool(self.group)}with {what}"
        direction = opposite(self.undoes.direction)
        if self.distance:
            return str(replace(self.undoes, direction=direction))
        return f"add {what}{f' to group {self.group}' * bool(self.group)} {_WAYS_IN[direction]}"


def build_order(disassembly: Disassembly, labels: Sequence[str]) -> list[BuildStep]:
    """Return the steps that build a solution whose placements have those labels."""
    parts = [set(range(len(labels)))]
    moves: list[tuple[Slide | None, int]] = []
    for slide, part in zip(disassembly.steps, parts_moved(disassembly), strict=True):
        moves.append((slide, part))
        if slide.distance is None:
            parts[part].difference_update(slide.placements)
            parts.append(set(slide.placements))
    groups: dict[int, int] = {}  # by part, in the order that they are begun
    numbers, steps = count(1), []
    for move, part in reversed(moves or [(None, 0)] * bool(labels)):
        if part not in groups:
            groups[part], first = part and next(numbers), tuple(sorted(parts[part]))
            steps.append(BuildStep(first, tuple(labels[piece] for piece in first), groups[part]))
        if move:
            steps.append(BuildStep(move.placements, move.labels, groups[part], move))
    return steps
