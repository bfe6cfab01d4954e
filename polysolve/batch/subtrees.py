"""What a worker does with a subtree of a count: count it, or split it if it is too large."""

import hashlib
from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil, inf
from typing import NamedTuple
from uuid import uuid4

import numpy as np

from polysolve.base.deadline import Deadline, parts_of
from polysolve.base.errors import InputError, OutOfTime
from polysolve.cover.registry import ENGINES
from polysolve.cover.subject import Subject
from polysolve.migrate.counts import mark_of_mended_orbits
from polysolve.options import Settings
from polysolve.solving.count.tasks import Tally, Task, TaskCounter, search_seconds, split
from polysolve.solving.count.terms import Terms

MOST_CHILDREN = 64  # asked of one split
OVERRUN = 20  # grains, after which a subtree is given up and split
TRIAL = 0.25  # grains, on a subtree that would otherwise be split
MOST_UNSAVED_SECONDS = 600  # of a memo, whose work a checkpoint cannot keep


class Subtree(NamedTuple):
    task: Task
    seconds: float  # a guess; infinite if there is none


class Subtotal(NamedTuple):
    solutions: int  # without the task's weight
    engine: str | None


def priced(terms: Terms, task: Task) -> Subtree:
    wanted = ENGINES.get(terms.settings["engine"])
    return Subtree(task, search_seconds(terms, task) * (wanted.slowness if wanted else 1))


@dataclass(frozen=True)
class SubtreeCounter:
    """All that a worker needs to know about a count. A subtree should take a `grain` of seconds."""

    subject: Subject = field(compare=False)
    settings: Settings = field(compare=False)
    terms_class: type[Terms]
    numbering: str
    grain: float
    token: str = field(default_factory=lambda: uuid4().hex)

    def __call__(self, subtree: Subtree, cancel: Deadline) -> Subtotal | list[Subtree]:
        """Return the subtotal, or subtrees to count in its stead."""
        try:
            with cancel:
                return self._count_or_split(subtree, cancel)
        except OutOfTime:
            return [subtree]

    def _count_or_split(self, subtree: Subtree, cancel: Deadline) -> Subtotal | list[Subtree]:
        terms, tally = _terms_of(self), Tally(1)
        task, seconds = subtree
        counter, once = TaskCounter(terms, tally), task._replace(weight=1)
        if 2 * self.grain < seconds < inf:
            seconds = priced(terms, task).seconds
        if 2 * self.grain < seconds < inf and terms.is_filtered:  # locks may make short work of it
            finished = counter.count(once, Deadline(TRIAL * self.grain, cancel))
        elif 2 * self.grain < seconds < inf:  # splitting would waste what a memo learns
            deadline = Deadline(MOST_UNSAVED_SECONDS, cancel)
            finished = counter.by_trial(once, deadline, TRIAL * self.grain)
        else:
            finished = counter.count(once, Deadline(OVERRUN * self.grain, cancel))
            seconds = max(seconds, OVERRUN * self.grain)
        if finished:
            return Subtotal(tally.subtotal, tally.engine)
        if (parts := split(terms, task, 1)) != [task]:  # by symmetry, so of very unequal sizes
            return [priced(terms, part) for part in parts]
        parts = split(terms, task, ceil(min(seconds / self.grain, MOST_CHILDREN)))
        if parts != [task]:
            return [Subtree(part, seconds / len(parts)) for part in parts]
        tally.subtotal = 0  # no item needs cover, so there is none to split on
        finished = counter.count(once, cancel)
        return Subtotal(tally.subtotal, tally.engine) if finished else [subtree]


def numbering_of(terms: Terms) -> str:
    """Hash all that the numbers in a task refer to: the matrix, its symmetries and its order."""
    instance, digest = terms.instance, hashlib.sha256()
    for array in (*instance.matrix, *instance.group, instance.orders[0]):
        digest.update(str(array.shape).encode())
        for part in parts_of(array.size):
            digest.update(np.asarray(array.ravel()[part], "<i8").tobytes())
    digest.update(b"families" * bool(terms.families))
    digest.update(mark_of_mended_orbits(terms))
    return digest.hexdigest()


@lru_cache(maxsize=2)
def _terms_of(counter: SubtreeCounter) -> Terms:
    terms = counter.terms_class(counter.subject, counter.settings)
    if numbering_of(terms) != counter.numbering:
        raise InputError("a worker numbers the placements differently; give all one version")
    return terms
