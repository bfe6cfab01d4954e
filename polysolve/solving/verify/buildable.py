"""Find moves for some orbits of a promise, and other assemblies where those in hand are locked."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.base.errors import TooHard
from polysolve.cover.reduction import Branch
from polysolve.disassembly.filter import AssemblyFilter
from polysolve.encode.promise import Promise
from polysolve.options import Settings
from polysolve.parallel.threads import for_each
from polysolve.results.answers import Verdict
from polysolve.results.disassembly import Disassembly
from polysolve.results.verdicts import Verdicts
from polysolve.solving.buildable import (
    filters_in_time,
    find_buildable,
    try_fresh_assemblies,
    with_moves,
)
from polysolve.solving.hands import DISMANTLING_SECONDS, only_fits, patience, with_moves_needed
from polysolve.solving.instance import Instance
from polysolve.solving.result import Result, Solved, Undecided, verdict_of

Finder = Callable[[Instance, Branch, Settings, AssemblyFilter, Deadline], Result]


def taken_apart(
    promise: Promise, fits: Verdicts, orbits: list[int], settings: Settings, deadline: Deadline
) -> Verdicts:
    """Try the assemblies that are known, then a few others, and only then search through all."""
    builder = _Builder(promise, fits, orbits, settings)
    pieces = len(orbits) * len(promise.symmetries) * promise.encoding.depth
    deadline = patience(settings, deadline, extra_seconds=pieces * DISMANTLING_SECONDS)
    for assembly_filter, share in filters_in_time(builder.instance, deadline):
        for_each(partial(builder.try_known, assembly_filter), sorted(builder.locked), 1, share)
        for find in (try_fresh_assemblies, find_buildable):
            locked = sorted(builder.locked)
            threads = min(settings["threads"], len(locked)) or 1
            each = settings | {"threads": settings["threads"] // threads}
            for_each(partial(builder.search, find, each, assembly_filter), locked, threads, share)
    return builder.verdicts


class _Builder:
    """Holds the positions of some orbits unknown, until their moves have been replayed."""

    def __init__(
        self, promise: Promise, fits: Verdicts, orbits: list[int], settings: Settings
    ) -> None:
        self._promise, self._fits, self._settings = promise, fits, settings
        self.instance = Instance(promise.encoding, settings)
        self._lock, self.locked = threading.Lock(), set(orbits)
        self.verdicts = replace(
            fits,
            shared_verdicts=list(fits.shared_verdicts),
            verdict_number=fits.verdict_number.copy(),
            solutions=fits.solutions.copy(),
            disassemblies=dict[int, Disassembly](),
        )
        for orbit in orbits:
            self._give_up(orbit, Undecided())

    def try_known(self, assembly_filter: AssemblyFilter, orbit: int, _: Deadline) -> None:
        options = self._fits.solutions[self._promise.leaders[orbit]].tolist()
        if assembly_filter.lets_through(options):
            with suppress(TooHard):
                self._spread(orbit, Solved(self._engine_of(orbit), options))

    def search(
        self,
        find: Finder,
        settings: Settings,
        assembly_filter: AssemblyFilter,
        orbit: int,
        deadline: Deadline,
    ) -> None:
        branch = self._promise.encoding.branch_at(self._promise.cells(self._promise.leaders[orbit]))
        result = find(self.instance, branch, settings, assembly_filter, deadline)
        try:
            if isinstance(result, Solved):
                return self._spread(orbit, result)
        except TooHard as limit:
            result = Undecided(str(limit))
        return self._give_up(orbit, result)

    def _give_up(self, orbit: int, search: Result) -> None:
        """Unless slides were demanded, the orbit keeps its assemblies, to be shown."""
        members = self._promise.members(orbit)
        members = members[[not self.verdicts.verdict(each).comes_apart for each in members]]
        if self._settings["buildable"] and not self._settings["turns"]:
            verdict = verdict_of(search)
            self.verdicts.solutions[members] = -1
        else:
            verdict = only_fits(self._engine_of(orbit), search, self._settings)
        self.verdicts.verdict_number[members] = self._number(verdict)

    def _spread(self, orbit: int, solved: Solved) -> None:
        """Carry a solution from the orbit's leader to each of its positions, and take it apart."""
        promise, verdicts = self._promise, self.verdicts
        number = self._number(verdict_of(solved, comes_apart=True))
        options = np.array(promise.encoding.filled(solved.options), np.intp)
        options = options[options < promise.encoding.placement_count]
        images = promise.numbers_of(promise.cell_maps[:, promise.cells(promise.leaders[orbit])])
        symmetry_to = dict(zip(images.tolist(), promise.symmetries, strict=True))
        for position, symmetry in symmetry_to.items():
            image = symmetry.options(options).tolist()
            solution = with_moves(self.instance, self.instance.solution(image))
            if not self._settings["buildable"]:
                solution = with_moves_needed(solution)
            if solution.disassembly:
                verdicts.disassemblies[position] = solution.disassembly
            verdicts.verdict_number[position] = number
            verdicts.solutions[position] = image + [-1] * (verdicts.solutions.shape[1] - len(image))
        self.locked.discard(orbit)

    def _engine_of(self, orbit: int) -> str:
        return str(self._fits.verdict(self._promise.leaders[orbit]).engine)

    def _number(self, verdict: Verdict) -> int:
        shared = self.verdicts.shared_verdicts
        with self._lock:
            if verdict not in shared:
                shared.append(verdict)
            return shared.index(verdict)
