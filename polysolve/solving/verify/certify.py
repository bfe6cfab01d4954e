"""Certificates for the positions of a promise that only a search has refuted.

One position of each orbit is enough, since the checker knows the symmetries. Positions that
differ in their last cell alone have many dead ends in common, so one search refutes them together.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.encode.promise import Promise
from polysolve.model.opening import Cells
from polysolve.parallel.threads import for_each
from polysolve.results.answers import rests_on_search
from polysolve.results.reasons import LOCKS_ARE_UNCERTIFIED, none_comes_apart
from polysolve.results.verdicts import Verdicts
from polysolve.solving.certifier import (
    OUT_OF_TIME,
    TOO_LARGE,
    Certifier,
    Outcome,
    with_certificate,
)


def certified(promise: Promise, verdicts: Verdicts, threads: int, deadline: Deadline) -> Verdicts:
    """Give each such position a certificate, or the reason that it has none."""
    searched, certifier = verdicts.where(rests_on_search), Certifier(promise.encoding)
    by_first_cells: dict[Cells, list[int]] = defaultdict(list)
    by_slides = none_comes_apart(None)
    locked = promise.orbit[verdicts.where(lambda verdict: verdict.reason == by_slides)]
    for orbit in np.setdiff1d(promise.orbit[searched], locked).tolist():
        by_first_cells[promise.position(promise.leaders[orbit])[:-1]].append(orbit)
    outcomes: dict[int, Outcome] = dict.fromkeys(locked.tolist(), LOCKS_ARE_UNCERTIFIED)
    parted: list[list[int]] = []

    def certify(orbits: list[int], deadline: Deadline) -> None:
        positions = [promise.position(promise.leaders[orbit]) for orbit in orbits]
        first_cells = [(cell,) for cell in positions[0][:-1]]
        last_cells = tuple(each[-1] for each in positions)
        outcome = certifier.certify((*first_cells, last_cells), deadline)
        if isinstance(outcome, str) and outcome not in (OUT_OF_TIME, TOO_LARGE) and orbits[1:]:
            parted.extend([orbit] for orbit in orbits)  # each alone may be within the limit
        else:
            outcomes.update(dict.fromkeys(orbits, outcome))

    for_each(certify, list(by_first_cells.values()), threads, deadline)
    for_each(certify, parted, threads, deadline)
    shared, numbers = list(verdicts.shared_verdicts), verdicts.verdict_number.copy()

    @cache
    def number_with(old: int, outcome: Outcome) -> int:
        shared.append(with_certificate(shared[old], outcome))
        return len(shared) - 1

    for position in searched.tolist():
        outcome = outcomes.get(int(promise.orbit[position]), OUT_OF_TIME)
        numbers[position] = number_with(int(numbers[position]), outcome)
    return replace(verdicts, shared_verdicts=shared, verdict_number=numbers)
