"""What a benchmark gives back: a timing for each solver on each puzzle."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from polysolve.base.display import Shown
from polysolve.base.values import long_numbers, printable
from polysolve.base.words import counted

Outcome = Literal["ok", "wrong", "timeout", "error", "unsuited", "unconfirmed"]
HEADS = ("puzzle", "job", "solver", "answer", "seconds", "spread", "ratio", "note")
DEFAULT_ROUNDS = 3
DEFAULT_LIMIT = 5  # seconds
ANSWERED = ("ok", "unconfirmed")


class Timing(NamedTuple):
    """One solver on one puzzle. docs/benchmarks.md describes each `status`.

    `seconds` is the median of the `runs`, and `ratio` is that over the fastest solver's.
    """

    puzzle: str
    job: str
    solver: str
    status: Outcome
    answer: int | str | None
    seconds: float
    ratio: float | None
    runs: tuple[float, ...]
    megabytes: float | None  # the peak of the solver's whole process
    note: str

    def cells(self) -> list[str]:
        """Put it into words, to stand under HEADS."""
        with long_numbers():
            answer = f"{self.answer:,}" if isinstance(self.answer, int) else self.answer or ""
        seconds = spread = note = ""
        ratio = "" if self.ratio is None else f"{digits(self.ratio)}×"
        if self.status == "timeout":
            answer = ""
            seconds = f"over {digits(self.seconds)}"
            ratio = ratio and f"over {ratio}"
        elif self.status in ANSWERED:
            seconds = digits(self.seconds)
            if len(self.runs) > 1:
                spread = f"{digits(min(self.runs))} to {digits(max(self.runs))}"
        if self.status != "ok":
            note = f"{self.status}: {self.note}" if self.note else self.status
        cells = self.puzzle, self.job, self.solver, answer, seconds, spread, ratio, note
        return list(map(printable, cells))


@dataclass(frozen=True, slots=True, repr=False)
class Benchmark(Shown):
    """The `timings`, over which it iterates too. It prints as a table."""

    timings: tuple[Timing, ...]
    hardware: str
    threads: int  # of our engines
    ours: tuple[str, ...] = ()  # the names of those

    def __iter__(self) -> Iterator[Timing]:
        return iter(self.timings)

    def __len__(self) -> int:
        return len(self.timings)

    def __repr__(self) -> str:
        rows = [list(HEADS), *self.table()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return "\n".join([*lines, self.conditions])

    @property
    def ok(self) -> bool:
        """Whether no solver was wrong or failed."""
        return not any(each.status in ("wrong", "error") for each in self.timings)

    @property
    def conditions(self) -> str:
        return f"{self.hardware}; {counted(self.threads, 'thread')}"

    def table(self) -> list[list[str]]:
        """Return the rows as they are printed: a puzzle and its job are named only once."""
        rows = [each.cells() for each in self.timings]
        return [
            ["", "", *row[2:]] if row[:2] == above[:2] else row
            for above, row in zip([[], *rows], rows, strict=False)
        ]


def markdown(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Make a table whose cells stay text."""

    def line(cells: Sequence[object]) -> str:
        escaped = (re.sub(r"[\\|<>\[\]*_`&]", r"\\\g<0>", str(cell)) for cell in cells)
        return f"| {' | '.join(escaped)} |\n"

    return "".join(map(line, [heads, ["---", *["---:"] * (len(heads) - 1)], *rows]))


def digits(value: float) -> str:
    """Round to three digits, with no exponent.

    >>> digits(1234.5), digits(1.2), digits(0.00001234)
    ('1,234', '1.20', '0.000012')
    """
    if value >= 99.95:
        return f"{value:,.0f}"
    return f"{value:#.3g}" if value >= 1e-4 else f"{value:f}"


def write_markdown(benchmark: Benchmark) -> str:
    return f"{markdown(HEADS, benchmark.table())}\n{benchmark.conditions}\n"
