"""Drive a count from the proofs that it is 0 to its result. A *runner* does the tasks."""

from math import inf

from polysolve.base.deadline import Deadline
from polysolve.base.errors import OutOfTime, TooHard
from polysolve.base.progress import Progress
from polysolve.cover import tuning
from polysolve.cover.registry import engine_for
from polysolve.cover.subject import Subject
from polysolve.native.jit import expect
from polysolve.options import Settings, deadline_of
from polysolve.results.counts import Count
from polysolve.results.reasons import none_comes_apart
from polysolve.solving.count.tasks import Tally, TaskCounter, root_tasks
from polysolve.solving.count.terms import Terms
from polysolve.solving.kernels import COUNTING
from polysolve.solving.proofs.prover import by_volume
from polysolve.solving.quick import quick_count
from polysolve.solving.result import (
    Refuted,
    Result,
    Undecided,
    exhausted,
    first_decided,
    verdict_of,
)


class Runner:
    """Does the tasks here, one term after another. A batch has a runner that keeps them."""

    resumed = False  # an earlier run has begun this count
    terms_class = Terms

    def run(self, terms: Terms, tally: Tally, deadline: Deadline) -> bool:
        """Add to the tally until the deadline, and say whether the count is finished."""
        counter = TaskCounter(terms, tally)
        return all(counter.count(task, deadline) for task in root_tasks(terms))


def count_solutions(subject: Subject, settings: Settings, runner: Runner | None = None) -> Count:
    """Count until done, until `limit` solutions are found, or until the time limit."""
    if runner is None and (count := quick_count(subject, settings)):
        return count
    expect(COUNTING)
    runner, tally = runner or Runner(), Tally(1)
    limit = settings["limit"] or inf
    deadline = Deadline(parent=deadline_of(settings), stops=lambda: tally.found >= limit)
    settings["watch"].show(lambda: Progress(f"{tally.found:,} found", tally.share, tally.found))
    try:
        with deadline:
            count = _count(subject, settings, runner, tally, deadline)
    except OutOfTime:
        count = Count(tally.found, False, tally.engine)
    except TooHard as obstacle:
        count = Count(tally.found, False, tally.engine, obstacle=str(obstacle))
    return Count(int(limit), False, tally.engine) if count.found >= limit else count


def _count(
    subject: Subject, settings: Settings, runner: Runner, tally: Tally, deadline: Deadline
) -> Count:
    if isinstance(refutation := by_volume(subject), Refuted):
        return _none(refutation)
    terms = runner.terms_class(subject, settings)
    refutation = terms.instance.at_a_glance()
    if isinstance(refutation, Undecided) and not (runner.resumed or deadline.passed):
        method = terms.plan(0).method
        if method.seconds > tuning.WORTH_A_PROOF and not method.solutions:
            refutation = terms.instance.by_weights(deadline)
    if isinstance(refutation, Refuted):
        return _none(refutation)
    tally.divisor = terms.divisor
    complete = runner.run(terms, tally, deadline)
    if tally.found or not complete:
        return Count(tally.found, complete, tally.engine)
    engine = tally.engine or engine_for(terms.instance.matrix, settings["engine"]).name
    proof = terms.instance.by_weights(deadline)
    if terms.is_filtered and settings["turns"] and isinstance(proof, Undecided):
        return Count(0, True, engine)  # which is no proof that there is none
    searched = Refuted(engine, none_comes_apart(None)) if terms.is_filtered else exhausted(engine)
    return _none(first_decided([proof, searched]))


def _none(refutation: Result) -> Count:
    verdict = verdict_of(refutation)
    return Count(0, True, verdict.engine, verdict=verdict)
