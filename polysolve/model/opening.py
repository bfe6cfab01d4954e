"""Read the keys that make a promise: `open`, `skip` and `moving`, and the cells that they name."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from polysolve.base.errors import InputError, located, quoted, unknown
from polysolve.base.values import is_list, is_whole, unquoted
from polysolve.geometry.cells import Cell, as_cell
from polysolve.geometry.drawing.labels import read_label
from polysolve.model.parts import Target

Cells = tuple[Cell, ...]
Open = int | tuple[Cells, ...] | None  # how many cells stay open, or a list of cells for each
Named = Iterable[str | int | Sequence[int]]  # cells, each by its label or its coordinates
At = str | int | Named | None  # one position


def read_open(given: Any, target: Target) -> Open:
    if (given := unquoted(given)) is None:
        return None
    with located("open"):
        if is_whole(given) and 1 <= given <= len(target):
            return int(given)
        if is_list(given) and (lists := _read_lists(given, "list", target)):
            return lists
        raise InputError(
            f"expected a number from 1 to {len(target):,}, or lists of cells such as "
            f'[["Jan", "Feb"], ["1", "2"]], not {quoted(given)}'
        )


def read_skip(given: Any, target: Target, open_cells: int) -> tuple[Cells, ...]:
    with located("skip"):
        if not is_list(given):
            raise InputError(f'expected positions such as [["Feb", "30"]], not {quoted(given)}')
        entries = _read_lists(given, "entry", target)
        for number, entry in enumerate(entries, 1):
            if len(entry) > open_cells:
                raise InputError(
                    f"entry {number} has {len(entry)} cells, but a position has only {open_cells}"
                )
    return tuple(dict.fromkeys(entries))


def check_skip(entries: Iterable[Cells], opened: Open, target: Target) -> None:
    for entry in entries:
        if not can_match(entry, opened):
            raise InputError(
                f"skip: the entry {position_name(entry, dict(target.labels))} can match no "
                "position, since a position takes one cell of each list of open"
            )


def can_match(entry: Cells, opened: Open) -> bool:
    """Say whether each cell of an entry can be taken from a list of `open` of its own."""
    if not isinstance(opened, tuple):
        return True
    holders: dict[int, Cell] = {}  # by the number of the list

    def seat(cell: Cell, asked: set[int]) -> bool:
        """Give a cell a free list, or one whose holder can move to another."""
        own = [number for number, cells in enumerate(opened) if cell in cells]
        for number in sorted(own, key=holders.__contains__):
            if number not in asked:
                asked.add(number)
                if number not in holders or seat(holders[number], asked):
                    holders[number] = cell
                    return True
        return False

    return all(seat(cell, set()) for cell in entry)


def read_at(given: Any, target: Target) -> Cells:
    """Read one position: a list of cells, a lone cell, or the text of `--at`.

    Two or three bare numbers are a cell's coordinates, unless they are all labels.

    >>> square = Target("2x2", labels="Feb 3 / # #")
    >>> read_at("Feb,3", square), read_at("0,0", square), read_at("[1,0],feb", square)
    (((0, 1, 0), (1, 1, 0)), ((0, 0, 0),), ((1, 0, 0), (0, 1, 0)))
    """
    labelled = _by_label(target)
    if isinstance(given, str):
        words = re.findall(r"\[[^\[\]]*\]|[^\s,]+", given)
        given = [
            list(map(unquoted, word[1:-1].split(","))) if re.fullmatch(r"\[.*\]", word) else word
            for word in words
        ]
    names = list(given) if is_list(given) else [given]
    numbers = list(map(unquoted, names))
    are_numbers = len(names) in (2, 3) and all(map(is_whole, numbers))
    if are_numbers and not all(str(name) in labelled for name in names):
        names = [numbers]
    return _read_cells(names, target, labelled)


def position_name(cells: Iterable[Cell], labels: dict[Cell, str]) -> str:
    """Name a position for people, in a way that `read_at` reads too."""
    return " ".join(labels.get(cell) or str(list(cell)) for cell in cells)


def _read_lists(given: Iterable[Any], noun: str, target: Target) -> tuple[Cells, ...]:
    lists, labelled = [], _by_label(target)
    for number, names in enumerate(given, 1):
        with located(f"{noun} {number}"):
            if not is_list(names):
                raise InputError(f"expected a list of labels or cells, not {quoted(names)}")
            lists.append(_read_cells(names, target, labelled))
    return tuple(lists)


def _read_cells(names: Iterable[Any], target: Target, labelled: dict[str, Cell]) -> Cells:
    cells: dict[Cell, None] = {}
    for name in names:
        cell = as_cell(name) if is_list(name) else _labelled(read_label(name), labelled)
        if cell not in target.cells:
            raise InputError(f"cell {list(cell)} is not in the target")
        if cell in cells:
            raise InputError(f"{quoted(list(cell) if is_list(name) else name)} is listed twice")
        cells[cell] = None
    if not cells:
        raise InputError("it is empty; name at least one cell")
    return tuple(cells)


def _labelled(label: str, labelled: dict[str, Cell]) -> Cell:
    """Return the cell with that label, or with the only one like it but for case."""
    if label in labelled:
        return labelled[label]
    if not labelled:
        raise InputError(
            f"unknown label {quoted(label)}; the target has none, so name a cell as [x, y, z]"
        )
    alike = [cell for each, cell in labelled.items() if each.casefold() == label.casefold()]
    if len(alike) != 1:
        raise unknown("label", label, labelled)
    return alike[0]


def _by_label(target: Target) -> dict[str, Cell]:
    return {label: cell for cell, label in target.labels}
