"""polysolve count"""

from typing import Annotated, Any

import typer

from polysolve.api import count_details
from polysolve.base.values import long_numbers
from polysolve.cli import options
from polysolve.cli.counts import print_count
from polysolve.cli.exits import Exit
from polysolve.cli.output import say
from polysolve.cli.progress import progress_bar
from polysolve.results.schema import to_json


@options.flags_of(count_details)
def run(
    puzzle: options.PuzzleArgument,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Sample the search tree instead of searching it.")
    ] = False,
    by_position: Annotated[
        bool, typer.Option("--by-position", help="Count, raw, for each position of the promise.")
    ] = False,
    json: options.Json = False,
    **keywords: Any,
) -> None:
    """Count the assemblies: the ways to fit the pieces, whether or not they come apart."""
    with progress_bar() as bar:
        count = count_details(
            puzzle, estimate=estimate, by_position=by_position, progress=bar, **keywords
        )
    if json:
        print(to_json(count))
    elif by_position and count.obstacle:
        say(f"Unknown: {count.obstacle}{'' if estimate else '; try --estimate'}.")
    else:
        with long_numbers():
            print_count(count)
    raise typer.Exit(Exit.YES if count.complete or count.estimate else Exit.UNKNOWN)
