"""The report of one promise, and what a batch gives in its place for a bad input."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple, get_args

from polysolve.base.display import Shown, tabulated
from polysolve.base.errors import InputError
from polysolve.model.documents import Document
from polysolve.model.opening import At, position_name, read_at
from polysolve.model.parts import set_fields
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import empty_cell_note
from polysolve.results.answers import STATUSES, Position, Status, rests_on_search
from polysolve.results.verdicts import Verdicts, as_verdicts

Difficulty = Literal["hard", "fair", "easy", "none"]  # of a position, by its solutions


class _MadeOnDemand:
    """The field `positions`. Those of one cell are few enough to become a tuple when first read."""

    def __set__(self, report: Report, positions: Sequence[Position]) -> None:
        vars(report)["_verdicts" if isinstance(positions, Verdicts) else "_objects"] = positions

    def __get__(self, report: Report | None, _: object) -> Sequence[Position]:
        if report is None:
            raise AttributeError  # which tells the dataclass that there is no default
        if "_objects" not in (held := vars(report)):
            verdicts = verdicts_of(report)
            if verdicts.rows.shape[1] > 1:
                return verdicts
            held["_objects"] = tuple(verdicts)
        positions: Sequence[Position] = held["_objects"]
        return positions


@tabulated("name", "status", "ok", *STATUSES, "seconds", "note")
@dataclass(frozen=True, repr=False, init=False)
class Report(Shown):
    """The verdicts for every position of one promise, sorted by cell or in the order of the groups.

    `confirm` says that CP-SAT was to decide every position again. Until it has, the promise
    does not count as proven. `report[0, 0, 0]` or `report["Feb,29"]` is one position.
    """

    puzzle: Puzzle
    positions: _MadeOnDemand = _MadeOnDemand()
    seconds: float  # type: ignore[misc]
    confirm: bool = False
    source: str | None = None  # the file, line or name that a batch had it from
    __iter__ = None  # or pandas would take a list of reports for rows of positions

    def __init__(
        self,
        puzzle: Puzzle,
        positions: Sequence[Position],
        seconds: float,
        confirm: bool = False,
        source: str | None = None,
    ) -> None:
        set_fields(
            self,
            puzzle=puzzle,
            positions=positions,
            seconds=seconds,
            confirm=confirm,
            source=source,
        )

    def __bool__(self) -> bool:
        return self.ok  # so that `if verify(shape)` cannot pass a broken promise

    def __repr__(self) -> str:
        facts = [f"{n} {status}" for status, n in sorted(verdicts_of(self).tally.items())]
        facts += [f"{self.confirmed} confirmed"] if self.confirm else []
        note = f"; {self.note}" if self.note else ""
        return f"<Report {self.name!r}: {', '.join(facts)}{note}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Report, (self.puzzle, verdicts_of(self), self.seconds, self.confirm, self.source)

    def __len__(self) -> int:
        return len(verdicts_of(self))

    def __getitem__(self, at: At) -> Position:
        try:
            cells = read_at(at, self.puzzle.target)
        except InputError as error:
            raise KeyError(str(error)) from None
        if (number := verdicts_of(self).number_of(cells)) is None:
            raise KeyError(f"{position_name(cells, {})} is no position of the promise")
        return self.positions[number]

    def __contains__(self, at: Any) -> bool:
        with suppress(KeyError):
            return at in self.positions if isinstance(at, Position) else self[at] is not None
        return False

    def rows(self) -> list[dict[str, Any]]:
        """Return a plain table for each position, without its solution or proof."""
        return verdicts_of(self).table_rows()

    @property
    def name(self) -> str:
        return self.puzzle.name

    @property
    def note(self) -> str | None:
        """What a position is, if its cells stay empty and it is not the single cube's."""
        return empty_cell_note(self.puzzle)

    @property
    def solvable(self) -> int:
        """How many positions are solvable."""
        return verdicts_of(self).tally["solvable"]

    @property
    def unsolvable(self) -> int:
        return verdicts_of(self).tally["unsolvable"]

    @property
    def unknown(self) -> int:
        return verdicts_of(self).tally["unknown"]

    @property
    def confirmed(self) -> int:
        """How many positions CP-SAT has confirmed."""
        return int(verdicts_of(self).confirmed.sum())

    @property
    def buildable(self) -> bool:
        """Whether buildable solutions were demanded, so that each has its moves."""
        return verdicts_of(self).buildable

    @property
    def ok(self) -> bool:
        """Whether the promise is proven: every position is solvable."""
        return self.status == "solvable"

    @property
    def status(self) -> Status:
        """The worst position's status; one unsolvable position refutes the promise."""
        tally = verdicts_of(self).tally
        return worst_status(tally, self.confirm and self.confirmed < tally.total())


def verdicts_of(report: Report) -> Verdicts:
    """Return a report's positions as arrays."""
    if "_verdicts" not in (held := vars(report)):
        held["_verdicts"] = as_verdicts(report.puzzle, held["_objects"])
    verdicts: Verdicts = held["_verdicts"]
    return verdicts


def worst_status(statuses: Collection[str], unconfirmed: bool) -> Status:
    if "unsolvable" in statuses:
        return "unsolvable"
    return "unknown" if "unknown" in statuses or unconfirmed else "solvable"


@tabulated("name", "status", "ok", "error")
@dataclass(frozen=True)
class BadInput:
    """What a batch gives in place of a Report for a file, line or puzzle that is wrong."""

    name: str
    error: str
    ok: ClassVar[bool] = False
    status: ClassVar[str] = "error"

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
        self.add(result.status, verdicts_of(result).tally if isinstance(result, Report) else ())

    def add(self, status: str, of_positions: Iterable[str] = ()) -> None:
        self.shapes[status] += 1
        self.positions.update(of_positions)

    def document(self, is_list: bool = False) -> Document:
        """A list of one shape says so, since `load` gives back a lone report as itself."""
        totals = {
            "shapes": {status: self.shapes[status] for status in (*STATUSES, "error")},
            "positions": {status: self.positions[status] for status in STATUSES},
        }
        mark = {"batch": True} if is_list and self.shapes.total() == 1 else {}
        return {"ok": self.shapes.keys() == {"solvable"}, "summary": totals, **mark}


def remarks_on(report: Report) -> list[str]:
    """Say what a reader must know beside the positions' statuses."""
    verdicts = verdicts_of(report)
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
