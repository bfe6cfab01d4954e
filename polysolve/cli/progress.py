"""Progress bars, on standard error and only on a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from polysolve.base.deadline import clock
from polysolve.cli.output import console

QUIET_SECONDS = 0.3  # quick work shows no bar
Update = Callable[[str, float | None], None]


@contextmanager
def progress_bar(hidden: bool = False) -> Iterator[Update]:
    """Lend a function that shows some words and the share done, if that is known."""
    if hidden or not sys.stderr.isatty():
        yield lambda words, share: None
        return
    with clock.paused():
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
    columns = BarColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    bar = Progress(
        *columns, console=console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    )
    task, first_call, first_share = bar.add_task("", total=None), None, None

    def update(words: str, share: float | None) -> None:
        nonlocal first_call, first_share
        first_call = first_call or time.monotonic()
        first_share = share if first_share is None else first_share  # a resumed run has a start
        elapsed = time.monotonic() - first_call
        if elapsed < QUIET_SECONDS:
            return
        if share:
            words += f", {share:.0%}"
        if share and (gain := share - (first_share or 0)) > 0:
            words += f", about {duration(elapsed * (1 - share) / gain)} left"
        bar.update(task, description=words, completed=share or 0, total=1 if share else None)
        bar.start()

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()


def duration(seconds: float) -> str:
    """
    >>> duration(0.0123), duration(4000), duration(1e12)
    ('12 ms', '1:06:40', '3.2e+04 years')
    """
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 100:
        return f"{seconds:.1f} s"
    years = seconds / (365.25 * 24 * 3600)
    return str(timedelta(seconds=round(seconds))) if years < 1 else f"{years:.2g} years"
