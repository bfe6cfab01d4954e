"""The reports that a checkpoint keeps, as the arrays of their verdicts."""

from base64 import b64decode, b64encode
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from polysolve.base.deadline import clock
from polysolve.model.documents import Document
from polysolve.model.parts import Placement
from polysolve.model.positions import every_position, free_cells
from polysolve.model.puzzle import Puzzle, is_flat
from polysolve.model.single import unplaced_cubes
from polysolve.options import Settings
from polysolve.parallel.checkpoint import Checkpoint, content_key
from polysolve.results.answers import Position, Proof, Solution, Verdict, rests_on_search
from polysolve.results.evidence import certificate_document, read_certificate
from polysolve.results.reasons import NOT_BUILDABLE
from polysolve.results.report import Report, verdicts_of
from polysolve.results.steps import read_slides, slides_document
from polysolve.results.verdicts import PlacementTable, Verdicts


@dataclass(frozen=True)
class KeptReports:
    """A report that a time limit cut short serves no longer limit.

    Nor does one that was not certified serve where certificates are wanted, if it needs any.
    """

    checkpoint: Checkpoint
    settings: Settings

    @property
    def time_limit(self) -> float:
        return inf if self.settings["time_limit"] is None else self.settings["time_limit"]

    def knows(self, puzzle: Puzzle) -> bool:
        keys = {self._key(puzzle), _key_of_fit(puzzle), _key_for_hands(puzzle), content_key(puzzle)}
        return any(map(self.checkpoint.get, keys))

    def get(self, puzzle: Puzzle) -> Report | None:
        if self.settings["buildable"]:
            return self._under(self._key(puzzle), puzzle)
        if self.settings["buildable"] is not None or is_flat(puzzle):
            return self._of_the_fit(puzzle)
        if (report := self._under(_key_for_hands(puzzle), puzzle)) is not None:
            return report
        fit = self._of_the_fit(puzzle)
        return None if fit is None else _if_all_plain(fit)

    def _of_the_fit(self, puzzle: Puzzle) -> Report | None:
        report = self._under(_key_of_fit(puzzle), puzzle)
        if report is not None or len(unplaced_cubes(puzzle)) < 2:
            return report
        report = self._under(content_key(puzzle), puzzle)
        return report if report is not None and _moves_the_same_cube(report) else None

    def _under(self, key: str, puzzle: Puzzle) -> Report | None:
        record = self.checkpoint.get(key)
        if not record or (
            record["stopped_at"] is not None and record["stopped_at"] < self.time_limit
        ):
            return None
        read = _verdicts_in if "arrays" in record else _positions_in
        report = Report(puzzle, read(record, puzzle), record["seconds"], self.settings["confirm"])
        if self.settings["certify"] and len(verdicts_of(report).where(_was_not_certified)):
            return None
        return report

    def put(self, report: Report) -> None:
        is_unfinished = bool(len(verdicts_of(report).where(_met_a_limit)))
        if is_unfinished and self.time_limit == inf:
            return  # for want of memory or patience, of which the next run may have more
        is_cut_short = is_unfinished or report.seconds >= self.time_limit
        record = _record_of(report) | {"stopped_at": self.time_limit if is_cut_short else None}
        self.checkpoint.put(self._key(report.puzzle), record, version=2)

    def _key(self, puzzle: Puzzle) -> str:
        if self.settings["buildable"]:
            return f"buildable {content_key(puzzle, with_groups=True)}{_cube_in_key(puzzle)}"
        return _key_for_hands(puzzle) if self.settings["buildable"] is None else _key_of_fit(puzzle)


def _key_of_fit(puzzle: Puzzle) -> str:
    return content_key(puzzle) + _cube_in_key(puzzle)


def _key_for_hands(puzzle: Puzzle) -> str:
    if is_flat(puzzle):
        return _key_of_fit(puzzle)
    return f"hands {content_key(puzzle, with_groups=True)}{_cube_in_key(puzzle)}"


def _cube_in_key(puzzle: Puzzle) -> str:
    """A content key ignores the pieces' order, which says which single cube moves."""
    cubes = unplaced_cubes(puzzle)
    return f":{cubes[0]!a}" if len(cubes) > 1 else ""


def _if_all_plain(fit: Report) -> Report | None:
    """Let a report of the fit alone serve for hands, unless some assembly in it needs moves."""
    with clock.paused():
        from polysolve.compiled_checkers.pulls import HELD, PLAIN, sort_by_pulls

    verdicts = verdicts_of(fit)
    kinds = sort_by_pulls(fit.puzzle, verdicts.table, verdicts.solutions)
    if HELD in kinds[verdicts.having("solvable")]:
        return None
    return Report(fit.puzzle, verdicts.with_pulls_passed(kinds == PLAIN), fit.seconds, fit.confirm)


def _met_a_limit(ground: Verdict) -> bool:
    return ground.status == "unknown" and not str(ground.reason).endswith(NOT_BUILDABLE)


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
    arrays = *verdicts.table, verdicts.verdict_number, verdicts.solutions, verdicts.confirmed
    steps = {n: slides_document(each) for n, each in verdicts.disassemblies.items()}
    return {
        **({"steps": steps} if report.buildable else {"needed_steps": steps} if steps else {}),
        "seconds": report.seconds,
        "pieces": [piece.name for piece in report.puzzle.pieces],
        "grounds": [
            {"status": each.status, "engine": each.engine, "reason": each.reason}
            | {"proof": each.proof and [each.proof.kind, each.proof.weights, each.proof.modulus]}
            | ({"certificate": certificate_document(each.certificate)} if each.certificate else {})
            | ({"uncertified": each.uncertified} if each.uncertified else {})
            | ({} if each.comes_apart is None else {"comes_apart": each.comes_apart})
            for each in verdicts.shared_verdicts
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
    listed = record.get("steps") or record.get("needed_steps", {})
    steps = {int(number): read_slides(each) for number, each in listed.items()}
    return replace(found, disassemblies=steps, buildable="steps" in record)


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
