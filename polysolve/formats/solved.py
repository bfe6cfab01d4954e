"""A solution as a puzzle with every piece placed, and the puzzle that a saved result opens as."""

from collections.abc import Mapping, Sequence
from typing import Any

from polysolve.base.errors import InputError, WrongAnswer, located
from polysolve.checkers.solutions import position_of
from polysolve.model.documents import check_version, read_puzzle
from polysolve.model.parts import Placement
from polysolve.model.positions import names_positions
from polysolve.model.puzzle import Puzzle
from polysolve.model.reading import read_placement
from polysolve.model.single import fixed_at, mover, without_promise
from polysolve.results import kinds
from polysolve.results.documents import RESULT_VERSION


def with_all_placed(puzzle: Puzzle, placements: Sequence[Placement]) -> Puzzle:
    if names_positions(puzzle) and mover(puzzle):  # which has no position once it is placed
        puzzle = without_promise(puzzle, position_of(puzzle, placements))
    return puzzle.replace(placed=placements)


def is_of_one_solution(document: Any) -> bool:
    """Say whether a document is the result of solve or pack."""
    if not (isinstance(document, Mapping) and "puzzle" in document):
        return False
    return "bound" in document or ("status" in document and "count" not in document)


def puzzle_of_result(result: kinds.Table) -> Puzzle:
    """Return its puzzle, at its position if it has one, and with the pieces of its solution."""
    check_version(result, RESULT_VERSION)
    kinds.kind_of(result).check(result)
    with located("puzzle"):
        puzzle = read_puzzle(result["puzzle"])
    if "solution" not in result:
        return fixed_at(puzzle, result["cells"]) if "cells" in result else puzzle
    placements = list(map(read_placement, kinds.tables_in(result, "solution")))
    if "cells" in result and not mover(puzzle):
        puzzle = fixed_at(puzzle, result["cells"])
    try:
        return with_all_placed(puzzle, placements)
    except WrongAnswer as fault:
        raise InputError(str(fault)) from None
