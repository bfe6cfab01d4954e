"""Choose how to search one matrix: the pivot, the engine and the cell order.

A first small sample prices the likeliest choice. Only if that price is high are the others
tried, with samples that grow with the price, so planning stays a small share of the work.
Before a long search the likeliest engines are timed, and one that is overdue is reconsidered.
"""

import logging
from collections.abc import Sequence
from contextlib import suppress
from math import inf

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline
from polysolve.base.errors import Unsuited
from polysolve.cover import tuning
from polysolve.cover.group import Mask, Part, SymmetryBreaker, SymmetryGroup
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import WHOLE, Branch, Order, Remainder, remainder
from polysolve.cover.registry import AUTO, ENGINES, Engine, engine_for, useful_options
from polysolve.cover.search import Search, Setup
from polysolve.options import Settings
from polysolve.solving.count.prices import Method, Pricer, by_price

_log = logging.getLogger("polysolve.planner")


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
        tags: NDArray[np.int64] | None = None,
    ) -> None:
        self.matrix, self._orders, self._settings, self._enough = matrix, orders, settings, enough
        self._whole, self._seconds_each, self._tags = remainder(matrix), seconds_each, tags
        self.alive = useful_options(matrix, self._whole, settings["engine"])
        self._breaker, self._symmetries = SymmetryBreaker(matrix, group, orders[0]), group.size
        pivots = self._breaker.pivots(self.alive | bool(seconds_each))
        self._pivots: Sequence[int | None] = pivots[: 1 if seconds_each else None] or [None]
        self._pricer = Pricer(settings["seed"], seconds_each)
        self._methods: list[Method] = []  # the best of each engine that is priced, cheapest first
        self._is_refined = self._is_timed = False
        self._first_order_seconds = inf

    @property
    def method(self) -> Method:
        if not self._methods:
            least_effort = tuning.SAMPLE_SECONDS[0]
            self._methods = self._ranked(self._pivots[0], self._orders[:1], least_effort)
        return self._methods[0]

    @property
    def solutions(self) -> float:
        """The estimate of the whole matrix's solutions; 0 if the samples met none."""
        return self.method.solutions * self._symmetries

    @property
    def seconds_needed(self) -> float:
        seconds, solutions = self.method.seconds, self.solutions
        if seconds < inf and self._enough < solutions < inf:
            return seconds * (self._enough / solutions)
        return seconds

    @property
    def is_narrow(self) -> bool:
        """Whether a sweep is not much dearer than the best search, as on most flat targets."""
        return tuning.NARROW * self.method.seconds >= self._first_order_seconds

    def refine(self) -> None:
        """Try the other pivots and orders, once, if the first choice is dear."""
        if self._is_refined or not tuning.WORTH_PLANNING < self.seconds_needed < inf:
            return
        self._is_refined, effort, orders = True, self._effort(), self._orders
        is_hopeless = tuning.HOPELESS * self.method.seconds < self._first_order_seconds < inf
        orders = [] if is_hopeless else [*orders, orders[0][::-1]]
        self._adopt(self._ranked(self._pivots[0], orders, effort))
        best_order = [] if self.method.order is None else [self.method.order]
        for pivot in self._pivots[1:]:
            methods = self._ranked(pivot, best_order, effort)
            if methods[0].seconds < tuning.CLEARLY * self.method.seconds:
                self._adopt(methods)

    def time_the_best(self, deadline: Deadline) -> None:
        """Price the best method by a short run, once, and then any other that is close to it."""
        is_dear = tuning.WORTH_TIMING < self.seconds_needed < inf
        has_a_rival = any(
            m.seconds < tuning.TIMED_WITHIN * self.method.seconds for m in self._methods[1:]
        )
        if self._is_timed or not (is_dear and has_a_rival):
            return
        self._is_timed = True
        _log.debug("the samples say: %s", ", ".join(map(str, self._methods)))
        seconds = min(tuning.TIMING_SHARE * self.seconds_needed, tuning.LONGEST_TIMING)
        methods, best = [], inf
        for method in self._methods:
            is_close = method.seconds < tuning.TIMED_WITHIN * best
            if is_close:
                parts = [
                    remainder(self.matrix, alive=p.alive) for p in self._parts_round(method.pivot)
                ]
                method = self._pricer.timed(parts, method, self._effort(), seconds, deadline)
            methods.append(method)
            best = min(best, method.seconds)
        self._methods = sorted(methods, key=by_price)

    def changes_its_mind(self, seconds: float, steps: int) -> bool:
        """Say whether a search that has come so far is to give way to another method."""
        own, others = self.method, [each for each in self._methods[1:] if each.seconds < inf]
        is_overdue = seconds > max(tuning.OVERDUE * own.seconds, tuning.WORTH_TIMING)
        if not (is_overdue and others and steps):
            return False
        effort = tuning.SECOND_THOUGHTS * seconds
        own = self._sampled_again(own._replace(step_seconds=seconds / steps), effort)
        own = own._replace(seconds=max(own.seconds, 1.25 * seconds))
        best = min((self._sampled_again(each, effort) for each in others), key=by_price)
        is_better = best.seconds < tuning.CLEARLY * (own.seconds - seconds)
        verb = "gives way to" if is_better else "goes on, and does not give way to"
        _log.debug("after %.3g s, %s %s %s", seconds, own, verb, best)
        self._methods = [best] if is_better else [own, *others]
        return is_better

    def explain(self) -> None:
        if _log.isEnabledFor(logging.DEBUG):
            method, *others = self._methods or [self.method]
            basis = "timed" if self._is_timed else "by samples"
            beside = ", ".join(map(str, others)) or "no other, as none is worth pricing"
            _log.debug("chose %s, %s, with pivot %s, over %s", method, basis, method.pivot, beside)

    def listing(self) -> Method:
        """Return the method of a search that has to show its solutions."""
        if self.method.engine.lists:
            return self.method
        rest = self._survivors_of(self.method.pivot)
        listing = self._pricer.sampled(rest, Method(engine_for(rest.matrix)), self._effort())
        return listing._replace(solutions=self.method.solutions or listing.solutions)

    def survivors(self) -> Mask:
        """Mark the options that hold at least one solution of every orbit."""
        return self._breaker.survivors(self.alive, self._pivots[0])

    def weighted(self) -> tuple[Remainder, NDArray[np.int64]]:
        """Return the survivors, and by option how many solutions each of its own stands for."""
        pivot, weights = self._pivots[0], np.ones(self.matrix.option_count, np.int64)
        if pivot is not None:
            options = self.matrix.options_of(pivot)
            for weight, alive in self._breaker.parts(self.alive, pivot, twice=False):
                weights[options[alive[options]]] = weight
        rest = self._survivors_of(pivot)
        return rest, weights[rest.options]

    def parts(self) -> list[Part]:
        if self._seconds_each:
            return [Part(1, self.survivors())]
        return self._parts_round(self.method.pivot)

    def remainder_of(self, branch: Branch) -> Remainder:
        return self._whole if branch == WHOLE else remainder(self.matrix, branch, self.alive)

    def start(self, rest: Remainder, keep: int) -> tuple[Engine, Search]:
        """Start on what remains of the matrix, with room to `keep` solutions or their trails."""
        engine = self.method.engine
        if not engine.lists and (self._tags is not None or not keep):
            with suppress(Unsuited):
                setup = self._pricer.setup(rest, self.method, keep, self._tags)
                return engine, engine.factory(rest.matrix, setup)
        engine = engine_for(rest.matrix, self._settings["engine"])
        return engine, engine.factory(rest.matrix, Setup(keep, self._settings["seed"]))

    def price_of(self, rest: Remainder) -> Method:
        """Estimate what counting a part of the matrix takes."""
        method = self._pricer.sampled(rest, self.method, self._effort())
        if method.seconds == inf and not method.engine.lists:  # as `start` falls back
            return self._pricer.sampled(rest, Method(engine_for(rest.matrix)), self._effort())
        return method

    def _effort(self) -> float:
        seconds = min(self.seconds_needed, self._settings["time_limit"] or inf)
        least, most = tuning.SAMPLE_SECONDS
        return min(max(seconds * tuning.SAMPLE_SHARE, least), most)

    def _parts_round(self, pivot: int | None) -> list[Part]:
        twice = self.seconds_needed > tuning.WORTH_A_SECOND_PIVOT
        return self._breaker.parts(self.alive, pivot, twice)

    def _survivors_of(self, pivot: int | None) -> Remainder:
        return remainder(self.matrix, alive=self._breaker.survivors(self.alive, pivot))

    def _sampled_again(self, method: Method, effort: float) -> Method:
        again = self._pricer.sampled(self._survivors_of(method.pivot), method, effort)
        return again.at(method.step_seconds)

    def _adopt(self, methods: list[Method]) -> None:
        """Put some methods first. An engine that they lack keeps its earlier price."""
        engines = {each.engine for each in methods}
        self._methods = methods + [each for each in self._methods if each.engine not in engines]

    def _ranked(self, pivot: int | None, orders: Sequence[Order], effort: float) -> list[Method]:
        """Price the engines for one pivot, and return the best method of each, cheapest first."""
        rest, wanted = self._survivors_of(pivot), self._settings["engine"]
        counters = [
            (engine, order)
            for engine in (() if self._seconds_each else ENGINES.values())
            if engine.automatic and not engine.lists and wanted in (AUTO, engine.name)
            for order in (orders if engine.ordered else [None])
        ]
        rivals: list[Method] = []
        for engine, order in counters:
            method = self._pricer.sampled(rest, Method(engine, order, pivot), effort)
            if order is self._orders[0]:
                self._first_order_seconds = method.seconds
            rivals += [method] if method.seconds < inf else []
            if method.seconds < tuning.WORTH_A_RIVAL:
                break
        else:
            if counters and wanted != AUTO:
                if not rivals:
                    raise Unsuited(f"this does not fit the {wanted} engine")
            elif _may_need_a_lister(rest.matrix, rivals):
                lister = Method(engine_for(rest.matrix, wanted), None, pivot)
                rivals.append(self._pricer.sampled(rest, lister, effort))
        rivals = self._pricer.confirmed(rest, rivals, effort)
        solutions = max(each.solutions for each in rivals)
        best_of_each = {each.engine: each for each in reversed(rivals)}
        return sorted(
            (m._replace(solutions=solutions) for m in best_of_each.values()), key=by_price
        )


def _may_need_a_lister(matrix: Matrix, rivals: Sequence[Method]) -> bool:
    """A counter with no order has a lister's tree for less, but never branches on a tally."""
    has_needy_tally = (matrix.least[matrix.most > 1] > 0).any()
    return bool(has_needy_tally) or all(each.order is not None for each in rivals)
