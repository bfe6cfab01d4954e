"""Check a saved result again, trusting nothing in it but its puzzle, and solving nothing.

Every claim is checked, or else listed as unchecked. A result that contradicts itself is a fault.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from polysolve.base.disk import read_contents
from polysolve.base.errors import InputError, LimitReached, WrongAnswer, located
from polysolve.base.limits import MAX_COUNT_DIGITS, MAX_REPORT_BYTES
from polysolve.base.uses import PathLike
from polysolve.base.values import long_numbers
from polysolve.checkers.auditor import Auditor, Progress, differences, entry, size_of_shape
from polysolve.checkers.levels import check_level
from polysolve.formats.burrtools.reading import Book
from polysolve.formats.contents import check_one_problem
from polysolve.formats.files import format_of, read_file
from polysolve.formats.jsonl import is_json_lines
from polysolve.formats.native import parse_json, parse_toml
from polysolve.model.documents import check_version, read_puzzle
from polysolve.results import kinds
from polysolve.results.answers import Solution
from polysolve.results.audit import Audit
from polysolve.results.documents import RESULT_VERSION, Summary, solved_document
from polysolve.results.kinds import Kind, Table, kind_of, tables_in

_LISTS = {
    kinds.BOOKLET: ("challenge", kinds.CHALLENGE),
    kinds.SOLUTIONS: ("solution", kinds.SOLVED),
}

Thing = TypeVar("Thing")


def audit_file(path: PathLike, problem: int | None, watch: Callable[[Audit, float], None]) -> Audit:
    """Check a result's JSON, a batch's JSON Lines, or the solutions in a file of puzzles."""
    progress, kind = Progress(Audit(), watch), format_of(path)
    with located(path):
        if kind and kind.solutions:
            _audit_burrtools(Book(read_file(path, problem)[1]), progress.audit)
        elif kind and kind.ending == ".toml":
            _audit_document(parse_toml(read_file(path, problem)[1].text), progress)
        elif kind and kind.ending == ".csv":
            raise InputError("CSV has only totals, which cannot be checked; save .json or .jsonl")
        else:
            read_documents(path, problem, lambda each: _audit_document(each, progress), progress)
    return progress.audit


def audit_document(document: Any, audit: Audit | None = None) -> Audit:
    """Add what is found to an audit, or to a new one."""
    _audit_document(document, progress := Progress(Audit() if audit is None else audit))
    return progress.audit


def read_documents(
    path: PathLike,
    problem: int | None,
    read: Callable[[Any], Thing],
    progress: Progress | None = None,
) -> list[Thing]:
    """Read the one document of a JSON file, or each of JSON Lines."""
    check_one_problem(problem)
    text, things = read_contents(path, MAX_REPORT_BYTES), []
    with long_numbers(MAX_COUNT_DIGITS):
        if not is_json_lines(str(path)):
            return [read(parse_json(text))]
        for number, line in (progress or Progress(Audit())).through(text.split("\n"), len):
            with located(f"line {number}"):
                things += [read(parse_json(line))] if line.strip() else []
    return things


def _audit_burrtools(book: Book, audit: Audit) -> None:
    if not (problems := book.problems_with_solutions()):
        audit.unchecked.append(entry("the file", "it stores no solution, so nothing was checked"))
    for problem in problems:
        for number, (solution, fault, unchecked) in enumerate(book.solutions(problem), 1):
            audit.solutions += 1
            if solution.disassembly:
                audit.disassemblies += 1
                place = f"problem {problem + 1}: stored solution {number}"
                try:
                    check_level(solution, solution.disassembly)
                except WrongAnswer as wrong:
                    fault = f"{place}: {wrong}"
                except LimitReached as limit:
                    unchecked = f"{place}: {limit}"
            if fault:
                audit.faults.append(entry(solution.puzzle.name, fault))
            if unchecked:
                audit.unchecked.append(entry(solution.puzzle.name, unchecked))


def _as_result(document: Any) -> Any:
    """Take a puzzle for the claim that its placed pieces solve it."""
    if not (isinstance(document, Mapping) and {"target", "placed"} <= document.keys()):
        return document
    return solved_document(Solution(puzzle := read_puzzle(document), puzzle.placed))


def _audit_document(document: Any, progress: Progress) -> None:
    kind = kind_of(document := _as_result(document))
    check_version(document, RESULT_VERSION)
    if kind in _LISTS:
        kind.check(document)
        noun, of_each = _LISTS[kind]
        if not (members := tables_in(document, f"{noun}s")):
            reason = f"it has no {noun}, so nothing was checked"
            progress.audit.unchecked.append(entry("the file", reason))
        for number, member in enumerate(members, 1):
            with located(f"{noun} {number}"):
                _audit_result(member, of_each, progress, Summary())
        return
    if kind is not kinds.REPORT:
        _audit_result(document, kind, progress, Summary())
        return
    summary, shapes = Summary(), tables_in(document, "shapes")
    for number, shape in progress.through(shapes, size_of_shape):
        with located(f"shape {number}"):
            _audit_result(
                shape, kinds.ERROR if "error" in shape else kinds.SHAPE, progress, summary
            )
    kind.check(document)
    if not shapes:
        raise InputError("the report has no shapes, so there is nothing to check")
    if "summary" not in document and any("verdict" in shape for shape in shapes):
        raise InputError("the key 'summary' is missing")
    progress.audit.faults += differences("the report", document, summary.document(), "its shapes")


def _audit_result(result: Table, kind: Kind, progress: Progress, summary: Summary) -> None:
    audit = progress.audit
    if kind is not kinds.ERROR and "puzzle" not in result:
        raise InputError("the key 'puzzle' is missing; only a puzzle's results can be checked")
    kind.check(result)
    check_version(result, RESULT_VERSION)
    if kind is kinds.ERROR:  # a batch's note of a bad input, which claims nothing
        summary.add("error")
        audit.unknown.append(entry(result["name"], str(result["error"])))
        expected = {"ok": False, "verdict": "error"}
        audit.faults += differences(result["name"], result, expected, "its error")
    elif kind is kinds.SHAPE:
        Auditor(result, progress).shape(summary)
    elif kind is kinds.CHALLENGE:
        Auditor(result, progress).challenge()
    elif kind is kinds.PACKING:
        Auditor(result, progress).packing()
    elif kind is kinds.SOLVED:
        Auditor(result, progress).solved()
    else:
        Auditor(result, progress).count(kind)
