"""What a long call tells its caller as it goes, and how the caller stops it."""

import threading
import time
from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

REPORT_SECONDS = 0.1


class Progress(NamedTuple):
    """How far a call has come: in words, as a `share` from 0 to 1 if known, and as a result.

    `so_far` is the number that a count has found, the best Packing, the Designs, the Cuts or None.
    """

    text: str
    share: float | None = None
    so_far: Any = None


Listener = Callable[[Progress], object]
Cancel = threading.Event | Callable[[], object]


class Watch:
    """Stands between a call and its caller. Every look at the call's deadline comes by here."""

    def __init__(self, report: Listener | None = None, cancel: Cancel | None = None) -> None:
        self.is_shown = report is not None
        self._report = report
        self._is_cancelled: Any = getattr(cancel, "is_set", cancel)
        self._describe: Callable[[], Progress] = lambda: Progress("working")
        self._reported_at = -inf
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type["Watch"], tuple[()]]:
        return Watch, ()  # the caller's functions stay in the caller's process

    def show(self, describe: Callable[[], Progress]) -> None:
        """Report what `describe` says, now and at intervals from now on."""
        self._describe = describe
        self._tell()

    def is_cancelled(self) -> bool:
        """Say whether to stop, and report again if that is due."""
        if self._report and time.monotonic() - self._reported_at > REPORT_SECONDS:
            self._tell()
        return bool(self._is_cancelled and self._is_cancelled())

    def _tell(self) -> None:
        if self._report:
            with self._lock:
                self._reported_at = time.monotonic()
                self._report(self._describe())
