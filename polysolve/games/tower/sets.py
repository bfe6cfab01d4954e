"""The sets of Tower. docs/games.md says what the makers publish of them, and what is ours."""

from collections.abc import Mapping
from typing import Any

from polysolve.base.errors import InputError, located, quoted
from polysolve.games.tower.chimney import poses
from polysolve.geometry.cells import is_connected
from polysolve.geometry.polycube import Polycube
from polysolve.model.parts import Piece

MOST_PIECES, MOST_CUBES = 32, 12  # in a set, and in one piece

Stock = tuple[tuple[str, Polycube], ...]  # each piece's name and shape

SETS = {
    "standard": {
        "A": "##",
        "B": "####",
        "C": "###",
        "D": "##/#.",
        "E": "##/##",
        "F": "###/#..",
        "G": "###/.#.",
        "H": ".##/##.",
        "I": "##/#. // #./..",
        "J": "#.#/###",
        "K": "##/#. // .#/..",
        "L": "##/#. // ../#.",
    },
    "professional": {
        "A": "##",
        "B": "##",
        "C": "###",
        "D": "##/#.",
        "E": "##/#.",
        "F": "###/#..",
        "G": "###/.#.",
        "H": ".##/##.",
        "I": "##/#. // #./..",
        "J": "#.#/###",
        "K": "###/##.",
        "L": "###/#.. // #../#..",
        "M": "##",
        "N": "###",
        "O": "##/#.",
        "P": "##/##",
        "Q": "##/#. // .#/..",
        "R": "##/#. // ../#.",
        "S": "#../#../###",
        "T": "##./.#./.##",
        "U": "###/###",
        "V": "#../##./###",
        "W": "##/#. // ##/#.",
        "X": "###/#.# // #../...",
    },
}


def read_stock(given: Any) -> Stock:
    if not isinstance(given, Mapping) or not 1 <= len(given) <= MOST_PIECES:
        raise InputError(f"expected a table of 1 to {MOST_PIECES} shapes, not {quoted(given)}")
    return tuple((name, _shape_for_ring(Piece(name, shape))) for name, shape in given.items())


def _shape_for_ring(piece: Piece) -> Polycube:
    with located(f"piece {quoted(piece.name)}"):
        if len(piece.shape) > MOST_CUBES or not is_connected(piece.shape):
            raise InputError(f"a piece is at most {MOST_CUBES} cubes that hang together")
        if not poses(piece.shape):
            raise InputError("it does not fit over the ring, however it is turned")
    return piece.shape
