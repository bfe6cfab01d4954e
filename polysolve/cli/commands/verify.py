"""polysolve verify"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from polysolve.api import run_verify
from polysolve.base.errors import InputError
from polysolve.cli import batches, options
from polysolve.cli.verdicts import Presenter
from polysolve.inputs import Amendment
from polysolve.model import catalogue
from polysolve.options import DEFAULT_MEMORY, read_settings
from polysolve.parallel.settings import BatchSettings
from polysolve.render.look import BOTH, read_look
from polysolve.results import streams


def run(
    puzzles: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PUZZLE",
            help="Puzzles, folders, globs, or JSON Lines (- for standard input).",
            show_default="every built-in shape",
        ),
    ] = None,
    pieces: options.Pieces = None,
    problem: options.ProblemNumber = None,
    open_cells: options.Open = None,
    moving: options.Moving = None,
    at: options.At = None,
    confirm: Annotated[
        bool, typer.Option("--confirm", help="Have CP-SAT decide every position again.")
    ] = False,
    buildable: options.Buildable = None,
    certify: options.Certify = False,
    show_solutions: Annotated[
        bool, typer.Option("--solutions", help="Print the solution of every position.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Save it: .html, .svg, .json, .jsonl, .csv."
        ),
    ] = None,
    view: options.View = BOTH,
    title: options.Title = None,
    engine: options.Engine = "auto",
    threads: options.Threads = None,
    seed: options.Seed = 0,
    time_limit: options.TimeLimit = None,
    budget: options.Budget = None,
    memory: options.Memory = DEFAULT_MEMORY,
    checkpoint: batches.Checkpoint = None,
    scheduler: batches.Scheduler = None,
    processes: batches.Processes = False,
    json: options.Json = False,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Print a line of JSON a shape.")] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print a row of CSV a shape.")] = False,
) -> None:
    """Prove or refute that a shape can be built wherever the single cube or the open cells are.

    The time limit is for each shape.
    """
    settings = read_settings(
        engine,
        threads,
        seed,
        time_limit,
        budget,
        memory,
        confirm=confirm,
        certify=certify,
        buildable=buildable,
    )
    batch = BatchSettings(checkpoint, scheduler, processes)
    flags = {streams.JSON: json, streams.JSON_LINES: jsonl, streams.CSV: csv}
    chosen = [framing for framing, is_set in flags.items() if is_set]
    if len(chosen) > 1:
        raise InputError("print one of --json, --jsonl and --csv; -o FILE can save another")
    presenter = Presenter(
        chosen[0] if chosen else None, output, read_look(view, title), show_solutions, settings
    )
    arguments = puzzles or list(catalogue.section("shapes"))
    amendment = Amendment(open_cells, moving, at)
    sources = batches.open_sources(arguments, pieces, problem, amendment, checkpoint)
    with closing(run_verify(presenter.entries(sources), settings, batch)) as results:
        raise typer.Exit(presenter.present(results))
