"""The parts to cut from a sheet: flat pieces, and a frame with a base and any lid.

A beam burns away its *kerf*, half on each side of its line. So every line runs half a kerf outside
the part that is wanted.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from manifold3d import CrossSection

from polysolve.base.errors import InputError, quoted
from polysolve.geometry.cells import Cell, bounds
from polysolve.making.lettering import LABEL_HEIGHT, Font
from polysolve.making.measures import HAIRLINE, Measures, Size
from polysolve.making.pieces import DOWN, UP, UPRIGHTING, Wanted, best_way_up
from polysolve.making.plates import Spot, laid_out
from polysolve.making.solids import flat_union, grown, rectangle
from polysolve.making.trays import Tray

Inscription = tuple[str, CrossSection]


class Cutout(NamedTuple):
    name: str
    lines: CrossSection  # for the beam to follow
    inscriptions: tuple[Inscription, ...] = ()


def piece_cutouts(pieces: Sequence[Wanted], measures: Measures) -> list[Cutout]:
    cutouts = []
    for label, shape, _ in pieces:
        if min(shape.size) > 1:
            raise InputError(
                f"piece {quoted(label)} is solid, so it cannot be cut from a sheet; print it from "
                "a .3mf or an .stl"
            )
        turn = UPRIGHTING[best_way_up(shape.cells)]
        squares = _squares((turn(cell) for cell in shape.cells), measures)
        wanted = grown(squares, -_half_gap(measures))
        cutouts.append(Cutout(label, grown(wanted, measures.kerf / 2)))
    return cutouts


def tray_cutouts(tray: Tray, title: str, font: Font, measures: Measures) -> list[Cutout]:
    """All three have the same outer edge, so that they can be glued one on another."""
    if tray.layers > 1:
        raise InputError(
            f"a box of {tray.layers} layers cannot be cut from a sheet; for the pieces alone, "
            "pass `box=False`"
        )
    (left, front, _), (right, back, _) = bounds(tray.cells)
    size, border = measures.cube_size, measures.wall
    corners = (left * size, front * size), ((right + 1) * size, (back + 1) * size)
    board = grown(rectangle(*corners), _half_gap(measures) + border)

    def board_without(cells: Iterable[Cell]) -> CrossSection:
        holes = grown(_squares(cells, measures), _half_gap(measures))
        return grown(board - holes, measures.kerf / 2)

    reach = range(1, int(border // size) + 3)
    doors = [(cell, way) for cell, way in tray.doors if not way[2]]
    passages = [(x + n * i, y + n * j, z) for (x, y, z), (i, j, _) in doors for n in reach]
    heading = font.outline(title, (right - left + 1) * size, LABEL_HEIGHT * border)
    heading = heading.translate(((left + right + 1) / 2 * size, front * size - border / 2))
    frame = board_without([*tray.cells, *passages])
    outlines = font.labels(tray.labels, size)
    labels = [(text, outlines[cell]) for cell, text in tray.labels]
    cutouts = [Cutout("frame", frame, ((title, heading ^ frame),))]
    for name, side, inscriptions in ("base", DOWN, labels), ("lid", UP, []):
        opened = [cell for cell, way in tray.doors if way == side]
        if len(opened) < len(tray.cells):
            cutouts.append(Cutout(name, board_without(opened), tuple(inscriptions)))
    return cutouts


def on_sheets(cutouts: Sequence[Cutout], sheet: Size) -> list[list[Cutout]]:
    corners = [each.lines.bounds() for each in cutouts]
    sizes = [(right - left, back - front) for left, front, right, back in corners]
    sheets = laid_out([each.name for each in cutouts], sizes, sheet)
    return [[_moved(cutouts[spot.part], spot) for spot in spots] for spots in sheets]


def _moved(cutout: Cutout, spot: Spot) -> Cutout:
    degrees = 90 * spot.is_turned
    left, front, _, _ = cutout.lines.rotate(degrees).bounds()

    def move(outline: CrossSection) -> CrossSection:
        return outline.rotate(degrees).translate((spot.x - left, spot.y - front))

    inscriptions = tuple((text, move(outline)) for text, outline in cutout.inscriptions)
    return Cutout(cutout.name, move(cutout.lines), inscriptions)


def _squares(cells: Iterable[Cell], measures: Measures) -> CrossSection:
    size = measures.cube_size
    corners = (
        ((x * size, y * size), ((x + 1) * size, (y + 1) * size)) for x, y, _ in sorted(cells)
    )
    return flat_union(rectangle(*each) for each in corners)


def _half_gap(measures: Measures) -> float:
    return max(measures.clearance, HAIRLINE * measures.cube_size) / 2
