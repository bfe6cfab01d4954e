"""The sizes of what is made, checked so that those that cannot work are refused."""

import re
from dataclasses import dataclass
from numbers import Real
from typing import Any

from polysolve.base.errors import InputError, quoted
from polysolve.base.values import is_list

CUBE_SIZE, CLEARANCE, BEVEL, JOINT_GAP, WALL, KERF = 10.0, 0.2, 0.5, 0.05, 2.0, 0.15
PRINTER_PLATE, CUTTER_PLATE = (180.0, 180.0), (300.0, 200.0)
THINNEST_WALL, LARGEST = 0.8, 10_000
HAIRLINE = 0.001  # of a cube: the least gap that the programs which read meshes will not weld shut

Size = tuple[float, float]
PlateLike = str | float | tuple[float, float] | list[float]


@dataclass(frozen=True)
class Measures:
    """`clearance` is the gap between two pieces side by side, and between a piece and a wall."""

    cube_size: float
    clearance: float
    bevel: float = 0  # how far it cuts into each face
    joint_gap: float = JOINT_GAP
    wall: float = WALL
    kerf: float = 0

    def __post_init__(self) -> None:
        _check("cube size", self.cube_size, 0.1, 1000)
        half = self.cube_size / 2
        _check("clearance", self.clearance, 0, half, "half the cube size")
        _check("bevel", self.bevel, 0, LARGEST)
        if self.bevel >= self.side / 2:
            raise InputError(
                f"a bevel of {self.bevel:g} mm leaves no face of a cube of {self.side:g} mm; it "
                f"must be under half that, {self.side / 2:g} mm"
            )
        _check("joint gap", self.joint_gap, 0, 0.3)
        _check("wall", self.wall, THINNEST_WALL, 1000)
        _check("kerf", self.kerf, 0, half, "half the cube size")

    @property
    def side(self) -> float:
        """Of a single cube, as it is made."""
        return self.cube_size - self.clearance

    @property
    def play(self) -> float:
        """What the pieces have for turns: a bevel shortens a diagonal as a smaller side would."""
        return (self.clearance + self.bevel) / self.cube_size


def read_plate(given: object) -> Size:
    """
    >>> read_plate("250 x 210"), read_plate(180), read_plate([220, 200.5])
    ((250.0, 210.0), (180.0, 180.0), (220.0, 200.5))
    """
    sides: list[Any] = list(given) if is_list(given) else [given]
    number = r"\s*([0-9]{1,9}(?:\.[0-9]+)?)\s*"
    if isinstance(given, str) and (found := re.fullmatch(f"{number}(?:[xX×,]{number})?", given)):
        sides = [float(each) for each in found.groups() if each]
    if len(sides) not in (1, 2) or not all(_is_within(each, 1, LARGEST) for each in sides):
        raise InputError(
            f"the plate is a width and a depth such as 250x210, each from 1 to {LARGEST:,} mm, "
            f"not {quoted(given)}"
        )
    return float(sides[0]), float(sides[-1])


def _check(name: str, given: object, least: float, most: float, why: str = "") -> None:
    if not _is_within(given, least, most):
        bounds = f"from {least:g} to {most:g} mm{why and ', '}{why}"
        raise InputError(f"the {name} must be {bounds}, not {quoted(given)}")


def _is_within(given: object, least: float, most: float) -> bool:
    return isinstance(given, Real) and least <= float(given) <= most
