"""The two sets of Tower. The makers publish their sizes only, so the shapes are ours."""

from typing import NamedTuple

from polysolve.geometry.polycube import Polycube


class PieceSet(NamedTuple):
    pieces: dict[str, Polycube]
    players: tuple[int, ...]


_STANDARD = {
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
}
_EXTRA = {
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
}


def _shapes(drawings: dict[str, str]) -> dict[str, Polycube]:
    return {name: Polycube(drawing) for name, drawing in drawings.items()}


SETS = {
    "standard": PieceSet(_shapes(_STANDARD), players=(1, 2, 3, 4)),
    "professional": PieceSet(_shapes(_STANDARD | _EXTRA), players=(1, 2, 3, 4, 6, 8)),
}
