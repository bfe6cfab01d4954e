"""Verdicts and reports as the documents that `--json` prints and `polysolve check` reads."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import parts_of
from polysolve.base.errors import OUT_OF_TIME, InputError
from polysolve.geometry.cells import Cell
from polysolve.model.documents import Document, placement_document, puzzle_document
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import empty_cell_note, single_cube
from polysolve.results.answers import Certificate, Position, Solution, Verdict, pieces_fit
from polysolve.results.benchmark import ANSWERED, Benchmark
from polysolve.results.challenge import Challenge
from polysolve.results.evidence import certificate_document, proof_document
from polysolve.results.packing import Packing
from polysolve.results.report import Report, verdicts_of
from polysolve.results.report import Summary as Summary
from polysolve.results.steps import build_order_document, disassembly_document
from polysolve.results.verdicts import Verdicts, labels_of

RESULT_VERSION = 1
UNREACHED = Verdict(status="unknown", reason=OUT_OF_TIME)
MOST_UNREACHED = 100_000  # positions of a report, past which only their number is written


def report_text(report: Report, head: Document) -> Iterator[str]:
    """Yield a report as JSON, in parts. The text of a placement or a ground is made only once."""
    verdicts, puzzle = verdicts_of(report).compact(), report.puzzle
    head = head | {
        "puzzle": puzzle_document(puzzle),
        **moving_document(puzzle),
        "ok": report.ok,
        **({"buildable": True} if report.buildable else {}),
        **({"confirmed": report.confirmed} if report.confirm else {}),
        "seconds": report.seconds,
    }
    listed = verdicts.where(lambda verdict: verdict != UNREACHED)
    if len(verdicts) - len(listed) > MOST_UNREACHED:
        head["unreached"] = len(verdicts) - len(listed)
    else:
        listed = np.arange(len(verdicts))
    lead, entries = json.dumps(head)[:-1] + ', "positions": [', _position_texts(verdicts, listed)
    for part in parts_of(len(listed), 8 * len(puzzle.target)):
        yield lead + ", ".join(islice(entries, part.stop - part.start))
        lead = ", "
    yield "]}" if len(listed) else lead + "]}"


def position_document(cells: Sequence[Cell], labels: dict[Cell, str]) -> Document:
    document: Document = {"cell": list(cells[0])} if len(cells) == 1 else {}
    named = labels_of(cells, labels)
    return document | {"cells": list(map(list, cells))} | ({"labels": list(named)} if named else {})


def _position_texts(verdicts: Verdicts, listed: NDArray[np.intp]) -> Iterator[str]:
    labels, placements = dict(verdicts.puzzle.target.labels), _placement_texts(verdicts)
    placed = [json.dumps(placement_document(each)) for each in verdicts.puzzle.placed]
    cells = ["[%d, %d, %d]" % site for site in verdicts.sites]  # noqa: UP031 (it is the fastest)
    names = [json.dumps(labels.get(site)) for site in verdicts.sites] if labels else []
    grounds = [
        _fields_text(replace(g, certificate=None) if g.certificate else g)
        for g in verdicts.shared_verdicts
    ]
    has_assembly = list(map(pieces_fit, verdicts.shared_verdicts))
    holders: dict[Certificate, int] = {}  # the first position that has each
    for part in parts_of(len(listed), 8 * len(verdicts.puzzle.target)):
        columns = verdicts.rows, verdicts.verdict_number, verdicts.solutions, verdicts.confirmed
        numbers = listed[part]
        rows = zip(numbers.tolist(), *(column[numbers].tolist() for column in columns), strict=True)
        for place, (number, sites, ground, solution, confirmed) in enumerate(rows, part.start):
            where = ", ".join(map(cells.__getitem__, sites))
            text = (
                f'{{"cell": {where}, "cells": [{where}]'
                if len(sites) == 1
                else f'{{"cells": [{where}]'
            )
            if labels and (named := [names[site] for site in sites]).count("null") < len(sites):
                text += f', "labels": [{", ".join(named)}]'
            text += grounds[ground] or _fields_text(verdicts.verdict(number))
            if has_assembly[ground]:
                own = map(placements.__getitem__, solution[solution.count(-1) :])
                text += f', "solution": [{", ".join([*placed, *own])}]'
                if number in verdicts.disassemblies:
                    moves = disassembly_document(verdicts.disassemblies[number])
                    text += ", " + json.dumps(moves)[1:-1]
            elif certificate := verdicts.shared_verdicts[ground].certificate:
                is_first = (holder := holders.setdefault(certificate, place)) == place
                told = certificate_document(certificate) if is_first else {"same_as": holder + 1}
                text += f', "certificate": {json.dumps(told)}'
            yield text + (', "confirmed": true}' if confirmed else "}")


@lru_cache(maxsize=64)
def _fields_text(verdict: Verdict) -> str:
    """Return nothing for a proof that many positions share, since each has its own words."""
    is_shared = verdict.proof is not None and verdict.reason is None
    return "" if is_shared else ", " + json.dumps(verdict_document(verdict))[1:-1]


def _placement_texts(verdicts: Verdicts) -> list[str]:
    starts, items, colours = verdicts.table
    if len(colours):
        return [
            json.dumps(placement_document(verdicts.placement(n))) for n in range(len(starts) - 1)
        ]
    names = ["[%d, %d, %d]" % cell for cell in verdicts.free]  # noqa: UP031
    names += [
        f'{{"piece": {json.dumps(piece.name)}, "cells": [' for piece in verdicts.puzzle.pieces
    ]
    words = list(map(names.__getitem__, items.tolist()))
    spans = pairwise(starts.tolist())
    return [f"{words[end - 1]}{', '.join(words[start : end - 1])}]}}" for start, end in spans]


def moving_document(puzzle: Puzzle) -> Document:
    """Say what takes each position in turn: a piece, or None for a cell that stays empty."""
    cube = single_cube(puzzle)
    return {"moving": cube} if cube else {"moving": None, "note": empty_cell_note(puzzle)}


def result_document(subject: object, fields: Document) -> Document:
    """Head the result of solve or count with its version, and end it with its puzzle."""
    ending = {"puzzle": puzzle_document(subject)} if isinstance(subject, Puzzle) else {}
    return {"version": RESULT_VERSION, **fields, **ending}


def packing_document(packing: Packing) -> Document:
    names = "most", "cubes", "pieces", "left_over", "bound", "optimal"
    fields = {name: getattr(packing, name) for name in names}
    fields |= _solution_fields(packing.solution) | _claim(packing.comes_apart)
    return result_document(packing.solution.puzzle, fields)


def solved_document(result: Solution | Verdict) -> Document:
    """Write one answer as solve does, with its position if it has one."""
    verdict = (
        Verdict(status="solvable", solution=result) if isinstance(result, Solution) else result
    )
    puzzle = verdict.solution.puzzle if verdict.solution else verdict.puzzle
    if puzzle is None:
        raise InputError("this verdict has no puzzle, so it cannot stand alone")
    place = {}
    if isinstance(verdict, Position):
        place = position_document(verdict.cells, dict(puzzle.target.labels))
    return result_document(puzzle, place | verdict_document(verdict))


def solutions_document(solutions: Iterable[Solution]) -> Document:
    return {"version": RESULT_VERSION, "solutions": list(map(solved_document, solutions))}


def challenges_document(challenges: Iterable[Challenge]) -> Document:
    tables = [
        {
            "puzzle": puzzle_document(each.puzzle),
            "grade": each.grade,
            "tries": each.tries,
            **_solution_fields(each.solution),
            **_claim(each.comes_apart),
        }
        for each in challenges
    ]
    return {"version": RESULT_VERSION, "challenges": tables}


def benchmark_document(benchmark: Benchmark) -> Document:
    """Our `engines` stand apart from other `solvers`, and those that are unsuited from both."""
    lists: Document = {"engines": [], "solvers": [], "unsuited": []}
    for timing in benchmark:
        table = timing._asdict() | {"complete": timing.status in ANSWERED}
        if timing.job == "count":
            table["count"] = timing.answer if isinstance(timing.answer, int) else 0
        if timing.solver in _choices():
            table["engine"] = timing.solver
        key = "engines" if "engine" in table else "solvers"
        lists["unsuited" if timing.status == "unsuited" else key].append(table)
    conditions = {"hardware": benchmark.hardware, "threads": benchmark.threads}
    return {"version": RESULT_VERSION, "ok": benchmark.ok, **conditions, **lists}


def verdict_document(verdict: Verdict) -> Document:
    document: Document = {"status": verdict.status, "engine": verdict.engine}
    document |= _claim(verdict.comes_apart)
    if verdict.solution is not None:
        document |= _solution_fields(verdict.solution)
    if verdict.reason is not None:
        document["reason"] = verdict.reason
    if verdict.proof is not None:
        document["proof"] = proof_document(verdict.proof)
    if verdict.certificate is not None:
        document["certificate"] = certificate_document(verdict.certificate)
    if verdict.uncertified is not None:
        document["uncertified"] = verdict.uncertified
    return document


def _solution_fields(solution: Solution) -> Document:
    fields: Document = {"solution": list(map(placement_document, solution))}
    if disassembly := solution.disassembly:
        fields |= disassembly_document(disassembly)
        fields["build_order"] = build_order_document(disassembly, solution.labels())
    return fields


def _claim(comes_apart: bool | None) -> Document:
    return {} if comes_apart is None else {"comes_apart": comes_apart}


def _choices() -> Sequence[str]:
    from polysolve.cover.registry import CHOICES

    return list(CHOICES)
