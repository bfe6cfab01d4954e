"""Machine code on disk. A file that is stale, damaged or foreign costs only a compile.

A kernel is one file, named kernel.target.key.bin. The *target* hashes the processor and the
toolchain. A checksum at the file's start covers its name and its code.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import source_hash
from pathlib import Path

import llvmlite
import numpy as np

from polysolve.native.jit import Kernel
from polysolve.native.keys import digest, key_of
from polysolve.native.machine import processor

_CHECKSUM_BYTES = len(source_hash(b""))
_unsaved: dict[str, bytes] = {}  # by file name, for a process that cannot write


def file_name(kernel: Kernel) -> str:
    return f"{kernel.name}.{_target()}.{key_of(kernel)}.bin"


def read(kernel: Kernel) -> bytes | None:
    name = file_name(kernel)
    for folder in _folders():
        with suppress(OSError):
            stored = (folder / name).read_bytes()
            checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == _checksum(name, code):
                return code
    return _unsaved.get(name)


def write(kernel: Kernel, code: bytes) -> None:
    """Keep a kernel's code on the disk, or else for the rest of this process."""
    _unsaved[file_name(kernel)] = code
    with suppress(OSError):
        save_the_unsaved()


def save_the_unsaved() -> None:
    """Each file replaces any that an earlier source of its kernel gave for the same target."""
    for name, code in list(_unsaved.items()):
        folder = writable_folder()
        kernel_and_target, _key, _ending = name.rsplit(".", 2)
        for earlier in folder.glob(f"{kernel_and_target}.*.bin"):
            earlier.unlink(missing_ok=True)
        _write_whole(folder / name, _checksum(name, code) + code)
        _unsaved.pop(name, None)


def lock_file() -> Path:
    """Return the file that a process locks while it compiles for this target."""
    return writable_folder() / f"{_target()}.lock"


def writable_folder() -> Path:
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        if folder.is_dir() and os.access(folder, os.W_OK | os.X_OK):
            return folder
    raise OSError(f"{folder} cannot be written; name another folder in NUMBA_CACHE_DIR")


def _folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, "polysolve")
        return
    yield Path(__file__).with_name("__pycache__")
    from platformdirs import user_cache_path

    yield user_cache_path("polysolve")


@cache
def _target() -> str:
    numpy = np.__version__.partition(".")[0]  # which fixes how an array lies in memory
    python = sys.implementation.cache_tag, object.__basicsize__
    return digest(processor(), python, numpy, llvmlite.__version__)


def _checksum(name: str, code: bytes) -> bytes:
    return source_hash(name.encode() + code)


def _write_whole(path: Path, content: bytes) -> None:
    draft = path.with_suffix(f".{os.urandom(4).hex()}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
