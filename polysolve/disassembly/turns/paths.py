"""Find a path for one turn, by a flood through its free poses.

The poses are divided into coarse *bins*, and the flood keeps the first pose that reaches each.
From there it *pushes* six ways: on, back, and to each side. A push is a few safe steps, which
give way to whatever they meet, and are shorter where it is tight. So a passage may be far narrower
than a bin. The flood always goes on from the greatest angle: a set that is free runs straight
through, and one that is blocked has few poses.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.disassembly.slides.gaps import Numbers
from polysolve.disassembly.turns.scene import (
    QUARTER,
    TICK,
    Pose,
    Scene,
    clamped,
    scene_for,
    step,
)
from polysolve.native.jit import helper, inline
from polysolve.native.signatures import RowsOf

BIN_TICKS, BIN_SIDE = 16, 0.25  # 2.5 degrees, and cells
ANGLES = QUARTER // BIN_TICKS + 1
DRIFT_BINS, MOST_BINS = 3, 15  # to either side: of a turn, and of any flood
BINS_ACROSS = 2 * MOST_BINS + 1
UNDER_WAY = QUARTER // 3  # 30 degrees
LEEWAY = 0.25  # cells of drift, for a step of a bin's angle
HOMEWARD = 0.05  # cells by which such a step tries to lessen the drift
SIDE_STEPS, LEAST_GAIN = 4, 0.01  # of a push to one side
PUSHES = np.array([[1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1], [-1, 0, 0]])
MOST_NODES, SURVEYED_NODES = 1 << 14, 1 << 12
NONE = -1

# A pose that has been reached, the one before it, and the next that waits at the same angle.
_LINKS = [(name, np.int64) for name in ("parent", "next", "pushes")]
NODE = np.dtype([("tick", np.int64), ("u", np.float64), ("v", np.float64), *_LINKS])
_COUNTS = [(name, np.int64) for name in ("nodes", "floods", "farthest")]
TALLY = np.dtype([*_COUNTS, ("middle_u", np.float64), ("middle_v", np.float64)])  # of a survey
FIRST, LAST = range(2)


class Planner(NamedTuple):
    scene: Scene
    nodes: Annotated[NDArray[np.void], NODE]
    reached: Numbers  # by bin: the last flood that reached it
    ends: NDArray[np.bool_]  # by bin of drift: whether the last survey may have ended there
    waiting: RowsOf[Numbers]  # by angle: the FIRST and the LAST node that has pushes left
    tally: Annotated[NDArray[np.void], TALLY]  # one element


def planner_for(spots: int) -> Planner:
    return Planner(
        scene=scene_for(spots),
        nodes=np.empty(MOST_NODES, NODE),
        reached=np.zeros(ANGLES * BINS_ACROSS**2, np.int64),
        ends=np.empty(BINS_ACROSS**2, np.bool_),
        waiting=np.empty((ANGLES, 2), np.int64),
        tally=np.zeros(1, TALLY),
    )


def poses_to(planner: Planner, last: int) -> list[tuple[float, float, float]]:
    """Return the degrees and the drift of each pose of a path, but for those on a straight line."""
    poses = [(90.0, 0.0, 0.0)]
    while last != NONE:
        tick, u, v, last, _, _ = planner.nodes[last].item()
        pose = 90 * tick / QUARTER, round(u, 5), round(v, 5)
        if len(poses) > 1 and pose[1:] == poses[-1][1:] == poses[-2][1:]:
            poses.pop()
        if pose != poses[-1]:
            poses.append(pose)
    return poses[::-1]


@inline
def find_path(planner: Planner) -> int:
    """Return the last node of a path for the whole turn, or NONE. It ends next to no drift."""
    return _flood(planner, 0.0, False)


@inline
def survey(planner: Planner, spread: float) -> bool:
    """Flood the poses of all pivots within so many cells, and say whether a turn gets under way.

    One such flood costs far less than one for each pivot that leads nowhere.
    """
    tally, setting = planner.tally[0], planner.scene.setting[0]
    _flood(planner, spread, True)
    is_cut_short = tally["nodes"] >= SURVEYED_NODES
    tally["middle_u"], tally["middle_v"] = setting["pivot_u"], setting["pivot_v"]
    if tally["farthest"] < UNDER_WAY and not is_cut_short:
        return False
    for number, last_flood in enumerate(planner.reached[-len(planner.ends) :]):
        planner.ends[number] = is_cut_short or last_flood == tally["floods"]
    return True


@inline
def may_end(planner: Planner) -> bool:
    """Say whether the last survey allows for the end of the turn about the scene's pivot."""
    tally, setting = planner.tally[0], planner.scene.setting[0]
    u, v = setting["pivot_u"] - tally["middle_u"], setting["pivot_v"] - tally["middle_v"]
    if abs(u) + abs(v) > BIN_SIDE * (MOST_BINS - DRIFT_BINS):
        return True  # the survey did not go so far
    return bool(planner.ends[_bin_number(Pose(0, u + v, v - u))])


@helper
def _flood(planner: Planner, spread: float, is_survey: bool) -> int:
    tally, nodes, waiting = planner.tally[0], planner.nodes, planner.waiting
    tally["nodes"] = tally["farthest"] = 0
    tally["floods"] += 1
    for angle in range(ANGLES):
        waiting[angle, FIRST] = NONE
    _claim_bin(planner, _add_node(planner, NONE, Pose(0, 0.0, 0.0)))
    angle = 0
    while angle >= 0 and tally["nodes"] < (SURVEYED_NODES if is_survey else MOST_NODES):
        start = waiting[angle, FIRST]
        if start == NONE:
            angle -= 1
            continue
        push = PUSHES[nodes[start]["pushes"]]
        nodes[start]["pushes"] += 1
        if nodes[start]["pushes"] == len(PUSHES):
            waiting[angle, FIRST] = nodes[start]["next"]
        before = tally["nodes"]
        end = _push(planner, start, push, spread)
        if end == NONE or not _is_open(planner, _pose_of(planner, end), spread):
            tally["nodes"] = before
            continue
        tick, u, v = _pose_of(planner, end)
        tally["farthest"] = max(tally["farthest"], tick)
        if tick == QUARTER and _bin_of(u) == _bin_of(v) == 0 and not is_survey:
            return end
        _claim_bin(planner, end)
        angle = max(angle, tick // BIN_TICKS)
    return NONE


@inline
def _push(planner: Planner, start: int, push: Numbers, spread: float) -> int:
    """Return the node in which a push ends, or NONE if it gets nowhere new."""
    now = _pose_of(planner, start)
    aim = Pose(
        now.tick + push[0] * BIN_TICKS, now.u + push[1] * BIN_SIDE, now.v + push[2] * BIN_SIDE
    )
    if not _is_open(planner, aim, spread):
        return NONE
    if push[0]:
        return _push_round(planner, start, aim.tick)
    return _push_aside(planner, start, push[1] * BIN_SIDE, push[2] * BIN_SIDE)


@inline
def _push_round(planner: Planner, node: int, goal: int) -> int:
    now, ticks = _pose_of(planner, node), BIN_TICKS
    while now.tick != goal:
        ticks = min(ticks, abs(goal - now.tick))
        share = ticks / BIN_TICKS
        pull = share * HOMEWARD
        u, v = now.u - clamped(now.u, -pull, pull), now.v - clamped(now.v, -pull, pull)
        tick = now.tick + (ticks if goal > now.tick else -ticks)
        is_clear, u, v = step(planner.scene, now, Pose(tick, u, v), share * LEEWAY)
        if is_clear:
            now, ticks = Pose(tick, u, v), 2 * ticks
            node = _add_node(planner, node, now)
        else:
            ticks //= 2
        if node == NONE or not ticks:
            return NONE
    return node


@inline
def _push_aside(planner: Planner, node: int, du: float, dv: float) -> int:
    start = now = _pose_of(planner, node)
    for _ in range(SIDE_STEPS):
        aim_u = BIN_SIDE * _bin_of(start.u) + du if du else now.u
        aim_v = BIN_SIDE * _bin_of(start.v) + dv if dv else now.v
        is_clear, u, v = step(planner.scene, now, Pose(now.tick, aim_u, aim_v), BIN_SIDE)
        if not is_clear or abs(u - now.u) + abs(v - now.v) < LEAST_GAIN:
            break
        now = Pose(now.tick, u, v)
        node = _add_node(planner, node, now)
        if node == NONE or _bin_number(now) != _bin_number(start):
            return node
    return NONE


@inline
def _is_open(planner: Planner, pose: Pose, spread: float) -> bool:
    """Say whether a pose is within bounds, and in a bin that has not been reached."""
    most = min(DRIFT_BINS + spread * TICK * pose.tick / BIN_SIDE, MOST_BINS)
    if not 0 <= pose.tick <= QUARTER or max(abs(_bin_of(pose.u)), abs(_bin_of(pose.v))) > most:
        return False
    return bool(planner.reached[_bin_number(pose)] != planner.tally[0]["floods"])


@inline
def _claim_bin(planner: Planner, node: int) -> None:
    pose = _pose_of(planner, node)
    planner.reached[_bin_number(pose)] = planner.tally[0]["floods"]
    queue = planner.waiting[pose.tick // BIN_TICKS]
    if queue[FIRST] == NONE:
        queue[FIRST] = node
    else:
        planner.nodes[queue[LAST]]["next"] = node
    queue[LAST] = node


@inline
def _add_node(planner: Planner, parent: int, pose: Pose) -> int:
    number = planner.tally[0]["nodes"]
    if number == MOST_NODES:
        return NONE
    node = planner.nodes[number]
    node["tick"], node["u"], node["v"] = pose
    node["parent"], node["next"], node["pushes"] = parent, NONE, 0
    planner.tally[0]["nodes"] += 1
    return int(number)


@inline
def _pose_of(planner: Planner, number: int) -> Pose:
    node = planner.nodes[number]
    return Pose(node["tick"], node["u"], node["v"])


@inline
def _bin_of(drift: float) -> int:
    return int(drift / BIN_SIDE + 2 * MOST_BINS + 0.5) - 2 * MOST_BINS


@inline
def _bin_number(pose: Pose) -> int:
    row = pose.tick // BIN_TICKS * BINS_ACROSS + _bin_of(pose.u) + MOST_BINS
    return row * BINS_ACROSS + _bin_of(pose.v) + MOST_BINS
