"""A clock for work alone: it stands still while code is imported, compiled or loaded."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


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
    """When to stop: after some seconds of work, when cancelled, or when its parent does."""

    def __init__(self, seconds: float | None = None, parent: "Deadline | None" = None) -> None:
        self._end = float("inf") if seconds is None else clock.now() + seconds
        self._parent = parent

    def cancel(self) -> None:
        self._end = float("-inf")

    @property
    def seconds_left(self) -> float:
        own = self._end - clock.now()
        return own if self._parent is None else min(own, self._parent.seconds_left)

    @property
    def passed(self) -> bool:
        return clock.now() >= self._end or (self._parent is not None and self._parent.passed)
