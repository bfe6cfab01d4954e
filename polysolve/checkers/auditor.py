"""Check a saved result again, trusting nothing in it but its puzzle, and solving nothing.

Every claim is checked, or else listed as unchecked. A result that contradicts itself is a fault.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from math import isclose
from typing import Any, TypeVar

from msgspec import UNSET, structs

from polysolve.base.deadline import check_time
from polysolve.base.errors import InputError, TooHard, WrongAnswer, located, quoted
from polysolve.base.values import is_integer, one_of
from polysolve.checkers.certificates import CertificateChecker
from polysolve.checkers.levels import check_level
from polysolve.checkers.positions import Positions, cube_on_position, expected_note, lists_of
from polysolve.checkers.proofs import ProofChecker
from polysolve.checkers.pulls import pulls_apart
from polysolve.checkers.solutions import Checker
from polysolve.checkers.steps import check_steps, has_moves
from polysolve.model.documents import Document, check_version, read_puzzle
from polysolve.model.opening import Cells
from polysolve.model.positions import is_position, names_positions
from polysolve.results import saved
from polysolve.results.answers import (
    STATUSES,
    Certificate,
    Solution,
    labels_of,
    summary_of,
    worst_status,
)
from polysolve.results.audit import Audit
from polysolve.results.reading import read_certificate, read_placements, read_proof

MOST_MISSING = 100_000  # positions of one result that are named
SOLUTION_SIZE = 100  # characters of a certificate that take as long to check
_MOVES = ("level", "play", "steps", "build_order")
_OF_A_SOLUTION = ("solution", "comes_apart", *_MOVES)
_OF_A_REFUTATION = ("proof", "certificate", "uncertified")
_CONTRADICTING = {
    "solvable": ("reason", *_OF_A_REFUTATION),
    "unsolvable": _OF_A_SOLUTION,
    "unknown": (*_OF_A_SOLUTION, *_OF_A_REFUTATION, "confirmed"),
}
_CONTRADICTING_A_FIT = (*_MOVES, *_OF_A_REFUTATION)  # with no way apart found

Watch = Callable[[Audit, float], None]  # is told the findings so far, and what share is done
Thing = TypeVar("Thing")
Place = TypeVar("Place", bound=saved.Place)


class Inspection:
    """Holds the audit, keeps a watcher informed, and checks the time."""

    def __init__(self, watch: Watch = lambda *_: None) -> None:
        self.audit = Audit()
        self._watch = watch
        self._start, self._width = 0.0, 1.0  # of the part in hand

    def __call__(self, share: float) -> None:
        check_time()
        self._watch(self.audit, min(self._start + share * self._width, 1))

    def through(
        self, things: Iterable[Thing], size: Callable[[Thing], int], total: float | None = None
    ) -> Iterator[tuple[int, Thing]]:
        """Number some things from 1, and make each in turn the part in hand.

        An iterator has to come with the `total` of its sizes, which may be a guess.
        """
        unit = self._width / max(sum(map(size, things)) if total is None else total, 1)
        for number, thing in enumerate(things, 1):
            self._width = unit * size(thing)
            end = self._start + self._width
            self(0)
            yield number, thing
            self._start = end


def audit_result(result: saved.AnyResult, inspection: Inspection) -> None:
    match result:
        case saved.Batch():
            _audit_batch(result, inspection)
        case saved.BadInput():
            _audit_bad_input(result, inspection.audit)
        case saved.Report():
            _Auditor(result, inspection).report(result)
        case saved.Solved():
            _Auditor(result, inspection).solved(result)
        case saved.Count() | saved.Estimate():
            _Auditor(result, inspection).count(result)
        case saved.Packing():
            _Auditor(result, inspection).packing(result)
        case saved.Solutions():
            _audit_list("solution", result.solutions, _Auditor.solved, inspection)
        case saved.Challenges():
            _audit_list("challenge", result.challenges, _Auditor.only_solution, inspection)
        case saved.Cuts():
            _audit_list("design", result.designs, _Auditor.only_solution, inspection)
        case _:
            raise InputError("this result has no solution, proof or count that could be checked")


def audit_stored(solution: Solution, place: str, audit: Audit) -> None:
    """Check the level of a solution that passed its checks as a BurrTools file was read."""
    audit.solutions += 1
    if solution.disassembly:
        audit.disassemblies += 1
        try:
            check_level(solution, solution.disassembly)
        except WrongAnswer as fault:
            audit.faults.append(entry(solution.puzzle.name, f"{place}: {fault}"))
        except TooHard as limit:
            audit.unchecked.append(entry(solution.puzzle.name, f"{place}: {limit}"))


def entry(name: str, reason: str) -> Document:
    return {"name": name, "cell": None, "reason": reason}


def _audit_list(
    noun: str, members: Sequence[Any], check: Callable[..., None], inspection: Inspection
) -> None:
    if not members:
        reason = f"it has no {noun}, so nothing was checked"
        inspection.audit.unchecked.append(entry("the file", reason))
    for number, member in inspection.through(members, lambda _: 1):
        with located(f"{noun} {number}"):
            check(_Auditor(member, inspection), member)


def _audit_batch(batch: saved.Batch, inspection: Inspection) -> None:
    if not batch.shapes:
        raise InputError("the report has no shapes, so there is nothing to check")
    if batch.summary is UNSET and any(shape.verdict is not UNSET for shape in batch.shapes):
        raise InputError("the key 'summary' is missing")
    shapes, positions = Counter[str](), Counter[str]()
    for number, shape in inspection.through(batch.shapes, _size_of_shape):
        with located(f"shape {number}"):
            if isinstance(shape, saved.BadInput):
                _audit_bad_input(shape, inspection.audit)
                shapes["error"] += 1
            else:
                status, tally = _Auditor(shape, inspection).report(shape)
                shapes[status] += 1
                positions += tally
    expected = {"ok": shapes.keys() == {"solvable"}, "summary": summary_of(shapes, positions)}
    inspection.audit.faults += _differences("the report", batch, expected, "its shapes")


def _audit_bad_input(note: saved.BadInput, audit: Audit) -> None:
    audit.unknown.append(entry(note.name, note.error))
    audit.faults += _differences(note.name, note, {"ok": False, "verdict": "error"}, "its error")


class _Auditor:
    """Checks one result against the puzzle that it holds."""

    def __init__(self, result: Any, inspection: Inspection) -> None:
        if result.puzzle is None:
            raise InputError("the key 'puzzle' is missing; only a puzzle's results can be checked")
        with located("puzzle"):
            self._puzzle = puzzle = read_puzzle(result.puzzle)
        self._result = result
        self._inspection = inspection
        self._audit = inspection.audit
        self._labels = dict(puzzle.target.labels)
        self._checker = Checker(puzzle)
        self._proof_checker = ProofChecker(puzzle)
        self._certificate_checker: CertificateChecker | None = None
        self._certificates: dict[int, Certificate] = {}  # by the number of the position
        self._expect({"name": puzzle.name, "moves": puzzle.moves}, "its puzzle")

    def report(self, report: saved.Report) -> tuple[str, Counter[str]]:
        """Return the status that it ought to have, and how many positions have each."""
        cube = cube_on_position(self._puzzle)
        tally = Counter[str]()
        confirmed = 0
        for number, cells, position in self._positions(report.positions):
            self._verdict(position, cells, cube, number)
            tally[position.status] += 1
            confirmed += position.confirmed
        if report.unreached is not UNSET and report.unreached:
            tally["unknown"] += report.unreached
            self._note(self._audit.unknown, f"{report.unreached:,} positions were not reached")
        status = worst_status(tally, report.confirmed is not UNSET and confirmed < tally.total())
        expected = {"ok": status == "solvable", "verdict": status, "confirmed": confirmed}
        self._expect(expected, "its positions")
        return status, tally

    def solved(self, verdict: saved.Solved) -> None:
        """Check the result of solve, or one position that was saved alone."""
        self._advice(verdict)
        if not (verdict.cell or verdict.cells or verdict.labels):
            self._verdict(verdict)
            return
        cells = self._cells_of(verdict)
        if is_position(self._puzzle, cells):
            self._check_labels(verdict, cells)
            self._verdict(verdict, cells, cube_on_position(self._puzzle))
        else:
            self._note(self._audit.faults, "this is no position of the promise", cells)

    def count(self, result: saved.Count | saved.Estimate) -> None:
        if result.positions is not None:
            self._check_sum(result, result.positions)
        if isinstance(result, saved.Estimate):
            self._expect({"complete": False}, "its being an estimate")
            self._note(self._audit.unchecked, "an estimate rests on samples")
            return
        if isinstance(result.assemblies, int):
            if result.proof is not None:  # which shows that nothing fits
                self._expect({"assemblies": 0}, "its proof")
            elif result.assemblies < result.count:
                self._note(self._audit.faults, "it has fewer assemblies than solutions")
        if (result.status, result.reason, result.proof) == (None, None, None):
            self._note(self._audit.unchecked, "a count rests on a search")
        elif result.status == "unsolvable":
            verdict = saved.Verdict(status="unsolvable", reason=result.reason, proof=result.proof)
            self._verdict(verdict)
            self._expect({"count": 0, "complete": True}, "its status")
        else:
            raise InputError("a count has a status only if it is 0, and then it is unsolvable")

    def only_solution(self, assembly: saved.Challenge | saved.Cut) -> None:
        self._verdict(_as_verdict(assembly))
        if isinstance(assembly, saved.Cut) and assembly.shortcut:
            moves = structs.asdict(assembly.shortcut)
            self._verdict(saved.Verdict(status="solvable", solution=assembly.solution, **moves))
        self._note(self._audit.unchecked, "that it has no other solution rests on a search")

    def packing(self, packing: saved.Packing) -> None:
        verdict = _as_verdict(packing)
        if packing.comes_apart is False and not has_moves(packing):
            verdict.comes_apart = None  # a packing stands even so
        faults = len(self._audit.faults)
        self._verdict(verdict)
        if len(self._audit.faults) > faults:
            return
        puzzle = self._puzzle
        placements = read_placements(packing.solution)
        cubes = sum(len(placement.cells) for placement in placements)
        left_over = None
        if all(piece.most is not None for piece in puzzle.pieces):
            left_over = sum(len(piece.shape) * (piece.most or 0) for piece in puzzle.pieces) - cubes
        expected = {"cubes": cubes, "pieces": len(placements), "left_over": left_over}
        packed = cubes if packing.most == "cubes" else len(placements)
        self._expect(expected | {"optimal": packed == packing.bound}, "its solution")
        room = len(puzzle.target)
        if names_positions(puzzle) and not cube_on_position(puzzle):
            room -= lists_of(puzzle).total()
        if packing.bound < packed:
            self._note(self._audit.faults, "its solution is past its bound")
        elif left_over != 0 and not (packing.most == "cubes" and cubes == room):
            self._note(self._audit.unchecked, "its bound rests on a search")

    def _advice(self, result: saved.Solved) -> None:
        """Check what a hint adds to its verdict."""
        audit, placed = self._audit, self._puzzle.placed
        if result.hint is not None:
            [place] = read_placements([result.hint])
            if place in placed or place not in read_placements(result.solution or []):
                self._note(audit.faults, "its hint is not a next piece of its solution")
        blockers = read_placements(result.blockers or [])
        names = tuple(placement.piece for placement in blockers)
        if names != (result.take_back or ()) or not set(blockers) <= set(placed):
            self._note(audit.faults, "the pieces to take back are not those of its board")
        if result.forced in (True, False) or blockers or result.fewest:
            self._note(audit.unchecked, "its advice rests on a search")

    def _verdict(
        self, verdict: saved.Verdict, cells: Cells = (), cube: str | None = None, number: int = 0
    ) -> None:
        """Check the verdict for one position, or with no `cells`, that for the whole puzzle."""
        audit = self._audit
        status = one_of("status", verdict.status, STATUSES)
        only_fits = verdict.comes_apart is False
        if isinstance(verdict.certificate, dict):
            with located("certificate"):  # a newer format is bad input, and not a wrong answer
                check_version(verdict.certificate, saved.CERTIFICATE_VERSION)
        if not cells and names_positions(self._puzzle):
            cube = cube_on_position(self._puzzle)
        try:
            if status == "solvable":
                self._solution(verdict, cells, cube)
            elif status == "unknown":
                if only_fits:
                    self._solution(verdict, cells, cube)
                self._note(audit.unknown, verdict.reason or status, cells)
            elif verdict.proof is None and verdict.certificate is None:
                self._note(audit.unchecked, verdict.uncertified or verdict.reason or status, cells)
            else:
                self._refutation(verdict, cells, cube, number)
        except (WrongAnswer, InputError) as fault:
            self._note(audit.faults, str(fault), cells)
        if only_fits and status != "unknown":
            self._note(audit.faults, f"it is {status}, yet no way apart was found", cells)
        for key in _CONTRADICTING_A_FIT if only_fits else _CONTRADICTING[status]:
            if getattr(verdict, key, None) not in (None, False):
                self._note(audit.faults, f"it is {status}, yet has the key {key!r}", cells)

    def _solution(self, verdict: saved.Verdict, cells: Cells, cube: str | None) -> None:
        solution = Solution(self._puzzle, read_placements(verdict.solution))
        if cells:
            self._checker.check_position(solution.placements, cells, cube)
        else:
            self._checker.check(solution.placements, cube)
        self._audit.solutions += 1
        is_demanded = getattr(self._result, "buildable", False) and verdict.comes_apart is not False
        if has_moves(verdict) or is_demanded:
            disassembly = check_steps(solution, verdict)
            self._audit.disassemblies += 1
            try:
                check_level(solution, disassembly)
            except TooHard as limit:
                self._note(self._audit.unchecked, str(limit), cells)
        elif verdict.comes_apart and not pulls_apart(solution):
            raise WrongAnswer("it is said to come apart, but lacks the moves that would show it")

    def _refutation(
        self, verdict: saved.Verdict, cells: Cells, cube: str | None, number: int
    ) -> None:
        if verdict.proof is not None:
            if cells:
                self._proof_checker.check_position(read_proof(verdict.proof), cells, cube)
            else:
                self._proof_checker.check(read_proof(verdict.proof))
            self._audit.proofs += 1
        if verdict.certificate is not None:
            certificate = self._certificate(verdict.certificate, number)
            if self._certificate_checker is None:
                self._certificate_checker = CertificateChecker(self._puzzle, cube)
            self._certificate_checker.check(certificate, cells, self._inspection)
            self._audit.certificates += 1

    def _certificate(self, document: Any, number: int) -> Certificate:
        """Read the certificate of a position, which may be the same as an earlier one's."""
        if not (isinstance(document, dict) and document.keys() == {"same_as"}):
            self._certificates[number] = read_certificate(document)
            return self._certificates[number]
        holder = document["same_as"]
        if not (is_integer(holder) and holder in self._certificates):
            raise InputError(f"no earlier position {quoted(holder)} has a readable certificate")
        return self._certificates[holder]

    def _check_sum(self, result: saved.Count | saved.Estimate, listed: Sequence[Any]) -> None:
        positions = [position for _, _, position in self._positions(listed)]
        if isinstance(result, saved.Count):
            total = sum(each.count for each in positions)
            if total > result.count or (result.complete and total < result.count):
                self._note(self._audit.faults, "its count is not the sum of its positions")
        elif not isclose(sum(each.estimate for each in positions), result.estimate):
            self._note(self._audit.faults, "its estimate is not the sum of its positions")

    def _positions(self, listed: Sequence[Place]) -> Iterator[tuple[int, Cells, Place]]:
        """Yield each position that the puzzle has, and fault the strange and the missing."""
        puzzle = self._puzzle
        faults = self._audit.faults
        expected = {"moving": cube_on_position(puzzle), "note": expected_note(puzzle)}
        self._expect(expected, "its puzzle")
        promised = Positions(puzzle)
        total = len(promised)
        if not total and names_positions(puzzle):
            raise InputError("the promise has no position")
        seen = set[Cells]()  # each sorted
        for number, position in self._inspection.through(listed, _size):
            with located(f"position {number}"):
                cells = self._cells_of(position)
            if cells not in promised or _sorted(cells) in seen:
                self._note(faults, "this is listed twice, or is no position of the promise", cells)
                continue
            seen.add(_sorted(cells))
            self._check_labels(position, cells)
            yield number, cells, position
        missing = total - len(seen)
        if getattr(self._result, "unreached", UNSET) is not UNSET:
            self._expect({"unreached": missing}, "its positions")
            return
        if isinstance(self._result, saved.Count) and not self._result.complete:
            return  # it lists only the positions that it has finished
        unseen = (cells for cells in promised if _sorted(cells) not in seen)
        for cells in islice(unseen, min(missing, MOST_MISSING)):
            self._note(faults, "this position is missing", cells)
        if missing > MOST_MISSING:
            self._note(faults, f"{missing - MOST_MISSING:,} more positions are missing")

    def _cells_of(self, position: saved.Place) -> Cells:
        if position.cell is None:
            if not position.cells:
                raise InputError("the key 'cells' is missing")
            return position.cells
        if position.cells not in (None, (position.cell,)):
            self._note(self._audit.faults, "its cell and its cells differ", position.cells or ())
        return position.cells or (position.cell,)

    def _check_labels(self, position: saved.Place, cells: Cells) -> None:
        if position.labels != labels_of(cells, self._labels):
            self._note(self._audit.faults, "its labels are not those of its cells", cells)

    def _expect(self, expected: Document, source: str) -> None:
        self._audit.faults += _differences(self._puzzle.name, self._result, expected, source)

    def _note(self, entries: list[Document], reason: str, cells: Cells = ()) -> None:
        note = entry(self._puzzle.name, reason)
        if len(cells) == 1:
            note["cell"] = list(cells[0])
        if cells:
            note["cells"] = list(map(list, cells))
        if labels := labels_of(cells, self._labels):
            note["labels"] = list(labels)
        entries.append(note)


def _as_verdict(assembly: saved.Assembly) -> saved.Verdict:
    fields = {key: getattr(assembly, key) for key in _OF_A_SOLUTION}
    return saved.Verdict(status="solvable", **fields)


def _sorted(cells: Cells) -> Cells:
    return tuple(sorted(cells))


def _size(position: saved.Place) -> int:
    """Guess the work of checking a position, in characters of a certificate."""
    match getattr(position, "certificate", None):
        case {"steps": str(steps)}:
            return SOLUTION_SIZE + len(steps)
    return SOLUTION_SIZE


def _size_of_shape(shape: saved.Report | saved.BadInput) -> int:
    return sum(map(_size, shape.positions)) if isinstance(shape, saved.Report) else 1


def _differences(name: str, result: saved.Table, expected: Document, source: str) -> list[Document]:
    """Fault each key that a result has, with another value than its `source` gives."""
    return [
        entry(name, f"its {key} is {quoted(getattr(result, key))}, against {source}")
        for key, value in expected.items()
        if getattr(result, key, UNSET) not in (UNSET, value)
    ]
