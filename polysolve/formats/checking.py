"""Find the results in a file or among some objects, and hand them to the auditor."""

import os
from collections.abc import Callable, Mapping
from math import inf
from operator import length_hint
from pathlib import Path
from typing import Any

from polysolve.base.disk import read_contents
from polysolve.base.errors import InputError, located, quoted
from polysolve.base.limits import MAX_COUNT_DIGITS, MAX_REPORT_BYTES
from polysolve.base.parsing import parse_json, parse_toml
from polysolve.base.uses import PathLike
from polysolve.base.values import is_list, long_numbers
from polysolve.checkers.auditor import Inspection, Watch, audit_result, audit_stored, entry
from polysolve.formats.burrtools.reading import Book
from polysolve.formats.contents import check_one_problem
from polysolve.formats.files import Checkable, Result, format_of, read_file
from polysolve.formats.jsonl import is_json_lines, numbered_lines, parse_line
from polysolve.formats.solved import check_has_puzzle, result_in
from polysolve.migrate.puzzles import upgraded_puzzle
from polysolve.model.documents import read_puzzle
from polysolve.results.answers import Solution
from polysolve.results.audit import Audit
from polysolve.results.schema import table_of


def audit_anything(thing: Checkable, problem: int | None, watch: Watch) -> Audit:
    """Check a result, a list of them or a file."""
    inspection = Inspection(watch)
    if isinstance(thing, str | os.PathLike):
        with located(thing):
            _audit_file(thing, problem, inspection)
    else:
        check_one_problem(problem)
        is_lone = isinstance(thing, Result) or not is_list(thing)
        _audit_objects([thing] if is_lone else thing, inspection)
    return inspection.audit


def read_documents(
    path: PathLike, problem: int | None, take: Callable[[Any], None], inspection: Inspection
) -> None:
    """Give `take` the one document of a JSON file, or each of JSON Lines."""
    check_one_problem(problem)
    with long_numbers(MAX_COUNT_DIGITS):
        if not is_json_lines(str(path)):
            take(parse_json(read_contents(path, MAX_REPORT_BYTES)))
            return
        lines = numbered_lines(str(path), MAX_REPORT_BYTES)
        size = Path(path).stat().st_size if Path(path).is_file() else inf
        for _, (number, line) in inspection.through(lines, lambda each: len(each[1]), size):
            with located(f"line {number}"):
                take(parse_line(line))


def _audit_objects(results: Any, inspection: Inspection) -> None:
    is_empty = True
    for _, result in inspection.through(results, lambda _: 1, length_hint(results) or inf):
        if not isinstance(result, Result):
            raise InputError(
                f"cannot check {quoted(result)}; give a solution, a verdict, a report, a packing, "
                "a challenge, a cut, a list of those, or a file"
            )
        check_has_puzzle(result)
        audit_result(table_of(result), inspection)
        is_empty = False
    if is_empty:
        raise InputError("the list is empty, so there is nothing to check")


def _audit_file(path: PathLike, problem: int | None, inspection: Inspection) -> None:
    kind = format_of(path)
    if kind and kind.solutions:
        _audit_burrtools(Book(read_file(path, problem)[1]), inspection)
    elif kind and kind.ending == ".toml":
        _audit_document(parse_toml(read_file(path, problem)[1].text), inspection)
    elif kind and kind.ending == ".csv":
        raise InputError("CSV has only totals, which cannot be checked; save .json or .jsonl")
    else:
        read_documents(path, problem, lambda each: _audit_document(each, inspection), inspection)


def _audit_document(document: Any, inspection: Inspection) -> None:
    """Check a result, or take a puzzle for the claim that its placed pieces solve it."""
    if isinstance(document, Mapping) and {"target", "placed"} <= document.keys():
        puzzle = read_puzzle(upgraded_puzzle(document))
        audit_result(table_of(Solution(puzzle, puzzle.placed)), inspection)
    else:
        audit_result(result_in(document), inspection)


def _audit_burrtools(book: Book, inspection: Inspection) -> None:
    audit = inspection.audit
    problems = book.problems_with_solutions()
    if not problems:
        audit.unchecked.append(entry("the file", "it stores no solution, so nothing was checked"))
    for _, problem in inspection.through(problems, lambda _: 1):
        for number, stored in inspection.through(book.solutions(problem), lambda _: 1):
            solution, fault, unchecked = stored
            audit_stored(solution, f"problem {problem + 1}: stored solution {number}", audit)
            if fault:
                audit.faults.append(entry(solution.puzzle.name, fault))
            if unchecked:
                audit.unchecked.append(entry(solution.puzzle.name, unchecked))
