"""The decorators that compile kernels. Avoid `:=` in them: numba often cannot type it."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from polysolve.base.deadline import clock
from polysolve.base.errors import InputError
from polysolve.native.cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they need no reference counts, and cannot raise.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

if numba.config.DISABLE_JIT:
    raise InputError("NUMBA_DISABLE_JIT is set, but the kernels only run compiled; unset it")


class _HelperPipeline(numba.core.compiler.Compiler):  # type: ignore[misc]
    """Compiles a helper for linking only.

    numba would optimise each helper again at every level of calls, and make machine code for it,
    though only the kernel's copy ever runs. Skipping both shortens the first wait by a third.
    If numba renames what is replaced here, compiling is merely slow again.
    """

    def __init__(self, typing: Any, target: Any, _library: Any, *arguments: Any) -> None:
        library = target.codegen().create_library("helper")
        if hasattr(library, "_shared_module") and hasattr(library, "_final_module"):
            library._optimize_final_module = partial(_keep_for_linking, library)
        super().__init__(typing, target, library, *arguments)


def _keep_for_linking(library: Any) -> None:
    """Callers link the shared module. In the final one, no function then needs any code."""
    library._shared_module = library._final_module.clone()
    for function in library._shared_module.functions:
        if not function.is_declaration and function.linkage.name == "external":
            function.linkage = "linkonce_odr"
    for function in library._final_module.functions:
        if not function.is_declaration:
            function.linkage = "available_externally"


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, on first use, and keep the result on disk."""
    compiled = numba.njit(**_OPTIONS)(function)
    compiled._cache = KernelCache(function)
    # numba calls these only on meeting new argument types, to load or compile code for them.
    for name in ("typeof_pyval", "_compile_for_args"):
        if hasattr(compiled, name):
            setattr(compiled, name, clock.paused()(getattr(compiled, name)))
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(
        Function,
        numba.njit(no_cpython_wrapper=True, pipeline_class=_HelperPipeline, **_OPTIONS)(function),
    )


def inline(function: Function) -> Function:
    """Compile a helper into each of its callers."""
    options = {
        "forceinline": True,
        "no_cpython_wrapper": True,
        "pipeline_class": _HelperPipeline,
        **_OPTIONS,
    }
    return cast(Function, numba.njit(**options)(function))


def pasted(function: Function) -> Function:
    """Paste a thin wrapper into its callers before they are compiled.

    Compiled on its own, it would link all that it calls once more, which takes seconds.
    """
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))


def instruction(returns: Any, emit: Callable[..., Any]) -> Any:
    """Define an operation for kernels by the LLVM code that `emit(builder, *arguments)` writes.

    An array argument arrives as a pointer to its first element.
    """

    def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
        kinds, values = signature.args[0], numba.core.cgutils.unpack_tuple(builder, packed[0])
        arguments = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, numba.types.Array)
            else value
            for kind, value in zip(kinds, values, strict=True)
        ]
        result = emit(builder, *arguments)
        return context.get_dummy_value() if result is None else result

    def typer(_context: Any, *arguments: Any) -> Any:
        return returns(numba.types.StarArgTuple.from_types(arguments)), generate

    typer.__module__, typer.__name__ = emit.__module__, emit.__name__
    return numba.extending.intrinsic(typer)


class _PauseTheClock(event.Listener):  # type: ignore[misc]
    def on_start(self, _event: Any) -> None:
        clock.pause()

    def on_end(self, _event: Any) -> None:
        clock.resume()


class _AnnounceOnce(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, compilation: Any) -> None:
        ours = str(compilation.data["dispatcher"].py_func.__module__).startswith("polysolve.")
        if ours and not self.announced:
            self.announced = True
            logging.getLogger("polysolve").info(
                "Compiling for this processor; this takes some seconds, the first time only."
            )

    def on_end(self, _event: Any) -> None:
        pass


event.register("numba:compiler_lock", _PauseTheClock())
event.register("numba:compile", _AnnounceOnce())
