"""Hold a promise to real pieces: a position is solvable only by an assembly that comes apart."""

from dataclasses import replace

import numpy as np

from polysolve.base.deadline import Deadline, clock
from polysolve.compiled_checkers.pulls import HELD, PLAIN, TILING, sort_by_pulls
from polysolve.encode.promise import Promise
from polysolve.model.puzzle import is_flat
from polysolve.options import Settings
from polysolve.results.verdicts import Verdicts
from polysolve.solving.verify.ledger import Ledger


def for_hands(ledger: Ledger, settings: Settings, deadline: Deadline) -> Verdicts:
    """Return a ledger's checked verdicts, by the rule that the settings ask for."""
    promise, verdicts = ledger.promise, ledger.verdicts()
    if settings["buildable"]:
        held = np.unique(promise.orbit[verdicts.having("solvable")]).tolist()
        verdicts = replace(verdicts, buildable=True)
    elif settings["buildable"] is None and not is_flat(promise.puzzle):
        verdicts, held = _with_plain_packings_passed(promise, verdicts)
    else:
        return verdicts
    if held:
        with clock.paused():
            from polysolve.solving.verify.buildable import taken_apart

        verdicts = taken_apart(promise, verdicts, held, settings, deadline)
        ledger.checker.check(verdicts)
    return verdicts


def _with_plain_packings_passed(promise: Promise, fits: Verdicts) -> tuple[Verdicts, list[int]]:
    """Test one assembly of each orbit. Return the verdicts, and the orbits that need moves."""
    is_solved = np.array([verdict.status == "solvable" for verdict in fits.shared_verdicts])
    solved = is_solved[fits.verdict_number[promise.leaders]].nonzero()[0]
    kinds = np.full(len(promise.leaders), TILING)
    kinds[solved] = sort_by_pulls(fits.puzzle, fits.table, fits.solutions[promise.leaders[solved]])
    held = (kinds == HELD).nonzero()[0].tolist()
    return fits.with_pulls_passed(kinds[promise.orbit] == PLAIN), held
