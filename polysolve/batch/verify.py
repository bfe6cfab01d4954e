"""Verify a stream of puzzles, and keep each report as it is finished."""

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from polysolve.base.deadline import Deadline
from polysolve.base.errors import InputError, OutOfTime
from polysolve.base.progress import Progress
from polysolve.base.words import counted
from polysolve.batch.sources import Sources
from polysolve.options import Settings, until_cancelled
from polysolve.parallel.choice import share_of, workers_for
from polysolve.parallel.workers import Slot
from polysolve.results.report import BadInput, Entry, Report


def verify_batch(sources: Sources, settings: Settings) -> Generator[Report | BadInput, None, None]:
    """Yield what the workers say of each source, in order."""
    entries, kept = iter(sources), None
    statuses = Counter[str]()
    total = sources.size() if settings["watch"].is_shown else None

    def slot(entry: Entry) -> Slot[Entry, Report | BadInput]:
        if isinstance(entry.puzzle, InputError):
            return Slot(entry, BadInput(entry.source, str(entry.puzzle)))
        if kept and (report := kept.get(entry.puzzle)) is not None:
            return Slot(entry, replace(report, source=entry.source))
        return Slot(entry)

    def keep(_: Entry, result: Report | BadInput) -> None:
        if kept and isinstance(result, Report):
            kept.put(result)

    def describe() -> Progress:
        text = f"{counted(statuses.total(), 'shape')}, {statuses['solvable']:,} proven"
        return Progress(text, min(statuses.total() / total, 1) if total else None)

    settings["watch"].show(describe)
    deadline = until_cancelled(settings)
    with ExitStack() as stack:
        if settings["checkpoint"] is not None:
            from polysolve.batch.reports import KeptReports, admitted
            from polysolve.parallel.checkpoint import open_checkpoint

            checkpoint = stack.enter_context(open_checkpoint(settings["checkpoint"]))
            kept = KeptReports(checkpoint, settings)
            entries = admitted(entries, kept)
        first = list(islice(entries, settings["threads"]))
        work = partial(_verify_entries, share_of(settings, len(first)))
        workers = stack.enter_context(workers_for(settings))
        for _, result in workers.fill(work, map(slot, chain(first, entries)), keep, deadline):
            if deadline.passed:
                break
            statuses[result.status] += 1
            settings["watch"].show(describe)
            yield result
    if deadline.passed:
        raise OutOfTime(f"the batch was cancelled after {counted(statuses.total(), 'shape')}")


def _verify_entries(
    settings: Settings, entries: list[Entry], cancel: Deadline
) -> Iterator[Report | BadInput]:
    """Run on a worker, so that a process that only hands out work never loads the solvers."""
    from polysolve.solving.verify.driver import verify_entries

    return verify_entries(entries, settings, cancel)
