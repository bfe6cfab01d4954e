"""Workers on a Dask cluster. This is the only module that imports Dask."""

import logging
import pickle
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, Reschedule, get_worker
from distributed.protocol.pickle import dumps

from polysolve import __version__
from polysolve.base.deadline import Deadline
from polysolve.base.errors import InputError, quoted
from polysolve.base.fingerprint import fingerprint
from polysolve.parallel.workers import Input, Output, Task, Workers

CONNECT_SECONDS = 10
CENSUS_SECONDS = 1.0  # between counts of the workers, who may come and go
MOST_RETRIES = 100  # in a row, of tasks that Dask gave up because their workers kept dying
_LOST = "the connection to the Dask scheduler was lost"


class Cluster(Workers):
    """Takes a client, which stays open, or a scheduler's address."""

    bundle_seconds = 1.5  # a task costs the client and the scheduler some tens of milliseconds

    def __init__(self, client: "Client | str") -> None:
        super().__init__()
        if not isinstance(client, Client | str):
            raise InputError(f"client is a Dask Client or an address, not {quoted(client)}")
        self._borrowed = isinstance(client, Client)
        self._client: Any = client if isinstance(client, Client) else _connect(client)
        self._threads, self._counted_at, self._retries = 0, -CENSUS_SECONDS, 0
        try:
            self._client.run_on_scheduler(_portable_call("the Dask scheduler", dumps(int)))
        except Exception as error:  # another version of Python or Dask can fail in any way
            self._stop()
            raise _mismatch(error) from None
        if not self._census():
            logging.getLogger("polysolve").warning("note: waiting for the cluster's first worker")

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

    def _submit(self, work: Task[Input, Output], given: Input) -> Any:
        key = f"polysolve-{uuid4().hex}"
        task = dumps(partial(_run, work, given, key))
        return self._client.submit(_portable_call("a Dask worker", task), key=key)

    def _deserves_another_try(self, future: Any) -> bool:
        """Say whether Dask blamed a task for the death of a worker on which it merely waited."""
        blamed = future.status == "error" and isinstance(future.exception(), KilledWorker)
        self._retries = self._retries + 1 if blamed else 0
        return blamed and self._retries <= MOST_RETRIES

    def _result(self, future: Any) -> Any:
        try:
            return pickle.loads(future.result())
        except KilledWorker:
            raise InputError("the cluster's workers keep dying; see their logs") from None
        except ImportError as error:
            raise _mismatch(error) from None
        except (CancelledError, ConnectionError):
            raise InputError(_LOST) from None

    def _stop(self) -> None:
        for future in self._running:
            future.release()
        if not self._borrowed:
            self._client.close()


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {quoted(address)}: {error}") from None


def _portable_call(host: str, pickled: bytes) -> Callable[[], Any]:
    """Wrap a pickled call in a function that needs no polysolve to load, and so can complain."""
    version, ours = __version__, fingerprint()

    def call() -> Any:
        try:
            import polysolve
        except ImportError:
            raise ImportError(f"{host} has no polysolve") from None
        if getattr(polysolve, "__version__", None) != version:
            raise ImportError(f"{host} has another version of polysolve than {version}")
        from polysolve.base.fingerprint import fingerprint as theirs

        if theirs() != ours:
            raise ImportError(f"{host} has polysolve {version}, but from other source files")
        return pickle.loads(pickled)()

    return call


def _mismatch(error: Exception) -> InputError:
    return InputError(
        f"the cluster cannot run this: {error}; install the same versions of Python, Dask and "
        "polysolve on the scheduler, the workers and this machine"
    )


def _run(work: Task[Input, Output], given: Input, key: str) -> bytes:
    """Do a task, which looks whether it is still wanted, as Dask cannot interrupt it."""
    tasks = get_worker().state.tasks
    recall = Deadline(stops=lambda: getattr(tasks.get(key), "state", None) == "cancelled")
    output = work(given, recall)
    if recall.passed:  # the scheduler may want it again, and must not get what was cut short
        raise Reschedule
    return pickle.dumps(output)  # Dask would send each of its many small arrays apart
