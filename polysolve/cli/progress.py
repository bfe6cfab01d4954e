"""Progress bars, on standard error and only on a terminal."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from typing import Any

from polysolve.base.deadline import clock
from polysolve.base.progress import Listener, Progress
from polysolve.cli.output import console

QUIET_SECONDS = 0.3  # quick work shows no bar


@contextmanager
def progress_bar(hidden: bool = False) -> Iterator[Listener | None]:
    """Lend the `progress=` of a call, or None if there is nowhere to show it."""
    if hidden or not sys.stderr.isatty():
        yield None
        return
    bar = _Bar()
    began = first_share = None

    def update(now: Progress) -> None:
        nonlocal began, first_share
        words, share, _ = now
        began = began or clock.now()
        first_share = share if first_share is None else first_share  # a resumed run has a start
        elapsed = clock.now() - began
        if elapsed < QUIET_SECONDS:
            return
        if share:
            words += f", {share:.0%}"
        if share and (gain := share - (first_share or 0)) > 0:
            words += f", about {duration(elapsed * (1 - share) / gain)} left"
        bar.show(words, share)

    try:
        yield update
    finally:
        bar.close()


class CompilingBar(logging.Handler):
    """Shows how far the compiler has come, which any command may have to wait for."""

    def __init__(self) -> None:
        super().__init__()
        self._bar = _Bar()

    def emit(self, record: logging.LogRecord) -> None:
        if hasattr(record, "compiling") and sys.stderr.isatty():
            if record.compiling:
                self._bar.show(record.compiling.text, record.compiling.share)
            else:
                self._bar.close()


class _Bar:
    """One line of the display that all bars share, as a terminal can have only one."""

    def __init__(self) -> None:
        self._task: Any = None

    def show(self, words: str, share: float | None) -> None:
        display = _display()
        if self._task is None:
            self._task = display.add_task(words, total=None)
        total = 1 if share else None
        display.update(self._task, description=words, completed=share or 0, total=total)
        display.start()

    def close(self) -> None:
        task, self._task = self._task, None
        if task is None:
            return
        if len(_display().tasks) == 1:
            _display().stop()
        _display().remove_task(task)


@cache
def _display() -> Any:
    with clock.paused():
        from rich import progress
    return progress.Progress(
        progress.BarColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.TimeElapsedColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )


class Latest:
    """A `progress=` that keeps the result so far, for when a call ends in an exception."""

    def __init__(self, bar: Listener | None) -> None:
        self._bar = bar
        self.so_far: Any = None

    def __call__(self, now: Progress) -> None:
        self.so_far = now.so_far
        if self._bar:
            self._bar(now)


def duration(seconds: float) -> str:
    """Put a time into the unit that suits it.

    >>> duration(0.0123), duration(4000), duration(1e12)
    ('12 ms', '1:06:40', '3.2e+04 years')
    """
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 100:
        return f"{seconds:.1f} s"
    years = seconds / (365.25 * 24 * 3600)
    return str(timedelta(seconds=round(seconds))) if years < 1 else f"{years:.2g} years"
