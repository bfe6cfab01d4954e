"""The public functions. They check their arguments, and load the engines only when called.

Each takes a Puzzle, or what the command line takes for one: a built-in puzzle or shape, a box
or a drawing. `pieces` replaces its pieces. `engine`, `threads`, `seed` and `time_limit` are
described in docs/python.md; no count or status depends on the first three.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, overload

from polysolve.clock import clock
from polysolve.cover.problem import ExactCover
from polysolve.errors import InputError, LimitReached
from polysolve.geometry.cells import Cell
from polysolve.puzzle.answers import Estimate, Report, Solution, Verdict
from polysolve.puzzle.model import PiecesLike, Puzzle
from polysolve.puzzle.naming import PuzzleLike, as_puzzle
from polysolve.solving.settings import read_settings, whole


def verify(
    puzzle: PuzzleLike,
    *,
    pieces: PiecesLike | None = None,
    confirm: bool = False,
    budget: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> Report:
    """Decide, for every cell, whether the puzzle can be solved with its single cube there.

    If the target has one cell more than the pieces have cubes, that cell stays empty instead.
    CP-SAT takes over a position after `budget` steps of search. With `confirm` it decides every
    position again, and a disagreement raises WrongAnswer. Positions still open at the time limit
    are "unknown".

    >>> report = verify("2x30")
    >>> report, sorted({p.cell[1] for p in report.positions if p.status == "unsolvable"})
    (<Report '2x30': 48 solvable, 12 unsolvable>, [0, 2, 3, 26, 27, 29])
    """
    settings = read_settings(engine, threads, seed, time_limit, budget)
    with clock.paused():
        from polysolve.solving.verifying import verify_puzzle
    return verify_puzzle(_puzzle(puzzle, pieces), settings, confirm)


def decide(
    puzzle: PuzzleLike,
    *,
    pieces: PiecesLike | None = None,
    buildable: bool = False,
    budget: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> Verdict:
    """Solve a puzzle, and say on what grounds if it has no solution. A limit gives "unknown".

    >>> decide("4x4", pieces="soma").reason
    'the volumes differ: the pieces have 27 cubes and the target has 16 cells'
    """
    settings = read_settings(engine, threads, seed, time_limit, budget)
    with clock.paused():
        from polysolve.solving.answering import Solver
    return Solver(_puzzle(puzzle, pieces), settings).decide(buildable)[0]


@overload
def solve(puzzle: ExactCover, **keywords: Any) -> tuple[int, ...] | None: ...
@overload
def solve(puzzle: PuzzleLike, **keywords: Any) -> Solution | None: ...
def solve(  # type: ignore[misc]
    puzzle: PuzzleLike | ExactCover,
    *,
    pieces: PiecesLike | None = None,
    buildable: bool = False,
    budget: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> Solution | tuple[int, ...] | None:
    """Return one solution, or None if there is none. Raise LimitReached if that is not known.

    With `buildable`, only a solution for which a build order is found will do.

    >>> print(solve("2x2", pieces={"O": "##/##"}))
    O O
    O O
    """
    settings = read_settings(engine, threads, seed, time_limit, budget)
    with clock.paused():
        from polysolve.solving.answering import Solver
    verdict, answer = Solver(source_of(puzzle, pieces), settings).decide(buildable)
    if verdict.status == "unknown":
        raise LimitReached(str(verdict.reason))
    return answer


@overload
def solutions(puzzle: ExactCover, **keywords: Any) -> Iterator[tuple[int, ...]]: ...
@overload
def solutions(puzzle: PuzzleLike, **keywords: Any) -> Iterator[Solution]: ...
def solutions(  # type: ignore[misc]
    puzzle: PuzzleLike | ExactCover,
    *,
    pieces: PiecesLike | None = None,
    raw: bool = False,
    rotations_only: bool = False,
    limit: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> Iterator[Solution | tuple[int, ...]]:
    """Yield, lazily and in constant memory, the solutions that `count` counts; `limit` at most.

    >>> len(list(solutions("3x20", pieces="pentominoes")))
    2
    """
    settings = read_settings(engine, threads, seed, time_limit)
    check_convention(raw, rotations_only, limit)
    with clock.paused():
        from polysolve.solving.answering import Solver
    solver = Solver(source_of(puzzle, pieces), settings, rotations_only)
    return islice(solver.solutions(raw), limit)


def estimate(
    puzzle: PuzzleLike | ExactCover,
    *,
    pieces: PiecesLike | None = None,
    raw: bool = False,
    rotations_only: bool = False,
    seed: int = 0,
    time_limit: float | None = None,
) -> Estimate:
    """Estimate `count` from a second or two of sampling, or from as much as `time_limit` allows.

    A distinct count is taken as the raw one over the number of symmetries, which is a little
    low where solutions are symmetric themselves.
    """
    settings = read_settings(seed=seed, time_limit=time_limit)
    check_convention(raw, rotations_only)
    with clock.paused():
        from polysolve.solving.estimating import estimate_count
    return estimate_count(source_of(puzzle, pieces), settings, raw, rotations_only)


def count_by_position(
    puzzle: PuzzleLike,
    *,
    pieces: PiecesLike | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> dict[Cell, int]:
    """Return the raw number of solutions for each place of the single cube.

    >>> list(count_by_position("5x1", pieces={"A": "#", "B": {"shape": "##", "count": 2}}).values())
    [1, 0, 1, 0, 1]
    """
    settings = read_settings(engine, threads, seed, time_limit, memory=memory)
    with clock.paused():
        from polysolve.solving.positions import count_positions
    return count_positions(_puzzle(puzzle, pieces), settings)


def estimate_by_position(
    puzzle: PuzzleLike,
    *,
    pieces: PiecesLike | None = None,
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> dict[Cell, Estimate]:
    """Estimate `count_by_position`. The fewer solutions a position has, the harder it is."""
    settings = read_settings(threads=threads, seed=seed, time_limit=time_limit)
    with clock.paused():
        from polysolve.solving.positions import estimate_positions
    return estimate_positions(_puzzle(puzzle, pieces), settings)


def check_convention(raw: bool, rotations_only: bool, limit: int | None = None) -> None:
    if raw and rotations_only:
        raise InputError("a count is either raw or up to rotations only, not both")
    if limit is not None:
        whole("the limit", limit, 1)


def source_of(given: PuzzleLike | ExactCover, pieces: PiecesLike | None) -> Puzzle | ExactCover:
    return given if isinstance(given, ExactCover) and pieces is None else _puzzle(given, pieces)


def _puzzle(given: PuzzleLike | ExactCover, pieces: PiecesLike | None) -> Puzzle:
    if isinstance(given, ExactCover):
        raise InputError("this needs a puzzle; a bare exact cover has no pieces or cells")
    return as_puzzle(given, pieces)
