"""The reports that a checkpoint keeps, as the arrays of their verdicts."""

from base64 import b64decode, b64encode
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from math import inf

import numpy as np

from polysolve.base.deadline import clock
from polysolve.migrate.reports import listed_verdicts, moves_the_same_cube
from polysolve.migrate.results import relabelled
from polysolve.model.documents import Document
from polysolve.model.positions import every_position, free_cells
from polysolve.model.puzzle import Puzzle, is_flat
from polysolve.model.single import unplaced_cubes
from polysolve.options import Settings, minds_locks
from polysolve.parallel.checkpoint import Checkpoint, content_key
from polysolve.results.answers import Proof, Verdict, rests_on_search, shared_fields
from polysolve.results.reading import read_certificate, read_steps
from polysolve.results.report import Entry, Report
from polysolve.results.schema import certificate_document, steps_document
from polysolve.results.verdicts import PlacementTable, Verdicts
from polysolve.solving.hands import has_tried_all


@dataclass(frozen=True)
class KeptReports:
    """Keeps a batch's reports, and gives back those that suit the settings.

    One that a time limit cut short does not suit a longer limit. One with uncertified searches
    does not suit a run that wants certificates.
    """

    checkpoint: Checkpoint
    settings: Settings

    @property
    def time_limit(self) -> float:
        return inf if self.settings["time_limit"] is None else self.settings["time_limit"]

    def knows(self, puzzle: Puzzle) -> bool:
        for_hands = _key_for_hands(puzzle, self.settings)
        keys = {self._key(puzzle), _key_of_fit(puzzle), for_hands, content_key(puzzle)}
        return any(map(self.checkpoint.get, keys))

    def get(self, puzzle: Puzzle) -> Report | None:
        if self.settings["buildable"]:
            return self._under(self._key(puzzle), puzzle)
        if self.settings["buildable"] is not None or is_flat(puzzle):
            return self._of_the_fit(puzzle)
        if (report := self._under(self._key(puzzle), puzzle)) is not None:
            return report
        fit = self._of_the_fit(puzzle)
        return None if fit is None else _if_all_plain(fit)

    def _of_the_fit(self, puzzle: Puzzle) -> Report | None:
        report = self._under(_key_of_fit(puzzle), puzzle)
        if report is not None or len(unplaced_cubes(puzzle)) < 2:
            return report
        report = self._under(content_key(puzzle), puzzle)  # the key of release 0.1
        return report if report is not None and moves_the_same_cube(report) else None

    def _under(self, key: str, puzzle: Puzzle) -> Report | None:
        record = self.checkpoint.get(key)
        if not record:
            return None
        if record["stopped_at"] is not None and record["stopped_at"] < self.time_limit:
            return None
        read = _verdicts_in if "arrays" in record else listed_verdicts
        report = Report(puzzle, read(record, puzzle), record["seconds"], self.settings["confirm"])
        if self.settings["certify"] and len(report.positions.where(_was_not_certified)):
            return None
        return report

    def put(self, report: Report) -> None:
        is_unfinished = bool(len(report.positions.where(self._met_a_limit)))
        if is_unfinished and self.time_limit == inf:
            return  # for want of memory or patience, of which the next run may have more
        is_cut_short = is_unfinished or report.seconds >= self.time_limit
        record = _record_of(report) | {"stopped_at": self.time_limit if is_cut_short else None}
        self.checkpoint.put(self._key(report.puzzle), record)

    def _met_a_limit(self, verdict: Verdict) -> bool:
        return verdict.status == "unknown" and not has_tried_all(verdict, self.settings)

    def _key(self, puzzle: Puzzle) -> str:
        settings = self.settings
        if settings["buildable"]:
            rule = f"turns {settings['play']}" if settings["turns"] else "buildable"
            return f"{rule} {content_key(puzzle, with_groups=True)}{_cube_in_key(puzzle)}"
        return _key_for_hands(puzzle, settings) if minds_locks(settings) else _key_of_fit(puzzle)


def _key_of_fit(puzzle: Puzzle) -> str:
    return content_key(puzzle) + _cube_in_key(puzzle)


def _key_for_hands(puzzle: Puzzle, settings: Settings) -> str:
    if is_flat(puzzle):
        return _key_of_fit(puzzle)
    play = "" if settings["turns"] is False else f"{settings['play']} "
    return f"hands {play}{content_key(puzzle, with_groups=True)}{_cube_in_key(puzzle)}"


def _cube_in_key(puzzle: Puzzle) -> str:
    """Name the single cube that moves, if the pieces' order decides. A content key ignores it."""
    cubes = unplaced_cubes(puzzle)
    return f":{cubes[0]!a}" if len(cubes) > 1 else ""


def _if_all_plain(fit: Report) -> Report | None:
    """Let a report of the fit alone serve for hands, unless some assembly in it needs moves."""
    with clock.paused():
        from polysolve.compiled_checkers.pulls import HELD, PLAIN, sort_by_pulls

    verdicts = fit.positions
    kinds = sort_by_pulls(fit.puzzle, verdicts.table, verdicts.solutions)
    if HELD in kinds[verdicts.having("solvable")]:
        return None
    return replace(fit, positions=verdicts.with_pulls_passed(kinds == PLAIN))


def _was_not_certified(verdict: Verdict) -> bool:
    return rests_on_search(verdict) and not (verdict.certificate or verdict.uncertified)


def _record_of(report: Report) -> Document:
    """Return what to keep. The positions follow from the puzzle, but not its pieces' order."""
    verdicts = report.positions.compact
    arrays = *verdicts.table, verdicts.verdict_number, verdicts.solutions, verdicts.confirmed
    steps = {number: steps_document(each) for number, each in verdicts.disassemblies.items()}
    return {
        "steps" if report.buildable else "needed_steps": steps,
        "plays": {number: each.play for number, each in verdicts.disassemblies.items()},
        "seconds": report.seconds,
        "pieces": [piece.name for piece in report.puzzle.pieces],
        "grounds": list(map(_stored_verdict, verdicts.shared_verdicts)),
        "arrays": [
            [each.dtype.str, each.shape, b64encode(each.tobytes()).decode()] for each in arrays
        ],
    }


def _verdicts_in(record: Document, puzzle: Puzzle) -> Verdicts:
    starts, items, colours, verdict_number, solutions, confirmed = (
        np.frombuffer(b64decode(text), kind).reshape(shape).astype(kind[1:])
        for kind, shape, text in record["arrays"]
    )
    names = [piece.name for piece in puzzle.pieces]
    cells = len(free_cells(puzzle))
    renumbered = [*range(cells), *(cells + names.index(name) for name in record["pieces"])]
    sites, rows = every_position(puzzle)
    verdicts = Verdicts(
        puzzle,
        sites,
        rows,
        list(map(_shared_verdict, record["grounds"])),
        verdict_number,
        PlacementTable(starts, np.array(renumbered, np.int32)[items], colours),
        solutions,
        confirmed,
        buildable="steps" in record,
    )
    for number, steps in (record.get("steps") or record.get("needed_steps", {})).items():
        pieces = [placement.piece for placement in verdicts.solution(int(number))]
        stored = read_steps(steps, record.get("plays", {}).get(number))
        moves = tuple(relabelled(stored.steps, pieces))
        verdicts.disassemblies[int(number)] = replace(stored, steps=moves)
    return verdicts


def _stored_verdict(verdict: Verdict) -> Document:
    fields = shared_fields(verdict)
    if proof := verdict.proof:
        fields["proof"] = proof.kind, proof.weights, proof.modulus
    if verdict.certificate:
        fields["certificate"] = certificate_document(verdict.certificate)
    return {key: value for key, value in fields.items() if value is not None}


def _shared_verdict(fields: Document) -> Verdict:
    if fields.get("proof"):
        kind, weights, modulus = fields["proof"]
        fields["proof"] = Proof(kind, tuple((tuple(c), w) for c, w in weights), modulus)
    if "certificate" in fields:
        fields["certificate"] = read_certificate(fields["certificate"])
    return Verdict(**fields)


MOST_STRANGERS = 1_000  # puzzles at the start of a batch that its checkpoint has never seen


def admitted(entries: Iterator[Entry], kept: KeptReports) -> Iterator[Entry]:
    """Refuse a checkpoint that has no puzzle in common with the batch. Lose no entry."""
    seen, strangers, checkpoint = [], 0, kept.checkpoint
    for entry in entries:
        seen.append(entry)
        if isinstance(entry.puzzle, Puzzle):
            checkpoint.claim(command="verify", choice_of_confirm=kept.settings["confirm"])
            key = content_key(entry.puzzle)
            if checkpoint.describe("first", key) == key or kept.knows(entry.puzzle):
                return chain(seen, entries)
            if (strangers := strangers + 1) == MOST_STRANGERS:
                break
    if strangers:
        raise checkpoint.refusal("it has other shapes or pieces")
    return iter(seen)
