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


def _start_compiler() -> subprocess.Popen[str]:
    # numba's settings are for the user's own code, but for those that name the processor.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("NUMBA_") or name.startswith("NUMBA_CPU_")
    }
    path = os.pathsep.join(str(Path(each).absolute()) for each in sys.path)
    return subprocess.Popen(
        [sys.executable, "-P", *["-O"] * sys.flags.optimize, "-m", f"{__package__}.compiler"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="ascii",
        env=environment | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,  # Ctrl-C is for the parent to answer
    )


class _Worker:
    """A thread starts its process, since Ctrl-C in the middle of that would leave an orphan."""

    kernel: Kernel

    def __init__(self, replies: "SimpleQueue[Reply]") -> None:
        self.lowered = set[Helper]()
        self._replies = replies
        self._process: subprocess.Popen[str] | None = None
        self._is_stopped = False
        self._starting = threading.Lock()

    def begin(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.lowered.update(reached_from(kernel))
        try:
            threading.Thread(target=self._reply, daemon=True).start()
        except RuntimeError:  # a limit on processes counts threads too
            self._replies.put((self, None))

    def stop(self) -> None:
        with self._starting:
            self._is_stopped = True
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()

    def _reply(self) -> None:
        code = None
        with suppress(OSError, ValueError):  # it has died, or there is no room for a process
            with self._starting:
                if self._is_stopped:
                    return
                self._process = self._process or _start_compiler()
            code = _ask(self._process, self.kernel)
        self._replies.put((self, code))


def _ask(compiler: subprocess.Popen[str], kernel: Kernel) -> bytes | None:
    """Its answer names the file that it has made, which shows that it had the same source."""
    assert compiler.stdin and compiler.stdout
    print(kernel.name, file=compiler.stdin, flush=True)
    answer = next((line for line in compiler.stdout if line.startswith(kernel.name)), "")
    name, digits = answer.split()
    is_whole = answer.endswith("\n")
    return bytes.fromhex(digits) if is_whole and name == file_name(kernel) else None
