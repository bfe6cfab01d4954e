"""polysolve verify"""

from pathlib import Path
from typing import Annotated

import typer

from polysolve.cli import options
from polysolve.cli.inputs import open_puzzle
from polysolve.cli.output import EXIT_OF_STATUS, Exit, print_json
from polysolve.cli.reports import print_report, print_summary
from polysolve.errors import located
from polysolve.formats.disk import write_atomically
from polysolve.formats.native import json_text
from polysolve.formats.results import reports_document
from polysolve.puzzle import catalogue
from polysolve.puzzle.answers import Report
from polysolve.saving import check_destination, save
from polysolve.solving.settings import read_settings


def run(
    puzzles: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PUZZLE]...", help="What to verify.", show_default="every built-in shape"
        ),
    ] = None,
    pieces: options.Pieces = None,
    problem: options.Problem = None,
    confirm: Annotated[
        bool, typer.Option("--confirm", help="Have CP-SAT decide every position again.")
    ] = False,
    show_solutions: Annotated[
        bool, typer.Option("--solutions", help="Print the solution of every position.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Save it: .html, .svg, .json."),
    ] = None,
    engine: options.Engine = "auto",
    threads: options.Threads = None,
    seed: options.Seed = 0,
    time_limit: options.TimeLimit = None,
    budget: options.Budget = None,
    json: options.Json = False,
) -> None:
    """Prove or refute that a shape can be built wherever the single cube is put."""
    settings = read_settings(engine, threads, seed, time_limit, budget)
    as_json = output is not None and output.suffix.lower() == ".json"
    if output and not as_json:
        check_destination(Report, output)
    opened = {
        name: open_puzzle(name, pieces, problem) for name in puzzles or catalogue.section("shapes")
    }
    from polysolve.solving.verifying import verify_puzzle

    reports = []
    for name, puzzle in opened.items():
        with located(name):
            reports.append(verify_puzzle(puzzle, settings, confirm))
        if not json:
            print_report(reports[-1], alone=len(opened) == 1, all_solutions=show_solutions)
    if json:
        print_json(reports_document(reports))
    elif len(reports) > 1:
        print_summary(reports)
    if output and as_json:
        write_atomically(output, json_text(reports_document(reports)))
    elif output:
        save(reports, output)
    statuses = {EXIT_OF_STATUS[report.status] for report in reports}
    raise typer.Exit(Exit.NO if Exit.NO in statuses else max(statuses))
