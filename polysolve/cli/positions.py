"""Count or estimate by position, and put the result into words and JSON."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np
from rich.text import Text

from polysolve import api
from polysolve.base.deadline import clock
from polysolve.base.errors import InputError, LimitReached
from polysolve.base.values import printable
from polysolve.base.words import counted
from polysolve.cli.counts import Question, Reply
from polysolve.cli.exits import Exit
from polysolve.cli.output import console
from polysolve.cli.reports import picking_hint
from polysolve.model.documents import Document
from polysolve.model.opening import Cells, position_name
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import empty_cell_note
from polysolve.render.terminal import marked_layers
from polysolve.render.words import grading_lines, some_of
from polysolve.results.counts import Estimate
from polysolve.results.documents import moving_document, position_document

STYLES = {"hard": "bold red", "fair": "yellow", "easy": "green", "none": "dim"}


def by_position(question: Question, estimate: bool, json: bool) -> Reply:
    """There may be millions of positions, so only the form that will be shown is made."""
    puzzle, began = question.subject, clock.now()
    if not isinstance(puzzle, Puzzle):
        raise InputError("an exact cover has no single cube to count the positions of")
    fields: Document
    try:
        promise, results = api.run_by_position(puzzle, question.settings, estimate)
    except LimitReached as limit:
        fields = {"count": limit.found, "complete": False, "seconds": round(clock.now() - began, 6)}
        advice = "" if estimate else "; try --estimate"
        return Reply(question, fields, f"Unknown: {limit}{advice}.", Exit.UNKNOWN)
    values = [each.value for each in results] if estimate else results
    fields = {
        "estimate" if estimate else "count": sum(values),
        "complete": not estimate,
        "seconds": round(clock.now() - began, 6),
        **moving_document(puzzle),
    }
    labels, everyone = dict(puzzle.target.labels), range(len(promise))
    if json:
        rows = zip(map(promise.position, everyone), results, _grades(values), strict=True)
        fields["positions"] = [
            position_document(cells, labels) | _fields(result) | {"difficulty": grade}
            for cells, result, grade in rows
        ]
        return Reply(question, fields, "")
    if promise.size == 1 and values:
        positions = list(map(promise.position, everyone))
        return Reply(question, fields, _map(question, puzzle, positions, results, values))

    def name(number: int) -> str:
        return position_name(promise.position(number), labels)

    counts, total = np.array(values, float if estimate else object), sum(values)
    note = empty_cell_note(puzzle)
    found = f"About {total:.3g} {question.nouns[1]}" if estimate else question.counted(total)
    lines = [
        f"{found} "
        f"{question.terms} at {counted(len(counts), 'position')}{f'; {note}' if note else ''}.",
        *grading_lines(counts, name),
    ]
    if lacking := np.flatnonzero(counts == 0).tolist():
        lines.append(f"None found at {some_of(map(name, lacking), len(lacking))}.")
    if len(counts) > 1:
        lines += ["--json gives every count.", picking_hint(name(int(counts.argmax())))]
    return Reply(question, fields, "\n".join(map(printable, lines)))


def _fields(result: int | Estimate) -> Document:
    if isinstance(result, Estimate):
        return {"estimate": result.value, "error": result.error}
    return {"count": result}


def _map(
    question: Question,
    puzzle: Puzzle,
    positions: Sequence[Cells],
    results: Sequence[int | Estimate],
    values: Sequence[float],
) -> Text:
    """Write the result of each position of one cell on that cell."""
    marks = dict.fromkeys(puzzle.target.cells, ("#", "dim"))
    for (cell,), result, grade in zip(positions, results, _grades(values), strict=True):
        marks[cell] = _mark(result), STYLES[grade]
    labels, note = dict(puzzle.target.labels), empty_cell_note(puzzle)
    hardest, easiest = (
        position_name(positions[values.index(pick(values))], labels) for pick in (min, max)
    )
    each = (
        f"position {question.terms}; {note}"
        if note
        else f"place of the single cube {question.terms}"
    )
    ending = printable(f"Hardest: {hardest}. Easiest: {easiest}.")
    return Text.assemble(
        f"{question.nouns[1].capitalize()} for each {each}:\n",
        marked_layers(marks, console().width),
        "\n",
        ending,
    )


def _mark(result: int | Estimate) -> str:
    if not isinstance(result, Estimate):
        return str(result)
    value, error = result
    return f"{value:.1e}±{error / value if value else 0:.0%}".replace("e+", "e")


def _grades(values: Sequence[float]) -> list[str]:
    """Grade the positions in thirds, by how many have fewer solutions; equals share a grade."""
    ranked, names = sorted(values), list(STYLES)
    middles = {v: bisect_left(ranked, v) + bisect_right(ranked, v) for v in set(ranked)}
    return [names[3 * middles[value] // (2 * len(ranked))] if value else "none" for value in values]
