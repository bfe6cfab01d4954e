"""Workers on a Dask cluster. This is the only module that imports Dask."""

import logging
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, Reschedule, get_worker

from polysolve.batch.workers import Input, Output, Recall, Work, Workers
from polysolve.errors import InputError, quoted

CONNECT_SECONDS = 10
CENSUS_SECONDS = 1.0  # between counts of the workers, who may come and go
MOST_RETRIES = 100  # in a row, of tasks that Dask gave up because their workers kept dying
_LOST = "the connection to the Dask scheduler was lost"


class Cluster(Workers):
    """Takes a client, which stays open, or a scheduler's address."""

    def __init__(self, client: "Client | str") -> None:
        super().__init__()
        if not isinstance(client, Client | str):
            raise InputError(f"client is a Dask Client or an address, not {quoted(client)}")
        self._borrowed = isinstance(client, Client)
        self._client: Any = client if isinstance(client, Client) else _connect(client)
        self._threads, self._counted_at, self._retries = 0, -CENSUS_SECONDS, 0
        if not self._census():
            logging.getLogger("polysolve").warning("note: waiting for the cluster's first worker")

    @property
    def threads(self) -> int:
        return max(self._census(), 1)

    def _census(self) -> int:
        if time.monotonic() - self._counted_at >= CENSUS_SECONDS:
            if self._client.status != "running":
                raise InputError(_LOST)
            with suppress(OSError):
                self._threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return self._threads

    def _submit(self, work: Work[Input, Output], given: Input) -> Any:
        # Inside a partial, Dask does not search the input for futures or rebuild its tuples.
        key = f"polysolve-{uuid4().hex}"
        return self._client.submit(partial(_run, work, given, key), key=key)

    def _deserves_another_try(self, future: Any) -> bool:
        """Dask blames a task for the deaths of workers on which it merely waited."""
        blamed = future.status == "error" and isinstance(future.exception(), KilledWorker)
        self._retries = self._retries + 1 if blamed else 0
        return blamed and self._retries <= MOST_RETRIES

    def _result(self, future: Any) -> Any:
        try:
            return future.result()
        except KilledWorker:
            raise InputError("the cluster's workers keep dying; see their logs") from None
        except (CancelledError, ConnectionError):
            raise InputError(_LOST) from None

    def _stop(self) -> None:
        for future in self._running:
            future.release()
        if not self._borrowed:
            self._client.close()


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {quoted(address)}: {error}") from None


def _run(work: Work[Input, Output], given: Input, key: str) -> Output:
    """Dask cannot interrupt a task, so this one looks whether it is still wanted."""
    tasks = get_worker().state.tasks
    recall = Recall(lambda: getattr(tasks.get(key), "state", None) == "cancelled")
    output = work(given, recall)
    if recall.passed:  # the scheduler may want it again, and must not get what was cut short
        raise Reschedule
    return output
