"""A *round* is a worker's task: a short search from some dissections, or from a fresh one."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from polysolve.base.deadline import Deadline
from polysolve.base.errors import OUT_OF_TIME, LimitReached
from polysolve.checkers.solutions import Checker
from polysolve.design.cutting.workbench import Workbench
from polysolve.disassembly.shortest import disassembled
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, plays_of, until
from polysolve.results.answers import Solution
from polysolve.results.cuts import TURNS, Cut
from polysolve.solving.count.driver import count_solutions
from polysolve.solving.solve import solve_all

CONFIRMING_SECONDS = 30  # for one design
GRACE_SECONDS = 1  # past the time limit, to confirm what has been found
MOST_RIVALS = 30  # that are counted, to tell which way a search should go
_SLIDES: Settings = {"turns": False}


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
    """Have the ordinary solver and checker show that there is one assembly, which comes apart.

    In a box it may lie in several ways, of which the design has the easiest.
    """
    solution = bench.solution(owners)
    Checker(solution.puzzle).check(solution.placements)
    try:
        with Deadline(CONFIRMING_SECONDS, deadline) as limit:
            if rivals_of(bench, solution, 2, settings, limit):
                return None
            if not solution.puzzle.walls:
                with_moves = disassembled(solution, settings["memory"], plays_of(settings))
                return Cut(with_moves, tries) if with_moves else None
            ways = buildable_solutions(solution.puzzle, settings, limit)
            easiest = min((Cut(each, tries) for each in ways), key=merit_of, default=None)
            if easiest and bench.brief.goal == TURNS:
                has_slides = counted_up_to(1, easiest.puzzle, True, settings | _SLIDES, limit)
                return None if has_slides else easiest
            return easiest
    except LimitReached:
        return None


def merit_of(cut: Cut) -> float:
    """Rank by the first level, and then by all the moves."""
    return cut.level[0] + 1 - 1 / sum(cut.level)


def rivals_of(
    bench: Workbench, solution: Solution, most: int, settings: Settings, deadline: Deadline
) -> int:
    """Count the other assemblies, up to the `most` in all. Any that a box keeps out are none."""
    anywhere = solution.puzzle.replace(target=bench.brief.rivals_in)
    found = counted_up_to(most, anywhere.replace(openings=None), False, settings, deadline)
    if found > 1 and anywhere.walls:
        found = min(found, counted_up_to(most, anywhere, True, settings, deadline))
    return max(found - 1, 0)


def counted_up_to(
    most: int, puzzle: Puzzle, buildable: bool, settings: Settings, deadline: Deadline
) -> int:
    own = until(deadline, settings) | {"limit": most, "buildable": buildable, "time_limit": None}
    count = count_solutions(puzzle, own)
    if not (count.complete or count.found == most):
        raise LimitReached(count.obstacle or OUT_OF_TIME)
    return count.found


def buildable_solutions(
    puzzle: Puzzle, settings: Settings, deadline: Deadline
) -> Iterator[Solution]:
    own = settings | {"buildable": True, "wants_reason": False}
    return cast(Iterator[Solution], solve_all(puzzle, own, deadline))
