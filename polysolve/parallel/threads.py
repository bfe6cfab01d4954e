"""Work on several threads, which all stop soon after Ctrl-C or an error in one."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from itertools import count
from typing import NamedTuple, TypeVar

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import OutOfTime
from polysolve.base.memory import how_many_fit
from polysolve.cover.problem import Matrix
from polysolve.cover.search import SLICE_SECONDS, Search, search_bytes

Input = TypeVar("Input")
SOLO_SECONDS = 0.004  # shorter work is not worth a second thread


def affordable_threads(matrix: Matrix, threads: int, searches_each: int = 1) -> int:
    """Return as many of some threads as the memory allows to have their own copies of a matrix."""
    size = searches_each * search_bytes(len(matrix.items), matrix.option_count)
    return how_many_fit(size, threads)


@contextmanager
def thread_pool(threads: int, deadline: Deadline) -> Iterator[tuple[ThreadPoolExecutor, Deadline]]:
    """Lend threads, with a deadline for them that passes when the block is left."""
    shared = Deadline(parent=deadline)
    pool = ThreadPoolExecutor(max(threads, 1))
    try:
        yield pool, shared
    finally:
        shared.cancel()
        pool.shutdown(cancel_futures=True)


def for_each(
    work: Callable[[Input, Deadline], object],
    inputs: Sequence[Input],
    threads: int,
    deadline: Deadline,
) -> None:
    """Have each thread take the next input, until none is left or the deadline has passed."""
    numbers = count()

    def take_turns(deadline: Deadline) -> None:
        with suppress(OutOfTime), deadline:
            while (number := next(numbers)) < len(inputs) and not deadline.passed:
                work(inputs[number], deadline)

    if (threads := min(threads, len(inputs))) < 2:
        take_turns(deadline)
        return
    with thread_pool(threads, deadline) as (pool, shared):
        running = {pool.submit(take_turns, shared) for _ in range(threads)}
        while running:
            ended, running = wait(running, 0.1, FIRST_EXCEPTION)  # an endless wait may miss Ctrl-C
            for future in ended:
                future.result()


class Job(NamedTuple):
    """A search to run to its end, and what to do with each slice's (search, found, steps)."""

    start: Callable[[], Search]
    collect: Callable[[Search, int, int], None]


def run_jobs(jobs: Iterable[Job], threads: int, deadline: Deadline) -> bool:
    """Run the jobs, and say whether all ended. Calls of `collect` never overlap."""
    with thread_pool(threads - 1, deadline) as (pool, shared):
        queue, began = _JobQueue(jobs, shared), clock.now()
        helpers: list[Future[None]] = []
        for _ in queue.work():
            if not helpers and clock.now() - began > SOLO_SECONDS:
                helpers = [pool.submit(queue.help) for _ in range(threads - 1)]
    for helper in helpers:
        if not helper.cancelled():
            helper.result()
    return queue.unfinished == 0


class _JobQueue:
    """Jobs waiting for a thread. When a thread is idle, a busy one gives it half of its own."""

    def __init__(self, jobs: Iterable[Job], deadline: Deadline) -> None:
        self._waiting = deque(jobs)
        self._deadline = deadline
        self._changed = threading.Condition()
        self._idle = 0
        self.unfinished = len(self._waiting)

    def help(self) -> None:
        try:
            with suppress(OutOfTime), self._deadline:
                for _ in self.work():
                    pass
        finally:
            self._deadline.cancel()

    def work(self) -> Iterator[None]:
        """Run jobs until none is unfinished, and yield after each slice."""
        while job := self._next_job():
            with closing(job.start()) as search:
                found, steps = search.found, search.steps  # it may have run before
                for _ in search.slices(self._deadline):
                    with self._changed:
                        job.collect(search, search.found - found, search.steps - steps)
                        self._share(job, search)
                    found, steps = search.found, search.steps
                    yield
            with self._changed:
                self.unfinished -= search.done
                self._changed.notify_all()

    def _share(self, job: Job, search: Search) -> None:
        if self._idle > len(self._waiting) and not search.done and (half := search.split()):
            self._waiting.append(Job(lambda: half, job.collect))
            self.unfinished += 1
            self._changed.notify()

    def _next_job(self) -> Job | None:
        with self._changed:
            self._idle += 1
            while self.unfinished and not self._waiting and not self._deadline.passed:
                self._changed.wait(SLICE_SECONDS)
            self._idle -= 1
            return self._waiting.popleft() if self._waiting and not self._deadline.passed else None
