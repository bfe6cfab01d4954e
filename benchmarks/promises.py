"""A whole promise at once, beside its positions one by one; and a batch on one thread and two.

    python -m benchmarks.promises [PUZZLE ...]

Each time is the median of some interleaved runs. "One by one" is scaled up from a sample.
"""

import argparse
import random
from collections.abc import Callable
from functools import partial

import polysolve as ps
from polysolve.benchmark.compare import hardware
from polysolve.benchmark.race import race_calls
from polysolve.results.benchmark import digits, markdown

SAMPLE = 40  # positions


def compared(first: Callable[[], object], second: Callable[[], object], pairs: int) -> list[float]:
    """Return the seconds of both, and the second's over the first's."""
    one, other = (runs.seconds for runs in race_calls({"1": first, "2": second}, pairs).values())
    return [one, other, other / one]


def promise_rows(name: str, pairs: int) -> list[list[str]]:
    report, rows = ps.verify(name), []
    puzzle, total = report.puzzle, len(report.positions)
    numbers = random.Random(0).choices(range(total), k=SAMPLE)
    sample = [report.positions[number].cells for number in numbers]
    for job, whole, single in (
        ("verify", ps.verify, ps.decide),
        ("count by position", ps.count_by_position, partial(ps.count, raw=True)),
    ):
        at_once, some, ratio = compared(
            lambda whole=whole: bool(whole(puzzle, threads=1)),
            lambda single=single: [bool(single(puzzle, at=cells, threads=1)) for cells in sample],
            pairs,
        )
        figures = map(digits, (at_once, some * total / SAMPLE, ratio * total / SAMPLE))
        rows.append([report.name, f"{total:,}", job, *figures])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", nargs="*", default=["calendar", "dice"])
    parser.add_argument("--pairs", type=int, default=3)
    given = parser.parse_args()
    rows = [row for name in given.puzzles for row in promise_rows(name, given.pairs)]
    print(markdown(["puzzle", "positions", "job", "at once, s", "one by one, s", "ratio"], rows))
    print(hardware())


if __name__ == "__main__":
    main()
