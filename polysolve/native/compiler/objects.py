"""From a kernel to an object file, which needs only Python and the C library."""

from functools import cache
from typing import Any

from llvmlite import binding as llvm

from polysolve.native.compiler.entry import entry_module
from polysolve.native.compiler.lowering import lowered
from polysolve.native.compiler.types import result_type, type_of
from polysolve.native.jit import Kernel
from polysolve.native.keys import symbol_of
from polysolve.native.llvm import PYTHON_FUNCTIONS, target_machine
from polysolve.native.signatures import signature_of

_C_FUNCTIONS = ("ceil", "log", "sqrt", "memcpy", "memmove", "memset")


def object_file(kernel: Kernel) -> bytes:
    signature = signature_of(kernel.function)
    body = lowered(kernel, tuple(type_of(signature.takes)), result_type(signature.returns))
    entry = symbol_of(kernel)
    module = llvm.parse_assembly(str(entry_module(entry, kernel.name, signature, body)))
    for library in body.library.with_callees():
        module.link_in(_parsed(library), preserve=True)
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name != entry:
            each.linkage = "internal"
    module.get_function(body.fndesc.mangled_name).add_function_attribute("noinline")
    _optimise(module)
    _check_self_contained(module)
    return bytes(_machine().emit_object(module))


@cache
def _machine() -> Any:
    return target_machine()


@cache
def _parsed(library: Any) -> Any:
    return llvm.parse_assembly(library.get_llvm_str())


def _optimise(module: Any) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = True
    tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(_machine(), tuning)
    passes.getModulePassManager().run(module, passes)


def _check_self_contained(module: Any) -> None:
    """Refuse code that calls into numba, since LLVM would end the process that loaded it."""
    for each in (*module.functions, *module.global_variables):
        is_known = each.name.startswith("llvm.") or each.name in (*PYTHON_FUNCTIONS, *_C_FUNCTIONS)
        if each.is_declaration and not is_known:
            raise NotImplementedError(f"a kernel cannot use {each.name}")
