"""polysolve pack"""

from pathlib import Path
from typing import Any

import click

from polysolve.api import check_destination, pack, save
from polysolve.base.deadline import clock
from polysolve.cli import options
from polysolve.cli.exits import Exit
from polysolve.cli.output import console, print_result, say
from polysolve.cli.progress import Latest, progress_bar
from polysolve.render.look import read_look
from polysolve.render.terminal import solution_text
from polysolve.results.answers import Solution


@click.command()
@click.argument("puzzle")
@click.option("--most", default="cubes", metavar="cubes|pieces", help="What to fit the most of.")
@options.output("Save it: .svg, .html, .stl, ...")
@options.view
@options.title
@options.json
@options.flags_of(pack)
def run(
    puzzle: str,
    most: str,
    output: Path | None,
    view: str,
    title: str | None,
    json: bool,
    **keywords: Any,
) -> Exit:
    """Fit as much as can be, where not everything fits. Ctrl-C shows the best so far.

    PUZZLE is a file, a built-in puzzle or shape, or a box like 3x4x5.
    """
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
        print_result(best, seconds=clock.now() - began)
    elif best:
        console().print(solution_text(best.solution, console().width))
        say(f"{best.summary}.")
    if best and output:
        save(best, output, view=view, title=title)
    return status
