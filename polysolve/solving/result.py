"""How the search for one solution ends. Every search and every prover returns a Result."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from polysolve.base.errors import OUT_OF_TIME
from polysolve.model.parts import Placement
from polysolve.results.answers import Proof, Verdict
from polysolve.results.reasons import SEARCHED


class Solved(NamedTuple):
    engine: str
    options: list[int]  # perhaps padded with -1, and not yet checked


class Assembled(NamedTuple):
    """A solution that was found without the puzzle's matrix."""

    engine: str
    placements: list[Placement]  # but for those placed in advance, and not yet checked


class Refuted(NamedTuple):
    engine: str
    reason: str | None  # None for a proof whose words depend on the position
    proof: Proof | None = None  # None after a finished search


class Undecided(NamedTuple):
    """The attempt ran out of time or steps, or had nothing to say."""

    reason: str = OUT_OF_TIME


Result = Solved | Refuted | Undecided
Finding = Assembled | Refuted | Undecided
Outcome = TypeVar("Outcome", Result, Finding)
# A search that has its own view of the puzzle. It yields after each MOMENT of work, as its steps
# reckon that, so that runs repeat. It ends if it has nothing more to try.
Moments = Iterator[Finding]
MOMENT = 0.02  # seconds


def first_decided(attempts: Iterable[Outcome]) -> Outcome:
    """Take attempts until one decides. A generator's later attempts are never made."""
    return next((each for each in attempts if not isinstance(each, Undecided)), Undecided())


def exhausted(engine: str) -> Refuted:
    is_ours = engine != "cpsat"
    return Refuted(engine, SEARCHED if is_ours else "CP-SAT proved that there is no solution")


def verdict_of(result: Result, **evidence: Any) -> Verdict:
    match result:
        case Solved(engine):
            return Verdict(status="solvable", engine=engine, **evidence)
        case Refuted(engine, reason, proof):
            return Verdict(
                status="unsolvable", engine=engine, reason=reason, proof=proof, **evidence
            )
    return Verdict(status="unknown", reason=result.reason, **evidence)
