"""Choose how to count one matrix: the pivot, the engine and the cell order, by sampling.

A first small sample prices the likeliest choice. Only if that price is high are the others
tried, with samples that grow with the price, so planning stays a small share of the work.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from math import inf
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.engines import AUTO, ENGINES, Engine, engine_for, useful_options
from polysolve.cover.group import Group, Mask, Part, SymmetryBreaker
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import Order, Remainder, remainder
from polysolve.cover.search import Price, Search, Setup, Unsuited
from polysolve.solving.settings import Settings

WORTH_PLANNING = 0.08  # seconds
WORTH_A_SECOND_PIVOT = 0.03
CLEARLY = 0.7  # samples are noisy, so the favourite gives way only to a price this much lower
SAMPLE_SHARE = 0.001  # of the search's time, for each sample
SAMPLE_SECONDS = (0.0004, 0.05)  # the least and the most for one


class Method(NamedTuple):
    """One way to count a matrix, and its Price."""

    engine: Engine
    order: Order | None  # for an engine that only counts; one that lists needs no order
    seconds: float
    step_seconds: float
    solutions: float


class Plan:
    """Parts whose weighted counts add up to the matrix's, and the method to count them by."""

    def __init__(
        self, matrix: Matrix, group: Group, orders: Sequence[Order], settings: Settings
    ) -> None:
        self.matrix, self._orders, self._settings = matrix, orders, settings
        self.alive = useful_options(matrix, remainder(matrix), settings.engine)
        self._breaker = SymmetryBreaker(matrix, group, _ranks(matrix, orders[0]))
        self._pivots: Sequence[int | None] = self._breaker.pivots(self.alive) or [None]
        self._pivot, self._seeds, self._refined = self._pivots[0], count(settings.seed << 20), False
        self._method: Method | None = None

    @property
    def method(self) -> Method:
        if self._method is None:
            self._method = self._best_method(self._pivot, self._orders[:1], SAMPLE_SECONDS[0])
        return self._method

    def refine(self) -> None:
        """Try the other pivots and orders, once, if the first choice is dear."""
        if self._refined or not WORTH_PLANNING < self.method.seconds < inf:
            return
        self._refined, effort, orders = True, self._effort(), self._orders
        self._method = self._best_method(self._pivot, [*orders, orders[0][::-1]], effort)
        best_order = [] if self.method.order is None else [self.method.order]
        for pivot in self._pivots[1:]:
            method = self._best_method(pivot, best_order, effort)
            if method.seconds < CLEARLY * self.method.seconds:
                self._pivot, self._method = pivot, method

    def listing(self) -> Method:
        """Return the method of a search that has to show its solutions."""
        return (
            self.method
            if self.method.order is None
            else self._best_method(self._pivot, [], self._effort())
        )

    def survivors(self) -> Mask:
        """Mark the options that hold at least one solution of every orbit."""
        return self._breaker.survivors(self.alive, self._pivot)

    def parts(self) -> list[Part]:
        twice = self.method.seconds > WORTH_A_SECOND_PIVOT
        return self._breaker.parts(self.alive, self._pivot, twice)

    def start(self, rest: Remainder, keep: int) -> tuple[Engine, Search]:
        """Start on what remains of the matrix, with room to `keep` solutions if they are wanted."""
        engine, order, *_ = self.method
        if order is not None and not keep:
            with suppress(Unsuited):
                return engine, engine.factory(rest.matrix, Setup(order=rest.own_order(order)))
        engine = engine_for(rest.matrix, self._settings.engine)
        return engine, engine.factory(rest.matrix, Setup(keep, self._settings.seed))

    def seconds(self, rest: Remainder) -> float:
        """Estimate how long counting what remains of the matrix takes."""
        return self._priced(rest, self.method.engine, self.method.order, self._effort()).seconds

    def _effort(self) -> float:
        return float(np.clip(self.method.seconds * SAMPLE_SHARE, *SAMPLE_SECONDS))

    def _best_method(self, pivot: int | None, orders: Sequence[Order], effort: float) -> Method:
        rest = remainder(self.matrix, alive=self._breaker.survivors(self.alive, pivot))
        wanted, by_price = self._settings.engine, attrgetter("seconds")
        general = self._priced(rest, engine_for(rest.matrix, wanted), None, effort)
        ordered = [
            self._priced(rest, engine, order, effort)
            for engine in ENGINES.values()
            if engine.automatic and not engine.lists and wanted in (AUTO, engine.name)
            for order in orders
        ]
        insisted = bool(ordered) and wanted != AUTO
        rivals = sorted(ordered if insisted else [general, *ordered], key=by_price)
        if insisted and rivals[0].seconds == inf:
            raise Unsuited(f"this does not fit the {wanted} engine")
        # The cheapest of many may be so by luck, and a sweep's tree is the harder to judge.
        # So an order wins only by staying cheapest after a second, larger sample.
        confirmed: list[Method] = []
        while (
            general.seconds > WORTH_PLANNING
            and rivals[0].order is not None
            and not any(rivals[0] is each for each in confirmed)
        ):
            again = self._priced(rest, rivals[0].engine, rivals[0].order, 4 * effort)
            confirmed.append(again._replace(seconds=(rivals[0].seconds + 4 * again.seconds) / 5))
            rivals = sorted([confirmed[-1], *rivals[1:]], key=by_price)
        return rivals[0]._replace(solutions=general.solutions)

    def _priced(
        self, rest: Remainder, engine: Engine, order: Order | None, effort: float
    ) -> Method:
        """Engines that list all branch alike, so the cheapest one's sample stands for each."""
        sampler = engine_for(rest.matrix) if order is None else engine
        own_order = None if order is None else rest.own_order(order)
        price, setup = Price(), Setup(seed=next(self._seeds), order=own_order)
        with suppress(Unsuited):
            price = sampler.factory.price(rest.matrix, setup, effort)
        return Method(engine, order if price.seconds < inf else None, *price)


def _ranks(matrix: Matrix, order: Order) -> NDArray[np.intp]:
    """Number the options by how early they lie in an order of the items."""
    place = np.zeros(matrix.item_count)
    place[order] = np.arange(len(order))
    lateness = np.bincount(matrix.owners(), place[matrix.items], matrix.option_count)
    ranks = np.empty(matrix.option_count, np.intp)
    ranks[np.argsort(lateness, kind="stable")] = np.arange(matrix.option_count)
    return ranks
