"""What solving gives back: solutions, proofs, verdicts and reports."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from polysolve.geometry.cells import Cell
from polysolve.geometry.drawing import draw
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.parts import Placement

Status = Literal["solvable", "unsolvable", "unknown"]
STAYS_EMPTY = "_"


@dataclass(frozen=True, slots=True)
class Solution:
    """Where every piece goes, those placed in advance included. It prints as layers."""

    puzzle: Puzzle = field(repr=False, compare=False)
    placements: tuple[Placement, ...]

    def __iter__(self) -> Iterator[Placement]:
        return iter(self.placements)

    def __len__(self) -> int:
        return len(self.placements)

    def __bool__(self) -> bool:
        return True  # even with no pieces, since None is what means "no solution"

    def __str__(self) -> str:
        marks = dict.fromkeys(self.puzzle.target.cells, STAYS_EMPTY)
        for label, placement in zip(self.labels(), self.placements, strict=True):
            marks.update(dict.fromkeys(placement.cells, label))
        return draw(marks, row_end="\n", gap=" ")

    def _repr_svg_(self) -> str:
        from polysolve.render.svg import svg

        return svg(self)

    def labels(self) -> list[str]:
        """Name each placement: by its piece, with a number where there are several copies."""
        copies = Counter(placement.piece for placement in self.placements)
        seen: Counter[str] = Counter()
        labels = []
        for name, _, _ in self.placements:
            seen[name] += 1
            joint = "." if name[-1].isdigit() else ""
            labels.append(name if copies[name] == 1 else f"{name}{joint}{seen[name]}")
        return labels


@dataclass(frozen=True, slots=True)
class Proof:
    """Weights on cells, such that no choice of placements weighs what the target does.

    With a `modulus`, weights are compared modulo it. A cell left out weighs nothing. `kind`
    names the argument for people, and plays no part in checking. See docs/proofs.md.
    """

    kind: str
    weights: tuple[tuple[Cell, int], ...]
    modulus: int | None = None


class Estimate(NamedTuple):
    """An estimated count, and its standard error. A value of 0 proves nothing."""

    value: float
    error: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    """Whether a puzzle can be solved, and on what grounds.

    "solvable" comes with a checked solution. "unsolvable" comes with a reason, and with a proof
    unless it rests on a finished search. `engine` names what decided.
    """

    status: Status
    engine: str | None = None
    solution: Solution | None = None
    reason: str | None = None
    proof: Proof | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Position(Verdict):
    """The verdict for one place of the single cube. `confirmed` says that CP-SAT agreed."""

    cell: Cell
    confirmed: bool = False


@dataclass(frozen=True, slots=True, repr=False)
class Report:
    """The verdicts for every place of the single cube in one shape, sorted by cell."""

    puzzle: Puzzle
    positions: tuple[Position, ...]
    seconds: float

    def __bool__(self) -> bool:
        return self.ok  # so that `if verify(shape)` cannot pass a broken promise

    def __repr__(self) -> str:
        tally = Counter(position.status for position in self.positions)
        return f"<Report {self.name!r}: {', '.join(f'{n} {s}' for s, n in sorted(tally.items()))}>"

    def _repr_svg_(self) -> str:
        from polysolve.render.svg import svg

        return svg(self)

    @property
    def name(self) -> str:
        return self.puzzle.name

    @property
    def ok(self) -> bool:
        """Whether the promise is proven: every position is solvable."""
        return self.status == "solvable"

    @property
    def status(self) -> Status:
        """The worst position's status; one unsolvable position refutes the promise."""
        statuses = {position.status for position in self.positions}
        if "unsolvable" in statuses:
            return "unsolvable"
        return "unknown" if "unknown" in statuses else "solvable"


class Counted(NamedTuple):
    """A count, or a lower bound if it is not `complete`. A count of 0 has its `verdict`."""

    found: int
    complete: bool
    engine: str | None
    verdict: Verdict | None = None
