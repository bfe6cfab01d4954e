"""From the PUZZLE and SET of a command line to a puzzle."""

import logging
import os
import re
from pathlib import Path

from polysolve.cover.problem import ExactCover
from polysolve.errors import InputError, located
from polysolve.formats import files
from polysolve.geometry.drawing import box_name
from polysolve.puzzle import catalogue
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.naming import as_puzzle

# An ending or a folder that is spelt like a word, and so unlike the marks of a drawing.
_PATH = re.compile(r"[\w-]\.(?![xo]+$)[a-z]{2,}$|([a-z])(?!\1)([a-z])(?!\1|\2)[a-z]{2}.*/")
_notes = logging.getLogger("polysolve")


def open_puzzle(argument: str, pieces: str | None = None, problem: int | None = None) -> Puzzle:
    """Open a file, a built-in name, a box or a drawing."""
    opened = open_problem(argument, pieces, problem)
    if isinstance(opened, ExactCover):
        raise InputError(f"{argument}: {files.NOT_A_PUZZLE}")
    return opened


def open_problem(
    argument: str, pieces: str | None = None, problem: int | None = None
) -> Puzzle | ExactCover:
    """Open what `open_puzzle` does, or the exact cover of a DLX file.

    `problem` picks from the pieces' file if only that one comes from BurrTools.
    """
    picks_pieces = is_burrtools(pieces) and not is_burrtools(argument)
    opened = _open(argument, None if picks_pieces else problem)
    if pieces is None:
        return opened
    if isinstance(opened, ExactCover):
        raise InputError(f"{argument}: an exact cover has no pieces for --pieces to replace")
    if not is_file(pieces):
        return opened.replace(pieces=pieces)
    new_pieces, moves = files.load_pieces(pieces, problem if picks_pieces else None)
    return opened.replace(pieces=new_pieces, moves=files.moves_with(opened, moves, _notes.info))


def is_file(argument: str) -> bool:
    """Say whether an argument means a file, be it there or not. A built-in name never does."""
    if Path(argument).suffix.lower() in files.ENDINGS:
        return True
    sections = map(catalogue.section, ("puzzles", "shapes", "sets"))
    if box_name(argument) or any(catalogue.key(argument) in names for names in sections):
        return False
    # Path.exists would raise on a drawing too long to be a file's name.
    return bool(_PATH.search(argument)) or os.path.exists(argument)  # noqa: PTH110


def is_burrtools(argument: str | None) -> bool:
    return argument is not None and Path(argument).suffix.lower() in files.BURRTOOLS


def _open(argument: str, problem: int | None) -> Puzzle | ExactCover:
    if is_file(argument):
        return files.load(argument, problem)
    puzzle = as_puzzle(argument)
    with located(argument):
        files.check_one_problem(problem)
    return puzzle
