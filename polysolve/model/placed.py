"""Read the pieces that are placed in advance: a list of placements, or a board as one types it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import permutations
from math import prod
from typing import TYPE_CHECKING, Any

from polysolve.base.errors import InputError, WrongAnswer, located, quoted, unknown
from polysolve.base.values import is_list
from polysolve.base.words import counted
from polysolve.checkers.solutions import Checker
from polysolve.geometry.cells import Cell, neighbours
from polysolve.geometry.drawing.boards import FREE_MARKS, read_board, size_of
from polysolve.model.parts import Piece, Placement
from polysolve.model.positions import names_positions
from polysolve.model.reading import meant_piece, read_placement

if TYPE_CHECKING:
    from polysolve.model.puzzle import Puzzle


def read_placed(given: Any, puzzle: "Puzzle") -> tuple[Placement, ...]:
    checker = Checker(puzzle)
    if isinstance(given, str):
        placements = _drawn(given, puzzle, checker)
    elif is_list(given):
        names = [piece.name for piece in puzzle.pieces]
        listed = map(read_placement, given)
        placements = [each._replace(piece=meant_piece(each.piece, names)) for each in listed]
    else:
        raise InputError(
            f"expected a drawing, or a list of pieces with their cells, not {quoted(given)}"
        )
    try:
        placements = [checker.with_colours(placement) for placement in placements]
        checker.check_partial(placements)
    except WrongAnswer as fault:
        raise InputError(str(fault)) from None
    return tuple(placements)


def box_as_drawn(puzzle: "Puzzle", drawing: str) -> str | None:
    """Return a bare box turned to lie as a board is drawn, if that leaves the puzzle the same."""
    target, size = puzzle.target, puzzle.target.shape.size
    is_marked = target.optional or target.colours or target.labels or puzzle.placed or puzzle.walls
    if is_marked or names_positions(puzzle) or len(target) < prod(size):
        return None
    drawn = size_of(drawing, mark_test(puzzle.pieces))
    if puzzle.moves == "fixed":
        return None
    for turned in permutations(size):
        may_turn = puzzle.moves != "one-sided" or turned[2] == size[2]
        if may_turn and turned[:2] == drawn[:2] and turned != size:
            return "x".join(map(str, turned))
    return None


def mark_test(pieces: Sequence[Piece], labels: Iterable[str] = ()) -> Callable[[str], bool]:
    """Return a test of whether a word may stand on a board."""
    others = FREE_MARKS | {label.casefold() for label in labels}
    return lambda mark: mark.casefold() in others or _piece_marked(mark, pieces) is not None


def _piece_marked(mark: str, pieces: Sequence[Piece]) -> Piece | None:
    """Return the piece that a mark names, in any case. A copy may have its number after it."""
    for piece in pieces:
        if piece.name == mark:
            return piece
    alike = [piece for piece in pieces if piece.name.casefold() == mark.casefold()]
    if not alike:
        alike = [piece for piece in pieces if _names_a_copy(mark, piece)]
    return alike[0] if len(alike) == 1 else None


def _names_a_copy(mark: str, piece: Piece) -> bool:
    joint = r"\.+" if piece.name[-1].isdigit() else r"\.*"
    pattern = rf"(?i){re.escape(piece.name)}{joint}\d+"
    return piece.most != 1 and re.fullmatch(pattern, mark) is not None


def _drawn(drawing: str, puzzle: "Puzzle", checker: Checker) -> list[Placement]:
    target = puzzle.target
    labels = {cell: label.casefold() for cell, label in target.labels}
    marked = list(read_board(drawing, target.cells, mark_test(puzzle.pieces, labels.values())))
    marks = {cell: mark for _, cell, mark in marked}
    cells_marked = defaultdict[str, list[Cell]](list)
    places: dict[str, str] = {}
    for row, cell, mark in marked:
        # A piece may have the name of a label. Its cubes then say it side by side.
        is_alone = all(marks.get(beside) != mark for beside in neighbours(cell))
        is_label = labels.get(cell) == mark.casefold() and is_alone
        if is_label or (mark in FREE_MARKS and not _piece_marked(mark, puzzle.pieces)):
            continue
        if cell not in target.cells:
            raise InputError(f"{row.place}: {quoted(mark)} stands where the target has no cell")
        cells_marked[mark].append(cell)
        places.setdefault(mark, row.place)
    placements = []
    for mark, cells in cells_marked.items():
        with located(places[mark]):
            piece = _piece_marked(mark, puzzle.pieces)
            if piece is None:
                raise unknown("piece", mark, [each.name for each in puzzle.pieces])
            placements += _copies(piece, mark, cells, checker)
    return placements


def _copies(piece: Piece, mark: str, cells: list[Cell], checker: Checker) -> list[Placement]:
    """Part the cells of one mark into copies of a piece, by taking each copy that is certain."""
    size = len(piece.shape)
    if len(cells) % size:
        raise InputError(
            f"{quoted(mark)} is on {counted(len(cells), 'cell')}, "
            f"and that piece has {counted(size, 'cube')}"
        )
    left = set(cells)
    ways = defaultdict[Cell, set[tuple[Cell, ...]]](set)
    for way in checker.ways_to_place(piece, through=cells):
        if left.issuperset(way.cells):
            for cell in way.cells:
                ways[cell].add(way.cells)
    copies = []
    waiting = sorted(cells, reverse=True)
    while waiting:
        cell = waiting.pop()
        if cell not in left:
            continue
        fitting = [way for way in ways[cell] if left.issuperset(way)]
        if not fitting:
            raise InputError(f"the cells marked {quoted(mark)} do not have that piece's shape")
        if len(fitting) == 1:
            [copy] = fitting
            copies.append(Placement(piece.name, copy))
            left.difference_update(copy)
            waiting += sorted({near for cube in copy for way in ways[cube] for near in way})
    if left:
        raise InputError(
            f"it is not certain where one copy of {quoted(piece.name)} ends and the next begins; "
            "number the copies, as a printed solution does, and put spaces between the cells"
        )
    return copies
