"""The public functions that take a checkpoint or a cluster. docs/batches.md describes both."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from polysolve.batch.sources import Source, Sources
from polysolve.batch.staffing import Staffing
from polysolve.batch.verifying import BadInput, verify_batch
from polysolve.clock import clock
from polysolve.cover.problem import ExactCover
from polysolve.errors import InputError, LimitReached, quoted
from polysolve.formats.disk import PathLike
from polysolve.geometry.polycube import Polycube
from polysolve.puzzle.answers import Report
from polysolve.puzzle.model import PiecesLike, Puzzle
from polysolve.puzzle.naming import PuzzleLike
from polysolve.puzzle.parts import Target
from polysolve.puzzle.reading import read_pieces
from polysolve.solving import api
from polysolve.solving.settings import read_settings


def verify_many(
    puzzles: Iterable[Source] | Source,
    *,
    pieces: PiecesLike | None = None,
    confirm: bool = False,
    budget: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    checkpoint: PathLike | None = None,
    client: Any = None,
    processes: bool = False,
) -> Iterator[Report | BadInput]:
    """Yield what `verify` says of each puzzle, lazily and in order; the time limit is for each.

    Beside all that `verify` takes, an item may be a file, a folder, a glob or a JSON Lines file.
    One that is wrong gives a BadInput, and the rest go on. A `checkpoint` file keeps finished
    work for the next call. The work runs on threads, on as many `processes`, or on the Dask
    cluster of a `client`.

    >>> [result.status for result in verify_many(["6x10", "2x30", "7x7"])]
    ['solvable', 'unsolvable', 'error']
    """
    settings = read_settings(engine, threads, seed, time_limit, budget)
    staffing = Staffing(checkpoint, client, processes)
    piece_set = None if pieces is None else (read_pieces(pieces), "rotate")
    outcomes = verify_batch(Sources(as_sources(puzzles), piece_set), settings, confirm, staffing)
    return (outcome for _, outcome in outcomes)


def count(
    puzzle: PuzzleLike | ExactCover,
    *,
    pieces: PiecesLike | None = None,
    raw: bool = False,
    rotations_only: bool = False,
    limit: int | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    checkpoint: PathLike | None = None,
    client: Any = None,
) -> int:
    """Count the distinct solutions: two are one if a symmetry of the target makes them so.

    `rotations_only` leaves reflections out, and `raw` all symmetries. Raise LimitReached on
    finding `limit` solutions, or at the time limit. `memory` bounds the memo, in megabytes.
    A `checkpoint` file keeps finished work for the next call, and a Dask `client`, or a
    scheduler's address, spreads the work over a cluster.

    >>> count("soma"), count("soma", rotations_only=True), count("soma", raw=True)
    (240, 480, 11520)
    """
    settings = read_settings(engine, threads, seed, time_limit, memory=memory)
    api.check_convention(raw, rotations_only, limit)
    source = api.source_of(puzzle, pieces)
    with clock.paused():
        from polysolve.batch.counting import run_count
    found, complete, *_ = run_count(
        source, settings, Staffing(checkpoint, client), raw, rotations_only, limit
    )
    if not complete:
        which = "the limit" if found == limit else "the time limit"
        raise LimitReached(f"{which} was reached with {found:,} solutions found", found)
    return found


def as_sources(given: Any) -> Iterable[Source]:
    """Take one puzzle or path for a list of one."""
    if isinstance(given, str | os.PathLike | Puzzle | Target | Polycube):
        return [given]
    if not isinstance(given, Iterable):
        raise InputError(f"expected a list of puzzles, a folder or a glob, not {quoted(given)}")
    return given
