"""Verify a stream of puzzles, and keep each report as it is finished."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from math import inf
from typing import ClassVar

from polysolve.batch.checkpoint import Checkpoint, content_key, open_checkpoint
from polysolve.batch.records import record_of, report_of
from polysolve.batch.sources import Entry
from polysolve.batch.staffing import Staffing
from polysolve.batch.workers import Slot
from polysolve.clock import Deadline, clock
from polysolve.errors import InputError
from polysolve.puzzle.answers import Report
from polysolve.puzzle.model import Puzzle
from polysolve.solving.settings import Settings

MOST_STRANGERS = 1_000  # puzzles at the start of a batch that its checkpoint has never seen


@dataclass(frozen=True, slots=True)
class BadInput:
    """What a batch gives in place of a Report for a file, line or puzzle that is wrong."""

    name: str
    error: str
    ok: ClassVar[bool] = False
    status: ClassVar[str] = "error"


Outcome = Report | BadInput


def verify_batch(
    entries: Iterable[Entry], settings: Settings, confirm: bool, staffing: Staffing
) -> Generator[tuple[str, Outcome], None, None]:
    """Yield each entry's source and outcome, in order. The time limit is for each."""
    with ExitStack() as stack:
        entries, shelf = iter(entries), _Shelf(None, settings)
        if staffing.checkpoint is not None:
            checkpoint = stack.enter_context(open_checkpoint(staffing.checkpoint))
            entries, shelf = _admitted(entries, checkpoint, confirm), _Shelf(checkpoint, settings)
        first = list(islice(entries, settings.threads))
        # Shapes get one thread each, unless there are too few of them to go round.
        share = settings.threads // max(len(first), 1) if staffing.client is None else 1
        work = partial(_verify, replace(settings, threads=share), confirm)
        workers = stack.enter_context(staffing.workers(settings.threads))
        slots = map(shelf.slot, chain(first, entries))
        for entry, outcome in workers.fill(work, slots, shelf.keep):
            yield entry.source, outcome


def _verify(settings: Settings, confirm: bool, entry: Entry, cancel: Deadline) -> Outcome:
    with clock.paused():
        from polysolve.solving.verifying import verify_puzzle
    assert isinstance(entry.puzzle, Puzzle)
    try:
        return verify_puzzle(entry.puzzle, settings, confirm, cancel)
    except InputError as error:
        return BadInput(entry.source, f"{entry.source}: {error}")


class _Shelf:
    """The reports in a checkpoint. One cut short by a time limit serves no longer limit."""

    def __init__(self, checkpoint: Checkpoint | None, settings: Settings) -> None:
        self._checkpoint = checkpoint
        self._limit = inf if settings.time_limit is None else settings.time_limit

    def slot(self, entry: Entry) -> Slot[Entry, Outcome]:
        source, puzzle = entry
        if isinstance(puzzle, InputError):
            return Slot(entry, BadInput(source, str(puzzle)))
        record = self._checkpoint and self._checkpoint.get(content_key(puzzle))
        if record and (record["stopped_at"] is None or record["stopped_at"] >= self._limit):
            return Slot(entry, report_of(record, puzzle))
        return Slot(entry)

    def keep(self, _: Entry, outcome: Outcome) -> None:
        if self._checkpoint and isinstance(outcome, Report):
            stopped_at = self._limit if outcome.seconds >= self._limit else None
            record = record_of(outcome) | {"stopped_at": stopped_at}
            self._checkpoint.put(content_key(outcome.puzzle), record)


def _admitted(entries: Iterator[Entry], checkpoint: Checkpoint, confirm: bool) -> Iterator[Entry]:
    """Refuse a checkpoint that has no puzzle in common with the batch. Lose no entry."""
    seen, strangers = [], 0
    for entry in entries:
        seen.append(entry)
        if isinstance(entry.puzzle, Puzzle):
            key = content_key(entry.puzzle)
            work = checkpoint.claim(command="verify", choice_of_confirm=confirm, first=key)
            checkpoint.insist(work, command="verify", choice_of_confirm=confirm)
            if key == work["first"] or checkpoint.get(key):
                return chain(seen, entries)
            if (strangers := strangers + 1) == MOST_STRANGERS:
                break
    if strangers:
        raise checkpoint.refusal("it has other shapes or pieces")
    return iter(seen)
