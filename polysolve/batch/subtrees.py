"""What a worker does with a subtree of a count: count it, or split it if it is too large."""

import hashlib
from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil, inf
from typing import NamedTuple
from uuid import uuid4

import numpy as np

from polysolve.clock import Deadline
from polysolve.cover.problem import ExactCover
from polysolve.cover.reduction import Remainder, remainder, subdivide
from polysolve.errors import InputError
from polysolve.puzzle.model import Puzzle
from polysolve.solving.counting import Count, Task
from polysolve.solving.memoising import run_trial, start_memo
from polysolve.solving.problem import Problem
from polysolve.solving.settings import Settings

MOST_CHILDREN = 64  # asked of one split
OVERRUN = 20  # grains, after which a subtree is given up and split
MEMO_TRIAL_STEPS = 4_000_000  # for each second of a grain
MEMO_SECONDS = 600  # the most that a memo, which cannot be saved, may have to lose
BRISK_RATE = 250_000  # solutions a second, granted to a search whose sample met none
SLOWNESS = {"dlx": 20, "cpsat": 1000}  # roughly, against the kernels that a plan prices


class Subtree(NamedTuple):
    task: Task
    seconds: float  # a guess; infinite if there is none


@dataclass(frozen=True)
class Job:
    """All that a worker needs to know about a count. A subtree should take a `grain` of seconds."""

    source: Puzzle | ExactCover = field(compare=False)
    settings: Settings
    raw: bool
    rotations_only: bool
    numbering: str
    grain: float
    token: str = field(default_factory=lambda: uuid4().hex)

    def __call__(self, subtree: Subtree, cancel: Deadline) -> int | list[Subtree]:
        """Return the subtotal, or subtrees to count in its stead."""
        _, count = _prepared(self)
        task, seconds = subtree
        plan, allowance = count.plan(task.term), OVERRUN * self.grain
        if 2 * self.grain < seconds < inf:
            plan.refine()
            rest = remainder(plan.matrix, task.branch, plan.alive)
            seconds = plan.seconds(rest) * SLOWNESS.get(self.settings.engine, 1)
            if seconds > 2 * self.grain:
                allowance = 0
                if (found := self._by_memo(task, rest, cancel)) is not None:
                    return found
        if allowance and (found := count.subtotal(task, Deadline(allowance, cancel))) is not None:
            return found
        seconds = max(seconds, allowance)
        wanted = ceil(min(seconds / self.grain, MOST_CHILDREN))
        branches = subdivide(plan.matrix, task.branch, wanted)
        if branches == [task.branch]:  # no item needs cover, so there is none to split on
            found = count.subtotal(task, cancel)
            return [subtree] if found is None else found
        return [Subtree(task._replace(branch=b), seconds / len(branches)) for b in branches]

    def _by_memo(self, task: Task, rest: Remainder, cancel: Deadline) -> int | None:
        """Splitting would waste what a memo learns, so leave it whole while the memo is ahead."""
        problem, count = _prepared(self)
        method = count.plan(task.term).method
        if self.settings.engine != "auto" or (not self.raw and problem.orbits.partial):
            return None
        if not (memo := start_memo(rest, problem.orders, self.settings.memory)):
            return None
        steps = MEMO_TRIAL_STEPS * self.grain
        rate = method.solutions * problem.group.size / method.seconds or BRISK_RATE
        for _ in run_trial(memo, steps, rate, Deadline(MEMO_SECONDS, cancel)):
            pass
        return memo.found if memo.done else None


def numbering_of(problem: Problem) -> str:
    """Hash all that the numbers in a task refer to: the matrix, its symmetries and its order."""
    digest = hashlib.sha256()
    for array in (*problem.matrix, *problem.group, problem.orders[0]):
        digest.update(str(array.shape).encode() + np.asarray(array, "<i8").tobytes())
    return digest.hexdigest()


@lru_cache(maxsize=2)
def _prepared(job: Job) -> tuple[Problem, Count]:
    problem = Problem(job.source, job.rotations_only)
    if numbering_of(problem) != job.numbering:
        raise InputError("a worker numbers the placements differently; give all one version")
    return problem, Count(problem, job.settings, job.raw)
