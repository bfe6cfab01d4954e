"""polysolve verify"""

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import click

from polysolve.api import check_destination, graded, save, verify_many
from polysolve.base.errors import InputError
from polysolve.cli import options
from polysolve.cli.exits import Exit, complain, with_flags
from polysolve.cli.progress import progress_bar
from polysolve.cli.reports import print_report, summary_text
from polysolve.model import catalogue
from polysolve.render.look import read_look
from polysolve.results.report import BadInput, Report, Summary

MOST_MAPS = 20
WORST_FIRST = {"error": Exit.BAD_INPUT, "unsolvable": Exit.NO, "unknown": Exit.UNKNOWN}


@click.command()
@click.argument("puzzles", nargs=-1, metavar="[PUZZLE]...")
@click.option("--solutions", is_flag=True, help="Print the solution of every position.")
@options.output("Save it: .html, .svg, .json, .jsonl, .csv.")
@options.view
@options.title
@options.json
@click.option("--jsonl", is_flag=True, help="Print a line of JSON a shape.")
@click.option("--csv", is_flag=True, help="Print a row of CSV a shape.")
@options.flags_of(verify_many)
def run(
    puzzles: tuple[str, ...],
    solutions: bool,
    output: Path | None,
    view: str,
    title: str | None,
    json: bool,
    jsonl: bool,
    csv: bool,
    **keywords: Any,
) -> Exit:
    """Prove or refute that a shape can be built wherever the single cube or the open cells are.

    A PUZZLE is a file, a built-in name, a box, a folder, a glob, or JSON Lines (- for standard
    input). With none, every built-in shape is verified.

    The time limit is for each shape.
    """
    if json + jsonl + csv > 1:
        raise InputError("print one of --json, --jsonl and --csv; -o FILE can save another")
    flags = {"JSON": json, "JSON_LINES": jsonl, "CSV": csv}
    framing = next((each for each in flags if flags[each]), None)
    read_look(view, title)
    is_drawn = output and check_destination(Report, output) in (".svg", ".html")
    puzzles = puzzles or tuple(catalogue.section("shapes"))
    # Records that pour onto the terminal show the progress, and a bar would break them.
    with (
        progress_bar(hidden=bool(framing) and sys.stdout.isatty()) as bar,
        closing(verify_many(puzzles, progress=bar, **keywords)) as results,
    ):
        first = next(results)
        is_alone = puzzles == (first.name if isinstance(first, BadInput) else first.source,)
        if is_alone and isinstance(first, BadInput):
            raise InputError(first.error)
        if is_alone and isinstance(first, Report) and (is_drawn or not framing):
            first = graded(
                first, **{key: keywords[key] for key in ("threads", "time_limit", "memory")}
            )
        printer = _Printer(framing, is_alone, solutions)
        printed = printer.passing(chain([first], results))
        if output and not is_alone:
            save(printed, output, view=view, title=title)
        deque(printed, maxlen=0)
        if output and is_alone and isinstance(first, Report):
            save(first, output, view=view, title=title)
    met = (status for name, status in WORST_FIRST.items() if printer.summary.shapes[name])
    return next(met, Exit.YES)


class _Printer:
    """Prints results in a framing, or for people if there is none. A lone one is shown in full."""

    def __init__(self, framing: str | None, is_alone: bool, all_solutions: bool) -> None:
        self._stream = None
        if framing:
            from polysolve.results import streams

            write = partial(print, end="", flush=True)
            self._stream = streams.Stream(getattr(streams, framing), write)
        self._is_alone, self._all_solutions = is_alone, all_solutions
        self._failures = 0
        self._slowest: tuple[float, str] | None = None
        self.summary = Summary()

    def passing(self, results: Iterable[Report | BadInput]) -> Iterator[Report | BadInput]:
        """Print each result and hand it on. Then sum up."""
        for result in results:
            if isinstance(result, BadInput):
                result = BadInput(result.name, with_flags(result.error))
                complain(result.error)
            else:
                self._note(result)
            if self._stream:
                self._stream.add(result)
            self.summary.add_result(result)
            yield result
        if self._stream:
            self._stream.end(self.summary.document(is_list=not self._is_alone))
        if not self._is_alone and (not self._stream or sys.stderr.isatty()):
            text = summary_text(self.summary, self._slowest)
            print(text, file=sys.stderr if self._stream else sys.stdout)

    def _note(self, report: Report) -> None:
        self._slowest = max(self._slowest or (-1, ""), (report.seconds, str(report.source)))
        self._failures += not report.ok
        if not self._stream:
            with_map = self._is_alone or (not report.ok and self._failures <= MOST_MAPS)
            print_report(report, self._is_alone, self._all_solutions, with_map)
