"""Send the results of a batch to the screen and to files, as they come."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

from polysolve.api import run_grade, save
from polysolve.base.errors import InputError
from polysolve.base.words import counted
from polysolve.batch.sources import Sources
from polysolve.cli.exits import Exit, complain, with_flags
from polysolve.cli.progress import progress_bar
from polysolve.cli.reports import print_report, summary_text
from polysolve.formats.files import check_destination
from polysolve.options import Settings
from polysolve.render.look import Look
from polysolve.results.documents import Summary
from polysolve.results.report import BadInput, Entry, Report
from polysolve.results.streams import Framing, Stream, file_stream

MOST_MAPS = 20
WORST_FIRST = {"error": Exit.BAD_INPUT, "unsolvable": Exit.NO, "unknown": Exit.UNKNOWN}


class Presenter:
    """Prints in the framing `printed`, or for people if that is None."""

    def __init__(
        self,
        printed: Framing | None,
        output: Path | None,
        look: Look,
        all_solutions: bool,
        settings: Settings,
    ) -> None:
        self._settings, self._look = settings, look
        self._printed, self._output, self._all_solutions = printed, output, all_solutions
        self._summary, self._maps = Summary(), 0
        self._slowest: tuple[float, str] | None = None
        self._alone, self._size = False, 0
        self._streamed = check_destination(Report, output).stream if output else None

    def entries(self, sources: Sources) -> Iterable[Entry]:
        """Look ahead, for a lone puzzle is shown in full and a bar needs a total."""
        entries = iter(sources)
        first = list(islice(entries, 2))
        self._alone = len(first) == 1 and first[0].source in sources.given
        self._size = (sys.stderr.isatty() and sources.size()) or 0
        return chain(first, entries)

    def present(self, results: Iterable[tuple[str, Report | BadInput]]) -> Exit:
        drawn: list[Report] = []
        with ExitStack() as stack:
            streams = [Stream(self._printed, _print)] if self._printed else []
            if self._output and self._streamed:
                streams.append(stack.enter_context(file_stream(self._output, self._streamed)))
            # Records that pour onto the terminal show the progress, and a bar would break them.
            with progress_bar(hidden=bool(self._printed) and sys.stdout.isatty()) as update:
                for source, given in results:
                    self._show(result := self._prepared(given))
                    for stream in streams:
                        stream.add(source, result)
                    if self._output and not self._streamed and isinstance(result, Report):
                        drawn.append(result)
                    self._tally(source, result)
                    update(*self._progress())
            for stream in streams:
                stream.end(self._summary.document(is_list=not self._alone))
        self._sum_up()
        if self._output and drawn:
            save(drawn, self._output, **self._look._asdict())
        met = (status for name, status in WORST_FIRST.items() if self._summary.shapes[name])
        return next(met, Exit.YES)

    def _prepared(self, result: Report | BadInput) -> Report | BadInput:
        """Only a lone puzzle's hardest positions are shown, and only to people."""
        if isinstance(result, BadInput):
            return BadInput(result.name, with_flags(result.error))
        is_shown = not self._printed or (self._output and not self._streamed)
        return run_grade(result, self._settings) if self._alone and is_shown else result

    def _show(self, result: Report | BadInput) -> None:
        if isinstance(result, BadInput):
            if self._alone:
                raise InputError(result.error)
            complain(result.error)
        elif not self._printed:
            self._maps += not result.ok
            with_map = self._alone or (not result.ok and self._maps <= MOST_MAPS)
            print_report(result, self._alone, self._all_solutions, with_map)

    def _tally(self, source: str, result: Report | BadInput) -> None:
        self._summary.add_result(result)
        if isinstance(result, Report):
            self._slowest = max(self._slowest or (-1, ""), (result.seconds, source))

    def _progress(self) -> tuple[str, float | None]:
        shapes = self._summary.shapes
        words = f"{counted(shapes.total(), 'shape')}, {shapes['solvable']:,} proven"
        return words, min(shapes.total() / self._size, 1) if self._size else None

    def _sum_up(self) -> None:
        if not self._alone and (not self._printed or sys.stderr.isatty()):
            text = summary_text(self._summary, self._slowest)
            print(text, file=sys.stderr if self._printed else sys.stdout)


def _print(text: str) -> None:
    print(text, end="", flush=True)
