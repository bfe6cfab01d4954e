"""Count the buildable solutions of interlocking puzzles, beside taking each one apart afresh.

Both run on one thread, in turn. The slow way gets `PATIENCE` seconds, and is then scaled up.
"""

from functools import partial
from itertools import takewhile
from statistics import median

import polysolve as ps
from benchmarks.interlocking import caged, six_piece_burr
from polysolve.base.deadline import Deadline
from polysolve.benchmark.compare import hardware
from polysolve.benchmark.race import race_calls
from polysolve.disassembly.shortest import comes_apart
from polysolve.options import OPTIONS
from polysolve.results.benchmark import digits, markdown

ROUNDS, PATIENCE = 3, 5
WORK = {
    "six-piece burrs from 12 sticks": six_piece_burr(12, 8),
    "six-piece burrs from 20 sticks": six_piece_burr(20, 8),
    "six-piece burrs from 40 tight sticks": six_piece_burr(40, 7),
    "Soma cube through a 2x2 window": caged("soma", (3, 3, 3), 2),
    "pentominoes through a 2x2 window": caged("pentominoes", (3, 4, 5), 2),
    "pentominoes in 3x4x5": ps.Puzzle("pentominoes", "3x4x5"),
}


def afresh(puzzle: ps.Puzzle, assemblies: int, buildable: int) -> float:
    """Return the share of the assemblies that were tried."""
    patience = Deadline(PATIENCE)
    listed = takewhile(lambda _: not patience.passed, ps.solutions(puzzle, threads=1))
    verdicts = [comes_apart(solution, OPTIONS["memory"].default) for solution in listed]
    if len(verdicts) == assemblies and sum(verdicts) != buildable:
        raise ps.WrongAnswer("the two counts differ")
    return len(verdicts) / assemblies


def row(name: str) -> list[str]:
    puzzle = WORK[name]
    assemblies, buildable = ps.count(puzzle), ps.count(puzzle, buildable=True)
    hardest = ps.solve(puzzle, hardest=True)
    calls = {
        "count": partial(ps.count, puzzle, buildable=True, threads=1),
        "afresh": partial(afresh, puzzle, assemblies, buildable),
    }
    quick, slow = race_calls(calls, ROUNDS).values()
    scaled_up = median(run.seconds / run.reply.answer for run in slow.counted)
    return [
        name,
        f"{assemblies:,}",
        f"{buildable:,}",
        str(hardest.disassembly.level[0]) if hardest else "",
        digits(quick.seconds),
        f"{digits(scaled_up / quick.seconds)}×",
    ]


def main() -> None:
    heads = ["puzzle", "assemblies", "buildable", "highest level", "seconds", "lead over afresh"]
    print(markdown(heads, map(row, WORK)), hardware())


if __name__ == "__main__":
    main()
