"""Disassemblies as BurrTools stores them: a tree of separations, each with its states.

A state has the position of every piece of a part. In the last, those that leave are far away.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from polysolve.base.errors import InputError, quoted
from polysolve.base.limits import MAX_XML_NESTING
from polysolve.formats.burrtools.voxels import shifted
from polysolve.geometry.cells import Cell
from polysolve.results.disassembly import Disassembly
from polysolve.results.moves import Slide

FAR = 10_000  # a piece that is past this has left
AWAY = 20_000  # how far one that leaves is sent
AXES = ("dx", "dy", "dz")
OUTER_LEVELS = 7  # of the XML, round the first separation and within the last

Slots = Sequence[tuple[int, Cell]]  # by placement: its slot of the assembly, and its position


def read_separation(root: Element, slots: Slots, labels: Sequence[str]) -> Disassembly:
    """Turn the states into slides. Whether those can be made is for the checker to say."""
    numbers = {slot: number for number, (slot, _) in enumerate(slots)}
    steps = []
    waiting = [(root, dict(enumerate(position for _, position in slots)))]
    while waiting:
        element, places = waiting.pop()
        pieces = [numbers.get(slot, -1) for slot in _numbers(element, "pieces")]
        if sorted(pieces) != sorted(places):
            raise InputError("a separation lists other pieces than its part has")
        states = [_state(each, pieces) for each in element.iterfind("state")]
        if len(states) < 2 or len(_ways(places, states[0])) > 1:
            raise InputError("a separation must start where its pieces are, and make a move")
        *before, last = states
        for start, end in pairwise(before):
            steps.append(_slide(_ways(start, end), labels))
        leaving = _separation(last, labels)
        steps.append(leaving)
        for kind, has_left in (("left", False), ("removed", True)):
            part = {p: at for p, at in before[-1].items() if (p in leaving.placements) == has_left}
            waiting += [(child, part) for child in element.iterfind(f"separation[@type='{kind}']")]
    return Disassembly(tuple(steps))


def separation_element(slides: Sequence[Slide], slots: Slots) -> Element | None:
    """Return None where BurrTools has no way to say it."""
    places = {n: position for n, (_, position) in enumerate(slots)}
    holder = Element("solution")
    # By piece, for its part: the element to put the next separation in, its type, depth and pieces.
    homes = dict.fromkeys(places, (holder, "", OUTER_LEVELS, sorted(places)))
    element = None
    for slide in slides:
        parent, kind, depth, part = homes[slide.placements[0]]
        if depth > MAX_XML_NESTING or max(abs(c) for p in part for c in places[p]) >= FAR:
            return None
        if element is None:
            element = SubElement(parent, "separation", {"type": kind} if kind else {})
            listed = SubElement(element, "pieces", count=str(len(part)))
            listed.text = " ".join(str(slots[piece][0]) for piece in part)
            _add_state(element, [places[piece] for piece in part])
        dx, dy, dz = ((slide.distance or AWAY) * each for each in slide.direction)
        ends = shifted([places[piece] for piece in slide.placements], (0, 0, 0), (dx, dy, dz))
        moved = dict(zip(slide.placements, ends, strict=True))
        _add_state(element, [moved.get(piece, places[piece]) for piece in part])
        if slide.distance:
            places |= moved
            continue
        left = [piece for piece in part if piece not in moved]
        homes |= dict.fromkeys(left, (element, "left", depth + 1, left))
        homes |= dict.fromkeys(moved, (element, "removed", depth + 1, list(moved)))
        element = None
    return holder.find("separation")


def _add_state(separation: Element, places: list[Cell]) -> None:
    state = SubElement(separation, "state")
    for tag, values in zip(AXES, zip(*places, strict=True), strict=True):
        SubElement(state, tag).text = " ".join(map(str, values))


def _numbers(element: Element, tag: str) -> list[int]:
    words = element.findtext(tag, "").split()
    if strange := next((word for word in words if not re.fullmatch("-?[0-9]{1,9}", word)), None):
        raise InputError(f"<{tag}> of a separation holds whole numbers, not {quoted(strange)}")
    return list(map(int, words))


def _state(element: Element, pieces: list[int]) -> dict[int, Cell]:
    xs, ys, zs = (_numbers(element, tag) for tag in AXES)
    if not len(xs) == len(ys) == len(zs) == len(pieces):
        raise InputError(f"a state of a separation must place its {len(pieces)} pieces")
    return dict(zip(pieces, zip(xs, ys, zs, strict=True), strict=True))


def _ways(start: Mapping[int, Cell], end: Mapping[int, Cell]) -> dict[Cell, list[int]]:
    """Sort the pieces by the way that they go."""
    ways = defaultdict(list)
    for piece in sorted(start):
        ways[shifted([end[piece]], start[piece])[0]].append(piece)
    return ways


def _slide(ways: Mapping[Cell, list[int]], labels: Sequence[str]) -> Slide:
    if len(ways) != 2:
        raise InputError("from one state of a separation to the next, one set of pieces must move")
    still, way = sorted(ways, key=any)
    [(x, y, z)] = shifted([way], still)
    distance = max(abs(x), abs(y), abs(z))
    direction = (x > 0) - (x < 0), (y > 0) - (y < 0), (z > 0) - (z < 0)
    return Slide(tuple(ways[way]), tuple(labels[piece] for piece in ways[way]), direction, distance)


def _separation(last: Mapping[int, Cell], labels: Sequence[str]) -> Slide:
    def side(coordinate: int) -> int:
        return (coordinate > FAR) - (coordinate < -FAR)

    sides = {piece: (side(x), side(y), side(z)) for piece, (x, y, z) in last.items()}
    return replace(_slide(_ways(dict.fromkeys(last, (0, 0, 0)), sides), labels), distance=None)
