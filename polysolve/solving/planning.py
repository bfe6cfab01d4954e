"""Choose how to count one matrix: the pivot, the kernel and the cell order, by sampling.

A first small sample prices the likeliest choice. Only if that price is high are the others
tried, with samples that grow with the price, so planning stays a small share of the work.
"""

from collections.abc import Sequence
from itertools import count
from math import inf
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.bitset.survey import Surveyor
from polysolve.cover.group import Group, Mask, Part, SymmetryBreaker
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import Remainder, greatest_depth, remainder
from polysolve.cover.search import Search
from polysolve.cover.sweep import layout
from polysolve.cover.sweep.search import SweepCounter, sample_nodes
from polysolve.solving import engines
from polysolve.solving.settings import Settings

Order = NDArray[np.intp]

WORTH_PLANNING = 0.08  # seconds
WORTH_A_SECOND_PIVOT = 0.03
CLEARLY = 0.7  # samples are noisy, so the favourite gives way only to a price this much lower
SAMPLE_SHARE = 0.001  # of the search's time, for each sample
SAMPLE_SECONDS = (0.0004, 0.05)  # the least and the most for one


class Method(NamedTuple):
    """One way to count a matrix, and its estimated price."""

    order: Order | None  # of a sweep; None for the engine that needs no order
    seconds: float
    step_seconds: float
    solutions: float = 0.0


class Plan:
    """Parts whose weighted counts add up to the matrix's, and the method to count them by."""

    def __init__(
        self, matrix: Matrix, group: Group, orders: Sequence[Order], settings: Settings
    ) -> None:
        self.matrix, self._settings = matrix, settings
        self._seeds = count(settings.seed << 20)
        whole = remainder(matrix)
        self._surveyed = engines.suits_bitsets(whole.matrix)
        self.alive = useful_options(matrix, whole)
        self._breaker = SymmetryBreaker(matrix, group, _ranks(matrix, orders[0]))
        self._pivots: Sequence[int | None] = self._breaker.pivots(self.alive) or [None]
        self._orders, self._refined = orders, False
        self.pivot = self._pivots[0]
        self.method = self._best_method(self.pivot, orders[:1], SAMPLE_SECONDS[0])

    def refine(self) -> None:
        """Try the other pivots and orders, once, if the first choice is dear."""
        if self._refined or not WORTH_PLANNING < self.method.seconds < inf:
            return
        self._refined, effort = True, self._effort()
        self.method = self._best_method(self.pivot, [*self._orders, self._orders[0][::-1]], effort)
        best_order = [] if self.method.order is None else [self.method.order]
        for pivot in self._pivots[1:]:
            method = self._best_method(pivot, best_order, effort)
            if method.seconds < CLEARLY * self.method.seconds:
                self.pivot, self.method = pivot, method

    @property
    def splits(self) -> bool:
        """Whether the searches can hand work to another thread as they run."""
        general = self._surveyed and self._settings.engine not in ("dlx", "cpsat")
        return general or self.method.order is not None

    def survivors(self) -> Mask:
        """Mark the options that hold at least one solution of every orbit."""
        return self._breaker.survivors(self.alive, self.pivot)

    def parts(self) -> list[Part]:
        twice = self.method.seconds > WORTH_A_SECOND_PIVOT
        return self._breaker.parts(self.alive, self.pivot, twice)

    def start(self, rest: Remainder) -> Search:
        """Start counting what remains of the matrix."""
        order = self.method.order
        if order is not None and (sweep := sweep_of(rest, order)):
            return SweepCounter(sweep)
        settings = self._settings
        return engines.engine_for(rest.matrix, settings.engine, settings.seed)(rest.matrix, 0)

    def seconds(self, rest: Remainder) -> float:
        """Estimate how long counting what remains of the matrix takes."""
        return self._price(rest, self.method.order, self._effort()).seconds

    def _effort(self) -> float:
        return float(np.clip(self.method.seconds * SAMPLE_SHARE, *SAMPLE_SECONDS))

    def _best_method(self, pivot: int | None, orders: Sequence[Order], effort: float) -> Method:
        rest = remainder(self.matrix, alive=self._breaker.survivors(self.alive, pivot))
        general, engine = self._price(rest, None, effort), self._settings.engine
        sweeps = [
            self._price(rest, order, effort) for order in orders if engine in ("auto", "sweep")
        ]
        rivals = sorted(
            [*sweeps] if engine == "sweep" else [general, *sweeps], key=attrgetter("seconds")
        )
        if engine == "sweep" and rivals[0].seconds == inf:
            raise engines.Unsuited("this does not fit a sweep")
        # The cheapest of many may be so by luck, and a sweep's tree is the harder to judge.
        # So a sweep wins only by staying cheapest after a second, larger sample.
        confirmed: list[Method] = []
        while (
            general.seconds > WORTH_PLANNING
            and rivals[0].order is not None
            and not any(rivals[0] is each for each in confirmed)
        ):
            again = self._price(rest, rivals[0].order, 4 * effort)
            confirmed.append(again._replace(seconds=(rivals[0].seconds + 4 * again.seconds) / 5))
            rivals = sorted([confirmed[-1], *rivals[1:]], key=attrgetter("seconds"))
        return rivals[0]._replace(solutions=general.solutions)

    def _price(self, rest: Remainder, order: Order | None, effort: float) -> Method:
        matrix, seed = rest.matrix, next(self._seeds)
        if order is None and self._surveyed:
            width = sample_width(matrix, engines.root_seconds(matrix), effort)
            nodes, solutions = Surveyor(matrix, seed).sample(width)
            step = engines.bitset_seconds(matrix)
            return Method(None, nodes * step, step, solutions)
        if order is not None and (sweep := sweep_of(rest, order)):
            step = engines.SWEEP_SECONDS
            nodes = sample_nodes(sweep, sample_width(matrix, 3 * step, effort), seed)
            return Method(order, nodes * step, step)
        return Method(None, inf, 0.0)


def useful_options(matrix: Matrix, rest: Remainder) -> Mask:
    """Mark the options of what remains of a matrix, less those that a quick look rules out."""
    alive = np.zeros(matrix.option_count, np.bool_)
    seconds = len(rest.options) * engines.root_seconds(rest.matrix)
    quick = seconds < SAMPLE_SECONDS[1] and engines.suits_bitsets(rest.matrix)
    alive[rest.options] = ~Surveyor(rest.matrix, 0).useless_options() if quick else True
    return alive


def sweep_of(rest: Remainder, order: Order) -> layout.Sweep | None:
    """Lay out a sweep of what remains of a matrix, in an order of the original's items."""
    numbers = np.full(max(order.max(initial=0), rest.items.max(initial=0)) + 1, -1)
    numbers[rest.items] = np.where(rest.matrix.most == 1, np.arange(len(rest.items)), -1)
    return layout.lay_out(rest.matrix, numbers[order][numbers[order] >= 0])


def sample_width(matrix: Matrix, node_seconds: float, seconds: float) -> int:
    """Return how many nodes of each level a sample can keep in about that many seconds."""
    children = 5 * (greatest_depth(matrix) + 1)
    return max(int(seconds / (children * node_seconds)), 1)


def _ranks(matrix: Matrix, order: Order) -> NDArray[np.intp]:
    """Number the options by how early they lie in an order of the items."""
    place = np.zeros(matrix.item_count)
    place[order] = np.arange(len(order))
    lateness = np.bincount(matrix.owners(), place[matrix.items], matrix.option_count)
    ranks = np.empty(matrix.option_count, np.intp)
    ranks[np.argsort(lateness, kind="stable")] = np.arange(matrix.option_count)
    return ranks
