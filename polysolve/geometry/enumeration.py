"""All polycubes or polyominoes of a size."""

from collections.abc import Sequence
from typing import overload

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import clock
from polysolve.base.display import Shown
from polysolve.base.errors import InputError, quoted
from polysolve.base.limits import MAX_ENUMERATED
from polysolve.base.values import is_integer
from polysolve.geometry.polycube import Polycube, named
from polysolve.geometry.transforms import transforms_of


def polycubes(size: int, *, flat: bool = False, moves: str = "rotate") -> Sequence[Polycube]:
    """Return every connected shape of a size, each named by that and its number in the list.

    >>> sorted(shape.drawing() for shape in polycubes(3)), polycubes(5)[-1].name
    (['###', '#./##'], 'size-5-29')
    """
    if not is_integer(size) or not 1 <= size <= MAX_ENUMERATED:
        raise InputError(f"the size must be from 1 to {MAX_ENUMERATED}, not {quoted(size)}")
    transforms = transforms_of(moves)
    with clock.paused():
        from polysolve.geometry.growth import grow_all
    codes = grow_all(int(size), flat, transforms)
    return _Shapes(codes, range(1, len(codes) + 1))


class _Shapes(Sequence[Polycube], Shown):
    """Shapes kept as rows of cell codes, since millions of objects would not fit in memory."""

    def __init__(self, codes: NDArray[np.int16], numbers: range) -> None:
        self._codes = codes
        self._numbers = numbers

    def __len__(self) -> int:
        return len(self._codes)

    @overload
    def __getitem__(self, index: int) -> Polycube: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Polycube]: ...
    def __getitem__(self, index: int | slice) -> Polycube | Sequence[Polycube]:
        if isinstance(index, slice):
            return _Shapes(self._codes[index], self._numbers[index])
        codes = self._codes[index].tolist()
        shape = Polycube((code >> 8, code >> 4 & 15, code & 15) for code in codes)
        return named(shape, f"size-{len(codes)}-{self._numbers[index]}")

    def __repr__(self) -> str:
        return f"<{len(self)} polycubes of {self._codes.shape[1]} cubes>"
