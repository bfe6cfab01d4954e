"""Puzzles in our own formats, TOML and JSON."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

import tomli_w

from polysolve.base.parsing import parse_json, parse_toml
from polysolve.formats.contents import Contents, PieceSet, with_all_placed
from polysolve.migrate.puzzles import upgraded_puzzle
from polysolve.model.documents import Document, puzzle_document, read_piece_set, read_puzzle
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Solution


def toml_text(document: Document) -> str:
    """Write a puzzle as a person would: a line for each key, and one for each piece."""
    lines = [_toml_pair(key, value) for key, value in document.items() if key != "pieces"]
    pieces = [_toml_pair(name, piece) for name, piece in document["pieces"].items()]
    return "\n".join([*lines, "", "[pieces]", *pieces, ""])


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
    if isinstance(thing, Solution):
        thing = with_all_placed(thing.puzzle, thing.placements)
    return toml_text(puzzle_document(thing))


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
    return tomli_w.dumps({"_": value}).removeprefix("_ = ").removesuffix("\n")
