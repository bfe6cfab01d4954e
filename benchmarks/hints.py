"""How long a hint takes, on one thread, for boards with any number of pieces on them.

A board that can be finished is part of a solution. A random one has pieces wherever they fit, and
nearly always has some to take back. Each board is timed once, after one hint to load the kernels.
"""

import time
from random import Random
from statistics import median, quantiles

import polysolve as ps
from polysolve.benchmark.compare import hardware
from polysolve.results.benchmark import digits, markdown

BOARDS = 20  # for each number of pieces
PUZZLES = {
    "pentominoes 6x10": ps.Puzzle("pentominoes", "6x10"),
    "pentominoes 3x20": ps.Puzzle("pentominoes", "3x20"),
    "pentominoes 3x4x5": ps.Puzzle("pentominoes", "3x4x5"),
    "60-cube set 3x4x5": ps.Puzzle("60-cube", "3x4x5"),
}


def part_of_a_solution(puzzle: ps.Puzzle, pieces: int, chance: Random) -> list[ps.Placement]:
    return chance.sample(ps.solve(puzzle, seed=chance.getrandbits(30)).placements, pieces)


def at_random(puzzle: ps.Puzzle, pieces: int, chance: Random) -> list[ps.Placement]:
    placements, board, taken = puzzle.placements(), [], set()
    chance.shuffle(placements)
    for each in placements:
        if len(board) < pieces and taken.isdisjoint([each.piece, *each.cells]):
            board.append(each)
            taken.update([each.piece, *each.cells])
    return board


def milliseconds(puzzle: ps.Puzzle, board: list[ps.Placement]) -> float:
    began = time.perf_counter()
    hint = ps.hint(puzzle, placed=board, threads=1)
    if hint.forced is None and not hint.fewest:
        raise ps.LimitReached("a hint left its question open")
    return 1000 * (time.perf_counter() - began)


def main() -> None:
    rows, chance = [], Random(0)
    for name, puzzle in PUZZLES.items():
        for sort, deal in ("can be finished", part_of_a_solution), ("random", at_random):
            sizes = [*range(len(puzzle.pieces))] * BOARDS
            boards = [deal(puzzle, size, chance) for size in sizes]
            milliseconds(puzzle, boards[-1])
            times = [milliseconds(puzzle, board) for board in boards]
            figures = median(times), quantiles(times, n=100)[-1], max(times)
            rows.append([name, sort, *map(digits, figures)])
    print(markdown(["puzzle", "board", "median, ms", "99%, ms", "most, ms"], rows), hardware())


if __name__ == "__main__":
    main()
