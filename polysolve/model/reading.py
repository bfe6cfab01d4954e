"""Pieces, targets and placements from the plain values that files and callers give."""

from collections.abc import Collection, Mapping
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polysolve.base.errors import InputError, located, quoted, unknown
from polysolve.base.limits import MAX_CELLS, MAX_CUBES, MAX_PIECES
from polysolve.base.values import is_list
from polysolve.geometry.arrays import is_numbered, read_numbered
from polysolve.geometry.cells import as_cell_list, is_connected
from polysolve.geometry.drawing.labels import read_words
from polysolve.geometry.drawing.letters import read_letters
from polysolve.geometry.drawing.marks import CUBE_MARKS, OPTIONAL, box_volume
from polysolve.geometry.polycube import Polycube, shape_of
from polysolve.model import catalogue
from polysolve.model.parts import Piece, Placement, Target, read_colour


def check_keys(table: Any, required: Collection[str], optional: Collection[str] = ()) -> None:
    """Refuse anything but a table with all the required keys and no strange one."""
    if not isinstance(table, Mapping):
        raise InputError(f"expected a table with {', '.join(required)}, not {quoted(table)}")
    for key in table:
        if key not in required and key not in optional:
            raise unknown("key", key, [*required, *optional])
    for key in required:
        if key not in table:
            raise InputError(f"the key {key!r} is missing")


def check_kinds(kinds: int) -> None:
    if kinds > MAX_PIECES:
        raise InputError(f"{kinds:,} kinds of piece are past the limit of {MAX_PIECES:,}")


def read_pieces(given: Any) -> tuple[Piece, ...]:
    """Read a built-in set's name, a drawing of pieces, an array of them, a table or a list."""
    if isinstance(given, np.ndarray) and is_numbered(given, rival_axes=3):
        given = numbered_pieces(given)
    if isinstance(given, str):
        is_drawn = "/" in given or "\n" in given.strip() or _is_unlettered(given)
        given = drawn_pieces(given) if is_drawn else catalogue.piece_set(given)
    if isinstance(given, Mapping):
        named = list(given.items())
    elif is_list(given):
        named = [(str(number), piece) for number, piece in enumerate(given, 1)]
    else:
        raise InputError(f"pieces are a table or a built-in set's name, not {quoted(given)}")
    if not named:
        raise InputError("there are no pieces; a puzzle needs at least one")
    check_kinds(len(named))
    shapes = [value.get("shape") if isinstance(value, Mapping) else value for _, value in named]
    _check_boxes(shapes)
    pieces: dict[str, Piece] = {}
    for name, value in named:
        piece = _read_piece(name, value)
        if piece.name in pieces:
            raise InputError(f"two pieces are named {quoted(piece.name)}")
        pieces[piece.name] = piece
    return tuple(pieces.values())


def numbered_pieces(array: NDArray[Any]) -> dict[str, Polycube]:
    return {name: Polycube(cells).at_origin() for name, cells in read_numbered(array).items()}


def drawn_pieces(text: str) -> dict[str, Polycube]:
    """Read a grid of letters, or pieces drawn with # that empty lines part and // layers."""
    if not _is_unlettered(text):
        return {name: Polycube(cells).at_origin() for name, cells in read_letters(text).items()}
    pieces: dict[str, Polycube] = {}
    lines = enumerate(text.split("\n"), 1)
    for is_drawn, run in groupby(lines, lambda line: bool(line[1].strip())):
        if is_drawn:
            numbers, rows = zip(*run, strict=True)
            name = str(len(pieces) + 1)
            check_kinds(len(pieces) + 1)
            with located(f"piece {name}, which begins on line {numbers[0]}"):
                pieces[name] = _one_piece("\n".join(rows))
    return pieces


def _check_boxes(shapes: list[Any]) -> None:
    """Refuse boxes that are too large together, as a few letters can ask for many cubes."""
    if (cubes := sum(each for each in map(box_volume, shapes) if each <= MAX_CELLS)) > MAX_CUBES:
        raise InputError(f"the pieces have {cubes:,} cubes in all, past the limit of {MAX_CUBES:,}")


def _is_unlettered(text: str) -> bool:
    marks = set(text)
    is_marked = not marks.isdisjoint(mark for mark in CUBE_MARKS if not mark.isalnum())
    return is_marked and not any(map(str.isalnum, marks))


def _one_piece(drawing: str) -> Polycube:
    if not is_connected(shape := Polycube(drawing)):
        raise InputError(
            "its cubes do not all touch, so they may be one piece or several; put an empty line "
            "between pieces, or give each a letter of its own"
        )
    return shape.at_origin()


def read_target(given: Any) -> Target:
    """Read a box, a built-in shape's name, a drawing, a list of cells, or a table."""
    if isinstance(given, Target):
        return given
    with located("target"):
        if not isinstance(given, Mapping):
            return Target(given)
        labels = given.get("labels", ())
        drawn = [] if isinstance(labels, str) else ["shape"]
        check_keys(given, drawn, ["shape", "optional", "colours", "labels"])
        shape, optional = given.get("shape", ()), given.get("optional", ())
        if "shape" not in given:
            with located("labels"):
                words = read_words(labels)
                shape = shape_of(words)
            loose = [cell for cell, word in words.items() if word == OPTIONAL]
            optional = [*Target(shape, optional=optional).optional.union(loose)]
        return Target(shape, optional=optional, colours=given.get("colours", ()), labels=labels)


def read_placement(given: Any) -> Placement:
    """Read a Placement or its table, and sort its cells."""
    table = given._asdict() if isinstance(given, Placement) else given
    check_keys(table, ["piece", "cells"], ["colours"])
    piece, cells = table["piece"], as_cell_list(table["cells"])
    colours = table.get("colours", ())
    if not isinstance(piece, str):
        raise InputError(f"a piece's name must be some text, not {quoted(piece)}")
    if not isinstance(colours, list | tuple) or len(colours) not in (0, len(cells)):
        raise InputError(f"colours must list one colour for each cell, not {quoted(colours)}")
    by_cell = sorted(zip(cells, colours, strict=False))
    numbers = tuple(read_colour(colour, least=0) for _, colour in by_cell)
    return Placement(piece, tuple(sorted(cells)), numbers)


def meant_piece(name: str, names: list[str]) -> str:
    """Return the piece that a name stands for: itself, or the only one like it but for case."""
    alike = [name] if name in names else [n for n in names if n.casefold() == name.casefold()]
    if len(alike) != 1:
        raise unknown("piece", name, names)
    return alike[0]


def _read_piece(name: str, given: Any) -> Piece:
    if isinstance(given, Piece):
        return given
    if not isinstance(given, Mapping):
        return Piece(name, given)
    with located(f"piece {quoted(name)}"):
        check_keys(given, ["shape"], ["name", "count", "colours", "group"])
    return Piece(**{"name": name, **given})
