"""The verdicts of many shapes, as arrays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polysolve.base.words import counted


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """What `verify_array` has found. A position that is neither of the two is unknown.

    Both arrays have a row for each shape and a column for each of its cells. The other attributes
    are those of a Report, with an entry for each shape.
    """

    is_solvable: NDArray[np.bool_]
    is_unsolvable: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.is_solvable)

    def __bool__(self) -> bool:
        return bool(self.is_solvable.all())  # so that `if table` cannot pass a broken promise

    def __repr__(self) -> str:
        refuted = np.count_nonzero(self.unsolvable)
        proven = np.count_nonzero(self.ok)
        totals = f"{proven:,} proven, {refuted:,} refuted, {len(self) - proven - refuted:,} unknown"
        return f"<Table of {counted(len(self), 'shape')}: {totals}>"

    @property
    def ok(self) -> NDArray[np.bool_]:
        """Whether each shape's promise is proven."""
        return np.asarray(self.is_solvable.all(axis=1))

    @property
    def solvable(self) -> NDArray[np.intp]:
        return np.asarray(self.is_solvable.sum(axis=1))

    @property
    def unsolvable(self) -> NDArray[np.intp]:
        return np.asarray(self.is_unsolvable.sum(axis=1))

    @property
    def unknown(self) -> NDArray[np.intp]:
        return np.asarray(self.is_solvable.shape[1] - self.solvable - self.unsolvable)

    def columns(self) -> dict[str, NDArray[Any]]:
        """Return those four by name, as `pandas.DataFrame` takes them."""
        return {name: getattr(self, name) for name in ("ok", "solvable", "unsolvable", "unknown")}
