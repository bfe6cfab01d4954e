"""A round for what the quick rating cannot judge: the goal `turns`, and any cut that is in a box.

Each change is taken apart by the ordinary search, which is some thousand times slower. A change is
kept unless it is worse. A dissection climbs by stages: it is locked, it comes apart, it does so as
is wanted, and it has no rival. Only then do its moves count for more.
"""

from contextlib import suppress

from polysolve.base.deadline import Deadline
from polysolve.base.errors import LimitReached
from polysolve.design.cutting.dissection import change
from polysolve.design.cutting.interlocking import Grip, carve
from polysolve.design.cutting.rounds import (
    MOST_RIVALS,
    Outcome,
    Round,
    confirmed,
    merit_of,
    rivals_of,
)
from polysolve.design.cutting.workbench import Workbench
from polysolve.disassembly.shortest import comes_apart, shortest_disassembly, turns_apart
from polysolve.options import Settings
from polysolve.results.answers import Solution
from polysolve.results.cuts import TURNS

CHANGES = 300  # of a short round
JUDGING_SECONDS = 2  # for one dissection, after which it is passed over
LOCKED, LOOSE, RIVALLED, STAGE = 0, 0.25, 0.5, 0.25  # the least merit of each stage, and its span


def tinker(bench: Workbench, task: Round, settings: Settings, cancel: Deadline) -> Outcome:
    deadline, confirming = task.deadlines(cancel)
    best = task.starts[0] if task.starts else _begin(bench, deadline)
    if best is None:
        return Outcome()
    merit = 0.0
    bench.load(best)
    for _ in range(task.length * CHANGES):
        with suppress(LimitReached), Deadline(JUDGING_SECONDS, deadline) as limit:
            if (after := _merit(bench, merit, settings, limit)) >= merit:
                best, merit = bench.owners, after
        if deadline.passed:
            break
        bench.load(best)
        change(bench.dissection)
    if merit < max(task.to_beat, 1):
        return Outcome(merit, (best,))
    cut = confirmed(bench, best, settings, confirming)
    return Outcome(merit, (best,), cut) if cut else Outcome()


def _begin(bench: Workbench, deadline: Deadline) -> bytes | None:
    """Where no box holds the pieces, they have to hold one another before any needs a turn."""
    if not bench.begin_afresh(deadline):
        return None
    fresh = bench.owners
    is_carved = bench.brief.openings is None and carve(bench, Grip.ONE_KEY, deadline)
    return bench.owners if is_carved else fresh


def _merit(bench: Workbench, to_reach: float, settings: Settings, deadline: Deadline) -> float:
    """Rate the dissection in hand, or return less once it cannot reach some merit."""
    solution, memory = bench.solution(bench.owners), settings["memory"]
    if comes_apart(solution, memory):
        if bench.brief.goal == TURNS:
            return _with_no_turn(solution, memory) if to_reach < RIVALLED else LOOSE
    elif not (settings["turns"] and turns_apart(solution, memory, settings["play"])):
        return _locked(solution, settings) if to_reach < LOOSE else LOCKED
    most = 2 if to_reach >= 1 else MOST_RIVALS
    if rivals := rivals_of(bench, solution, most, settings, deadline):
        return RIVALLED + STAGE / rivals
    cut = confirmed(bench, bench.owners, settings, deadline)
    return merit_of(cut) if cut else LOCKED


def _with_no_turn(solution: Solution, memory: int) -> float:
    """Favour many moves, since a small change then leaves a way that only a turn can take."""
    disassembly = shortest_disassembly(solution, memory, (None,))
    assert disassembly is not None
    return LOOSE + STAGE * (1 - 1 / len(disassembly.steps))


def _locked(solution: Solution, settings: Settings) -> float:
    """Favour a dissection whose pieces could at least leave the box if each were alone in it."""
    alone = [Solution(solution.puzzle, (placement,)) for placement in solution]
    free = sum(comes_apart(each, settings["memory"]) for each in alone)
    return LOCKED + STAGE * free / (len(alone) + 1)
