"""The pieces to make of a puzzle, and how each lies best."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from polysolve.base.errors import InputError, quoted
from polysolve.base.limits import MAX_CELLS
from polysolve.geometry.cells import Cell, regions
from polysolve.geometry.polycube import Polycube
from polysolve.geometry.transforms import ROTATIONS, Transform
from polysolve.model.puzzle import Puzzle
from polysolve.render.palette import PALETTE, piece_colours
from polysolve.results.answers import Solution, labels_for

UP, DOWN = (0, 0, 1), (0, 0, -1)
_WAYS = UP, DOWN, (0, -1, 0), (0, 1, 0), (1, 0, 0), (-1, 0, 0)
# By direction: a rotation that turns it upward. The first is none at all.
UPRIGHTING: dict[Cell, Transform] = {
    way: next(turn for turn in ROTATIONS if turn(way) == UP) for way in _WAYS
}

Makeable = Polycube | Puzzle | Solution


class Wanted(NamedTuple):
    """One copy of a piece. Copies have the very same shape."""

    label: str
    shape: Polycube
    colour: str


def pieces_of(thing: Makeable) -> list[Wanted]:
    """List the copies to make. Of a puzzle, they are the fewest that it needs."""
    match thing:
        case Polycube():
            kinds, colours = [("shape", thing, 1)], {"shape": PALETTE[1]}
        case Puzzle():
            kinds = [(piece.name, piece.shape, piece.least) for piece in thing.pieces]
            colours = piece_colours(thing)
        case Solution():
            kinds = [(each.piece, Polycube(each.cells), 1) for each in thing]
            colours = piece_colours(thing.puzzle)
    cubes = sum(len(shape) * copies for _, shape, copies in kinds)
    if not 0 < cubes <= MAX_CELLS:
        raise InputError(f"there are {cubes:,} cubes to print; a file holds 1 to {MAX_CELLS:,}")
    names, shapes = [], []
    first_alike: dict[Polycube, Polycube] = {}
    for name, shape, copies in kinds:
        if copies and (parts := len(regions(shape.cells))) > 1:
            what = "the shape" if isinstance(thing, Polycube) else f"piece {quoted(name)}"
            raise InputError(
                f"{what} cannot be printed as one body: it has {parts} parts that share no face"
            )
        names += [name] * copies
        shapes += [first_alike.setdefault(shape.canonical(), shape.at_origin())] * copies
    return list(map(Wanted, labels_for(names), shapes, map(colours.__getitem__, names)))


def best_way_up(cells: Collection[Cell]) -> Cell:
    """Return the direction to turn upward for the least support, and then the least height."""
    return min(UPRIGHTING, key=lambda way: support_and_height(cells, way))


def support_and_height(cells: Collection[Cell], way_up: Cell) -> tuple[int, int]:
    """Count the empty cells under some cubes that stand on a plate, and their layers.

    >>> tee = [(0, 0, 1), (1, 0, 1), (2, 0, 1), (1, 0, 0)]
    >>> support_and_height(tee, UP), support_and_height(tee, DOWN)
    ((2, 2), (0, 2))
    """
    turn, columns = UPRIGHTING[way_up], defaultdict[tuple[int, int], list[int]](list)
    for x, y, z in (turn(cell) for cell in cells):
        columns[x, y].append(z)
    plate = min(map(min, columns.values()))
    heights = [max(column) - plate + 1 for column in columns.values()]
    return sum(heights) - len(cells), max(heights)
