"""The table of engines, and the choice among them. An engine is loaded on its first use."""

from typing import NamedTuple

import numpy as np

from polysolve.base.lazy import imported
from polysolve.cover.group import Mask
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import Remainder
from polysolve.cover.search import Search

AUTO = "auto"
PRUNING_SECONDS = 0.05  # the most that a look for dead options may cost


class Engine(NamedTuple):
    """What is known of an engine before it is loaded. Its `factory` says the rest."""

    name: str
    home: str  # "module:class" of its Search, within `engines`
    lists: bool  # it can show solutions; otherwise it only counts
    splits: bool  # a running search can hand half of its work to another thread
    ordered: bool = False  # its price depends on an order of the cells
    automatic: bool = True  # `auto` may pick it by its price
    slowness: float = 1  # roughly, its time over that of the bitset engine

    @property
    def factory(self) -> type[Search]:
        factory: type[Search] = imported(f"cover.engines.{self.home}")
        return factory


_TABLE = (
    Engine("bitset", "bitset.search:RowBitsets", lists=True, splits=True),
    Engine("sweep", "sweep.search:SweepCounter", lists=False, splits=True, ordered=True),
    Engine("sliced", "sliced.search:SlicedCounter", lists=False, splits=True),
    Engine("memo", "sweep.memo:MemoCounter", lists=False, splits=True, automatic=False),
    Engine("halves", "halves.search:HalvesCounter", lists=False, splits=True, automatic=False),
    Engine("dlx", "dancing:DancingLinks", lists=True, splits=False, slowness=20),
    Engine("cpsat", "cpsat:CpSat", lists=True, splits=False, automatic=False, slowness=1000),
)
ENGINES = {engine.name: engine for engine in _TABLE}
CHOICES = (AUTO, *ENGINES)
LISTERS = (AUTO, *(engine.name for engine in _TABLE if engine.lists))


def engine_for(matrix: Matrix, wanted: str = AUTO) -> Engine:
    """Return the engine to list a matrix's solutions: the one wanted, or else the cheapest."""
    if wanted in ENGINES and ENGINES[wanted].lists:
        return ENGINES[wanted]
    candidates = (engine for engine in _TABLE if engine.lists and engine.automatic)
    return min(candidates, key=lambda engine: engine.factory.step_seconds(matrix))


def useful_options(matrix: Matrix, rest: Remainder, wanted: str) -> Mask:
    """Mark the options of what remains of a matrix, less those that the engine sees are dead."""
    factory = engine_for(rest.matrix, wanted).factory
    quick = len(rest.options) * factory.step_seconds(rest.matrix) < PRUNING_SECONDS
    useful = np.zeros(matrix.option_count, np.bool_)
    useful[rest.options] = ~factory.dead_options(rest.matrix) if quick else True
    return useful
