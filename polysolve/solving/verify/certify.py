"""Certificates for the positions of a promise that only a search has refuted.

One position of each orbit is enough, since the checker knows the symmetries. Positions that
differ in their last cell alone have many dead ends in common, so one search refutes them together.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.encode.promise import Promise
from polysolve.model.opening import Cells
from polysolve.parallel.threads import for_each
from polysolve.results.answers import rests_on_search
from polysolve.results.reasons import LOCKS_ARE_UNCERTIFIED, NOT_BUILDABLE
from polysolve.results.verdicts import Verdicts
from polysolve.solving.certifier import (
    OUT_OF_TIME,
    TOO_LARGE,
    Certifier,
    Outcome,
    certificate_fields,
)


def certified(promise: Promise, verdicts: Verdicts, threads: int, deadline: Deadline) -> Verdicts:
    """Give each such position a certificate, or the reason that it has none."""
    searched, certifier = verdicts.where(rests_on_search), Certifier(promise.encoding)
    families: dict[Cells, list[int]] = defaultdict(list)
    locked = promise.orbit[verdicts.where(lambda verdict: verdict.reason == NOT_BUILDABLE)]
    for orbit in np.setdiff1d(promise.orbit[searched], locked).tolist():
        families[promise.position(promise.leaders[orbit])[:-1]].append(orbit)
    outcomes: dict[int, Outcome] = dict.fromkeys(locked.tolist(), LOCKS_ARE_UNCERTIFIED)
    parted: list[list[int]] = []

    def certify(orbits: list[int], deadline: Deadline) -> None:
        positions = [promise.position(promise.leaders[orbit]) for orbit in orbits]
        groups = *((cell,) for cell in positions[0][:-1]), tuple(each[-1] for each in positions)
        outcome = certifier.certify(groups, deadline)
        if isinstance(outcome, str) and outcome not in (OUT_OF_TIME, TOO_LARGE) and orbits[1:]:
            parted.extend([orbit] for orbit in orbits)  # each alone may be within the limit
        else:
            outcomes.update(dict.fromkeys(orbits, outcome))

    for_each(certify, list(families.values()), threads, deadline)
    for_each(certify, parted, threads, deadline)
    numbers: dict[tuple[int, Outcome], int] = {}
    ground = verdicts.verdict_number.copy()
    for position in searched.tolist():
        pair = int(ground[position]), outcomes.get(int(promise.orbit[position]), OUT_OF_TIME)
        ground[position] = numbers.setdefault(pair, len(verdicts.shared_verdicts) + len(numbers))
    more = [
        replace(verdicts.shared_verdicts[old], **certificate_fields(new)) for old, new in numbers
    ]
    return replace(verdicts, shared_verdicts=verdicts.shared_verdicts + more, verdict_number=ground)
