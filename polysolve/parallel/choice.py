"""Choose the workers that the settings ask for."""

from importlib.util import find_spec

from polysolve.base.deadline import clock
from polysolve.base.errors import InputError
from polysolve.options import Settings, for_worker
from polysolve.parallel.workers import Threads, Workers


def workers_for(settings: Settings) -> Workers:
    with clock.paused():
        if settings["client"] is not None:
            if not find_spec("distributed"):
                raise InputError(
                    'a cluster needs Dask; in the checkout, run: pip install ".[cluster]"'
                )
            from polysolve.parallel.cluster import Cluster

            return Cluster(settings["client"])
        if settings["processes"]:
            from polysolve.parallel.processes import Processes

            return Processes(settings["threads"])
    return Threads(settings["threads"])


def share_of(settings: Settings, tasks: int) -> Settings:
    """Return the settings of each of some tasks that run side by side.

    They divide this machine's threads and memory. On a cluster, each has one thread.
    """
    own = for_worker(settings)
    if settings["client"] is not None:
        return own | {"threads": 1}
    tasks = max(tasks, 1)
    return own | {
        "threads": settings["threads"] // tasks,
        "memory": max(settings["memory"] // tasks, 1),
    }
