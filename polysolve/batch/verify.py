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
from polysolve.batch.reports import KeptReports
from polysolve.batch.sources import Sources
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, until_cancelled
from polysolve.parallel.checkpoint import content_key, open_checkpoint
from polysolve.parallel.choice import share_of, workers_for
from polysolve.parallel.workers import Slot
from polysolve.results.report import BadInput, Entry, Report

MOST_STRANGERS = 1_000  # puzzles at the start of a batch that its checkpoint has never seen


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
            checkpoint = stack.enter_context(open_checkpoint(settings["checkpoint"]))
            kept = KeptReports(checkpoint, settings)
            entries = _admitted(entries, kept)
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


def _admitted(entries: Iterator[Entry], kept: KeptReports) -> Iterator[Entry]:
    """Refuse a checkpoint that has no puzzle in common with the batch. Lose no entry."""
    seen, strangers, checkpoint = [], 0, kept.checkpoint
    for entry in entries:
        seen.append(entry)
        if isinstance(entry.puzzle, Puzzle):
            checkpoint.claim(command="verify", choice_of_confirm=kept.settings["confirm"])
            key = content_key(entry.puzzle)
            if checkpoint.describe("first", key) == key or kept.knows(entry.puzzle):
                return chain(seen, entries)
            if (strangers := strangers + 1) == MOST_STRANGERS:
                break
    if strangers:
        raise checkpoint.refusal("it has other shapes or pieces")
    return iter(seen)
