"""Lay parts out on plates, in rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, sqrt
from typing import NamedTuple

from polysolve.base.errors import InputError, quoted
from polysolve.making.measures import Size

GAP = 5.0  # between two parts
_ROUNDING = 1e-6


class Spot(NamedTuple):
    """Where a part's least corner goes, once it has had any quarter turn."""

    part: int
    x: float
    y: float
    is_turned: bool


@dataclass
class _Row:
    plate: int
    y: float
    x: float = 0  # where its next part would go


def laid_out(names: Sequence[str], sizes: Sequence[Size], plate: Size) -> list[list[Spot]]:
    """Fill as many plates as it takes: the deepest part first, in the first row with room."""
    width, depth = plate
    lying = [_lying(name, size, plate) for name, size in zip(names, sizes, strict=True)]
    plates: list[list[Spot]] = []
    free_from: list[float] = []  # by plate: where its next row would go
    rows: list[_Row] = []
    for part in sorted(range(len(sizes)), key=lambda part: -round(lying[part][1], 3)):
        across, deep = lying[part]
        row = next((row for row in rows if row.x + across <= width + _ROUNDING), None)
        if row is None:
            roomy = (n for n, y in enumerate(free_from) if y + deep <= depth + _ROUNDING)
            number = next(roomy, len(plates))
            if number == len(plates):
                plates.append([])
                free_from.append(0)
            rows.append(row := _Row(number, free_from[number]))
            free_from[number] += deep + GAP
        plates[row.plate].append(Spot(part, row.x, row.y, lying[part] != sizes[part]))
        row.x += across + GAP
        if row.x >= width:
            rows.remove(row)
    return [_off_the_edge(sorted(spots), lying, plate) for spots in plates]


def _off_the_edge(spots: list[Spot], sizes: Sequence[Size], plate: Size) -> list[Spot]:
    """Leave a margin at the front and the left of a real plate, as far as there is room."""
    if plate[1] == inf:
        return spots
    spare_x = plate[0] - max(spot.x + sizes[spot.part][0] for spot in spots)
    spare_y = plate[1] - max(spot.y + sizes[spot.part][1] for spot in spots)
    right, back = (min(max(spare / 2, 0), GAP) for spare in (spare_x, spare_y))
    return [spot._replace(x=spot.x + right, y=spot.y + back) for spot in spots]


def endless_plate(sizes: Sequence[Size]) -> Size:
    """Return a plate that takes all the parts in a rough square."""
    area = sum((width + GAP) * (depth + GAP) for width, depth in sizes)
    return max(sqrt(area), *map(max, sizes)), inf


def _lying(name: str, size: Size, plate: Size) -> Size:
    """Turn a part so that it fits, and if it can be so, is wider than deep."""
    turned = size[1], size[0]
    for width, depth in sorted([size, turned], key=lambda each: round(each[1], 3)):
        if width <= plate[0] + _ROUNDING and depth <= plate[1] + _ROUNDING:
            return width, depth
    raise InputError(
        f"{quoted(name)} is {size[0]:.1f} by {size[1]:.1f} mm, and the plate is {plate[0]:g} by "
        f"{plate[1]:g} mm; give a larger `plate=`, or a smaller `cube_size=`"
    )
