"""What a count gives back."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, NamedTuple

from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Verdict

Convention = Literal["distinct", "rotations-only", "raw"]  # which solutions count as one


class Estimate(NamedTuple):
    """An estimated count, and its standard error. A value of 0 proves nothing."""

    value: float
    error: float


@dataclass(frozen=True, slots=True)
class Count:
    """All that is known of a count. Unless it is `complete`, `found` is a lower bound."""

    found: int
    complete: bool
    engine: str | None = None
    _: KW_ONLY
    verdict: Verdict | None = None  # why there is no solution
    obstacle: str | None = None  # what stopped it, unless that was a limit that it was given
    estimate: Estimate | None = None  # if one was asked for in place of the count
    # At a limit, a position that is unfinished has None.
    by_position: list[int | None] | list[Estimate] | None = field(default=None, repr=False)
    buildable: bool = False
    assemblies: int | None = None  # beside a count of the buildable ones, if they came quickly
    play: float | None = None  # at which turns were tried. Other moves might free more
    convention: Convention = "raw"
    seconds: float = 0.0
    puzzle: Puzzle | None = field(default=None, repr=False)  # None for a bare exact cover
