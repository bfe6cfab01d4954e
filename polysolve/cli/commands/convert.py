"""polysolve convert"""

from typing import Any

import click

from polysolve.api import check_destination, convert
from polysolve.cli import options
from polysolve.cli.output import print_json, say
from polysolve.model.puzzle import Puzzle
from polysolve.results.saved import RESULT_VERSION


@click.command()
@click.argument("source", metavar="IN")
@click.argument("output", metavar="OUT")
@options.json
@options.flags_of(convert)
def run(source: str, output: str, json: bool, **keywords: Any) -> None:
    """Write a puzzle in another format. What that format cannot hold is an error.

    IN is a file, a built-in puzzle or shape, or a box. OUT is a .toml, .json, .txt, .dlx, .scad,
    .xmpuzzle or .xml file.
    """
    convert(source, output, **keywords)
    if json:
        ending = check_destination(Puzzle, output)
        print_json({"version": RESULT_VERSION, "output": output, "format": ending[1:]})
    else:
        say(f"wrote {output}")
