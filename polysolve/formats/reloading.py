"""Saved reports, challenges and solutions, back as objects, unless `check` finds a fault."""

import csv
import re
from collections.abc import Iterator, Mapping
from io import StringIO
from itertools import chain, dropwhile
from typing import Any

from msgspec import UNSET

from polysolve.base.disk import read_contents
from polysolve.base.display import Gallery
from polysolve.base.errors import InputError, located, quoted
from polysolve.base.limits import MAX_REPORT_BYTES
from polysolve.base.uses import PathLike
from polysolve.checkers.auditor import Inspection, audit_result
from polysolve.formats.checking import read_documents
from polysolve.formats.files import format_of, load
from polysolve.formats.jsonl import is_json_lines
from polysolve.formats.solved import is_of_one_solution, result_in
from polysolve.migrate.results import kind_of
from polysolve.model.documents import Document, check_version, read_puzzle
from polysolve.model.puzzle import Puzzle
from polysolve.results import saved
from polysolve.results.answers import STATUSES, Position, Solution
from polysolve.results.challenge import Challenge
from polysolve.results.cuts import Cut, Cuts
from polysolve.results.reading import read_certificate, read_placements, read_proof, read_steps
from polysolve.results.report import BadInput, Report
from polysolve.results.schema import UNREACHED
from polysolve.results.streams import COLUMNS, from_text
from polysolve.results.verdicts import as_verdicts, with_the_rest

_NUMBERS = ("positions", *STATUSES, "seconds", "version")


def load_anything(path: PathLike, problem: int | None) -> Any:
    """Read results or a puzzle. The .json of solve or pack opens as a puzzle."""
    kind = format_of(path)
    has_lines = is_json_lines(str(path))
    results = []

    def take(document: Any) -> None:
        if has_lines or (kind_of(document) and not is_of_one_solution(document)):
            results.append(_objects_of(result_in(document)))

    with located(path):
        if kind and kind.ending == ".csv":
            return _read_rows(read_contents(path, MAX_REPORT_BYTES))
        read_documents(path, problem, take, Inspection())
    if has_lines:
        lists = (each if isinstance(each, list) else [each] for each in results)
        return Gallery(chain.from_iterable(lists))
    return results[0] if results else load(path, problem)


def _objects_of(result: saved.AnyResult) -> Any:
    inspection = Inspection()
    audit_result(result, inspection)
    if inspection.audit.faults:
        fault = inspection.audit.faults[0]
        place = " ".join(map(str, [fault["name"], *fault.get("cells", ())])).strip()
        raise InputError(f"it fails its check: {place}: {fault['reason']}")
    match result:
        case saved.Batch():
            reports = Gallery(map(_report, result.shapes))
            return reports if len(reports) > 1 or result.batch else reports[0]
        case saved.Report() | saved.BadInput():
            return _report(result)
        case saved.Challenges():
            return Gallery(map(_challenge, result.challenges))
        case saved.Cuts():
            return _cuts(result)
        case saved.Solved() if result.solution is not None:
            return _solution(result, read_puzzle(result.puzzle))
        case saved.Solutions() if all(each.solution is not None for each in result.solutions):
            return Gallery(_solution(each, read_puzzle(each.puzzle)) for each in result.solutions)
    raise InputError("of saved results, only reports, challenges, cuts and solutions can be loaded")


def _report(shape: saved.Report | saved.BadInput) -> Report | BadInput:
    if isinstance(shape, saved.BadInput):
        return BadInput(shape.name, shape.error)
    puzzle = read_puzzle(shape.puzzle)
    positions: list[Position] = []
    for table in shape.positions:
        positions.append(_position(table, puzzle, positions))
    verdicts = as_verdicts(puzzle, positions, shape.buildable)
    if shape.unreached is not UNSET:
        verdicts = with_the_rest(verdicts, UNREACHED)
    return Report(
        puzzle, verdicts, shape.seconds or 0.0, shape.confirmed is not UNSET, shape.source
    )


def _position(table: saved.Position, puzzle: Puzzle, earlier: list[Position]) -> Position:
    certificate = None
    if table.certificate and "same_as" in table.certificate:
        certificate = earlier[table.certificate["same_as"] - 1].certificate
    elif table.certificate:
        certificate = read_certificate(table.certificate)
    return Position(
        status=table.status,
        engine=table.engine,
        solution=None if table.solution is None else _solution(table, puzzle),
        reason=table.reason,
        proof=read_proof(table.proof) if table.proof else None,
        certificate=certificate,
        uncertified=table.uncertified,
        comes_apart=table.comes_apart,
        cell=table.cell,
        cells=table.cells or (),
        confirmed=table.confirmed,
    )


def _solution(table: saved.Verdict | saved.Assembly, puzzle: Puzzle) -> Solution:
    disassembly = None if table.steps is None else read_steps(table.steps, table.play)
    return Solution(puzzle, read_placements(table.solution), disassembly)


def _challenge(table: saved.Challenge) -> Challenge:
    puzzle = read_puzzle(table.puzzle)
    return Challenge(puzzle, table.grade, _solution(table, puzzle), table.tries, table.comes_apart)


def _cuts(table: saved.Cuts) -> Cuts:
    cuts = Cuts()
    cuts.rounds = table.rounds
    for design in table.designs:
        solution = _solution(design, read_puzzle(design.puzzle))
        if solution.disassembly is None:
            raise InputError("a design has no `steps` that take it apart")
        stored = design.shortcut
        shortcut = read_steps(stored.steps, stored.play) if stored else None
        cuts.append(Cut(solution, design.tries, shortcut))
    return cuts


def _read_rows(text: str) -> list[Document]:
    """Read the totals of each shape from CSV. A spreadsheet may have saved it again."""
    lines = list(dropwhile(lambda line: not re.search("(?i)verdict", line), text.split("\n")))
    if not lines:
        raise InputError(
            f"this is no table of reports; those have the columns {', '.join(COLUMNS)}"
        )
    first = text.count("\n") + 1 - len(lines)
    reader = csv.reader(
        StringIO("\n".join(lines)),
        delimiter=max(",;\t|", key=lines[0].count),
        skipinitialspace=True,
    )
    try:
        heads = [head.strip().casefold() for head in next(reader)]
        if missing := [column for column in COLUMNS[:-1] if column not in heads]:
            raise InputError(f"line {first + 1}: the column {missing[0]!r} is missing")
        rows = []
        for values in filter(lambda values: "".join(values).strip(), reader):
            with located(f"line {first + reader.line_num}"):
                rows.append(_row(heads, values))
    except csv.Error as error:
        raise InputError(f"line {first + reader.line_num}: {error}") from None
    return rows


def _row(heads: list[str], values: list[str]) -> Document:
    if "".join(values[len(heads) :]).strip():
        raise InputError(f"it has {len(values)} values for {len(heads)} columns")
    row = dict(_values(dict(zip(heads, values, strict=False))))
    if row["verdict"] not in (*STATUSES, "error"):
        raise InputError(f"{quoted(row['verdict'])} is no verdict")
    check_version(row, saved.RESULT_VERSION)
    return row


def _values(given: Mapping[str, str]) -> Iterator[tuple[str, Any]]:
    for column in COLUMNS:
        text = given.get(column, "").strip()
        if column not in _NUMBERS:
            yield column, text.casefold() if column == "verdict" else from_text(text)
        elif not text:
            yield column, None
        elif column == "seconds" and re.fullmatch(r"[0-9]+([.,][0-9]+)?([eE][-+]?[0-9]+)?", text):
            yield column, float(text.replace(",", "."))
        elif re.fullmatch(r"[0-9]{1,18}(\.0)?", text):
            yield column, int(text.removesuffix(".0"))
        else:
            raise InputError(f"{column} must be a plain number, not {quoted(text)}")
