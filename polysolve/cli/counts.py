"""Counts and estimates, for people at a terminal."""

from collections.abc import Sequence

import numpy as np

from polysolve.base.words import counted
from polysolve.cli.output import console, say
from polysolve.cli.progress import duration
from polysolve.cli.reports import picking_hint
from polysolve.model.opening import position_name
from polysolve.model.positions import every_position
from polysolve.model.puzzle import Puzzle, is_flat
from polysolve.model.single import empty_cell_note
from polysolve.render.terminal import marked_layers
from polysolve.render.words import grading_lines, some_of
from polysolve.results.counts import Count, Estimate
from polysolve.results.reasons import none_comes_apart
from polysolve.results.report import difficulties

CONVENTIONS = {
    "distinct": "distinct up to rotation and reflection",
    "rotations-only": "distinct up to rotation",
    "raw": "raw",
}
STYLES = {"hard": "bold red", "fair": "yellow", "easy": "green", "none": "dim"}


def print_count(count: Count) -> None:
    one, many = _nouns(count)
    if count.puzzle and count.by_position is not None and count.obstacle:
        _print_the_finished(count, count.puzzle, count.by_position)
    elif count.puzzle and count.by_position is not None:
        _print_by_position(
            count, count.puzzle, [each for each in count.by_position if each is not None]
        )
    elif count.estimate is None:
        say(_exact_words(count))
        if count.play is not None and count.verdict is None and count.found != count.assemblies:
            say(f"More may come apart: {none_comes_apart(count.play)}.")
    elif count.estimate.value:
        say(
            f"About {count.estimate.value:.3g} ± {count.estimate.error:.2g} {many} {_terms(count)}."
        )
    else:
        say(f"The samples met no {one}; there may still be some.")


def _nouns(count: Count) -> tuple[str, str]:
    """Name one of what is counted, and several. In a solid, they need not come apart."""
    is_solid = count.puzzle and not is_flat(count.puzzle)
    return ("assembly", "assemblies") if is_solid else ("solution", "solutions")


def _terms(count: Count) -> str:
    if count.puzzle is None:
        return "of the exact cover"
    return f"({CONVENTIONS[count.convention]}; moves: {count.puzzle.moves})"


def _exact_words(count: Count) -> str:
    found = counted(count.found, *(["buildable solution"] if count.buildable else _nouns(count)))
    if count.assemblies is not None:
        found += f" of {counted(count.assemblies, 'assembly', 'assemblies')}"
    words = f"{found} {_terms(count)} in {duration(count.seconds)}"
    if reason := count.obstacle if count.verdict is None else count.verdict.reason:
        words += f": {reason}"
    return f"{words}." if count.complete else f"Stopped at a limit, with at least {words}."


def _print_the_finished(count: Count, puzzle: Puzzle, results: Sequence[object]) -> None:
    sites, rows = every_position(puzzle)
    labels = dict(puzzle.target.labels)
    finished = [number for number, each in enumerate(results) if each is not None]
    named = (
        f"{position_name([sites[site] for site in rows[number]], labels)} ({results[number]:,})"
        for number in finished
    )
    say(f"Unknown: {count.obstacle}. {len(finished):,} of {len(results):,} positions are finished.")
    say(f"{_nouns(count)[1].capitalize()} {_terms(count)}: {some_of(named, len(finished))}.")
    say("--json gives every finished count, and with --checkpoint a later run goes on from them.")


def _print_by_position(count: Count, puzzle: Puzzle, results: Sequence[int | Estimate]) -> None:
    """Draw a map where a position is one cell. Of others, there may be millions."""
    sites, rows = every_position(puzzle)
    labels, note = dict(puzzle.target.labels), empty_cell_note(puzzle)
    values = [each.value if isinstance(each, Estimate) else each for each in results]
    nouns, terms = _nouns(count), _terms(count)

    def name(number: int) -> str:
        return position_name([sites[site] for site in rows[number]], labels)

    if rows.shape[1] == 1 and values:
        marks = dict.fromkeys(puzzle.target.cells, ("#", "dim"))
        for site, result, grade in zip(rows[:, 0], results, difficulties(values), strict=True):
            marks[sites[site]] = _mark(result), STYLES[grade]
        each = f"position {terms}; {note}" if note else f"place of the single cube {terms}"
        say(f"{nouns[1].capitalize()} for each {each}:")
        console().print(marked_layers(marks, console().width))
        hardest, easiest = values.index(min(values)), values.index(max(values))
        say(f"Hardest: {name(hardest)}. Easiest: {name(easiest)}.")
        return
    counts = np.array(values, float if count.estimate else object)
    found = (
        f"About {sum(values):.3g} {nouns[1]}" if count.estimate else counted(count.found, *nouns)
    )
    ending = f"; {note}." if note else "."
    say(f"{found} {terms} at {counted(len(counts), 'position')}{ending}")
    for line in grading_lines(counts, name):
        say(line)
    if lacking := np.flatnonzero(counts == 0).tolist():
        say(f"None found at {some_of(map(name, lacking), len(lacking))}.")
    if len(counts) > 1:
        say("--json gives every count.")
        say(picking_hint(name(int(counts.argmax()))))


def _mark(result: int | Estimate) -> str:
    if not isinstance(result, Estimate):
        return str(result)
    value, error = result
    return f"{value:.1e}±{error / value if value else 0:.0%}".replace("e+", "e")
