"""The report of one promise, and what a batch gives in its place for a bad input."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, get_args

from polysolve.base.display import Shown, tabulated
from polysolve.base.errors import InputError
from polysolve.model.documents import Document
from polysolve.model.opening import At, position_name, read_at
from polysolve.model.parts import set_fields
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import empty_cell_note
from polysolve.results.answers import (
    STATUSES,
    Difficulty,
    Position,
    Status,
    rests_on_search,
    summary_of,
    worst_status,
)
from polysolve.results.verdicts import Verdicts, as_verdicts


@tabulated("name", "status", "ok", *STATUSES, "seconds", "note")
@dataclass(frozen=True, repr=False)
class Report(Shown):
    """The verdicts for every position of one promise, sorted by cell or in the order of `open`.

    `status` is that of the worst position, and `ok` says that it is "solvable": the promise is
    proven. With `confirm`, CP-SAT must also have decided every position again. `report[0, 0, 0]`
    or `report["Feb,29"]` is one position.
    """

    # These follow from the rest.
    name: str = field(init=False)
    status: Status = field(init=False)
    ok: bool = field(init=False)
    solvable: int = field(init=False)  # positions
    unsolvable: int = field(init=False)
    unknown: int = field(init=False)
    note: str | None = field(init=False)  # what a position is, if its cells stay empty

    puzzle: Puzzle
    positions: Verdicts  # into which any other sequence of positions is turned
    seconds: float
    confirm: bool = False
    source: str | None = field(default=None, compare=False)  # in a batch: a file, line or name

    __iter__ = None  # or pandas would take a list of reports for rows of positions

    def __post_init__(self) -> None:
        if not isinstance(self.positions, Verdicts):
            set_fields(self, positions=as_verdicts(self.puzzle, self.positions))
        tally = self.positions.tally
        status = worst_status(tally, unconfirmed=self.confirm and self.confirmed < len(self))
        set_fields(
            self,
            name=self.puzzle.name,
            status=status,
            ok=status == "solvable",
            solvable=tally.get("solvable", 0),
            unsolvable=tally.get("unsolvable", 0),
            unknown=tally.get("unknown", 0),
            note=empty_cell_note(self.puzzle),
        )

    def __bool__(self) -> bool:
        return self.ok  # so that `if verify(shape)` cannot pass a broken promise

    def __repr__(self) -> str:
        facts = [f"{n} {status}" for status, n in sorted(self.positions.tally.items())]
        if self.confirm:
            facts.append(f"{self.confirmed} confirmed")
        note = f"; {self.note}" if self.note else ""
        return f"<Report {self.name!r}: {', '.join(facts)}{note}>"

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, at: At) -> Position:
        try:
            cells = read_at(at, self.puzzle.target)
        except InputError as error:
            raise KeyError(str(error)) from None
        number = self.positions.number_of(cells)
        if number is None:
            raise KeyError(f"{position_name(cells, {})} is no position of the promise")
        return self.positions[number]

    def __contains__(self, at: Any) -> bool:
        with suppress(KeyError):
            return at in self.positions if isinstance(at, Position) else self[at] is not None
        return False

    def rows(self) -> list[dict[str, Any]]:
        """Return a plain table for each position, without its solution or proof."""
        return self.positions.table_rows()

    @property
    def confirmed(self) -> int:
        """How many positions CP-SAT has confirmed."""
        return int(self.positions.confirmed.sum())

    @property
    def buildable(self) -> bool:
        """Whether buildable solutions were demanded, so that each has its moves."""
        return self.positions.buildable


@dataclass(frozen=True)
class BadInput:
    """What a batch gives in place of a Report for a file, line or puzzle that is wrong."""

    name: str
    status: str = field(default="error", init=False, repr=False)
    ok: bool = field(default=False, init=False, repr=False)
    error: str

    def __bool__(self) -> bool:
        return False  # so that `all(verify_many(shapes))` cannot pass a shape that it never saw


class Entry(NamedTuple):
    """A puzzle, or the error met in reading it, with the file, line or name that it came from."""

    source: str
    puzzle: Puzzle | InputError


@dataclass
class Summary:
    """The totals of a batch: its shapes and its positions, by status."""

    shapes: Counter[str] = field(default_factory=Counter)
    positions: Counter[str] = field(default_factory=Counter)

    def add_result(self, result: Report | BadInput) -> None:
        self.shapes[result.status] += 1
        if isinstance(result, Report):
            self.positions += result.positions.tally

    def document(self, is_list: bool = False) -> Document:
        """Return the keys that end a batch's JSON.

        A list of one shape says so, since `load` gives back a lone report as itself.
        """
        return {
            "ok": self.shapes.keys() == {"solvable"},
            "summary": summary_of(self.shapes, self.positions),
            "batch": is_list and self.shapes.total() == 1,
        }


def remarks_on(report: Report) -> list[str]:
    """Say what a reader must know beside the positions' statuses."""
    verdicts = report.positions
    remarks = []
    if report.confirm:
        remarks.append(f"{report.confirmed:,} of {len(verdicts):,} confirmed by CP-SAT")
    if report.buildable:
        remarks.append("only solutions that come apart count")
    if any(each.certificate or each.uncertified for each in verdicts.shared_verdicts):
        certified = verdicts.where(lambda verdict: verdict.certificate)
        searched = verdicts.where(rests_on_search)
        remarks.append(f"{len(certified):,} of {len(searched):,} searched positions certified")
    if report.note:
        remarks.append(report.note)
    return remarks


def difficulties(counts: Sequence[float]) -> list[Difficulty]:
    """Grade positions in thirds, by how many others have fewer solutions. Equals share a grade.

    >>> difficulties([5, 0, 70, 600, 70])
    ['hard', 'none', 'fair', 'easy', 'fair']
    """
    ranked = sorted(counts)
    grades: dict[float, Difficulty] = {0: "none"}
    for count in set(ranked) - {0}:
        twice_its_rank = bisect_left(ranked, count) + bisect_right(ranked, count)
        grades[count] = get_args(Difficulty)[3 * twice_its_rank // (2 * len(ranked))]
    return [grades[count] for count in counts]
