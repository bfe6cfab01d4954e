"""The *entry* of a kernel: the function that Python calls, written in LLVM's language.

It takes the signature's `objects` and a tuple of arguments. It checks and unpacks those, lets go
of the interpreter lock while the kernel runs, and packs the result. It needs nothing of numba's.
"""

from typing import Any, get_args

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

from polysolve.native.compiler.types import type_of
from polysolve.native.llvm import PYTHON_FUNCTIONS
from polysolve.native.signatures import Array, Fields, Kind, Signature

_INT, _WORD, _REAL = ir.IntType(32), ir.IntType(64), ir.DoubleType()
_OBJECT = cgutils.voidptr_t
_HEAD = ir.ArrayType(_OBJECT, object.__basicsize__ // 8)  # it ends with the object's type

# An array, as NumPy's C interface has it.
_ARRAY = ir.LiteralStructType(
    [_HEAD, _OBJECT, _INT, _WORD.as_pointer(), _OBJECT, _OBJECT, _OBJECT, _INT]
)
_DATA, _AXES, _SHAPE, _STRIDES, _BASE, _DTYPE, _FLAGS = range(1, 8)
_C_ORDER, _ALIGNED, _WRITABLE = 0x1, 0x100, 0x400
_EQUALS = 2


def entry_module(symbol: str, name: str, signature: Signature, kernel: Any) -> Any:
    """Return a module with the entry of a lowered kernel."""
    module = kernel.library.create_ir_module(symbol)
    function = ir.Function(module, ir.FunctionType(_OBJECT, [_OBJECT, _OBJECT]), symbol)
    _Entry(function, name, signature).write(kernel)
    return module


class _Entry:
    def __init__(self, function: Any, name: str, signature: Signature) -> None:
        self._context = cpu_target.target_context
        self._builder = ir.IRBuilder(function.append_basic_block())
        self._objects, self._arguments = function.args
        self._name = name
        self._signature = signature

    def write(self, kernel: Any) -> None:
        builder = self._builder
        values = self._members(self._arguments, self._signature.takes, "")
        thread = self._python("PyEval_SaveThread", _OBJECT)
        status, result = self._context.call_internal_no_propagate(
            builder, kernel.fndesc, kernel.signature, values
        )
        self._python("PyEval_RestoreThread", ir.VoidType(), thread)
        self._require(status.is_ok, "it met an index or a step out of range", RuntimeError)
        builder.ret(self._packed(result))

    def _unpacked(self, given: Any, kind: Kind, path: str) -> Any:
        if isinstance(kind, Array):
            return self._array(given, kind, path)
        if isinstance(kind, Fields):
            members = self._members(given, kind, path)
            return self._context.make_tuple(self._builder, type_of(kind), members)
        if kind is bool:
            self._require(self._has_type(given, bool), f"{path} must be True or False")
            return self._builder.trunc(self._python("PyObject_IsTrue", _INT, given), ir.IntType(1))
        if kind is int:
            number = self._python("PyLong_AsLongLong", _WORD, given)
        else:
            number = self._python("PyFloat_AsDouble", _REAL, given)
        failed = cgutils.is_not_null(self._builder, self._python("PyErr_Occurred", _OBJECT))
        with self._builder.if_then(failed, likely=False):
            self._builder.ret(_OBJECT(None))
        return number

    def _members(self, given: Any, kind: Fields, path: str) -> list[Any]:
        complaint = f"{path or 'the arguments'} must be a {kind.cls.__name__} of {len(kind.kinds)}"
        self._require(self._has_type(given, kind.cls), complaint)
        size = self._python("PyTuple_Size", _WORD, given)
        self._require(self._equals(size, len(kind.kinds)), complaint)
        return [
            self._unpacked(self._member(given, number), each, f"{path}.{name}".lstrip("."))
            for number, (name, each) in enumerate(kind.kinds.items())
        ]

    def _array(self, given: Any, kind: Array, path: str) -> Any:
        builder, context = self._builder, self._context
        dtype = "records" if kind.dtype.names else kind.dtype
        complaint = f"{path} must be a writable {kind.axes}-D array of {dtype}, in C order"
        self._require(self._has_type(given, np.ndarray), complaint)
        fields = builder.bitcast(given, _ARRAY.as_pointer())

        def field(number: int) -> Any:
            return builder.load(cgutils.gep_inbounds(builder, fields, 0, number))

        dtypes = field(_DTYPE), self._object(kind.dtype)
        is_same = self._python("PyObject_RichCompareBool", _INT, *dtypes, _INT(_EQUALS))
        flags = _C_ORDER | _ALIGNED | _WRITABLE
        is_laid_out = builder.and_(
            self._equals(field(_AXES), kind.axes),
            self._equals(builder.and_(field(_FLAGS), _INT(flags)), flags),
        )
        self._require(builder.and_(self._equals(is_same, 1), is_laid_out), complaint)

        shape = [builder.load(builder.gep(field(_SHAPE), [_INT(n)])) for n in range(kind.axes)]
        strides = [_WORD(kind.dtype.itemsize)]
        size = shape[0]
        for length in reversed(shape[1:]):
            strides.insert(0, builder.mul(strides[0], length))
            size = builder.mul(size, length)
        array = context.make_array(type_of(kind))(context, builder)
        array.data = builder.bitcast(field(_DATA), array.data.type)
        array.itemsize = strides[-1]
        array.nitems = size
        array.shape = cgutils.pack_array(builder, shape)
        array.strides = cgutils.pack_array(builder, strides)
        return array._getvalue()

    def _packed(self, result: Any) -> Any:
        returns = self._signature.returns
        if returns is bool:
            return self._python("PyBool_FromLong", _OBJECT, self._builder.zext(result, _WORD))
        values = [result] if returns in (int, float) else []
        if get_args(returns):
            values = cgutils.unpack_tuple(self._builder, result)
        letters = "".join("d" if value.type == _REAL else "L" for value in values)
        kind = ir.FunctionType(_OBJECT, [_OBJECT], var_arg=True)
        build = cgutils.get_or_insert_function(self._builder.module, kind, "Py_BuildValue")
        return self._builder.call(build, [self._text(letters), *values])

    def _require(self, condition: Any, complaint: str, error: type = TypeError) -> None:
        with self._builder.if_then(self._builder.not_(condition), likely=False):
            message = self._text(f"{self._name}: {complaint}")
            self._python("PyErr_SetString", ir.VoidType(), self._object(error), message)
            self._builder.ret(_OBJECT(None))

    def _has_type(self, given: Any, cls: type) -> Any:
        head = self._builder.bitcast(given, _HEAD.as_pointer())
        its = self._builder.load(cgutils.gep_inbounds(self._builder, head, 0, _HEAD.count - 1))
        return self._builder.icmp_unsigned("==", its, self._object(cls))

    def _equals(self, value: Any, number: int) -> Any:
        return self._builder.icmp_signed("==", value, value.type(number))

    def _object(self, wanted: object) -> Any:
        places = {each: place for place, each in enumerate(self._signature.objects())}
        return self._member(self._objects, places[wanted])

    def _member(self, given: Any, number: int) -> Any:
        return self._python("PyTuple_GetItem", _OBJECT, given, _WORD(number))

    def _text(self, text: str) -> Any:
        return self._context.insert_const_string(self._builder.module, text)

    def _python(self, name: str, returns: Any, *arguments: Any) -> Any:
        assert name in PYTHON_FUNCTIONS
        kind = ir.FunctionType(returns, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self._builder.module, kind, name)
        return self._builder.call(function, arguments)
