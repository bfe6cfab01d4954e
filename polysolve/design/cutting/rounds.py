"""A *round* is a worker's task: a short search from some dissections, or from a fresh one."""

from typing import NamedTuple

from polysolve.base.deadline import Deadline
from polysolve.base.errors import LimitReached
from polysolve.checkers.solutions import Checker
from polysolve.design.cutting.workbench import Workbench
from polysolve.disassembly.slides.dismantler import disassembled
from polysolve.options import Settings, until
from polysolve.results.cuts import Cut
from polysolve.solving.count.driver import count_solutions

CONFIRMING_SECONDS = 30  # for one design
GRACE_SECONDS = 1  # past the time limit, to confirm what has been found


class Round(NamedTuple):
    seed: int
    length: int  # a short round has 1
    starts: tuple[bytes, ...]  # the best first
    to_beat: float  # a design of less merit is of no use
    seconds: float  # that the time limit leaves

    def deadlines(self, cancel: Deadline) -> tuple[Deadline, Deadline]:
        """Start the time for searching, and that for confirming."""
        return Deadline(self.seconds, cancel), Deadline(self.seconds + GRACE_SECONDS, cancel)


class Outcome(NamedTuple):
    merit: float = 0  # of the best dissection: the more, the better
    ends: tuple[bytes, ...] = ()  # for a later round to go on from
    cut: Cut | None = None  # of the first of those, if that beats the others so far
    effort: float | None = None  # the length that it has had, if that is not the one asked for


def confirmed(
    bench: Workbench,
    owners: bytes,
    settings: Settings,
    deadline: Deadline,
    tries: int | None = None,
) -> Cut | None:
    """Have the ordinary solver and checker show that there is one assembly, which comes apart."""
    solution = bench.solution(owners)
    Checker(solution.puzzle).check(solution.placements)
    anywhere = solution.puzzle.replace(target=bench.brief.rivals_in)
    try:
        with Deadline(CONFIRMING_SECONDS, deadline) as limit:
            count = count_solutions(anywhere, until(limit, settings) | {"limit": 2})
            is_unique = count.complete and count.found == 1
            with_moves = disassembled(solution, settings["memory"]) if is_unique else None
    except LimitReached:
        return None
    return Cut(with_moves, tries) if with_moves else None
