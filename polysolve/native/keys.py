"""The key of a kernel: a hash of just what it is compiled from.

That is its signature, the bytecode and constants of the functions that it reaches, and our
compiler. So comments, docstrings and the rest of a module can change, and the key stays.
"""

from collections.abc import Iterator
from functools import cache
from importlib.util import source_hash
from pathlib import Path
from types import CodeType, ModuleType

import numpy as np

from polysolve.native.jit import Helper, Kernel
from polysolve.native.lanes import LANES
from polysolve.native.signatures import signature_of


@cache
def key_of(kernel: Kernel) -> str:
    sources = [_source_of(each) for each in reached_from(kernel)]
    return digest(_compiler_key(), signature_of(kernel.function), sources)


def symbol_of(kernel: Kernel) -> str:
    """Name a kernel's entry in its machine code."""
    return f"entry_{key_of(kernel)}"


@cache
def reached_from(kernel: Kernel) -> list[Helper]:
    """Return a kernel and all the helpers that it calls, directly or through others."""
    reached: list[Helper] = [kernel]
    for caller in reached:
        called = (value for _, value in _globals_of(caller) if isinstance(value, Helper))
        reached += [each for each in called if each not in reached]
    return reached


def digest(*values: object) -> str:
    """Hash as Python does for its own cache: hashlib would load OpenSSL, at 3 ms and 4 MB."""
    return source_hash(repr(values).encode()).hex()


@cache
def _compiler_key() -> str:
    folder = Path(__file__).parent
    paths = [folder / "llvm.py", folder / "signatures.py", *sorted(folder.glob("compiler/*.py"))]
    return digest(LANES, *(path.read_bytes() for path in paths))


@cache
def _source_of(helper: Helper) -> object:
    function = helper.function
    code = function.__code__
    constants = [None if each is function.__doc__ else each for each in code.co_consts]
    values = [(name, _described(value)) for name, value in _globals_of(helper)]
    body = code.co_code, code.co_names, code.co_varnames, list(map(_described, constants))
    return helper.name, helper.is_inlined, body, values


def _globals_of(helper: Helper) -> Iterator[tuple[str, object]]:
    """Yield the globals that a function names, and what it names in any module of ours."""
    names = helper.function.__code__.co_names
    namespaces = [helper.function.__globals__]
    for namespace in namespaces:
        for name in filter(namespace.__contains__, names):
            value = namespace[name]
            if isinstance(value, ModuleType) and value.__name__.startswith("polysolve."):
                namespaces.append(vars(value))
            yield name, value


def _described(value: object) -> object:
    """Describe a constant in words that are the same in every process."""
    assert not isinstance(value, CodeType), "a key cannot see into a nested function"
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype, value.tolist()
    if isinstance(value, Helper):
        return value.name
    if hasattr(value, "__name__"):  # a module, a class or a function
        return getattr(value, "__module__", None), value.__name__, getattr(value, "_fields", None)
    return value
