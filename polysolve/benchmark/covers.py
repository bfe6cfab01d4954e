"""The exact covers that another solver is given, so that it has the same search to make as we do.

They are pruned and have their symmetry broken, and the time for that is not the solver's.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, count, islice

from polysolve.base.deadline import Deadline
from polysolve.base.errors import Unsuited
from polysolve.cover.exact_cover import ExactCover, wrap
from polysolve.cover.problem import with_tally
from polysolve.cover.reduction import WHOLE, Remainder, remainder
from polysolve.cover.subject import Subject
from polysolve.encode.encoding import Encoding
from polysolve.encode.promise import Promise
from polysolve.model.puzzle import Puzzle
from polysolve.options import settings_for_assemblies
from polysolve.results.counts import Convention
from polysolve.solving.count.tasks import Tally, Task, TaskCounter
from polysolve.solving.count.terms import TERMS_PER_FAMILY, Terms


class SharedCount:
    """The solver counts the parts of the plain terms, and we add the few symmetric solutions."""

    def __init__(self, puzzle: Puzzle, convention: Convention) -> None:
        options = {"raw": convention == "raw", "rotations_only": convention == "rotations-only"}
        self._terms = Terms(puzzle, settings_for_assemblies({**options, "threads": 1}))
        if self._terms.listed:
            raise Unsuited("the distinct solutions have to be listed; ask for `raw=`")

    def parts(self) -> Iterator[tuple[int, ExactCover]]:
        """Yield each cover with the weight of its solutions."""
        for term, weight in self._terms:
            if not term % TERMS_PER_FAMILY:
                plan = self._terms.plan(term)
                plan.refine()
                for part in plan.parts():
                    rest = remainder(plan.matrix, alive=part.alive)
                    yield weight * part.weight, _named(rest, self._terms.instance.encoding)

    def total(self, weighted: int, deadline: Deadline) -> Fraction | None:
        """Return the count that the parts lead to, or None at the deadline."""
        counter = TaskCounter(self._terms, progress := Tally(self._terms.divisor, weighted))
        symmetric = (Task(t, weight, WHOLE) for t, weight in self._terms if t % TERMS_PER_FAMILY)
        is_done = all(counter.count(task, deadline) for task in symmetric)
        return Fraction(progress.subtotal, progress.divisor) if is_done else None


def whole_cover(subject: Subject) -> ExactCover:
    if isinstance(subject, ExactCover):
        return subject
    encoding = Encoding(subject, tuned=True)
    return _named(remainder(encoding.matrix), encoding)


def position_covers(promise: Promise) -> Iterator[ExactCover | None]:
    """Yield one for each orbit of positions, or None where the single cube may not lie."""
    encoding = promise.encoding
    for leader in promise.leaders.tolist():
        branch = encoding.branch_at(promise.cells(leader))
        may_lie = min(branch.chosen) >= 0
        yield _named(remainder(encoding.matrix, branch), encoding) if may_lie else None


def _named(rest: Remainder, encoding: Encoding) -> ExactCover:
    """Make a cover whose items keep their names. An option with no item gets an idle one."""
    extras = (("extra", number) for number in count(1))
    last = int(rest.items.max(initial=0))
    names = list(islice(chain(encoding.exact_cover().items, extras), last + 1))
    own, is_empty = [names[item] for item in rest.items.tolist()], rest.matrix.lengths() == 0
    if is_empty.any():
        return wrap(with_tally(rest.matrix, is_empty, 0), [*own, "free"])
    return wrap(rest.matrix, own)
