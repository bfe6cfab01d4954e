"""Workers that are processes of this machine, and so do not share Python's interpreter lock."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from ctypes import c_bool
from typing import Any

from polysolve.base.deadline import Deadline
from polysolve.base.errors import InputError
from polysolve.parallel.workers import Input, Output, Task, Workers

_DIED = (
    "a worker process died: it was killed, ran out of memory, or was started by a script with no "
    '`if __name__ == "__main__":`'
)
MOST_ON_WINDOWS = 61  # it can wait for no more at once
_stopped = c_bool()  # in a worker, the flag that it shares with its parent


class Processes(Workers):
    def __init__(self, processes: int) -> None:
        super().__init__()
        processes = min(processes, MOST_ON_WINDOWS) if sys.platform == "win32" else processes
        context = multiprocessing.get_context("spawn")  # a fork would copy other threads' locks
        self._processes, self._stopped = processes, context.RawValue(c_bool)
        self._pool = ProcessPoolExecutor(processes, context, _settle_in, (self._stopped,))

    def threads(self) -> int:
        return self._processes

    def _submit(self, work: Task[Input, Output], given: Input) -> Any:
        try:
            return self._pool.submit(_run, work, given)
        except BrokenExecutor:
            raise InputError(_DIED) from None

    def _result(self, future: Any) -> Any:
        try:
            return future.result()
        except BrokenExecutor:
            raise InputError(_DIED) from None

    def _stop(self) -> None:
        self._stopped.value = True
        self._pool.shutdown(cancel_futures=True)


def _settle_in(stopped: c_bool) -> None:
    global _stopped
    _stopped = stopped
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(work: Task[Input, Output], given: Input) -> Output:
    return work(given, Deadline(stops=lambda: _stopped.value))
