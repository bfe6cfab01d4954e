"""A solution as a puzzle with every piece placed, and the puzzle that a saved result opens as."""

from typing import Any

from polysolve.base.errors import InputError, WrongAnswer, located
from polysolve.formats.contents import SolutionList, with_all_placed
from polysolve.migrate.results import kind_of, upgrade_result
from polysolve.model.documents import read_puzzle
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import fixed_at, mover
from polysolve.results import saved
from polysolve.results.answers import Verdict
from polysolve.results.reading import read_placements, read_result
from polysolve.results.schema import to_json


def check_has_puzzle(thing: object) -> None:
    if isinstance(thing, Verdict) and not (thing.puzzle or thing.solution):
        raise InputError("this verdict has no puzzle, so it cannot stand alone")


def result_in(document: Any) -> saved.AnyResult:
    """Read a result of any version."""
    upgrade_result(document)
    return read_result(document)


def is_of_one_solution(document: Any) -> bool:
    """Say whether a document is the result of solve or pack."""
    return kind_of(document) in ("verdict", "packing") and "puzzle" in document


def puzzle_of_result(document: Any) -> Puzzle:
    """Return its puzzle, at its position if it has one, and with the pieces of its solution."""
    result = result_in(document)
    assert isinstance(result, saved.Solved | saved.Packing)
    with located("puzzle"):
        puzzle = read_puzzle(result.puzzle)
    cells = result.cells if isinstance(result, saved.Solved) else None
    if result.solution is None:
        return fixed_at(puzzle, cells) if cells else puzzle
    if cells and not mover(puzzle):
        puzzle = fixed_at(puzzle, cells)
    try:
        return with_all_placed(puzzle, read_placements(result.solution))
    except WrongAnswer as fault:
        raise InputError(str(fault)) from None


def write_json(thing: object) -> str:
    check_has_puzzle(thing)
    return to_json(thing) + "\n"


def write_lines(solutions: SolutionList) -> str:
    return "".join(map(write_json, solutions))
