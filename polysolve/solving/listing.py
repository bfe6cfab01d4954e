"""List solutions lazily, in constant memory."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline
from polysolve.base.errors import OutOfTime
from polysolve.cover.group import Mask
from polysolve.cover.reduction import Remainder, greatest_depth, remainder
from polysolve.cover.registry import engine_for
from polysolve.cover.search import Setup
from polysolve.disassembly.filtered_search import FilteredSearch
from polysolve.options import Settings
from polysolve.solving.count.plan import Plan
from polysolve.solving.instance import Instance

FILTERED_AT_ONCE = 256
LISTED_AT_ONCE = 1 << 17  # options, of some solutions and of their images

Rows = NDArray[np.intp]  # the options of a solution in each, padded with -1


def survivors_of(instance: Instance, settings: Settings) -> Mask:
    """Mark the options that the leaders of the orbits are made of."""
    return Plan(instance.matrix, instance.group, instance.orders, settings).survivors()


def list_in_batches(instance: Instance, settings: Settings, deadline: Deadline) -> Iterator[Rows]:
    """Yield one solution of each orbit, or if `raw`, the whole orbit."""
    with deadline:
        alive, orbits = survivors_of(instance, settings), instance.orbits
        rest = remainder(instance.matrix, alive=alive)
        rest = rest.reordered(np.argsort(instance.ease[rest.options], kind="stable"))
        engine = engine_for(rest.matrix, settings["engine"])
        search = engine.factory(rest.matrix, Setup(_batch_size(instance, rest), settings["seed"]))
        if instance.may_lock:
            [assembly_filter] = instance.filters
            search = FilteredSearch(search, rest, assembly_filter, partial(orbits.leads, alive))
    listed = 0
    with closing(search):
        for _ in search.slices(deadline):
            if len(found := rest.restore(search.take())):
                leaders = found[orbits.leads(alive, found)]
                batch = orbits.images(leaders).members() if settings["raw"] else leaders
                yield batch
                listed += len(batch)
    if not search.done:
        raise out_of_time(listed)


def list_solutions(
    instance: Instance, settings: Settings, deadline: Deadline
) -> Iterator[list[int]]:
    listed = 0
    for batch in list_in_batches(instance, settings, deadline):
        for options in batch:
            if deadline.passed:
                raise out_of_time(listed)
            listed += 1
            yield options.tolist()


def out_of_time(listed: int) -> OutOfTime:
    return OutOfTime(f"the time limit was reached after {listed:,} solutions", listed)


def _batch_size(instance: Instance, rest: Remainder) -> int:
    options = (greatest_depth(rest.matrix) + 1) * max(len(instance.symmetries), 1)
    return (
        FILTERED_AT_ONCE if instance.may_lock else max(LISTED_AT_ONCE // options, FILTERED_AT_ONCE)
    )
