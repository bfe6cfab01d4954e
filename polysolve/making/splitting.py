"""Split a piece that would need support into parts that need none, and that can be joined.

Each connected bit of each layer is a part at first, and those can all be stacked. Two parts that
touch are then merged, for as long as three things hold:

- each part has a way up in which no cube hangs in the air;
- no two parts are each above the other, so all can be joined by pressing straight down;
- each joint has a side that is upward as it is printed, to bear the peg.
"""

from collections import defaultdict
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, pairwise
from math import dist
from typing import NamedTuple

from polysolve.base.deadline import check_time
from polysolve.geometry.cells import Cell, plus, regions
from polysolve.making.pieces import DOWN, UP, UPRIGHTING, support_and_height

Cubes = frozenset[Cell]
Contacts = dict[tuple[Cubes, Cubes], list[Cell]]  # by lower and upper part: the lower's cubes


class Joint(NamedTuple):
    cube: Cell  # that bears the peg
    direction: Cell  # UP or DOWN, to the cube that has the socket


class Split(NamedTuple):
    """A piece, turned so that its joints are upright."""

    ways_up: dict[Cubes, Cell]  # by part, from the bottom: the direction that is up in printing
    joints: list[Joint]


def split(cells: Cubes) -> Split:
    """Return the split with the fewest parts, of those across each of the six directions."""
    turned = (frozenset(turn(cell) for cell in cells) for turn in UPRIGHTING.values())
    splits = (joined(_merged(layered(each))) for each in turned)
    return min(splits, key=lambda each: (len(each.ways_up), len(each.joints)))


def layered(cells: Cubes) -> list[Cubes]:
    layers = groupby(sorted(cells, key=lambda cell: cell[2]), key=lambda cell: cell[2])
    return [frozenset(bit) for _, layer in layers for bit in sorted(regions(layer), key=min)]


def joined(parts: list[Cubes]) -> Split:
    """Give each two parts that touch a joint, or two far apart if they touch in several places."""
    ways_up = _ways_up(parts)
    assert ways_up is not None
    joints = []
    for (lower, _), cubes in _contacts(parts).items():
        farthest = max(cubes, key=lambda cube: dist(cube, cubes[0]))
        for cube in dict.fromkeys([cubes[0], farthest]):
            joints.append(Joint(cube, UP) if ways_up[lower] == UP else Joint(plus(cube, UP), DOWN))
    return Split(ways_up, joints)


def _merged(parts: list[Cubes]) -> list[Cubes]:
    while True:
        for lower, upper in _contacts(parts):
            check_time()
            fewer = [lower | upper if part == lower else part for part in parts if part != upper]
            if _unsupported_ways(lower | upper) and _ways_up(fewer):
                parts = fewer
                break
        else:
            return parts


def _contacts(parts: list[Cubes]) -> Contacts:
    part_of = {cube: part for part in parts for cube in part}
    contacts: Contacts = defaultdict(list)
    for part in parts:
        for cube in sorted(part):
            if (upper := part_of.get(plus(cube, UP), part)) != part:
                contacts[part, upper].append(cube)
    return contacts


def _ways_up(parts: list[Cubes]) -> dict[Cubes, Cell] | None:
    """Choose how to print each part, or return None if they break a rule."""
    cubes = sorted((cube, number) for number, part in enumerate(parts) for cube in part)
    stack = TopologicalSorter[int]({number: [] for number in range(len(parts))})
    for (low, lower), (high, upper) in pairwise(cubes):
        if low[:2] == high[:2] and lower != upper:
            stack.add(upper, lower)
    try:
        from_the_bottom = [parts[number] for number in stack.static_order()]
    except CycleError:
        return None
    ways_up: dict[Cubes, Cell] = {}
    contacts = _contacts(parts)
    for part in from_the_bottom:
        lacks_a_peg = any(ways_up[lower] != UP for lower, upper in contacts if upper == part)
        ways = [way for way in _unsupported_ways(part) if way == DOWN or not lacks_a_peg]
        if not ways:
            return None
        ways_up[part] = ways[0]
    return ways_up


@lru_cache(maxsize=1_024)
def _unsupported_ways(part: Cubes) -> list[Cell]:
    """List the ways up in which a part needs no support, with UP first if that is one."""
    return [way for way in UPRIGHTING if not support_and_height(part, way)[0]]
