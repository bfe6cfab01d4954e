"""A clock for work alone: it stands still while code is imported, compiled or loaded.

A search looks at its Deadline between slices, and returns what it has. Set-up has nothing to
return, so it calls `heed` between short steps, and is left by an exception.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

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

    @contextmanager
    def heeded(self) -> Iterator[None]:
        """Leave the block, quietly, if this passes while some set-up in it has far to go."""
        outer = _heeded.get()
        token = _heeded.set((self, outer[1] if outer else clock.now() + GRACE_SECONDS))
        try:
            yield
        except _Overdue:
            pass
        finally:
            _heeded.reset(token)


class _Overdue(Exception):
    pass


_heeded = ContextVar[tuple[Deadline, float] | None]("heeded", default=None)


def heed() -> None:
    """Leave the innermost block of `Deadline.heeded`, if its time is up."""
    if (heeded := _heeded.get()) and clock.now() > heeded[1] and heeded[0].passed:
        raise _Overdue


def parts_of(rows: int, width: int = 1) -> Iterator[slice]:
    """Share out some rows so that each part is a moment's work, and `heed` between them."""
    step = max(AT_ONCE // max(width, 1), 1)
    for start in range(0, rows, step):
        if start:
            heed()
        yield slice(start, min(start + step, rows))
