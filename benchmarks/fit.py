"""Fit the costs in polysolve/cover/tuning.py to this processor, and print them as its lines.

Each engine is timed on the fitted half of the counts. Its price for a step is linear in its
constants, so least squares gives those. `benchmarks.planner` then judges the planner's choices.
"""

from collections.abc import Iterator
from contextlib import suppress
from time import perf_counter
from unittest.mock import patch

import numpy as np

import polysolve as ps
from benchmarks.counts import fitted
from polysolve.base.deadline import Deadline
from polysolve.benchmark.compare import hardware
from polysolve.cover import tuning
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import remainder
from polysolve.cover.registry import ENGINES
from polysolve.cover.search import Search, Setup
from polysolve.options import settings_for_assemblies
from polysolve.solving.count.terms import Terms

CONSTANTS = {
    "sweep": ["SWEEP_STEP", "SWEEP_TABLE"],
    "sliced": ["SLICED_NODE", "SLICED_UNIT"],
    "bitset": ["BITSET_NODE", "BITSET_VECTOR"],
    "memo": ["MEMO_STEP"],
}
ROUNDS, SECONDS = 5, 0.1


def searches() -> Iterator[tuple[Matrix, Setup]]:
    for subject in fitted().values():
        terms = Terms(subject, settings_for_assemblies({"raw": True}))
        rest = remainder(terms.instance.matrix, alive=terms.plan(0).survivors())
        yield rest.matrix, Setup(order=rest.own_order(terms.instance.orders[0]))


def measured_step(factory: type[Search], matrix: Matrix, setup: Setup) -> float:
    search, began = factory(matrix, setup), perf_counter()
    for _ in search.slices(Deadline(SECONDS)):
        pass
    return (perf_counter() - began) / search.steps


def priced_step(factory: type[Search], matrix: Matrix, setup: Setup, **costs: float) -> float:
    with patch.multiple(tuning, **costs):
        return factory.price(matrix, setup, 0).step_seconds or factory.step_seconds(matrix)


def fit(engine: str) -> tuple[np.ndarray, float]:
    """Return an engine's constants, and by what factor its prices then err at worst."""
    factory, names, rows = ENGINES[engine].factory, CONSTANTS[engine], []
    for matrix, setup in searches():
        with suppress(ps.Unsuited):
            seconds = min(measured_step(factory, matrix, setup) for _ in range(ROUNDS))
            ones = dict.fromkeys(names, 1e-9)
            base = priced_step(factory, matrix, setup, **ones)
            doubled = [priced_step(factory, matrix, setup, **ones | {name: 2e-9}) for name in names]
            rows.append((np.array(doubled) - base) / 1e-9 / seconds)
    constants = np.linalg.lstsq(np.array(rows), np.ones(len(rows)), rcond=None)[0]
    return constants, float(np.exp(np.abs(np.log(rows @ constants)).max()))


def main() -> None:
    for engine, names in CONSTANTS.items():
        constants, error = fit(engine)
        for name, seconds in zip(names, constants, strict=True):
            print(f"{name} = {seconds * 1e9:.2g}e-9")
        print(f"# {engine} then errs by a factor of at most {error:.2f}")
    print(f"# {hardware()}")


if __name__ == "__main__":
    main()
