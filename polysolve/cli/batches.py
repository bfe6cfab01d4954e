"""The arguments of commands that run batches, and the sources that they name."""

import os
from pathlib import Path
from typing import Annotated

from typer import Option

from polysolve.batch.sources import Sources
from polysolve.errors import InputError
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
    *written: Path | None,
) -> Sources:
    """Read the pieces now and the puzzles lazily. The files to be `written` are no puzzles."""
    ours = tuple(path for path in written if path is not None)
    check_apart([*arguments, pieces or ""], ours)
    problem, of_pieces = share_problem(arguments, pieces, problem)
    piece_set = open_pieces(pieces, of_pieces)
    passed_over = (*ours, Path(pieces)) if pieces and _has_no_target(pieces) else ours
    return Sources(arguments, piece_set, problem, passed_over, amendment)


def check_apart(read: list[str], written: tuple[Path, ...]) -> None:
    taken = {os.path.realpath(name) for name in read if os.path.exists(name)}  # noqa: PTH110
    for path in written:
        if (real := os.path.realpath(path)) in taken:
            raise InputError(f"{path}: this file has another use in the command; name another")
        taken.add(real)


def _has_no_target(argument: str) -> bool:
    try:
        open_puzzle(argument, None, 1)
    except InputError:
        return True
    return False
