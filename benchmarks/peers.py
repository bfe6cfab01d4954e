"""Count and solve beside xcover, miniexact and CP-SAT; write a table and a chart.

Needs the `bench` extra, and takes about twenty minutes. Every timing has a fresh process and one
thread. Ours includes placements, symmetry and planning. A peer gets the very matrices that we
search, pruned and with their symmetry broken, and its time excludes building them.
"""

import argparse
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import polysolve as ps
from benchmarks import ours, puzzles, rivals
from benchmarks.harness import (
    AVX2,
    Measured,
    command_seconds,
    digits,
    fresh,
    hardware,
    median,
    table,
)
from polysolve.cover.reduction import remainder
from polysolve.solving.count.terms import Terms
from polysolve.solving.settings import Settings

PEERS = {"xcover": rivals.xcover_count, "miniexact": rivals.miniexact_count}
FIRST_SOLUTIONS = {
    "35 hexominoes": "hexominoes",
    "Conway's cube": "conway",
    "25 Y pentacubes": "y-cube",
    "25 of 29 pentacubes": puzzles.pentacubes_in_a_cube(),
    "cage of 1,728 cells": puzzles.cage(),
}
SEEDS = 5
Race = dict[str, Measured]


def race(puzzle: ps.Puzzle, distinct: int) -> Race:
    """Time everyone on one count. Our quick runs go between the others', to share their noise."""
    terms = Terms(puzzle, "distinct", Settings())
    plan = terms.plan(0)
    plan.refine()
    parts = plan.parts()
    rests = [remainder(plan.matrix, alive=part.alive).matrix for part in parts]
    matrices = [(rivals.as_lists(rest.starts, rest.items), rest.item_count) for rest in rests]
    results, native, narrow = {}, [], []
    for name in (*PEERS, "dlx"):
        native += [fresh(ours.call, "count", puzzle, {}) for _ in range(2 if name in PEERS else 1)]
        narrow.append(fresh(ours.call, "count", puzzle, {}, environment=AVX2))
        if name == "dlx":
            results[name] = fresh(ours.call, "count", puzzle, {"engine": "dlx"})
            continue
        run = fresh(PEERS[name], matrices)
        raw = sum(part.weight * found for part, found in zip(parts, run.answer, strict=True))
        # These puzzles have no symmetric solutions, so every orbit is whole.
        results[name] = run._replace(answer=raw / terms.divisor)
    results |= {"polysolve": median(native), "avx2": median(narrow)}
    results["command"] = results["polysolve"]._replace(seconds=whole_command(puzzle))
    if wrong := {name: run.answer for name, run in results.items() if run.answer != distinct}:
        raise SystemExit(f"{wrong} differ from the published {distinct}")
    return results


def whole_command(puzzle: ps.Puzzle) -> float:
    with TemporaryDirectory() as folder:
        ps.save(puzzle, path := Path(folder, "puzzle.toml"))
        return sorted(command_seconds("count", str(path), "--threads", "1") for _ in range(3))[1]


def lead(results: Race, ours_name: str) -> float:
    return min(results[peer].seconds for peer in PEERS) / results[ours_name].seconds


def ratios(results: Race) -> list[float]:
    links = results["xcover"].seconds / results["dlx"].seconds
    return [lead(results, "polysolve"), lead(results, "avx2"), links]


def counting_table(races: dict[str, Race]) -> str:
    timed = ["polysolve", "command", "avx2", "dlx", *PEERS]
    rows = [
        [
            name,
            *(digits(results[each].seconds) for each in timed),
            *(f"{digits(ratio)}×" for ratio in ratios(results)),
            " / ".join(f"{results[each].megabytes:.0f}" for each in ("polysolve", *PEERS)),
        ]
        for name, results in races.items()
    ]
    means = map(geometric_mean, zip(*map(ratios, races.values()), strict=True))
    rows.append(["geometric mean", *[""] * len(timed), *(f"**{digits(m)}×**" for m in means), ""])
    heads = ["puzzle", "polysolve, s", "whole command, s", "AVX2 only, s", "our DLX, s"]
    heads += [
        "xcover, s",
        "miniexact, s",
        "lead",
        "lead, AVX2",
        "DLX over xcover",
        "peak MB: ours / xcover / miniexact",
    ]
    return table(heads, rows)


def first_solution_row(name: str, time_limit: float) -> list[str]:
    given = FIRST_SOLUTIONS[name]
    runs = [fresh(ours.call, "decide", given, {"seed": seed}) for seed in range(SEEDS)]
    cover = ps.solve(given).puzzle.exact_cover()
    peer = fresh(rivals.cpsat_first, rivals.as_lists(*cover.to_sparse()), cover.bounds, time_limit)
    if {run.answer for run in runs} != {"solvable"} or peer.answer is False:
        raise SystemExit(f"the answers for {name} differ")
    over, middle = "" if peer.answer else "over ", median(runs)
    return [
        name,
        digits(middle.seconds),
        digits(max(run.seconds for run in runs)),
        over + digits(peer.seconds),
        f"{over}{digits(peer.seconds / middle.seconds)}×",
        f"{middle.megabytes:.0f} / {peer.megabytes:.0f}",
    ]


def draw_chart(races: dict[str, Race], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4.6), layout="constrained")
    axes = figure.subplots()
    series = [
        ("polysolve", "this processor", "#0072B2", -0.2),
        ("avx2", "AVX2 only", "#E69F00", 0.2),
    ]
    for name, label, colour, shift in series:
        leads = [lead(results, name) for results in races.values()]
        bars = axes.barh(
            [row + shift for row in range(len(races))], leads, 0.38, color=colour, label=label
        )
        axes.bar_label(bars, fmt="%.0f×", padding=3)
    axes.set_yticks(range(len(races)), list(races))
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set(
        title="Counting on one thread: times faster than the faster of xcover and miniexact",
        xlabel=hardware(),
    )
    axes.legend(frameon=False)
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="run the puzzles whose names contain this")
    parser.add_argument("--time-limit", type=float, default=15, help="seconds for CP-SAT")
    parser.add_argument("--output", type=Path, default=Path("build"), help="a folder")
    arguments = parser.parse_args()
    races, untuned = (
        {name: race(*case) for name, case in cases.items() if arguments.only in name}
        for cases in (puzzles.COUNTS, puzzles.UNTUNED)
    )
    firsts = [
        first_solution_row(name, arguments.time_limit)
        for name in FIRST_SOLUTIONS
        if arguments.only in name
    ]
    heads = ["first solution", "polysolve, median s", "slowest s", "CP-SAT, s", "lead", "peak MB"]
    tables = [
        *map(counting_table, filter(None, (races, untuned))),
        table(heads, firsts),
        hardware(),
    ]
    arguments.output.mkdir(parents=True, exist_ok=True)
    (arguments.output / "peers.md").write_text("\n".join(tables) + "\n", encoding="utf-8")
    if races:
        draw_chart(races, arguments.output / "peers.svg")
    print(*tables, sep="\n")


if __name__ == "__main__":
    main()
