"""A shape and its pieces, as Race and Blocking use them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from polysolve.base.errors import InputError, located, quoted
from polysolve.geometry.cells import Cell
from polysolve.model.parts import Piece, Placement
from polysolve.model.positions import names_positions
from polysolve.model.puzzle import Puzzle

MAX_GAME_CELLS = 1_000
MAX_GAME_PIECES = 64


class Misfit(NamedTuple):
    reason: str
    cell: Cell | None = None


class Board:
    """Every placement of every piece, each with a mask in which a bit stands for a cell."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.sizes = {piece.name: len(piece.shape) for piece in puzzle.pieces}
        self._bits = {cell: 1 << number for number, cell in enumerate(puzzle.target.shape)}
        self.masks: dict[str, dict[Placement, int]] = {name: {} for name in self.sizes}
        for placement in sorted(puzzle.placements()):
            self.masks[placement.piece][placement] = self._mask(placement.cells)

    def cubes(self, pieces: Iterable[str]) -> int:
        return sum(self.sizes[piece] for piece in pieces)

    def fitting(self, pieces: Iterable[str], placed: Iterable[Placement]) -> Iterator[Placement]:
        """Yield each way to add one of `pieces` to those placed."""
        filled = self._mask(cell for placement in placed for cell in placement.cells)
        for piece in pieces:
            yield from (each for each, mask in self.masks[piece].items() if not mask & filled)

    def misfit(self, placement: Placement, placed: Iterable[Placement]) -> Misfit | None:
        """Say why a piece cannot lie there, or return None if it can."""
        piece = f"piece {quoted(placement.piece)}"
        for cell in placement.cells:
            if cell not in self._bits:
                inside = f"{piece} must lie wholly inside the shape"
                return Misfit(f"{inside}, and {list(cell)} is outside", cell)
        if placement not in self.masks[placement.piece]:
            return Misfit(f"those cells do not have the shape of {piece}")
        for other in placed:
            if shared := set(other.cells) & set(placement.cells):
                cell = min(shared)
                return Misfit(f"{piece} would overlap {quoted(other.piece)} at {list(cell)}", cell)
        return None

    def _mask(self, cells: Iterable[Cell]) -> int:
        return sum(self._bits[cell] for cell in cells)


@lru_cache(maxsize=64)
def board_of(puzzle: Puzzle) -> Board:
    with located(f"shape {quoted(puzzle.name)}"):
        if puzzle.placed or puzzle.target.optional:
            raise InputError("a game's shape has no placed pieces and no optional cells")
        if puzzle.walls:
            raise InputError("a game's shape has no walls, so it has no `openings`")
        if names_positions(puzzle):
            raise InputError("a game's shape is filled whole, so it has no `open` or `skip`")
        if puzzle.target.colours or any(piece.colours for piece in puzzle.pieces):
            raise InputError("a game's shape and pieces have no colours")
        if len(puzzle.target) > MAX_GAME_CELLS:
            raise InputError(f"a game's shape has at most {MAX_GAME_CELLS:,} cells")
        if not 1 <= sum(piece.least for piece in puzzle.pieces) <= MAX_GAME_PIECES:
            raise InputError(f"a game needs a fixed set of 1 to {MAX_GAME_PIECES} pieces")
        copies = [copy for piece in puzzle.pieces for copy in _copies(piece)]
        return Board(puzzle.replace(pieces=copies))


def _copies(piece: Piece) -> list[Piece]:
    """Give each copy of a piece its own name, since a move names the one that it moves."""
    if piece.least != piece.most:
        raise InputError(f"piece {quoted(piece.name)} needs a fixed count in a game")
    if piece.least == 1:
        return [piece]
    return [Piece(f"{piece.name}.{copy}", piece.shape) for copy in range(1, piece.least + 1)]
