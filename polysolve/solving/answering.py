"""Decide or count one puzzle or exact cover, from the first glance to the checked answer."""

from collections.abc import Iterator
from contextlib import suppress

from polysolve.clock import Deadline
from polysolve.cover.problem import ExactCover
from polysolve.cover.reduction import WHOLE
from polysolve.errors import InputError, LimitReached
from polysolve.puzzle.answers import Counted, Solution, Verdict
from polysolve.puzzle.assembly import build_order
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.proof_checker import ProofChecker
from polysolve.solving.counting import Count, Progress, Watcher
from polysolve.solving.deciding import Finding, exhausted, settle, timed_out
from polysolve.solving.engines import engine_name
from polysolve.solving.listing import list_solutions
from polysolve.solving.problem import Problem
from polysolve.solving.proofs.prover import Prover
from polysolve.solving.proofs.volume import by_volume
from polysolve.solving.settings import Settings

WORTH_A_PROOF = 1.0  # estimated seconds of a count in which the sample saw no solution


class Solver:
    """Answers questions about one puzzle or exact cover, within one time limit."""

    def __init__(
        self,
        source: Puzzle | ExactCover,
        settings: Settings,
        rotations_only: bool = False,
        cancel: Deadline | None = None,
    ) -> None:
        self._settings, self._deadline = settings, settings.deadline(cancel)
        self._prover: Prover | None = None
        self.refutation = by_volume(source) if isinstance(source, Puzzle) else None
        if self.refutation:
            return
        self.problem = Problem(source, rotations_only)
        if encoding := self.problem.encoding:
            self._prover = Prover(encoding, ProofChecker(encoding.puzzle))
            self.refutation = self._prover.at_a_glance()

    def decide(self, buildable: bool = False) -> tuple[Verdict, Solution | tuple[int, ...] | None]:
        """Return the verdict, and apart from it the solution, which a bare cover's cannot hold."""
        outcome = self.refutation or settle(
            self.problem, WHOLE, self._settings, self._deadline, self.prove
        )
        if not isinstance(outcome, Finding):
            return outcome or timed_out(), None
        if outcome.options is None:
            return self.prove() or exhausted(outcome.engine), None
        answer = self.problem.answer(outcome.options)
        if not isinstance(answer, Solution):
            if buildable:
                raise InputError("a bare exact cover has no pieces to build with")
            return Verdict(status="solvable", engine=outcome.engine), answer
        verdict = Verdict(status="solvable", engine=outcome.engine, solution=answer)
        if buildable and build_order(answer) is None:
            verdict = self._first_buildable()
        return verdict, verdict.solution

    def _first_buildable(self) -> Verdict:
        engine = engine_name(self.problem.matrix, self._settings.engine)
        tried = 0
        with suppress(LimitReached):
            for options in list_solutions(self.problem, self._settings, False, self._deadline):
                tried, solution = tried + 1, self.problem.answer(options)
                assert isinstance(solution, Solution)
                if build_order(solution) is not None:
                    return Verdict(status="solvable", engine=engine, solution=solution)
            reason = f"no build order was found for any of the {tried:,} distinct solutions"
            return Verdict(status="unsolvable", engine=engine, reason=reason)
        return timed_out()

    def solutions(self, raw: bool) -> Iterator[Solution | tuple[int, ...]]:
        # A listing has no restarts and no proofs, so it might never learn that it is empty.
        if self.decide()[0].status != "unsolvable":
            yield from map(
                self.problem.answer,
                list_solutions(self.problem, self._settings, raw, self._deadline),
            )

    def count(self, raw: bool, limit: int | None = None, watch: Watcher | None = None) -> Counted:
        if self.refutation:
            return Counted(0, True, "proof", self.refutation)
        if self._deadline.passed:
            return Counted(0, False, None)
        count = Count(self.problem, self._settings, raw)
        if refutation := self.refute_if_barren(count):
            return Counted(0, True, "proof", refutation)
        progress, deadline = Progress(count.divisor), Deadline(parent=self._deadline)

        def watch_limit(progress: Progress) -> None:
            if limit is not None and progress.found >= limit:
                deadline.cancel()
            if watch:
                watch(progress)

        complete = count.run(progress, deadline, watch_limit)
        if limit is not None and progress.found >= limit:
            return Counted(limit, False, progress.engine)
        if complete and not progress.found:
            verdict = self.prove() or exhausted(progress.engine or "bitset")
            return Counted(0, True, verdict.engine, verdict)
        return Counted(progress.found, complete, progress.engine)

    def refute_if_barren(self, count: Count) -> Verdict | None:
        """Look for a proof first if the count would be long, and its sample found no solution."""
        method = count.plan().method
        return self.prove() if method.seconds > WORTH_A_PROOF and not method.solutions else None

    def prove(self) -> Verdict | None:
        """Look for a colouring, once."""
        prover, self._prover = self._prover, None
        return prover.by_weights(self._deadline) if prover else None
