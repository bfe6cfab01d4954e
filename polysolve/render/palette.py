"""Colours for pieces, such that no two that touch look alike.

Any two colours of the palette are at least 15 apart in CIELAB, in normal vision and in simulated
protanopia, deuteranopia and tritanopia.
"""

from collections import Counter

from polysolve.geometry.cells import neighbours
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Solution

PALETTE = (
    "#f2a122",  # amber
    "#78c9ea",  # sky
    "#12a37b",  # jade
    "#f8e768",  # lemon
    "#1c79d7",  # blue
    "#da542c",  # vermilion
    "#d284b5",  # orchid
    "#b2ead9",  # mint
    "#774a9d",  # purple
    "#ffc0a2",  # peach
    "#a12f43",  # wine
    "#9aabfe",  # periwinkle
    "#99c75c",  # leaf
    "#1b6370",  # teal
)
WALL, OPENING = "#dfe5ec", "#39424e"  # of a box
PLAIN, AIR = "#ead9bd", "#ffffff"  # a cell with no piece on it, and one that is to fill
STATUS_COLOURS = {"solvable": "#b2ead9", "unsolvable": "#a12f43", "unknown": "#f2a122"}
DARK_INK, LIGHT_INK = "#14181f", "#ffffff"


def piece_colours(puzzle: Puzzle) -> dict[str, str]:
    """Return each piece's own colour, by name. A large set goes round the palette again."""
    return {piece.name: PALETTE[i % len(PALETTE)] for i, piece in enumerate(puzzle.pieces)}


def solution_colours(solution: Solution) -> list[str]:
    """Colour each placement as it wishes if no neighbour has that colour, or else in the rarest.

    The first copy of a piece wishes for the piece's own colour.
    """
    own = piece_colours(solution.puzzle)
    wishes = [own.pop(placement.piece, None) for placement in solution]
    touching = _touching(solution)
    uses = Counter(wishes)
    chosen: dict[int, str] = {}
    for shape in sorted(range(len(solution)), key=lambda each: -len(touching[each])):
        beside = Counter(chosen.get(other) for other in touching[shape])
        ranks = [(beside[colour], colour != wishes[shape], uses[colour]) for colour in PALETTE]
        chosen[shape] = PALETTE[ranks.index(min(ranks))]
        uses[wishes[shape]] -= 1
        uses[chosen[shape]] += 1
    return [chosen[shape] for shape in range(len(solution))]


def ink_on(colour: str) -> str:
    """Return the colour in which to write on `colour`."""
    red, green, blue = _channels(colour)
    return DARK_INK if 0.299 * red + 0.587 * green + 0.114 * blue > 125 else LIGHT_INK


def shaded(colour: str, light: float) -> str:
    """Darken a colour, from not at all at 1 to black at 0.

    >>> shaded("#f08040", 0.5)
    '#784020'
    """
    return "#" + bytes(round(channel * light) for channel in _channels(colour)).hex()


def grey(darkness: float) -> str:
    """Return a grey that runs from near white at 0 to slate at 1.

    >>> grey(0), grey(1)
    ('#f6f7f9', '#475263')
    """
    ends = zip(_channels("#f6f7f9"), _channels("#475263"), strict=True)
    return "#" + bytes(round(light + darkness * (dark - light)) for light, dark in ends).hex()


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))


def _touching(solution: Solution) -> list[set[int]]:
    shapes = [placement.cells for placement in solution]
    owner = {cell: number for number, cells in enumerate(shapes) for cell in cells}
    return [
        {owner.get(beside, number) for cell in cells for beside in neighbours(cell)} - {number}
        for number, cells in enumerate(shapes)
    ]
