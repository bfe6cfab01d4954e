"""Does a set keep the promise on every shape, and how hard is it?"""

from collections import Counter
from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from polysolve.base.deadline import Deadline
from polysolve.design.candidates import Candidate
from polysolve.encode.encoding import Encoding
from polysolve.encode.promise import Promise
from polysolve.model.parts import Piece
from polysolve.model.puzzle import Puzzle
from polysolve.native.jit import expect
from polysolve.options import Settings, minds_locks
from polysolve.results.counts import Estimate
from polysolve.solving.count.estimate import estimate_raw
from polysolve.solving.kernels import COUNTING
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


def pieces_of(candidate: Candidate) -> list[Piece]:
    """Name the pieces A to Z, then A2 and so on. Equal ones are copies of one piece."""
    return [
        Piece(ascii_uppercase[n % 26] + (str(n // 26 + 1) if n >= 26 else ""), shape, copies)
        for n, (shape, copies) in enumerate(Counter(candidate).items())
    ]


def judge(settings: Settings, puzzles: Sequence[Puzzle], cancel: Deadline) -> Judgement:
    for puzzle in puzzles:
        if (status := promise_status(puzzle, settings, cancel)) != "solvable":
            return Judgement(status)
    expect(COUNTING)
    promises = (Promise(puzzle, minds_locks(settings)) for puzzle in puzzles)
    estimates = [_solutions(each, settings, cancel) for each in promises]
    return Judgement("solvable", estimates, by_hand=True)


def _solutions(promise: Promise, settings: Settings, cancel: Deadline) -> Estimate:
    if (counts := quick_counts(promise, settings, COUNT_SECONDS, cancel)) is not None:
        return Estimate(float(counts.sum()), 0.0)
    matrix = Encoding(promise.puzzle, tuned=True).matrix
    for seconds in SAMPLE_SECONDS:
        value, error = estimate_raw(matrix, seconds, settings["seed"], cancel, goes_on=False)
        if error < GOOD_ENOUGH * value or cancel.passed:
            break
    return Estimate(max(value, float(len(promise))), error)  # each position has one
