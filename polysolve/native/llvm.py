"""LLVM, set up as numba sets it up: to make machine code, and to load it on any system."""

import ctypes
import os
from functools import cache
from typing import Any

from llvmlite import binding

# All that the entry of a kernel calls in Python. They are part of its stable interface.
PYTHON_FUNCTIONS = (
    "PyBool_FromLong",
    "PyErr_Occurred",
    "PyErr_SetString",
    "PyEval_RestoreThread",
    "PyEval_SaveThread",
    "PyFloat_AsDouble",
    "PyLong_AsLongLong",
    "PyObject_IsTrue",
    "PyObject_RichCompareBool",
    "PyTuple_GetItem",
    "PyTuple_Size",
    "Py_BuildValue",
)


@cache
def target() -> tuple[str, str, str]:
    """Return the system, the processor and its features: these, or what numba's variables ask."""
    name = os.environ.get("NUMBA_CPU_NAME", binding.get_host_cpu_name())
    features = os.environ.get("NUMBA_CPU_FEATURES", "" if name == "generic" else _host_features())
    return binding.get_process_triple(), name, features


def target_machine() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    triple, name, features = target()
    family = binding.Target.from_triple(triple)
    relocation = {"x86": "static", "ppc": "pic"}.get(family.name[:3], "default")
    return family.create_target_machine(name, features, opt=3, reloc=relocation, jit=True)


def address_of(symbol: str, code: bytes) -> int:
    """Put an object file into memory for good, and return where one of its symbols is."""
    engine = _engine()
    engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    if not (address := engine.get_function_address(symbol)):
        raise OSError(f"the machine code has no {symbol}")
    return int(address)


def _host_features() -> str:
    try:
        return str(binding.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot ask every system
        return ""


@cache
def _engine() -> Any:
    binding.check_jit_execution()
    for name in PYTHON_FUNCTIONS:
        address = ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value
        binding.add_symbol(name, address)
    return binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine())
