"""Send the outcomes of a batch to the screen and to files, as they come."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

from polysolve.batch.sources import Entry, Sources
from polysolve.batch.summary import Summary
from polysolve.batch.verifying import BadInput, Outcome
from polysolve.cli.output import Exit, complain
from polysolve.cli.progress import progress_bar
from polysolve.cli.reports import print_report, summary_text
from polysolve.errors import InputError, located, unknown
from polysolve.formats.streams import FORMATS, Stream, file_stream
from polysolve.puzzle.answers import Report
from polysolve.render.words import counted
from polysolve.saving import check_destination, save

PICTURES = (".html", ".svg")
MOST_MAPS = 20
WORST_FIRST = {"error": Exit.BAD_INPUT, "unsolvable": Exit.NO, "unknown": Exit.UNKNOWN}


class Presenter:
    """Prints in the format whose ending is `printed`, or for people if that is None."""

    def __init__(self, printed: str | None, output: Path | None, all_solutions: bool) -> None:
        self._printed, self._output, self._all_solutions = printed, output, all_solutions
        self._ending = output.suffix.lower() if output else None
        self._summary, self._maps = Summary(), 0
        self._alone, self._size = False, 0
        if output and self._ending in PICTURES:
            check_destination(Report, output)
        elif output and self._ending not in FORMATS:
            with located(output):
                raise unknown("file ending", self._ending, [*PICTURES, *FORMATS])

    def entries(self, sources: Sources) -> Iterable[Entry]:
        """Look ahead, for a lone puzzle is shown in full and a bar needs a total."""
        entries = iter(sources)
        first = list(islice(entries, 2))
        self._alone = len(first) == 1 and first[0].source in sources.given
        self._size = (sys.stderr.isatty() and sources.size()) or 0
        return chain(first, entries)

    def present(self, outcomes: Iterable[tuple[str, Outcome]]) -> Exit:
        drawn: list[Report] = []
        with ExitStack() as stack:
            streams = [Stream(self._printed, _print)] if self._printed else []
            if self._output and self._ending in FORMATS:
                streams.append(stack.enter_context(file_stream(self._output)))
            # Records that pour onto the terminal show the progress, and a bar would break them.
            with progress_bar(hidden=bool(self._printed) and sys.stdout.isatty()) as update:
                for source, outcome in outcomes:
                    self._show(outcome)
                    for stream in streams:
                        stream.add(
                            source, outcome.error if isinstance(outcome, BadInput) else outcome
                        )
                    if self._ending in PICTURES and isinstance(outcome, Report):
                        drawn.append(outcome)
                    self._summary.add(source, outcome)
                    update(*self._progress())
            for stream in streams:
                stream.end(self._summary.document())
        self._sum_up()
        if self._output and drawn:
            save(drawn, self._output)
        met = (status for name, status in WORST_FIRST.items() if self._summary.shapes[name])
        return next(met, Exit.YES)

    def _show(self, outcome: Outcome) -> None:
        if isinstance(outcome, BadInput):
            if self._alone:
                raise InputError(outcome.error)
            complain(outcome.error)
        elif not self._printed:
            self._maps += not outcome.ok
            with_map = self._alone or (not outcome.ok and self._maps <= MOST_MAPS)
            print_report(outcome, self._alone, self._all_solutions, with_map)

    def _progress(self) -> tuple[str, float | None]:
        shapes = self._summary.shapes
        words = f"{counted(shapes.total(), 'shape')}, {shapes['solvable']:,} proven"
        return words, min(shapes.total() / self._size, 1) if self._size else None

    def _sum_up(self) -> None:
        if not self._alone and (not self._printed or sys.stderr.isatty()):
            print(summary_text(self._summary), file=sys.stderr if self._printed else sys.stdout)


def _print(text: str) -> None:
    print(text, end="", flush=True)
