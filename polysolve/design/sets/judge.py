"""Does a set keep the promise on every shape, and how hard is it?"""

from collections.abc import Sequence
from typing import NamedTuple

from polysolve.base.deadline import Deadline
from polysolve.encode.encoding import Encoding
from polysolve.encode.promise import Promise
from polysolve.model.puzzle import Puzzle
from polysolve.native.jit import expect
from polysolve.options import Settings, minds_locks, until
from polysolve.results.answers import Status
from polysolve.results.counts import Estimate
from polysolve.results.designs import makes_promise, positions_in
from polysolve.solving.count.driver import count_solutions
from polysolve.solving.count.estimate import estimate_raw
from polysolve.solving.kernels import COUNTING
from polysolve.solving.solve import solve_one
from polysolve.solving.verify.by_position import quick_counts
from polysolve.solving.verify.driver import promise_status

COUNT_SECONDS = 0.1  # that an exact count may take
SAMPLE_SECONDS = (0.02, 0.1, 0.5)  # tried in turn, until an estimate is good enough
GOOD_ENOUGH = 0.25  # relative standard error


class Judgement(NamedTuple):
    """The status of the first shape that is not proven; if there is none, the estimates."""

    status: str
    solutions: Sequence[Sequence[float]] = ()
    by_hand: bool = False  # the solutions come apart, which older checkpoints do not say


def judge(settings: Settings, puzzles: Sequence[Puzzle], cancel: Deadline) -> Judgement:
    for puzzle in puzzles:
        if (status := _status(puzzle, settings, cancel)) != "solvable":
            return Judgement(status)
    expect(COUNTING)
    estimates = [_solutions(puzzle, settings, cancel) for puzzle in puzzles]
    return Judgement("solvable", estimates, by_hand=True)


def _status(puzzle: Puzzle, settings: Settings, cancel: Deadline) -> Status:
    if makes_promise(puzzle):
        return promise_status(puzzle, settings, cancel)
    return solve_one(puzzle, until(cancel, settings) | {"wants_reason": False}).status


def _quick_count(puzzle: Puzzle, settings: Settings, cancel: Deadline) -> int | None:
    if makes_promise(puzzle):
        promise = Promise(puzzle, minds_locks(settings))
        counts = quick_counts(promise, settings, COUNT_SECONDS, cancel)
        return None if counts is None else int(counts.sum())
    briefly = until(Deadline(COUNT_SECONDS, cancel), settings)
    count = count_solutions(puzzle, briefly | {"raw": True, "buildable": False})
    return count.found if count.complete else None


def _solutions(puzzle: Puzzle, settings: Settings, cancel: Deadline) -> Estimate:
    if (count := _quick_count(puzzle, settings, cancel)) is not None:
        return Estimate(float(count), 0.0)
    matrix = Encoding(puzzle, tuned=True).matrix
    for seconds in SAMPLE_SECONDS:
        value, error = estimate_raw(matrix, seconds, settings["seed"], cancel, goes_on=False)
        if error < GOOD_ENOUGH * value or cancel.passed:
            break
    return Estimate(max(value, float(positions_in(puzzle))), error)  # each position has one
