"""polysolve pack"""

from pathlib import Path
from typing import Annotated

import typer

from polysolve.api import run_pack, save
from polysolve.base.deadline import clock
from polysolve.cli import options
from polysolve.cli.exits import Exit
from polysolve.cli.output import console, print_json, say
from polysolve.cli.progress import progress_bar
from polysolve.formats.files import check_destination
from polysolve.inputs import Amendment, open_puzzle
from polysolve.options import read_settings
from polysolve.render.look import BOTH, read_look
from polysolve.render.terminal import solution_text
from polysolve.results.answers import Solution
from polysolve.results.documents import packing_document
from polysolve.results.packing import Packing


def run(
    puzzle: options.PuzzleArgument,
    most: Annotated[
        str, typer.Option(metavar="cubes|pieces", help="What to fit the most of.")
    ] = "cubes",
    pieces: options.Pieces = None,
    problem: options.ProblemNumber = None,
    open_cells: options.Open = None,
    moving: options.Moving = None,
    at: options.At = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Save it: .svg, .html, .stl, ..."),
    ] = None,
    view: options.View = BOTH,
    title: options.Title = None,
    threads: options.Threads = None,
    seed: options.Seed = 0,
    time_limit: options.TimeLimit = None,
    json: options.Json = False,
) -> None:
    """Fit as much as can be, where not everything fits. Ctrl-C shows the best so far."""
    settings = read_settings(threads=threads, seed=seed, time_limit=time_limit)
    opened = open_puzzle(puzzle, pieces, problem, Amendment(open_cells, moving))
    look = read_look(view, title)
    if output:
        check_destination(Solution, output)
    began, best = clock.now(), None

    def watch(packing: Packing) -> None:
        nonlocal best
        update((best := packing).summary, None)

    try:
        with progress_bar() as update:
            best = run_pack(opened, at, most, settings, watch)
        status = Exit.YES if best.optimal else Exit.UNKNOWN
    except KeyboardInterrupt:
        status = Exit.INTERRUPTED
    if best and json:
        print_json(packing_document(best) | {"seconds": round(clock.now() - began, 6)})
    elif best:
        console().print(solution_text(best.solution, console().width))
        say(f"{best.summary}.")
    if best and output:
        save(best, output, **look._asdict())
    raise typer.Exit(status)
