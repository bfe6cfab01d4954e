"""One long count as many small tasks, which are kept in a checkpoint and can run anywhere."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import inf

from polysolve.base.deadline import Deadline
from polysolve.batch.ledger import TALLY, Ledger
from polysolve.batch.subtrees import Subtotal, Subtree, SubtreeCounter, numbering_of, priced
from polysolve.cover.subject import Subject
from polysolve.model.puzzle import Puzzle
from polysolve.parallel.checkpoint import Checkpoint, content_key, open_checkpoint
from polysolve.parallel.settings import BatchSettings
from polysolve.parallel.workers import Slot
from polysolve.results.counts import Convention
from polysolve.solving.count.driver import Runner
from polysolve.solving.count.tasks import Tally, Watcher, root_tasks
from polysolve.solving.count.terms import Terms

GRAIN_SECONDS = (0.1, 5.0)  # the least and the most that a task should take
TASKS = 200  # or so, if the grain allows it


@contextmanager
def batch_runner(
    subject: Subject, convention: Convention, buildable: bool, batch: BatchSettings
) -> Iterator[Runner]:
    with open_checkpoint(batch.checkpoint) as checkpoint:
        key = content_key(subject, buildable) if isinstance(subject, Puzzle) else None
        checkpoint.claim(
            command="count", puzzle=key, convention=convention + ", buildable" * buildable
        )
        yield _BatchRunner(subject, convention, batch, checkpoint)


class _BatchRunner(Runner):
    def __init__(
        self, subject: Subject, convention: Convention, batch: BatchSettings, kept: Checkpoint
    ) -> None:
        self._question, self._batch, self._checkpoint = (subject, convention), batch, kept
        self.resumed = kept.get(TALLY) is not None
        # A tally that does not say how it was counted comes from listing, and must go on so.
        self.must_list = kept.describe("listed", self.resumed)

    def run(self, terms: Terms, deadline: Deadline, watch: Watcher) -> tuple[Tally, bool]:
        settings, numbering = terms.settings, numbering_of(terms)
        self._checkpoint.claim(numbering_of_placements=numbering)
        ledger = Ledger(self._checkpoint, terms.divisor)
        if not self.resumed:
            ledger.begin([priced(terms, task) for task in root_tasks(terms)])
        progress = ledger.progress
        share = 1 if self._batch.client is not None else settings.threads
        alone = replace(settings, threads=1, memory=max(settings.memory // share, 1))
        grain = _grain(progress.total_seconds, settings.time_limit)
        counter = SubtreeCounter(*self._question, alone, numbering, grain, terms.listed)
        taken: dict[int, Slot[Subtree, Subtotal | list[Subtree]]] = {}
        with self._batch.workers(settings.threads) as workers:
            watch(progress)
            while not deadline.passed:
                while not workers.full and (leaf := ledger.next_leaf(taken)):
                    number, subtree = leaf
                    taken[number] = Slot(subtree)
                    workers.start(counter, taken[number])
                if not workers.busy:
                    break
                for done in workers.finished():
                    number = next(number for number, slot in taken.items() if slot is done)
                    ledger.settle(number, taken.pop(number).input, done.output)  # type: ignore[arg-type]
                watch(progress)
        return progress, ledger.next_leaf(()) is None


def _grain(total_seconds: float, time_limit: float | None) -> float:
    """Choose how long a task should take; well within a time limit, so that every run gains."""
    least, most = GRAIN_SECONDS
    return max(min(total_seconds / TASKS, most, (time_limit or inf) / 20), least)
