"""Count or estimate the solutions for each place of the single cube."""

from dataclasses import replace
from math import inf

import numpy as np

from polysolve.clock import Deadline
from polysolve.errors import LimitReached
from polysolve.geometry.cells import Cell
from polysolve.puzzle.answers import Estimate
from polysolve.puzzle.encoding import Encoding
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.single import single_cube, with_spare_cube
from polysolve.puzzle.symmetry import symmetries
from polysolve.solving.answering import Solver
from polysolve.solving.estimating import ESTIMATE_SECONDS, estimate_raw
from polysolve.solving.problem import Problem
from polysolve.solving.settings import Settings
from polysolve.solving.threads import map_threads


def count_positions(puzzle: Puzzle, settings: Settings) -> dict[Cell, int]:
    """Count each position's raw solutions. LimitReached has their sum so far."""
    orbits, deadline = _orbits(puzzle), settings.deadline()
    counts: dict[Cell, int] = {}
    for fixed, cells in orbits:
        counted = (
            Solver(fixed, replace(settings, time_limit=None), cancel=deadline).count(raw=True)
            if fixed
            else None
        )
        counts |= dict.fromkeys(cells, counted.found if counted else 0)
        if counted and not counted.complete:
            done = len(counts) - len(cells)
            raise LimitReached(
                f"the time limit was reached after {done} positions", sum(counts.values())
            )
    return dict(sorted(counts.items()))


def estimate_positions(puzzle: Puzzle, settings: Settings) -> dict[Cell, Estimate]:
    orbits = _orbits(puzzle)
    rounds = -(-len(orbits) // settings.threads)

    def estimate(orbit: tuple[Puzzle | None, list[Cell]], cancel: Deadline) -> Estimate:
        if orbit[0] is None:
            return Estimate(0.0, 0.0)
        limit = settings.time_limit
        deadline = None if limit is None else Deadline(limit / rounds, cancel)
        return estimate_raw(
            Problem(orbit[0]),
            min(ESTIMATE_SECONDS, limit or inf) / len(orbits),
            settings.seed,
            deadline,
        )

    estimates = map_threads(estimate, orbits, settings.threads, Deadline())
    by_cell = {
        cell: value for (_, cells), value in zip(orbits, estimates, strict=True) for cell in cells
    }
    return dict(sorted(by_cell.items()))


def _orbits(puzzle: Puzzle) -> list[tuple[Puzzle | None, list[Cell]]]:
    """Return, for each orbit of cells, the puzzle with the cube placed there, if it may be."""
    name = single_cube(puzzle)
    puzzle, name = with_spare_cube(puzzle) if name is None else (puzzle, name)
    encoding = Encoding(puzzle)
    piece = [piece.name for piece in puzzle.pieces].index(name)
    singles = map(encoding.placement, np.flatnonzero(encoding.piece == piece).tolist())
    fixed = {single.cells[0]: single for single in singles}
    maps = [
        s.cells for s in symmetries(encoding) if s.pieces is not None and s.pieces[piece] == piece
    ]
    orbits: dict[Cell, list[Cell]] = {}
    for cell, leader in zip(encoding.cells, np.min(maps, axis=0).tolist(), strict=True):
        orbits.setdefault(encoding.cells[leader], []).append(cell)
    return [
        (puzzle.replace(placed=[*puzzle.placed, fixed[leader]]) if leader in fixed else None, cells)
        for leader, cells in orbits.items()
    ]
