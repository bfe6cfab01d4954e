"""What a search would cost. Samples count its steps, and so repeat; the clock tells their cost."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from math import inf
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline, check_time, clock
from polysolve.base.errors import Unsuited
from polysolve.cover import tuning
from polysolve.cover.reduction import Order, Remainder
from polysolve.cover.registry import Engine, engine_for
from polysolve.cover.search import Price, Setup

by_price = attrgetter("seconds")


class Method(NamedTuple):
    """One way to count a matrix, and its Price."""

    engine: Engine
    order: Order | None = None  # for an engine that takes one
    pivot: int | None = None
    seconds: float = inf
    step_seconds: float = 0.0
    solutions: float = 0.0

    def __str__(self) -> str:
        return f"{self.engine.name} {self.seconds:.3g} s ({self.step_seconds * 1e9:.3g} ns a step)"

    def at(self, step_seconds: float) -> "Method":
        """Price the same steps at another cost."""
        seconds = self.seconds * step_seconds / (self.step_seconds or step_seconds)
        return self._replace(seconds=seconds, step_seconds=step_seconds)


class Pricer:
    """Takes samples, each with a seed of its own. A solution may cost `seconds_each` to look at."""

    def __init__(self, seed: int, seconds_each: float) -> None:
        self._seeds, self._seconds_each = count(seed << 20), seconds_each

    def setup(
        self, rest: Remainder, method: Method, keep: int = 0, tags: NDArray[np.int64] | None = None
    ) -> Setup:
        order = None if method.order is None else rest.own_order(method.order)
        own_tags = None if tags is None else tags[rest.options]
        return Setup(keep, next(self._seeds), order, tags=own_tags)

    def sampled(self, rest: Remainder, method: Method, effort: float) -> Method:
        """Engines that list all branch alike, so the cheapest one's sample stands for each."""
        check_time()
        sampler, price = engine_for(rest.matrix) if method.engine.lists else method.engine, Price()
        with suppress(Unsuited):
            price = sampler.factory.price(rest.matrix, self.setup(rest, method), effort)
        method = Method(method.engine, method.order, method.pivot, *price)
        if self._seconds_each and 0 < price.seconds < inf:
            slower = 1 + price.solutions * self._seconds_each / price.seconds
            return method.at(price.step_seconds * slower)
        return method

    def confirmed(self, rest: Remainder, rivals: list[Method], effort: float) -> list[Method]:
        """Sort some methods. An order wins only by staying cheapest after a second, larger sample.

        The cheapest of many may be so by luck, and a sweep's tree is the harder to judge.
        """
        rivals, confirmed = sorted(rivals, key=by_price), list[Method]()
        while (
            rivals[-1].seconds > tuning.WORTH_PLANNING
            and rivals[0].seconds >= tuning.WORTH_A_RIVAL
            and rivals[0].order is not None
            and not any(rivals[0] is each for each in confirmed)
        ):
            again = self.sampled(rest, rivals[0], 4 * effort)
            confirmed.append(again._replace(seconds=(rivals[0].seconds + 4 * again.seconds) / 5))
            rivals = sorted([confirmed[-1], *rivals[1:]], key=by_price)
        return rivals

    def timed(
        self,
        parts: Sequence[Remainder],
        method: Method,
        effort: float,
        seconds: float,
        deadline: Deadline,
    ) -> Method:
        """Sample afresh the parts that would be searched, and run the largest for some seconds."""
        prices = [self.sampled(rest, method, effort).seconds for rest in parts]
        if not 0 < sum(prices) < inf:
            return method
        rest = parts[int(np.argmax(prices))]
        search = method.engine.factory(rest.matrix, self.setup(rest, method))
        for share in (1 / 3, 2 / 3):  # the first steps are near the root, and in cold caches
            steps, began = search.steps, clock.now()
            for _ in search.slices(deadline, share * seconds / method.step_seconds):
                pass
        method, steps = method._replace(seconds=sum(prices)), search.steps - steps
        return method.at((clock.now() - began) / steps) if steps else method
