"""A bare text file: the drawing of a target, or that of a set of pieces."""

import logging
import re

from polysolve.base.errors import InputError, quoted
from polysolve.base.parsing import parse_json
from polysolve.base.words import counted
from polysolve.formats.contents import Contents, PieceSet
from polysolve.geometry.cells import check_box
from polysolve.geometry.drawing.boards import FREE_MARKS, read_board, size_of
from polysolve.geometry.drawing.letters import is_letter_grid, read_letters
from polysolve.geometry.drawing.marks import box_name, is_name
from polysolve.geometry.polycube import Polycube
from polysolve.model import catalogue
from polysolve.model.parts import Target
from polysolve.model.placed import mark_test
from polysolve.model.positions import names_positions
from polysolve.model.puzzle import Puzzle
from polysolve.model.reading import drawn_pieces, read_pieces
from polysolve.model.single import cells_to_fill
from polysolve.model.volume import can_have_volume
from polysolve.results.answers import Solution

_notes = logging.getLogger("polysolve")


def read(contents: Contents) -> Puzzle:
    """Read a target, a half-finished board, or pieces together with the shape that they make."""
    text, name = contents.text, contents.name
    if box_name(text) or is_name(text):
        return Puzzle(catalogue.DEFAULT_SET, text, name=name)
    if re.match(r"\s*\[\s*\[", text):
        return Puzzle(catalogue.DEFAULT_SET, parse_json(text), name=name)
    has_names = any(map(str.isalnum, set(text)))
    if contents.pieces and has_names and (board := _half_finished(text, name, contents.pieces)):
        _notes.info("note: %r is a board with %s on it", name, counted(len(board.placed), "piece"))
        return board
    if not is_letter_grid(text):
        return Puzzle(catalogue.DEFAULT_SET, Target(text), name=name)
    if not any(map(str.isalpha, set(text))):
        line = re.split("[1-9]", text)[0].count("\n") + 1
        raise InputError(
            f"line {line}: digits may be heights of stacks, names of pieces or coordinates; draw "
            "a target with # and . layer by layer, draw pieces with letters, or list cells as "
            "[[0, 0, 0], [1, 0, 0]]"
        )
    grid = read_letters(text)
    _notes.info("note: read %r as %d pieces and the shape that they make", name, len(grid))
    shapes = {letter: Polycube(cells).at_origin() for letter, cells in grid.items()}
    return Puzzle(shapes, [cell for cells in grid.values() for cell in cells], name=name)


def _half_finished(text: str, name: str, given: PieceSet) -> Puzzle | None:
    """Return the board that a drawing shows, if its letters name too few of some pieces.

    The board is that of their own puzzle, or else the box that the drawing fills.
    """
    if given.puzzle and _has_room(text, given.puzzle):
        return given.puzzle.replace(name=name, placed=text)
    try:
        box = "x".join(map(str, size_of(text, mark_test(given.pieces))))
        boxed = Puzzle(given.pieces, box, moves=given.moves)
    except InputError:
        return None
    return boxed.replace(name=name, placed=text) if _has_room(text, boxed) else None


def _has_room(text: str, puzzle: Puzzle) -> bool:
    """Say whether a drawing has some of a puzzle's pieces on it, and cells for the others."""
    is_mark = mark_test(puzzle.pieces, dict(puzzle.target.labels).values())
    try:
        marks = [mark for _, _, mark in read_board(text, puzzle.target.cells, is_mark)]
    except InputError:
        return False
    names_a_piece = mark_test(puzzle.pieces)
    cubes = sum(mark not in FREE_MARKS and names_a_piece(mark) for mark in marks)
    if not (cubes and all(map(is_mark, marks))):
        return False
    return can_have_volume(puzzle, cells_to_fill(puzzle)) and not can_have_volume(puzzle, cubes)


def pieces(contents: Contents) -> PieceSet:
    return PieceSet(read_pieces(drawn_pieces(contents.text)))


def write(thing: Puzzle | Solution) -> str:
    return _solution_text(thing) if isinstance(thing, Solution) else _target_text(thing)


def _target_text(puzzle: Puzzle) -> str:
    """Draw a puzzle that is nothing but its target."""
    bare = Puzzle(catalogue.DEFAULT_SET, puzzle.target.shape)
    extras = {
        "pieces other than the 60-cube set": puzzle.pieces != bare.pieces,
        f"moves = {puzzle.moves!r}": puzzle.moves != bare.moves,
        "colours": puzzle.target.colours or puzzle.colour_pairs != bare.colour_pairs,
        "placed pieces": puzzle.placed,
        "labels": puzzle.target.labels,
        "a promise's positions": names_positions(puzzle) or puzzle.moving,
        "a box's openings": puzzle.walls,
        "max_empty": puzzle.max_empty is not None,
    }
    if lost := [what for what, present in extras.items() if present]:
        raise InputError(f"a drawing holds only a target, not {' or '.join(lost)}; write .toml")
    check_box(puzzle.target.shape.size)
    return f"{puzzle.target}\n"


def _solution_text(solution: Solution) -> str:
    """Draw a solution as a grid of letters."""
    for label in [*solution.labels(), *dict(solution.puzzle.target.labels).values()]:
        if not label.isprintable():
            raise InputError(f"a drawing cannot hold the name {quoted(label)}; write .toml")
    check_box(solution.puzzle.target.shape.size)
    return f"{solution}\n"
