"""Plans: each layer seen from above, as in a drawing, with x to the right and y up the page."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from polysolve.geometry.cells import Cell, bounds, regions
from polysolve.render.bodies import Body, central, closed_up
from polysolve.render.figures import FRAME_INK, Figure, as_text, caption, column, label, number
from polysolve.render.palette import DARK_INK, ink_on, shaded

Square = tuple[int, int]  # its top left corner, in cells from the top left of the plan

_HOLLOW_EDGE = "#9aa4b2"
_SHADOW = "#f1f3f6"  # under the cells that only other layers have
_MOST_SHADOWS = 20_000
# The offset to each neighbour, and the side shared with it: where it starts, and how it runs.
_SIDES = (
    ((0, -1), (0, 0), "h1"),
    ((0, 1), (0, 1), "h1"),
    ((-1, 0), (0, 0), "v1"),
    ((1, 0), (1, 0), "v1"),
)


def plans(
    bodies: Sequence[Body], side: float, notes: Mapping[Cell, str] = {}, names_layers: bool = False
) -> list[Figure]:
    """Draw the layers from the bottom up, with `notes` written in their cells.

    Each is called by its z, or for a reader who has no use for coordinates, by a name.
    """
    drawn = closed_up([cell for body in bodies for cell in body.cells])
    right, top, _ = bounds(drawn.values())[1]
    squares = {cell: (x, top - y) for cell, (x, y, _) in drawn.items()}
    layers = _sliced(bodies)
    footprint = set(squares.values())
    edge = f' stroke="{FRAME_INK}" stroke-width="{0.6 / side:.3f}"' if len(layers) > 1 else ""
    shadow = f'<path d="{_squares(footprint)}" fill="{_SHADOW}"{edge}/>'
    if len(footprint) * len(layers) > _MOST_SHADOWS:
        shadow = ""
    figures = []
    for nth, (z, slices) in enumerate(sorted(layers.items()), 1):
        shapes = "".join(_shape(each, {squares[c] for c in each.cells}, side) for each in slices)
        words = "".join(_words(each, squares, notes, side) for each in slices)
        markup = f'<g transform="scale({number(side)})">{shadow}{shapes}</g>{words}'
        figure = Figure((right + 1) * side, (top + 1) * side, markup)
        name = {1: "bottom", len(layers): "top"}.get(nth, f"layer {nth}")
        title = caption(name, 14) if names_layers else caption(f"z = {z}", 11)
        figures.append(column([figure, title], 5) if len(layers) > 1 else figure)
    return figures


def _sliced(bodies: Iterable[Body]) -> dict[int, list[Body]]:
    """Cut the bodies into layers, with the hollow ones first, under the others' outlines."""
    layers = defaultdict(list)
    for body in sorted(bodies, key=lambda each: not each.hollow):
        slices = defaultdict(list)
        for cell in body.cells:
            slices[cell[2]].append(cell)
        for z, cells in slices.items():
            layers[z].append(body._replace(cells=frozenset(cells)))
    return layers


def _shape(body: Body, squares: set[Square], side: float) -> str:
    line = min(1.8 / side, 0.09)
    title = f"<title>{as_text(body.title)}</title>" if body.title else ""
    grid = f'stroke="{shaded(body.colour, 0.86)}" stroke-width="{0.5 * line:.3f}"'
    edge = f'stroke="{DARK_INK}" stroke-width="{line:.3f}"'
    if body.hollow:
        edge = f'stroke="{_HOLLOW_EDGE}" stroke-width="{0.6 * line:.3f}" stroke-dasharray=".1 .15"'
    outline = "".join(
        f"M{x + x0} {y + y0}{run}"
        for x, y in sorted(squares)
        for (dx, dy), (x0, y0), run in _SIDES
        if (x + dx, y + dy) not in squares
    )
    return (
        f'<path d="{_squares(squares)}" fill="{body.colour}" {grid}>{title}</path>'
        f'<path d="{outline}" fill="none" {edge}/>\n'
    )


def _squares(squares: Iterable[Square]) -> str:
    return "".join(f"M{x} {y}h1v1h-1z" for x, y in sorted(squares))


def _words(
    body: Body, squares: Mapping[Cell, Square], notes: Mapping[Cell, str], side: float
) -> str:
    def write(text: str, cell: Cell, room: float) -> str:
        x, y = squares[cell]
        return label(text, (x + 0.5) * side, (y + 0.5) * side, room, ink_on(body.colour))

    noted = [write(notes[cell], cell, 0.8 * side) for cell in sorted(body.cells) if cell in notes]
    parts = sorted(regions(body.cells.difference(notes)), key=min) if body.label else ()
    return "".join([*noted, *(write(body.label, central(part), side) for part in parts)])
