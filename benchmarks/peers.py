"""Count and solve beside xcover, miniexact, pyxcc and CP-SAT; write tables, a chart and JSON.

Needs the `bench` extra, and takes about half an hour.
"""

import argparse
from itertools import groupby
from pathlib import Path
from statistics import geometric_mean

import polysolve as ps
from benchmarks import puzzles
from polysolve.benchmark.peers import PEERS
from polysolve.results.benchmark import digits, markdown

FIRST_SOLUTIONS = {
    "35 hexominoes": "hexominoes",
    "Conway's cube": "conway",
    "25 Y pentacubes": "y-cube",
    "25 of 29 pentacubes": puzzles.pentacubes_in_a_cube(),
    "cage of 1,728 cells": puzzles.cage(),
}


def by_puzzle(benchmark: ps.Benchmark) -> dict:
    if not benchmark.ok:
        raise SystemExit(f"a solver failed:\n{benchmark}")
    groups = groupby(benchmark, lambda timing: timing.puzzle)
    return {name: {each.solver: each for each in timings} for name, timings in groups}


def counting_table(benchmark: ps.Benchmark, cases: dict) -> str:
    rows, leads = [], []
    for name, timings in by_puzzle(benchmark).items():
        if (found := timings["auto"].answer) != cases[name][1]:
            raise SystemExit(f"{name}: {found} is not the published count")
        leads.append(min(timings[peer].seconds for peer in PEERS) / timings["auto"].seconds)
        seconds = (digits(each.seconds) for each in timings.values())
        peaks = " / ".join(f"{timings[each].megabytes:.0f}" for each in ("auto", *PEERS))
        rows.append([name, *seconds, f"{digits(leads[-1])}×", peaks])
    rows.append(
        ["geometric mean", "", "", *[""] * len(PEERS), f"{digits(geometric_mean(leads))}×", ""]
    )
    heads = ["puzzle", *(f"{each}, s" for each in ("polysolve", "our DLX", *PEERS)), "lead"]
    return markdown([*heads, "peak MB: ours / " + " / ".join(PEERS)], rows)


def first_solutions_table(benchmark: ps.Benchmark) -> str:
    def words(timing) -> str:
        over = "over " * (timing.status == "timeout")
        return timing.status if timing.status == "unsuited" else over + digits(timing.seconds)

    rows = [[name, *map(words, each.values())] for name, each in by_puzzle(benchmark).items()]
    return markdown(["first solution, s", "polysolve", "CP-SAT", *PEERS], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="run the puzzles whose names contain this")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--time-limit", type=float, default=15, help="seconds for a solution")
    parser.add_argument("--output", type=Path, default=Path("build"), help="a folder")
    given = parser.parse_args()
    given.output.mkdir(parents=True, exist_ok=True)
    if chosen := {name: case[0] for name, case in puzzles.COUNTS.items() if given.only in name}:
        counts = ps.bench(chosen, ["auto", "dlx", *PEERS], rounds=given.rounds, time_limit=None)
        ps.save(counts, given.output / "peers.svg", title="Counting every solution")
        ps.save(counts, given.output / "peers.json")
        table = counting_table(counts, puzzles.COUNTS)
        print(table, counts.conditions, sep="", end="\n\n", flush=True)
    if chosen := {name: each for name, each in FIRST_SOLUTIONS.items() if given.only in name}:
        solvers = ["auto", "cpsat", *PEERS]
        print(
            first_solutions_table(
                ps.bench(chosen, solvers, job="solve", time_limit=given.time_limit)
            )
        )


if __name__ == "__main__":
    main()
