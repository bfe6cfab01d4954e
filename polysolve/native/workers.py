"""Compilers in processes of their own, which compiler/__main__.py runs.

They are plain subprocesses. Those of `multiprocessing` would run the user's script again.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from polysolve.base.memory import how_many_fit
from polysolve.base.progress import REPORT_SECONDS
from polysolve.base.quotas import all_cores
from polysolve.native.cache import file_name
from polysolve.native.jit import Helper, Kernel
from polysolve.native.keys import reached_from

WORKER_BYTES = 350 << 20
WORTH_A_WORKER = 3_000  # bytes of bytecode, which take about as long to compile as one to start

Reply = tuple["_Worker", bytes | None]  # None if it has failed


def compile_in_workers(
    kernels: list[Kernel], waiting: Callable[[], None]
) -> Iterator[tuple[Kernel, bytes]]:
    """Yield each kernel with its code, unless workers fail. Call `waiting` every moment."""
    left, replies = list(kernels), SimpleQueue[Reply]()
    sizes = list(map(size_of, kernels))
    share = max(*sizes, WORTH_A_WORKER)  # smaller shares would only wait for the largest kernel
    wanted = min(all_cores(), len(kernels), sum(sizes) // share + 1)
    workers: list[_Worker] = []

    def give_work(worker: _Worker) -> None:
        elsewhere = set[Helper]().union(*(each.lowered for each in workers)) - worker.lowered
        worker.begin(max(left, key=lambda kernel: _urgency(kernel, elsewhere)))
        left.remove(worker.kernel)

    try:
        with suppress(OSError):  # there may be no room for another process
            while _is_plain_python() and len(workers) < how_many_fit(WORKER_BYTES, wanted):
                workers.append(_Worker(replies))
                give_work(workers[-1])
        busy = len(workers)
        while busy:
            waiting()
            with suppress(Empty):
                worker, code = replies.get(timeout=REPORT_SECONDS)
                kernel = worker.kernel
                if code and left:
                    give_work(worker)
                else:
                    busy -= 1
                if code:
                    yield kernel, code
    finally:
        for worker in workers:
            worker.stop()


def size_of(kernel: Kernel) -> int:
    """Return a guess at the work of compiling a kernel."""
    return _bytecode_in(reached_from(kernel))


def _urgency(kernel: Kernel, elsewhere: set[Helper]) -> int:
    """Rank the largest first, but put off one whose helpers another worker has lowered."""
    return size_of(kernel) - 2 * _bytecode_in(elsewhere.intersection(reached_from(kernel)))


def _bytecode_in(helpers: Iterable[Helper]) -> int:
    return sum(len(each.function.__code__.co_code) for each in helpers)


def _is_plain_python() -> bool:
    """In a program that embeds Python, the executable is that program."""
    return Path(sys.executable or "").name.lower().startswith("python")


class _Worker:
    kernel: Kernel

    def __init__(self, replies: "SimpleQueue[Reply]") -> None:
        self.lowered = set[Helper]()
        self._replies = replies
        # numba's settings are for the user's own code, but for those that name the processor.
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("NUMBA_") or name.startswith("NUMBA_CPU_")
        }
        path = os.pathsep.join(str(Path(each).absolute()) for each in sys.path)
        self._process = subprocess.Popen(
            [sys.executable, "-P", *["-O"] * sys.flags.optimize, "-m", f"{__package__}.compiler"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="ascii",
            env=environment | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent to answer
        )

    def begin(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.lowered.update(reached_from(kernel))
        threading.Thread(target=self._ask, daemon=True).start()

    def stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()

    def _ask(self) -> None:
        """Its answer names the file that it has made, which shows that it had the same source."""
        assert self._process.stdin and self._process.stdout
        code = None
        with suppress(OSError, ValueError):
            print(self.kernel.name, file=self._process.stdin, flush=True)
            lines = self._process.stdout
            answer = next((line for line in lines if line.startswith(self.kernel.name)), "")
            name, digits = answer.split()
            if name == file_name(self.kernel) and answer.endswith("\n"):
                code = bytes.fromhex(digits)
        self._replies.put((self, code))
