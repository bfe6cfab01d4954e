"""Give a report that a person will read the small causes of its failures."""

from contextlib import suppress
from dataclasses import replace

from polysolve.base.deadline import Deadline, check_time
from polysolve.base.errors import OutOfTime
from polysolve.checkers.solutions import Checker
from polysolve.model.positions import free_cells
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Verdict
from polysolve.results.report import Report
from polysolve.results.verdicts import PlacementTable, table_of
from polysolve.solving.proofs.causes import SmallCauses
from polysolve.solving.result import verdict_of

MOST_EXPLAINED, MOST_CELLS = 100, 300  # positions, and cells of the target
SECONDS = 2.0
_PLAIN_KINDS = ("misfit", "uncovered", "region", "checkerboard", "shortage", "bottleneck")


def with_small_causes(report: Report, deadline: Deadline) -> Report:
    verdicts = report.positions
    positions = verdicts.where(_could_be_plainer)[:MOST_EXPLAINED].tolist()
    if not positions or len(report.puzzle.target) > MOST_CELLS:
        return report
    shared = list(verdicts.shared_verdicts)
    numbers = verdicts.verdict_number.copy()
    with suppress(OutOfTime), Deadline(SECONDS, deadline):
        causes = SmallCauses(report.puzzle, _every_placement(report.puzzle))
        for position in positions:
            if cause := causes.at(verdicts.cells(position)):
                numbers[position] = len(shared)
                shared.append(verdict_of(cause))
    explained = replace(verdicts, shared_verdicts=shared, verdict_number=numbers)
    return replace(report, positions=explained)


def _could_be_plainer(verdict: Verdict) -> bool:
    is_plain = verdict.proof is not None and verdict.proof.kind in _PLAIN_KINDS
    return verdict.status == "unsolvable" and not (is_plain or verdict.certificate)


def _every_placement(puzzle: Puzzle) -> PlacementTable:
    checker, free = Checker(puzzle), frozenset(free_cells(puzzle))
    placements = []
    for piece in puzzle.pieces:
        check_time()
        placements += [way for way in checker.ways_to_place(piece) if free.issuperset(way.cells)]
    return table_of(puzzle, placements)
