"""polysolve bench"""

import typer
from rich.table import Table

from polysolve.cli import options
from polysolve.cli.inputs import open_problem
from polysolve.cli.output import Exit, console, long_numbers, print_json
from polysolve.cli.progress import duration, progress_bar
from polysolve.solving.api import check_convention
from polysolve.solving.settings import read_settings


def run(
    puzzle: options.PuzzleArgument,
    pieces: options.Pieces = None,
    problem: options.Problem = None,
    raw: options.Raw = False,
    rotations_only: options.RotationsOnly = False,
    threads: options.Threads = None,
    seed: options.Seed = 0,
    time_limit: options.TimeLimit = 5,
    json: options.Json = False,
) -> None:
    """Time each of our engines at counting a puzzle; the time limit is for each."""
    settings = read_settings("auto", threads, seed, time_limit)
    check_convention(raw, rotations_only)
    source = open_problem(puzzle, pieces, problem)
    from polysolve.solving.comparing import KERNELS, compare_engines

    timings = []
    with progress_bar() as update:
        for timing in compare_engines(source, settings, raw, rotations_only):
            timings.append(timing)
            update(f"timed {timing.engine}", len(timings) / len(KERNELS))
    if json:
        print_json({"engines": [timing._asdict() for timing in timings]})
    else:
        table = Table("engine", "count", "time", "against the fastest", box=None, pad_edge=False)
        fastest = min((each.seconds for each in timings if each.complete), default=None)
        for engine, count, complete, seconds in timings:
            over = "" if complete else "over "
            ratio = f"{over}{seconds / fastest:,.1f}×" if fastest else ""
            with long_numbers():
                found = f"{'' if complete else 'at least '}{count:,}"
            table.add_row(engine, found, over + duration(seconds), ratio)
        console().print(table)
    raise typer.Exit(Exit.YES if any(timing.complete for timing in timings) else Exit.UNKNOWN)
