"""Snap the parts of a model together: a male joint into the female one that has its letter.

A letter may be used more than once: for several joints between the same two parts, for parts that
are alike, or again on another plate. Where that leaves a doubt, the model is refused.
"""

from collections.abc import Iterator
from typing import NamedTuple

from polysolve.base.errors import InputError, located, quoted
from polysolve.formats.puzzlecad.drawings import Connector, read_drawing
from polysolve.formats.puzzlecad.plates import Drawn
from polysolve.geometry.cells import Cell, opposite, plus
from polysolve.geometry.transforms import ROTATIONS, Transform


class _Joint(NamedTuple):
    connector: Connector  # as it lies now
    part: Drawn

    @property
    def name(self) -> str:
        is_male, label, *_ = self.connector
        kind, letter = "male" if is_male else "female", quoted(label) if label else "with no letter"
        return f"line {self.part.line}: the {kind} joint {letter}"


class _Body(NamedTuple):
    cells: frozenset[Cell]
    joints: tuple[_Joint, ...]  # that are still open


class Doubt(InputError):
    """Several parts could take a joint."""


def mated(parts: list[Drawn]) -> list[frozenset[Cell]]:
    """Return the pieces, in the order of their first parts."""
    loose = list(map(_body, parts))
    pieces = []
    while loose:
        body = loose.pop(0)
        while body.joints:
            joint, partner = _next_pair(body, loose)
            loose.remove(partner)
            body = _best_fit(body, joint, partner)
        pieces.append(body.cells)
    return pieces


def _body(part: Drawn) -> _Body:
    with located(f"line {part.line}"):
        cells, connectors = read_drawing(part.layers)
    return _Body(frozenset(cells), tuple(_Joint(each, part) for each in connectors))


def _next_pair(body: _Body, loose: list[_Body]) -> tuple[_Joint, _Body]:
    """Choose an open joint and the part for it, the surest first."""
    offers = {joint: [each for each in loose if _takers(each, joint)] for joint in body.joints}
    for joint, partners in offers.items():
        if _are_alike(partners):
            return joint, partners[0]
    for joint, partners in offers.items():
        on_its_plate = [each for each in partners if each.joints[0].part.line == joint.part.line]
        if _are_alike(on_its_plate):
            return joint, on_its_plate[0]
        if partners and _is_interchangeable(joint, loose):
            return joint, partners[0]
    joint, partners = max(offers.items(), key=lambda offer: len(offer[1]))
    if partners:
        raise Doubt(f"{joint.name} fits {len(partners)} different parts")
    raise Doubt(f"{joint.name} has no other half")


def _takers(body: _Body, joint: _Joint) -> list[_Joint]:
    is_male, label, *_ = joint.connector
    return [each for each in body.joints if each.connector[:2] == (not is_male, label)]


def _are_alike(parts: list[_Body]) -> bool:
    return len({each.joints[0].part.layers for each in parts}) == 1


def _is_interchangeable(joint: _Joint, loose: list[_Body]) -> bool:
    """Say whether its part has no other joint, and all parts with such a joint are the same."""
    rivals = (
        each for body in loose for each in body.joints if each.connector[:2] == joint.connector[:2]
    )
    is_an_end = len(_body(joint.part).joints) == 1
    return is_an_end and all(each.part.layers == joint.part.layers for each in rivals)


def _best_fit(body: _Body, joint: _Joint, partner: _Body) -> _Body:
    """Join a part in the way that closes the most joints."""
    fits = []
    for own in _takers(partner, joint):
        for moved in _ways_to_mate(partner, own.connector, joint.connector):
            if body.cells.isdisjoint(moved.cells):
                joints = body.joints + moved.joints
                still_open = (
                    one for one in joints if not any(_are_mated(one, it) for it in joints)
                )
                fits.append(_Body(body.cells | moved.cells, tuple(still_open)))
    if not fits:
        raise InputError(f"{joint.name} cannot be closed, as the two parts would overlap")
    best = min(fits, key=lambda fit: len(fit.joints))
    if any(len(fit.joints) == len(best.joints) and fit.cells != best.cells for fit in fits):
        raise InputError(
            f"{joint.name} can be closed in several ways; give each a letter and a tip"
        )
    return best


def _ways_to_mate(part: _Body, own: Connector, other: Connector) -> Iterator[_Body]:
    for turn in ROTATIONS:
        offset = plus(plus(other.cell, other.face), opposite(turn(own.cell)))
        if _are_facing(_moved(own, turn, offset), other):
            cells = frozenset(plus(turn(cell), offset) for cell in part.cells)
            joints = (_Joint(_moved(each, turn, offset), drawn) for each, drawn in part.joints)
            yield _Body(cells, tuple(joints))


def _moved(connector: Connector, turn: Transform, offset: Cell) -> Connector:
    _, _, cell, face, tip = connector
    return connector._replace(cell=plus(turn(cell), offset), face=turn(face), tip=tip and turn(tip))


def _are_mated(one: _Joint, other: _Joint) -> bool:
    return bool(_takers(_Body(frozenset(), (other,)), one)) and _are_facing(
        one.connector, other.connector
    )


def _are_facing(one: Connector, other: Connector) -> bool:
    are_beside = plus(one.cell, one.face) == other.cell and plus(other.cell, other.face) == one.cell
    return are_beside and (None in (one.tip, other.tip) or one.tip == other.tip)
