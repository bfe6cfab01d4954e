"""A round for the goal `unique`: keep each change that leaves no more assemblies, and no easier.

*Tries* are the placements that a complete search makes. The more, the harder the puzzle.
"""

from contextlib import closing, suppress
from typing import NamedTuple

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.base.errors import OutOfTime
from polysolve.cover.group import Mask
from polysolve.cover.reduction import remainder
from polysolve.cover.registry import engine_for
from polysolve.cover.search import Setup
from polysolve.design.cutting.interlocking import Grip, carve
from polysolve.design.cutting.rounds import Outcome, Round, confirmed
from polysolve.design.cutting.walks import first_level, wander
from polysolve.design.cutting.workbench import Workbench
from polysolve.options import Settings
from polysolve.solving.instance import Instance
from polysolve.solving.quick import quick_count, quick_steps

CHANGES, ROUND_TRIES = 100, 4_000_000  # of a round
RAGGED_CHANGES = 20  # a cell, while the assemblies are too many to count. Ragged pieces have fewer
STARTS = 20  # to try for one that comes apart
MOST_ASSEMBLIES, MOST_TRIES = 30, 2_000_000  # of one search


class Score(NamedTuple):
    """What a search has found. With more than MOST_ASSEMBLIES, their number is not known."""

    assemblies: int
    tries: int

    @property
    def merit(self) -> float:
        """The tries if there is one assembly. Otherwise it is below 1, and more with fewer."""
        if self.assemblies == 1:
            return self.tries
        return 1 / (self.assemblies - self.tries / (self.tries + MOST_TRIES))


_UNKNOWN = Score(MOST_ASSEMBLIES + 1, 0)


def harden(bench: Workbench, task: Round, settings: Settings, cancel: Deadline) -> Outcome:
    deadline, confirming = task.deadlines(cancel)
    best = task.starts[0] if task.starts else _begin(bench, deadline)
    if best is None:
        return Outcome()
    score = _UNKNOWN
    with suppress(OutOfTime), deadline:
        score, spent = _search(bench, best, MOST_ASSEMBLIES, settings, deadline)
        for _ in range(CHANGES):
            is_far = score.assemblies > MOST_ASSEMBLIES
            changes = RAGGED_CHANGES * len(bench.cells) if is_far else 1
            bench.load(best)
            if spent >= ROUND_TRIES or deadline.passed:
                break
            if wander(*bench.arrays, changes, is_far):
                most = min(score.assemblies, MOST_ASSEMBLIES)
                after, tries = _search(bench, bench.owners, most, settings, deadline)
                spent += tries
                if after.merit >= score.merit:
                    best, score = bench.owners, after
    if score.assemblies > 1 or score.merit < task.to_beat:
        return Outcome(score.merit, (best,))
    cut = confirmed(bench, best, settings, confirming, score.tries)
    return Outcome(score.merit, (best,), cut) if cut else Outcome()


def _begin(bench: Workbench, deadline: Deadline) -> bytes | None:
    for _ in range(STARTS):
        if deadline.passed or not bench.begin_afresh(deadline):
            continue
        if first_level(*bench.arrays) or carve(bench, Grip.ANY, deadline):
            return bench.owners
    return None


def _search(
    bench: Workbench, owners: bytes, most: int, settings: Settings, deadline: Deadline
) -> tuple[Score, int]:
    """Count the distinct assemblies, and stop once they are more than the `most`.

    Also return the tries that this has taken.
    """
    puzzle = bench.solution(owners).puzzle.replace(target=bench.brief.rivals_in, openings=None)
    # With a limit below 3, a quick count would search in a random order.
    if count := quick_count(puzzle, settings | {"limit": max(most + 1, 3), "wants_reason": False}):
        return Score(min(count.found, most + 1), quick_steps()), quick_steps()
    instance = Instance(puzzle, settings)
    alive = _with_symmetry_broken(instance)
    rest, found = remainder(instance.matrix, alive=alive), 0
    with closing(engine_for(rest.matrix).factory(rest.matrix, Setup(keep=1))) as search:
        for _ in search.slices(deadline, MOST_TRIES):
            if len(assemblies := rest.restore(search.take())):
                found += int(instance.orbits.leads(alive, assemblies).sum())
            if found > most:
                return Score(most + 1, search.steps), search.steps
        if deadline.passed:
            raise OutOfTime
        return Score(found, search.steps) if search.done else _UNKNOWN, search.steps


def _with_symmetry_broken(instance: Instance) -> Mask:
    """Leave the last piece that has no copy, a large one, just one placement of each orbit."""
    encoding, pieces = instance.encoding, instance.puzzle.pieces
    alive = np.ones(instance.matrix.option_count, np.bool_)
    if lone := [number for number, piece in enumerate(pieces) if piece.most == 1]:
        (own,) = (encoding.piece == lone[-1]).nonzero()
        images = instance.group.options[:, own]
        alive[own] = ~((images < own) & (images >= own[0])).any(axis=0)
    return alive
