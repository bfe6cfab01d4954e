"""The box of a puzzle, as cells and walls: which one it gets, and which way up that is made."""

from typing import NamedTuple

from polysolve.geometry.cells import Cell, bounds, plus
from polysolve.geometry.transforms import Transform
from polysolve.making.pieces import DOWN, UP, UPRIGHTING
from polysolve.model.box import SIDES, Face, walled_faces
from polysolve.model.parts import Labels
from polysolve.model.puzzle import Puzzle, is_flat

LINTEL = 0.2  # of the harm that a wall does by hanging in the air, if it is upright


class Tray(NamedTuple):
    """A box as it is made, with its bottom down."""

    cells: frozenset[Cell]
    walls: frozenset[Face]
    doors: frozenset[Face]  # the outer faces that are open
    labels: Labels

    @property
    def lid(self) -> frozenset[Face]:
        """The walls over the top layer, which are made apart."""
        top = bounds(self.cells)[1][2]
        return frozenset((cell, way) for cell, way in self.walls if way == UP and cell[2] == top)

    @property
    def layers(self) -> int:
        (_, _, bottom), (_, _, top) = bounds(self.cells)
        return top - bottom + 1

    def turned(self, turn: Transform) -> "Tray":
        def faces(given: frozenset[Face]) -> frozenset[Face]:
            return frozenset((turn(cell), turn(way)) for cell, way in given)

        labels = tuple((turn(cell), label) for cell, label in self.labels)
        cells = frozenset(turn(cell) for cell in self.cells)
        return Tray(cells, faces(self.walls), faces(self.doors), labels)


def wants_a_box(puzzle: Puzzle) -> bool:
    return bool(puzzle.walls) or is_flat(puzzle)


def tray_of(puzzle: Puzzle, is_cut: bool = False) -> Tray:
    """Return a puzzle's own box, or else one that is open above and takes its whole target.

    One that `is_cut` from sheets lies as low as it can, even if its walls then hang in the air.
    """
    cells = puzzle.target.cells
    if puzzle.walls:
        walls = frozenset(walled_faces(puzzle.walls, cells))
        tray = Tray(cells, walls, _outer_faces(cells) - walls, puzzle.target.labels)
        ways_up = (tray.turned(turn) for turn in UPRIGHTING.values())
        return min(ways_up, key=lambda each: (is_cut * each.layers, _awkwardness(each)))
    size = puzzle.target.shape.size
    turn = UPRIGHTING[next((way for way in UPRIGHTING if _is_thin(size, way)), UP)]
    bare = Tray(cells, frozenset(), frozenset(), puzzle.target.labels).turned(turn)
    (_, _, bottom), (_, _, top) = bounds(bare.cells)
    prism = frozenset((x, y, z) for x, y, _ in bare.cells for z in range(bottom, top + 1))
    outer = _outer_faces(prism)
    doors = frozenset(face for face in outer if face[1] == UP)
    return Tray(prism, outer - doors, doors, bare.labels)


def _is_thin(size: Cell, way: Cell) -> bool:
    return any(along and side == 1 for side, along in zip(size, way, strict=True))


def _outer_faces(cells: frozenset[Cell]) -> frozenset[Face]:
    faces = ((cell, way) for cell in cells for way in SIDES.values())
    return frozenset((cell, way) for cell, way in faces if plus(cell, way) not in cells)


def _awkwardness(tray: Tray) -> tuple[float, int]:
    """Rank a way up by the walls that would hang in the air, and then by the size of the lid."""
    bottom, lid = bounds(tray.cells)[0][2], tray.lid
    hanging = 0.0
    for cell, way in tray.walls - lid:
        if way[2]:
            hanging += way == UP or cell[2] > bottom
        elif {(plus(cell, DOWN), way), (cell, DOWN)}.isdisjoint(tray.walls):
            hanging += LINTEL
    return round(hanging, 3), len(lid)
