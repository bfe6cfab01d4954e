"""Fill the cache: compile the kernels that it lacks, side by side, and each only once."""

import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path

from filelock import FileLock, Timeout

from polysolve.base.deadline import check_cancelled
from polysolve.base.errors import InputError
from polysolve.base.progress import REPORT_SECONDS, Listener, Progress
from polysolve.base.words import counted
from polysolve.native import cache, jit
from polysolve.native.jit import Kernel, NotLoadable
from polysolve.native.workers import compile_in_workers, size_of

PATIENCE_SECONDS = 300  # with another process that compiles, since it may be suspended
_ROOT = Path(__file__).parents[1]
_log = logging.getLogger("polysolve")


def every_kernel() -> list[Kernel]:
    return _kernels_in(_ROOT.rglob("*.py"))


def _companions_of(kernel: Kernel) -> list[Kernel]:
    """Return what to compile along with a kernel: all that the job expects, or its neighbours."""
    paths = (_ROOT.joinpath(*name.split(".")).with_suffix(".py") for name in jit.expected)
    expected = _kernels_in(paths)
    if kernel in expected:
        return expected
    folder = Path(kernel.function.__code__.co_filename).parent
    neighbours = _kernels_in(folder.glob("*.py")) if folder.is_relative_to(_ROOT) else []
    return neighbours if kernel in neighbours else [kernel]


def build_for(kernel: Kernel) -> None:
    """Compile a kernel that is wanted now, and its companions."""
    _build(
        _companions_of(kernel), ", once; `polysolve compile` does all in one go.", lambda _: None
    )


def build_all(listener: Listener) -> int:
    """Compile all that the cache lacks, and return how many those were."""
    kernels = every_kernel()
    try:
        if any(cache.read(kernel) is None for kernel in kernels):
            cache.writable_folder()  # so as to refuse before the work, and not after
        compiled = _build(kernels, ".", listener)
        cache.save_the_unsaved()
    except OSError as error:
        raise InputError(f"the kernels cannot be saved: {error}") from None
    return compiled


def _build(kernels: list[Kernel], remark: str, listener: Listener) -> int:
    def report(progress: Progress) -> None:
        _log.debug("%s", progress.text, extra={"compiling": progress})
        listener(progress)
        check_cancelled()

    try:
        with _turn(report):
            if missing := [kernel for kernel in kernels if cache.read(kernel) is None]:
                _log.info(
                    "Compiling %s for this processor%s", counted(len(missing), "kernel"), remark
                )
                _compile(missing, report)
    finally:
        _log.debug("compiling has ended", extra={"compiling": None})
    return len(missing)


def _compile(kernels: list[Kernel], report: Listener) -> None:
    left = set(kernels)

    def tell() -> None:
        text = f"{len(kernels) - len(left)} of {len(kernels)} kernels compiled"
        report(Progress(text, 1 - sum(map(size_of, left)) / sum(map(size_of, kernels))))

    for kernel, code in compile_in_workers(kernels, tell):
        cache.write(kernel, code)
        left.remove(kernel)
    for kernel in list(left):  # as no worker could, or its source is no longer that on the disk
        tell()
        cache.write(kernel, _compiled_here(kernel))
        left.remove(kernel)


def _compiled_here(kernel: Kernel) -> bytes:
    try:
        from polysolve.native.compiler.objects import object_file

        return object_file(kernel)
    except Exception as error:  # a numba that is newer than this code can fail in any way
        raise NotLoadable(error) from error


@contextmanager
def _turn(report: Listener) -> Iterator[None]:
    """Wait until no other process compiles for this cache, and keep them waiting in turn."""
    give_up = time.monotonic() + PATIENCE_SECONDS
    with ExitStack() as stack:
        while time.monotonic() < give_up and not _takes_the_lock(stack):
            report(Progress("waiting for another process, which compiles"))
        yield


def _takes_the_lock(stack: ExitStack) -> bool:
    with suppress(OSError, NotImplementedError):  # where there can be no lock, none is needed
        lock = FileLock(cache.lock_file())
        try:
            stack.enter_context(lock.acquire(REPORT_SECONDS))
        except Timeout:
            return False
    return True


def _kernels_in(paths: Iterable[Path]) -> list[Kernel]:
    kernels = []
    for path in sorted(paths):
        if "\n@kernel\n" in path.read_text(encoding="utf-8"):
            module = import_module(".".join(path.relative_to(_ROOT.parent).with_suffix("").parts))
            defined = (each for each in vars(module).values() if isinstance(each, Kernel))
            kernels += [each for each in defined if each.function.__module__ == module.__name__]
    return kernels
