"""Where work is to run and be kept, as the user chose it."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from polysolve.base.deadline import clock
from polysolve.base.errors import InputError
from polysolve.base.uses import PathLike
from polysolve.parallel.workers import Threads, Workers


@dataclass(frozen=True, slots=True)
class BatchSettings:
    checkpoint: PathLike | None = None
    client: Any = None  # a Dask Client, or a scheduler's address
    processes: bool = False

    def __post_init__(self) -> None:
        if self.client is not None and self.processes:
            raise InputError("the work goes either to a cluster or to local processes, not both")
        if self.client is not None and not find_spec("distributed"):
            raise InputError('a cluster needs Dask; in the checkout, run: pip install ".[cluster]"')

    def workers(self, threads: int) -> Workers:
        with clock.paused():
            if self.client is not None:
                from polysolve.parallel.cluster import Cluster

                return Cluster(self.client)
            if self.processes:
                from polysolve.parallel.processes import Processes

                return Processes(threads)
        return Threads(threads)
