"""The one interface of all engines: a search that runs in slices."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polysolve.clock import Deadline, clock

SLICE_SECONDS = 0.02  # Ctrl-C and time limits wait for a slice to end
Solutions = NDArray[np.int32]  # a row of option numbers for each, padded with -1


class Search(ABC):
    """A paused search of one matrix, as `remainder` leaves it.

    An engine is made from the matrix and the number of solutions to `keep` between calls of
    `take`. It pauses when it has that many; with none to keep, it only counts.
    """

    name: str
    splits = False
    done = False
    found = 0  # solutions so far
    steps = 0  # work so far, in the engine's own unit
    _slice = 64

    @abstractmethod
    def advance(self, steps: int) -> None:
        """Go on for about that many steps."""

    def take(self) -> Solutions:
        """Hand over the solutions kept since the last call."""
        return np.empty((0, 0), np.int32)

    def split(self) -> "Search":
        """Hand about half of the remaining work to a new search, if this engine `splits`."""
        raise NotImplementedError

    def close(self) -> None:  # noqa: B027
        """Give up the search, and free whatever would not be freed by itself."""

    def slices(self, deadline: Deadline, budget: float = float("inf")) -> Iterator[None]:
        """Advance, and yield after each short slice, until done or out of time or steps."""
        end = self.steps + budget
        while not self.done and self.steps < end and not deadline.passed:
            began, before = clock.now(), self.steps
            self.advance(max(int(min(self._slice, end - self.steps)), 1))
            seconds = clock.now() - began
            if seconds > 2 * SLICE_SECONDS:
                self._slice = max(self._slice // 2, 1)
            elif seconds < SLICE_SECONDS / 2 and self.steps - before >= self._slice:
                self._slice *= 8 if seconds < SLICE_SECONDS / 16 else 2
            yield


def deal(stack: NDArray[Any], other: NDArray[Any], length: int, size: int) -> tuple[int, int]:
    """Move every second record of `size` words to another stack. Return the lengths of both."""
    records = stack[:length].reshape(-1, size)
    kept, given = records[::2].flatten(), records[1::2].flatten()
    stack[: len(kept)], other[: len(given)] = kept, given
    return len(kept), len(given)
