"""Sheets: pieces side by side, all at one scale and in one style, and the target that they fill."""

from collections.abc import Mapping, Sequence
from math import inf

from polysolve.base.words import counted
from polysolve.model.parts import Piece, Target
from polysolve.model.puzzle import Puzzle
from polysolve.render.bodies import Body, drawn_size, gap_remarks
from polysolve.render.box import box_figures
from polysolve.render.figures import (
    PADDING,
    Figure,
    caption,
    column,
    flow,
    framed,
    heading,
    row,
    shortened,
)
from polysolve.render.isometric import isometric
from polysolve.render.look import BOTH, LAYERS, SOLID, TURNS, Look
from polysolve.render.palette import DARK_INK, piece_colours
from polysolve.render.plans import plans
from polysolve.render.views import (
    WIDTH,
    bodies_of,
    key_to,
    notes_of,
    rest_of,
    side_for,
    turned,
    views,
)
from polysolve.render.words import copies_of, title_of
from polysolve.results.answers import Solution


def sheet(puzzle: Puzzle, look: Look) -> Figure:
    """Draw the pieces of a puzzle, then its target."""
    target = puzzle.target
    detail = f"{counted(len(puzzle.pieces), 'kind')} of piece, moves: {puzzle.moves}"
    figures = [
        heading(look.titled(title_of(puzzle)), detail),
        pieces_figure(puzzle.pieces, piece_colours(puzzle), 22, WIDTH, look.view),
        target_figure(target, bodies_of(Solution(puzzle, puzzle.placed)), look.view),
        *box_figures(puzzle, WIDTH),
    ]
    if target.colours or any(piece.colours for piece in puzzle.pieces):
        meaning = "after a colon is a colour" if target.labels else "in a cell is its colour"
        figures.append(caption(f"A number {meaning}."))
    return column(figures, 24)


def target_figure(target: Target, placed: list[Body], view: str) -> Figure:
    bodies = placed + rest_of(target.cells - target.optional, placed)
    bodies += rest_of(target.optional, placed, hollow=True)
    about = f"Target: {counted(len(target), 'cell')}"
    if target.optional:
        about += f", of which {len(target.optional):,} (dashed) may stay empty"
    figure = views(bodies, side_for(target, 24), notes_of(target.colours, target.labels), view=view)
    return column([caption(about, 13), figure, *key_to(placed, WIDTH)], 10)


def pieces_figure(
    pieces: Sequence[Piece], colours: Mapping[str, str], side: float, width: float, view: str
) -> Figure:
    """Draw pieces at one scale. If any has several layers, all are drawn as solids too."""
    sizes = [drawn_size(piece.shape.cells) for piece in pieces]
    longest = max(map(max, sizes))
    side = min(side if longest <= 8 else 0.6 * side, 0.4 * width / longest)
    if view == BOTH and all(layers == 1 for *_, layers in sizes):
        view = LAYERS
    figures = [_piece(piece, colours[piece.name], side, width, view) for piece in pieces]
    remarks = gap_remarks(piece.shape.cells for piece in pieces)
    return column([flow(figures, width, 1.1 * side, align=1), *map(caption, remarks)], 8)


def _piece(piece: Piece, colour: str, side: float, width: float, view: str) -> Figure:
    bodies = [Body(piece.shape.cells, colour, title=shortened(piece.name, 100))]
    figures = []
    if view != LAYERS:
        figures.append(isometric(turned(bodies, TURNS.get(view, TURNS[SOLID])), side, inf))
        width -= figures[0].width + side
    if view not in TURNS:
        cell = side if view == LAYERS else 0.7 * side
        layers = plans(bodies, cell, notes_of(piece.colours), names_layers=True)
        figures.append(flow(layers, width - 2 * PADDING, 8))
    name = caption(shortened(piece.name, 32) + copies_of(piece), 14, DARK_INK, bold=True)
    figure = column([row(figures, 0.5 * side, 0.5), name], 5)
    has_layers = view not in TURNS and piece.shape.size[2] > 1
    return framed(figure) if has_layers else figure
