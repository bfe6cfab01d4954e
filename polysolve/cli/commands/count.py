"""polysolve count"""

from typing import Any

import click

from polysolve.api import count_details
from polysolve.base.values import long_numbers
from polysolve.cli import options
from polysolve.cli.counts import print_count
from polysolve.cli.exits import Exit
from polysolve.cli.output import print_result, say
from polysolve.cli.progress import progress_bar


@click.command()
@click.argument("puzzle")
@click.option("--estimate", is_flag=True, help="Sample the search tree instead of searching it.")
@click.option("--by-position", is_flag=True, help="Count, raw, for each position of the promise.")
@options.json
@options.flags_of(count_details)
def run(puzzle: str, estimate: bool, by_position: bool, json: bool, **keywords: Any) -> Exit:
    """Count the assemblies: the ways to fit the pieces, whether or not they come apart.

    PUZZLE is a file, a built-in puzzle or shape, or a box like 3x4x5.
    """
    with progress_bar() as bar:
        count = count_details(
            puzzle, estimate=estimate, by_position=by_position, progress=bar, **keywords
        )
    if json:
        print_result(count)
    elif by_position and count.by_position is None:
        say(f"Unknown: {count.obstacle}{'' if estimate else '; try --estimate'}.")
    else:
        with long_numbers():
            print_count(count)
    return Exit.YES if count.complete or count.estimate else Exit.UNKNOWN
