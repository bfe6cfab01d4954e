"""A challenge and its answer, for the table: with large print, every layer, and no coordinates."""

from collections.abc import Mapping
from dataclasses import replace
from textwrap import wrap

from polysolve.base.words import counted
from polysolve.geometry.cells import Cell
from polysolve.model.opening import position_name
from polysolve.model.parts import Piece, Target
from polysolve.model.positions import only_position
from polysolve.render.bodies import Body, drawn_size, gap_remarks, lies_better
from polysolve.render.box import box_figures
from polysolve.render.figures import Figure, caption, column, flow, shortened
from polysolve.render.isometric import cubes_in_sight, isometric
from polysolve.render.look import BOTH, LAYERS, SOLID, TURNS
from polysolve.render.palette import AIR, DARK_INK, grey, piece_colours
from polysolve.render.plans import plans
from polysolve.render.sheets import pieces_figure
from polysolve.render.views import (
    bodies_of,
    key_to,
    lying,
    notes_of,
    on_free_cells,
    rest_of,
    turned,
)
from polysolve.results.answers import Solution
from polysolve.results.challenge import Challenge

CELL, LEAST_CELL, LARGEST_CELL = 30, 8, 68  # pixels; a letter in a cell is 10 points
LABEL_LETTER = 11.4  # pixels of a cell, for each letter of its label
SOLID_SHARE = 0.6  # of a cell's side, for the edge of a cube
MOST_TURNED = 30  # cubes of a piece for which the clearest orientation is sought


def cell_side(target: Target) -> float:
    letters = max((len(label) for _, label in target.labels), default=0)
    return min(max(CELL, LABEL_LETTER * letters), LARGEST_CELL)


def challenge_figure(challenge: Challenge, width: float, view: str) -> Figure:
    """Draw what is placed, and below it only the pieces that are still to place."""
    puzzle, target = challenge.puzzle, challenge.puzzle.target
    placed = bodies_of(Solution(puzzle, puzzle.placed))
    position = only_position(puzzle) or ()
    bodies = placed + [Body(frozenset([cell]), grey(1), "✕", "stays open") for cell in position]
    free = rest_of(target.cells - target.optional, bodies, AIR)
    free += rest_of(target.optional, bodies, hollow=True)
    notes = on_free_cells(notes_of(target.colours, target.labels), placed)
    board = _board(bodies, free, notes, cell_side(target), width, view)
    pieces = [_clearest(piece, puzzle.moves) for piece in challenge.to_place]
    is_flat = all(piece.shape.size[2] == 1 for piece in pieces)
    is_clear = all(not p.colours and cubes_in_sight(p.shape.cells) == len(p.shape) for p in pieces)
    style = SOLID if is_clear and not is_flat else BOTH
    to_place = pieces_figure(pieces, piece_colours(puzzle), 16, width, style)
    task = column([caption(line, 15, DARK_INK) for line in wrap(_task(challenge), 35)], 0)
    return column([board, *key_to(placed, width), *box_figures(puzzle, width), task, to_place], 10)


def answer_figure(challenge: Challenge, width: float, view: str) -> Figure:
    target, pieces = challenge.puzzle.target, bodies_of(challenge.solution)
    empty = rest_of(target.cells, pieces, hollow=True)
    notes = on_free_cells(dict(target.labels), pieces)
    board = _board(pieces, empty, notes, cell_side(target), width, view)
    return column([board, *key_to(pieces, width)], 10)


def _task(challenge: Challenge) -> str:
    position = only_position(challenge.puzzle) or ()
    labels = dict(challenge.puzzle.target.labels)
    is_named = all(cell in labels for cell in position)
    named = position_name(position, labels) if is_named else "each dark cell"
    task = f"Leave {shortened(named, 40)} open, and place:" if position else "Place:"
    spare = challenge.cells_to_spare
    return f"{counted(spare, 'cell')} will stay empty. {task}" if spare else task


def _board(
    solids: list[Body],
    free: list[Body],
    notes: Mapping[Cell, str],
    side: float,
    width: float,
    view: str,
) -> Figure:
    """Draw the layers in any view, since in the solid one piece may hide another."""
    bodies = solids + free
    cells = [cell for body in bodies for cell in body.cells]
    columns, rows, layers = drawn_size(cells)
    is_lower_lying = layers == 1 and columns < rows <= width / side and not notes
    if is_lower_lying or lies_better(columns, rows):
        bodies, notes = lying(bodies, notes)
        columns = rows
    side = max(min(side, width / columns), LEAST_CELL)
    figures = plans(bodies, side, notes, names_layers=True)
    if view in TURNS or (layers > 1 and view != LAYERS):
        in_mould = [body._replace(label="", hollow=body in free) for body in solids + free]
        seen = turned(in_mould, TURNS.get(view, TURNS[SOLID]))
        figures.append(isometric(seen, SOLID_SHARE * side, width, mould=True))
    return column([flow(figures, width, 12), *map(caption, gap_remarks([cells]))], 8)


def _clearest(piece: Piece, moves: str) -> Piece:
    """Turn a piece so that most of its cubes show, and it lies low."""
    if piece.colours or moves not in ("rotate", "mirror") or len(piece.shape) > MOST_TURNED:
        return piece
    shape = min(
        piece.shape.orientations(), key=lambda each: (-cubes_in_sight(each.cells), each.size[::-1])
    )
    return replace(piece, shape=shape)
