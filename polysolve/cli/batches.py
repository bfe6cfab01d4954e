"""The arguments of commands that run batches, and the sources that they name."""

import os
from pathlib import Path
from typing import Annotated

from typer import Option

from polysolve.batch.sources import PieceSet, Source, Sources
from polysolve.cli.inputs import is_burrtools, is_file, open_puzzle
from polysolve.errors import InputError
from polysolve.formats.files import load_pieces
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.reading import read_pieces

Checkpoint = Annotated[
    Path | None, Option(metavar="FILE", help="Keep finished work here, and go on from it.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Spread the work over this Dask cluster.")
]
Processes = Annotated[
    bool, Option("--processes", help="Use processes for threads: faster for many quick shapes.")
]


def open_sources(
    arguments: list[str], pieces: str | None, problem: int | None, *written: Path | None
) -> Sources:
    """Read the pieces now and the puzzles lazily. The files to be `written` are no puzzles."""
    ours = tuple(path for path in written if path is not None)
    check_apart([*arguments, pieces or ""], ours)
    picks_pieces = is_burrtools(pieces) and not any(map(is_burrtools, arguments))

    def open_one(given: Source) -> Puzzle:
        return open_puzzle(str(given), None, None if picks_pieces else problem)

    piece_set = None if pieces is None else _piece_set(pieces, problem if picks_pieces else None)
    passed_over = (*ours, Path(pieces)) if pieces and _has_no_target(pieces) else ours
    return Sources(arguments, piece_set, open_one, passed_over)


def check_apart(read: list[str], written: tuple[Path, ...]) -> None:
    taken = {os.path.realpath(name) for name in read if os.path.exists(name)}  # noqa: PTH110
    for path in written:
        if (real := os.path.realpath(path)) in taken:
            raise InputError(f"{path}: this file has another use in the command; name another")
        taken.add(real)


def _piece_set(argument: str, problem: int | None) -> PieceSet:
    if is_file(argument):
        return load_pieces(argument, problem)
    return read_pieces(argument), "rotate"


def _has_no_target(argument: str) -> bool:
    try:
        open_puzzle(argument, None, 1)
    except InputError:
        return True
    return False
