"""Look for overlaps along a disassembly by close samples, with polygons that are clipped."""

from itertools import pairwise, product
from math import ceil, cos, dist, radians, sin

import polysolve as ps
from tests.disassembly.plain import DIRECTIONS
from tests.disassembly.plain_box import beside, walls_of

SAMPLE_DEGREES, SAMPLE_CELLS = 0.5, 0.02
WALL = 1e-5  # half of its thickness


def overlap(polygon, low, high):
    """Say whether some of a convex polygon is inside an upright rectangle."""
    for axis, (sign, bound) in product(range(2), [(1, low), (-1, high)]):
        inside = []
        for a, b in pairwise([*polygon, *polygon[:1]]):
            da, db = (sign * (point[axis] - bound[axis]) for point in (a, b))
            if da > 0:
                inside.append(a)
            if (da > 0) != (db > 0):
                inside.append([p + (q - p) * da / (da - db) for p, q in zip(a, b, strict=True)])
        polygon = inside
    return bool(polygon)


def posed(point, turn, pose):
    """Return where a pose puts a point, by Rodrigues' formula."""
    k, r = turn.axis, [p - q for p, q in zip(point, turn.pivot, strict=True)]
    c, s = cos(radians(pose[0])), sin(radians(pose[0]))
    along = k[0] * r[0] + k[1] * r[1] + k[2] * r[2]
    cross = [k[i - 2] * r[i - 1] - k[i - 1] * r[i - 2] for i in range(3)]
    return [
        turn.pivot[i] + c * r[i] + s * cross[i] + (1 - c) * along * k[i] + pose[1 + i]
        for i in range(3)
    ]


def samples(path):
    for a, b in pairwise(path):
        count = ceil(max(abs(b[0] - a[0]) / SAMPLE_DEGREES, dist(a[1:], b[1:]) / SAMPLE_CELLS, 1))
        for n in range(count + 1):
            yield [p + (q - p) * n / count for p, q in zip(a, b, strict=True)]


def collides(turn, play, moving, staying, walls=()):
    """Say whether a sample finds any of some pieces in a cube that stays, or in a wall."""
    half, axis = (1 - play) / 2, [*map(abs, turn.axis)].index(1)
    flat = [i for i in range(3) if i != axis]
    cubes = [(cell, (half,) * 3) for cell in staying]
    panes = [(_middle(a, b), [0.5 if a[i] == b[i] else WALL for i in range(3)]) for a, b in walls]
    pairs = [(cell, block) for piece in moving for cell in piece for block in cubes + panes]
    for piece in moving:
        joints = (
            _middle(c, beside(c, d)) for c in piece for d in DIRECTIONS if beside(c, d) in piece
        )
        pairs += product(set(joints), panes)
    pairs = [(at, block) for at, block in pairs if at[axis] == block[0][axis]]
    for pose in samples(turn.path):
        middles = {at: posed(at, turn, pose) for at, _ in pairs}
        for at, (middle, halves) in pairs:
            if dist(middles[at], middle) < 1.42:
                corners = [posed(each, turn, pose) for each in _corners(at, half, flat)]
                low, high = ([middle[i] + sign * halves[i] for i in flat] for sign in (-1, 1))
                if overlap([[corner[i] for i in flat] for corner in corners], low, high):
                    return True
    return False


def _middle(a, b):
    return tuple((p + q) / 2 for p, q in zip(a, b, strict=True))


def _corners(at, half, flat):
    for signs in (1, 1), (1, -1), (-1, -1), (-1, 1):
        offsets = dict(zip(flat, signs, strict=True))
        yield [at[i] + half * offsets.get(i, 0) for i in range(3)]


def has_a_collision(solution, disassembly):
    """Make every move, and sample each turn."""
    bodies = [set(each.cells) for each in solution]
    parts = [{*range(len(bodies)), "box"}]
    walls = walls_of(solution.puzzle) if solution.puzzle.walls else ()
    for step in disassembly.steps:
        [part] = (each for each in parts if each > set(step.placements))
        moving = [bodies[n] for n in step.placements]
        if isinstance(step, ps.Turn):
            staying = [c for n in part - {"box", *step.placements} for c in bodies[n]]
            if collides(step, disassembly.play, moving, staying, walls if "box" in part else ()):
                return True
            ends = [{tuple(map(round, posed(c, step, step.path[-1]))) for c in m} for m in moving]
        elif step.distance is None:
            part.difference_update(step.placements)
            parts.append(set(step.placements))
            continue
        else:
            offset = [step.distance * each for each in step.direction]
            ends = [{beside(cell, offset) for cell in body} for body in moving]
        for n, end in zip(step.placements, ends, strict=True):
            bodies[n] = end
    return False
