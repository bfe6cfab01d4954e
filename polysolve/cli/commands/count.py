"""polysolve count"""

from typing import Annotated

import typer

from polysolve.base.errors import InputError
from polysolve.base.values import long_numbers
from polysolve.cli import batches, counts, options, positions
from polysolve.cli.notes import note_congruent_pieces
from polysolve.inputs import Amendment, open_subject
from polysolve.model.puzzle import Puzzle
from polysolve.options import DEFAULT_MEMORY, read_convention, read_limit, read_settings
from polysolve.parallel.settings import BatchSettings


def run(
    puzzle: options.PuzzleArgument,
    pieces: options.Pieces = None,
    problem: options.ProblemNumber = None,
    open_cells: options.Open = None,
    moving: options.Moving = None,
    at: options.At = None,
    raw: options.Raw = False,
    rotations_only: options.RotationsOnly = False,
    buildable: options.OnlyBuildable = False,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Stop once N are found.")] = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Sample the search tree instead of searching it.")
    ] = False,
    by_position: Annotated[
        bool, typer.Option("--by-position", help="Count, raw, for each position of the promise.")
    ] = False,
    memory: options.Memory = DEFAULT_MEMORY,
    engine: options.Counter = "auto",
    threads: options.Threads = None,
    seed: options.Seed = 0,
    time_limit: options.TimeLimit = None,
    checkpoint: batches.Checkpoint = None,
    scheduler: batches.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Count the assemblies: the ways to fit the pieces, whether or not they come apart."""
    settings = read_settings(
        engine,
        threads,
        seed,
        time_limit,
        memory=memory,
        buildable=buildable,
        only_counts=not by_position,
    )
    convention, limit = read_convention(raw, rotations_only), read_limit(limit)
    if limit is not None and (estimate or by_position):
        raise InputError("--limit goes with neither --estimate nor --by-position")
    if buildable and (estimate or by_position):
        raise InputError("--buildable goes with neither --estimate nor --by-position")
    batch = BatchSettings(checkpoint, scheduler)
    if batch != BatchSettings() and (estimate or by_position):
        raise InputError(
            "--checkpoint and --scheduler go with neither --estimate nor --by-position"
        )
    if rotations_only and by_position:
        raise InputError("counts by position are raw, so --rotations-only does not apply")
    subject = open_subject(puzzle, pieces, problem, Amendment(open_cells, moving, at))
    if isinstance(subject, Puzzle):
        note_congruent_pieces(subject)
    question = counts.Question(subject, "raw" if by_position else convention, settings)
    with long_numbers():
        if by_position:
            reply = positions.by_position(question, estimate, json)
        elif estimate:
            reply = counts.estimated(question)
        else:
            reply = counts.exact(question, limit, batch)
        raise typer.Exit(reply.show(json))
