"""Count one puzzle with every engine in turn, and hold them to the same answer."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from polysolve.clock import clock
from polysolve.cover.problem import ExactCover
from polysolve.errors import WrongAnswer
from polysolve.puzzle.model import Puzzle
from polysolve.solving.answering import Solver
from polysolve.solving.engines import Unsuited
from polysolve.solving.settings import Settings

KERNELS = ("auto", "bitset", "sweep", "memo", "dlx", "cpsat")


class Timing(NamedTuple):
    engine: str
    count: int  # type: ignore[assignment]
    complete: bool
    seconds: float


def compare_engines(
    source: Puzzle | ExactCover, settings: Settings, raw: bool, rotations_only: bool
) -> Iterator[Timing]:
    """Yield a timing for each engine that can take the puzzle."""
    timings: list[Timing] = []
    for engine in KERNELS:
        began = clock.now()
        try:
            result = Solver(source, replace(settings, engine=engine), rotations_only).count(raw)
        except Unsuited:
            continue
        timings.append(Timing(engine, result.found, result.complete, clock.now() - began))
        highest = max(timings, key=lambda timing: timing.count)
        for timing in timings:
            if timing.complete and timing.count < highest.count:
                raise WrongAnswer(f"engines disagree: {timing} against {highest}")
        yield timings[-1]
