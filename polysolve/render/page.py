"""One HTML file that works offline: reports as maps to click, one solution in 3D, or a proof.

The page is pages/saved/page.html. Its modules read the document built here, through shapes.js.
"""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, islice
from string import Template
from typing import Any

from polysolve.base.values import printable
from polysolve.base.words import counted
from polysolve.geometry.cells import Cell, bounds
from polysolve.geometry.polycube import Polycube
from polysolve.model.box import walled_faces
from polysolve.model.parts import Placement
from polysolve.model.positions import open_lists
from polysolve.model.puzzle import Puzzle
from polysolve.render.arguments import Argument, argument_for, arguments_in
from polysolve.render.assets import asset, script
from polysolve.render.bodies import Body, closed_up, drawn_size, lies_better
from polysolve.render.figures import as_text, document
from polysolve.render.look import LAYERS, USUAL, Look
from polysolve.render.palette import PALETTE, piece_colours, solution_colours
from polysolve.render.svg import exhibit_figures, marks_figure
from polysolve.render.views import LYING, solution_figure, views
from polysolve.render.words import (
    STATUS_SIGNS,
    assembly_summary,
    copies_of,
    extremes,
    level_words,
    positions_summary,
    report_summary,
    title_of,
    why,
)
from polysolve.results.answers import Solution, Verdict, pieces_fit
from polysolve.results.build_order import BuildStep, build_order
from polysolve.results.disassembly import Disassembly
from polysolve.results.moves import Slide, Turn
from polysolve.results.report import Report
from polysolve.results.verdicts import Verdicts

PAGE_VERSION = 6
MOST_POSITIONS, MOST_FEATURED = 100_000, 200  # of a report: in the page, and in a list of failures
MOST_PLACEMENTS = 2_000_000  # of all its solutions together
MOST_DETAILED = 20_000  # placements, up to which solutions have build orders and own colours
MOST_PROOF_CELLS = 40_000  # of all the proofs that are drawn for one report

MovesOf = Callable[[Solution], Disassembly | str]  # for one that has none; or why there are none


def page(
    thing: Solution | Verdict | Report | Sequence[Report], look: Look, moves_of: MovesOf
) -> str:
    """Return the page of a solution, a proof or some reports."""
    if isinstance(thing, Solution):
        thing = Verdict(status="solvable", solution=thing)
    if isinstance(thing, Verdict) and (solution := thing.solution):
        puzzle = solution.puzzle
        title = look.titled(title_of(puzzle))
        shape = _shape(puzzle) | {"solution": _solution(solution, _numbers(puzzle), moves_of)}
        layers = document(solution_figure(solution, 520, LAYERS), title)
        return _filled("single", title, assembly_summary(solution, thing), [shape], look, layers)
    if isinstance(thing, Verdict):
        return _proof_page(argument_for(thing), look)
    reports = [thing] if isinstance(thing, Report) else thing
    title = title_of(reports[0].puzzle) if len(reports) == 1 else counted(len(reports), "shape")
    summary = positions_summary(sum((each.positions.tally for each in reports), Counter()))
    shapes = [_report(each, moves_of) for each in reports]
    return _filled("report", look.titled(title), summary, shapes, look)


def shape_page(shape: Polycube, name: str) -> str:
    """Return the page of a bare shape, which is one piece with no controls."""
    pieces = [("", PALETTE[1], list(range(len(shape))))]
    told = _shape(Puzzle(["#"], shape)) | {"solution": {"pieces": pieces, "isBare": True}}
    layers = document(views([Body(shape.cells, PALETTE[1])], 26, width=300, view=LAYERS), name)
    return _filled("single", name, counted(len(shape), "cube"), [told], USUAL, layers)


def _proof_page(argument: Argument, look: Look) -> str:
    title = look.titled(title_of(argument.puzzle))
    figures = [marks_figure(argument, 640, look.view), *exhibit_figures(argument, 400)]
    pictures = "".join(document(figure, title) for figure in figures)
    return _filled("proof", title, f"{argument.headline}. {argument.in_full}", [], look, pictures)


def _filled(
    kind: str, title: str, summary: str, shapes: list[dict[str, Any]], look: Look, picture: str = ""
) -> str:
    data = {"version": PAGE_VERSION, "signs": STATUS_SIGNS, "view": look.view, "shapes": shapes}
    return Template(asset("saved/page.html")).substitute(
        kind=kind,
        title=as_text(title),
        summary=as_text(summary),
        picture=picture,
        # With no "<" in it, no name can end the script element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        style=asset("saved/page.css"),
        script=script("saved/main.js"),
    )


def _numbers(puzzle: Puzzle) -> dict[Cell, int]:
    """Number the target's cells; the rest of the document refers to them so."""
    return {cell: number for number, cell in enumerate(puzzle.target.shape)}


def _shape(puzzle: Puzzle) -> dict[str, Any]:
    cells = list(puzzle.target.shape)
    labels = dict(puzzle.target.labels)
    columns, rows, _ = drawn_size(cells)
    return {
        "name": printable(title_of(puzzle)),
        "cells": cells,
        "drawn": list(closed_up(cells).values()),
        "lying": LYING if lies_better(columns, rows) else None,
        "labels": [printable(labels.get(cell, "")) for cell in cells] if labels else [],
        "walls": _walls(puzzle) if puzzle.walls else [],
    }


def _walls(puzzle: Puzzle) -> list[tuple[int, Cell]]:
    """List the walls, each as a cell's number and the way out through it."""
    numbers = _numbers(puzzle)
    return [(numbers[cell], way) for cell, way in walled_faces(puzzle.walls, numbers)]


def _report(report: Report, moves_of: MovesOf) -> dict[str, Any]:
    """Describe a report. A position is a bare list, since there may be a great many.

    It holds the cells, a number in the table of reasons, the solution, and any count.
    """
    verdicts = report.positions.compact
    numbers = _numbers(report.puzzle)
    colours = piece_colours(report.puzzle)
    featured, listed = _chosen_positions(verdicts)
    depth = verdicts.solutions.shape[1] + 1
    with_solution = set(listed[: MOST_PLACEMENTS // depth])
    is_detailed = len(verdicts) * depth <= MOST_DETAILED
    drawn = islice(arguments_in(verdicts), max(MOST_PROOF_CELLS // len(numbers), 1))
    proofs = {number: _proof(argument) for number, argument in drawn}
    reasons: dict[tuple[str, str], int] = {}
    pieces: dict[Placement, int] = {}

    def position(number: int) -> list[Any]:
        verdict = verdicts.verdict(number)
        solution = None
        if pieces_fit(verdict) and number in with_solution:
            whole = verdicts.solution(number)
            brief = (pieces.setdefault(placement, len(pieces)) for placement in whole)
            solution = _solution(whole, numbers, moves_of) if is_detailed else list(brief)
        words = _reason(verdict, verdicts.confirmed[number], is_left_out=solution is None)
        reason = reasons.setdefault((verdict.status, words), len(reasons))
        count = [] if verdicts.counts is None else [f"{verdicts.counts[number]:,}"]
        return [[numbers[cell] for cell in verdicts.cells(number)], reason, solution, *count]

    places = {number: place for place, number in enumerate(sorted(listed))}
    return _shape(report.puzzle) | {
        "status": report.status,
        "summary": report_summary(report),
        "staysEmpty": report.note is not None,
        "positions": list(map(position, places)),
        "leftOut": len(verdicts) - len(places),
        "featured": {
            title: [places[number] for number in each] for title, each in featured.items()
        },
        "lists": [[numbers[cell] for cell in listed] for listed in open_lists(report.puzzle)],
        "kinds": _kinds(report.puzzle) if any(each["exhibits"] for each in proofs.values()) else [],
        "grounds": list(reasons),
        "proofs": {places[number]: proofs[number] for number in proofs if number in places},
        "pieces": [
            (printable(n), colours[n], [numbers[c] for c in cells]) for n, cells, _ in pieces
        ],
    }


def _chosen_positions(verdicts: Verdicts) -> tuple[dict[str, list[int]], list[int]]:
    """Return the positions to feature, by title, and all that fit, the most telling first."""
    failures = verdicts.failures()
    featured = {}
    if verdicts.rows.shape[1] > 1 and len(failures):
        featured[f"Not solvable ({len(failures):,})"] = failures[:MOST_FEATURED].tolist()
    if verdicts.counts is not None:
        featured |= extremes(verdicts.counts)
    telling = chain(*featured.values(), failures[: MOST_POSITIONS // 2].tolist())
    listed = dict.fromkeys(chain(telling, range(min(len(verdicts), MOST_POSITIONS))))
    return featured, list(listed)[:MOST_POSITIONS]


def _reason(verdict: Verdict, is_confirmed: bool, is_left_out: bool) -> str:
    clauses = ["the checker accepted this solution" if verdict else why(verdict)]
    if is_confirmed:
        clauses.append("confirmed by CP-SAT")
    if verdict and is_left_out:
        clauses.append("the page has no room for its solution; solve this position alone")
    return printable("; ".join(clauses))


def _kinds(puzzle: Puzzle) -> list[tuple[str, str, list[Cell]]]:
    """Describe the pieces, for the proofs that show some."""
    colours = piece_colours(puzzle)
    return [
        (printable(piece.name) + copies_of(piece), colours[piece.name], list(piece.shape))
        for piece in puzzle.pieces
    ]


def _proof(argument: Argument) -> dict[str, Any]:
    marks = map(argument.marks.__getitem__, argument.puzzle.target.shape)
    numbers = {piece.name: number for number, piece in enumerate(argument.puzzle.pieces)}
    return {
        "marks": [(printable(text), colour) for text, colour in marks],
        "words": printable(argument.words),
        "exhibits": [
            (printable(title), [numbers[piece.name] for piece in pieces])
            for title, pieces in argument.exhibits
        ],
    }


def _solution(solution: Solution, numbers: Mapping[Cell, int], moves_of: MovesOf) -> dict[str, Any]:
    """Pack pieces and steps as lists, since a report has tens of thousands of each."""
    cells = [[numbers[cell] for cell in placement.cells] for placement in solution]
    labels = solution.labels()
    disassembly = solution.disassembly or moves_of(solution)
    pieces = list(zip(map(printable, labels), solution_colours(solution), cells, strict=True))
    if isinstance(disassembly, str):
        return {"pieces": pieces, "whyNoSteps": disassembly}
    corner, _ = bounds(numbers)
    steps = [_step(step, corner) for step in build_order(disassembly, labels)]
    return {"pieces": pieces, "steps": steps, "level": level_words(disassembly)}


def _step(step: BuildStep, corner: Cell) -> list[Any]:
    """Pack a step. A turn is told as it is made in taking apart, among the cells as drawn."""
    move, undoes = step.move, step.undoes
    slide = (move.direction, move.distance) if isinstance(move, Slide) else (None, None)
    words = printable(str(step)), undoes and printable(str(undoes))
    packed = [step.placements, *slide, step.subassembly, *words]
    if isinstance(undoes, Turn):
        pivot = [at - least for at, least in zip(undoes.pivot, corner, strict=True)]
        packed.append({"axis": undoes.axis, "pivot": pivot, "path": undoes.path})
    return packed
