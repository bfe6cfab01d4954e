"""What is known of a promise so far, by orbit, and the way from there to checked verdicts."""

import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from polysolve.base.errors import InputError
from polysolve.base.limits import MAX_REPORT_ENTRIES
from polysolve.base.progress import Progress
from polysolve.compiled_checkers.solutions import BulkChecker
from polysolve.encode.promise import Promise
from polysolve.model.positions import every_position
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Verdict
from polysolve.results.verdicts import Verdicts, table_of
from polysolve.solving.result import Result, Solved, Undecided, exhausted, verdict_of
from polysolve.solving.verify.tour import empty_log
from polysolve.solving.verify.tour_kernels import GIVEN_UP, IMPOSSIBLE, SOLVED

TOUR_ENGINE = "bitset"
PROVED = IMPOSSIBLE + 1  # the orbit's positions have proofs, each its own

_UNKNOWN = verdict_of(Undecided())
_BY_STATUS = (
    _UNKNOWN,
    _UNKNOWN,
    verdict_of(Solved(TOUR_ENGINE, [])),
    verdict_of(exhausted(TOUR_ENGINE)),
    _UNKNOWN,  # PROVED says nothing of a position whose own proof has not been checked
)
_NUMBERS = {_BY_STATUS[status]: status for status in (SOLVED, IMPOSSIBLE)}


class Ledger:
    """Records what is found. An orbit's status in the `log` is the number of a shared verdict.

    A tour knows only the first four of those.
    """

    def __init__(self, promise: Promise) -> None:
        self.promise, depth = promise, promise.encoding.depth
        if len(promise) * depth > MAX_REPORT_ENTRIES:
            raise InputError(
                f"{len(promise):,} positions with up to {depth:,} pieces each are past the limit "
                f"of {MAX_REPORT_ENTRIES:,} placements in a report; fix one position with `at=`"
            )
        self.log = empty_log(len(promise.leaders), depth)
        self.checker = BulkChecker(promise.puzzle, promise.single)
        self._proof = np.zeros(len(promise), np.int32)  # by position: its proof's verdict, or 0
        self._shared, self._lock = list(_BY_STATUS), threading.Lock()
        self._numbers = dict(_NUMBERS)

    def progress(self) -> Progress:
        is_decided = self.log.status[self.promise.orbit] > GIVEN_UP
        text = f"{is_decided.sum():,} of {len(is_decided):,} positions decided"
        return Progress(text, float(is_decided.mean()) if len(is_decided) else None)

    def is_open(self, orbit: int) -> bool:
        return bool(self.log.status[orbit] <= GIVEN_UP)

    def open_orbits(self) -> NDArray[np.intp]:
        return (self.log.status <= GIVEN_UP).nonzero()[0]

    def unexplained(self, also_open: bool) -> NDArray[np.intp]:
        """Return the positions that are refuted but have no proof, and perhaps the open ones."""
        wanted = self.log.found_at < 0
        if not also_open:
            wanted &= self.log.status > GIVEN_UP
        lacking: NDArray[np.bool_] = wanted[self.promise.orbit] & (self._proof == 0)
        return lacking.nonzero()[0]

    def has_proof(self, position: int) -> bool:
        return bool(self._proof[position])

    def settle(self, position: int, result: Result) -> None:
        """Record how a search at one position ended, unless its orbit is settled by now."""
        orbit, log = self.promise.orbit[position], self.log
        with self._lock:
            if self.is_open(orbit) and not isinstance(result, Undecided):
                if isinstance(result, Solved):
                    options = self.promise.encoding.filled(result.options)
                    log.solutions[orbit, : len(options)], log.found_at[orbit] = options, position
                log.status[orbit] = self._number(verdict_of(result))

    def prove(self, positions: Sequence[int] | NDArray[np.intp], verdict: Verdict) -> None:
        """Record a proof that was checked at each of the positions."""
        with self._lock:
            self._proof[positions] = self._number(verdict)
            orbits = self.promise.orbit[positions]
            self.log.status[orbits[self.log.status[orbits] <= GIVEN_UP]] = PROVED

    def verdicts(self) -> Verdicts:
        """Spread the solutions over their orbits, and have every one checked."""
        promise, log = self.promise, self.log
        verdicts = Verdicts(
            puzzle=promise.puzzle,
            sites=promise.sites,
            rows=promise.rows,
            shared_verdicts=self._shared,
            verdict_number=np.where(self._proof, self._proof, log.status[promise.orbit]),
            table=promise.encoding.table,
            solutions=promise.spread(log.found_at, log.solutions),
            confirmed=np.zeros(len(promise), np.bool_),
        )
        self.checker.check(verdicts)
        return verdicts

    def _number(self, verdict: Verdict) -> int:
        number = self._numbers.setdefault(verdict, len(self._shared))
        if number == len(self._shared):
            self._shared.append(verdict)
        return number


def all_unknown(puzzle: Puzzle) -> Verdicts:
    """Return the verdicts of a promise whose time was up before it had a matrix."""
    (sites, rows), table = every_position(puzzle), table_of(puzzle, [])
    verdict, solutions = np.zeros(len(rows), np.int32), np.empty((len(rows), 0), np.int32)
    return Verdicts(puzzle, sites, rows, [_UNKNOWN], verdict, table, solutions, verdict != 0)
