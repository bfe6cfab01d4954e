"""The arrays that small searches work in. A thread keeps its own, with the last set of pieces."""

import threading
from collections.abc import Iterable, Sequence
from itertools import chain
from struct import pack

import numpy as np

from polysolve.geometry.cells import Cell
from polysolve.model.parts import Piece
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings
from polysolve.small.board import MOST_CELLS, room_for_board
from polysolve.small.pieces import (
    MOST_CUBES,
    MOST_KINDS,
    TURNS,
    Numbers,
    room_for_pieces,
    turn_pieces,
)
from polysolve.small.symmetries import room_for_symmetries
from polysolve.small.tree import room_for_tree

ENGINE = "bitset"  # what results call these searches, since they are that engine's on one word
LEAST_BUDGET = 32_000  # a user who gives less wants CP-SAT to decide
STEPS_A_SECOND = 1_000_000  # a few times too few, which leaves most of a time limit to others
NO_MARKER, CELL_STAYS_EMPTY = -2, -1  # in place of the piece that the marker stands for
_MARKER = [1, 1, 1, 0, 0, 0]


class Workshop(threading.local):
    def __init__(self) -> None:
        self.pieces = room_for_pieces()
        self.board = room_for_board()
        self.tree = room_for_tree()
        self.symmetries = room_for_symmetries()
        self.kinds = self.offsets = 0
        self._loaded: object = None

    def load(self, pieces: tuple[Piece, ...], moves: str, cube: int = NO_MARKER) -> bool:
        """Make ready for a set, and say whether it is small."""
        if self._loaded != (pieces, moves, cube):
            self._loaded = None
            listed = _listed(pieces, cube)
            self.kinds = len(pieces) + (cube != NO_MARKER)
            self.offsets = 0
            if listed:
                self.offsets = turn_pieces(_as_array(listed), TURNS[moves], self.pieces)
            self._loaded = pieces, moves, cube
        return self.offsets > 0


workshop = Workshop()


def has_small_target(puzzle: Puzzle) -> bool:
    """Say whether a word can hold the target, and the only rule is to fill it."""
    target = puzzle.target
    has_rules = target.optional or target.colours or puzzle.placed or puzzle.skip
    return len(target.shape.cells) <= MOST_CELLS and puzzle.open is None and not has_rules


def steps_within(settings: Settings, most: int) -> int:
    """Return the steps that a small search may take, as it cannot look at the clock."""
    if settings["budget"] < LEAST_BUDGET:
        return 0
    if settings["time_limit"] is not None:
        most = int(min(most, settings["time_limit"] * STEPS_A_SECOND))
    return min(most, settings["budget"])


def seed_of(settings: Settings) -> int:
    return settings["seed"] % 2**63


def _as_array(numbers: Sequence[int]) -> Numbers:
    return np.frombuffer(bytearray(pack(f"{len(numbers)}q", *numbers)), np.int64)


def coordinates_of(cells: Iterable[Cell]) -> Numbers:
    return _as_array([*chain.from_iterable(cells)]).reshape(-1, 3)


def _listed(pieces: tuple[Piece, ...], cube: int) -> list[int]:
    """List the kinds as `turn_pieces` reads them, or nothing if it cannot take them."""
    listed, cubes = list[int](), 1
    for number, piece in enumerate(pieces):
        size, marked = len(piece.shape.cells), number == cube
        room = MOST_CELLS // size
        cubes += size
        is_too_much = piece.least > room or cubes > MOST_CUBES or number + 1 >= MOST_KINDS
        if is_too_much or piece.colours or piece.most == 0:
            return []
        most = room if piece.most is None else min(piece.most, room)
        listed += size, max(piece.least - marked, 0), most - marked
        listed += chain(*piece.shape.cells)
    return listed if cube == NO_MARKER else listed + _MARKER
