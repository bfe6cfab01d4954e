"""One long count as many small tasks, which are kept in a checkpoint and can run anywhere."""

from math import inf

from polysolve.base.deadline import Deadline
from polysolve.batch.leaves import NUMBERING, TALLY, Leaves
from polysolve.batch.subtrees import Subtotal, Subtree, SubtreeCounter, numbering_of, priced
from polysolve.cover.subject import Subject
from polysolve.migrate.counts import stored_terms
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, convention_of
from polysolve.parallel.checkpoint import Checkpoint, content_key
from polysolve.parallel.choice import share_of, workers_for
from polysolve.parallel.workers import Slot, one_by_one
from polysolve.solving.count.driver import Runner
from polysolve.solving.count.tasks import Tally, root_tasks
from polysolve.solving.count.terms import Terms

GRAIN_SECONDS = (0.1, 5.0)  # the least and the most that a task should take
TASKS = 200  # or so, if the grain allows it


def claim_for_count(checkpoint: Checkpoint, subject: Subject, settings: Settings) -> None:
    buildable, convention = settings["buildable"], convention_of(settings)
    turns = f" by turns at a play of {settings['play']}" if settings["turns"] else ""
    checkpoint.claim(
        command="count",
        puzzle=content_key(subject, bool(buildable)) if isinstance(subject, Puzzle) else None,
        convention=f"{convention}, buildable{turns}" if buildable else convention,
    )


class KeptRunner(Runner):
    """Does a count's tasks on workers, and keeps them in a checkpoint."""

    def __init__(self, subject: Subject, checkpoint: Checkpoint) -> None:
        self._subject, self._checkpoint = subject, checkpoint
        self.resumed = checkpoint.get(TALLY) is not None
        self.terms_class = stored_terms(checkpoint, self.resumed)

    def run(self, terms: Terms, tally: Tally, deadline: Deadline) -> bool:
        settings, numbering = terms.settings, numbering_of(terms)
        self._checkpoint.claim(**{NUMBERING: numbering})
        leaves = Leaves(self._checkpoint, tally)
        if not self.resumed:
            leaves.begin([priced(terms, task) for task in root_tasks(terms)])
        counter = SubtreeCounter(
            subject=self._subject,
            settings=share_of(settings, settings["threads"]),
            terms_class=self.terms_class,
            numbering=numbering,
            grain=_grain(tally.total_seconds, settings["time_limit"]),
        )
        taken: dict[int, Slot[Subtree, Subtotal | list[Subtree]]] = {}
        with workers_for(settings) as workers:
            while not deadline.passed:
                while not workers.full and (leaf := leaves.next_leaf(taken)):
                    number, subtree = leaf
                    taken[number] = Slot(subtree)
                    workers.start(one_by_one(counter), taken[number])
                if not workers.busy:
                    break
                for done in workers.finished():
                    number = next(number for number, slot in taken.items() if slot is done)
                    leaves.settle(number, taken.pop(number).input, done.output)  # type: ignore[arg-type]
        return leaves.next_leaf(()) is None


def _grain(total_seconds: float, time_limit: float | None) -> float:
    """Choose how long a task should take; well within a time limit, so that every run gains."""
    least, most = GRAIN_SECONDS
    return max(min(total_seconds / TASKS, most, (time_limit or inf) / 20), least)
