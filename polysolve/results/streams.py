"""The results of a batch as JSON, JSON Lines or CSV, written as they come."""

import csv
import re
from collections.abc import Callable, Iterable
from io import StringIO
from itertools import chain
from typing import NamedTuple

from polysolve.base.output import writing
from polysolve.base.uses import PathLike
from polysolve.base.values import long_numbers, printable
from polysolve.model.documents import Document
from polysolve.results.answers import STATUSES
from polysolve.results.benchmark import Benchmark, Timing
from polysolve.results.report import BadInput, Report, Summary, remarks_on
from polysolve.results.saved import RESULT_VERSION, Batch
from polysolve.results.schema import report_json, to_json

WRITTEN_AT_ONCE = 1 << 22  # characters
COLUMNS = (
    "name",
    "source",
    "verdict",
    "positions",
    *STATUSES,
    "seconds",
    "error",
    "version",
    "note",
)
_MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    "|oct(ober)?|(nov|dec)(ember)?)"
)
# What a spreadsheet would run, or turn into a number, a date, a time or a truth value.
_NOT_TEXT = re.compile(
    rf"""[=+\-@'\t\r＝＋－＠] | \s+[=+\-@] | \s*(
        [($€£]?[.,]?\d[\d\s.,:/%)-]* (e[+-]?\d+|[ap]m?|t[\d:.]+z?)? | true | false | \#[a-z].*
        | [\d\s./-]* {_MONTH} [\d\s.,/-]*\d
        | \d+[\s./-]* {_MONTH}
    )\s*$""",  # noqa: RUF001
    re.IGNORECASE | re.VERBOSE,
)


class Framing(NamedTuple):
    """The text before, for, between and after the results."""

    head: str
    entry: Callable[[Report | BadInput], Iterable[str]]
    between: str = ""
    tail: Callable[[Document], str] = lambda _: ""
    file_mark: str = ""  # before the head, in a file


def _text(result: Report | BadInput) -> Iterable[str]:
    return report_json(result) if isinstance(result, Report) else [to_json(result)]


def _row(result: Report | BadInput) -> Iterable[str]:
    row = {"name": result.name, "verdict": result.status, "version": RESULT_VERSION}
    if isinstance(result, BadInput):
        row |= {"source": result.name, "error": result.error}
    else:
        row |= {status: getattr(result, status) for status in STATUSES}
        row["source"] = result.source or result.name
        row["positions"] = len(result)
        row["seconds"] = round(result.seconds, 4)
        row["note"] = "; ".join(remarks_on(result))
    return [_csv([row.get(column, "") for column in COLUMNS])]


def _round_the_shapes(ending: Document) -> list[str]:
    """Return the JSON of a batch before its shapes, and after."""
    return re.split(r"(?<=\[)(?=\])", to_json(Batch(shapes=[], **ending)))


def timings_csv(benchmark: Benchmark) -> str:
    """Write a row for each timing, with its fastest and slowest run in place of all."""
    columns = [name for name in Timing._fields if name != "runs"]
    text = ",".join([*columns, "fastest", "slowest", "hardware", "version"]) + "\n"
    for timing in benchmark:
        spread = min(timing.runs, default=None), max(timing.runs, default=None)
        values = [getattr(timing, name) for name in columns]
        with long_numbers():
            text += _csv([*values, *spread, benchmark.conditions, RESULT_VERSION])
    return CSV.file_mark + text


def _csv(values: list[object]) -> str:
    """Write a row, with every text quoted: some spreadsheets split at semicolons or tabs too."""
    line = StringIO()
    row = [as_text(value) if isinstance(value, str) else value for value in values]
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerow(row)
    return line.getvalue()


def as_text(value: str) -> str:
    """Put an apostrophe before a text that a spreadsheet would not leave as it is.

    >>> [as_text(name) for name in ("=1+1", "007", "1-2", "3x4x5", "Mar 1", "marble")]
    ["'=1+1", "'007", "'1-2", '3x4x5', "'Mar 1", 'marble']
    """
    guarded = re.sub(r";(?=\s*[=+\-@])", ";'", printable(value))
    return "'" + guarded if _NOT_TEXT.match(guarded) else guarded


def from_text(value: str) -> str:
    """Undo `as_text`."""
    return re.sub(r";'(?=\s*[=+\-@])", ";", value.removeprefix("'"))


JSON = Framing(
    head=_round_the_shapes({"ok": True})[0],
    entry=_text,
    between=", ",
    tail=lambda ending: _round_the_shapes(ending)[1] + "\n",
)
JSON_LINES = Framing("", lambda result: chain(_text(result), "\n"))
# Without a byte-order mark, Excel would read a file's names in a local encoding.
CSV = Framing(",".join(COLUMNS) + "\n", _row, file_mark="\ufeff")


class Stream:
    """Writes results in one format. It writes nothing before the first."""

    def __init__(self, framing: Framing, write: Callable[[str], object]) -> None:
        self._framing = framing
        self._write = write
        self._lead = framing.head

    def add(self, result: Report | BadInput) -> None:
        """Write a result at one stroke, so that none is left in half, unless it is huge."""
        text = self._lead
        for part in self._framing.entry(result):
            if len(text) > WRITTEN_AT_ONCE:
                self._write(text)
                text = ""
            text += part
        self._write(text)
        self._lead = self._framing.between

    def end(self, ending: Document) -> None:
        self._write(self._framing.tail(ending))


def save_results(
    results: Iterable[Report | BadInput], path: PathLike, framing: Framing, is_list: bool
) -> None:
    summary = Summary()
    with writing(path, shows_progress=True) as write:
        stream = Stream(framing._replace(head=framing.file_mark + framing.head), write)
        for result in results:
            stream.add(result)
            summary.add_result(result)
        stream.end(summary.document(is_list))
