"""Proofs for many positions. One that serves a position is tried on all that lack a solution.

Every weighing is on the compiled checker's own placements, and not on the search's.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline, parts_of
from polysolve.checkers.proofs import ProofChecker
from polysolve.results.answers import Proof, Verdict
from polysolve.solving.proofs.prover import Prover
from polysolve.solving.proofs.weigher import weigher_for
from polysolve.solving.proofs.weightings import Weightings, checkerboard
from polysolve.solving.result import Refuted, verdict_of
from polysolve.solving.verify.ledger import Ledger

VAIN_COLOURINGS = 2  # more failures than successes, after which a finished search has to do
MOST_TRIALS = 200_000  # of weightings at positions that a search can settle as well

Positions = NDArray[np.intp]


class Explainer:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._promise = ledger, ledger.promise
        self._encoding = ledger.promise.encoding
        self._glanced = np.zeros(len(ledger.promise), np.bool_)
        self._tried = set[int]()  # orbits
        self._trials = 0  # of one weighting at one position

    def wrong_colours(self) -> None:
        """Refute the positions where the single cube cannot lie."""
        promise, proof = self._promise, Proof("misfit", ())
        if not (promise.single and self._encoding.tables.is_coloured):
            return
        barred = np.flatnonzero(self._encoding.marker[promise.cell_of[promise.rows[:, 0]]] < 0)
        checker = ProofChecker(promise.puzzle)
        for site in promise.rows[barred, 0].tolist():
            checker.check_position(proof, (promise.sites[site],), promise.single)
        reason = "the single cube's colour does not suit this cell"
        self._ledger.prove(barred, verdict_of(Refuted("proof", reason, proof)))

    def at_a_glance(self, positions: Positions, deadline: Deadline) -> None:
        """Look for a piece that fits nowhere or a cell that nothing covers."""
        positions = positions[~self._glanced[positions]]
        for part in parts_of(len(positions), self._encoding.placement_count // 16):
            if deadline.passed:
                return
            some = positions[part]
            for where, refutation in self._prover.at_a_glance(self._cells(some)):
                self._ledger.prove(some[where], verdict_of(refutation))
            self._glanced[some] = True

    def by_weights(self, position: int, linear: bool, deadline: Deadline) -> bool:
        """Look for a colouring that refutes a position, and say whether there is one."""
        promise = self._promise
        found = self._prover.by_weights(self._cells(np.array([position])), deadline, linear)
        if found is None:
            return False
        images = found._replace(rows=np.unique(found.rows[0][promise.cell_maps], axis=0))
        self._try_on(promise.members(promise.orbit[position]), images, deadline)
        self._try_on(self._first_unexplained(MOST_TRIALS // len(images.rows)), images, deadline)
        return True

    def by_checkerboard(self, deadline: Deadline) -> None:
        """Try it on all positions, if it refutes one of a few."""
        board, positions = checkerboard(self._encoding), self._ledger.unexplained(also_open=True)
        few = self._cells(np.append(positions[:4], positions[-4:]))
        if self._prover.refuting(board, few).max(initial=-1) >= 0:
            self._try_on(positions, board, deadline)

    def while_searching(self, orbits: range, deadline: Deadline) -> None:
        """Look for proofs at the open orbits of a tour, until one has none."""
        ledger, promise = self._ledger, self._promise
        for orbit in filter(ledger.is_open, orbits):
            self.at_a_glance(promise.members(orbit), deadline)
            if ledger.is_open(orbit) and orbit not in self._tried:
                self._tried.add(orbit)
                if not self.by_weights(promise.leaders[orbit], False, deadline):
                    return

    def after_searches(self, deadline: Deadline) -> None:
        """A proof can be checked and a search cannot, so look for cheap ones all the same."""
        ledger, promise, tries = self._ledger, self._promise, VAIN_COLOURINGS
        positions = ledger.unexplained(also_open=False)
        self.at_a_glance(positions, deadline)
        self._trials = 0
        for position in positions[promise.leaders[promise.orbit[positions]] == positions].tolist():
            if not tries or self._trials > MOST_TRIALS or deadline.passed:
                return
            if not ledger.has_proof(position):
                tries += 1 if self.by_weights(position, False, deadline) else -1

    def _first_unexplained(self, most: int) -> Positions:
        """Keep orbits whole, since a proof at one position closes its orbit to all searches."""
        positions = self._ledger.unexplained(also_open=True)
        if len(positions) <= most:
            return positions
        orbits = self._promise.orbit[positions]
        is_early: NDArray[np.bool_] = orbits < np.partition(orbits, most)[most]
        return positions[is_early]

    def _try_on(self, positions: Positions, tried: Weightings, deadline: Deadline) -> None:
        self._trials += len(positions) * len(tried.rows)
        for part in parts_of(len(positions), len(tried.rows) * self._encoding.placement_count // 4):
            if deadline.passed:
                return
            rows = self._prover.refuting(tried, self._cells(positions[part]))
            for row in set(rows.tolist()) - {-1}:
                verdict = Verdict(
                    status="unsolvable", engine="proof", proof=tried.proof(row, self._encoding)
                )
                self._ledger.prove(positions[part][rows == row], verdict)

    def _cells(self, positions: Positions) -> NDArray[np.int64]:
        return self._sites[self._promise.rows[positions]]

    @cached_property
    def _sites(self) -> NDArray[np.int64]:
        return self._ledger.checker.numbers_of(self._promise.sites)

    @cached_property
    def _prover(self) -> Prover:
        checker, count = self._ledger.checker, self._encoding.placement_count
        table = checker.placements(count, self._encoding.matrix.starts[count])
        rules = checker.rules
        weigher = weigher_for(
            table, rules.optional, rules.least, rules.most, rules.max_empty, rules.cube
        )
        return Prover(self._encoding, weigher)
