"""polysolve bench"""

from pathlib import Path
from typing import Annotated, Any

import typer

from polysolve.api import bench, check_destination, save
from polysolve.cli import options
from polysolve.cli.exits import Exit, with_flags
from polysolve.cli.progress import progress_bar
from polysolve.results.benchmark import ANSWERED, DEFAULT_ROUNDS, Benchmark
from polysolve.results.schema import to_json


@options.flags_of(bench)
def run(
    puzzles: Annotated[
        list[str] | None,
        typer.Argument(metavar="PUZZLE", help="Puzzles.", show_default="the standard suite"),
    ] = None,
    job: Annotated[
        str | None,
        typer.Option(
            metavar="count|solve|verify",
            help="What to time.",
            show_default="count, or all of the suite",
        ),
    ] = None,
    solvers: Annotated[
        str | None,
        typer.Option(
            metavar="NAMES",
            help="Such as auto,dlx,xcover.",
            show_default="every engine and installed peer",
        ),
    ] = None,
    rounds: Annotated[int, typer.Option(metavar="N", help="Runs of each.")] = DEFAULT_ROUNDS,
    output: Annotated[
        Path | None, options.output("Save a chart (.svg), .json, .csv or .md.")
    ] = None,
    json: options.Json = False,
    **keywords: Any,
) -> None:
    """Time our engines and other solvers side by side.

    The time limit is for each run. Beside a peer, our engines have one thread by default.
    """
    if output:
        check_destination(Benchmark, output)
    names = None if solvers is None else solvers.replace(",", " ").split()
    with progress_bar() as bar:
        benchmark = bench(puzzles or None, names, job=job, rounds=rounds, progress=bar, **keywords)
    print(to_json(benchmark) if json else with_flags(str(benchmark)))
    if output:
        save(benchmark, output)
    if any(each.status == "wrong" for each in benchmark):
        raise typer.Exit(Exit.NO)
    asked = {(each.puzzle, each.job) for each in benchmark}
    answered = {(each.puzzle, each.job) for each in benchmark if each.status in ANSWERED}
    raise typer.Exit(Exit.YES if answered == asked else Exit.UNKNOWN)
