"""polysolve count"""

from typing import Annotated

import typer

from polysolve.batch.staffing import Staffing
from polysolve.cli import batches, counts, options
from polysolve.cli.inputs import open_problem
from polysolve.cli.notes import note_congruent_pieces
from polysolve.cli.output import long_numbers
from polysolve.errors import InputError
from polysolve.puzzle.model import Puzzle
from polysolve.solving.api import check_convention
from polysolve.solving.settings import DEFAULT_MEMORY, read_settings


def run(
    puzzle: options.PuzzleArgument,
    pieces: options.Pieces = None,
    problem: options.Problem = None,
    raw: options.Raw = False,
    rotations_only: options.RotationsOnly = False,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Stop once N are found.")] = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Sample the search tree instead of searching it.")
    ] = False,
    by_position: Annotated[
        bool, typer.Option("--by-position", help="Count, raw, for each place of the single cube.")
    ] = False,
    memory: Annotated[
        int, typer.Option(metavar="MB", help="The most memory for remembered counts.")
    ] = DEFAULT_MEMORY,
    engine: options.Engine = "auto",
    threads: options.Threads = None,
    seed: options.Seed = 0,
    time_limit: options.TimeLimit = None,
    checkpoint: batches.Checkpoint = None,
    scheduler: batches.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Count the solutions; what BurrTools calls assemblies."""
    settings = read_settings(engine, threads, seed, time_limit, memory=memory)
    check_convention(raw, rotations_only, limit)
    if limit is not None and (estimate or by_position):
        raise InputError("--limit goes with neither --estimate nor --by-position")
    staffing = Staffing(checkpoint, scheduler)
    if staffing != Staffing() and (estimate or by_position):
        raise InputError(
            "--checkpoint and --scheduler go with neither --estimate nor --by-position"
        )
    if rotations_only and by_position:
        raise InputError("counts by position are raw, so --rotations-only does not apply")
    source = open_problem(puzzle, pieces, problem)
    if isinstance(source, Puzzle):
        note_congruent_pieces(source)
    question = counts.Question(source, settings, raw or by_position, rotations_only)
    with long_numbers():
        if by_position:
            answer = counts.by_position(question, estimate)
        elif estimate:
            answer = counts.estimated(question)
        else:
            answer = counts.exact(question, limit, staffing)
        raise typer.Exit(answer.show(json))
