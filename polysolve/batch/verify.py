"""Verify a stream of puzzles, and keep each report as it is finished."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from polysolve.base.deadline import Deadline
from polysolve.base.errors import InputError
from polysolve.batch.reports import KeptReports
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings
from polysolve.parallel.checkpoint import content_key, open_checkpoint
from polysolve.parallel.settings import BatchSettings
from polysolve.parallel.workers import Slot
from polysolve.results.report import BadInput, Entry, Report

MOST_STRANGERS = 1_000  # puzzles at the start of a batch that its checkpoint has never seen

Verify = Callable[[Settings, Entry, Deadline], Report | BadInput]


def verify_batch(
    entries: Iterable[Entry], verify: Verify, settings: Settings, batch: BatchSettings
) -> Generator[tuple[str, Report | BadInput], None, None]:
    """Yield each entry's source and what a worker's `verify` says of it, in order."""
    entries, kept = iter(entries), None

    def slot(entry: Entry) -> Slot[Entry, Report | BadInput]:
        if isinstance(entry.puzzle, InputError):
            return Slot(entry, BadInput(entry.source, str(entry.puzzle)))
        return Slot(entry, kept.get(entry.puzzle) if kept else None)

    def keep(_: Entry, result: Report | BadInput) -> None:
        if kept and isinstance(result, Report):
            kept.put(result)

    with ExitStack() as stack:
        if batch.checkpoint is not None:
            kept = KeptReports(stack.enter_context(open_checkpoint(batch.checkpoint)), settings)
            entries = _admitted(entries, kept)
        first = list(islice(entries, settings.threads))
        # Shapes get one thread each, unless there are too few of them to go round.
        share = settings.threads // max(len(first), 1) if batch.client is None else 1
        memory = settings.memory // max(len(first), 1) if batch.client is None else settings.memory
        work = partial(verify, replace(settings, threads=share, memory=max(memory, 1)))
        workers = stack.enter_context(batch.workers(settings.threads))
        for entry, result in workers.fill(work, map(slot, chain(first, entries)), keep):
            yield entry.source, result


def _admitted(entries: Iterator[Entry], kept: KeptReports) -> Iterator[Entry]:
    """Refuse a checkpoint that has no puzzle in common with the batch. Lose no entry."""
    seen, strangers, checkpoint = [], 0, kept.checkpoint
    for entry in entries:
        seen.append(entry)
        if isinstance(entry.puzzle, Puzzle):
            checkpoint.claim(command="verify", choice_of_confirm=kept.settings.confirm)
            key = content_key(entry.puzzle)
            if checkpoint.describe("first", key) == key or kept.knows(entry.puzzle):
                return chain(seen, entries)
            if (strangers := strangers + 1) == MOST_STRANGERS:
                break
    if strangers:
        raise checkpoint.refusal("it has other shapes or pieces")
    return iter(seen)
