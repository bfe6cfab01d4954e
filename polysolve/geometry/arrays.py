"""Shapes as NumPy arrays, indexed [x, y, z] or, when flat, [x, y].

Those axes are right-handed as NumPy prints them too, so an array keeps a piece's hand.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polysolve.base.errors import InputError, quoted
from polysolve.geometry.cells import Cell, as_cell, check_box, check_volume, is_connected
from polysolve.geometry.drawing.marks import CUBE, OPTIONAL

_MARKS = {1: CUBE, -1: OPTIONAL}


def is_grid(array: NDArray[Any]) -> bool:
    """Tell an array with an entry for each cell from one that lists cells, a row for each."""
    if array.dtype == np.bool_ or array.ndim != 2 or array.shape[1] not in (2, 3):
        return True
    if array.dtype.kind not in "iuf" or not np.isin(array, (0, 1)).all():
        return False
    listed = set(map(as_cell, array.tolist()))
    if len(listed) < len(array):
        return True
    is_trimmed = array.any(axis=0).all() and array.any(axis=1).all()
    if is_connected(read_grid(array)) and (is_trimmed or not is_connected(listed)):
        raise InputError(
            f"the array {quoted(array.tolist())} may be a grid of 0 and 1 or a list of cells; "
            "pass array.astype(bool) for a grid, or array.tolist() for cells"
        )
    return False


def read_grid(given: ArrayLike) -> dict[Cell, str]:
    """Return the marks of an array in which 1 is a cube, 0 none, and -1 an optional cell."""
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError("the rows of an array must all have one length") from None
    if array.ndim not in (2, 3) or array.dtype.kind not in "biuf":
        raise InputError(
            f"a shape's array holds numbers on 2 or 3 axes, not {array.dtype} on {array.ndim}"
        )
    marks = {}
    for cell, value in _entries(array):
        if value not in _MARKS:
            raise InputError(
                f"the array holds {value} at {list(cell[: array.ndim])}; a cube is 1 or True and "
                "none is 0, so pick a piece out of a labelled array with array == label"
            )
        marks[cell] = _MARKS[value]
    return marks


def is_numbered(array: NDArray[Any], rival_axes: int) -> bool:
    """Say whether an array has a piece's number for each cell, as a solution's array does.

    On `rival_axes` axes it may list cells instead: on 2 those of a shape, and on 3 of several.
    """
    if array.ndim not in (2, 3) or array.dtype.kind not in "iuf" or not array.size:
        return False
    if not (array.min() >= 0 and 1 < array.max() < np.inf and (array % 1 == 0).all()):
        return False
    if array.ndim != rival_axes or array.shape[-1] not in (2, 3):
        return True
    lists = [set(map(as_cell, rows)) for rows in array.reshape(-1, *array.shape[-2:]).tolist()]
    if any(len(cells) < array.shape[-2] for cells in lists):
        return True
    are_bodies = all(map(is_connected, read_numbered(array).values()))
    if are_bodies and all(map(is_connected, lists)):
        raise InputError(
            f"the array {quoted(array.tolist())} may have a piece's number for each cell, or list "
            "cells; pass array == n for each piece n, or array.tolist() for cells"
        )
    return are_bodies


def read_numbered(array: NDArray[Any]) -> dict[str, list[Cell]]:
    """Return the cells of each number but 0, which names them."""
    cells = defaultdict(list)
    for cell, number in _entries(array):
        cells[int(number)].append(cell)
    return {str(number): cells[number] for number in sorted(cells)}


def _entries(array: NDArray[Any]) -> list[tuple[Cell, Any]]:
    """List the cells at which an array is not 0, each with its value."""
    solid = np.atleast_3d(array)
    check_volume(int(np.count_nonzero(solid)))
    return [((x, y, z), solid[x, y, z].item()) for x, y, z in np.argwhere(solid).tolist()]


def grid_of(cells: Collection[Cell], optional: Collection[Cell] = ()) -> NDArray[np.int8]:
    """Return the box round some cells, as `read_grid` reads it."""
    places = np.array(list(cells))
    corner = places.min(axis=0)
    width, depth, height = (places.max(axis=0) - corner + 1).tolist()
    check_box((width, depth, height))
    grid = np.zeros((width, depth, height), np.int8)
    grid[tuple((places - corner).T)] = [-1 if cell in optional else 1 for cell in cells]
    return grid
