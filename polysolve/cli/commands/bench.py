"""polysolve bench"""

from pathlib import Path
from typing import Annotated

import typer

from polysolve.api import run_bench, save
from polysolve.cli import options
from polysolve.cli.exits import Exit, with_flags
from polysolve.cli.output import print_json
from polysolve.cli.progress import progress_bar
from polysolve.formats.files import check_destination
from polysolve.inputs import Amendment
from polysolve.options import read_convention
from polysolve.results.benchmark import ANSWERED, DEFAULT_LIMIT, DEFAULT_ROUNDS, Benchmark
from polysolve.results.documents import benchmark_document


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
    pieces: options.Pieces = None,
    problem: options.ProblemNumber = None,
    open_cells: options.Open = None,
    moving: options.Moving = None,
    at: options.At = None,
    raw: options.Raw = False,
    rotations_only: options.RotationsOnly = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Save a chart (.svg), .json, .csv or .md."
        ),
    ] = None,
    threads: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="For our engines.", show_default="all cores, or 1 beside a peer"
        ),
    ] = None,
    seed: options.Seed = 0,
    time_limit: options.TimeLimit = DEFAULT_LIMIT,
    json: options.Json = False,
) -> None:
    """Time our engines and other solvers side by side; the time limit is for each run."""
    if output:
        check_destination(Benchmark, output)
    names = None if solvers is None else solvers.replace(",", " ").split()
    opening = pieces, problem, Amendment(open_cells, moving, at)
    means = rounds, threads, seed, time_limit
    with progress_bar() as update:
        convention = read_convention(raw, rotations_only)
        benchmark = run_bench(puzzles or None, names, job, opening, convention, *means, update)
    if json:
        print_json(benchmark_document(benchmark))
    else:
        print(with_flags(str(benchmark)))
    if output:
        save(benchmark, output)
    if any(each.status == "wrong" for each in benchmark):
        raise typer.Exit(Exit.NO)
    unanswered = {each[:2] for each in benchmark} - {
        each[:2] for each in benchmark if each.status in ANSWERED
    }
    raise typer.Exit(Exit.UNKNOWN if unanswered else Exit.YES)
