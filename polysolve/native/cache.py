"""Compiled kernels on disk. A file that is stale, damaged or foreign costs only a compile.

numba's own cache watches one source file, trusts what it reads, and keeps an index that two
processes can muddle. Here a kernel is one file, named module.version.function.target.nbc. The
*version* hashes every source file that the module imports, and the *target* the processor, the
toolchain and the types of the arguments. A checksum at its start covers its name and its code.
"""

import hashlib
import inspect
import pickle
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

import llvmlite
import numba
import numpy as np
from numba.core import caching, serialize

from polysolve import _IMPORTED_AT

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^(?:from|import) (polysolve[\w.]*)(?: import (\([^)]*\)|.*))?", re.MULTILINE)
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """Takes the place of one function's cache in numba. No failure in it is an error."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._source = function, Path(inspect.getfile(function))

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        """numba would first load all that its compiler knows, which cached code does not need."""
        with suppress(Exception):
            path = self._path(signature, target_context.codegen())
            stored = path.read_bytes()
            checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == _checksum(path, code):
                with suppress(Exception):
                    return self._numba.rebuild(target_context, pickle.loads(code))
                target_context.refresh()
                return self._numba.rebuild(target_context, pickle.loads(code))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            path = self._path(signature, compiled.codegen)
            if self._numba.check_cachable(compiled):
                self._remove_other_versions(path.parent)
                code = serialize.dumps(self._numba.reduce(compiled))
                _write(path, _checksum(path, code) + code)

    @cached_property
    def _numba(self) -> Any:
        """numba still chooses the folder, and turns compiled code into plain values and back."""
        return caching.CompileResultCacheImpl(self._function)

    @cached_property
    def _prefix(self) -> str:
        sources = [self._source]
        for source in sources:
            sources += [each for each in _read(source)[1] if each not in sources]
        version = _digest(numba.__version__, *(_read(source)[0] for source in sources))
        return f"{self._source.stem}.{version}."

    def _path(self, signature: Any, codegen: Any) -> Path:
        toolchain = sys.implementation.cache_tag, llvmlite.__version__, np.__version__
        switches = numba.config.BOUNDSCHECK, numba.config.OPT
        target = _digest(signature, codegen.magic_tuple(), toolchain, switches)
        folder = Path(self._numba.locator.get_cache_path())
        return folder / f"{self._prefix}{self._function.__name__}.{target}.nbc"

    def _remove_other_versions(self, folder: Path) -> None:
        for path in folder.glob(f"{self._source.stem}.*.nb[cit]"):
            if not path.name.startswith(self._prefix):
                with suppress(OSError):
                    path.unlink()


@cache
def _read(source: Path) -> tuple[str, list[Path]]:
    """Return the hash of a source file, and the files of this package that it imports."""
    text = source.read_text(encoding="utf-8")
    if _IMPORTED_AT <= source.stat().st_mtime <= time.time():
        raise ImportError(f"{source} may have changed since it was imported")
    return _digest(text), list(_imported_by(text))


def _imported_by(text: str) -> Iterator[Path]:
    for module, names in _IMPORT.findall(text):
        place = _ROOT.joinpath(*module.split("."))
        if place.is_dir():
            inside = (place / f"{name}.py" for name in ["__init__", *re.findall(r"\w+", names)])
            yield from filter(Path.is_file, inside)
        else:
            yield place.with_suffix(".py")


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def _checksum(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + code).digest()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{uuid4().hex[:8]}.nbt")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
