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
    """Some pieces start a `subassembly`, join it from afar, or slide within it by a `distance`.

    Subassembly 0 is the assembly itself, and any other is built aside. `direction` is the way that
    the pieces travel, or None for the first. `undoes` is the move of the disassembly.
    """

    placements: tuple[int, ...]
    labels: tuple[str, ...]
    subassembly: int
    undoes: Slide | None = None

    @property
    def direction(self) -> Cell | None:
        return opposite(self.undoes.direction) if self.undoes else None

    @property
    def distance(self) -> int | None:
        return self.undoes.distance if self.undoes else None

    def __str__(self) -> str:
        what = in_words(self.labels)
        if len(self.labels) > 1:
            what = f"the group of {what}"
        aside = f"group {self.subassembly}" if self.subassembly else None
        if self.undoes is None:
            return f"start {aside} aside with {what}" if aside else f"start with {what}"
        direction = opposite(self.undoes.direction)
        if self.distance:
            return str(replace(self.undoes, direction=direction))
        way = _WAYS_IN[direction]
        return f"add {what} to {aside} {way}" if aside else f"add {what} {way}"


def build_order(disassembly: Disassembly, labels: Sequence[str]) -> list[BuildStep]:
    """Return the steps that build a solution whose placements have those labels."""
    if not disassembly.steps:
        return [BuildStep(tuple(range(len(labels))), tuple(labels), 0)] if labels else []
    moves = list(zip(disassembly.steps, parts_moved(disassembly), strict=True))
    parts = [set(range(len(labels)))]
    for slide, part in moves:
        if slide.distance is None:
            parts[part].difference_update(slide.placements)
            parts.append(set(slide.placements))
    subassembly: dict[int, int] = {}  # by part; they are numbered as they are begun
    numbers = count(1)
    steps = []
    for slide, part in reversed(moves):
        if part not in subassembly:
            subassembly[part] = next(numbers) if part else 0
            first = tuple(sorted(parts[part]))
            steps.append(BuildStep(first, tuple(labels[n] for n in first), subassembly[part]))
        steps.append(BuildStep(slide.placements, slide.labels, subassembly[part], slide))
    return steps
