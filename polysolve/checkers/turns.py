"""Prove the path of a turn clear. This shares no code with the search that found it.

Cubes stay in their layers, so all is flat. In each layer, squares turn among upright *blocks*:
other cubes, and walls. The *gap* between two of them is measured along the one of their four axes
that parts them most, so they are at least that far apart. No point moves faster than the drift
plus its radius times the angle. So the gap at one pose clears the path for a stretch beyond it,
and such stretches are laid end to end. Nothing is left to samples.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from math import cos, hypot, radians, sin, sqrt
from typing import NamedTuple

from polysolve.base.deadline import check_time
from polysolve.base.errors import WrongAnswer
from polysolve.base.limits import MAX_COORDINATE, MAX_PLAY
from polysolve.checkers.bodies import Body, axes_of, turned_spot
from polysolve.geometry.cells import Cell
from polysolve.results.moves import Turn

LEAST_GAP = 1e-4  # cells. Less counts as touching, so that the stretches add up
OFF_THE_GRID = 1e-6  # cells, which rounding may account for
MOST_DEGREES = 360

Flat = tuple[float, float, float]  # a pose: radians, and the shift along the two axes across


class Obstacle(NamedTuple):
    name: str
    body: Body
    is_box: bool


class _Block(NamedTuple):
    """A rectangle: its middle as seen from the pivot, and half of its sides."""

    u: float
    v: float
    half_u: float
    half_v: float
    obstacle: Obstacle


def check_form(turn: Turn, play: float) -> None:
    """Raise WrongAnswer unless this is a quarter turn from the grid to the grid."""
    if not 0 <= play <= MAX_PLAY:
        raise WrongAnswer(f"the play must be from 0 to {MAX_PLAY}")
    if not turn.path or any(turn.path[0]) or abs(turn.path[-1][0]) != 90:
        raise WrongAnswer("its path must go from all zeros to 90 or -90 degrees")
    lengths = [*turn.pivot, *(shift for pose in turn.path for shift in pose[1:])]
    is_near = all(abs(each) <= MAX_COORDINATE for each in lengths)
    if not (is_near and all(abs(pose[0]) <= MOST_DEGREES for pose in turn.path)):
        raise WrongAnswer(
            f"it must keep within {MOST_DEGREES} degrees and {MAX_COORDINATE:,} cells"
        )
    axis, _, _ = axes_of(turn)
    if any(pose[1 + axis] for pose in turn.path):
        raise WrongAnswer("it may drift across its axis, but not along it")
    if any(abs(at / 2 - round(at / 2)) > OFF_THE_GRID for at in turned_spot((0, 0, 0), turn)):
        raise WrongAnswer("it must end on the grid")


def check_path(turn: Turn, play: float, name: str, body: Body, others: Iterable[Obstacle]) -> None:
    """Raise WrongAnswer unless one of the pieces that turn keeps clear of some other bodies."""
    axis, u, v = axes_of(turn)
    half = (1 - play) / 2
    poses = [(radians(pose[0]) * turn.axis[axis], pose[1 + u], pose[1 + v]) for pose in turn.path]
    layers = defaultdict[int, list[_Block]](list)
    for other in others:
        for spot in other.body if other.is_box else filter(_is_cube, other.body):
            sides = [0.0 if spot[n] % 2 else 0.5 for n in (u, v)] if other.is_box else [half, half]
            middle = spot[u] / 2 - turn.pivot[u], spot[v] / 2 - turn.pivot[v]
            layers[spot[axis]].append(_Block(*middle, sides[0], sides[1], other))
    for spot in body:
        middle = spot[u] / 2 - turn.pivot[u], spot[v] / 2 - turn.pivot[v]
        blocks = [each for each in layers[spot[axis]] if each.obstacle.is_box or _is_cube(spot)]
        if met := _first_met(middle, half, poses, blocks):
            obstacle, angle = met
            degrees = angle / radians(1) * turn.axis[axis]
            raise WrongAnswer(f"{name} would meet {obstacle.name} near {degrees + 0:.1f} degrees")


def _is_cube(spot: Cell) -> bool:
    """Tell a cube from a joint. The play allows for rounded edges, so only walls meet joints."""
    return not any(each % 2 for each in spot)


def _first_met(
    middle: tuple[float, float], half: float, poses: list[Flat], blocks: list[_Block]
) -> tuple[Obstacle, float] | None:
    """Follow one square along the path. Return what it meets and at what angle, if anything."""
    radius = hypot(*middle) + half * sqrt(2)
    cleared = [0.0] * len(blocks)  # by block: how far the square may yet go
    for start, end in pairwise(poses):
        check_time()
        angle, du, dv = (after - before for before, after in zip(start, end, strict=True))
        length = hypot(du, dv) + radius * abs(angle)
        for number, block in enumerate(blocks):
            gone = cleared[number]
            while gone < length:
                share = gone / length
                pose = start[0] + share * angle, start[1] + share * du, start[2] + share * dv
                gap = _gap(middle, half, pose, block)
                if gap < LEAST_GAP:
                    return block.obstacle, pose[0]
                gone += gap
            cleared[number] = gone - length
    return None


def _gap(middle: tuple[float, float], half: float, pose: Flat, block: _Block) -> float:
    """Return how far apart a square and a block are at least, or under 0 if they overlap."""
    angle, shift_u, shift_v = pose
    c, s = cos(angle), sin(angle)
    u = c * middle[0] - s * middle[1] + shift_u - block.u
    v = s * middle[0] + c * middle[1] + shift_v - block.v
    square = half * (abs(c) + abs(s))
    return max(
        abs(u) - block.half_u - square,
        abs(v) - block.half_v - square,
        abs(c * u + s * v) - half - block.half_u * abs(c) - block.half_v * abs(s),
        abs(c * v - s * u) - half - block.half_u * abs(s) - block.half_v * abs(c),
    )
