"""An assembly as solid bodies: its pieces, and last its box if it has one.

A body is a list of *spots*, which are coordinates doubled. A piece has one for each cube. In a box
it also has one for each *joint* between two of its cubes, or a wall would pass between them.
"""

from polysolve.geometry.cells import Cell, neighbours, plus
from polysolve.results.answers import Solution
from polysolve.results.moves import Move, Turn

Body = list[Cell]


def bodies_of(assembly: Solution) -> list[Body]:
    if not (walls := assembly.puzzle.walls):
        return [[(2 * x, 2 * y, 2 * z) for x, y, z in each.cells] for each in assembly]
    return [*(_with_joints(set(each.cells)) for each in assembly), sorted(walls)]


def moved(body: Body, move: Move) -> Body:
    """Return a body as a move leaves it. A separation leaves it where it was."""
    if isinstance(move, Turn):
        ends = (turned_spot(spot, move) for spot in body)
        return [(round(x), round(y), round(z)) for x, y, z in ends]
    dx, dy, dz = (2 * (move.distance or 0) * each for each in move.direction)
    return [(x + dx, y + dy, z + dz) for x, y, z in body]


def turned_spot(spot: Cell, turn: Turn) -> list[float]:
    """Return where a spot is after the whole turn, which may be off the grid."""
    axis, u, v = axes_of(turn)
    degrees, *shift = turn.path[-1]
    sense = 1 if degrees * turn.axis[axis] > 0 else -1
    pivot = [2 * each for each in turn.pivot]
    end = list(map(float, spot))
    end[u] = pivot[u] - sense * (spot[v] - pivot[v]) + 2 * shift[u]
    end[v] = pivot[v] + sense * (spot[u] - pivot[u]) + 2 * shift[v]
    return end


def axes_of(turn: Turn) -> tuple[int, int, int]:
    """Return the axis of a turn, and the two across it, right-handed."""
    axis = [*map(abs, turn.axis)].index(1)
    return axis, (axis + 1) % 3, (axis + 2) % 3


def _with_joints(cubes: set[Cell]) -> Body:
    joined = ((cube, other) for cube in cubes for other in (cube, *neighbours(cube)))
    return sorted({plus(cube, other) for cube, other in joined if other in cubes})
