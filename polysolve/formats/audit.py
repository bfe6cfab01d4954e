"""Check a saved result again, trusting nothing in it but its puzzle, and searching nothing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from polysolve.errors import InputError, WrongAnswer, located, quoted
from polysolve.formats.disk import PathLike, read_text
from polysolve.formats.files import BURRTOOLS, check_one_problem, stored_solutions
from polysolve.formats.native import parse_json
from polysolve.formats.results import RESULT_VERSION, read_proof
from polysolve.geometry.cells import Cell, as_cell
from polysolve.limits import MAX_REPORT_BYTES
from polysolve.puzzle.checker import Checker
from polysolve.puzzle.documents import Document, check_version, read_puzzle
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.proof_checker import ProofChecker
from polysolve.puzzle.reading import read_placement
from polysolve.puzzle.single import free_cells, single_cube


@dataclass
class Audit:
    """What a check found. Each entry of a list has a `name`, a `cell` or None, and a `reason`."""

    solutions: int = 0
    proofs: int = 0
    faults: list[Document] = field(default_factory=list)
    unchecked: list[Document] = field(default_factory=list)  # rests on a finished search
    unknown: list[Document] = field(default_factory=list)


def audit_file(path: PathLike, problem: int | None = None) -> Audit:
    """Check the JSON of verify, solve or count, JSON Lines, or a BurrTools file's solutions."""
    if Path(path).suffix.lower() in BURRTOOLS:
        return Audit(solutions=len(stored_solutions(path, problem)))
    audit = Audit()
    with located(path):
        check_one_problem(problem)
        text = read_text(path, MAX_REPORT_BYTES)
        if not text.strip():
            raise InputError("the file is empty")
        if Path(path).suffix.lower() not in (".jsonl", ".ndjson"):
            _audit_document(parse_json(text), audit)
            return audit
        for number, line in enumerate(text.split("\n"), 1):
            with located(f"line {number}"):
                if line.strip():
                    _audit_document(parse_json(line), audit)
    return audit


def _audit_document(document: Any, audit: Audit) -> None:
    if (
        not isinstance(document, Mapping)
        or not {"shapes", "positions", "status", "count", "error"} & document.keys()
    ):
        raise InputError("this is no result; save one with: polysolve verify --json > report.json")
    check_version(document, RESULT_VERSION)
    if "shapes" not in document:
        _audit_result(document, audit)
        return
    shapes = list(_tables(document, "shapes"))
    for number, shape in enumerate(shapes, 1):
        with located(f"shape {number}"):
            _audit_result(shape, audit)
    if document.get("ok") is True and not all(shape.get("ok") for shape in shapes):
        audit.faults.append(_entry("the report", None, "it says ok, but not every shape does"))


def _audit_result(result: Mapping[str, Any], audit: Audit) -> None:
    if "error" in result:  # a batch's note of a bad input, which claims nothing
        audit.unknown.append(_entry(str(result.get("name")), None, str(result["error"])))
        return
    if "puzzle" not in result:
        raise InputError("the key 'puzzle' is missing; only a puzzle's results can be checked")
    with located("puzzle"):
        auditor = _Auditor(read_puzzle(result["puzzle"]), audit)
    if "count" in result and "proof" not in result:
        audit.unchecked.append(_entry(auditor.name, None, "a count rests on a search"))
    elif "status" in result:
        auditor.verdict(result, None, None)
        if result.get("count", 0) != 0:
            auditor.fault(None, "the count is not 0, as the proof says that it is")
    else:
        auditor.positions(result)


class _Auditor:
    def __init__(self, puzzle: Puzzle, audit: Audit) -> None:
        self.name, self._puzzle, self._audit = puzzle.name, puzzle, audit
        self._checker, self._proof_checker = Checker(puzzle), ProofChecker(puzzle)

    def positions(self, shape: Mapping[str, Any]) -> None:
        single, unseen = single_cube(self._puzzle), set(free_cells(self._puzzle))
        positions = list(_tables(shape, "positions"))
        for number, position in enumerate(positions, 1):
            with located(f"position {number}"):
                cell = as_cell(position.get("cell"))
                if cell in unseen:
                    self.verdict(position, cell, single)
                else:
                    self.fault(cell, "this is listed twice, or is no free cell of the target")
            unseen.discard(cell)
        for cell in sorted(unseen):
            self.fault(cell, "this position is missing")
        if shape.get("ok") != all(position.get("status") == "solvable" for position in positions):
            self.fault(None, f"its ok is {quoted(shape.get('ok'))}, against its positions")

    def verdict(self, verdict: Mapping[str, Any], cell: Cell | None, single: str | None) -> None:
        status = verdict.get("status")
        if status not in ("solvable", "unsolvable", "unknown"):
            raise InputError(
                f"status must be solvable, unsolvable or unknown, not {quoted(status)}"
            )
        try:
            if status == "solvable":
                self._solution(verdict, cell, single)
            elif status == "unsolvable" and verdict.get("proof") is not None:
                self._proof_checker.check(read_proof(verdict["proof"]), cell, single)
                self._audit.proofs += 1
            else:
                entries = self._audit.unknown if status == "unknown" else self._audit.unchecked
                entries.append(_entry(self.name, cell, str(verdict.get("reason", status))))
        except (WrongAnswer, InputError) as fault:
            self.fault(cell, str(fault))

    def fault(self, cell: Cell | None, reason: str) -> None:
        self._audit.faults.append(_entry(self.name, cell, reason))

    def _solution(self, verdict: Mapping[str, Any], cell: Cell | None, single: str | None) -> None:
        placements = list(map(read_placement, _tables(verdict, "solution")))
        if cell is None:
            self._checker.check(placements)
        else:
            self._checker.check_position(placements, cell, single)
        self._audit.solutions += 1


def _tables(document: Mapping[str, Any], key: str) -> Iterator[Mapping[str, Any]]:
    listed = document.get(key)
    if not isinstance(listed, list) or not all(isinstance(each, Mapping) for each in listed):
        raise InputError(f"{key} must be a list of tables, not {quoted(listed)}")
    return iter(listed)


def _entry(name: str, cell: Cell | None, reason: str) -> Document:
    return {"name": name, "cell": None if cell is None else list(cell), "reason": reason}
