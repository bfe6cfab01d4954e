"""The one interface of all engines: a search that runs in slices."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from math import inf
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import Order
from polysolve.native.signatures import RowsOf

SLICE_SECONDS = 0.02  # Ctrl-C and time limits wait for a slice to end
Solutions = RowsOf[NDArray[np.int32]]  # a row of option numbers for each, padded with -1
# From the options that some nodes have chosen to pairs: a node, and an option or -1 for all.
Barred = Callable[[Solutions], tuple[NDArray[np.intp], NDArray[np.intp]]]


class Setup(NamedTuple):
    """What a search is given beside its matrix. Each engine takes what it has a use for."""

    keep: int = 0  # solutions between calls of `take`; with none to keep, a search only counts
    seed: int = 0
    order: Order | None = None  # of the cells, for an engine that fills them in turn
    memory: int = 1 << 30  # bytes
    tags: NDArray[np.int64] | None = None  # by option; their sum is a solution's *trail*
    weights: NDArray[np.int64] | None = None  # by option; a solution counts for their product


class Price(NamedTuple):
    """What a sample says of a whole search. Only the ratios of prices steer any choice."""

    seconds: float = inf
    step_seconds: float = 0.0
    solutions: float = 0.0


class Search(ABC):
    """A paused search of one matrix, as `remainder` leaves it.

    An engine must be able to start and to `advance`. All else is optional.
    """

    done = False
    found = 0  # solutions so far
    steps = 0  # work so far, in the engine's own unit
    is_committed = False  # it is past the part of its work whose length cannot be foreseen
    _slice = 64

    @abstractmethod
    def __init__(self, matrix: Matrix, setup: Setup) -> None:
        """Raise Unsuited if the matrix does not fit."""

    @abstractmethod
    def advance(self, steps: int) -> None:
        """Go on for about that many steps, or until `keep` solutions are waiting."""

    @staticmethod
    def step_seconds(matrix: Matrix) -> float:
        """Guess the cost of a step near the root: infinite if the matrix does not fit."""
        return inf

    @staticmethod
    def price(matrix: Matrix, setup: Setup, effort: float) -> Price:
        """Estimate a whole search, from about `effort` seconds of sampling."""
        return Price()

    @staticmethod
    def dead_options(matrix: Matrix) -> NDArray[np.bool_]:
        """Mark the options that would at once leave some item with no way to be covered."""
        return np.zeros(matrix.option_count, np.bool_)

    def take(self) -> Solutions:
        """Hand over the solutions kept since the last call."""
        return np.empty((0, 0), np.int32)

    def take_trails(self) -> NDArray[np.int64]:
        """Hand over their trails instead, if this engine cannot list."""
        return np.empty(0, np.int64)

    def split(self) -> "Search | None":
        """Hand about half of the remaining work to a new search, if this engine can."""
        return None

    def prune(self, barred: Barred) -> int:
        """If this engine can, take options from its waiting nodes. Return how many it took."""
        return 0

    def close(self) -> None:  # noqa: B027
        """Give up the search, and free whatever would not be freed by itself."""

    def slices(self, deadline: Deadline, budget: float = inf) -> Iterator[None]:
        """Advance, and yield after each short slice, until done or out of time or steps."""
        end = self.steps + budget
        while not self.done and self.steps < end and not deadline.passed:
            before = self.steps
            began = perf_counter()  # not the work clock, which another thread may pause
            self.advance(max(int(min(self._slice, end - self.steps)), 1))
            seconds = perf_counter() - began
            if seconds > 2 * SLICE_SECONDS:
                self._slice = max(int(self._slice * max(SLICE_SECONDS / seconds, 1 / 8)), 1)
            elif seconds < SLICE_SECONDS / 2 and self.steps - before >= self._slice:
                self._slice *= 8 if seconds < SLICE_SECONDS / 16 else 2
            yield


def search_bytes(entries: int, options: int) -> int:
    """Return about what it takes to hold a remainder of a large matrix, and its links."""
    return 36 * entries + 40 * options


def sample_width(matrix: Matrix, node_seconds: float, seconds: float) -> int:
    """Return how many nodes of each level a sample can keep in about that many seconds."""
    depth = np.maximum(matrix.least, 1).sum() * matrix.option_count / (len(matrix.items) + 1)
    children = 5 * (min(depth, matrix.option_count) + 1)
    return max(int(seconds / (children * node_seconds)), 1)


def deal(stack: NDArray[Any], other: NDArray[Any], length: int, size: int) -> tuple[int, int]:
    """Move every second record of `size` words to another stack. Return the lengths of both."""
    records = stack[:length].reshape(-1, size)
    kept, given = records[::2].flatten(), records[1::2].flatten()
    stack[: len(kept)], other[: len(given)] = kept, given
    return len(kept), len(given)
