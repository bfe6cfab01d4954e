"""How the search for one solution ends. Every search and every prover returns a Result."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from polysolve.base.errors import OUT_OF_TIME
from polysolve.results.answers import Proof, Verdict
from polysolve.results.reasons import SEARCHED


class Solved(NamedTuple):
    engine: str
    options: list[int]  # perhaps padded with -1, and not yet checked


class Refuted(NamedTuple):
    engine: str
    reason: str
    proof: Proof | None = None  # None after a finished search


class Undecided(NamedTuple):
    """The attempt ran out of time or steps, or had nothing to say."""

    reason: str = OUT_OF_TIME


Result = Solved | Refuted | Undecided


def first_decided(attempts: Iterable[Result]) -> Result:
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
