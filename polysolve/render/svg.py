"""SVG pictures of shapes, puzzles and results."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from textwrap import wrap

from polysolve.base.words import counted
from polysolve.geometry.polycube import Polycube
from polysolve.model.opening import position_name
from polysolve.model.parts import Piece, Target
from polysolve.model.puzzle import Puzzle
from polysolve.render.arguments import Argument, argument_for, arguments_in
from polysolve.render.bodies import Body
from polysolve.render.box import box_figures
from polysolve.render.cards import challenge_figure
from polysolve.render.chart import chart
from polysolve.render.figures import Figure, caption, column, document, flow, heading, shortened
from polysolve.render.look import BOTH, USUAL, Look
from polysolve.render.palette import DARK_INK, PALETTE, STATUS_COLOURS, piece_colours
from polysolve.render.sheets import pieces_figure, sheet, target_figure
from polysolve.render.views import WIDTH, rest_of, side_for, solution_figure, views
from polysolve.render.words import (
    STATUS_SIGNS,
    assembly_summary,
    findings_of,
    positions_summary,
    solution_summary,
    title_of,
    why,
)
from polysolve.results.answers import Solution, Verdict
from polysolve.results.benchmark import Benchmark
from polysolve.results.challenge import Challenge
from polysolve.results.packing import Packing
from polysolve.results.report import Report, remarks_on

Drawable = (
    Polycube
    | Piece
    | Target
    | Puzzle
    | Solution
    | Verdict
    | Report
    | Packing
    | Challenge
    | Benchmark
)


def svg(thing: Drawable | Sequence[Report | Challenge | Solution], look: Look = USUAL) -> str:
    """Return a picture. As usual, a flat thing is seen from above, and any other in both views."""
    if isinstance(thing, Drawable):
        return document(*_titled_figure(thing, look))
    if len(thing) == 1:
        return svg(thing[0], look)
    noun = "shape" if isinstance(thing[0], Report) else type(thing[0]).__name__.lower()
    figures = [
        _map(each, Look(look.view))
        if isinstance(each, Report)
        else _titled_figure(each, Look(look.view, f"{noun.capitalize()} {number}"))[0]
        for number, each in enumerate(thing, 1)
    ]
    what = counted(len(thing), noun)
    return document(*_under_any_title(flow(figures, WIDTH, 36), what, look))


def _titled_figure(thing: Drawable, look: Look) -> tuple[Figure, str]:
    match thing:
        case Polycube():
            figure = views([Body(thing.cells, PALETTE[1])], 30, view=look.view)
            return _under_any_title(figure, f"A polycube of {counted(len(thing), 'cube')}", look)
        case Piece():
            figure = pieces_figure([thing], {thing.name: PALETTE[1]}, 30, WIDTH, look.view)
            return figure, thing.name
        case Target():
            return target_figure(thing, [], look.view), thing.name or "Target"
        case Puzzle():
            return sheet(thing, look), look.titled(title_of(thing))
        case Report():
            return _map_with_proof(thing, look), look.titled(title_of(thing.puzzle))
        case Benchmark():
            title = look.titled("Benchmark")
            return chart(thing, title), title
    puzzle, detail, figure = _result_figure(thing, look.view)
    title = look.titled(title_of(puzzle))
    return column([heading(title, detail), figure], 16), title


def _result_figure(
    result: Solution | Packing | Challenge | Verdict, view: str
) -> tuple[Puzzle, str, Figure]:
    """Return a result's puzzle, a line to go under the title, and its picture."""
    match result:
        case Solution() as solution:
            detail = solution_summary(solution)
        case Packing(solution=solution):
            detail = result.summary
        case Verdict(solution=Solution() as solution):
            detail = assembly_summary(solution, result)
        case Verdict():
            argument = argument_for(result)
            return argument.puzzle, argument.headline, proof_figure(argument, WIDTH, view)
        case Challenge():
            return result.puzzle, result.grade, challenge_figure(result, 0.47 * WIDTH, view)
    return solution.puzzle, detail, solution_figure(solution, WIDTH, view)


def _under_any_title(figure: Figure, what: str, look: Look) -> tuple[Figure, str]:
    """Some pictures have no heading unless a title is given."""
    if look.title is None:
        return figure, what
    return column([heading(look.title, what), figure], 16), look.title


def proof_figure(argument: Argument, width: float, view: str) -> Figure:
    """Draw a proof's marks on the target, and below it its words and the pieces that they name."""
    words = column([caption(line, 13, DARK_INK) for line in wrap(argument.in_full, 66)], 3)
    exhibits = exhibit_figures(argument, min(width, 560))
    return column([marks_figure(argument, width, view), words, *exhibits], 14)


def marks_figure(argument: Argument, width: float, view: str) -> Figure:
    cells = defaultdict(list)
    for cell, mark in argument.marks.items():
        cells[mark.colour].append(cell)
    bodies = [Body(frozenset(own), colour) for colour, own in cells.items()]
    notes = {cell: mark.text for cell, mark in argument.marks.items()}
    return views(bodies, side_for(argument.puzzle.target, 30), notes, width=width, view=view)


def exhibit_figures(argument: Argument, width: float) -> list[Figure]:
    colours = piece_colours(argument.puzzle)
    return [
        column([caption(title, 13), pieces_figure(pieces, colours, 14, width, BOTH)], 6)
        for title, pieces in argument.exhibits
    ]


def _map(report: Report, look: Look) -> Figure:
    """Draw the status of each position of one cell. Those of several are put into words."""
    verdicts = report.positions
    target = report.puzzle.target
    labels = dict(target.labels)
    bodies, findings = [], []
    if verdicts.rows.shape[1] == 1:
        for number in range(len(verdicts)):
            cells, verdict = verdicts.cells(number), verdicts.verdict(number)
            title = f"{position_name(cells, labels)}: {why(verdict)}"
            sign = labels.pop(cells[0], "") + STATUS_SIGNS[verdict.status]
            bodies.append(Body(frozenset(cells), STATUS_COLOURS[verdict.status], sign, title))
    else:
        findings = findings_of(verdicts)
    bodies += rest_of(target.cells, bodies)
    head = heading(look.titled(title_of(report.puzzle)), positions_summary(verdicts.tally))
    remarks = (caption(line) for each in remarks_on(report) for line in wrap(each, 50))
    board = views(bodies, side_for(target, 26), labels, view=look.view)
    below = [column([caption(line) for line in wrap(finding, 70)], 3) for finding in findings]
    return column(
        [column([head, *remarks], 3), board, *box_figures(report.puzzle, WIDTH), *below], 14
    )


def _map_with_proof(report: Report, look: Look) -> Figure:
    """Add the first proof that can be drawn, if there is one."""
    figures = [_map(report, look)]
    for _, argument in islice(arguments_in(report.positions), 1):
        head = caption(shortened(argument.headline, 70), 15, DARK_INK, bold=True)
        figures.append(column([head, proof_figure(argument, WIDTH, look.view)], 12))
    return column(figures, 28)
