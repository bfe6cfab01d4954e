"""A quick sketch of Tower, for the computer to think ahead in.

It has the true rules of placing, but only a guess at the balance: from the top down, each piece's
load must act within the hull of its contacts, and is then shared out among them. The linear
program has the last word on any move that is really made.

A ply is one action: a piece at even plies, with a pose for its move, and a stone at odd ones,
with a column. A move at ply p writes row p + 1 of each array, so there is nothing to undo.
"""

from itertools import product
from math import gcd
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.games.tower.chimney import BOARD, RING, Pose, top_faces
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf

COLUMNS = len(RING)
ABSENT = 1_000  # the underside of a pose in a column that it misses
SQUARES = np.array(RING, np.float64)
# The outward normal of every side that a hull of squares of the ring can have.
NORMALS = np.array([n for n in product(range(-2, 3), repeat=2) if gcd(*n) == 1], np.float64)

POSE = np.dtype(
    [
        ("piece", np.int64),
        ("cubes", np.int64),
        ("moment", np.float64, (2,)),  # the sums of x and of y over its cubes
        ("underside", np.int64, (COLUMNS,)),
        ("top", np.int64, (COLUMNS,)),
        ("top_faces", np.int64, (COLUMNS,)),
    ]
)
ROW = np.dtype(
    [
        ("heights", np.int64, (COLUMNS,)),
        ("tops", np.int64, (COLUMNS,)),  # the ply of each column's highest piece, or BOARD
        ("capped", np.int64),  # a mask of columns
        ("used", np.int64),  # a mask of pieces
        ("move", np.int64),  # the one made at this ply
        ("contacts", np.int64),  # the mask of the columns that bear it
        ("load", np.float64, (3,)),  # scratch: its weight with all it bears, and the two moments
    ]
)


class Sketch(NamedTuple):
    poses: Annotated[NDArray[np.void], POSE]
    rows: Annotated[NDArray[np.void], ROW]  # by ply
    reach: RowsOf[NDArray[np.float64]]  # by mask of columns and normal: how far their hull extends
    stone_weight: float
    covers_top: bool  # the reading of rule 5


def new_sketch(poses: list[list[Pose]], margin: float, stone_weight: float, cover: str) -> Sketch:
    """Lay out an empty board for pieces with these poses."""
    table = [_pose_record(piece, pose) for piece, each in enumerate(poses) for pose in each]
    rows = np.zeros(2 * len(poses) + 1, ROW)
    rows["tops"] = BOARD
    extents = SQUARES @ NORMALS.T + (0.5 - margin) * np.abs(NORMALS).sum(axis=1)
    in_mask = np.arange(1 << COLUMNS)[:, None] >> np.arange(COLUMNS) & 1
    reach = np.where(in_mask[:, :, None], extents, -np.inf).max(axis=1)
    return Sketch(np.array(table, POSE), rows, reach, stone_weight, cover == "top")


def _pose_record(piece: int, pose: Pose) -> tuple[object, ...]:
    underside, faces = dict(pose.underside), top_faces(pose.cells)
    tops = {(x, y): z + 1 for x, y, z in pose.cells}
    return (
        piece,
        len(pose.cells),
        np.sum(pose.cells, axis=0)[:2],
        [underside.get(column, ABSENT) for column in range(COLUMNS)],
        [tops.get(square, 0) for square in RING],
        [faces.count(column) for column in range(COLUMNS)],
    )


@inline
def move_count(sketch: Sketch, ply: int) -> int:
    return COLUMNS if ply & 1 else len(sketch.poses)


@kernel
def play(sketch: Sketch, ply: int, move: int) -> bool:
    """Make a move if it is legal, and say whether it is."""
    row = sketch.rows[ply]
    if ply & 1:
        if row["tops"][move] == BOARD or row["capped"] >> move & 1:
            return False
        _carry_over(sketch, ply, move)
        sketch.rows[ply + 1]["capped"] |= 1 << move
        return True
    return not row["used"] >> sketch.poses[move]["piece"] & 1 and _lower(sketch, ply, move)


@inline
def _lower(sketch: Sketch, ply: int, move: int) -> bool:
    row, after, pose = sketch.rows[ply], sketch.rows[ply + 1], sketch.poses[move]
    height = contacts = 0
    for column in range(COLUMNS):
        height = max(height, row["heights"][column] - pose["underside"][column])
    for column in range(COLUMNS):
        contacts |= (row["heights"][column] - pose["underside"][column] == height) << column
    if contacts & row["capped"] or not _covers_enough(sketch, ply, move, contacts):
        return False
    _carry_over(sketch, ply, move)
    row["contacts"] = contacts
    after["used"] |= 1 << pose["piece"]
    for column in range(COLUMNS):
        if pose["top"][column]:
            after["heights"][column] = height + pose["top"][column]
            after["tops"][column] = ply
            after["capped"] &= ~(1 << column)
    return True


@inline
def _covers_enough(sketch: Sketch, ply: int, move: int, contacts: int) -> bool:
    tops, covered = sketch.rows[ply]["tops"], sketch.poses[move]["top"]
    for contact in range(COLUMNS):
        if contacts >> contact & 1 and tops[contact] != BOARD:
            faces = sketch.poses[sketch.rows[tops[contact]]["move"]]["top_faces"]
            surplus = 0
            for column in range(COLUMNS):
                if sketch.covers_top:
                    surplus += faces[column] if covered[column] else -faces[column]
                elif covered[column]:
                    surplus += 1 if tops[column] != BOARD else -1
            if surplus <= 0:
                return False
    return True


@inline
def _carry_over(sketch: Sketch, ply: int, move: int) -> None:
    row, after = sketch.rows[ply], sketch.rows[ply + 1]
    row["move"] = move
    after["capped"], after["used"] = row["capped"], row["used"]
    for column in range(COLUMNS):
        after["heights"][column] = row["heights"][column]
        after["tops"][column] = row["tops"][column]


@helper
def seems_to_stand(sketch: Sketch, last: int) -> bool:
    """Guess whether the tower stands after the move at ply `last`."""
    for ply in range(0, last + 1, 2):
        load, pose = sketch.rows[ply]["load"], sketch.poses[sketch.rows[ply]["move"]]
        load[0], load[1], load[2] = pose["cubes"], pose["moment"][0], pose["moment"][1]
    for ply in range(last, -1, -1):
        if ply & 1:
            column = sketch.rows[ply]["move"]
            _press(sketch, ply, column, sketch.stone_weight, SQUARES[column, 0], SQUARES[column, 1])
        elif not _pass_load_down(sketch, ply):
            return False
    return True


@inline
def _pass_load_down(sketch: Sketch, ply: int) -> bool:
    row = sketch.rows[ply]
    contacts, weight = row["contacts"], row["load"][0]
    x, y = row["load"][1] / weight, row["load"][2] / weight
    for side in range(len(NORMALS)):
        if x * NORMALS[side, 0] + y * NORMALS[side, 1] > sketch.reach[contacts, side]:
            return False
    total = mean_x = mean_y = 0.0
    for column in range(COLUMNS):
        share = (contacts >> column & 1) * _nearness(column, x, y)
        total += share
        mean_x, mean_y = mean_x + share * SQUARES[column, 0], mean_y + share * SQUARES[column, 1]
    # Every share acts off the middle of its square by the same offset, which keeps the moments.
    dx, dy = x - mean_x / total, y - mean_y / total
    for column in range(COLUMNS):
        if contacts >> column & 1:
            share = weight * _nearness(column, x, y) / total
            _press(sketch, ply, column, share, SQUARES[column, 0] + dx, SQUARES[column, 1] + dy)
    return True


@inline
def _nearness(column: int, x: float, y: float) -> float:
    return float(1 / (0.2 + (SQUARES[column, 0] - x) ** 2 + (SQUARES[column, 1] - y) ** 2))


@inline
def _press(sketch: Sketch, ply: int, column: int, weight: float, x: float, y: float) -> None:
    """Put a weight on whatever was on top of a column before a ply."""
    bearer = sketch.rows[ply]["tops"][column]
    if bearer != BOARD:
        load = sketch.rows[bearer]["load"]
        load[0], load[1], load[2] = load[0] + weight, load[1] + weight * x, load[2] + weight * y
