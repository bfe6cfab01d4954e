"""Hold a promise to real cubes: a position is solvable only by a solution that comes apart."""

import threading
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from polysolve.clock import Deadline
from polysolve.errors import TooHard
from polysolve.puzzle.answers import Verdict
from polysolve.puzzle.promise import Promise
from polysolve.puzzle.slides import Disassembly
from polysolve.puzzle.verdicts import Verdicts
from polysolve.solving.buildable import find_buildable, with_disassembly
from polysolve.solving.instance import Instance
from polysolve.solving.result import Result, Solved, Undecided, verdict_fields
from polysolve.solving.settings import Settings
from polysolve.solving.threads import for_each


def buildable_only(
    promise: Promise, plain: Verdicts, settings: Settings, deadline: Deadline
) -> Verdicts:
    """Try the solutions that are known first, and then search the orbits where those are locked."""
    builder = _Builder(promise, plain, settings)
    for_each(builder.try_known, np.unique(promise.orbit[builder.solved]).tolist(), 1, deadline)
    threads = min(settings.threads, len(builder.locked)) or 1
    each = replace(settings, threads=settings.threads // threads)
    for_each(partial(builder.search, each), builder.locked, threads, deadline)
    return builder.verdicts


class _Builder:
    """A position that was solved is unknown again, until its disassembly has been replayed."""

    def __init__(self, promise: Promise, plain: Verdicts, settings: Settings) -> None:
        self._promise, self._plain, self._memory = promise, plain, settings.memory
        self._instance = Instance(promise.encoding)
        self._sifter = self._instance.sifter(self._memory)
        self._disassemblies, self._lock = dict[int, Disassembly](), threading.Lock()
        self.solved, self.locked = plain.having("solvable"), list[int]()
        self.verdicts = replace(
            plain,
            grounds=list(plain.grounds),
            ground=plain.ground.copy(),
            solutions=np.full_like(plain.solutions, -1),
            disassemblies=self._disassemblies,
        )
        self.verdicts.ground[self.solved] = self._number(Undecided())

    def try_known(self, orbit: int, _: Deadline) -> None:
        plain, leader = self._plain, self._promise.leaders[orbit]
        options = plain.solutions[leader].astype(np.intp)
        with suppress(TooHard):
            if self._sifter.passes(options[None])[0].all():
                engine = str(plain.grounds[plain.ground[leader]].engine)
                return self._spread(orbit, Solved(engine, options.tolist()))
        return self.locked.append(orbit)

    def search(self, settings: Settings, orbit: int, deadline: Deadline) -> None:
        promise = self._promise
        branch = promise.encoding.branch_at(promise.cells(promise.leaders[orbit]))
        result = find_buildable(self._instance, self._sifter, settings, deadline, branch)
        try:
            if isinstance(result, Solved):
                return self._spread(orbit, result)
        except TooHard as limit:
            result = Undecided(str(limit))
        self.verdicts.ground[promise.members(orbit)] = self._number(result)
        return None

    def _spread(self, orbit: int, solved: Solved) -> None:
        """Carry a solution from the orbit's leader to each of its positions, and take it apart."""
        promise, verdicts, ground = self._promise, self.verdicts, self._number(solved)
        options = np.array(promise.encoding.filled(solved.options), np.intp)
        options = options[options < promise.encoding.placement_count]
        images = promise.numbers_of(promise.cell_maps[:, promise.cells(promise.leaders[orbit])])
        for position, symmetry in dict(
            zip(images.tolist(), promise.symmetries, strict=True)
        ).items():
            image = symmetry.options(options).tolist()
            disassembly = with_disassembly(self._instance, image, self._memory).disassembly
            assert disassembly is not None
            self._disassemblies[position], verdicts.ground[position] = disassembly, ground
            verdicts.solutions[position] = image + [-1] * (verdicts.solutions.shape[1] - len(image))

    def _number(self, result: Result) -> int:
        ground, grounds = Verdict(**verdict_fields(result)), self.verdicts.grounds
        with self._lock:
            if ground not in grounds:
                grounds.append(ground)
            return grounds.index(ground)
