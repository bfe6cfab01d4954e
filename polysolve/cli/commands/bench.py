"""polysolve bench"""

import typer
from rich.table import Table

from polysolve.api import run_bench
from polysolve.cli import options
from polysolve.cli.exits import Exit
from polysolve.cli.output import console, print_json
from polysolve.cli.progress import duration, progress_bar
from polysolve.cover.engines import ENGINES
from polysolve.inputs import Amendment, open_subject
from polysolve.solving.settings import read_convention, read_settings
from polysolve.values import long_numbers


def run(
    puzzle: options.PuzzleArgument,
    pieces: options.Pieces = None,
    problem: options.ProblemNumber = None,
    open_cells: options.Open = None,
    moving: options.Moving = None,
    at: options.At = None,
    raw: options.Raw = False,
    rotations_only: options.RotationsOnly = False,
    threads: options.Threads = None,
    seed: options.Seed = 0,
    time_limit: options.TimeLimit = 5,
    json: options.Json = False,
) -> None:
    """Time each of our engines at counting a puzzle; the time limit is for each."""
    settings = read_settings("auto", threads, seed, time_limit)
    convention = read_convention(raw, rotations_only)
    subject = open_subject(puzzle, pieces, problem, Amendment(open_cells, moving, at))
    timings = []
    with progress_bar() as update:
        for timing in run_bench(subject, convention, settings):
            timings.append(timing)
            update(f"timed {timing.engine}", len(timings) / (1 + len(ENGINES)))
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
