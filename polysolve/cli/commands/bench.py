"""polysolve bench"""

from pathlib import Path
from typing import Any

import click

from polysolve.api import bench, check_destination, save
from polysolve.cli import options
from polysolve.cli.exits import Exit, with_flags
from polysolve.cli.output import print_result
from polysolve.cli.progress import progress_bar
from polysolve.results.benchmark import ANSWERED, DEFAULT_ROUNDS, Benchmark


@click.command()
@click.argument("puzzles", nargs=-1, metavar="[PUZZLE]...")
@click.option(
    "--job",
    metavar="count|solve|verify",
    help="What to time.",
    show_default="count, or all of the suite",
)
@click.option(
    "--solvers",
    metavar="NAMES",
    help="Such as auto,dlx,xcover.",
    show_default="every engine and installed peer",
)
@click.option("--rounds", default=DEFAULT_ROUNDS, metavar="N", help="Runs of each.")
@options.output("Save a chart (.svg), .json, .csv or .md.")
@options.json
@options.flags_of(bench)
def run(
    puzzles: tuple[str, ...],
    job: str | None,
    solvers: str | None,
    rounds: int,
    output: Path | None,
    json: bool,
    **keywords: Any,
) -> Exit:
    """Time our engines and other solvers side by side.

    With no PUZZLE, the standard suite runs.

    The time limit is for each run. Beside a peer, our engines have one thread by default.
    """
    if output:
        check_destination(Benchmark, output)
    names = None if solvers is None else solvers.replace(",", " ").split()
    with progress_bar() as bar:
        benchmark = bench(puzzles or None, names, job=job, rounds=rounds, progress=bar, **keywords)
    if json:
        print_result(benchmark)
    else:
        print(with_flags(str(benchmark)))
    if output:
        save(benchmark, output)
    if any(each.status == "wrong" for each in benchmark):
        return Exit.NO
    asked = {(each.puzzle, each.job) for each in benchmark}
    answered = {(each.puzzle, each.job) for each in benchmark if each.status in ANSWERED}
    return Exit.YES if answered == asked else Exit.UNKNOWN
