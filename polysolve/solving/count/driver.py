"""Drive a count from the proofs that it is 0 to its result. A *runner* does the tasks."""

from contextlib import suppress

from polysolve.base.deadline import Deadline
from polysolve.base.errors import OutOfTime, TooHard
from polysolve.cover.registry import engine_for
from polysolve.cover.subject import Subject
from polysolve.options import Settings
from polysolve.results.answers import Verdict
from polysolve.results.counts import Convention, Count
from polysolve.results.reasons import NOT_BUILDABLE
from polysolve.solving.count.tasks import Tally, TaskCounter, Watcher, root_tasks
from polysolve.solving.count.terms import Terms
from polysolve.solving.proofs.volume import by_volume
from polysolve.solving.result import (
    Refuted,
    Result,
    Undecided,
    exhausted,
    first_decided,
    verdict_fields,
)

WORTH_A_PROOF = 1.0  # estimated seconds of a count in which the sample saw no solution


class Runner:
    """Does the tasks here, one term after another. A batch has a runner that keeps them."""

    resumed = False  # an earlier run has begun this count
    must_list = False  # and its tasks were made for a listing

    def run(self, terms: Terms, deadline: Deadline, watch: Watcher) -> tuple[Tally, bool]:
        """Return how far the count came, and whether that is all the way."""
        progress = Tally(terms.divisor)
        counter = TaskCounter(terms, progress, watch)
        with suppress(OutOfTime), deadline:
            return progress, all(counter.count(task, deadline) for task in root_tasks(terms))
        return progress, False


def count_solutions(
    subject: Subject,
    convention: Convention,
    settings: Settings,
    runner: Runner | None = None,
    limit: int | None = None,
    watch: Watcher = lambda _: None,
) -> Count:
    """Count until done, until `limit` solutions are found, or until the time limit."""
    deadline, runner = settings.deadline(), runner or Runner()
    with suppress(OutOfTime), deadline:
        if isinstance(refutation := by_volume(subject), Refuted):
            return _none(refutation)
        terms = Terms(subject, convention, settings, limit, runner.must_list)
        return _count(terms, runner, limit, deadline, watch)
    return Count(0, False, None)


def _count(
    terms: Terms, runner: Runner, limit: int | None, deadline: Deadline, watch: Watcher
) -> Count:
    refutation = terms.instance.at_a_glance()
    if isinstance(refutation, Undecided) and not (runner.resumed or deadline.passed):
        method = terms.plan(0).method
        if method.seconds > WORTH_A_PROOF and not method.solutions:
            refutation = terms.instance.by_weights(deadline)
    if isinstance(refutation, Refuted):
        return _none(refutation)

    latest = Tally(terms.divisor)

    def watch_limit(progress: Tally) -> None:
        nonlocal latest
        latest = progress
        if limit is not None and progress.found >= limit:
            deadline.cancel()
        watch(progress)

    try:
        progress, complete = runner.run(terms, deadline, watch_limit)
    except TooHard as obstacle:
        return Count(latest.found, False, latest.engine, obstacle=str(obstacle))
    if limit is not None and progress.found >= limit:
        return Count(limit, False, progress.engine)
    if complete and not progress.found:
        engine = progress.engine or engine_for(terms.instance.matrix, terms.settings.engine).name
        searched = Refuted(engine, NOT_BUILDABLE) if terms.assembly_filter else exhausted(engine)
        return _none(first_decided([terms.instance.by_weights(deadline), searched]))
    return Count(progress.found, complete, progress.engine)


def _none(refutation: Result) -> Count:
    verdict = Verdict(**verdict_fields(refutation))
    return Count(0, True, verdict.engine, verdict=verdict)
