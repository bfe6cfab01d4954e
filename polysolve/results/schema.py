"""The JSON of every result."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from polysolve.base.uses import PathLike
from polysolve.base.values import long_numbers
from polysolve.model.documents import Document, puzzle_document
from polysolve.model.positions import every_position
from polysolve.model.puzzle import Puzzle
from polysolve.results import documents as old
from polysolve.results.answers import Solution, Verdict
from polysolve.results.audit import Audit
from polysolve.results.benchmark import Benchmark
from polysolve.results.counts import Count, Estimate
from polysolve.results.designs import Designs
from polysolve.results.packing import Packing
from polysolve.results.report import difficulties

RESULT_VERSION = old.RESULT_VERSION


def to_json(thing: Any, *, seconds: float | None = None, files: Sequence[PathLike] = ()) -> str:
    """Write a puzzle or a result on one line. `files` are those that designs were saved in."""
    timed = {} if seconds is None else {"seconds": round(seconds, 6)}
    with long_numbers():
        return json.dumps(_document(thing, files) | timed)


def _document(thing: Any, files: Sequence[PathLike]) -> Document:
    match thing:
        case Puzzle():
            return puzzle_document(thing)
        case Verdict(puzzle=None, solution=None):
            document = {"version": RESULT_VERSION, **old.verdict_document(thing)}
            if thing.options is not None:
                document["solution"] = [
                    {"option": n, "items": list(map(str, row))} for n, row in thing.options.items()
                ]
            return document
        case Solution() | Verdict():
            return old.solved_document(thing)
        case Packing():
            return old.packing_document(thing)
        case Benchmark():
            return old.benchmark_document(thing)
        case Audit():
            return {"ok": thing.ok, **asdict(thing)}
        case Count():
            return _count(thing)
        case Designs():
            return _designs(thing, files)
    return old.challenges_document(thing)


def _count(count: Count) -> Document:
    puzzle = count.puzzle
    fields: Document = {"complete": count.complete, "seconds": round(count.seconds, 6)}
    if count.by_position is not None and puzzle:
        sites, rows = every_position(puzzle)
        results: list[Any] = count.by_position
        rough = any(isinstance(each, Estimate) for each in results)
        values = [each.value for each in results] if rough else results
        fields |= {"estimate" if rough else "count": sum(values), "complete": not rough}
        fields |= old.moving_document(puzzle)
        labels = dict(puzzle.target.labels)
        fields["positions"] = [
            old.position_document([sites[site] for site in row], labels)
            | ({"estimate": each.value, "error": each.error} if rough else {"count": each})
            | {"difficulty": grade}
            for row, each, grade in zip(rows.tolist(), results, difficulties(values), strict=True)
        ]
    elif count.estimate is not None:
        fields |= {"estimate": count.estimate[0], "error": count.estimate[1], "complete": False}
    else:
        fields |= {"count": count.found, "engine": count.engine}
        fields |= {"assemblies": count.assemblies} if count.buildable else {}
        fields |= {} if count.verdict is None else old.verdict_document(count.verdict)
    fields["convention"] = count.convention
    if puzzle:
        fields |= {"moves": puzzle.moves, "puzzle": puzzle_document(puzzle)}
    return {"version": RESULT_VERSION, **fields}


def _designs(designs: Designs, files: Sequence[PathLike]) -> Document:
    sets = [
        {
            "pieces": puzzle_document(design.puzzles[0])["pieces"],
            "solutions_per_position": design.solutions_per_position,
            "shapes": [
                {"name": puzzle.name, "estimate": value, "error": error}
                for puzzle, (value, error) in zip(design.puzzles, design.solutions, strict=True)
            ],
        }
        for design in designs
    ]
    for document, path in zip(sets, files, strict=False):
        document["file"] = str(path)
    totals = {"tried": designs.tried, "undecided": designs.undecided, "complete": designs.complete}
    return {"version": RESULT_VERSION, **totals, "sets": sets}
