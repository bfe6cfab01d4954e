"""Results into the tables of `saved`, and those into JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise, repeat
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import UNSET
from msgspec.structs import replace
from numpy.typing import NDArray

from polysolve.base.deadline import parts_of
from polysolve.base.errors import OUT_OF_TIME
from polysolve.base.uses import PathLike
from polysolve.base.values import long_numbers
from polysolve.geometry.cells import Cell
from polysolve.model.documents import Document, placement_document, puzzle_document
from polysolve.model.positions import every_position
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import empty_cell_note, single_cube
from polysolve.results import saved
from polysolve.results.answers import (
    Certificate,
    Position,
    Proof,
    Solution,
    Verdict,
    labels_of,
    pieces_fit,
)
from polysolve.results.audit import Audit
from polysolve.results.benchmark import Benchmark
from polysolve.results.build_order import BuildStep, build_order
from polysolve.results.challenge import Challenge
from polysolve.results.counts import Count, Estimate
from polysolve.results.cuts import Cut, Cuts
from polysolve.results.designs import Design, Designs, NearMiss
from polysolve.results.disassembly import Disassembly
from polysolve.results.hints import Hint
from polysolve.results.moves import Move, Turn
from polysolve.results.packing import Packing
from polysolve.results.reasons import none_comes_apart
from polysolve.results.report import BadInput, Report, difficulties
from polysolve.results.verdicts import Verdicts

UNREACHED = Verdict(status="unknown", reason=OUT_OF_TIME)
MOST_UNREACHED = 100_000  # positions of a report, past which only their number is written

Table = TypeVar("Table", bound=saved.Table)


def to_json(thing: Any, *, seconds: float | None = None, files: Sequence[PathLike] = ()) -> str:
    """Write a puzzle, a result or a table on one line.

    A verdict or a packing can say how many `seconds` it took, and designs which `files` hold them.
    """
    if isinstance(thing, Puzzle):
        return json.dumps(puzzle_document(thing))
    table = thing if isinstance(thing, saved.Table) else table_of(thing, files)
    if seconds is not None:
        table = replace(table, seconds=round(seconds, 6))
    with long_numbers():
        return json.dumps(_plain(table))


def report_json(report: Report) -> Iterator[str]:
    """Yield a report's JSON in parts. Its positions have no spaces, as there may be millions."""
    verdicts = report.positions.compact
    encode = msgspec.json.Encoder(enc_hook=_from_numpy).encode
    placements = [msgspec.Raw(encode(each)) for each in _placement_documents(verdicts)]
    placed = [msgspec.Raw(encode(placement_document(each))) for each in report.puzzle.placed]
    listed = _listed(verdicts)
    positions = _positions(verdicts, listed, placed, placements)
    yield to_json(_report(report, listed, positions=[])).removesuffix("]}")
    for part in parts_of(len(listed), 8 * len(report.puzzle.target)):
        text = _in_ascii(encode(list(islice(positions, part.stop - part.start))).decode())
        yield ("," if part.start else "") + text[1:-1]
    yield "]}"


def table_of(thing: Any, files: Sequence[PathLike] = ()) -> saved.AnyResult:
    """Return the table of a result. An empty list is taken for one of challenges."""
    match thing:
        case Solution() | Verdict():
            return _solved(thing)
        case Report():
            verdicts = thing.positions.compact
            placements = list(map(verdicts.placement, range(len(verdicts.table.starts) - 1)))
            listed = _listed(verdicts)
            positions = _positions(verdicts, listed, thing.puzzle.placed, placements)
            return _report(thing, listed, list(positions))
        case BadInput():
            return _filled(saved.BadInput, thing, source=thing.name, verdict="error")
        case Count():
            return _count(thing)
        case Packing():
            return _filled(saved.Packing, thing, **_assembly_fields(thing.solution))
        case Challenge():
            return table_of([thing])
        case Benchmark():
            return _filled(saved.Benchmark, thing, timings=[each._asdict() for each in thing])
        case Audit():
            return _filled(saved.Audit, thing)
        case Designs():
            sets = list(map(_design, thing, chain(map(str, files), repeat(None))))
            return _filled(saved.Designs, thing, sets=sets, nearest=_near_miss(thing.nearest))
        case Cut():
            return table_of(Cuts([thing]))
        case Cuts():
            cuts = list(map(_cut, thing, chain(map(str, files), repeat(None))))
            return _filled(saved.Cuts, thing, designs=cuts)
        case [Solution(), *_]:
            return saved.Solutions(solutions=list(map(_solved, thing)))
    tables = [_filled(saved.Challenge, each, **_assembly_fields(each.solution)) for each in thing]
    return saved.Challenges(challenges=tables)


def certificate_document(certificate: Certificate) -> Any:
    return _plain(saved.Certificate(saved.CERTIFICATE_VERSION, certificate.open, certificate.steps))


def steps_document(disassembly: Disassembly) -> Any:
    return _plain(list(map(_move_table, disassembly.steps)))


def _move_table(move: Move) -> saved.Slide | saved.Turn:
    if isinstance(move, Turn):
        return _filled(saved.Turn, move, pieces=move.labels, text=str(move))
    return saved.Slide(move.labels, move.placements, move.direction, move.distance, str(move))


def _build_table(step: BuildStep) -> saved.BuildStep | saved.BuildTurn:
    move, group, text = step.move, step.subassembly, str(step)
    if isinstance(move, Turn):
        return _filled(saved.BuildTurn, move, pieces=step.labels, group=group, text=text)
    direction, distance = (move.direction, move.distance) if move else (None, None)
    return saved.BuildStep(step.labels, step.placements, direction, distance, group, text)


def _play_of(disassembly: Disassembly) -> float | None:
    return disassembly.play if disassembly.turns else None


def _filled(kind: type[Table], source: object, /, **fields: Any) -> Table:
    """Make a table of some fields, and of the source's attributes that have its other keys."""
    keys = [key for key in kind.__struct_fields__ if key not in fields and hasattr(source, key)]
    return kind(**fields, **{key: getattr(source, key) for key in keys})


def _proof_document(proof: Proof | None) -> Any:
    if proof is None:
        return None
    weights = [(*cell, weight) for cell, weight in proof.weights]
    return _plain(saved.Proof(kind=proof.kind, modulus=proof.modulus, weights=weights))


def _verdict_fields(verdict: Verdict) -> Document:
    """Return all but the solution and the certificate, which a report's positions share."""
    return {
        "status": verdict.status,
        "engine": verdict.engine,
        "comes_apart": verdict.comes_apart,
        "reason": verdict.reason,
        "proof": _proof_document(verdict.proof),
        "uncertified": verdict.uncertified,
    }


def _assembly_fields(solution: Solution) -> Document:
    fields: Document = {"puzzle": puzzle_document(solution.puzzle)}
    fields["solution"] = list(map(placement_document, solution))
    if disassembly := solution.disassembly:
        order = build_order(disassembly, solution.labels())
        fields["level"] = disassembly.level
        fields["play"] = _play_of(disassembly)
        fields["steps"] = steps_document(disassembly)
        fields["build_order"] = _plain(list(map(_build_table, order)))
    return fields


def _place_fields(cells: tuple[Cell, ...], labels: dict[Cell, str]) -> Document:
    cell = cells[0] if len(cells) == 1 else None
    return {"cell": cell, "cells": cells, "labels": labels_of(cells, labels)}


def _moving_fields(puzzle: Puzzle) -> Document:
    """Say what takes each position in turn: a piece, or None for cells that stay empty."""
    return {"moving": single_cube(puzzle), "note": empty_cell_note(puzzle) or UNSET}


def _solved(result: Solution | Verdict) -> saved.Solved:
    if isinstance(result, Solution):
        result = Verdict(status="solvable", solution=result)
    fields = _verdict_fields(result)
    puzzle = result.solution.puzzle if result.solution else result.puzzle
    if result.solution:
        fields |= _assembly_fields(result.solution)
    elif puzzle:
        fields["puzzle"] = puzzle_document(puzzle)
    if puzzle and isinstance(result, Position):
        fields |= _place_fields(result.cells, dict(puzzle.target.labels))
    if result.options is not None:
        rows = result.options.items()
        fields["solution"] = [{"option": n, "items": list(map(str, items))} for n, items in rows]
    if result.certificate:
        fields["certificate"] = certificate_document(result.certificate)
    if isinstance(result, Hint):
        fields |= _hint_fields(result)
    return saved.Solved(**fields)


def _hint_fields(hint: Hint) -> Document:
    if hint.place:
        return {"hint": placement_document(hint.place), "forced": hint.forced}
    if hint.finishable:
        return {}
    blockers = list(map(placement_document, hint.blockers))
    return {"take_back": hint.take_back, "blockers": blockers, "fewest": hint.fewest}


def _design(design: Design, file: str | None) -> saved.Design:
    shapes = [
        {"name": puzzle.name, "estimate": value, "error": error}
        for puzzle, (value, error) in zip(design.puzzles, design.solutions, strict=True)
    ]
    pieces = puzzle_document(design.puzzles[0])["pieces"]
    return saved.Design(pieces, design.solutions_per_position, shapes, file)


def _near_miss(miss: NearMiss | None) -> Document | None:
    if miss is None:
        return None
    pieces = puzzle_document(miss.puzzles[0])["pieces"]
    return {
        "pieces": pieces,
        "solved": miss.solved,
        "positions": miss.positions,
        "fails": miss.fails,
    }


def _cut(cut: Cut, file: str | None) -> saved.Cut:
    table = saved.Cut(
        tries=cut.tries, file=file, comes_apart=True, **_assembly_fields(cut.solution)
    )
    if shortcut := cut.shortcut:
        table.shortcut = saved.Shortcut(shortcut.level, shortcut.play, steps_document(shortcut))
    return table


def _count(count: Count) -> saved.Count | saved.Estimate:
    fields: Document = {"convention": count.convention, "seconds": round(count.seconds, 6)}
    if puzzle := count.puzzle:
        fields |= {"moves": puzzle.moves, "puzzle": puzzle_document(puzzle)}
    if puzzle and count.by_position is not None:
        fields |= _moving_fields(puzzle)
        fields["positions"] = _counted_positions(puzzle, count.by_position)
    if count.estimate is not None:
        value, error = count.estimate
        return saved.Estimate(estimate=value, error=error, complete=False, **fields)
    table = saved.Count(count=count.found, complete=count.complete, engine=count.engine, **fields)
    if count.buildable:
        table.assemblies = count.assemblies
    if count.play is not None:
        table.play, table.untried = count.play, none_comes_apart(count.play)
    if count.verdict is not None:
        table.status = count.verdict.status
        table.engine = count.verdict.engine
        table.reason = count.verdict.reason
        table.proof = _proof_document(count.verdict.proof)
    return table


def _counted_positions(
    puzzle: Puzzle, results: Sequence[int | Estimate | None]
) -> list[saved.Place]:
    """List the finished positions. They have grades only if all are finished."""
    values = [each.value if isinstance(each, Estimate) else each for each in results]
    finished = [value for value in values if value is not None]
    grades = difficulties(finished) if len(finished) == len(values) else [None] * len(values)
    sites, rows = every_position(puzzle)
    labels = dict(puzzle.target.labels)
    positions: list[saved.Place] = []
    for row, result, grade in zip(rows.tolist(), results, grades, strict=True):
        if result is None:
            continue
        fields = _place_fields(tuple([sites[site] for site in row]), labels)
        fields["difficulty"] = grade
        if isinstance(result, Estimate):
            positions.append(saved.EstimateAt(estimate=result.value, error=result.error, **fields))
        else:
            positions.append(saved.CountAt(count=result, **fields))
    return positions


def _report(
    report: Report, listed: NDArray[np.intp], positions: list[saved.Position]
) -> saved.Report:
    return saved.Report(
        name=report.name,
        source=report.source or report.name,
        verdict=report.status,
        puzzle=puzzle_document(report.puzzle),
        **_moving_fields(report.puzzle),
        ok=report.ok,
        buildable=report.buildable,
        confirmed=report.confirmed if report.confirm else UNSET,
        seconds=report.seconds,
        unreached=len(report) - len(listed) or UNSET,
        positions=positions,
    )


def _listed(verdicts: Verdicts) -> NDArray[np.intp]:
    """Return the numbers of the positions to write."""
    reached = verdicts.where(lambda verdict: verdict != UNREACHED)
    return reached if len(verdicts) - len(reached) > MOST_UNREACHED else np.arange(len(verdicts))


def _positions(
    verdicts: Verdicts, listed: NDArray[np.intp], placed: Sequence[Any], placements: Sequence[Any]
) -> Iterator[saved.Position]:
    """Yield some positions of compact verdicts, with the placements in the form that is given."""
    labels = dict(verdicts.puzzle.target.labels)
    shared = verdicts.shared_verdicts
    templates = [saved.Position(**_verdict_fields(each)) for each in shared]
    has_assembly = list(map(pieces_fit, shared))
    holders: dict[Certificate, int] = {}  # the first position that has each, from 1
    columns = verdicts.rows, verdicts.verdict_number, verdicts.solutions, verdicts.confirmed
    for part in parts_of(len(listed), 8 * len(verdicts.puzzle.target)):
        numbers = listed[part]
        rows = zip(numbers.tolist(), *(column[numbers].tolist() for column in columns), strict=True)
        for nth, (number, sites, which, solution, confirmed) in enumerate(rows, part.start + 1):
            position = templates[which].__copy__()
            if position.proof and position.reason is None:  # each has its own share of the proof
                position = saved.Position(**_verdict_fields(verdicts.verdict(number)))
            position.cells = cells = tuple(map(verdicts.sites.__getitem__, sites))
            position.confirmed = confirmed
            if len(cells) == 1:
                position.cell = cells[0]
            if labels:
                position.labels = labels_of(cells, labels)
            if has_assembly[which]:
                own = solution[solution.count(-1) :]
                position.solution = [*placed, *map(placements.__getitem__, own)]
                if disassembly := verdicts.disassemblies.get(number):
                    position.level = disassembly.level
                    position.play = _play_of(disassembly)
                    position.steps = steps_document(disassembly)
            elif certificate := shared[which].certificate:
                if holders.setdefault(certificate, nth) == nth:
                    position.certificate = certificate_document(certificate)
                else:
                    position.certificate = {"same_as": holders[certificate]}
            yield position


def _placement_documents(verdicts: Verdicts) -> list[Document]:
    starts, items, colours = verdicts.table
    if len(colours):
        return [placement_document(verdicts.placement(n)) for n in range(len(starts) - 1)]
    # Making each Placement would take a good share of the time of a batch of small shapes.
    meanings = [*verdicts.free, *(piece.name for piece in verdicts.puzzle.pieces)]
    entries = list(map(meanings.__getitem__, items.tolist()))
    spans = pairwise(starts.tolist())
    return [{"piece": entries[end - 1], "cells": entries[start : end - 1]} for start, end in spans]


def _plain(tables: object) -> Any:
    return msgspec.to_builtins(tables, enc_hook=_from_numpy)


def _from_numpy(number: np.generic) -> object:
    return number.item()


def _in_ascii(text: str) -> str:
    """Escape other characters as `json` does, so that the text survives any terminal."""
    if text.isascii():
        return text
    return re.sub(r"[^\0-\x7f]+", lambda found: json.dumps(found[0])[1:-1], text)
