"""The two kinds of move, and their words. docs/disassembly.md and docs/turns.md define them."""

from dataclasses import dataclass, replace
from math import hypot

from polysolve.base.words import in_words
from polysolve.geometry.cells import Cell, opposite

WAYS: dict[Cell, str] = {
    (1, 0, 0): "to the right (+x)",
    (-1, 0, 0): "to the left (-x)",
    (0, 1, 0): "to the back (+y)",
    (0, -1, 0): "to the front (-y)",
    (0, 0, 1): "upward (+z)",
    (0, 0, -1): "downward (-z)",
}
_SEEN_FROM = ("the right", "the front", "above")  # by axis
_TOWARD_THE_EYE = (1, -1, 1)
_TOLD_DRIFT = 0.15  # cells; a hand makes less than that by itself

Point = tuple[float, float, float]
Pose = tuple[float, float, float, float]  # degrees, and then a shift along x, y and z


@dataclass(frozen=True, slots=True)
class Slide:
    """A straight move. `placements` count in the solution, and `labels` name them.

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

    @property
    def separates(self) -> bool:
        return self.distance is None

    def backwards(self) -> "Slide":
        return replace(self, direction=opposite(self.direction))


@dataclass(frozen=True, slots=True)
class Turn:
    """A quarter turn. `placements` count in the solution, and `labels` name them.

    Each pose of its `path` turns the pieces by so many degrees, right-handed about the `axis`
    through the `pivot`, and then shifts them. Straight lines in those numbers join the poses.

    >>> print(Turn((2,), ("C",), (0, 0, 1), (1.5, 2.5, 0), ((0, 0, 0, 0), (90, 0, 0, 0))))
    turn C a quarter turn anticlockwise, seen from above, about x = 1.5, y = 2.5
    """

    placements: tuple[int, ...]
    labels: tuple[str, ...]
    axis: Cell
    pivot: Point
    path: tuple[Pose, ...]

    def __str__(self) -> str:
        axis = [*map(abs, self.axis)].index(1)
        is_anticlockwise = self.path[-1][0] * self.axis[axis] * _TOWARD_THE_EYE[axis] > 0
        sense = "anticlockwise" if is_anticlockwise else "clockwise"
        line = ", ".join(f"{'xyz'[n]} = {self.pivot[n] + 0:g}" for n in range(3) if n != axis)
        turn = f"a quarter turn {sense}, seen from {_SEEN_FROM[axis]}, about {line}"
        return f"turn {in_words(self.labels)} {turn}{self._drift_words()}"

    @property
    def separates(self) -> bool:
        return False

    def backwards(self) -> "Turn":
        """Return the turn that begins where this one ends, and goes back along its path."""
        end = self.path[-1]
        x, y, z = (at + shift for at, shift in zip(self.pivot, end[1:], strict=True))
        path = tuple(_since(end, pose) for pose in reversed(self.path))
        return replace(self, pivot=(x, y, z), path=path)

    def _drift_words(self) -> str:
        degrees, *shift = max(self.path, key=lambda pose: hypot(*pose[1:]))
        if hypot(*shift) < _TOLD_DRIFT:
            return ""
        along = {way: sum(a * b for a, b in zip(way, shift, strict=True)) for way in WAYS}
        parts = [
            f"{along[way]:.1f} cell {WAYS[way]}" for way in WAYS if along[way] >= _TOLD_DRIFT / 2
        ]
        return f"; near {abs(degrees):.0f} degrees, ease it {in_words(parts)}"


Move = Slide | Turn


def _since(start: Pose, pose: Pose) -> Pose:
    degrees, x, y, z = (round(now - then, 9) for now, then in zip(pose, start, strict=True))
    return degrees, x, y, z
