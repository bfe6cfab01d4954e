"""Who does the tasks: threads, processes or a Dask cluster, all behind one interface.

A task turns an input into an output. It must not depend on where or how often it runs, since a
cluster repeats the tasks of a worker that dies. Quick tasks travel in *bundles*, since a trip costs
as much for one as for many. The *work* is given a whole bundle, and yields the outputs in order.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Generic, Self, TypeVar

from polysolve.base.deadline import Deadline, clock

Input = TypeVar("Input")
Output = TypeVar("Output")
Task = Callable[[Input, Deadline], Output]
Work = Callable[[list[Input], Deadline], Iterator[Output]]

PATIENCE_SECONDS = 0.1  # an endless wait may miss Ctrl-C
TASKS_PER_THREAD = 3  # in hand, so that no thread waits for its next
LARGEST_BUNDLE = 128
OVERRUN = 4  # times its planned length, after which a bundle hands back what it has not begun
LONGEST_HOLD = 1.0  # seconds after that, when it also hands back the task under way
LOOK_AHEAD = 32  # results held back behind a slow task, for each task in hand


@dataclass
class Slot(Generic[Input, Output]):
    """An input, and its output once that is known."""

    input: Input
    output: Output | None = None


class Workers(ABC):
    """Runs tasks. Leaving its `with` block stops those that are unfinished."""

    bundle_seconds = 0.1  # of work, to outweigh a trip

    def __init__(self) -> None:
        self._running: dict[Any, tuple[Work[Any, Any], Sequence[Slot[Any, Any]]]] = {}  # by future
        self._bundle_size, self._task_seconds = 1, 0.0
        self._ended: SimpleQueue[Any] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    @abstractmethod
    def threads(self) -> int:
        """Return how many tasks can run at once."""

    @property
    def busy(self) -> bool:
        return bool(self._running)

    @property
    def full(self) -> bool:
        return len(self._running) >= TASKS_PER_THREAD * self.threads()

    def start(self, work: Work[Input, Output], *slots: Slot[Input, Output]) -> None:
        bundled = partial(_work_through, work, OVERRUN * self.bundle_seconds)
        future = self._submit(bundled, [slot.input for slot in slots])
        self._running[future] = work, slots
        future.add_done_callback(self._ended.put)

    def finished(self, wait: bool = True) -> Iterator[Slot[Any, Any]]:
        """Yield the slots that were filled since the last call; `wait` a moment for the first."""
        while True:
            try:
                future = self._ended.get(wait, PATIENCE_SECONDS)
            except Empty:
                return
            work, slots = self._running.pop(future)
            outputs = []
            if not self._deserves_another_try(future):
                outputs, seconds = self._result(future)
                wait = False
                self._learn(len(outputs), seconds)
            for slot in slots[len(outputs) :]:
                self.start(work, slot)
            for slot, output in zip(slots, outputs, strict=False):
                slot.output = output
                yield slot

    def fill(
        self,
        work: Work[Input, Output],
        slots: Iterable[Slot[Input, Output]],
        keep: Callable[[Input, Output], None],
        deadline: Deadline | None = None,
    ) -> Iterator[tuple[Input, Output]]:
        """Do the work of each empty slot, and yield them all in order, in bounded memory.

        `keep` sees a new output at once, though it may wait for its turn to be yielded. At the
        deadline, the slots that are still empty are left out.
        """
        coming, line = iter(slots), deque[Slot[Input, Output]]()
        bundle: list[Slot[Input, Output]] = []
        while not (deadline and deadline.passed):
            longest = max(LOOK_AHEAD, 2 * self._bundle_size) * TASKS_PER_THREAD * self.threads()
            has_room = not self.full and len(line) < longest
            if slot := next(coming, None) if has_room else None:
                line.append(slot)
                if slot.output is None:
                    bundle.append(slot)
            elif not line:
                return
            if bundle and (slot is None or len(bundle) >= self._bundle_size):
                self.start(work, *bundle)
                bundle = []
            for done in self.finished(wait=slot is None):
                keep(done.input, done.output)  # type: ignore[arg-type]
            while line and (output := line[0].output) is not None:
                yield line.popleft().input, output
        yield from ((slot.input, slot.output) for slot in line if slot.output is not None)

    def _learn(self, tasks: int, seconds: float) -> None:
        """Size the bundles by recent tasks, and slowly enough that a short batch stays spread."""
        weight = 1 / 4 if self._task_seconds else 1
        self._task_seconds += weight * (seconds / tasks - self._task_seconds)
        fitting = int(self.bundle_seconds / max(self._task_seconds, 1e-6))
        self._bundle_size = max(min(fitting, self._bundle_size * 5 // 4 + 1, LARGEST_BUNDLE), 1)

    @abstractmethod
    def _submit(self, work: Task[Input, Output], given: Input) -> Any:
        """Start a task, and return its future."""

    @abstractmethod
    def _stop(self) -> None: ...

    def _deserves_another_try(self, future: Any) -> bool:
        return False

    def _result(self, future: Any) -> Any:
        return future.result()


def one_by_one(task: Task[Input, Output]) -> Work[Input, Output]:
    return partial(_one_by_one, task)


def _one_by_one(
    task: Task[Input, Output], inputs: list[Input], deadline: Deadline
) -> Iterator[Output]:
    return (task(given, deadline) for given in inputs)


def _work_through(
    work: Work[Input, Output], seconds: float, inputs: list[Input], cancel: Deadline
) -> tuple[list[Output], float]:
    """Do the first input, and more while there is time. Return the outputs and the seconds."""
    began, outputs = clock.now(), list[Output]()
    hold = Deadline(seconds + LONGEST_HOLD)
    deadline = Deadline(parent=cancel, stops=lambda: outputs and hold.passed)
    for output in work(inputs, deadline):
        if outputs and deadline.passed:  # it was cut short, so that the finished ones can be kept
            break
        outputs.append(output)
        if clock.now() - began > seconds or cancel.passed:
            break
    return outputs, clock.now() - began


class Threads(Workers):
    bundle_seconds = 0.03

    def __init__(self, threads: int) -> None:
        super().__init__()
        self._threads, self._pool, self._cancel = threads, ThreadPoolExecutor(threads), Deadline()

    def threads(self) -> int:
        return self._threads

    def _submit(self, work: Task[Input, Output], given: Input) -> Any:
        return self._pool.submit(work, given, self._cancel)

    def _stop(self) -> None:
        self._cancel.cancel()
        self._pool.shutdown(cancel_futures=True)
