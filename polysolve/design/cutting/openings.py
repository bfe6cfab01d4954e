"""A round for the goal `opening`: close a box face by face, for as long as some solution comes out.

Closing a face never frees anything. So at the end no more can be closed, and few solutions are
left. An opening leaves a round as bytes: for each outer face, whether it is open.
"""

from contextlib import suppress
from itertools import compress
from random import Random

from polysolve.base.deadline import Deadline
from polysolve.base.errors import LimitReached, OutOfTime
from polysolve.design.cutting.brief import BoxBrief
from polysolve.design.cutting.rounds import (
    CONFIRMING_SECONDS,
    MOST_RIVALS,
    Outcome,
    Round,
    buildable_solutions,
    counted_up_to,
    merit_of,
)
from polysolve.disassembly.shortest import shortest_disassembly
from polysolve.model.box import SIDES
from polysolve.options import Settings, plays_of, until
from polysolve.results.answers import Solution
from polysolve.results.cuts import Cut
from polysolve.solving.solve import solve_one

SECOND_SIDE = 0.4  # the chance that a fresh round opens one more side than it must
REOPENED = 0.4  # the share of the closed faces that a later round opens again, on the open sides


def narrow(brief: BoxBrief, task: Round, settings: Settings, cancel: Deadline) -> Outcome:
    deadline, confirming = task.deadlines(cancel)
    random = Random(task.seed)
    with suppress(LimitReached), Deadline(CONFIRMING_SECONDS, deadline) as limit:
        closer = _Closer(brief, settings | {"seed": random.getrandbits(32)}, limit)
        if closer.reopen(task.starts[0], random) if task.starts else closer.open_sides(random):
            closer.close_faces(random)
            is_open = bytes(closer.is_open)
            found = counted_up_to(MOST_RIVALS, brief.boxed(is_open), True, settings, limit)
            cut = confirmed_box(brief, is_open, settings, confirming) if found == 1 else None
            return Outcome(merit_of(cut) if cut else 1 / (found + 1), (is_open,), cut)
    return Outcome()


def confirmed_box(
    brief: BoxBrief, is_open: bytes, settings: Settings, deadline: Deadline
) -> Cut | None:
    """Have the ordinary solver and checker show that just one solution comes out."""
    with suppress(LimitReached), Deadline(CONFIRMING_SECONDS, deadline) as limit:
        solutions = buildable_solutions(brief.boxed(is_open), settings, limit)
        if (first := next(solutions, None)) and next(solutions, None) is None:
            return Cut(first)
    return None


class _Closer:
    """Keeps an opening, and a solution that comes out by it."""

    def __init__(self, brief: BoxBrief, settings: Settings, deadline: Deadline) -> None:
        self._brief, self._deadline = brief, deadline
        self._settings = until(deadline, settings) | {"buildable": True, "wants_reason": False}
        self.is_open = bytearray(len(brief.faces))
        self._witness: Solution | None = None

    def open_sides(self, random: Random) -> bool:
        """Open whole sides until a solution comes out, and say whether one does."""
        for side in random.sample(list(SIDES), len(SIDES)):
            for face, (own, _) in enumerate(self._brief.faces):
                self.is_open[face] |= own == side
            if random.random() > SECOND_SIDE and self._has_solution():
                return True
        return self._has_solution()

    def reopen(self, is_open: bytes, random: Random) -> bool:
        sides = {side for side, _ in compress(self._brief.faces, is_open)}
        for face, (side, _) in enumerate(self._brief.faces):
            self.is_open[face] = is_open[face] or (side in sides and random.random() < REOPENED)
        return self._has_solution()

    def close_faces(self, random: Random) -> None:
        faces = list(compress(range(len(self.is_open)), self.is_open))
        for face in random.sample(faces, len(faces)):
            self.is_open[face] = False
            self.is_open[face] = not self._has_solution()

    def _has_solution(self) -> bool:
        """Try the last solution first, as most faces make no difference to it."""
        puzzle, settings = self._brief.boxed(self.is_open), self._settings
        if self._witness:
            in_this_box = Solution(puzzle, self._witness.placements)
            if shortest_disassembly(in_this_box, settings["memory"], plays_of(settings)):
                return True
        verdict = solve_one(puzzle, settings)
        if self._deadline.passed:
            raise OutOfTime
        self._witness = verdict.solution if verdict else self._witness
        return bool(verdict)
