"""Solve, count and verify with Dancing Links alone."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from polysolve.clock import Deadline, clock
from polysolve.cover.problem import ExactCover, Matrix, unwrap
from polysolve.cover.reduction import WHOLE, Branch, remainder
from polysolve.puzzle.answers import Position, Report, Solution, Verdict
from polysolve.puzzle.checker import Checker
from polysolve.puzzle.naming import as_puzzle
from polysolve.puzzle.single import single_cube


def _covers(matrix: Matrix, branch: Branch = WHOLE) -> Iterator[list[int]]:
    from polysolve.cover.dancing import DancingLinks

    rest = remainder(matrix, branch)
    order = np.argsort(-np.diff(rest.matrix.starts), kind="stable")  # large pieces first
    rest = rest._replace(matrix=rest.matrix.take(order), options=rest.options[order])
    search = DancingLinks(rest.matrix, keep=1)
    for _ in search.slices(Deadline()):
        yield from rest.restore(search.take()).tolist()


def solutions(puzzle: Any, *, pieces: Any = None, **_: Any) -> Iterator[Any]:
    from polysolve.puzzle.encoding import Encoding

    if isinstance(puzzle, ExactCover):
        yield from (tuple(sorted(o for o in row if o >= 0)) for row in _covers(unwrap(puzzle)))
        return
    encoding = Encoding(as_puzzle(puzzle, pieces), tuned=True)
    checker = Checker(encoding.puzzle)
    for options in _covers(encoding.matrix):
        placements = encoding.decode(options)
        checker.check(placements)
        yield Solution(encoding.puzzle, placements)


def solve(puzzle: Any, **options: Any) -> Any:
    return next(solutions(puzzle, **options), None)


def decide(puzzle: Any, **options: Any) -> Verdict:
    if solution := solve(puzzle, **options):
        return Verdict(status="solvable", engine="dlx", solution=solution)
    return Verdict(status="unsolvable", engine="dlx", reason="a full search found no solution")


def count(puzzle: Any, *, raw: bool = False, **options: Any) -> int:
    if not raw and not isinstance(puzzle, ExactCover):
        raise NotImplementedError("only raw counts so far")
    return sum(1 for _ in solutions(puzzle, **options))


def verify(puzzle: Any, *, pieces: Any = None, **_: Any) -> Report:
    puzzle, began = as_puzzle(puzzle, pieces), clock.now()
    single, positions = single_cube(puzzle), []
    for cell in puzzle.target.shape:
        verdict = decide(puzzle.replace(placed=[{"piece": single, "cells": [cell]}]))
        solution = verdict.solution and Solution(puzzle, verdict.solution.placements)
        positions.append(
            Position(
                cell=cell,
                status=verdict.status,
                engine="dlx",
                solution=solution,
                reason=verdict.reason,
            )
        )
    return Report(puzzle, tuple(positions), clock.now() - began)
