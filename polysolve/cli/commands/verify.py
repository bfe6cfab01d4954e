"""polysolve verify"""

from typing import Annotated

import typer

from polysolve import verify
from polysolve.cli import options
from polysolve.cli.inputs import open_puzzle
from polysolve.cli.output import Exit, console, print_json
from polysolve.formats.results import reports_document
from polysolve.puzzle import catalogue
from polysolve.render.terminal import status_map


def run(
    puzzles: Annotated[list[str] | None, typer.Argument(metavar="[PUZZLE]...")] = None,
    pieces: options.Pieces = None,
    problem: options.Problem = None,
    json: options.Json = False,
) -> None:
    """Prove or refute that a shape can be built wherever the single cube is put."""
    names = puzzles or catalogue.section("shapes")
    reports = [verify(open_puzzle(name, pieces, problem)) for name in names]
    if json:
        print_json(reports_document(reports))
    else:
        for report in reports:
            console().print(repr(report), status_map(report, console().width), sep="\n")
    raise typer.Exit(Exit.YES if all(report.ok for report in reports) else Exit.NO)
