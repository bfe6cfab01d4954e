"""Verdicts and reports as the documents that `--json` prints and `polysolve check` reads."""

from collections.abc import Iterable
from typing import Any

from polysolve.cover.problem import ExactCover
from polysolve.errors import InputError, quoted
from polysolve.geometry.cells import as_cell, is_integer
from polysolve.puzzle.answers import Position, Proof, Report, Verdict
from polysolve.puzzle.documents import Document, placement_document, puzzle_document
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.reading import check_keys

RESULT_VERSION = 1


def reports_document(reports: Iterable[Report]) -> Document:
    shapes = list(map(report_document, reports))
    return {"version": RESULT_VERSION, "ok": all(s["ok"] for s in shapes), "shapes": shapes}


def report_document(report: Report) -> Document:
    return {
        "name": report.name,
        "puzzle": puzzle_document(report.puzzle),
        "ok": report.ok,
        "seconds": round(report.seconds, 6),
        "positions": list(map(_position_document, report.positions)),
    }


def result_document(source: Puzzle | ExactCover, fields: Document) -> Document:
    """Head the result of solve or count with its version, and end it with its puzzle."""
    ending = {"puzzle": puzzle_document(source)} if isinstance(source, Puzzle) else {}
    return {"version": RESULT_VERSION, **fields, **ending}


def verdict_document(verdict: Verdict) -> Document:
    document: Document = {"status": verdict.status, "engine": verdict.engine}
    if verdict.solution is not None:
        document["solution"] = list(map(placement_document, verdict.solution))
    if verdict.reason is not None:
        document["reason"] = verdict.reason
    if verdict.proof is not None:
        document["proof"] = _proof_document(verdict.proof)
    return document


def _position_document(position: Position) -> Document:
    confirmed = {"confirmed": True} if position.confirmed else {}
    return {"cell": list(position.cell), **verdict_document(position), **confirmed}


def _proof_document(proof: Proof) -> Document:
    weights = [[*cell, weight] for cell, weight in proof.weights]
    return {"kind": proof.kind, "modulus": proof.modulus, "weights": weights}


def read_proof(document: Any) -> Proof:
    check_keys(document, ["weights"], ["kind", "modulus"])
    weights, modulus = document["weights"], document.get("modulus")
    if modulus is not None and not (is_integer(modulus) and modulus > 0):
        raise InputError(f"a proof's modulus is a whole number from 1, not {quoted(modulus)}")
    for row in weights if isinstance(weights, list) else [weights]:
        if not (isinstance(row, list) and len(row) == 4 and is_integer(row[3])):
            raise InputError(f"a proof's weight is [x, y, z, whole number], not {quoted(row)}")
    by_cell = tuple((as_cell(row[:3]), row[3]) for row in weights)
    return Proof(str(document.get("kind")), by_cell, modulus)
