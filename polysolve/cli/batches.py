"""The arguments of commands that run batches, and the sources that they name."""

from pathlib import Path
from typing import Annotated

from typer import Option

from polysolve.base.errors import InputError
from polysolve.base.uses import reserve
from polysolve.batch.sources import Sources
from polysolve.inputs import Amendment, open_pieces, open_puzzle, share_problem

Checkpoint = Annotated[
    Path | None, Option(metavar="FILE", help="Keep finished work here, and go on from it.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Spread the work over this Dask cluster.")
]
Processes = Annotated[
    bool, Option("--processes", help="Use processes for threads: faster on many cores.")
]


def open_sources(
    arguments: list[str],
    pieces: str | None,
    problem: int | None,
    amendment: Amendment,
    checkpoint: Path | None,
) -> Sources:
    """Read the pieces now and the puzzles lazily. Refuse at once to write over any of them."""
    if checkpoint:
        reserve(checkpoint, "checkpoint")
    problem, of_pieces = share_problem(arguments, pieces, problem)
    piece_set = open_pieces(pieces, of_pieces)
    passed_over = Path(pieces) if pieces and _has_no_target(pieces) else None
    sources = Sources(arguments, piece_set, problem, passed_over, amendment)
    sources.note_inputs()
    return sources


def _has_no_target(argument: str) -> bool:
    try:
        open_puzzle(argument, None, 1)
    except InputError:
        return True
    return False
