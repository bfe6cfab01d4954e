"""A kernel's signature in numba's types."""

from typing import Any, get_args

import numba
from numba import types

from polysolve.native.signatures import Array, Fields, Kind

_PLAIN: dict[object, Any] = {
    int: types.int64,
    float: types.float64,
    bool: types.boolean,
    None: types.none,
}


def type_of(kind: Kind) -> Any:
    if isinstance(kind, Array):
        return types.Array(numba.from_dtype(kind.dtype), kind.axes, "C")
    if isinstance(kind, Fields):
        return types.BaseTuple.from_types(list(map(type_of, kind.kinds.values())), kind.cls)
    return _PLAIN[kind]


def result_type(returns: Any) -> Any:
    members = get_args(returns)
    return types.UniTuple(_PLAIN[members[0]], len(members)) if members else _PLAIN[returns]
