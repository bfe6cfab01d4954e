"""The operations that bits.py, lanes.py and sharing.py name, as the LLVM code that does them."""

import operator
from collections.abc import Callable
from functools import cache
from inspect import Signature, signature
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    register_model,
    type_callable,
    typeof_impl,
)

from polysolve.native.jit import Instruction
from polysolve.native.lanes import LANES

Emit = Callable[..., Any]

# Kernels allocate nothing, so they need no reference counts, and cannot raise.
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_I64, LANES)
_DEFINED: dict[str, Any] = {}


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_lanes = _LanesType()


def intrinsic_like(model: Signature, name: str, typer: Callable[..., Any]) -> Any:
    """Make a function for numba with the parameters of a model, from a typer that takes any."""
    context = signature(lambda _context: None).parameters.values()
    typer.__signature__ = Signature([*context, *model.parameters.values()])  # type: ignore[attr-defined]
    typer.__name__ = typer.__qualname__ = name
    return intrinsic(typer)


def _returning(returns: Any) -> Callable[[Emit], Emit]:
    """Define an instruction by a function that writes it. An array comes as its first address."""

    def define(emit: Emit) -> Emit:
        def generate(context: Any, builder: Any, call: Any, values: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(call.args, values, strict=True)
            ]
            result = emit(builder, *arguments)
            return context.get_dummy_value() if result is None else result

        def typer(_context: Any, *arguments: Any) -> Any:
            return returns(*arguments), generate

        _, *parameters = signature(emit).parameters.values()
        _DEFINED[emit.__name__] = intrinsic_like(Signature(parameters), emit.__name__, typer)
        return emit

    return define


@typeof_impl.register(Instruction)  # type: ignore[untyped-decorator]
def _typeof_instruction(instruction: Instruction, context: Any) -> Any:
    return type_of_function(_DEFINED[instruction.name])


@cache
def type_of_function(function: Any) -> Any:
    cpu_target.typing_context.refresh()  # since the function may be new
    return cpu_target.typing_context.resolve_value_type(function)


def _call(builder: Any, name: str, returns: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(returns, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


# One word


@_returning(types.int64)
def popcount(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@_returning(types.int64)
def trailing_zeros(builder: Any, word: Any) -> Any:
    return builder.cttz(word, ir.IntType(1)(0))


@_returning(types.int64)
def peek(builder: Any, array: Any, index: Any) -> Any:
    value = builder.load(builder.gep(array, [index]))
    return value if value.type.width == 64 else builder.sext(value, _I64)


@_returning(types.void)
def poke(builder: Any, array: Any, index: Any, value: Any) -> None:
    builder.store(value, builder.gep(array, [index]))


@_returning(types.int64)
def either(builder: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    choice = builder.select(condition, if_true, if_false)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


# Lanes


def _define_operator(symbol: Any, method: str) -> None:
    type_callable(symbol)(lambda _: lambda a, b: _lanes if a == b == _lanes else None)
    lower_builtin(symbol, _lanes, _lanes)(
        lambda _context, builder, _signature, operands: getattr(builder, method)(*operands)
    )


_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
_define_operator(operator.add, "add")
_define_operator(operator.iand, "and_")
_define_operator(operator.ior, "or_")
_define_operator(operator.iadd, "add")
_define_operator(operator.rshift, "lshr")
_define_operator(operator.lshift, "shl")


def _address(builder: Any, words: Any, index: Any) -> Any:
    return builder.bitcast(builder.gep(words, [index]), _VECTOR.as_pointer())


@_returning(_lanes)
def load(builder: Any, words: Any, index: Any) -> Any:
    return builder.load(_address(builder, words, index), align=8)


@_returning(types.void)
def store(builder: Any, words: Any, index: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, words, index), align=8)


@_returning(_lanes)
def spread(builder: Any, word: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), word, _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, LANES)([0] * LANES))


@_returning(_lanes)
def lane_numbers(_builder: Any) -> Any:
    return _VECTOR(list(range(LANES)))


@_returning(_lanes)
def one_lane(builder: Any, lane: Any, word: Any) -> Any:
    wanted = builder.icmp_signed("==", lane_numbers(builder), spread(builder, lane))
    return builder.select(wanted, spread(builder, word), _VECTOR([0] * LANES))


@_returning(_lanes)
def without(builder: Any, lanes: Any, unwanted: Any) -> Any:
    return builder.and_(lanes, builder.xor(unwanted, _VECTOR([-1] * LANES)))


@_returning(_lanes)
def popcounts(builder: Any, lanes: Any) -> Any:
    return _call(builder, "llvm.ctpop.v8i64", _VECTOR, lanes)


@_returning(types.int64)
def total(builder: Any, lanes: Any) -> Any:
    return _call(builder, "llvm.vector.reduce.add.v8i64", _I64, lanes)


@_returning(types.int64)
def nonzero(builder: Any, lanes: Any) -> Any:
    flags = builder.icmp_unsigned("!=", lanes, _VECTOR([0] * LANES))
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), _I64)


@_returning(_lanes)
def lesser32(builder: Any, first: Any, second: Any) -> Any:
    halves = ir.VectorType(_I32, 2 * LANES)
    operands = builder.bitcast(first, halves), builder.bitcast(second, halves)
    return builder.bitcast(_call(builder, "llvm.umin.v16i32", halves, *operands), _VECTOR)


@_returning(types.int64)
def least32(builder: Any, lanes: Any) -> Any:
    lows = builder.trunc(lanes, ir.VectorType(_I32, LANES))
    return builder.zext(_call(builder, "llvm.vector.reduce.umin.v8i32", _I32, lows), _I64)


@_returning(_lanes)
def times32(builder: Any, first: Any, second: Any) -> Any:
    low = _VECTOR([0xFFFFFFFF] * LANES)
    return builder.mul(builder.and_(first, low), builder.and_(second, low))


# Memory that threads share


@_returning(types.int64)
def acquire(builder: Any, array: Any, index: Any) -> Any:
    return builder.load_atomic(builder.gep(array, [index]), "acquire", 8)


@_returning(types.void)
def release(builder: Any, array: Any, index: Any, value: Any) -> None:
    builder.store_atomic(value, builder.gep(array, [index]), "release", 8)


@_returning(types.boolean)
def claim(builder: Any, array: Any, index: Any, value: Any) -> Any:
    outcome = builder.cmpxchg(builder.gep(array, [index]), value.type(0), value, "acquire")
    return builder.extract_value(outcome, 1)


@_returning(types.void)
def prefetch(builder: Any, array: Any, index: Any) -> None:
    address = builder.bitcast(builder.gep(array, [index]), cgutils.voidptr_t)
    to_read, keep_near, is_data = _I32(0), _I32(3), _I32(1)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, to_read, keep_near, is_data)
