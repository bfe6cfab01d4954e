"""Puzzles to and from documents: the plain tables that TOML and JSON hold."""

from collections.abc import Mapping
from functools import lru_cache
from math import prod
from typing import Any

from polysolve.base.errors import InputError, quoted
from polysolve.base.values import is_whole, unquoted
from polysolve.geometry.cells import bounds
from polysolve.geometry.drawing.labels import NO_CELL, draw_words
from polysolve.geometry.drawing.marks import draw
from polysolve.geometry.polycube import Polycube
from polysolve.geometry.transforms import moves_name
from polysolve.model import catalogue
from polysolve.model.box import WHOLE_SIDE, Openings, outer_cells
from polysolve.model.opening import Cells
from polysolve.model.parts import Colouring, Piece, Placement, Target
from polysolve.model.puzzle import EQUAL_COLOURS, Puzzle
from polysolve.model.reading import check_keys, read_pieces

Document = dict[str, Any]
PUZZLE_VERSION = 2
_PROMISE = ("open", "skip", "moving")
_RULES = ("name", "moves", "placed", "colour_pairs", "max_empty", *_PROMISE, "openings")
_KEYS = ("version", "target", "pieces", *_RULES)


def check_version(document: Mapping[str, Any], newest: int) -> None:
    version = unquoted(document.get("version", newest))
    if not is_whole(version) or version < 1:
        raise InputError(f"version must be a whole number from 1, not {quoted(version)}")
    if version > newest:
        raise InputError(
            f"version {quoted(version)} needs a newer polysolve; this one reads {newest}"
        )


def read_puzzle(document: Any, default_name: str | None = None) -> Puzzle:
    _check_document(document, needs="target")
    rules = {key: document[key] for key in _RULES if key in document}
    rules.setdefault("name", default_name)
    return Puzzle(document.get("pieces", catalogue.DEFAULT_SET), document["target"], **rules)


def read_piece_set(document: Any) -> tuple[tuple[Piece, ...], str]:
    """Return the pieces and the moves of a document that has no target."""
    _check_document(document, needs="pieces")
    return read_pieces(document["pieces"]), moves_name(document.get("moves", "rotate"))


def puzzle_document(puzzle: Puzzle) -> Document:
    """Write a puzzle in full, naming nothing built in, so that it never changes its meaning."""
    document: Document = {
        "version": PUZZLE_VERSION,
        "name": puzzle.name,
        "moves": puzzle.moves,
        "target": _target_value(puzzle.target),
        **_promise_keys(puzzle),
    }
    if puzzle.openings is not None:
        document["openings"] = _openings_value(puzzle.openings, puzzle.target)
    if puzzle.placed:
        document["placed"] = [placement_document(placement) for placement in puzzle.placed]
    if puzzle.colour_pairs != EQUAL_COLOURS:
        document["colour_pairs"] = sorted(map(list, puzzle.colour_pairs))
    if puzzle.max_empty is not None:
        document["max_empty"] = puzzle.max_empty
    document["pieces"] = {piece.name: _piece_value(piece) for piece in puzzle.pieces}
    return document


def placement_document(placement: Placement) -> Document:
    document: Document = {"piece": placement.piece, "cells": list(map(list, placement.cells))}
    if placement.colours:
        document["colours"] = list(placement.colours)
    return document


def _check_document(document: Any, needs: str) -> None:
    if isinstance(document, Mapping):
        check_version(document, PUZZLE_VERSION)
        check_keys(document, [], _KEYS)
        _check_strays(document)
    check_keys(document, [needs], _KEYS)


def _check_strays(document: Mapping[str, Any]) -> None:
    """Refuse a key that was meant for the top. In TOML every line below [pieces] is a piece."""
    pieces = document.get("pieces")
    if not isinstance(pieces, Mapping):
        return
    for key in _KEYS:
        is_stray = key in pieces and key not in document
        if is_stray and (key == "target" or not _is_piece(pieces[key])):
            raise InputError(f"the key {key!r} is among the pieces; move it above [pieces]")


def _is_piece(value: Any) -> bool:
    try:
        read_pieces([value])
    except InputError:
        return False
    return True


def _promise_keys(puzzle: Puzzle) -> Document:
    labels = dict(puzzle.target.labels)

    def named(lists: tuple[Cells, ...]) -> list[list[Any]]:
        return [[labels.get(cell) or list(cell) for cell in cells] for cells in lists]

    opened = named(puzzle.open) if isinstance(puzzle.open, tuple) else puzzle.open
    keys = {"open": opened, "skip": named(puzzle.skip), "moving": puzzle.moving}
    return {key: value for key, value in keys.items() if value}


def _openings_value(openings: Openings, target: Target) -> Document:
    return {
        side: WHOLE_SIDE if cells == outer_cells(target.cells, side) else list(map(list, cells))
        for side, cells in openings
    }


def _piece_value(piece: Piece) -> Any:
    table: Document = {"shape": _drawing(piece.shape) or _cell_list(piece.shape)}
    if piece.most is None:
        table["count"] = [piece.least, "any"] if piece.least else "any"
    elif (piece.least, piece.most) != (1, 1):
        table["count"] = piece.least if piece.least == piece.most else [piece.least, piece.most]
    if group := piece.group:
        table["group"] = group if isinstance(group, int) else {str(g): n for g, n in group}
    return _with_colours(table, piece.colours)


def _target_value(target: Target) -> Any:
    if target.labels:
        return _labelled_value(target)
    shape = target.shape
    if len(shape) == prod(shape.size) and min(shape.cells) == (0, 0, 0) and not target.optional:
        return _with_colours({"shape": "x".join(map(str, shape.size))}, target.colours)
    if is_drawable(shape):
        return _with_colours({"shape": draw(target.marks())}, target.colours)
    table = {"shape": _cell_list(shape)}
    if target.optional:
        table["optional"] = sorted(map(list, target.optional))
    return _with_colours(table, target.colours)


def _labelled_value(target: Target) -> Document:
    table: Document = {"labels": draw_words(target.marks() | dict(target.labels))}
    if not is_drawable(target.shape) or any(label in NO_CELL for _, label in target.labels):
        labels = {label: list(cell) for cell, label in target.labels}
        table = {"shape": _cell_list(target.shape), "labels": labels}
    if target.optional:
        table["optional"] = sorted(map(list, target.optional))
    return table | _colour_keys(target.colours)


def is_drawable(shape: Polycube, cells_per_cube: int = 12) -> bool:
    """A drawing must not lose the shape's coordinates, or be mostly empty."""
    return bounds(shape.cells)[0] == (0, 0, 0) and prod(shape.size) <= cells_per_cube * len(shape)


@lru_cache(maxsize=256)  # a batch writes the same pieces for every shape
def _drawing(shape: Polycube) -> str | None:
    return shape.drawing() if is_drawable(shape) else None


def _cell_list(shape: Polycube) -> list[list[int]]:
    return list(map(list, shape))


def _with_colours(table: Document, colours: Colouring) -> Any:
    return table | _colour_keys(colours) if colours or len(table) > 1 else table["shape"]


def _colour_keys(colours: Colouring) -> Document:
    keys: Document = {}
    for cell, colour in colours:
        keys.setdefault("colours", {}).setdefault(str(colour), []).append(list(cell))
    return keys
