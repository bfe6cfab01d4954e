"""Run each kind of count, and put its result into words and JSON."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from rich.text import Text

from polysolve.batch.staffing import Staffing
from polysolve.cli.output import Exit, console, print_json
from polysolve.cli.progress import duration, progress_bar
from polysolve.clock import clock
from polysolve.cover.problem import ExactCover
from polysolve.errors import InputError, LimitReached
from polysolve.formats.results import result_document, verdict_document
from polysolve.geometry.cells import Cell
from polysolve.puzzle.answers import Counted
from polysolve.puzzle.documents import Document
from polysolve.puzzle.model import Puzzle
from polysolve.render.terminal import marked_layers, printable
from polysolve.render.words import counted
from polysolve.solving.settings import Settings

CONVENTIONS = {
    "distinct": "distinct up to rotation and reflection",
    "rotations-only": "distinct up to rotation",
    "raw": "raw",
}
GRADES = (("hard", "bold red"), ("fair", "yellow"), ("easy", "green"))


class Question(NamedTuple):
    source: Puzzle | ExactCover
    settings: Settings
    raw: bool
    rotations_only: bool

    @property
    def convention(self) -> str:
        if self.raw or isinstance(self.source, ExactCover):
            return "raw"
        return "rotations-only" if self.rotations_only else "distinct"

    @property
    def terms(self) -> str:
        """Say what is counted."""
        if isinstance(self.source, ExactCover):
            return "of the exact cover"
        return f"({CONVENTIONS[self.convention]}; moves: {self.source.moves})"


class Answer(NamedTuple):
    question: Question
    fields: Document
    text: Text | str
    status: Exit = Exit.YES

    def show(self, json: bool) -> Exit:
        source, terms = self.question.source, {"convention": self.question.convention}
        if json:
            moves = {"moves": source.moves} if isinstance(source, Puzzle) else {}
            print_json(result_document(source, self.fields | terms | moves))
        else:
            console().print(self.text)
        return self.status


def exact(question: Question, limit: int | None, staffing: Staffing) -> Answer:
    from polysolve.batch.counting import run_count

    source, settings, raw, rotations_only = question
    began = clock.now()
    with progress_bar() as update:
        result = run_count(
            source,
            settings,
            staffing,
            raw,
            rotations_only,
            limit,
            lambda now: update(f"{now.found:,} found", now.share),
        )
    return answer_of(question, result, clock.now() - began)


def answer_of(question: Question, result: Counted, seconds: float) -> Answer:
    fields = {
        "count": result.found,
        "complete": result.complete,
        "seconds": round(seconds, 6),
        "engine": result.engine,
    }
    words = f"{counted(result.found, 'solution')} {question.terms} in {duration(seconds)}"
    if result.verdict:
        fields |= verdict_document(result.verdict)
        words += f": {printable(str(result.verdict.reason))}"
    if result.complete:
        return Answer(question, fields, words + ".")
    return Answer(question, fields, f"Stopped at a limit, with at least {words}.", Exit.UNKNOWN)


def estimated(question: Question) -> Answer:
    from polysolve.solving.estimating import estimate_count

    began = clock.now()
    value, error = estimate_count(
        question.source, question.settings, question.raw, question.rotations_only
    )
    fields = {
        "estimate": value,
        "error": error,
        "complete": False,
        "seconds": round(clock.now() - began, 6),
    }
    if not value:
        return Answer(question, fields, "The samples met no solution; there may still be some.")
    return Answer(question, fields, f"About {value:.3g} ± {error:.2g} solutions {question.terms}.")


def by_position(question: Question, estimate: bool) -> Answer:
    from polysolve.solving.positions import count_positions, estimate_positions

    puzzle, began = question.source, clock.now()
    if isinstance(puzzle, ExactCover):
        raise InputError("an exact cover has no single cube to count the positions of")
    values: Mapping[Cell, float]
    fields: Document
    if estimate:
        estimates = estimate_positions(puzzle, question.settings)
        values = {cell: each.value for cell, each in estimates.items()}
        rows: list[Document] = [
            {"cell": list(cell), "estimate": v, "error": e} for cell, (v, e) in estimates.items()
        ]
        marks = {
            cell: f"{v:.1e}±{e / v if v else 0:.0%}".replace("e+", "e")
            for cell, (v, e) in estimates.items()
        }
    else:
        try:
            values = count_positions(puzzle, question.settings)
        except LimitReached as limit:
            fields = {
                "count": limit.found,
                "complete": False,
                "seconds": round(clock.now() - began, 6),
            }
            return Answer(question, fields, f"Unknown: {limit}; try --estimate.", Exit.UNKNOWN)
        rows = [{"cell": list(cell), "count": value} for cell, value in values.items()]
        marks = {cell: str(value) for cell, value in values.items()}
    grades = _grades(values)
    fields = {
        "estimate" if estimate else "count": sum(values.values()),
        "complete": not estimate,
        "seconds": round(clock.now() - began, 6),
        "positions": [
            row | {"difficulty": grades[cell][0]} for row, cell in zip(rows, values, strict=True)
        ],
    }
    grid = marked_layers({cell: (marks[cell], grades[cell][1]) for cell in values}, console().width)
    hardest, easiest = (list(pick(values, key=values.__getitem__)) for pick in (min, max))
    heading = f"Solutions for each place of the single cube {question.terms}:\n"
    return Answer(
        question, fields, Text.assemble(heading, grid, f"\nHardest: {hardest}. Easiest: {easiest}.")
    )


def _grades(values: Mapping[Cell, float]) -> dict[Cell, tuple[str, str]]:
    """Grade the positions in thirds, by how many have fewer solutions; equals share a grade."""
    ranked = sorted(values.values())
    middles = {v: bisect_left(ranked, v) + bisect_right(ranked, v) for v in ranked}
    grades = {value: GRADES[3 * middle // (2 * len(ranked))] for value, middle in middles.items()}
    return {cell: grades[value] if value else ("none", "dim") for cell, value in values.items()}
