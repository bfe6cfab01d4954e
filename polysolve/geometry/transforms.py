"""The 48 symmetries of a cube, and the rotations and reflections that a piece may be allowed."""

from itertools import permutations, product
from typing import NamedTuple

from polysolve.base.errors import unknown
from polysolve.geometry.cells import Cell


class Transform(NamedTuple):
    """A rotation or reflection about the origin: coordinate i becomes signs[i] * cell[axes[i]].

    >>> quarter_turn = Transform(axes=(1, 0, 2), signs=(-1, 1, 1))
    >>> quarter_turn((1, 0, 0)), quarter_turn.is_rotation
    ((0, 1, 0), True)
    """

    axes: tuple[int, ...]
    signs: tuple[int, ...]

    def __call__(self, cell: Cell) -> Cell:
        (i, j, k), (a, b, c) = self
        return a * cell[i], b * cell[j], c * cell[k]

    @property
    def is_rotation(self) -> bool:
        (i, j, _), (a, b, c) = self
        keeps_cyclic_order = (j - i) % 3 == 1
        return keeps_cyclic_order == (a * b * c == 1)


_ALL = [
    Transform(axes, signs)
    for axes in permutations(range(3))
    for signs in product((1, -1), repeat=3)
]
ROTATIONS = tuple(transform for transform in _ALL if transform.is_rotation)
REFLECTIONS = tuple(transform for transform in _ALL if not transform.is_rotation)
SYMMETRIES = ROTATIONS + REFLECTIONS  # the identity comes first

MOVES = {
    "rotate": ROTATIONS,
    "mirror": SYMMETRIES,
    "one-sided": tuple(turn for turn in ROTATIONS if turn((0, 0, 1)) == (0, 0, 1)),
    "fixed": ROTATIONS[:1],
}


def moves_name(moves: object) -> str:
    """Return the key of MOVES that a user means."""
    name = str(moves).strip().casefold().replace("_", "-")
    if name not in MOVES:
        raise unknown("moves", moves, MOVES)
    return name


def transforms_of(moves: str) -> tuple[Transform, ...]:
    return MOVES[moves_name(moves)]
