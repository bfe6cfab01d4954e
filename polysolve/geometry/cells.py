"""Cells of the grid, and how they are read from a user's coordinates."""

from collections.abc import Iterable, Iterator
from math import prod

from polysolve.base.errors import InputError, quoted
from polysolve.base.limits import MAX_CELLS, MAX_COORDINATE, MAX_DRAWING
from polysolve.base.values import is_list, is_whole

Cell = tuple[int, int, int]


def as_cell(value: object) -> Cell:
    """Read [x, y, z], or [x, y] for a cell of the bottom layer."""
    match list(value) if is_list(value) else None:
        case [x, y, z] if type(x) is type(y) is type(z) is int:
            pass
        case [_, _] | [_, _, _] as numbers if all(map(is_whole, numbers)):
            x, y, z = (*map(int, numbers), 0)[:3]
        case _:
            raise InputError(f"a cell is three whole numbers [x, y, z], not {quoted(value)}")
    if max(abs(x), abs(y), abs(z)) > MAX_COORDINATE:
        raise InputError(f"cell {quoted(value)} has a coordinate past {MAX_COORDINATE:,}")
    return x, y, z


def as_cell_list(values: object) -> list[Cell]:
    """Read a list of cells, none of them twice, keeping their order."""
    if not is_list(values):
        raise InputError(f"expected a list of [x, y, z] cells, not {quoted(values)}")
    cells: dict[Cell, None] = {}
    for value in values:
        cell = as_cell(value)
        if cell in cells:
            raise InputError(f"cell {list(cell)} is listed twice")
        cells[cell] = None
        check_volume(len(cells))
    return list(cells)


def check_volume(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"{cells:,} cells are past the limit of {MAX_CELLS:,}")


def check_box(size: Cell) -> None:
    """Refuse a box too large to spell out cell by cell."""
    if prod(size) > MAX_DRAWING or max(size) > MAX_COORDINATE + 1:
        raise InputError(
            f"the box round the shape, {'x'.join(map(str, size))}, is past the limit of "
            f"{MAX_DRAWING:,} cells and {MAX_COORDINATE + 1:,} on a side"
        )


def bounds(cells: Iterable[Cell]) -> tuple[Cell, Cell]:
    """Return the least and the greatest corner of the box round some cells."""
    xs, ys, zs = zip(*cells, strict=True)
    return (min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs))


def reading_order(cell: Cell) -> tuple[int, int, int]:
    """Sort cells as a drawing is read: the layers from the bottom, and the rows from the top."""
    x, y, z = cell
    return z, -y, x


def plus(cell: Cell, offset: Cell) -> Cell:
    return cell[0] + offset[0], cell[1] + offset[1], cell[2] + offset[2]


def opposite(offset: Cell) -> Cell:
    return -offset[0], -offset[1], -offset[2]


def neighbours(cell: Cell) -> Iterator[Cell]:
    """Yield the six cells that share a face with `cell`."""
    x, y, z = cell
    for offset in (-1, 1):
        yield from ((x + offset, y, z), (x, y + offset, z), (x, y, z + offset))


def regions(cells: Iterable[Cell]) -> list[list[Cell]]:
    """Split cells into the sets that hang together face to face, in no certain order."""
    unreached = set(cells)
    found = []
    while unreached:
        region = [unreached.pop()]
        for cell in region:  # which grows as it goes
            touching = unreached.intersection(neighbours(cell))
            unreached -= touching
            region += touching
        found.append(region)
    return found


def is_connected(cells: Iterable[Cell]) -> bool:
    return len(regions(cells)) <= 1
