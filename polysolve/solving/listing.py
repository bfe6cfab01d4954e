"""List solutions lazily, in constant memory."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np

from polysolve.clock import Deadline
from polysolve.cover.reduction import remainder
from polysolve.errors import LimitReached
from polysolve.solving.engines import engine_for
from polysolve.solving.planning import Plan
from polysolve.solving.problem import Problem
from polysolve.solving.settings import Settings

LISTED_AT_ONCE = 256


def list_solutions(
    problem: Problem, settings: Settings, raw: bool, deadline: Deadline
) -> Iterator[list[int]]:
    """Yield the options of one solution of each orbit, or if `raw`, of the whole orbit."""
    plan = Plan(problem.matrix, problem.group, problem.orders, replace(settings, engine="bitset"))
    alive = plan.survivors()
    rest = remainder(problem.matrix, alive=alive)
    rest = rest.reordered(np.argsort(problem.ease[rest.options], kind="stable"))
    engine = engine_for(rest.matrix, settings.engine, settings.seed)
    listed = 0
    with closing(engine(rest.matrix, LISTED_AT_ONCE)) as search:
        for _ in search.slices(deadline):
            images = problem.orbits.images(rest.restore(search.take()))
            for leader in images.leaders(alive).tolist():
                if deadline.passed:
                    raise _out_of_time(listed)
                for options in (
                    images.orbit(leader) if raw else [images.options[0, leader].tolist()]
                ):
                    listed += 1
                    yield options
    if not search.done:
        raise _out_of_time(listed)


def _out_of_time(listed: int) -> LimitReached:
    return LimitReached(f"the time limit was reached after {listed:,} solutions", listed)
