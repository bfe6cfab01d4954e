"""Puzzles in our own formats, TOML and JSON."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

import tomli_w

from polysolve.base.parsing import parse_json, parse_toml
from polysolve.formats.contents import Contents, PieceSet, with_all_placed
from polysolve.geometry.polycube import Polycube
from polysolve.migrate.puzzles import upgraded_puzzle
from polysolve.model.documents import (
    Document,
    is_drawable,
    puzzle_document,
    read_piece_set,
    read_puzzle,
)
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Solution

LONGEST_ON_A_LINE = 40  # characters of a drawing
SPARSEST = 100  # cells of its box for each cube, of a shape that is drawn


def json_text(document: Document) -> str:
    return json.dumps(document) + "\n"


class Syntax(NamedTuple):
    """One way to spell the document of a puzzle."""

    parse: Callable[[str], Any]

    def read(self, contents: Contents) -> Puzzle:
        document = self.parse(contents.text)
        if _is_result(document):
            from polysolve.formats.solved import puzzle_of_result

            return puzzle_of_result(document)
        return read_puzzle(upgraded_puzzle(document), contents.name)

    def pieces(self, contents: Contents) -> PieceSet:
        document = self.parse(contents.text)
        if _is_result(document):
            document = document["puzzle"]
        if isinstance(document, dict) and "target" in document:
            puzzle = read_puzzle(upgraded_puzzle(document))
            return PieceSet(puzzle.pieces, puzzle.moves, puzzle)
        return PieceSet(*read_piece_set(document))


TOML, JSON = Syntax(parse_toml), Syntax(parse_json)


def _is_result(document: Any) -> bool:
    """Say whether a document is the result of solve or pack. A puzzle needs no schema to tell."""
    if not isinstance(document, dict) or "puzzle" not in document:
        return False
    from polysolve.formats.solved import is_of_one_solution

    return is_of_one_solution(document)


def write_toml(thing: Puzzle | Solution) -> str:
    """Write a puzzle as a person would: a line for each key and each piece, or a picture."""
    if isinstance(thing, Solution):
        thing = with_all_placed(thing.puzzle, thing.placements)
    document = puzzle_document(thing)
    document["target"] = _pictured(document["target"], thing.target.shape)
    values = document.pop("pieces")
    lines = [_toml_pair(key, value) for key, value in document.items()]
    pieces = [_toml_pair(it.name, _pictured(values[it.name], it.shape)) for it in thing.pieces]
    return "\n".join([*lines, "", "[pieces]", *pieces, ""])


class _Picture(str):
    """A drawing that gets a line for each row."""


def _pictured(value: Any, shape: Polycube) -> Any:
    """Make a long drawing a picture, and so too the cells of a shape that is only rather sparse."""
    if isinstance(value, dict) and isinstance(value.get("shape"), str):
        return value | {"shape": _pictured(value["shape"], shape)}
    if isinstance(value, list) and is_drawable(shape, SPARSEST):
        value = shape.drawing()
    if isinstance(value, str) and len(value) > LONGEST_ON_A_LINE and "/" in value:
        return _Picture(value.replace("/", "\n"))
    return value


def _toml_pair(key: str, value: Any) -> str:
    """Write one key. tomli-w only quotes, as it would put each coordinate on a line of its own."""
    return tomli_w.dumps({key: 0}).removesuffix("0\n") + _toml_value(value)


def _toml_value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_toml_pair(key, each) for key, each in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml_value, value)) + "]"
    if isinstance(value, int):
        return str(value)
    if isinstance(value, _Picture):
        return f'"""\n{value}\n"""'
    return tomli_w.dumps({"_": value}).removeprefix("_ = ").removesuffix("\n")
