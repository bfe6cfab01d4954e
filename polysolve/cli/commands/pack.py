"""polysolve pack"""

from pathlib import Path
from typing import Annotated, Any

import typer

from polysolve.api import check_destination, pack, save
from polysolve.base.deadline import clock
from polysolve.cli import options
from polysolve.cli.exits import Exit
from polysolve.cli.output import console, say
from polysolve.cli.progress import Latest, progress_bar
from polysolve.render.look import BOTH, read_look
from polysolve.render.terminal import solution_text
from polysolve.results.answers import Solution
from polysolve.results.schema import to_json


@options.flags_of(pack)
def run(
    puzzle: options.PuzzleArgument,
    most: Annotated[
        str, typer.Option(metavar="cubes|pieces", help="What to fit the most of.")
    ] = "cubes",
    output: Annotated[Path | None, options.output("Save it: .svg, .html, .stl, ...")] = None,
    view: options.View = BOTH,
    title: options.Title = None,
    json: options.Json = False,
    **keywords: Any,
) -> None:
    """Fit as much as can be, where not everything fits. Ctrl-C shows the best so far."""
    read_look(view, title)
    if output:
        check_destination(Solution, output)
    began = clock.now()
    with progress_bar() as bar:
        latest = Latest(bar)
        try:
            best = pack(puzzle, most=most, progress=latest, **keywords)
            status = Exit.YES if best.optimal else Exit.UNKNOWN
        except KeyboardInterrupt:
            best, status = latest.so_far, Exit.INTERRUPTED
    if best and json:
        print(to_json(best, seconds=clock.now() - began))
    elif best:
        console().print(solution_text(best.solution, console().width))
        say(f"{best.summary}.")
    if best and output:
        save(best, output, view=view, title=title)
    raise typer.Exit(status)
