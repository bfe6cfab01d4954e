"""What a puzzle is made of: pieces, a target, and placements of the one in the other."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, TypeGuard

import numpy as np
from numpy.typing import NDArray

from polysolve.base.display import Shown
from polysolve.base.errors import InputError, located, quoted
from polysolve.base.limits import MAX_CELLS, MAX_COLOUR, MAX_GROUP
from polysolve.base.values import is_list, is_whole, unquoted
from polysolve.geometry.arrays import grid_of
from polysolve.geometry.cells import Cell, as_cell, as_cell_list
from polysolve.geometry.drawing.labels import UNLABELLED, read_label, read_words
from polysolve.geometry.drawing.marks import CUBE, OPTIONAL, count_empty, draw, is_name
from polysolve.geometry.polycube import Polycube, Sketch, named, read_marks, shape_of
from polysolve.model import catalogue

ShapeLike = Polycube | Sketch
Colouring = tuple[tuple[Cell, int], ...]  # sorted; a cell left out is neutral
ColoursLike = Mapping[Cell, int] | Mapping[int, ShapeLike] | Colouring
Labels = tuple[tuple[Cell, str], ...]  # sorted; a cell left out has none
Shares = tuple[tuple[int, int], ...]  # sorted: a group, and how many copies may be in it
LabelsLike = str | Mapping[str, Sequence[int]] | Labels


@dataclass(frozen=True, slots=True, init=False)
class Piece(Shown):
    """A named shape, and how many copies a solution uses: a number, (least, most) or "any".

    `least` and `most` stand for a missing `count`, so that `dataclasses.replace` works.
    Pieces of one `group` need not come apart. It is a number from 1, or a table from each such
    number to how many of the copies may be in that group.

    >>> Piece("Y", "####/.#..", count=(1, 20))
    Piece(name='Y', shape=Polycube('####/.#..'), least=1, most=20, colours=())
    """

    name: str
    shape: Polycube
    least: int
    most: int | None  # None is no bound
    colours: Colouring
    group: int | Shares  # 0 is none

    def __init__(
        self,
        name: str,
        shape: ShapeLike,
        count: int | str | Sequence[int | str | None] | None = None,
        *,
        least: int = 1,
        most: int | None = 1,
        colours: ColoursLike = (),
        group: int | Mapping[int, int] | Shares = 0,
    ) -> None:
        if not is_text(name) or not name.strip():
            raise InputError(f"a piece's name must be some text, not {quoted(name)}")
        with located(f"piece {quoted(name)}"):
            cubes = shape if isinstance(shape, Polycube) else Polycube(shape)
            least, most = _read_count((least, most) if count is None else count)
            colouring = _read_colouring(colours, cubes)
            set_fields(self, group=_read_group(group, most))
        set_fields(self, name=name, shape=cubes, least=least, most=most, colours=colouring)

    def __repr__(self) -> str:
        shown = [each.name for each in fields(self) if each.name != "group" or self.group]
        return f"Piece({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"

    def to_array(self) -> NDArray[np.bool_]:
        """Return the box round the piece, indexed [x, y, z] and True at each cube."""
        return self.shape.to_array()


@dataclass(frozen=True, slots=True, init=False)
class Target(Shown):
    """The cells to fill, of which the `optional` ones (? in a drawing) may stay empty.

    `labels` name cells: a drawing in words, or a table from each label to its cell.

    >>> len(Target("heart")), Target("heart").name
    (60, 'heart')
    """

    shape: Polycube
    optional: frozenset[Cell]
    colours: Colouring
    labels: Labels
    drawn_empty: int = field(compare=False, repr=False)  # its drawing's dots, for a message

    def __init__(
        self,
        shape: ShapeLike,
        *,
        optional: ShapeLike = (),
        colours: ColoursLike = (),
        labels: LabelsLike = (),
    ) -> None:
        name = catalogue.key(shape) if isinstance(shape, str) and is_name(shape) else ""
        shape = _looked_up(shape)
        with located("optional"):
            is_default = isinstance(optional, tuple) and not optional
            loose = set(() if is_default else cells_of(_looked_up(optional)))
        dots = count_empty(shape)
        if not isinstance(shape, Polycube):
            marks = read_marks(shape)
            loose |= {cell for cell, mark in marks.items() if mark == OPTIONAL}
            shape = named(shape_of(marks), name)
        if strays := loose - shape.cells:
            raise InputError(f"the optional cell {list(min(strays))} is not in the shape")
        set_fields(self, shape=shape, optional=frozenset(loose), drawn_empty=dots)
        set_fields(self, colours=_read_colouring(colours, shape), labels=())
        if labels != ():
            with located("labels"):
                set_fields(self, labels=_read_labels(labels, shape))

    def __len__(self) -> int:
        return len(self.shape)

    def __str__(self) -> str:
        return draw(self.marks(), row_end="\n")

    @property
    def name(self) -> str:
        return self.shape.name

    @property
    def cells(self) -> frozenset[Cell]:
        return self.shape.cells

    def marks(self) -> dict[Cell, str]:
        """Return each cell's mark in a drawing."""
        return {cell: OPTIONAL if cell in self.optional else CUBE for cell in self.cells}

    def to_array(self) -> NDArray[np.int8]:
        """Return the box round the target, indexed [x, y, z]: 1 to fill, -1 optional, else 0."""
        return grid_of(self.cells, self.optional)


class Placement(NamedTuple):
    """One copy of a piece, on cells of the target."""

    piece: str
    cells: tuple[Cell, ...]  # sorted
    colours: tuple[int, ...] = ()  # beside `cells`, 0 for neutral; empty if the piece has none


def set_fields(frozen: object, **fields: object) -> None:
    for name, value in fields.items():
        object.__setattr__(frozen, name, value)


def is_text(name: object) -> TypeGuard[str]:
    """Accept a string unless it holds half of a surrogate pair, which no file could."""
    return isinstance(name, str) and not re.search("[\ud800-\udfff]", name)


def read_colour(colour: object, least: int = 1) -> int:
    if not is_whole(colour) or not least <= colour <= MAX_COLOUR:
        raise InputError(f"a colour is a number from {least} to {MAX_COLOUR}, not {quoted(colour)}")
    return int(colour)


def _looked_up(shape: ShapeLike) -> ShapeLike:
    return catalogue.shape(shape) if isinstance(shape, str) and is_name(shape) else shape


def cells_of(shape: Any) -> Iterable[Cell]:
    """Read some cells of a shape, in any form of shape. A table of numbers lists them."""
    is_array = isinstance(shape, np.ndarray)
    if is_array and shape.dtype != np.bool_ and shape.shape[1:] in ((), (2,), (3,)):
        return as_cell_list(shape)
    return read_marks(shape)


def _read_colouring(colours: Any, shape: Polycube) -> Colouring:
    """Read a table from cells to their colours, or from colours to their cells."""
    try:
        table = dict(colours)
    except (TypeError, ValueError):
        example = "{1 = [[0, 0, 0]]}"
        raise InputError(f"colours are a table such as {example}, not {quoted(colours)}") from None
    colouring: dict[Cell, int] = {}
    for key, value in table.items():
        colour = read_colour(value if is_list(key) else unquoted(key))
        for cell in [as_cell(key)] if is_list(key) else cells_of(value):
            if cell in colouring:
                raise InputError(f"cell {list(cell)} has two colours")
            colouring[cell] = colour
    if strays := colouring.keys() - shape.cells:
        raise InputError(f"the coloured cell {list(min(strays))} is not in the shape")
    return tuple(sorted(colouring.items()))


def _read_labels(labels: Any, shape: Polycube) -> Labels:
    if isinstance(labels, str):
        pairs = [pair for pair in read_words(labels).items() if pair[1] not in UNLABELLED]
    elif isinstance(labels, Mapping):
        pairs = [(cell, label) for label, cell in labels.items()]
    elif isinstance(labels, tuple) and all(isinstance(p, tuple) and len(p) == 2 for p in labels):
        pairs = list(labels)
    else:
        raise InputError(f"expected a drawing in words, not {quoted(labels)}")
    by_cell: dict[Cell, str] = {}
    by_label: dict[str, Cell] = {}
    for place, word in pairs:
        cell, label = as_cell(place), read_label(word)
        if cell not in shape:
            raise InputError(f"{quoted(label)} is on cell {list(cell)}, which is not in the shape")
        if by_label.setdefault(label, cell) != cell:
            raise InputError(
                f"the label {quoted(label)} is repeated, on cells {list(by_label[label])} and "
                f"{list(cell)}; draw a cell with no label as {CUBE}"
            )
        if by_cell.setdefault(cell, label) != label:
            raise InputError(f"cell {list(cell)} has two labels")
    return tuple(sorted(by_cell.items()))


def _read_count(count: Any) -> tuple[int, int | None]:
    def is_any(value: object) -> bool:
        return isinstance(value, str) and value.strip().casefold() == "any"

    def is_number(value: object) -> bool:
        return is_whole(value) and 0 <= value <= MAX_CELLS

    pair = list(count) if is_list(count) else [0 if is_any(count) else count, count]
    pair = list(map(unquoted, pair))
    if len(pair) == 2 and is_number(pair[0]):
        least, most = pair
        if most is None or is_any(most):
            return int(least), None
        if is_number(most) and least <= most:
            return int(least), int(most)
        if is_number(most):
            raise InputError(
                f"count [{least}, {most}] runs backwards; "
                f"put the smaller number first: [{most}, {least}]"
            )
    raise InputError(
        f'count is a number from 0 to {MAX_CELLS:,}, [least, most] or "any", not {quoted(count)}'
    )


def _read_group(given: Any, most: int | None) -> int | Shares:
    """Read a piece's group, or its table of groups, which one number replaces where it can."""
    is_pairs = isinstance(given, tuple) and all(isinstance(p, tuple) and len(p) == 2 for p in given)
    if not (is_pairs or isinstance(given, Mapping)):
        return _group_number(given, "a group", MAX_GROUP)
    copies = Counter[int]()
    for key, share in given if is_pairs else given.items():
        group = _group_number(key, "a group", MAX_GROUP)
        copies[group] += _group_number(share, "its copies", MAX_CELLS)
    shares = sorted((group, share) for group, share in copies.items() if group and share)
    if len(shares) == 1 and most is not None and shares[0][1] >= most:
        return shares[0][0]
    return tuple(shares) or 0


def _group_number(given: object, what: str, most: int) -> int:
    if not is_whole(number := unquoted(given)) or not 0 <= number <= most:
        raise InputError(f"{what} must be a number from 0 to {most:,}, not {quoted(given)}")
    return int(number)
