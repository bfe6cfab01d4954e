"""The first try at a count or a solution: one kernel from a small puzzle's cells to the answer.

It gives up after a few milliseconds, or at once if the answer looks far off. The general way then
begins afresh, with its planner, its restarts and its proofs.
"""

from polysolve.checkers.pulls import is_tiling, pulls_apart
from polysolve.checkers.solutions import Checker
from polysolve.cover.registry import AUTO
from polysolve.cover.subject import Subject
from polysolve.model.parts import Placement
from polysolve.model.positions import free_cells
from polysolve.model.puzzle import Puzzle
from polysolve.native.jit import expect
from polysolve.options import Settings, minds_locks
from polysolve.results.answers import Solution, Verdict
from polysolve.results.counts import Count
from polysolve.small.counting import GAVE_UP, NO_LIMIT, Question, count_quickly
from polysolve.small.symmetries import ALL_TURNS, IDENTITY, ROTATIONS
from polysolve.small.workshop import (
    ENGINE,
    coordinates_of,
    has_small_target,
    seed_of,
    steps_within,
    workshop,
)
from polysolve.solving.kernels import QUICKLY
from polysolve.solving.result import exhausted, verdict_of

QUICK_STEPS = 20_000  # which take about as long as the general way's set-up
LARGEST_LIMIT = 1 << 40  # which no small count reaches


def quick_count(subject: Subject, settings: Settings) -> Count | None:
    if not isinstance(subject, Puzzle) or settings["buildable"] or settings["keeps_groups"]:
        return None
    turns = IDENTITY
    if subject.moves in ("rotate", "mirror") and not subject.walls:
        turns = ROTATIONS if settings["raw"] or settings["rotations_only"] else ALL_TURNS
    elif not settings["raw"]:
        return None
    limit = min(settings["limit"] or NO_LIMIT, LARGEST_LIMIT)
    found = _search(subject, settings, turns, settings["raw"], limit)
    if found == GAVE_UP or (not found and settings["wants_reason"]):
        return None
    return Count(found, not limit or found < limit, ENGINE)


def quick_steps() -> int:
    """Return the placements that this thread's last quick count has made."""
    return int(workshop.tree.state["steps"][0])


def quick_verdict(subject: Subject, settings: Settings) -> Verdict | None:
    if not isinstance(subject, Puzzle) or settings["buildable"] or settings["certify"]:
        return None
    found = _search(subject, settings, IDENTITY, True, 1)
    if found == GAVE_UP or (not found and settings["wants_reason"]):
        return None
    if not found:
        return verdict_of(exhausted(ENGINE), puzzle=subject)
    solution = _solution_found(subject)
    Checker(subject).check(solution.placements)
    comes_apart = None
    if minds_locks(settings) and not is_tiling(solution):
        comes_apart = pulls_apart(solution)
        if not comes_apart:
            return None
    return Verdict(
        status="solvable", engine=ENGINE, solution=solution, comes_apart=comes_apart, puzzle=subject
    )


def _search(puzzle: Puzzle, settings: Settings, turns: int, is_raw: bool, limit: int) -> int:
    steps = steps_within(settings, QUICK_STEPS)
    if settings["engine"] != AUTO or not steps or not has_small_target(puzzle):
        return GAVE_UP
    expect(QUICKLY)
    if settings["watch"].is_cancelled() or not workshop.load(puzzle.pieces, puzzle.moves):
        return GAVE_UP
    question = Question(
        workshop.kinds, workshop.offsets, turns, is_raw, limit, seed_of(settings), steps
    )
    rooms = workshop.pieces, workshop.board, workshop.tree, workshop.symmetries
    return count_quickly(*rooms, question, coordinates_of(free_cells(puzzle)))


def _solution_found(puzzle: Puzzle) -> Solution:
    board, tree, cells = workshop.board, workshop.tree, free_cells(puzzle)
    placements = []
    for chosen in sorted(tree.nodes["chosen"][: tree.state["depth"][0] + 1].tolist()):
        word, own = board.cells.item(chosen) % 2**64, []
        while word:
            own.append(cells[(word & -word).bit_length() - 1])
            word &= word - 1
        placements.append(Placement(puzzle.pieces[board.kind.item(chosen)].name, tuple(own)))
    return Solution(puzzle, tuple(placements))
