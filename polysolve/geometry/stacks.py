"""Many shapes in one array, a *stack*: as lists of cells, or as grids of truth values."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polysolve.base.deadline import parts_of
from polysolve.base.errors import InputError, located
from polysolve.base.limits import MAX_COORDINATE
from polysolve.geometry.cells import as_cell_list, check_volume

Numbers = NDArray[np.int64]
_BITS = 20  # which hold any coordinate


def read_stack(given: ArrayLike) -> tuple[NDArray[Any], int]:
    """Check every shape of a stack. Return the stack, and the number of cells that all have."""
    try:
        stack = np.asarray(given)
    except ValueError:
        raise InputError("the shapes of an array must all have one size") from None
    are_grids = stack.dtype == np.bool_ and stack.ndim in (3, 4)
    are_lists = stack.dtype.kind in "iu" and stack.ndim == 3 and stack.shape[2] in (2, 3)
    if not (are_grids or are_lists):
        raise InputError(
            "expected whole numbers indexed [shape, cell, axis], or truth values indexed "
            f"[shape, x, y, z], not an array of {stack.dtype} with the shape {stack.shape}"
        )
    cells = int(stack[:1].sum()) if are_grids else stack.shape[1]
    check_volume(cells)
    if len(stack) and not cells:
        raise InputError("shapes[0]: the shape is empty; it needs at least one cube")
    for part in parts_of(len(stack), 16 * stack[:1].size):
        if are_grids:
            _check_grids(stack[part], part.start, cells)
        else:
            _check_lists(stack[part], part.start)
    return stack, cells


def cell_lists(stack: NDArray[Any]) -> Numbers:
    """Return [x, y, z] for each cell of each shape. A grid's cells come sorted."""
    if stack.dtype == np.bool_:
        stack = np.argwhere(stack)[:, 1:].reshape(len(stack), -1, stack.ndim - 1)
    cells = np.zeros((*stack.shape[:2], 3), np.int64)
    cells[..., : stack.shape[2]] = stack
    return cells


def sorted_cells(cells: Numbers) -> tuple[Numbers, NDArray[np.intp]]:
    """Sort each shape's cells. Return them, and where each has gone among those of all shapes."""
    shapes, volume, _ = cells.shape
    order = np.argsort(_keys_of(cells), axis=1) + volume * np.arange(shapes)[:, None]
    places = np.empty_like(order)
    places.put(order, np.arange(order.size))
    return cells.reshape(-1, 3).take(order, axis=0), places


def _keys_of(lists: NDArray[Any]) -> Numbers:
    """Return a number for each cell, which sorts as the cell does."""
    keys = np.zeros(lists.shape[:2], np.int64)
    for axis in range(lists.shape[2]):
        keys = (keys << _BITS) + lists[..., axis].astype(np.int64)
    return keys


def _check_grids(grids: NDArray[np.bool_], start: int, cells: int) -> None:
    volumes = grids.reshape(len(grids), -1).sum(axis=1)
    for row in np.flatnonzero(volumes != cells):
        raise InputError(
            f"shapes[{start + row}] has {volumes[row]:,} cells, but shapes[0] has {cells:,}"
        )


def _check_lists(lists: NDArray[Any], start: int) -> None:
    """Find the suspects in bulk, and let the reader of one shape word the fault."""
    keys = np.sort(_keys_of(lists), axis=1)
    has_twins = (keys[:, 1:] == keys[:, :-1]).any(axis=1)
    is_far = ((lists > MAX_COORDINATE) | (lists < -MAX_COORDINATE)).any(axis=(1, 2))
    for row in np.flatnonzero(has_twins | is_far):
        with located(f"shapes[{start + row}]"):
            as_cell_list(lists[row].tolist())
