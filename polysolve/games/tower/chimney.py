"""The tower as geometry: eight columns round a hollow centre, and where a piece comes to rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

from polysolve.geometry.cells import Cell
from polysolve.geometry.polycube import Polycube
from polysolve.model.parts import Placement

Square = tuple[int, int]
RING: tuple[Square, ...] = ((0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1))
COLUMN = {square: column for column, square in enumerate(RING)}
BOARD = -1  # in place of a piece's number
COVER_RULES = ("footprint", "top")


class Pose(NamedTuple):
    """A piece turned and held over the ring, with its lowest cube at height 0."""

    cells: tuple[Cell, ...]
    underside: tuple[tuple[int, int], ...]  # each of its columns, and its lowest cube there

    def at(self, piece: str, height: int) -> Placement:
        return Placement(piece, tuple((x, y, z + height) for x, y, z in self.cells))


def lowered(cells: tuple[Cell, ...]) -> tuple[tuple[Cell, ...], int]:
    """Return the cells of a placement's pose, and the height at which it is held."""
    height = min((z for _, _, z in cells), default=0)
    return tuple((x, y, z - height) for x, y, z in cells), height


@cache
def poses(shape: Polycube) -> dict[tuple[Cell, ...], Pose]:
    """Return every way to hold a shape with no cube over the centre or outside the ring."""
    found = {}
    for turned, dx, dy in product(shape.orientations(), range(3), range(3)):
        cells = tuple((x + dx, y + dy, z) for x, y, z in turned)
        if all(cell[:2] in COLUMN for cell in cells):
            underside = {COLUMN[x, y]: z for x, y, z in reversed(cells)}
            found[cells] = Pose(cells, tuple(underside.items()))
    return found


@dataclass(frozen=True, slots=True)
class Chimney:
    """Pieces and stones, and what each column shows from above."""

    placed: tuple[Placement, ...] = ()
    stones: tuple[Cell, ...] = ()
    heights: tuple[int, ...] = (0,) * len(RING)  # by column: the top of its highest cube
    tops: tuple[int, ...] = (BOARD,) * len(RING)  # by column: whose cube that is
    capped: frozenset[int] = frozenset()  # the columns with a stone on that cube

    def landing(self, pose: Pose) -> int:
        """Return the height at which a lowered piece would meet a cube or the board."""
        return max(self.heights[column] - z for column, z in pose.underside)

    def contacts(self, pose: Pose, height: int) -> list[int]:
        """Return the columns in which a piece at that height has no gap below it."""
        return [column for column, z in pose.underside if self.heights[column] == height + z]

    def covers_enough(self, pose: Pose, contacts: list[int], cover: str) -> bool:
        """Say whether a piece obeys rule 5, in the reading that `cover` names."""
        below = {self.tops[column] for column in contacts} - {BOARD}
        columns = [column for column, _ in pose.underside]
        if cover == "footprint":
            over_pieces = sum(self.tops[column] != BOARD for column in columns)
            return not below or 2 * over_pieces > len(columns)
        tops = [top_faces(self.placed[number].cells) for number in below]
        return all(2 * sum(face in columns for face in faces) > len(faces) for faces in tops)

    def landings(self, shape: Polycube, cover: str) -> Iterator[tuple[Pose, int]]:
        """Yield each legal pose of a shape, with the height at which it rests."""
        for pose in poses(shape).values():
            height = self.landing(pose)
            contacts = self.contacts(pose, height)
            if self.capped.isdisjoint(contacts) and self.covers_enough(pose, contacts, cover):
                yield pose, height

    def above(self, column: int) -> Cell:
        """Return the cell just above a column's highest cube, or above the board."""
        return (*RING[column], self.heights[column])

    def stone_places(self) -> list[Cell]:
        """Return the cells just above the cubes that are bare and open to the sky."""
        return [
            self.above(column)
            for column, top in enumerate(self.tops)
            if top != BOARD and column not in self.capped
        ]

    def with_piece(self, placement: Placement) -> "Chimney":
        heights, tops, capped = list(self.heights), list(self.tops), set(self.capped)
        for x, y, z in placement.cells:  # sorted, so a column's highest cube comes last
            column = COLUMN[x, y]
            heights[column] = z + 1
            tops[column] = len(self.placed)
            capped.discard(column)
        placed = (*self.placed, placement)
        return Chimney(placed, self.stones, tuple(heights), tuple(tops), frozenset(capped))

    def with_stone(self, cell: Cell) -> "Chimney":
        capped = self.capped | {COLUMN[cell[:2]]}
        return Chimney(self.placed, (*self.stones, cell), self.heights, self.tops, capped)


def top_faces(cells: tuple[Cell, ...]) -> list[int]:
    """Return the column of each face of a piece that looks up."""
    return [COLUMN[x, y] for x, y, z in cells if (x, y, z + 1) not in cells]
