"""The different ways that the pieces of a set can be turned."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import starts_of
from polysolve.base.deadline import check_time
from polysolve.base.memory import check_memory
from polysolve.cover.problem import UNBOUNDED
from polysolve.geometry.transforms import MOVES, SYMMETRIES
from polysolve.model.parts import Piece
from polysolve.native.bits import strides
from polysolve.native.signatures import RowsOf

COLOUR_BITS = 6
STRIDES = strides(19)  # `cell @ STRIDES` is its *key*; a word has room for a key and a colour

# `cells @ TURNED[t]` gives the keys of the cells after symmetry t.
TURNED = np.array([[t((1, 0, 0)), t((0, 1, 0)), t((0, 0, 1))] for t in SYMMETRIES]) @ STRIDES
_NUMBER = {t((1, 2, 3)): number for number, t in enumerate(SYMMETRIES)}
# _AFTER[g, t] is the symmetry that t and then g amount to, known by what it makes of (1, 2, 3).
_PRODUCTS = TURNED @ np.array(list(_NUMBER)).T
_AFTER = _PRODUCTS[0].argsort()[np.sort(_PRODUCTS[0]).searchsorted(_PRODUCTS)]

CUBE_BYTES = 400  # at least, while all turns of a piece are made


class Orientations(NamedTuple):
    """Orientation o has the cubes starts[o] : starts[o + 1], sorted."""

    starts: NDArray[np.int64]
    offsets: NDArray[np.int64]  # a cube's key less the first cube's, and below that its colour
    offset: NDArray[np.int64]  # by cube: its number among the offsets, the commonest first
    piece: NDArray[np.int64]  # by orientation
    # By symmetry, and orientation and then blank and marker: what it becomes, or -1 if no piece's.
    image: RowsOf[NDArray[np.int64]]
    keeps: NDArray[np.bool_]  # by symmetry: every orientation becomes one of its own piece

    def cubes(self, numbers: slice | NDArray[np.intp]) -> tuple[NDArray[np.int64], ...]:
        """Return the offsets and the colours of some cubes."""
        return divmod(self.offsets[self.offset[numbers]], 1 << COLOUR_BITS)


@dataclass(frozen=True, eq=False)
class PieceTables:
    """What is known of a set of pieces before there is a target. Its arrays are by piece."""

    orientations: Orientations
    first: NDArray[np.int64]  # its first orientation; one more entry ends the last piece's
    unmoved: NDArray[np.int64]  # its own number
    sizes: NDArray[np.int64]
    least: NDArray[np.int64]
    most: NDArray[np.int64]
    is_coloured: bool
    pieces: tuple[Piece, ...]

    @cached_property
    def ease(self) -> NDArray[np.int64]:
        """How easy each piece is to fit: minus its surface, which grows with size and sprawl."""
        return np.array([-_surface(piece) for piece in self.pieces])


@lru_cache(maxsize=16)
def tables_of(pieces: tuple[Piece, ...], moves: str) -> PieceTables:
    check_memory(CUBE_BYTES * sum(len(piece.shape) for piece in pieces), "its pieces' turns")
    orientations = _orientations(pieces, moves)
    return PieceTables(
        orientations,
        first=orientations.piece.searchsorted(np.arange(len(pieces) + 1)),
        unmoved=np.arange(len(pieces)),
        sizes=np.array([len(piece.shape) for piece in pieces]),
        least=np.array([piece.least for piece in pieces]),
        most=np.array([UNBOUNDED if piece.most is None else piece.most for piece in pieces]),
        is_coloured=any(piece.colours for piece in pieces),
        pieces=pieces,
    )


def has_unused_lookalike(pieces: tuple[Piece, ...]) -> bool:
    """Say whether a piece with a count of 0 is a turned or mirrored copy of one that has more."""
    unused = {min(_forms(piece)) for piece in pieces if piece.most == 0}
    return bool(unused) and any(min(_forms(p)) in unused for p in pieces if p.most != 0)


def _orientations(pieces: tuple[Piece, ...], moves: str) -> Orientations:
    allowed = [_NUMBER[move((1, 2, 3))] for move in MOVES[moves]]
    forms = [_forms(piece) for piece in pieces]
    ranks = _ranks(pieces, [min(form[t] for t in allowed) for form in forms])
    found: dict[tuple[bytes, int], tuple[int, int]] = {}
    for number, (form, rank) in enumerate(zip(forms, ranks, strict=True)):
        for t in allowed:
            found.setdefault((form[t], rank), (number, t))
    numbers = {key: orientation for orientation, key in enumerate(found)}
    turned = np.array(
        [[numbers.get((each, ranks[p]), -1) for each in form] for p, form in enumerate(forms)]
    )
    piece, turn = np.array(list(found.values())).T.copy()
    cubes = np.frombuffer(b"".join(form for form, _ in found), np.int64)
    offsets, offset, uses = np.unique(cubes, return_inverse=True, return_counts=True)
    common_first = np.argsort(-uses, kind="stable")
    image = turned[piece, _AFTER[:, turn]]
    return Orientations(
        starts=starts_of([len(form) // cubes.itemsize for form, _ in found]),
        offsets=offsets[common_first],
        offset=common_first.argsort()[offset],
        piece=piece,
        image=np.hstack((image, np.tile([len(piece), len(piece) + 1], (len(image), 1)))),
        keeps=((image >= 0) & (piece[image] == piece)).all(axis=1),
    )


def _forms(piece: Piece) -> list[bytes]:
    """Return, for each symmetry, the turned piece's offsets and colours."""
    check_time()
    cells, colours = list(piece.shape.cells), dict(piece.colours)
    keys = TURNED @ np.array(cells).T
    cubes = (keys - keys.min(axis=1, keepdims=True)) << COLOUR_BITS
    if colours:
        cubes |= np.array([colours.get(cell, 0) for cell in cells])
    cubes.sort(axis=1)
    whole, size = cubes.tobytes(), cubes[0].nbytes
    return [whole[start : start + size] for start in range(0, len(whole), size)]


def _surface(piece: Piece) -> int:
    check_time()
    cells = piece.shape.cells
    joints = sum(
        ((x + 1, y, z) in cells) + ((x, y + 1, z) in cells) + ((x, y, z + 1) in cells)
        for x, y, z in cells
    )
    return 6 * len(cells) - 2 * joints


def _ranks(pieces: tuple[Piece, ...], kinds: list[bytes]) -> list[int]:
    """Rank congruent pieces by their counts. A piece's image is the *twin* of its own rank.

    Pieces with a count of 0 are in no solution, so they rank apart, below 0.
    """
    bounds = [(piece.least, piece.most or UNBOUNDED) for piece in pieces]
    ranks = [0] * len(pieces)
    seen = Counter[tuple[bytes, bool]]()
    for number in sorted(range(len(pieces)), key=bounds.__getitem__):
        unused = pieces[number].most == 0
        kind = kinds[number], unused
        ranks[number] = -1 - seen[kind] if unused else seen[kind]
        seen[kind] += 1
    return ranks
