"""The planner against the best engine that a user could name, on raw counts and one thread."""

import argparse
from statistics import geometric_mean

import polysolve as ps
from benchmarks import counts
from polysolve.benchmark.compare import hardware
from polysolve.results.benchmark import digits, markdown

NAMED = ["sweep", "sliced", "bitset", "memo", "halves", "dlx"]
HALVES = {"fitted": counts.fitted, "set aside": counts.set_aside}


def compared(subject: ps.Puzzle | ps.ExactCover, rounds: int) -> tuple[float, str, float]:
    """Return the seconds of `auto`, and the best engine with its own. Hopeless ones are cut off."""
    options = {"raw": True, "threads": 1}
    ps.count(subject, **options)  # so that its kernels are loaded
    limit = 2 * ps.count_details(subject, **options).seconds + 0.2
    auto, *named = ps.bench(subject, ["auto", *NAMED], rounds=rounds, time_limit=limit, **options)
    best = min((each for each in named if each.status == "ok"), key=lambda each: each.seconds)
    return auto.seconds, best.solver, best.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=HALVES)
    parser.add_argument("--rounds", type=int, default=3)
    given, rows = parser.parse_args(), []
    for half in [given.only] if given.only else HALVES:
        ratios = []
        for name, subject in HALVES[half]().items():
            auto, engine, best = compared(subject, given.rounds)
            ratios.append(auto / best)
            rows.append([name, digits(auto), engine, digits(best), f"{ratios[-1]:.2f}"])
        rows.append([f"{half}: geometric mean", "", "", "", f"{geometric_mean(ratios):.2f}"])
    heads = ["count", "auto, s", "best engine", "its s", "ratio"]
    print(markdown(heads, rows), hardware(), sep="")


if __name__ == "__main__":
    main()
