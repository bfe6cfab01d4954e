"""Verify a stream of puzzles, and keep each report as it is finished."""

from collections import Counter
from collections.abc import Generator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from polysolve.base.deadline import Deadline
from polysolve.base.errors import InputError, OutOfTime
from polysolve.base.progress import Progress
from polysolve.base.words import counted
from polysolve.batch.sources import Sources
from polysolve.model.puzzle import Puzzle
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
        return Slot(entry, kept.get(entry.puzzle) if kept else None)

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
        work = partial(_verify_entry, share_of(settings, len(first)))
        workers = stack.enter_context(workers_for(settings))
        for entry, result in workers.fill(work, map(slot, chain(first, entries)), keep, deadline):
            if deadline.passed:
                break
            statuses[result.status] += 1
            settings["watch"].show(describe)
            yield replace(result, source=entry.source) if isinstance(result, Report) else result
    if deadline.passed:
        raise OutOfTime(f"the batch was cancelled after {counted(statuses.total(), 'shape')}")


def _verify_entry(settings: Settings, entry: Entry, cancel: Deadline) -> Report | BadInput:
    """Run on a worker, so that a process that only hands out work never loads the solvers."""
    from polysolve.solving.verify.verifier import verify_puzzle

    assert isinstance(entry.puzzle, Puzzle)
    try:
        return verify_puzzle(entry.puzzle, settings, cancel)
    except InputError as error:
        return BadInput(entry.source, f"{entry.source}: {error}")
