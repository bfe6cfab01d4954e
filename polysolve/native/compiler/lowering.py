"""From Python functions to LLVM's language, by numba, with nothing optimised yet.

Left to itself, numba optimises each helper again at every level of calls, and makes machine code
for it, though only the kernel's copy ever runs. Here each function is lowered once.
"""

from functools import cache
from inspect import signature
from typing import Any

from numba.core import cgutils, compiler
from numba.core.codegen import CodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import typeof_impl

from polysolve.native.compiler.instructions import OPTIONS, intrinsic_like, type_of_function
from polysolve.native.jit import Helper

# Passes for what no kernel has: closures, `with`, exceptions, and expressions of whole arrays.
_NEEDLESS = {
    "WithLifting",
    "InlineClosureLikes",
    "RewriteDynamicRaises",
    "MakeFunctionToJitFunction",
    "InlineInlinables",
    "FindLiterallyCalls",
    "NopythonRewrites",
}


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [each for each in pipeline.passes if each[0].__name__ not in _NEEDLESS]
        pipeline.finalize()
        return [pipeline]


class Sources(CodeLibrary):  # type: ignore[misc]
    """Takes the place of numba's library, and only collects: one function, and those it calls."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.text = ""
        self.callees: dict[Any, None] = {}

    def add_ir_module(self, module: Any) -> None:
        self.text = cgutils.normalize_ir_text(str(module))

    def add_linking_library(self, library: Any) -> None:
        self.callees[library] = None

    def get_llvm_str(self) -> str:
        return self.text

    def finalize(self) -> None: ...

    get_function = get_asm_str = None

    def with_callees(self) -> list[Any]:
        """Return all the libraries that this needs. Those of numba's own functions are whole."""
        libraries = [self]
        for library in libraries:
            libraries += [each for each in getattr(library, "callees", ()) if each not in libraries]
        return libraries


@cache
def lowered(helper: Helper, takes: tuple[Any, ...], returns: Any = None) -> Any:
    flags = compiler.Flags()
    options = OPTIONS | {"no_cpython_wrapper": True, "forceinline": helper.is_inlined}
    cpu_target.options.parse_as_flags(flags, options | {"nopython": True})
    flags.no_compile = True
    contexts = cpu_target.typing_context, cpu_target.target_context
    with global_compiler_lock:
        return compiler.compile_extra(
            *contexts, helper.function, takes, returns, flags, {}, Sources(helper.name), _Pipeline
        )


@cache
def _as_intrinsic(helper: Helper) -> Any:
    """Make a call of a helper into a call of its lowered form, for the types at hand."""

    def typer(_context: Any, *takes: Any) -> Any:
        callee = lowered(helper, takes)

        def generate(context: Any, builder: Any, call: Any, values: Any) -> Any:
            context.add_linking_libs([callee.library])
            return context.call_internal(builder, callee.fndesc, call, values)

        return callee.signature, generate

    return intrinsic_like(signature(helper.function), helper.function.__name__, typer)


typeof_impl.register(Helper)(lambda helper, _: type_of_function(_as_intrinsic(helper)))
