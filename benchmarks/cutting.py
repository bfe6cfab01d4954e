"""The levels that `cut` reaches in a minute, and how long it takes to a puzzle with one solution.

Each level is measured again, on the saved puzzle, by the ordinary count and search for moves.
The whole run takes three quarters of an hour. Pass the seconds and the seeds to shorten it.
"""

import sys
import time
from itertools import product
from math import dist
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import polysolve as ps
from polysolve.benchmark.compare import hardware
from polysolve.results.benchmark import digits, markdown

# For 3 to 6 pieces and one hidden hole: Chen, Wang, Song and Bickel, "Computational Design of
# High-level Interlocking Puzzles", 2022.
PUBLISHED = {"4x4x4": (8, 6, 8, 5), "5x5x5": (11, 16, 14, 13), "6x6x6": (15, 20, 27, 17)}
BALL = [cell for cell in product(range(7), repeat=3) if dist(cell, (3, 3, 3)) < 3.5]
SOFA = [(x, y, z) for x, y, z in product(range(7), range(5), range(5)) if z < 3 or y > 2]
OTHERS = {"ball of 179 cells": BALL, "sofa of 133 cells": SOFA}
UNIQUE = [("3x3x3", 6), ("4x4x4", 10)]
UNIQUE_SEEDS = 10


def level_reached(target, pieces: int, seconds: float, seed: int) -> int:
    [design] = ps.cut(target, pieces, holes=1, goal="level", time_limit=seconds, seed=seed)
    with TemporaryDirectory() as folder:
        ps.save(design, Path(folder, "design.toml"))
        puzzle = ps.load(Path(folder, "design.toml"))
    shape, solution = puzzle.target.shape, ps.solve(puzzle, buildable=True)
    is_sound = (
        ps.count(puzzle.replace(target=ps.Target(shape, optional=shape))) == 1
        and 2 * pieces * min(len(each.cells) for each in solution) >= len(shape) - 1
        and solution.disassembly.level[0] == design.level[0]
    )
    if not is_sound:
        raise ps.WrongAnswer(f"{puzzle.name} is not what it was said to be")
    return design.level[0]


def unique_row(target: str, pieces: int) -> list[str]:
    ps.cut(target, pieces)  # to load the kernels
    times, tries = [], []
    for seed in range(UNIQUE_SEEDS):
        began = time.perf_counter()
        [design] = ps.cut(target, pieces, seed=seed)
        times.append(time.perf_counter() - began)
        tries.append(design.tries)
    return [target, str(pieces), digits(median(times)), digits(max(times)), f"{median(tries):,.0f}"]


def main(seconds: float = 60, seeds: int = 3) -> None:
    heads = ["target", "pieces", "median, s", "most, s", "median tries"]
    print(markdown(heads, [unique_row(*each) for each in UNIQUE]), flush=True)
    cases = [
        (cube, cube, pieces, str(level))
        for cube, levels in PUBLISHED.items()
        for pieces, level in enumerate(levels, 3)
    ]
    cases += [(name, cells, 5, "") for name, cells in OTHERS.items()]
    rows = []
    for name, target, pieces, published in cases:
        levels = [level_reached(target, pieces, seconds, seed) for seed in range(seeds)]
        rows.append([name, str(pieces), published, ", ".join(map(str, levels))])
        print(*rows[-1], file=sys.stderr)
    print(markdown(["target", "pieces", "published", "ours, by seed"], rows), hardware())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
