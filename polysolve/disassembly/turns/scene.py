"""One turn as a flat scene, and a single safe step through it.

Cubes stay in their layers. So in each layer, *movers* are squares that turn among upright
*blocks*: other cubes, and walls. The plane has the axes u and v, and it is mirrored if need be, so
that every turn goes from u toward v. A *pose* is an angle in *ticks*, and a drift in u and v.

Two rectangles are apart if one of their four axes parts them. For a step, each mover and block
choose an axis that parts them now, and it must still part them after. That leaves the drift a
convex *room* with eight sides. Any pose in it is reached in a straight line, since a gap can sag
only so much between the two ends.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.disassembly.slides.gaps import Numbers, Shapes
from polysolve.disassembly.turns.orientations import across
from polysolve.native.bits import trailing_zeros
from polysolve.native.jit import helper, inline

QUARTER = 576  # ticks
TICK = np.pi / 2 / QUARTER  # radians
SINES = np.sin(TICK * np.arange(QUARTER + 1)).clip(1e-9)  # which may be divided by
MARGIN = 0.0005  # cells: the least gap on any path, which rounding cannot use up
COMFORT = 0.04  # the gap that a step keeps where it can
NO_BOX = -1
U, V, ALONG, ASIDE = 0, 2, 4, 6  # a room's sides: by each axis, that behind and then that ahead

MOVER = np.dtype([("u", np.float64), ("v", np.float64), ("first", np.int64), ("end", np.int64)])
BLOCK = np.dtype([(name, np.float64) for name in ("u", "v", "half_u", "half_v")])
LAYER = np.dtype([(name, np.int64) for name in ("height", "first", "walls_end", "end")])
_COUNTS = [(name, np.int64) for name in ("movers", "blocks", "layers", "work")]
SETTING = np.dtype([*_COUNTS, *((name, np.float64) for name in ("half", "pivot_u", "pivot_v"))])

Records = NDArray[np.void]


class Scene(NamedTuple):
    movers: Annotated[Records, MOVER]  # each with the range of the blocks that it can meet
    blocks: Annotated[Records, BLOCK]  # layer by layer, the walls first
    layers: Annotated[Records, LAYER]
    room: NDArray[np.float64]  # by side: how far it is from the drift that is wanted
    setting: Annotated[Records, SETTING]  # one element


class Lying(NamedTuple):
    """How the pieces of a state lie."""

    shapes: Numbers
    places: Numbers
    box: int  # which of them is the box, or NO_BOX


def scene_for(spots: int) -> Scene:
    lists = np.empty(spots, MOVER), np.empty(spots, BLOCK), np.empty(spots, LAYER)
    return Scene(*lists, np.empty(8), np.zeros(1, SETTING))


@helper
def set_up(scene: Scene, shapes: Shapes, lying: Lying, going: int, spin: int, play: float) -> None:
    """Make the scene in which a set of pieces turns, about a pivot that is still to be chosen."""
    setting, axis, sense = scene.setting[0], spin >> 1, 1 - 2 * (spin & 1)
    setting["movers"] = setting["blocks"] = setting["layers"] = 0
    setting["half"] = (1 - play) / 2
    staying, rest = (1 << len(lying.places)) - 1 & ~going, going
    while rest:
        piece, rest = trailing_zeros(rest), rest & (rest - 1)
        for entry in range(
            shapes.starts[lying.shapes[piece]], shapes.starts[lying.shapes[piece] + 1]
        ):
            height, u, v = across(shapes.spots[2, entry] + 2 * lying.places[piece], axis)
            layer = scene.layers[_layer_at(scene, shapes, lying, staying, spin, height)]
            mover = scene.movers[setting["movers"]]
            mover["u"], mover["v"], mover["first"] = u / 2, sense * v / 2, layer["first"]
            mover["end"] = layer["walls_end"] if (height | u | v) & 1 else layer["end"]
            setting["movers"] += mover["end"] > mover["first"]


@helper
def _layer_at(
    scene: Scene, shapes: Shapes, lying: Lying, staying: int, spin: int, height: int
) -> int:
    """Return the number of a layer, whose blocks are listed when it is first asked for."""
    setting = scene.setting[0]
    for number in range(setting["layers"]):
        if scene.layers[number]["height"] == height:
            return number
    layer = scene.layers[setting["layers"]]
    layer["height"], layer["first"] = height, setting["blocks"]
    if lying.box != NO_BOX:
        _add_blocks(scene, shapes, lying, lying.box, spin, height)
    layer["walls_end"] = setting["blocks"]
    for piece in range(len(lying.places)):
        if staying >> piece & 1 and piece != lying.box:
            _add_blocks(scene, shapes, lying, piece, spin, height)
    layer["end"] = setting["blocks"]
    setting["layers"] += 1
    return int(setting["layers"] - 1)


@helper
def _add_blocks(
    scene: Scene, shapes: Shapes, lying: Lying, piece: int, spin: int, height: int
) -> None:
    setting, shape, sense = scene.setting[0], lying.shapes[piece], 1 - 2 * (spin & 1)
    setting["work"] += shapes.starts[shape + 1] - shapes.starts[shape]
    for entry in range(shapes.starts[shape], shapes.starts[shape + 1]):
        own_height, u, v = across(shapes.spots[2, entry] + 2 * lying.places[piece], spin >> 1)
        is_joint = piece != lying.box and (own_height | u | v) & 1
        if own_height == height and not is_joint:
            block = scene.blocks[setting["blocks"]]
            block["u"], block["v"] = u / 2, sense * v / 2
            block["half_u"] = block["half_v"] = setting["half"]
            if piece == lying.box:
                block["half_u"], block["half_v"] = (~u & 1) / 2, (~v & 1) / 2
            setting["blocks"] += 1


@helper
def ends_free(scene: Scene) -> bool:
    """Say whether the whole turn leaves every mover in a place that nothing has."""
    setting = scene.setting[0]
    for mover in scene.movers[: setting["movers"]]:
        u = setting["pivot_u"] + setting["pivot_v"] - mover["v"]
        v = setting["pivot_v"] - setting["pivot_u"] + mover["u"]
        setting["work"] += mover["end"] - mover["first"]
        for block in scene.blocks[mover["first"] : mover["end"]]:
            if (block["u"] == u) & (block["v"] == v):
                return False
    return True


class Pose(NamedTuple):
    tick: int
    u: float
    v: float


@helper
def step(scene: Scene, now: Pose, wanted: Pose, leeway: float) -> tuple[bool, float, float]:
    """Find a drift near the wanted one, at its angle, to which a straight line is clear.

    It differs from the present one by at most the `leeway`, in u and in v.
    """
    if not _make_room(scene, now, wanted, leeway):
        return False, 0.0, 0.0
    gap = COMFORT
    is_found, u, v = _nearest(scene.room, now, wanted, leeway, gap)
    while not is_found and gap > MARGIN:
        gap = max(gap / 2, MARGIN)
        is_found, u, v = _nearest(scene.room, now, wanted, leeway, gap)
    return is_found, wanted.u + u, wanted.v + v


@inline
def _make_room(scene: Scene, now: Pose, wanted: Pose, leeway: float) -> bool:
    """Measure the room, or return False if the step is too long for some gap that there is now."""
    setting, room = scene.setting[0], scene.room
    half, pivot_u, pivot_v = setting["half"], setting["pivot_u"], setting["pivot_v"]
    c0, s0 = SINES[QUARTER - now.tick], SINES[now.tick]
    c1, s1 = SINES[QUARTER - wanted.tick], SINES[wanted.tick]
    angle = TICK * abs(wanted.tick - now.tick)
    for side in range(8):
        room[side] = 1 + 4 * leeway
    for mover in scene.movers[: setting["movers"]]:
        u, v = mover["u"] - pivot_u, mover["v"] - pivot_v
        radius = (u * u + v * v) ** 0.5
        near = half * 2**0.5 + MARGIN + radius * angle + leeway  # of a block, on both its axes
        # An eighth of the greatest second derivative that a gap can have along the step.
        sag = ((radius + 1.5 * near + 1.5) * angle + 3 * leeway) * angle / 8
        u0, v0 = pivot_u + c0 * u - s0 * v + now.u, pivot_v + s0 * u + c0 * v + now.v
        u1, v1 = pivot_u + c1 * u - s1 * v + wanted.u, pivot_v + s1 * u + c1 * v + wanted.v
        setting["work"] += mover["end"] - mover["first"]
        for block in scene.blocks[mover["first"] : mover["end"]]:
            before = _offsets(u0 - block["u"], v0 - block["v"], c0, s0)
            if max(abs(before[0]) - block["half_u"], abs(before[1]) - block["half_v"]) > near:
                continue
            after = _offsets(u1 - block["u"], v1 - block["v"], c1, s1)
            needed_before = _extents(half, block["half_u"], block["half_v"], c0, s0)
            needed_after = _extents(half, block["half_u"], block["half_v"], c1, s1)
            side, widest = -1, -np.inf
            for axis in range(4):
                is_behind = before[axis] < 0
                gap = (-after[axis] if is_behind else after[axis]) - needed_after[axis]
                if abs(before[axis]) - needed_before[axis] >= MARGIN + sag and gap > widest:
                    side, widest = 2 * axis + is_behind, gap
            if side < 0:
                return False
            room[side] = min(room[side], widest - sag)
    return True


@inline
def _offsets(u: float, v: float, c: float, s: float) -> tuple[float, float, float, float]:
    """Measure an offset along the two axes of a block, and the two of a mover."""
    return u, v, c * u + s * v, c * v - s * u


@inline
def _extents(
    half: float, half_u: float, half_v: float, c: float, s: float
) -> tuple[float, float, float, float]:
    """Return the offsets at which a mover and a block touch, along those axes."""
    square = half * (c + s)
    along, aside = half_u * c + half_v * s, half_u * s + half_v * c
    return half_u + square, half_v + square, half + along, half + aside


@helper
def _nearest(
    room: NDArray[np.float64], now: Pose, wanted: Pose, leeway: float, gap: float
) -> tuple[bool, float, float]:
    """Return a change of the wanted drift, and a small one, that keeps a gap from every side."""
    c, s = SINES[QUARTER - wanted.tick], SINES[wanted.tick]
    least_u = max(gap - room[U], now.u - wanted.u - leeway)
    most_u = min(room[U + 1] - gap, now.u - wanted.u + leeway)
    least_v = max(gap - room[V], now.v - wanted.v - leeway)
    most_v = min(room[V + 1] - gap, now.v - wanted.v + leeway)
    least_along, most_along = gap - room[ALONG], room[ALONG + 1] - gap
    least_aside, most_aside = gap - room[ASIDE], room[ASIDE + 1] - gap

    # The room is where an upright rectangle overlaps a turned one. These u have some v in it.
    least_u = max(least_u, (least_along - s * most_v) / c, (c * least_v - most_aside) / s)
    most_u = min(most_u, (most_along - s * least_v) / c, (c * most_v - least_aside) / s)
    least_u = max(least_u, c * least_along - s * most_aside)
    most_u = min(most_u, c * most_along - s * least_aside)
    if least_u > most_u or least_v > most_v or least_along > most_along or least_aside > most_aside:
        return False, 0.0, 0.0

    u = v = 0.0
    for _ in range(3):  # to and fro between the rectangles, toward their nearest common point
        along = clamped(c * u + s * v, least_along, most_along)
        aside = clamped(c * v - s * u, least_aside, most_aside)
        u = clamped(c * along - s * aside, least_u, most_u)
        v = clamped(s * along + c * aside, least_v, most_v)
    least = max((least_along - c * u) / s, (least_aside + s * u) / c)
    most = min((most_along - c * u) / s, (most_aside + s * u) / c)
    return True, u, clamped(clamped(v, least, most), least_v, most_v)


@inline
def clamped(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)
