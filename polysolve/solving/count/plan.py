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

from polysolve.base.deadline import check_time
from polysolve.base.errors import Unsuited
from polysolve.cover.group import Mask, Part, SymmetryBreaker, SymmetryGroup
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import WHOLE, Branch, Order, Remainder, remainder
from polysolve.cover.registry import AUTO, ENGINES, Engine, engine_for, useful_options
from polysolve.cover.search import Price, Search, Setup
from polysolve.options import Settings

WORTH_A_RIVAL, WORTH_PLANNING = 0.02, 0.08  # seconds
WORTH_A_SECOND_PIVOT = 0.01
CLEARLY = 0.7  # samples are noisy, so the favourite gives way only to a price this much lower
HOPELESS = 4  # times the best price; after one order so dear, no other is tried
SAMPLE_SHARE = 0.0005  # of the search's time, for each sample
SAMPLE_SECONDS = (0.0005, 0.05)  # the least and the most for one


class Method(NamedTuple):
    """One way to count a matrix, and its Price."""

    engine: Engine
    order: Order | None  # for an engine that takes one
    seconds: float
    step_seconds: float
    solutions: float


class Plan:
    """Parts whose weighted counts add up to the matrix's, and the method to count them by.

    The count will stop once it has found `enough` solutions. It may have to look at one solution
    of each orbit, for `seconds_each`. Then the survivors are its only part, and they depend on no
    sample or engine, so that all workers agree on which solution that is.
    """

    def __init__(
        self,
        matrix: Matrix,
        group: SymmetryGroup,
        orders: Sequence[Order],
        settings: Settings,
        enough: float = inf,
        seconds_each: float = 0,
    ) -> None:
        self.matrix, self._orders, self._settings, self._enough = matrix, orders, settings, enough
        self._whole, self._seconds_each = remainder(matrix), seconds_each
        self.alive = useful_options(matrix, self._whole, settings["engine"])
        self._breaker, self._symmetries = SymmetryBreaker(matrix, group, orders[0]), group.size
        pivots = self._breaker.pivots(self.alive | bool(seconds_each))
        self._pivots: Sequence[int | None] = pivots[: 1 if seconds_each else None] or [None]
        self._pivot, self._seeds, self._refined = (
            self._pivots[0],
            count(settings["seed"] << 20),
            False,
        )
        self._method: Method | None = None
        self._first_order_seconds = inf

    @property
    def method(self) -> Method:
        if self._method is None:
            self._method = self._best_method(self._pivot, self._orders[:1], SAMPLE_SECONDS[0])
        return self._method

    @property
    def rate(self) -> float:
        """The solutions that the method counts in a second; 0 if the sample met none."""
        seconds, solutions = self.method.seconds, self.method.solutions * self._symmetries
        return solutions / seconds if 0 < seconds < inf else 0.0

    @property
    def seconds_needed(self) -> float:
        return min(self.method.seconds, self._enough / self.rate if self.rate else inf)

    def refine(self) -> None:
        """Try the other pivots and orders, once, if the first choice is dear."""
        if self._refined or not WORTH_PLANNING < self.seconds_needed < inf:
            return
        self._refined, effort, orders = True, self._effort(), self._orders
        is_hopeless = HOPELESS * self.method.seconds < self._first_order_seconds < inf
        orders = [] if is_hopeless else [*orders, orders[0][::-1]]
        self._method = self._best_method(self._pivot, orders, effort)
        best_order = [] if self.method.order is None else [self.method.order]
        for pivot in self._pivots[1:]:
            method = self._best_method(pivot, best_order, effort)
            if method.seconds < CLEARLY * self.method.seconds:
                self._pivot, self._method = pivot, method

    def listing(self) -> Method:
        """Return the method of a search that has to show its solutions."""
        if self.method.engine.lists:
            return self.method
        rest = self._survivors_of(self._pivot)
        listing = self._priced(rest, engine_for(rest.matrix), None, self._effort())
        return listing._replace(solutions=self.method.solutions or listing.solutions)

    def survivors(self) -> Mask:
        """Mark the options that hold at least one solution of every orbit."""
        return self._breaker.survivors(self.alive, self._pivot)

    def parts(self) -> list[Part]:
        if self._seconds_each:
            return [Part(1, self.survivors())]
        twice = self.seconds_needed > WORTH_A_SECOND_PIVOT
        return self._breaker.parts(self.alive, self._pivot, twice)

    def remainder_of(self, branch: Branch) -> Remainder:
        return self._whole if branch == WHOLE else remainder(self.matrix, branch, self.alive)

    def start(self, rest: Remainder, keep: int) -> tuple[Engine, Search]:
        """Start on what remains of the matrix, with room to `keep` solutions if they are wanted."""
        engine, order, *_ = self.method
        if not (engine.lists or keep):
            with suppress(Unsuited):
                return engine, engine.factory(rest.matrix, self._setup(rest, order))
        engine = engine_for(rest.matrix, self._settings["engine"])
        return engine, engine.factory(rest.matrix, Setup(keep, self._settings["seed"]))

    def seconds(self, rest: Remainder) -> float:
        """Estimate how long counting what remains of the matrix takes."""
        engine, order, *_ = self.method
        seconds = self._priced(rest, engine, order, self._effort()).seconds
        if seconds == inf and not engine.lists:  # as `start` falls back
            return self._priced(rest, engine_for(rest.matrix), None, self._effort()).seconds
        return seconds

    def _effort(self) -> float:
        seconds = min(self.seconds_needed, self._settings["time_limit"] or inf)
        return min(max(seconds * SAMPLE_SHARE, SAMPLE_SECONDS[0]), SAMPLE_SECONDS[1])

    def _survivors_of(self, pivot: int | None) -> Remainder:
        return remainder(self.matrix, alive=self._breaker.survivors(self.alive, pivot))

    def _best_method(self, pivot: int | None, orders: Sequence[Order], effort: float) -> Method:
        rest, wanted = self._survivors_of(pivot), self._settings["engine"]
        by_price = attrgetter("seconds")
        counters = [
            (engine, order)
            for engine in (() if self._seconds_each else ENGINES.values())
            if engine.automatic and not engine.lists and wanted in (AUTO, engine.name)
            for order in (orders if engine.ordered else [None])
        ]
        rivals: list[Method] = []
        for engine, order in counters:
            if (method := self._priced(rest, engine, order, effort)).seconds < WORTH_A_RIVAL:
                return method
            if order is self._orders[0]:
                self._first_order_seconds = method.seconds
            rivals += [method] if method.seconds < inf else []
        if counters and wanted != AUTO:
            if not rivals:
                raise Unsuited(f"this does not fit the {wanted} engine")
        elif _may_need_a_lister(rest.matrix, rivals):
            rivals.append(self._priced(rest, engine_for(rest.matrix, wanted), None, effort))
        rivals.sort(key=by_price)
        # The cheapest of many may be so by luck, and a sweep's tree is the harder to judge.
        # So an order wins only by staying cheapest after a second, larger sample.
        confirmed: list[Method] = []
        while (
            rivals[-1].seconds > WORTH_PLANNING
            and rivals[0].order is not None
            and not any(rivals[0] is each for each in confirmed)
        ):
            again = self._priced(rest, rivals[0].engine, rivals[0].order, 4 * effort)
            confirmed.append(again._replace(seconds=(rivals[0].seconds + 4 * again.seconds) / 5))
            rivals = sorted([confirmed[-1], *rivals[1:]], key=by_price)
        return rivals[0]._replace(solutions=max(each.solutions for each in rivals))

    def _priced(
        self, rest: Remainder, engine: Engine, order: Order | None, effort: float
    ) -> Method:
        """Engines that list all branch alike, so the cheapest one's sample stands for each."""
        check_time()
        sampler, price = engine_for(rest.matrix) if engine.lists else engine, Price()
        with suppress(Unsuited):
            price = sampler.factory.price(rest.matrix, self._setup(rest, order), effort)
        if self._seconds_each and 0 < price.seconds < inf:
            slower = 1 + price.solutions * self._seconds_each / price.seconds
            price = Price(price.seconds * slower, price.step_seconds * slower, price.solutions)
        return Method(engine, order, *price)

    def _setup(self, rest: Remainder, order: Order | None) -> Setup:
        return Setup(seed=next(self._seeds), order=None if order is None else rest.own_order(order))


def _may_need_a_lister(matrix: Matrix, rivals: Sequence[Method]) -> bool:
    """A counter with no order has a lister's tree for less, but never branches on a tally."""
    has_needy_tally = (matrix.least[matrix.most > 1] > 0).any()
    return bool(has_needy_tally) or all(each.order is not None for each in rivals)
