"""The decorators of compiled code. They only mark functions, which numba compiles when it must.

A *kernel* is called from Python, and a *helper* from compiled code. Neither may allocate or raise.
Avoid `:=` in them: numba often cannot type it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
EntryPoint = Callable[..., Any]  # runs a kernel

expected: tuple[str, ...] = ()  # modules, within polysolve


class NotLoadable(Exception):
    """Machine code cannot be made or loaded here, though numba may still run the kernel."""


class Helper:
    def __init__(self, function: Callable[..., Any], is_inlined: bool = False) -> None:
        self.function = function
        self.is_inlined = is_inlined
        self.name = f"{function.__module__}.{function.__name__}"


class Kernel(Helper):
    """Finds its machine code when it is first called."""

    entry: EntryPoint | None = None

    def __call__(self, *arguments: Any) -> Any:
        if self.entry is None:
            from polysolve.native.loading import load

            return load(self)(*arguments)
        return self.entry(*arguments)


@dataclass(frozen=True)
class Instruction:
    """An operation of the processor's, which compiler/instructions.py defines under this name."""

    name: str


def expect(modules: tuple[str, ...]) -> None:
    """Name the kernels of the job that begins. If it lacks one, all are compiled side by side."""
    global expected
    expected = modules


def kernel(function: Function) -> Function:
    """Mark a function that Python calls. Its annotations are its signature: see `signatures`."""
    return cast(Function, Kernel(function))


def helper(function: Function) -> Function:
    """Mark a function that only compiled code calls."""
    return cast(Function, Helper(function))


def inline(function: Function) -> Function:
    """Mark a helper that is compiled into each of its callers."""
    return cast(Function, Helper(function, is_inlined=True))


def instruction(name: str) -> Any:
    return Instruction(name)
