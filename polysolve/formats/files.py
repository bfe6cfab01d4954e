"""Load and save puzzles, in the format that a file's ending names."""

from pathlib import Path

from polysolve.errors import located, unknown
from polysolve.formats.disk import PathLike, read_text, write_atomically
from polysolve.formats.native import json_text, parse_json, parse_toml, toml_text
from polysolve.puzzle.documents import puzzle_document, read_puzzle
from polysolve.puzzle.model import Puzzle

READERS = {".toml": parse_toml, ".json": parse_json}
WRITERS = {".toml": toml_text, ".json": json_text}


def load(path: PathLike) -> Puzzle:
    """Read a puzzle file."""
    with located(path):
        return read_puzzle(READERS[_ending(path)](read_text(path)), Path(path).stem)


def save(puzzle: Puzzle, path: PathLike) -> None:
    """Write a puzzle file."""
    write_atomically(path, WRITERS[_ending(path)](puzzle_document(puzzle)))


def _ending(path: PathLike) -> str:
    if (ending := Path(path).suffix.lower()) not in READERS:
        raise unknown("file ending", ending, READERS)
    return ending
