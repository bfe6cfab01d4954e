"""The results of a batch as JSON, JSON Lines or CSV, written as they come."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import StringIO
from itertools import chain
from typing import Any, NamedTuple

from polysolve.base.output import writing
from polysolve.base.uses import PathLike
from polysolve.base.values import long_numbers, printable
from polysolve.model.documents import Document
from polysolve.results.answers import STATUSES
from polysolve.results.benchmark import Benchmark, Timing
from polysolve.results.documents import RESULT_VERSION, report_text
from polysolve.results.report import BadInput, Report, Summary, remarks_on, verdicts_of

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
    entry: Callable[[str, Report | BadInput], Iterable[str]]
    between: str = ""
    tail: Callable[[Document], str] = lambda _: ""
    file_mark: str = ""  # before the head, in a file


def _text(source: str, result: Report | BadInput, first: Document) -> Iterable[str]:
    if isinstance(result, BadInput):
        fields = {"name": source, "source": source, "ok": False, "verdict": "error"}
        return [json.dumps(first | fields | {"error": result.error})]
    return report_text(
        result, first | {"name": result.name, "source": source, "verdict": result.status}
    )


def _line(source: str, result: Report | BadInput) -> Iterable[str]:
    return chain(_text(source, result, {"version": RESULT_VERSION}), "\n")


def _row(source: str, result: Report | BadInput) -> Iterable[str]:
    if isinstance(result, BadInput):
        return [_csv([source, source, "error", *[""] * 5, result.error, RESULT_VERSION, ""])]
    tally = verdicts_of(result).tally
    numbers = [tally.total(), *(tally[each] for each in STATUSES), round(result.seconds, 4)]
    note = "; ".join(remarks_on(result))
    return [_csv([result.name, source, result.status, *numbers, "", RESULT_VERSION, note])]


def timings_csv(benchmark: Benchmark) -> str:
    """The runs, of which there are several, give way to the least and the most."""
    columns = [name for name in Timing._fields if name != "runs"]
    text = ",".join([*columns, "fastest", "slowest", "hardware", "version"]) + "\n"
    for timing in benchmark:
        spread = min(timing.runs, default=None), max(timing.runs, default=None)
        values = [getattr(timing, name) for name in columns]
        with long_numbers():
            text += _csv([*values, *spread, benchmark.conditions, RESULT_VERSION])
    return CSV.file_mark + text


def _csv(values: list[object]) -> str:
    """Quote every text, since some spreadsheets split at semicolons or tabs too."""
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
    head=f'{{"version": {RESULT_VERSION}, "shapes": [',
    entry=lambda source, result: _text(source, result, {}),
    between=", ",
    tail=lambda ending: "], " + json.dumps(ending).removeprefix("{") + "\n",
)
JSON_LINES = Framing("", _line)
# Without a byte-order mark, Excel would read a file's names in a local encoding.
CSV = Framing(",".join(COLUMNS) + "\n", _row, file_mark="\ufeff")


class Stream:
    """Writes results in one format. It writes nothing before the first."""

    def __init__(self, framing: Framing, write: Callable[[str], object]) -> None:
        self._framing, self._write = framing, write
        self._lead = self._framing.head

    def add(self, result: Any, old: Any = None) -> None:
        """Write a result at one stroke, so that none is left in half, unless it is huge."""
        if old is None:
            source = getattr(result, "source", None) or result.name
        else:
            source, result = result, old
        text = self._lead
        for part in self._framing.entry(source, result):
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
    with file_stream(path, framing) as stream:
        for result in results:
            stream.add(result)
            summary.add_result(result)
        stream.end(summary.document(is_list))


@contextmanager
def file_stream(path: PathLike, framing: Framing) -> Iterator[Stream]:
    with writing(path, shows_progress=True) as write:
        yield Stream(framing._replace(head=framing.file_mark + framing.head), write)
