"""Snap joints: a peg with a ridge round it, which clicks into a groove in its socket.

Both have the outline of a house, so they fit only one way round, and a socket in an upright face
prints with its roof up. Each part is set back on all sides, as a whole piece is. So a peg stands on
a *collar* that fills the clearance between the two.
"""

from collections.abc import Iterator

import numpy as np
from manifold3d import CrossSection, Manifold

from polysolve.base.errors import InputError
from polysolve.geometry.cells import Cell, plus
from polysolve.making.lettering import Font, engraving
from polysolve.making.measures import Measures
from polysolve.making.solids import bevelled, brick, grown, set_on
from polysolve.making.splitting import Cubes, Split

WIDTH, LENGTH = 0.55, 0.35  # of a peg, as shares of a cube's side
LEAST_WIDTH, RIM = 2.5, 0.6  # of a peg; and of the face round its socket
SNAP, RIDGE = 0.08, 0.5  # by which the ridge is wider than the socket's mouth; and half its length
TIP, SLACK = 0.3, 0.2  # the bevel that leads a peg in; and the room beyond it
ROOT = 0.05  # by which things overlap that are to be one
_HOUSE = np.array([(-1, -1), (1, -1), (1, 0), (0, 1), (-1, 0)]) / 2


def jointed(split: Split, letters: Iterator[str], measures: Measures) -> dict[Cubes, Manifold]:
    """Return each part with its pegs and sockets, where it lies in the piece."""
    moulds, font = _Moulds(measures), Font()
    solids = {part: bevelled(part, measures) for part in split.ways_up}
    part_of = {cube: part for part in split.ways_up for cube in part}
    for (cube, direction), letter in zip(split.joints, letters, strict=False):
        bearer, holder = part_of[cube], part_of[plus(cube, direction)]
        way_up = split.ways_up[holder]
        roof: Cell = (0, 1, 0) if way_up[2] else way_up
        face = (np.array(cube) + 0.5) * measures.cube_size + np.array(direction) * measures.side / 2
        mark = moulds.mark(font, letter)
        solids[bearer] += set_on(moulds.peg(mark), face, direction, roof)
        solids[holder] -= set_on(moulds.socket(mark), face, direction, roof)
    return solids


class _Moulds:
    """The two halves of a joint. They go up z from the face that bears the peg."""

    def __init__(self, measures: Measures) -> None:
        self._gap, self._mouth = measures.joint_gap, measures.clearance
        self._face = measures.side - 2 * measures.bevel
        self._width = min(WIDTH * measures.side, self._face - 2 * RIM)
        if self._width < LEAST_WIDTH:
            needed = max(LEAST_WIDTH / WIDTH, LEAST_WIDTH + 2 * RIM + 2 * measures.bevel)
            raise InputError(
                f"a joint needs cubes of {needed + measures.clearance:.1f} mm with this bevel, and "
                f"these have {measures.cube_size:g} mm; to print with support, pass `joints=False`"
            )
        self._end = self._mouth + LENGTH * measures.side
        self._outline = CrossSection([self._width * _HOUSE])

    def mark(self, font: Font, letter: str) -> Manifold:
        outline = font.outline(letter, 0.55 * self._width, 0.42 * self._width)
        return engraving(outline.translate((0, -0.14 * self._width)))

    def peg(self, mark: Manifold) -> Manifold:
        shaft = self._loft((0, -ROOT), (0, self._end - TIP), (-TIP, self._end))
        half = self._face / 2 - ROOT
        collar = brick((-half, -half, -ROOT), (half, half, self._mouth))
        return shaft + collar + self._ridge(0) - mark.translate((0, 0, self._end))

    def socket(self, mark: Manifold) -> Manifold:
        floor = self._end + SLACK
        shaft = self._loft((self._gap, -ROOT), (self._gap, floor))
        return shaft + self._ridge(self._gap) + mark.rotate((0, 180, 0)).translate((0, 0, floor))

    def _ridge(self, more: float) -> Manifold:
        middle, inside = (self._mouth + self._end) / 2, more - ROOT
        crest = more + self._gap + SNAP
        return self._loft((inside, middle - RIDGE), (crest, middle), (inside, middle + RIDGE))

    def _loft(self, *rings: tuple[float, float]) -> Manifold:
        """Return the hull of the outline, grown by so much at each of some heights."""
        points = [(*at, z) for by, z in rings for at in grown(self._outline, by).to_polygons()[0]]
        return Manifold.hull_points(np.array(points))
