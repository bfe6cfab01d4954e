"""Verdicts and reports as the documents that `--json` prints and `polysolve check` reads."""

from collections.abc import Iterable

from polysolve.puzzle.answers import Position, Proof, Report, Verdict
from polysolve.puzzle.documents import Document, placement_document, puzzle_document
from polysolve.puzzle.model import Puzzle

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


def result_document(puzzle: Puzzle | None, fields: Document) -> Document:
    """Head the result of solve or count with its version, and end it with its puzzle."""
    ending = {} if puzzle is None else {"puzzle": puzzle_document(puzzle)}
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
