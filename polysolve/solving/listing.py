"""List solutions lazily, in constant memory."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

import numpy as np

from polysolve.clock import Deadline
from polysolve.cover.engines import engine_for
from polysolve.cover.reduction import remainder
from polysolve.cover.search import Setup
from polysolve.errors import LimitReached
from polysolve.solving.count.plan import Plan
from polysolve.solving.instance import Instance
from polysolve.solving.settings import Settings
from polysolve.solving.sieved import Sieved

LISTED_AT_ONCE = 256


def list_solutions(
    instance: Instance, settings: Settings, raw: bool, deadline: Deadline
) -> Iterator[list[int]]:
    """Yield the options of one solution of each orbit, or if `raw`, of the whole orbit."""
    search, listed = None, 0
    with deadline.heeded():
        plan = Plan(instance.matrix, instance.group, instance.orders, settings)
        alive, orbits = plan.survivors(), instance.orbits
        rest = remainder(instance.matrix, alive=alive)
        rest = rest.reordered(np.argsort(instance.ease[rest.options], kind="stable"))
        engine = engine_for(rest.matrix, settings.engine)
        search = engine.factory(rest.matrix, Setup(LISTED_AT_ONCE, settings.seed))
        if instance.may_lock:
            sifter = instance.sifter(settings.memory)
            search = Sieved(search, rest, sifter, partial(orbits.leads, alive))
    if search is None:
        raise out_of_time(listed)
    with closing(search):
        for _ in search.slices(deadline):
            images = orbits.images(rest.restore(search.take()))
            for leader in images.leaders(alive).tolist():
                if deadline.passed:
                    raise out_of_time(listed)
                for options in images.orbit(leader) if raw else [images.original(leader)]:
                    listed += 1
                    yield options
    if not search.done:
        raise out_of_time(listed)


def out_of_time(listed: int) -> LimitReached:
    return LimitReached(f"the time limit was reached after {listed:,} solutions", listed)
