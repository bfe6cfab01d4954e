"""The Polycube: an immutable shape made of cubes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polysolve.base.display import Shown
from polysolve.base.errors import InputError, quoted
from polysolve.base.values import is_list
from polysolve.geometry.arrays import grid_of, is_grid, read_grid
from polysolve.geometry.cells import Cell, as_cell_list, bounds
from polysolve.geometry.drawing.marks import CUBE, OPTIONAL, draw, read_box, read_drawing
from polysolve.geometry.transforms import Transform, transforms_of

Sketch = str | Iterable[str] | Iterable[Sequence[int]] | NDArray[Any]


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Polycube(Shown):
    """One or more cubes on the grid, from a drawing, a box, a list of cells or an array.

    Two are equal if they fill the same cells; their canonical forms are equal if one can be
    turned into the other. The cubes need not touch. A shape that was generated or looked up has a
    `name`, which a puzzle takes over.

    >>> Polycube("###/#..") == Polycube("#../###")
    False
    >>> Polycube("###/#..").canonical() == Polycube("#../###").canonical()
    True
    """

    cells: frozenset[Cell]
    name: str = field(compare=False)

    def __init__(self, cells: Sketch) -> None:
        object.__setattr__(self, "cells", _cubes_only(read_marks(cells)).cells)
        object.__setattr__(self, "name", "")

    @staticmethod
    def from_array(array: ArrayLike) -> Polycube:
        """Make a shape from a grid of 0 and 1, indexed [x, y] or [x, y, z].

        >>> Polycube.from_array([[1, 1], [1, 0]])
        Polycube('#./##')
        """
        return _cubes_only(read_grid(array))

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Cell]:
        return iter(sorted(self.cells))

    def __contains__(self, cell: object) -> bool:
        return cell in self.cells

    def __str__(self) -> str:
        return draw(dict.fromkeys(self.cells, CUBE), row_end="\n")

    def __repr__(self) -> str:
        at_origin = bounds(self.cells)[0] == (0, 0, 0)
        compact = at_origin and max(self.size) <= len(self)
        return f"Polycube({self.drawing() if compact else list(self)!r})"

    @property
    def size(self) -> Cell:
        """The extent along x, y and z."""
        (x0, y0, z0), (x1, y1, z1) = bounds(self.cells)
        return x1 - x0 + 1, y1 - y0 + 1, z1 - z0 + 1

    def drawing(self) -> str:
        """Draw the shape on one line, as a puzzle file does."""
        return draw(dict.fromkeys(self.cells, CUBE))

    def to_array(self) -> NDArray[np.bool_]:
        """Return the box round the shape, indexed [x, y, z] and True at each cube."""
        return grid_of(self.cells).astype(np.bool_)

    def at_origin(self) -> Polycube:
        """Slide the shape until its least x, y and z are all 0."""
        x0, y0, z0 = bounds(self.cells)[0]
        return _trusted((x - x0, y - y0, z - z0) for x, y, z in self.cells)

    def mirrored(self) -> Polycube:
        """Return the mirror twin, at the origin."""
        return self._turned(Transform(axes=(0, 1, 2), signs=(-1, 1, 1)))

    def orientations(self, moves: str = "rotate") -> tuple[Polycube, ...]:
        """Return each different way that `moves` lets the shape be turned, at the origin.

        >>> [len(Polycube("###/#..").orientations(moves)) for moves in ("one-sided", "rotate")]
        [4, 24]
        """
        return tuple(dict.fromkeys(map(self._turned, transforms_of(moves))))

    def canonical(self, moves: str = "rotate") -> Polycube:
        """Return the orientation that stands for all: the lowest, then the widest."""
        size = self.size
        boxes = {each: [size[axis] for axis in each.axes[::-1]] for each in transforms_of(moves)}
        least = min(boxes.values())
        return min((self._turned(each) for each in boxes if boxes[each] == least), key=list)

    def _turned(self, transform: Transform) -> Polycube:
        return _trusted(transform(cell) for cell in self.cells).at_origin()


def read_marks(sketch: Any) -> dict[Cell, str]:
    """Return the mark, CUBE or OPTIONAL, of each cell of a shape in any of its forms."""
    if isinstance(sketch, str):
        box = read_box(sketch)
        return dict.fromkeys(box, CUBE) if box else read_drawing(sketch)
    if isinstance(sketch, np.ndarray) and is_grid(sketch):
        return read_grid(sketch)
    if not is_list(sketch):
        raise InputError(f"a shape is a drawing, a box or a list of cells, not {quoted(sketch)}")
    parts = list(sketch)
    if _are_strings(parts):
        return read_drawing(parts)
    if parts and all(map(_are_strings, parts)) and not parts[0][0].lstrip("-").isdigit():
        if all(len(text) == 1 for part in parts for text in part):
            return read_drawing("\n".join(map("".join, parts)))  # rows of marks
        return read_drawing("\n\n".join(map("\n".join, parts)))  # layers of rows
    return dict.fromkeys(as_cell_list(parts), CUBE)


def _are_strings(parts: object) -> bool:
    return isinstance(parts, list) and bool(parts) and all(isinstance(p, str) for p in parts)


def shape_of(marks: dict[Cell, str]) -> Polycube:
    if not marks:
        raise InputError("the shape is empty; it needs at least one cube")
    return _trusted(marks)


def named(shape: Polycube, name: str) -> Polycube:
    return _trusted(shape.cells, name)


def _cubes_only(marks: dict[Cell, str]) -> Polycube:
    if OPTIONAL in marks.values():
        raise InputError(f"only a target can have {OPTIONAL!r}, a cell that may stay empty")
    return shape_of(marks)


def _trusted(cells: Iterable[Cell], name: str = "") -> Polycube:
    """Wrap cells that need no checking."""
    shape = object.__new__(Polycube)
    object.__setattr__(shape, "cells", frozenset(cells))
    object.__setattr__(shape, "name", name)
    return shape
