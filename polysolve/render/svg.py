"""SVG pictures of polycubes, puzzles, solutions, proofs and reports."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from math import sqrt
from textwrap import wrap

from polysolve.geometry.cells import Cell, bounds
from polysolve.geometry.polycube import Polycube
from polysolve.puzzle.answers import Solution, Verdict
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.opening import position_name
from polysolve.puzzle.parts import Colouring, Labels, Piece, Target
from polysolve.puzzle.report import Report, verdicts_of
from polysolve.render.arguments import Argument, argument_for, arguments_in
from polysolve.render.bodies import Body, closed_up, has_long_gap
from polysolve.render.figures import (
    Figure,
    caption,
    column,
    document,
    flow,
    heading,
    row,
    shortened,
)
from polysolve.render.isometric import isometric
from polysolve.render.palette import DARK_INK, PALETTE, piece_colours, solution_colours
from polysolve.render.plans import plans
from polysolve.render.words import (
    STATUS_SIGNS,
    counted,
    findings_of,
    positions_summary,
    remarks_on,
    solution_summary,
    title_of,
    why,
)

_WIDTH = 860  # pixels; only a layer too wide for the smallest cells makes a picture wider
_HEIGHT = 640  # that many layers shrink toward, while their cells stay legible
_SMALLEST_CELL, _LEGIBLE_CELL, _LABELLED_CELL = 8, 18, 38
_LONGEST_LABEL = 6  # longer names go into a key
_PLAIN, _AIR = "#ead9bd", "#ffffff"
_STATUS_COLOURS = {"solvable": "#b2ead9", "unsolvable": "#a12f43", "unknown": "#f2a122"}


def svg(thing: Polycube | Puzzle | Solution | Verdict | Report | Sequence[Report]) -> str:
    """Return a picture: a flat thing from above, any other in isometric view and in layers."""
    match thing:
        case Polycube():
            figure = _views([Body(thing.cells, PALETTE[1])], 30)
            return document(figure, f"A polycube of {counted(len(thing), 'cube')}")
        case Puzzle():
            return document(_sheet(thing), title_of(thing))
        case Solution():
            head = heading(title_of(thing.puzzle), solution_summary(thing))
            return document(column([head, solution_figure(thing)], 16), title_of(thing.puzzle))
        case Verdict():
            argument = argument_for(thing)
            head = heading(title := title_of(argument.puzzle), argument.headline)
            return document(column([head, proof_figure(argument)], 16), title)
        case Report():
            return document(_map_with_proof(thing), title_of(thing.puzzle))
    maps = map(_map if len(thing) > 1 else _map_with_proof, thing)
    return document(flow(maps, _WIDTH, 36), counted(len(thing), "shape"))


def proof_figure(argument: Argument, width: float = _WIDTH, *, solid: bool = True) -> Figure:
    """Draw a proof's numbers on the target, and its words below."""
    cells, colours = defaultdict(list), argument.colours()
    for cell, weight in argument.weights.items():
        cells[weight].append(cell)
    bodies = [Body(frozenset(cells[each]), colours[each], title=str(each)) for each in colours]
    sign, red = STATUS_SIGNS["unsolvable"], _STATUS_COLOURS["unsolvable"]
    bodies += [Body(frozenset([cell]), red, sign, "the position") for cell in argument.position]
    bodies += _rest(argument.puzzle.target.cells, bodies)
    notes = {cell: str(weight) for cell, weight in argument.weights.items()}
    words = column([caption(line, 13, DARK_INK) for line in wrap(argument.words, 66)], 3)
    return column([_views(bodies, 32, notes, width=width, solid=solid), words], 14)


def solution_figure(solution: Solution, width: float = _WIDTH, *, solid: bool = True) -> Figure:
    """Draw a solution with no heading, and with no isometric view unless `solid`."""
    pieces = _pieces(solution)
    bodies = pieces + _rest(solution.puzzle.target.cells, pieces, hollow=True)
    filled = {cell for piece in pieces for cell in piece.cells}
    notes = {cell: label for cell, label in solution.puzzle.target.labels if cell not in filled}
    return column([_views(bodies, 38, notes, width=width, solid=solid), *_key(pieces, width)], 16)


def _pieces(solution: Solution) -> list[Body]:
    names = solution.labels()
    labels = names
    if any(len(name) > _LONGEST_LABEL for name in names):
        labels = [str(number) for number in range(1, len(names) + 1)]
    cells = [frozenset(placement.cells) for placement in solution]
    titles = [shortened(name, 100) for name in names]
    return list(map(Body, cells, solution_colours(solution), labels, titles))


def _rest(cells: frozenset[Cell], bodies: Iterable[Body], *, hollow: bool = False) -> list[Body]:
    """Return those of the cells that no body has, as one plain body or none."""
    rest = cells.difference(*(body.cells for body in bodies))
    return [Body(rest, _AIR if hollow else _PLAIN, hollow=hollow)] if rest else []


def _key(pieces: Sequence[Body], width: float) -> list[Figure]:
    """Explain the labels, if numbers stand for names."""
    if all(piece.label == piece.title for piece in pieces):
        return []
    entries = [
        row([*plans([piece._replace(cells=Polycube("#").cells)], 22), caption(piece.title)], 6, 0.5)
        for piece in pieces
    ]
    return [flow(entries, min(width, 640), 10)]


def _sheet(puzzle: Puzzle) -> Figure:
    """Draw the pieces of a puzzle, then its target."""
    target, colours = puzzle.target, piece_colours(puzzle)
    detail = f"{counted(len(puzzle.pieces), 'kind')} of piece, moves: {puzzle.moves}"
    widest = max(max(piece.shape.size) for piece in puzzle.pieces)
    side = 24 if widest <= 8 else 14
    pieces = [_piece(piece, colours[piece.name], side) for piece in puzzle.pieces]
    placed = _pieces(Solution(puzzle, puzzle.placed))
    bodies = placed + _rest(target.cells - target.optional, placed)
    bodies += _rest(target.optional, placed, hollow=True)
    optional = f", of which {len(target.optional):,} (dashed) may stay empty"
    about = f"Target: {counted(len(target), 'cell')}{optional if target.optional else ''}"
    figures = [
        heading(title_of(puzzle), detail),
        flow(pieces, _WIDTH, 26, align=1),
        column(
            [
                caption(about, 13),
                _views(bodies, _side_for(target, 24), _notes(target.colours, target.labels)),
            ],
            10,
        ),
        *_key(placed, _WIDTH),
    ]
    if target.colours or any(piece.colours for piece in puzzle.pieces):
        where = "after a colon" if target.labels else "in a cell"
        figures.append(caption(f"A number {where} is {'a' if target.labels else 'its'} colour."))
    return column(figures, 24)


def _piece(piece: Piece, colour: str, side: float) -> Figure:
    if piece.least == piece.most:
        copies = "" if piece.least == 1 else f" × {piece.least}"
    elif piece.most is None:
        copies = f" × {piece.least} or more" if piece.least else " × any"
    else:
        copies = f" × {piece.least}–{piece.most}"
    body = Body(piece.shape.cells, colour, title=shortened(piece.name, 100))
    views = _views([body], side, _notes(piece.colours), layer_scale=1 if piece.colours else 0.62)
    return column([views, caption(shortened(piece.name, 32) + copies, 13, DARK_INK, bold=True)], 7)


def _notes(colours: Colouring, labels: Labels = ()) -> dict[Cell, str]:
    notes, colon = dict(labels), ":" if labels else ""
    return notes | {cell: f"{notes.get(cell, '')}{colon}{colour}" for cell, colour in colours}


def _side_for(target: Target, side: float) -> float:
    return _LABELLED_CELL if target.labels else side


def _map(report: Report) -> Figure:
    """Draw the status of each position of one cell. Those of several are put into words."""
    verdicts, target, bodies = verdicts_of(report), report.puzzle.target, []
    labels, has_one_cell = dict(target.labels), verdicts.rows.shape[1] == 1
    for number in range(len(verdicts) if has_one_cell else 0):
        cells, verdict = verdicts.cells(number), verdicts.verdict(number)
        title = f"{position_name(cells, labels)}: {why(verdict)}"
        sign = labels.pop(cells[0], "") + STATUS_SIGNS[verdict.status]
        bodies.append(Body(frozenset(cells), _STATUS_COLOURS[verdict.status], sign, title))
    bodies += _rest(target.cells, bodies)
    head = heading(title_of(report.puzzle), positions_summary(verdicts.tally))
    remarks = (caption(line) for each in remarks_on(report) for line in wrap(each, 50))
    figures = [column([head, *remarks], 3), _views(bodies, _side_for(target, 26), labels)]
    for finding in () if has_one_cell else findings_of(verdicts):
        figures.append(column([caption(line) for line in wrap(finding, 70)], 3))
    return column(figures, 14)


def _map_with_proof(report: Report) -> Figure:
    """Add the first proof that can be drawn, if there is one."""
    figures = [_map(report)]
    for _, argument in islice(arguments_in(verdicts_of(report)), 1):
        head = caption(shortened(argument.headline, 70), 15, DARK_INK, bold=True)
        figures.append(column([head, proof_figure(argument)], 12))
    return column(figures, 28)


def _views(
    bodies: Sequence[Body],
    side: float,
    notes: Mapping[Cell, str] = {},
    *,
    width: float = _WIDTH,
    solid: bool = True,
    layer_scale: float = 0.8,
) -> Figure:
    """Draw bodies with cells of about `side` pixels: one plan, or a solid beside its layers."""
    cells = [cell for body in bodies for cell in body.cells]
    columns, rows, layers = (last + 1 for last in bounds(closed_up(cells).values())[1])
    figures = []
    if layers > 1 and solid:
        figures.append(isometric(bodies, side, 11 * side))
        width -= figures[0].width + side
        side *= layer_scale
    roomy = sqrt(width * _HEIGHT / (layers * (columns + 1) * (rows + 1)))
    cell = max(_SMALLEST_CELL, min(side, width / columns, max(roomy, _LEGIBLE_CELL)))
    figures.append(flow(plans(bodies, cell, notes), width, 15))
    views = row(figures, 1.1 * side, 0.5 if figures[-1].height < 2 * figures[0].height else 0)
    if has_long_gap(cells):
        return column([views, caption("Long gaps are drawn shorter.")], 8)
    return views
