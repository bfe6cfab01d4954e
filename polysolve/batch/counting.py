"""One long count as many small tasks, which can be kept in a checkpoint and run anywhere."""

from collections import Counter
from dataclasses import replace
from math import inf

from polysolve.batch.checkpoint import content_key, open_checkpoint
from polysolve.batch.ledger import Ledger
from polysolve.batch.staffing import Staffing
from polysolve.batch.subtrees import SLOWNESS, Job, Subtree, numbering_of
from polysolve.batch.workers import Slot, Workers
from polysolve.clock import Deadline
from polysolve.cover.problem import ExactCover
from polysolve.puzzle.answers import Counted
from polysolve.puzzle.model import Puzzle
from polysolve.solving.answering import Solver
from polysolve.solving.counting import Count, Watcher
from polysolve.solving.deciding import exhausted
from polysolve.solving.engines import engine_name
from polysolve.solving.settings import Settings

GRAIN_SECONDS = (0.1, 5.0)  # the least and the most that a task should take
TASKS = 200  # at least, if the grain allows it


def run_count(
    source: Puzzle | ExactCover,
    settings: Settings,
    staffing: Staffing,
    raw: bool,
    rotations_only: bool,
    limit: int | None = None,
    watch: Watcher = lambda _: None,
) -> Counted:
    deadline, solver = settings.deadline(), Solver(source, settings, rotations_only)
    if staffing == Staffing():
        return solver.count(raw, limit, watch)
    work = {
        "command": "count",
        "puzzle": content_key(source) if isinstance(source, Puzzle) else None,
        "convention": "raw" if raw else "rotations-only" if rotations_only else "distinct",
        "numbering_of_placements": None if solver.refutation else numbering_of(solver.problem),
    }
    with open_checkpoint(staffing.checkpoint) as checkpoint:
        checkpoint.insist(checkpoint.claim(**work), **work)
        if solver.refutation:
            return Counted(0, True, "proof", solver.refutation)
        count = Count(solver.problem, settings, raw)
        ledger = Ledger(checkpoint, count.divisor)
        if not ledger.begun:
            if refutation := solver.refute_if_barren(count):
                return Counted(0, True, "proof", refutation)
            ledger.begin(_roots(count, SLOWNESS.get(settings.engine, 1)))
        share = 1 if staffing.client is not None else settings.threads
        alone = replace(settings, threads=1, memory=max(settings.memory // share, 1))
        grain = _grain(ledger.progress.total_seconds, settings.time_limit)
        job = Job(source, alone, raw, rotations_only, str(work["numbering_of_placements"]), grain)
        with staffing.workers(settings.threads) as workers:
            complete = _work_off(ledger, job, workers, deadline, limit or inf, watch)
    found, engine = ledger.progress.found, engine_name(solver.problem.matrix, settings.engine)
    if limit is not None and found >= limit:
        return Counted(limit, False, engine)
    if complete and not found:
        verdict = solver.prove() or exhausted(engine)
        return Counted(0, True, verdict.engine, verdict)
    return Counted(found, complete, engine)


def _roots(count: Count, slowness: float) -> list[Subtree]:
    tasks = count.tasks(1)
    parts = Counter(task.term for task in tasks)
    prices = {term: slowness * count.plan(term).method.seconds / parts[term] for term in parts}
    return [Subtree(task, prices[task.term]) for task in tasks]


def _grain(total_seconds: float, time_limit: float | None) -> float:
    """Choose how long a task should take; well within a time limit, so that every run gains."""
    least, most = GRAIN_SECONDS
    return max(min(total_seconds / TASKS, most, (time_limit or inf) / 20), least)


def _work_off(
    ledger: Ledger, job: Job, workers: Workers, deadline: Deadline, limit: float, watch: Watcher
) -> bool:
    """Count the leaves until there are none or a limit is reached, and say which."""
    taken: dict[int, Slot[Subtree, int | list[Subtree]]] = {}
    while ledger.progress.found < limit and not deadline.passed:
        while not workers.full and (leaf := ledger.next_leaf(taken)):
            number, subtree = leaf
            taken[number] = Slot(subtree)
            workers.start(job, taken[number])
        if not workers.busy:
            break
        for done in workers.finished():
            number = next(number for number, slot in taken.items() if slot is done)
            ledger.settle(number, taken.pop(number).input, done.output)  # type: ignore[arg-type]
        watch(ledger.progress)
    return ledger.next_leaf(()) is None
