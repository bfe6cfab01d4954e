"""The public function that designs sets."""

from collections.abc import Iterable
from typing import Any

from polysolve.batch.api import as_sources
from polysolve.batch.sources import Source, Sources
from polysolve.batch.staffing import Staffing
from polysolve.design.judging import Design
from polysolve.design.search import (
    DEFAULT_SECONDS,
    DEFAULT_SETS,
    LARGEST_PIECE,
    candidates_for,
    read_shapes,
    search,
)
from polysolve.errors import LimitReached
from polysolve.formats.disk import PathLike
from polysolve.solving.settings import read_settings


def design_sets(
    shapes: Iterable[Source] | Source,
    *,
    sizes: Iterable[int] = range(1, LARGEST_PIECE + 1),
    count: int | None = None,
    flat: bool = False,
    all_different: bool = True,
    sets: int = DEFAULT_SETS,
    threads: int | None = None,
    seed: int = 0,
    time_limit: float | None = DEFAULT_SECONDS,
    checkpoint: PathLike | None = None,
    client: Any = None,
    processes: bool = False,
) -> list[Design]:
    """Find up to `sets` sets that keep the promise on every shape, the hardest first.

    A set has one single cube, and `count` pieces in all. `sizes` are those that a piece may have
    or, if one is repeated, those of all the pieces. An empty list proves that no such set keeps
    the promise; if none was found and that is not known, raise LimitReached.

    >>> [hardest, *_] = design_sets(["3x4", "2x2x3"], count=4)
    >>> len(hardest.pieces), sum(len(piece.shape) for piece in hardest.pieces)
    (4, 12)
    """
    settings = read_settings(threads=threads, seed=seed, time_limit=time_limit)
    staffing = Staffing(checkpoint, client, processes)
    targets = read_shapes(Sources(as_sources(shapes)))
    candidates = candidates_for(targets, sizes, count, flat, all_different)
    findings = search(targets, candidates, sets, settings, staffing)
    if not (findings.designs or findings.complete):
        raise LimitReached(f"none of the {findings.tried.total():,} sets tried keeps the promise")
    return findings.ranked()
