"""Check one result against the puzzle that it holds. `audit` finds the results in a file."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from math import isclose
from typing import Any, TypeVar

import numpy as np

from polysolve.base.errors import InputError, LimitReached, WrongAnswer, located, quoted
from polysolve.base.limits import MAX_HANDLED
from polysolve.base.values import is_integer
from polysolve.checkers.certificates import CertificateChecker
from polysolve.checkers.levels import check_level
from polysolve.checkers.proofs import ProofChecker
from polysolve.checkers.pulls import pulls_apart
from polysolve.checkers.solutions import Checker
from polysolve.geometry.cells import as_cell
from polysolve.model.documents import Document, check_version, read_puzzle
from polysolve.model.opening import Cells
from polysolve.model.positions import every_position, is_position, names_positions
from polysolve.model.reading import read_placement
from polysolve.model.single import cells_to_fill, mover, single_cube
from polysolve.results import kinds
from polysolve.results.answers import Certificate, Proof, Solution
from polysolve.results.audit import Audit
from polysolve.results.documents import Summary, moving_document, position_document
from polysolve.results.evidence import CERTIFICATE_VERSION, read_certificate, read_proof
from polysolve.results.kinds import Kind, Table, tables_in
from polysolve.results.packing import Packing
from polysolve.results.report import worst_status
from polysolve.results.steps import check_steps
from polysolve.results.verdicts import labels_of

MOST_MISSING = 100_000  # positions of one result that are named
SOLUTION_SIZE = 100  # characters of a certificate that take as long to check
_MOVES = ("level", "steps", "build_order")
_OF_A_SOLUTION = ("solution", "comes_apart", *_MOVES)
_CONTRADICTING = {
    "solvable": ("proof", "reason", "certificate", "uncertified"),
    "unsolvable": _OF_A_SOLUTION,
    "unknown": (*_OF_A_SOLUTION, "proof", "certificate", "uncertified", "confirmed"),
}
_CONTRADICTING_A_FIT = (*_MOVES, "proof", "certificate", "uncertified")  # with no way apart found

Thing = TypeVar("Thing")


class Progress:
    """Tells a watcher what has been found so far, and what share of the file is done."""

    def __init__(
        self, audit: Audit, watch: Callable[[Audit, float], None] = lambda *_: None
    ) -> None:
        self.audit, self._watch = audit, watch
        self._start, self._width = 0.0, 1.0  # of the part in hand

    def __call__(self, share: float) -> None:
        self._watch(self.audit, self._start + share * self._width)

    def through(
        self, things: Sequence[Thing], size: Callable[[Thing], int]
    ) -> Iterator[tuple[int, Thing]]:
        """Number some things from 1, and make each in turn the part in hand."""
        unit = self._width / max(sum(map(size, things)), 1)
        for number, thing in enumerate(things, 1):
            self._width = unit * size(thing)
            end = self._start + self._width
            self(0)
            yield number, thing
            self._start = end


class Auditor:
    def __init__(self, result: Table, progress: Progress) -> None:
        with located("puzzle"):
            self._puzzle = puzzle = read_puzzle(result["puzzle"])
        self._result, self._labels = result, dict(puzzle.target.labels)
        self._progress, self._audit = progress, progress.audit
        self._certificates: dict[int, Certificate] = {}  # by the number of the position
        self._certificate_checker: CertificateChecker | None = None
        self._checker, self._proof_checker = Checker(puzzle), ProofChecker(puzzle)
        self._expect({"name": puzzle.name, "moves": puzzle.moves}, "its puzzle")

    def shape(self, summary: Summary) -> None:
        cube, statuses, confirmed = single_cube(self._puzzle), Counter[str](), 0
        for number, cells, position in self._positions(kinds.POSITION):
            self.verdict(position, cells, cube, number)
            statuses[position["status"]] += 1
            confirmed += position.get("confirmed") is True
        if unreached := self._result.get("unreached"):
            statuses["unknown"] += unreached
            self._note(self._audit.unknown, (), f"{unreached:,} positions were not reached")
        status = worst_status(
            statuses, "confirmed" in self._result and confirmed < statuses.total()
        )
        summary.add(status, statuses)
        expected = {"ok": status == "solvable", "verdict": status, "confirmed": confirmed}
        self._expect(expected, "its positions")

    def solved(self) -> None:
        """Check the result of solve, or one position that was saved alone."""
        result = self._result
        if not result.keys() & {"cell", "cells", "labels"}:
            self.verdict(result)
        elif not is_position(self._puzzle, cells := self._cells_of(result)):
            self._note(self._audit.faults, cells, "this is no position of the promise")
        else:
            self._check_labels(result, cells)
            self.verdict(result, cells, single_cube(self._puzzle))

    def count(self, kind: Kind) -> None:
        result, key = self._result, "count" if "count" in self._result else "estimate"
        if (assemblies := result.get("assemblies")) is not None:
            if "proof" in result:  # which shows that nothing fits
                self._expect({"assemblies": 0}, "its proof")
            elif assemblies < result["count"]:
                self._note(self._audit.faults, (), "it has fewer assemblies than solutions")
        if result.keys() & {"status", "reason", "proof"}:
            if result.get("status") != "unsolvable":
                raise InputError("a count has a status only if it is 0, and then it is unsolvable")
            self.verdict(result)
            self._expect({"count": 0, "complete": True}, "its status")
            return
        if "positions" in result:
            rows = self._positions(kinds.COUNT_AT if kind is kinds.COUNTS else kinds.ESTIMATE_AT)
            total = sum(row[key] for *_, row in rows)
            if total != result[key] and not (key == "estimate" and isclose(total, result[key])):
                self._note(self._audit.faults, (), f"its {key} is not the sum of its positions")
        self._expect({"complete": False} if key == "estimate" else {}, "its being an estimate")
        reason = "a count rests on a search" if key == "count" else "an estimate rests on samples"
        self._note(self._audit.unchecked, (), reason)

    def challenge(self) -> None:
        self.verdict({**self._result, "status": "solvable"})
        self._note(self._audit.unchecked, (), "that it has no other solution rests on a search")

    def packing(self) -> None:
        result, faults = self._result, len(self._audit.faults)
        is_held = result.get("comes_apart") is False and not result.keys() & _MOVES
        self.verdict({**result, "status": "solvable", **({"comes_apart": None} if is_held else {})})
        if len(self._audit.faults) > faults:
            return
        solution = Solution(self._puzzle, tuple(map(read_placement, result["solution"])))
        packing = Packing(solution, result["most"], result["bound"])
        names = "cubes", "pieces", "left_over", "optimal"
        self._expect({name: getattr(packing, name) for name in names}, "its solution")
        is_full = packing.most == "cubes" and packing.cubes == cells_to_fill(self._puzzle)
        if packing.bound < getattr(packing, packing.most):
            self._note(self._audit.faults, (), "its solution is past its bound")
        elif not (is_full or packing.left_over == 0):
            self._note(self._audit.unchecked, (), "its bound rests on a search")

    def verdict(
        self, verdict: Table, cells: Cells = (), cube: str | None = None, number: int = 0
    ) -> None:
        """Check the verdict for one position, or with no `cells`, that for the whole puzzle."""
        status, audit = verdict["status"], self._audit
        proof, certificate = verdict.get("proof"), verdict.get("certificate")
        only_fits = verdict.get("comes_apart") is False
        if isinstance(certificate, dict):  # a newer format is bad input, and not a wrong answer
            with located("certificate"):
                check_version(certificate, CERTIFICATE_VERSION)
        if not cells and names_positions(self._puzzle):
            cube = mover(self._puzzle)
        try:
            if status == "solvable":
                self._solution(verdict, cells, cube)
            elif status == "unknown":
                if only_fits:
                    self._solution(verdict, cells, cube)
                self._note(audit.unknown, cells, verdict.get("reason", status))
            elif proof is None and certificate is None:
                reason = verdict.get("uncertified") or verdict.get("reason", status)
                self._note(audit.unchecked, cells, reason)
            else:
                if proof is not None:
                    self._proof(read_proof(proof), cells, cube)
                if certificate is not None:
                    self._certificate(self._read(certificate, number), cells, cube)
        except (WrongAnswer, InputError) as fault:
            self._note(audit.faults, cells, str(fault))
        if only_fits and status != "unknown":
            self._note(audit.faults, cells, f"it is {status}, yet no way apart was found")
        for key in _CONTRADICTING_A_FIT if only_fits else _CONTRADICTING[status]:
            if verdict.get(key) not in (None, False):
                self._note(audit.faults, cells, f"it is {status}, yet has the key {key!r}")

    def _solution(self, verdict: Table, cells: Cells, cube: str | None) -> None:
        placements = list(map(read_placement, tables_in(verdict, "solution")))
        if cells:
            self._checker.check_position(placements, cells, cube)
        else:
            self._checker.check(placements, cube)
        self._audit.solutions += 1
        solution = Solution(self._puzzle, tuple(placements))
        if self._result.get("buildable") or verdict.keys() & _MOVES:
            disassembly = check_steps(solution, verdict)
            self._audit.disassemblies += 1
            try:
                check_level(solution, disassembly)
            except LimitReached as limit:
                self._note(self._audit.unchecked, cells, str(limit))
        elif verdict.get("comes_apart") and (
            len(solution) > MAX_HANDLED or not pulls_apart(solution)
        ):
            raise WrongAnswer("it is said to come apart, but lacks the moves that would show it")

    def _proof(self, proof: Proof, cells: Cells, cube: str | None) -> None:
        if cells:
            self._proof_checker.check_position(proof, cells, cube)
        else:
            self._proof_checker.check(proof)
        self._audit.proofs += 1

    def _certificate(self, certificate: Certificate, cells: Cells, cube: str | None) -> None:
        if self._certificate_checker is None:
            self._certificate_checker = CertificateChecker(self._puzzle, cube)
        self._certificate_checker.check(certificate, cells, self._progress)
        self._audit.certificates += 1

    def _read(self, certificate: Any, number: int) -> Certificate:
        """Read the certificate of a position, which may be the same as an earlier one's."""
        if not (isinstance(certificate, dict) and certificate.keys() == {"same_as"}):
            self._certificates[number] = read_certificate(certificate)
        elif is_integer(holder := certificate["same_as"]) and holder in self._certificates:
            return self._certificates[holder]
        else:
            raise InputError(f"no earlier position {quoted(holder)} has a readable certificate")
        return self._certificates[number]

    def _positions(self, kind: Kind) -> Iterator[tuple[int, Cells, Table]]:
        """Yield each position that the puzzle has, and fault the strange and the missing."""
        self._expect({"note": None} | moving_document(self._puzzle), "its puzzle")
        (sites, rows), faults = every_position(self._puzzle), self._audit.faults
        numbers, is_seen = dict(zip(sites, count())), np.zeros(len(rows), np.bool_)
        for number, position in self._progress.through(tables_in(self._result, "positions"), _size):
            with located(f"position {number}"):
                kind.check(position)
                cells = self._cells_of(position)
            row = sorted(numbers.get(cell, -1) for cell in cells)
            place = bisect_left(rows, row, key=np.ndarray.tolist)
            if place == len(rows) or rows[place].tolist() != row or is_seen[place]:
                self._note(faults, cells, "this is listed twice, or is no position of the promise")
                continue
            self._check_labels(position, cells)
            is_seen[place] = True
            yield number, cells, position
        missing = np.flatnonzero(~is_seen)
        if "unreached" in self._result:
            self._expect({"unreached": len(missing)}, "its positions")
            return
        for row in rows[missing[:MOST_MISSING]].tolist():
            self._note(faults, tuple(sites[site] for site in row), "this position is missing")
        if len(missing) > MOST_MISSING:
            self._note(faults, (), f"{len(missing) - MOST_MISSING:,} more positions are missing")

    def _cells_of(self, position: Table) -> Cells:
        if not position.keys() & {"cell", "cells"}:
            raise InputError("the key 'cells' is missing")
        cells = tuple(map(as_cell, position.get("cells") or [position["cell"]]))
        if "cell" in position and (as_cell(position["cell"]),) != cells:
            self._note(self._audit.faults, cells, "its cell and its cells differ")
        return cells

    def _check_labels(self, position: Table, cells: Cells) -> None:
        if position.get("labels", []) != list(labels_of(cells, self._labels)):
            self._note(self._audit.faults, cells, "its labels are not those of its cells")

    def _expect(self, expected: Table, grounds: str) -> None:
        self._audit.faults += differences(self._puzzle.name, self._result, expected, grounds)

    def _note(self, entries: list[Document], cells: Cells, reason: str) -> None:
        place = position_document(cells, self._labels) if cells else {}
        entries.append(entry(self._puzzle.name, reason) | place)


def _size(position: Any) -> int:
    """Guess the work of checking a position, in characters of a certificate."""
    certificate = position.get("certificate") if isinstance(position, dict) else None
    steps = certificate.get("steps") if isinstance(certificate, dict) else None
    return SOLUTION_SIZE + (len(steps) if isinstance(steps, str) else 0)


def size_of_shape(shape: Table) -> int:
    return sum(map(_size, listed)) if isinstance(listed := shape.get("positions"), list) else 1


def differences(name: str, result: Table, expected: Table, grounds: str) -> list[Document]:
    return [
        entry(name, f"its {key} is {quoted(result[key])}, against {grounds}")
        for key, value in expected.items()
        if result.get(key, value) != value
    ]


def entry(name: str, reason: str) -> Document:
    return {"name": name, "cell": None, "reason": reason}
