"""Time limits, on a clock that stands still while code is imported, compiled or loaded.

A search looks at its Deadline between slices, and returns what it has. Set-up has nothing to
return. So it runs inside `with deadline:` and calls `check_time`, which raises OutOfTime.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from typing import NamedTuple

from polysolve.base.errors import OutOfTime

GRACE_SECONDS = 0.2  # so that a small puzzle's set-up is finished, whatever its time limit
AT_ONCE = 1 << 20  # elements of arrays that are a moment's work


class WorkClock:
    """Seconds of wall time, less those during which any thread had paused the clock."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pauses = 0
        self._paused_at = 0.0
        self._lost = 0.0

    def now(self) -> float:
        with self._lock:
            return (self._paused_at if self._pauses else time.perf_counter()) - self._lost

    def pause(self) -> None:
        with self._lock:
            if not self._pauses:
                self._paused_at = time.perf_counter()
            self._pauses += 1

    def resume(self) -> None:
        with self._lock:
            self._pauses -= 1
            if not self._pauses:
                self._lost += time.perf_counter() - self._paused_at

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.pause()
        try:
            yield
        finally:
            self.resume()


clock = WorkClock()


class Deadline:
    """When to stop: after some seconds of work, when its parent does, or when `stops` says so."""

    def __init__(
        self,
        seconds: float | None = None,
        parent: "Deadline | None" = None,
        stops: Callable[[], object] | None = None,
    ) -> None:
        self._end = inf if seconds is None else clock.now() + seconds
        self._parent = parent
        self._stops = stops

    def __enter__(self) -> "Deadline":
        """Make this the deadline that `check_time` looks at."""
        outer = _innermost.get()
        grace_ends = outer.grace_ends if outer else clock.now() + GRACE_SECONDS
        _innermost.set(_Block(self, grace_ends, outer))
        return self

    def __exit__(self, *_: object) -> None:
        block = _innermost.get()
        _innermost.set(block and block.outer)

    def cancel(self) -> None:
        self._end = -inf

    @property
    def seconds_left(self) -> float:
        own = self._end - clock.now()
        return own if self._parent is None else min(own, self._parent.seconds_left)

    @property
    def passed(self) -> bool:
        if self._stops and self._stops():
            self.cancel()
        return clock.now() >= self._end or (self._parent is not None and self._parent.passed)


class _Block(NamedTuple):
    deadline: Deadline
    grace_ends: float
    outer: "_Block | None"


_innermost = ContextVar[_Block | None]("deadline", default=None)


def check_time() -> None:
    """Raise OutOfTime if the deadline of the innermost `with` block has passed."""
    block = _innermost.get()
    if block and clock.now() > block.grace_ends and block.deadline.passed:
        raise OutOfTime


def check_cancelled() -> None:
    """Raise OutOfTime if that deadline was cancelled. This serves while the clock stands still."""
    block = _innermost.get()
    if block and block.deadline.passed and block.deadline.seconds_left == -inf:
        raise OutOfTime


def parts_of(rows: int, width: int = 1) -> Iterator[slice]:
    """Share out some rows so that each part is a moment's work, and check the time between them."""
    step = max(AT_ONCE // max(width, 1), 1)
    for start in range(0, rows, step):
        if start:
            check_time()
        yield slice(start, min(start + step, rows))
