"""Some bodies as one figure: in isometric view, in layers, or both side by side."""

from collections.abc import Iterable, Mapping, Sequence
from math import sqrt

from polysolve.geometry.cells import Cell
from polysolve.geometry.transforms import Transform
from polysolve.model.parts import Colouring, Labels, Target
from polysolve.render.bodies import Body, drawn_size, gap_remarks, lies_better
from polysolve.render.box import box_figures
from polysolve.render.figures import Figure, caption, column, flow, row, shortened
from polysolve.render.isometric import isometric
from polysolve.render.look import BOTH, TURNS
from polysolve.render.palette import AIR, PLAIN, solution_colours
from polysolve.render.plans import plans
from polysolve.results.answers import Solution

WIDTH = 860  # pixels; only a layer too wide for the smallest cells makes a picture wider
LYING = "It is drawn lying: y runs to the right, and x down the page."
_HEIGHT = 640  # that many layers shrink toward, while their cells stay legible
_SMALLEST_CELL, _LEGIBLE_CELL, _LABELLED_CELL = 8, 18, 38
_LONGEST_LABEL = 6  # longer names go into a key
_ONE_CUBE = frozenset([(0, 0, 0)])
_CLOCKWISE = Transform((1, 0, 2), (1, -1, 1))


def views(
    bodies: Sequence[Body],
    side: float,
    notes: Mapping[Cell, str] = {},
    *,
    width: float = WIDTH,
    view: str = BOTH,
) -> Figure:
    """Draw bodies with cells of about `side` pixels. Both views of a flat thing are one plan."""
    cells = [cell for body in bodies for cell in body.cells]
    remarks = gap_remarks([cells])
    if view in TURNS:
        figure = isometric(turned(bodies, TURNS[view]), side, min(width, 16 * side))
        return column([figure, *map(caption, remarks)], 8)
    columns, rows, layers = drawn_size(cells)
    figures = []
    if layers > 1 and view == BOTH:
        figures.append(isometric(bodies, side, min(11 * side, 0.5 * width)))
        width = width - figures[0].width - side
        side *= 0.8
    if lies_better(columns, rows):
        bodies, notes = lying(bodies, notes)
        columns, rows = rows, columns
        remarks.append(LYING)
    roomy = sqrt(width * _HEIGHT / (layers * (columns + 1) * (rows + 1)))
    cell = max(_SMALLEST_CELL, min(side, width / columns, max(roomy, _LEGIBLE_CELL)))
    figures.append(flow(plans(bodies, cell, notes), width, 15))
    figure = row(figures, 1.1 * side, 0.5 if figures[-1].height < 2 * figures[0].height else 0)
    return column([figure, *map(caption, remarks)], 8)


def lying(bodies: Iterable[Body], notes: Mapping[Cell, str]) -> tuple[list[Body], dict[Cell, str]]:
    return turned(bodies, _CLOCKWISE), {_CLOCKWISE(cell): note for cell, note in notes.items()}


def turned(bodies: Iterable[Body], turn: Transform) -> list[Body]:
    return [body._replace(cells=frozenset(turn(cell) for cell in body.cells)) for body in bodies]


def bodies_of(solution: Solution) -> list[Body]:
    labels = names = solution.labels()
    if any(len(name) > _LONGEST_LABEL for name in names):
        labels = [str(number) for number in range(1, len(names) + 1)]
    cells = [frozenset(placement.cells) for placement in solution]
    titles = [shortened(name, 100) for name in names]
    return list(map(Body, cells, solution_colours(solution), labels, titles))


def rest_of(
    cells: frozenset[Cell], bodies: Iterable[Body], colour: str = PLAIN, *, hollow: bool = False
) -> list[Body]:
    """Return those of the cells that no body has, as one body or none."""
    rest = cells.difference(*(body.cells for body in bodies))
    return [Body(rest, AIR if hollow else colour, hollow=hollow)] if rest else []


def key_to(pieces: Sequence[Body], width: float) -> list[Figure]:
    """Explain the labels, if numbers stand for names."""
    if all(piece.label == piece.title for piece in pieces):
        return []
    entries = [
        row([*plans([piece._replace(cells=_ONE_CUBE)], 22), caption(piece.title, 14)], 6, 0.5)
        for piece in pieces
    ]
    return [flow(entries, min(width, 640), 10)]


def notes_of(colours: Colouring, labels: Labels = ()) -> dict[Cell, str]:
    notes = dict(labels)
    colon = ":" if labels else ""
    return notes | {cell: f"{notes.get(cell, '')}{colon}{colour}" for cell, colour in colours}


def on_free_cells(notes: Mapping[Cell, str], pieces: Sequence[Body]) -> dict[Cell, str]:
    taken = {cell for body in pieces for cell in body.cells}
    return {cell: note for cell, note in notes.items() if cell not in taken}


def side_for(target: Target, side: float) -> float:
    return _LABELLED_CELL if target.labels else side


def solution_figure(solution: Solution, width: float, view: str) -> Figure:
    pieces = bodies_of(solution)
    bodies = pieces + rest_of(solution.puzzle.target.cells, pieces, hollow=True)
    notes = on_free_cells(dict(solution.puzzle.target.labels), pieces)
    figure = views(bodies, _LABELLED_CELL, notes, width=width, view=view)
    return column([figure, *key_to(pieces, width), *box_figures(solution.puzzle, width)], 16)
