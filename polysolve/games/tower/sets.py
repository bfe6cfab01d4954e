"""The two sets of Tower. The makers publish their sizes only, so the shapes are ours."""

from polysolve.geometry.polycube import Polycube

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
SETS = {
    "standard": {name: Polycube(drawing) for name, drawing in _STANDARD.items()},
    "professional": {name: Polycube(drawing) for name, drawing in (_STANDARD | _EXTRA).items()},
}
