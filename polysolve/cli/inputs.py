"""From the PUZZLE and SET of a command line to a puzzle."""

from pathlib import Path

from polysolve.formats.files import load
from polysolve.puzzle.model import PiecesLike, Puzzle
from polysolve.puzzle.naming import as_puzzle


def open_puzzle(argument: str, pieces: str | None = None, problem: int | None = None) -> Puzzle:
    return as_puzzle(load(argument) if _is_file(argument) else argument, open_pieces(pieces))


def open_pieces(argument: str | None) -> PiecesLike | None:
    return load(argument).pieces if argument and _is_file(argument) else argument


def _is_file(argument: str) -> bool:
    return Path(argument).suffix[1:].isalpha() or Path(argument).is_file()
