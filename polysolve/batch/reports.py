"""The reports that a checkpoint keeps, as the arrays of their verdicts."""

from base64 import b64decode, b64encode
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from polysolve.batch.checkpoint import Checkpoint, content_key
from polysolve.formats.evidence import certificate_document, read_certificate
from polysolve.formats.steps import read_slides, slides_document
from polysolve.puzzle.answers import Position, Proof, Solution, Verdict, rests_on_search
from polysolve.puzzle.documents import Document
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.parts import Placement
from polysolve.puzzle.positions import every_position, free_cells
from polysolve.puzzle.report import Report, verdicts_of
from polysolve.puzzle.single import unplaced_cubes
from polysolve.puzzle.verdicts import PlacementTable, Verdicts
from polysolve.solving.settings import Settings


@dataclass(frozen=True)
class KeptReports:
    """A report that a time limit cut short serves no longer limit.

    Nor does one that was not certified serve where certificates are wanted, if it needs any.
    """

    checkpoint: Checkpoint
    settings: Settings

    @property
    def time_limit(self) -> float:
        return inf if self.settings.time_limit is None else self.settings.time_limit

    def knows(self, puzzle: Puzzle) -> bool:
        return any(map(self.checkpoint.get, {self._key(puzzle), content_key(puzzle)}))

    def get(self, puzzle: Puzzle) -> Report | None:
        own = self.checkpoint.get(key := self._key(puzzle))
        may_be_old = ":" in key and not self.settings.buildable
        record = own or (may_be_old and self.checkpoint.get(content_key(puzzle)))
        if not record or (
            record["stopped_at"] is not None and record["stopped_at"] < self.time_limit
        ):
            return None
        read = _verdicts_in if "arrays" in record else _positions_in
        report = Report(puzzle, read(record, puzzle), record["seconds"], self.settings.confirm)
        if self.settings.certify and len(verdicts_of(report).where(_was_not_certified)):
            return None
        return report if own or _moves_the_same_cube(report) else None

    def put(self, report: Report) -> None:
        is_cut_short = report.seconds >= self.time_limit or verdicts_of(report).tally["unknown"]
        stopped_at = self.time_limit if is_cut_short else None
        if verdicts_of(report).tally["unknown"] and self.time_limit == inf:
            return  # for want of memory, of which the next run may have more
        record = _record_of(report) | {"stopped_at": stopped_at}
        self.checkpoint.put(self._key(report.puzzle), record, version=2)

    def _key(self, puzzle: Puzzle) -> str:
        """A content key ignores the pieces' order, which says which single cube moves."""
        cubes, buildable = unplaced_cubes(puzzle), self.settings.buildable
        cube = f":{cubes[0]!a}" if len(cubes) > 1 else ""
        return "buildable " * buildable + content_key(puzzle, buildable) + cube


def _was_not_certified(ground: Verdict) -> bool:
    return rests_on_search(ground) and not (ground.certificate or ground.uncertified)


def _moves_the_same_cube(report: Report) -> bool:
    """Version 0.1 left the cube out of the key, so only a report's solutions can tell."""
    cube = unplaced_cubes(report.puzzle)[0]
    solved = [(each.cell, each.solution) for each in report.positions if each.solution]
    return bool(solved) and all(
        (cube, (cell,)) in [placement[:2] for placement in solution] for cell, solution in solved
    )


def _record_of(report: Report) -> Document:
    """The positions follow from the puzzle. Its pieces may come in another order next time."""
    verdicts = verdicts_of(report).compact()
    arrays = *verdicts.table, verdicts.ground, verdicts.solutions, verdicts.confirmed
    steps = {n: slides_document(each) for n, each in (verdicts.disassemblies or {}).items()}
    return {
        **({"steps": steps} if report.buildable else {}),
        "seconds": report.seconds,
        "pieces": [piece.name for piece in report.puzzle.pieces],
        "grounds": [
            {"status": each.status, "engine": each.engine, "reason": each.reason}
            | {"proof": each.proof and [each.proof.kind, each.proof.weights, each.proof.modulus]}
            | ({"certificate": certificate_document(each.certificate)} if each.certificate else {})
            | ({"uncertified": each.uncertified} if each.uncertified else {})
            for each in verdicts.grounds
        ],
        "arrays": [
            [each.dtype.str, each.shape, b64encode(each.tobytes()).decode()] for each in arrays
        ],
    }


def _verdicts_in(record: Document, puzzle: Puzzle) -> Verdicts:
    starts, items, colours, ground, solutions, confirmed = (
        np.frombuffer(b64decode(text), kind).reshape(shape).astype(kind[1:])
        for kind, shape, text in record["arrays"]
    )
    names, cells = [piece.name for piece in puzzle.pieces], len(free_cells(puzzle))
    numbers = np.array(
        [*range(cells), *(cells + names.index(n) for n in record["pieces"])], np.int32
    )
    grounds = [Verdict(**_with_evidence(each)) for each in record["grounds"]]
    table = PlacementTable(starts, numbers[items], colours)
    found = Verdicts(puzzle, *every_position(puzzle), grounds, ground, table, solutions, confirmed)
    if "steps" not in record:
        return found
    steps = {int(number): read_slides(each) for number, each in record["steps"].items()}
    return replace(found, disassemblies=steps)


def _positions_in(record: Document, puzzle: Puzzle) -> tuple[Position, ...]:
    """Read a record of version 1, which has a table for each position."""
    placements = [
        Placement(piece, tuple(map(tuple, cells)), tuple(colours))
        for piece, cells, colours in record["placements"]
    ]

    def position(fields: Document) -> Position:
        fields["cell"] = tuple(fields["cell"])
        if (numbers := fields["solution"]) is not None:
            fields["solution"] = Solution(puzzle, tuple([placements[each] for each in numbers]))
        return Position(**_with_evidence(fields))

    return tuple(map(position, record["positions"]))


def _with_evidence(fields: Document) -> Document:
    if "certificate" in fields:
        return fields | {"certificate": read_certificate(fields["certificate"])}
    if not fields["proof"]:
        return fields
    kind, weights, modulus = fields["proof"]
    return fields | {"proof": Proof(kind, tuple((tuple(c), w) for c, w in weights), modulus)}
