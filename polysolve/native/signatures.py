"""What a kernel takes and returns, read from its annotations.

    int, float, bool                  a number of 64 bits, or a truth value
    NDArray[np.int32]                 an array with one axis, writable and in C order
    RowsOf[NDArray[np.int32]]         the same with two axes; each RowsOf adds one
    Annotated[NDArray[np.void], ROW]  an array of records of that dtype
    a NamedTuple of any of these      under RowsOf, each of its arrays has one more axis

A kernel returns None, a number, a truth value, or a tuple of whole or of real numbers.
"""

from collections.abc import Callable, Iterator
from functools import cache
from inspect import get_annotations
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin

import numpy as np

_AXIS = "one more axis"
Row = TypeVar("Row")
RowsOf = Annotated[Row, _AXIS]


class Array(NamedTuple):
    dtype: np.dtype[Any]
    axes: int

    def __repr__(self) -> str:
        return f"{self.dtype.descr}{'[]' * self.axes}"  # for a key; a dtype's own is slow


class Fields(NamedTuple):
    """A tuple of some class."""

    cls: type
    kinds: dict[str, "Kind"]


Kind = Array | Fields | type


class Signature(NamedTuple):
    takes: Fields
    returns: Any

    def objects(self) -> tuple[object, ...]:
        """Return the Python objects that the machine code refers to, by their places here."""
        return tuple(dict.fromkeys([TypeError, RuntimeError, np.ndarray, *_objects_of(self.takes)]))


@cache
def signature_of(function: Callable[..., Any]) -> Signature:
    hints = get_annotations(function)
    returns = hints.pop("return")
    kinds = {name: _kind_of(hint, 1) for name, hint in hints.items()}
    return Signature(Fields(tuple, kinds), returns)


@cache
def _kind_of(hint: Any, axes: int) -> Kind:
    if get_origin(hint) is Annotated:
        inner, *notes = get_args(hint)
        records = [note for note in notes if isinstance(note, np.dtype)]
        axes += len(notes) - len(records)
        return Array(records[0], axes) if records else _kind_of(inner, axes)
    if hint in (int, float, bool):
        return hint  # type: ignore[no-any-return]
    if hasattr(hint, "_fields"):
        hints = get_annotations(hint)
        return Fields(hint, {name: _kind_of(each, axes) for name, each in hints.items()})
    while get_args(hint):  # down to the type of an array's elements
        hint = get_args(hint)[-1]
    return Array(np.dtype(hint), axes)


def _objects_of(kind: Kind) -> Iterator[object]:
    if isinstance(kind, Fields):
        yield kind.cls
        for each in kind.kinds.values():
            yield from _objects_of(each)
    else:
        yield kind.dtype if isinstance(kind, Array) else kind
