"""Saved reports, challenges and solutions, back as objects, unless `check` finds a fault."""

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from io import StringIO
from itertools import chain, dropwhile
from typing import Any

from polysolve.base.disk import read_contents
from polysolve.base.display import Gallery
from polysolve.base.errors import InputError, located, quoted
from polysolve.base.limits import MAX_REPORT_BYTES
from polysolve.base.uses import PathLike
from polysolve.formats.audit import audit_document, read_documents
from polysolve.formats.files import format_of, load
from polysolve.formats.jsonl import is_json_lines
from polysolve.geometry.cells import as_cell
from polysolve.model.documents import Document, check_version, read_puzzle
from polysolve.model.puzzle import Puzzle
from polysolve.model.reading import read_placement
from polysolve.results import kinds
from polysolve.results.answers import STATUSES, Position, Solution
from polysolve.results.challenge import Challenge
from polysolve.results.documents import RESULT_VERSION, UNREACHED
from polysolve.results.evidence import read_certificate, read_proof
from polysolve.results.kinds import Table, kind_of, tables_in
from polysolve.results.report import BadInput, Report
from polysolve.results.steps import read_slides
from polysolve.results.streams import COLUMNS, CSV, JSON, from_text
from polysolve.results.verdicts import as_verdicts, with_the_rest

_KEY_OF_A_RESULT = re.compile(r'"(shapes|positions|challenges|solutions)"\s*:\s*\[\s*[{\]]')
_NUMBERS = ("positions", *STATUSES, "seconds", "version")


def load_anything(path: PathLike, problem: int | None) -> Any:
    """A .json file is a puzzle, unless it has the keys of a result."""
    framing = kind.stream if (kind := format_of(path)) else None
    if framing is CSV:
        with located(path):
            return _read_rows(read_contents(path, MAX_REPORT_BYTES))
    if not (has_lines := is_json_lines(str(path))):
        try:
            return load(path, problem)
        except InputError:
            if framing is not JSON or not _looks_like_a_result(path):
                raise
    with located(path):
        results = read_documents(path, problem, _read_document)
    lists = (each if isinstance(each, list) else [each] for each in results)
    return Gallery(chain.from_iterable(lists)) if has_lines else results[0]


def _looks_like_a_result(path: PathLike) -> bool:
    with located(path):
        return bool(_KEY_OF_A_RESULT.search(read_contents(path, MAX_REPORT_BYTES)))


def _read_document(document: Any) -> Any:
    kind = kind_of(document)
    members = tables_in(document, "solutions") if kind is kinds.SOLUTIONS else [document]
    are_solved = kind in (kinds.SOLVED, kinds.SOLUTIONS) and all("solution" in m for m in members)
    if not (are_solved or kind in (kinds.REPORT, kinds.SHAPE, kinds.ERROR, kinds.BOOKLET)):
        raise InputError("of saved results, only reports, challenges and solutions can be loaded")
    if faults := audit_document(document).faults:
        place = " ".join(map(str, [faults[0]["name"], *faults[0].get("cells", ())])).strip()
        raise InputError(f"it fails its check: {place}: {faults[0]['reason']}")
    if are_solved:
        return Gallery(_solution(each, read_puzzle(each["puzzle"])) for each in members)
    if kind is kinds.BOOKLET:
        return Gallery(map(_challenge, document["challenges"]))
    if kind is not kinds.REPORT:
        return _report(document)
    reports = Gallery(map(_report, document["shapes"]))
    return reports if reports[1:] or document.get("batch") else reports[0]


def _report(shape: Table) -> Report | BadInput:
    if "error" in shape:
        return BadInput(shape["name"], str(shape["error"]))
    puzzle, positions = read_puzzle(shape["puzzle"]), list[Position]()
    for table in shape["positions"]:
        positions.append(_position(table, puzzle, positions))
    verdicts = as_verdicts(puzzle, positions, shape.get("buildable", False))
    if shape.get("unreached"):
        verdicts = with_the_rest(verdicts, UNREACHED)
    return Report(puzzle, verdicts, shape.get("seconds", 0.0), "confirmed" in shape)


def _position(table: Table, puzzle: Puzzle, earlier: list[Position]) -> Position:
    cells, certificate = tuple(map(as_cell, table.get("cells") or [table["cell"]])), None
    if told := table.get("certificate"):
        is_shared = "same_as" in told
        certificate = (
            earlier[told["same_as"] - 1].certificate if is_shared else read_certificate(told)
        )
    return Position(
        engine=table.get("engine"),
        reason=table.get("reason"),
        uncertified=table.get("uncertified"),
        status=table["status"],
        solution=_solution(table, puzzle) if table.get("solution") is not None else None,
        comes_apart=table.get("comes_apart"),
        proof=read_proof(table["proof"]) if table.get("proof") else None,
        certificate=certificate,
        cell=None,
        cells=cells,
        confirmed=table.get("confirmed") is True,
    )


def _solution(table: Table, puzzle: Puzzle) -> Solution:
    solution = Solution(puzzle, tuple(map(read_placement, table["solution"])))
    if "steps" not in table:
        return solution
    return replace(solution, disassembly=read_slides(table["steps"], solution))


def _challenge(table: Table) -> Challenge:
    puzzle = read_puzzle(table["puzzle"])
    solution = _solution(table, puzzle)
    return Challenge(puzzle, table["grade"], solution, table["tries"], table.get("comes_apart"))


def _read_rows(text: str) -> list[Document]:
    """A CSV file has only the totals of each shape. A spreadsheet may have saved it again."""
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
    check_version(row, RESULT_VERSION)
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
