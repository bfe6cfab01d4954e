"""The general way to prove or refute a promise, for any target and any rules.

One position of each orbit is enough. The tour settles nearly all of those; the few that resist
are searched one by one. Then the symmetries carry each solution to the rest of its orbit, and the
checker has the last word on every one.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import count

from polysolve.base.deadline import GRACE_SECONDS, Deadline, clock
from polysolve.base.errors import OutOfTime
from polysolve.cover.registry import AUTO, engine_for
from polysolve.encode.promise import Promise
from polysolve.model.puzzle import Puzzle
from polysolve.native.jit import expect
from polysolve.options import Settings, minds_locks
from polysolve.parallel.threads import affordable_threads, for_each
from polysolve.results.answers import Status, worst_status
from polysolve.results.verdicts import Verdicts
from polysolve.solving.first_solution import find_solution, quick_search
from polysolve.solving.hands import DISMANTLING_SECONDS
from polysolve.solving.instance import Instance
from polysolve.solving.kernels import VERIFYING
from polysolve.solving.result import Result, Undecided, exhausted
from polysolve.solving.verify.explainer import Explainer
from polysolve.solving.verify.hands import for_hands
from polysolve.solving.verify.ledger import TOUR_ENGINE, Ledger, all_unknown
from polysolve.solving.verify.patches import LARGE, Patches
from polysolve.solving.verify.tour import PATIENCE, Map, map_of
from polysolve.solving.verify.tour_kernels import GIVEN_UP, LAST_BUDGET, STOPS

ORBITS_PER_TOUR = 1_000  # at least, where threads share a promise; a twentieth on a large target
TOURS_PER_THREAD = 4
FIRST_PROOF_AFTER = 4  # slices that solve nothing
VAIN_SEARCHES = 2
CHECKING_SECONDS = 1.5e-7  # for each piece of each solution


def general_verdicts(
    puzzle: Puzzle, settings: Settings, deadline: Deadline, refuted: Iterable[int] = ()
) -> Verdicts:
    """Verify any promise. Some positions may already have been `refuted` by a finished search."""
    expect(VERIFYING)
    ledger = None
    with suppress(OutOfTime), deadline:
        promise = Promise(puzzle, minds_locks(settings))
        ledger = Ledger(promise)
        for position in refuted:
            ledger.settle(position, exhausted(TOUR_ENGINE))
        _Verifier(ledger, settings).settle(_leaving_time_to_check(promise, settings, deadline))
    if ledger is None:  # the time was up before there was a matrix
        return replace(all_unknown(puzzle), buildable=bool(settings["buildable"]))
    verdicts = for_hands(ledger, settings, deadline)
    if settings["certify"]:
        with clock.paused():
            from polysolve.solving.verify.certify import certified
        verdicts = certified(promise, verdicts, settings["threads"], deadline)
    return verdicts


def general_status(puzzle: Puzzle, settings: Settings, deadline: Deadline) -> Status:
    """Say only whether a promise is kept, and so stop soon after the first impossible position."""
    expect(VERIFYING)
    ledger = Ledger(Promise(puzzle, minds_locks(settings)))
    with suppress(OutOfTime), deadline:
        _Verifier(ledger, settings, on_refuting=deadline.cancel).settle(deadline)
    return worst_status(for_hands(ledger, settings, deadline).tally, unconfirmed=False)


def _leaving_time_to_check(promise: Promise, settings: Settings, deadline: Deadline) -> Deadline:
    """End the search of a large report early, as it takes seconds to spread and check."""
    pieces = len(promise) * promise.encoding.depth
    needed = pieces * CHECKING_SECONDS - GRACE_SECONDS
    if settings["buildable"]:
        needed = max(pieces * DISMANTLING_SECONDS, GRACE_SECONDS)
    if needed <= 0:
        return deadline
    return Deadline(max(deadline.seconds_left - needed, deadline.seconds_left * 2 / 3), deadline)


class _Verifier:
    def __init__(
        self, ledger: Ledger, settings: Settings, on_refuting: Callable[[], None] | None = None
    ) -> None:
        self._on_refuting = on_refuting
        self._ledger, self._promise, self._settings = ledger, ledger.promise, settings
        self._instance, self._explainer = (
            Instance(ledger.promise.encoding, settings),
            Explainer(ledger),
        )
        self._may_tour = (
            settings["engine"] in (AUTO, TOUR_ENGINE) and settings["budget"] >= LAST_BUDGET
        )
        is_large = self._promise.size == 1 and len(self._promise.encoding.cells) > LARGE
        self._patches = None
        if self._may_tour and is_large:
            self._patches = Patches(ledger, self._map, settings["seed"])

    def settle(self, deadline: Deadline) -> None:
        settings, orbits = self._settings, len(self._promise.leaders)
        settings["watch"].show(self._ledger.progress)
        self._explainer.wrong_colours()
        if self._patches:  # which would try long for what a proof rules out
            self._explainer.by_checkerboard(deadline)
        if self._may_tour and engine_for(self._instance.matrix).name == TOUR_ENGINE:
            tours = TOURS_PER_THREAD * settings["threads"] if settings["threads"] > 1 else 1
            step = max(-(-orbits // tours), ORBITS_PER_TOUR // (20 if self._patches else 1))
            spans = [range(first, min(first + step, orbits)) for first in range(0, orbits, step)]
            for_each(self._tour, spans, settings["threads"], deadline)
        if self._ledger.log.found_at.min(initial=0) >= 0:
            return
        self._look_for_refutations()
        if resisting := self._ledger.open_orbits().tolist():
            # A lone position has all threads to itself; several share them, and the memory.
            threads = affordable_threads(
                self._instance.matrix, min(settings["threads"], len(resisting)), 2
            )
            memory = max(settings["memory"] // threads, 1)
            each = settings | {"threads": settings["threads"] // threads, "memory": memory}
            for_each(partial(self._search, each), resisting, threads, deadline)
        self._explainer.after_searches(deadline)

    def _tour(self, orbits: range, deadline: Deadline) -> None:
        """Tour some orbits. When that stalls, proofs have a turn, and then wait twice as long."""
        patience = 0 if self._patches else PATIENCE
        stops, stalled = 0, count(1)
        log, seed = self._ledger.log, self._settings["seed"]
        for tour in self._map.slices(log, orbits, seed, deadline, patience):
            self._look_for_refutations()
            if (stops_now := int(tour.counters[STOPS])) > stops:
                new, stops = tour.stops[stops:stops_now], stops_now
                if self._patches:
                    self._patches.spread_from(new.tolist(), orbits, deadline)
            elif (slices := next(stalled)) >= FIRST_PROOF_AFTER and slices.bit_count() == 1:
                self._explainer.while_searching(orbits, deadline)
                if slices == FIRST_PROOF_AFTER:
                    self._search_quickly(orbits, deadline)

    def _search_quickly(self, orbits: range, deadline: Deadline) -> None:
        """Search open orbits until a few resist. Unlike the tour, this drops dead options."""
        ledger, promise, vain = self._ledger, self._promise, 0
        for orbit in filter(ledger.is_open, orbits):
            if vain == VAIN_SEARCHES or deadline.passed:
                return
            position = int(promise.leaders[orbit])
            branch = promise.encoding.branch_at(promise.cells(position))
            ledger.settle(position, quick_search(self._instance, branch, self._settings, deadline))
            vain += ledger.is_open(orbit)

    def _search(self, settings: Settings, orbit: int, deadline: Deadline) -> None:
        ledger, position = self._ledger, int(self._promise.leaders[orbit])
        if ledger.is_open(orbit):
            self._explainer.at_a_glance(self._promise.members(orbit), deadline)
        if not ledger.is_open(orbit):
            return
        settled = Deadline(parent=deadline)

        def prove() -> Result:
            if self._explainer.by_weights(position, True, deadline):
                settled.cancel()
            return Undecided()

        branch = self._promise.encoding.branch_at(self._promise.cells(position))
        ledger.settle(position, find_solution(self._instance, branch, settings, settled, prove))
        self._look_for_refutations()
        if self._patches and ledger.log.found_at[orbit] >= 0:
            self._patches.spread_from([orbit], range(len(self._promise.leaders)), deadline)

    def _look_for_refutations(self) -> None:
        log = self._ledger.log
        if self._on_refuting and (log.status[log.found_at < 0] > GIVEN_UP).any():
            self._on_refuting()

    @cached_property
    def _map(self) -> Map:
        return map_of(self._promise)
