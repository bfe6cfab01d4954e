"""Time several runners in turn, round after round, each in a process of its own.

So all share the machine's noise, none can harm another, and one that never returns can be killed.
On Linux a process is forked. Windows cannot do that, and macOS not safely, so there its trials
travel by cloudpickle, which takes a lambda or a notebook's function too.
"""

import multiprocessing
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from ctypes import c_double
from functools import partial
from math import inf
from pathlib import Path
from pickle import PicklingError
from statistics import median
from typing import Any, NamedTuple

import cloudpickle

from polysolve.base.deadline import check_time, clock
from polysolve.base.errors import InputError
from polysolve.results.benchmark import Outcome

QUICK = 0.25  # seconds; a first run as short as this is only a warm-up
POLL_SECONDS, WATCH_SECONDS = 0.02, 0.1


class Reply(NamedTuple):
    answer: Any
    status: Outcome = "ok"
    note: str = ""


class Run(NamedTuple):
    reply: Reply
    seconds: float
    megabytes: float | None = None  # the peak of the process


class Stopwatch:
    """Adds up the parts of a trial that count. The parent kills the process at the `alarm`."""

    def __init__(self, limit: float, alarm: c_double) -> None:
        self.seconds, self.limit, self._alarm = 0.0, limit, alarm
        self._end = inf  # by the clock of work

    @contextmanager
    def running(self, guarded: bool = False) -> Iterator[None]:
        """A `guarded` block is held to the limit."""
        self._end = clock.now() + self.limit - self.seconds if guarded else inf
        self.set_alarm()
        began = clock.now()
        try:
            yield
        finally:
            self.seconds, self._end = self.seconds + clock.now() - began, inf
            self.set_alarm()

    def set_alarm(self) -> None:
        """Set the alarm again, as it is put off while the clock stands still for the compiler."""
        self._alarm.value = time.monotonic() + self._end - clock.now()


Trial = Callable[[Stopwatch], Reply]
Heat = Mapping[str, Trial]  # by runner


class Runs(NamedTuple):
    """One runner's runs in one heat. They end with the first that is not "ok"."""

    every: list[Run]
    rounds: int

    @property
    def counted(self) -> list[Run]:
        return self.every[-self.rounds :] if self.last.status == "ok" else self.every[-1:]

    @property
    def seconds(self) -> float:
        return median(run.seconds for run in self.counted)

    @property
    def megabytes(self) -> float | None:
        return max(run.megabytes or 0 for run in self.counted) or None

    @property
    def last(self) -> Reply:
        return self.every[-1].reply


def race(
    heats: Sequence[Heat],
    rounds: int,
    limit: float = inf,
    watch: Callable[[int, str], None] = lambda *_: None,
    quick: float = QUICK,
) -> Iterator[dict[str, Runs]]:
    """Yield the runs of each heat. `watch` is told the heat and the runner whose turn it is."""
    with ExitStack() as stack:
        names = dict.fromkeys(name for heat in heats for name in heat)
        runners = {
            name: stack.enter_context(closing(_Runner(name, heats, limit))) for name in names
        }
        for number, heat in enumerate(heats):
            results, order = {name: Runs([], rounds) for name in heat}, list(heat)
            for turn in range(rounds):
                for name in reversed(order) if turn % 2 else order:
                    if not (runs := results[name]).every or runs.last.status == "ok":
                        watch(number, name)
                        run = runners[name].run(number)
                        runs.every.append(run)
                        if not turn and run.reply.status == "ok" and run.seconds < quick:
                            runs.every.append(runners[name].run(number))
            yield results


def race_calls(calls: Mapping[str, Callable[[], Any]], rounds: int) -> dict[str, Runs]:
    """Time some plain functions, whose values become the answers."""
    [results] = race([{name: partial(_call, call) for name, call in calls.items()}], rounds)
    return results


def _call(call: Callable[[], Any], stopwatch: Stopwatch) -> Reply:
    with stopwatch.running():
        return Reply(call())


class _Runner:
    """Its process starts when first needed, and again after it was killed or has died."""

    def __init__(self, name: str, heats: Sequence[Heat], limit: float) -> None:
        self._name, self._trials, self._limit = name, [heat.get(name) for heat in heats], limit
        self._context: Any = multiprocessing.get_context("fork" if _may_fork() else "spawn")
        self._process: Any = None

    def run(self, heat: int) -> Run:
        if self._process is None:
            self._start()
        try:
            check_time()
            self._pipe.send(heat)
            while not self._pipe.poll(POLL_SECONDS):
                check_time()
                if time.monotonic() > self._alarm.value:
                    self.close()
                    return Run(Reply(None, "timeout"), self._limit)
                if not (self._process.is_alive() or self._pipe.poll()):
                    raise EOFError  # the pipe stays open in any process that it has started
            outcome: Run | Exception = self._pipe.recv()
        except (EOFError, ConnectionError):
            return Run(Reply(None, "error", f"its process ended with status {self.close()}"), 0)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> int | None:
        """Kill the process and those that it has started, and return its exit status."""
        process, self._process = self._process, None
        if process is None:
            return None
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.join()
        self._pipe.close()
        status: int | None = process.exitcode
        return status

    def _start(self) -> None:
        self._alarm = self._context.RawValue(c_double, inf)
        self._pipe, theirs = self._context.Pipe()
        arguments = _Parcel(self._trials), self._limit, self._alarm, theirs
        process = self._context.Process(target=_serve, args=arguments)
        with closing(theirs):
            try:
                process.start()
            except (PicklingError, TypeError) as error:
                raise InputError(
                    f"solver {self._name!r}: it cannot be sent to a process of its own: {error}"
                ) from None
        self._process = process


def _may_fork() -> bool:
    return sys.platform == "linux"


class _Parcel(list[Trial | None]):
    """Trials that are pickled by their values, and not by names that another process may lack."""

    def __reduce__(self) -> tuple[Any, ...]:
        return cloudpickle.loads, (cloudpickle.dumps(list(self)),)


def _serve(trials: list[Trial], limit: float, alarm: c_double, pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    if sys.platform != "win32":
        os.setsid()
    stopwatch = Stopwatch(limit, alarm)
    threading.Thread(target=_keep_watch, args=[stopwatch, os.getppid()], daemon=True).start()
    while True:
        trial, stopwatch.seconds = trials[pipe.recv()], 0.0
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
        try:
            pipe.send(Run(trial(stopwatch), stopwatch.seconds, _peak_megabytes()))
        except Exception as error:
            pipe.send(error)


def _keep_watch(stopwatch: Stopwatch, parent: int) -> None:
    """End with the parent. Its sentinel would not tell, as later runners hold that open too."""
    while os.getppid() == parent:
        stopwatch.set_alarm()
        time.sleep(WATCH_SECONDS)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)


def _peak_megabytes() -> float | None:
    with suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text()):
            return int(peak[1]) / 1e3
    return None
