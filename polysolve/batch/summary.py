"""The totals of a batch, in constant memory."""

from collections import Counter
from dataclasses import dataclass, field

from polysolve.batch.verifying import Outcome
from polysolve.formats.streams import STATUSES
from polysolve.puzzle.answers import Report
from polysolve.puzzle.documents import Document


@dataclass
class Summary:
    """Shapes and positions by status, and the seconds and source of the slowest shape."""

    shapes: Counter[str] = field(default_factory=Counter)
    positions: Counter[str] = field(default_factory=Counter)
    slowest: tuple[float, str] | None = None

    def add(self, source: str, outcome: Outcome) -> None:
        self.shapes[outcome.status] += 1
        if isinstance(outcome, Report):
            self.positions.update(position.status for position in outcome.positions)
            self.slowest = max(self.slowest or (-1, ""), (outcome.seconds, source))

    def document(self) -> Document:
        totals = {
            "shapes": {status: self.shapes[status] for status in (*STATUSES, "error")},
            "positions": {status: self.positions[status] for status in STATUSES},
        }
        return {"ok": self.shapes.keys() == {"solvable"}, "summary": totals}
