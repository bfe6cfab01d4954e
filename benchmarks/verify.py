"""Verify the built-in shapes, beside one search or one model for each position.

Needs the `bench` extra. Everything runs on one thread. Our time includes all set-up and the
checker. The baselines are handed each position's options, and run a sample of the positions;
each try is cut off, so their totals err in their favour. xcover runs twice: as a user would call
it, and at its best, with the large pieces' options first and its own set-up left out.
"""

import argparse
import multiprocessing
import time
from collections.abc import Callable

import polysolve as ps
from benchmarks import rivals
from benchmarks.harness import digits, fresh, hardware, median, table
from polysolve.clock import clock
from polysolve.cover.problem import unwrap
from polysolve.cover.reduction import remainder
from polysolve.puzzle import catalogue

SHAPES = list(catalogue.section("shapes"))
POSITIONS = 60 * len(SHAPES)
Matrix = tuple[rivals.Options, int]


def verify_all() -> tuple[int, float]:
    puzzles = [ps.Puzzle("60-cube", shape) for shape in SHAPES]
    began = clock.now()
    reports = [ps.verify(puzzle, threads=1) for puzzle in puzzles]
    solved = 60 * sum(report.ok for report in reports)
    return solved, clock.now() - began


def position_matrices(every: int) -> list[Matrix]:
    puzzles = [ps.Puzzle("60-cube", shape) for shape in SHAPES]
    matrices = []
    for puzzle, cell in [(p, cell) for p in puzzles for cell in p.target.shape][::every]:
        fixed = puzzle.replace(placed=[ps.Placement("A", (cell,))])
        matrix = remainder(unwrap(fixed.exact_cover())).matrix
        matrices.append((rivals.as_lists(matrix.starts, matrix.items), matrix.item_count))
    return matrices


def xcover_as_called(matrix: Matrix) -> float:
    from xcover import covers

    began = time.perf_counter()
    next(covers(matrix[0]))
    return time.perf_counter() - began


def xcover_at_its_best(matrix: Matrix) -> float:
    from xcover.dancing_cells import algorithm_c
    from xcover.solvers import input_as_arrays

    arrays = input_as_arrays(sorted(matrix[0], key=len, reverse=True), list(range(matrix[1])), [])
    began = time.perf_counter()
    next(algorithm_c(*arrays))
    return time.perf_counter() - began


def xcover_each(
    search: Callable[[Matrix], float], matrices: list[Matrix], cutoff: float
) -> list[float]:
    """Time each search in a worker, which is replaced when it overruns: xcover cannot stop."""
    seconds: list[float] = []
    while len(seconds) < len(matrices):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.apply(search, [([[0], [1], [0, 1]], 2)])  # compiles
            try:
                for matrix in matrices[len(seconds) :]:
                    seconds.append(pool.apply_async(search, [matrix]).get(cutoff))
            except multiprocessing.TimeoutError:
                seconds.append(cutoff)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=3, help="xcover takes every Nth position")
    parser.add_argument("--cutoff", type=float, default=1, help="seconds for one position")
    arguments = parser.parse_args()
    matrices, cutoff = position_matrices(arguments.every), arguments.cutoff
    runs = [fresh(verify_all)]
    baselines = {
        "xcover": xcover_each(xcover_as_called, matrices, cutoff),
        "xcover at its best": xcover_each(xcover_at_its_best, matrices, cutoff),
    }
    runs.append(fresh(verify_all))
    answers = [
        rivals.cpsat_first(options, [(1, 1)] * items, cutoff) for options, items in matrices[::29]
    ]
    baselines["CP-SAT"] = [seconds for _, seconds in answers]
    ours = median([*runs, fresh(verify_all)])
    if ours.answer != POSITIONS or any(answer is False for answer, _ in answers):
        raise SystemExit("not every position was found solvable")
    rows = [
        [
            "polysolve",
            POSITIONS,
            0,
            digits(1000 * ours.seconds / POSITIONS),
            digits(ours.seconds),
            "",
        ]
    ]
    for name, seconds in baselines.items():
        total = POSITIONS * sum(seconds) / len(seconds)
        cut = sum(each >= cutoff for each in seconds)
        rows.append(
            [
                name,
                len(seconds),
                cut,
                digits(1000 * total / POSITIONS),
                digits(total),
                f"{digits(total / ours.seconds)}×",
            ]
        )
    print(table(["solver", "positions run", "cut off", "ms each", "s for all", "our lead"], rows))
    print(f"Our peak memory: {ours.megabytes:.0f} MB.\n{hardware()}")


if __name__ == "__main__":
    main()
