"""What to say when no set keeps the promise: a cause that rules out all, or the nearest miss."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from polysolve.base.deadline import Deadline
from polysolve.design.sets.brief import Brief
from polysolve.design.sets.candidates import Candidate
from polysolve.design.sets.tilings import Board
from polysolve.geometry.cells import regions
from polysolve.model.opening import Cells, position_name
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, until
from polysolve.results.answers import Proof
from polysolve.results.designs import NearMiss, makes_promise
from polysolve.results.reasons import Wording
from polysolve.solving.solve import solve_one
from polysolve.solving.verify.driver import verify_puzzle

MOST_VISITS = 500_000  # cells of all the boards of a shape that are looked at for walls


class _Tally(NamedTuple):
    solved: int
    positions: int
    failure: str | None  # the first


def walled_off(brief: Brief) -> str | None:
    """Look for a position that walls off some cells, whose number no sizes add up to."""
    with_any_set = brief.puzzles(brief.candidates.draw(Random(0)))
    for puzzle, shape in zip(with_any_set, brief.shapes, strict=True):
        sums, cells = _sums_of_sizes(brief, shape), shape.target.cells
        for position in brief.positions(shape, MOST_VISITS // len(cells)):
            for region in sorted(regions(cells.difference(position)), key=len):
                if not sums >> len(region) & 1:
                    proof = Proof("region", tuple((cell, 1) for cell in sorted(region)))
                    return f"{_place(shape, position)}, {Wording(puzzle).reason(proof, position)}"
    return None


def untiled(board: Board) -> str:
    return f"{_place(*board)}, no choice of those pieces fills the cells"


def nearest_miss(
    brief: Brief, missed: Iterable[Candidate], settings: Settings, deadline: Deadline
) -> NearMiss | None:
    """Verify sets in full until the deadline, and return the one that solves the most positions."""
    settings, nearest = until(deadline, settings), None
    for candidate in missed:
        puzzles = brief.puzzles(candidate)
        tallies = [_tally(puzzle, settings) for puzzle in puzzles]
        if deadline.passed:
            break
        solved = sum(tally.solved for tally in tallies)
        failure = next((tally.failure for tally in tallies if tally.failure), None)
        if failure and (nearest is None or solved > nearest.solved):
            nearest = NearMiss(puzzles, solved, sum(each.positions for each in tallies), failure)
    return nearest


def _tally(puzzle: Puzzle, settings: Settings) -> _Tally:
    if not makes_promise(puzzle):
        status = solve_one(puzzle, settings).status
        failure = _place(puzzle, ()) if status == "unsolvable" else None
        return _Tally(int(status == "solvable"), 1, failure)
    positions = verify_puzzle(puzzle, settings).positions
    failures = (_place(puzzle, each.cells) for each in positions if each.status == "unsolvable")
    return _Tally(positions.compact.tally["solvable"], len(positions), next(failures, None))


def _place(shape: Puzzle, position: Cells) -> str:
    at = f" at {position_name(position, dict(shape.target.labels))}" if position else ""
    return f"in {shape.name or 'the shape'}{at}"


def _sums_of_sizes(brief: Brief, shape: Puzzle) -> int:
    """Return a bit for each number of cubes that some pieces of some set could have."""
    kept, stock, _ = brief.fillers(shape)
    sizes = [len(piece.shape) for piece in kept for _ in range(piece.least)]
    sizes += [size for size in stock for _ in range(brief.candidates.most[size])]
    sums = 1
    for size in sizes:
        sums |= sums << size
    return sums
