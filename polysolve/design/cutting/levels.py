"""A round for the goal `level`.

One long walk sticks among the many dissections that come apart in much the same way. So an
*archive* keeps one dissection for each way that has been met, and short walks set out from it. A
higher level goes first, but a way falls behind with each walk that it has had.
"""

from collections.abc import Callable
from functools import partial
from heapq import heappop, heappush
from math import log
from typing import NamedTuple

from polysolve.base.deadline import Deadline
from polysolve.design.cutting.interlocking import Grip, carve
from polysolve.design.cutting.rounds import Outcome, Round, confirmed
from polysolve.design.cutting.walks import first_level, room_for_finds, walk
from polysolve.design.cutting.workbench import Workbench
from polysolve.options import Settings
from polysolve.results.cuts import Cut

ROUND_WORK = 40_000_000  # of a short round, which takes about half a second
WALK_STEPS = 800
WEARINESS = 1.5  # levels that a way falls behind, whenever its walks have grown e times as many
PLANS, PLANS_WITHOUT_SLIDE = 16, 4  # to try for a start
MOST_DOUBTED = 12  # dissections that are tried for one assembly
HANDED_ON = 8


class Find(NamedTuple):
    level: int
    moves: int
    owners: bytes


class Archive:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._finds = room_for_finds(len(bench.cells))
        self._by_way: dict[int, Find] = {}
        self._queue: list[tuple[float, int, int]] = []  # how far behind, its walks, and a way

    def __bool__(self) -> bool:
        return bool(self._by_way)

    def add(self, owners: bytes, steps: int = 0) -> None:
        """Keep all that a walk from a dissection meets."""
        bench, finds = self._bench, self._finds
        bench.load(owners)
        found = walk(*bench.arrays, finds, steps)
        for row, (way, level, moves) in enumerate(finds.ratings[:found].tolist()):
            if way not in self._by_way:
                heappush(self._queue, (-level, 0, way))
            self._by_way[way] = Find(level, moves, finds.owners[row].tobytes())

    def walk_on(self) -> None:
        _, walks, way = heappop(self._queue)
        level, _, owners = self._by_way[way]
        heappush(self._queue, (WEARINESS * log(walks + 2) - level, walks + 1, way))
        self.add(owners, WALK_STEPS)

    def ranked(self) -> list[Find]:
        return sorted(self._by_way.values(), reverse=True)


def climb(bench: Workbench, task: Round, settings: Settings, cancel: Deadline) -> Outcome:
    deadline, confirming = task.deadlines(cancel)
    archive, outcome, work = Archive(bench), Outcome(), bench.overlaps.log["work"]
    for owners in task.starts:
        archive.add(owners)
    if archive or _begin(bench, archive, deadline):
        first, last_work = archive.ranked()[0], work[0] + task.length * ROUND_WORK
        while work[0] < last_work and not deadline.passed:
            archive.walk_on()
        confirm = partial(confirmed, bench, settings=settings, deadline=confirming)
        outcome = _best_of(archive.ranked(), first, task.to_beat, confirm)
    return outcome._replace(effort=float(work[0] / ROUND_WORK))


def _begin(bench: Workbench, archive: Archive, deadline: Deadline) -> bool:
    """Give an archive its first dissection, and say whether one was found."""
    has_gaps = bench.brief.has_gaps
    for plan in range(PLANS):
        with_slide = has_gaps and plan < PLANS - PLANS_WITHOUT_SLIDE
        if bench.begin_afresh(deadline):
            if first_level(*bench.arrays) >= (2 if with_slide else 1):
                archive.add(bench.owners)
            grip = Grip.SLIDE_FIRST if with_slide else Grip.ONE_KEY
            if not archive and carve(bench, grip, deadline):
                archive.add(bench.owners)
        if archive or deadline.passed:
            break
    return bool(archive)


def _best_of(
    ranked: list[Find], first: Find, to_beat: float, confirm: Callable[[bytes], Cut | None]
) -> Outcome:
    """Take the best find that has one assembly or need not be asked, or else the round's first."""
    for rank in _doubted(len(ranked)):
        level, _, owners = ranked[rank]
        ends = tuple(find.owners for find in ranked[rank : rank + HANDED_ON])
        if level < first.level:
            break
        if level < to_beat:
            return Outcome(level, ends)
        if cut := confirm(owners):
            return Outcome(level, ends, cut)
    cut = confirm(first.owners)
    return Outcome(first.level, (first.owners,) if cut else (), cut)


def _doubted(finds: int) -> list[int]:
    """Spread some ranks from the first to the last, since near ones often share a second assembly.

    >>> _doubted(3), _doubted(500)
    ([0, 1, 2], [0, 1, 2, 4, 9, 16, 29, 51, 91, 161, 283, 499])
    """
    return sorted({round(finds ** (n / (MOST_DOUBTED - 1))) - 1 for n in range(MOST_DOUBTED)})
