"""A quick test for the sets of pieces that cannot even begin to turn, as nearly all cannot.

A set that turns moves one way on one side of the pivot, and the other way on the other. So a
contact that blocks the one way, and a contact that blocks the other, bound the pivot from two
sides. Where those bounds cross by much, the set is *jammed*, as a drawer is in its runners.
"""

from typing import NamedTuple

import numpy as np

from polysolve.disassembly.slides.gaps import Numbers, Shapes, fields_of, rolled
from polysolve.disassembly.slides.links import PUSHES, ROW
from polysolve.disassembly.turns.scene import Lying
from polysolve.native.bits import trailing_zeros
from polysolve.native.jit import helper, inline
from polysolve.native.signatures import RowsOf

# A *grip* says how far the contacts toward each side reach, in half cells: up and down the next
# axis, and then up and down the one after it. The reach down is negated, so that all are maxima.
NEXT, LATER, UP, DOWN, SIDE, GRIP = 0, 2, 0, 1, 4, 24
# Half cells by which the bounds must cross. A set that is held by less may drift out of the grip.
LEAST_JAM, JAM_PER_PLAY = 4.5, 10
NO_CONTACT = -(1 << 40)


class Contacts(NamedTuple):
    touching: Numbers  # by piece: a set
    grips: RowsOf[RowsOf[Numbers]]  # by piece and other piece, if they touch
    grip: Numbers  # of the set in hand


def contacts_for(pieces: int) -> Contacts:
    grips = np.empty((pieces, pieces, GRIP), np.int64)
    return Contacts(np.empty(pieces, np.int64), grips, np.empty(GRIP, np.int64))


@helper
def find_contacts(contacts: Contacts, shapes: Shapes, lying: Lying, links: Numbers) -> None:
    for one in range(len(lying.places)):
        others = 0
        for side in range(6):
            others |= links[one * ROW + PUSHES + side]
        contacts.touching[one] = others
        while others:
            other, others = trailing_zeros(others), others & (others - 1)
            for entry in range(GRIP):
                contacts.grips[one, other, entry] = NO_CONTACT
            for side in range(6):
                if links[one * ROW + PUSHES + side] >> other & 1:
                    _measure(contacts.grips[one, other], shapes, lying, one, other, side)


@inline
def _measure(grip: Numbers, shapes: Shapes, lying: Lying, one: int, other: int, side: int) -> None:
    """Merge two pieces' spots along a side's axis, and note where the one pushes the other."""
    spots, my_place, their_place = shapes.spots[side >> 1], lying.places[one], lying.places[other]
    for _ in range(2 - (side >> 1)):
        my_place, their_place = rolled(my_place), rolled(their_place)
    mine, my_end = shapes.starts[lying.shapes[one]], shapes.starts[lying.shapes[one] + 1]
    theirs, their_end = shapes.starts[lying.shapes[other]], shapes.starts[lying.shapes[other] + 1]
    while mine < my_end and theirs < their_end:
        spot = spots[mine] + 2 * my_place
        ahead = spots[theirs] + 2 * their_place - spot
        if 0 < (-ahead if side & 1 else ahead) <= 2:
            on_next, on_later, _ = fields_of(spot)
            _reach_to(grip, side * SIDE + NEXT, on_next)
            _reach_to(grip, side * SIDE + LATER, on_later)
        mine, theirs = mine + (ahead > 0), theirs + (ahead <= 0)


@inline
def _reach_to(grip: Numbers, entry: int, middle: int) -> None:
    half = ~middle & 1  # a cube's face is wide, and the edge of a wall is not
    grip[entry + UP] = max(grip[entry + UP], middle + half)
    grip[entry + DOWN] = max(grip[entry + DOWN], half - middle)


@helper
def loose_spins(contacts: Contacts, going: int, play: float) -> int:
    """Return the set of the spins in which a set of pieces is not jammed."""
    grip, rest = contacts.grip, going
    for entry in range(GRIP):
        grip[entry] = NO_CONTACT
    while rest:
        one, rest = trailing_zeros(rest), rest & (rest - 1)
        others = contacts.touching[one] & ~going
        while others:
            other, others = trailing_zeros(others), others & (others - 1)
            for entry in range(GRIP):
                grip[entry] = max(grip[entry], contacts.grips[one, other, entry])
    spins, jam = 0, LEAST_JAM + JAM_PER_PLAY * play
    for spin in range(6):
        # Far up v, a right-handed turn moves against u. Far up u, it moves with v.
        against_u = 2 * (((spin >> 1) + 1) % 3) + (~spin & 1)
        with_v = 2 * (((spin >> 1) + 2) % 3) + (spin & 1)
        in_v = grip[against_u * SIDE + NEXT + UP] + grip[(against_u ^ 1) * SIDE + NEXT + DOWN]
        in_u = grip[with_v * SIDE + LATER + UP] + grip[(with_v ^ 1) * SIDE + LATER + DOWN]
        spins |= (max(in_u, in_v) < jam) << spin
    return spins
