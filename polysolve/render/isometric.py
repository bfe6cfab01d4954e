"""The isometric view, from above the front right corner: z is up, x runs down to the right, and
y up to the right."""

from collections.abc import Iterable, Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from polysolve.geometry.cells import Cell, opposite, plus
from polysolve.render.bodies import Body, central, closed_up
from polysolve.render.figures import FRAME_INK, Figure, as_text, label, number
from polysolve.render.palette import AIR, OPENING, ink_on, shaded

Point = tuple[float, float]

_TOWARD_EYE = (1, -1, 1)


class _Face(NamedTuple):
    normal: Cell
    sides: tuple[Cell, ...]  # the offsets to the four neighbours in its plane, in order round it
    light: float


_FACES = (
    _Face((0, 0, 1), ((1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)), 1.0),
    _Face((0, -1, 0), ((1, 0, 0), (0, 0, 1), (-1, 0, 0), (0, 0, -1)), 0.88),
    _Face((1, 0, 0), ((0, 1, 0), (0, 0, 1), (0, -1, 0), (0, 0, -1)), 0.74),
)


SEEN_NORMALS = [face.normal for face in _FACES]


def isometric(
    bodies: Sequence[Body],
    edge: float,
    most: float,
    mould: bool = False,
    opened: Iterable[tuple[Cell, Cell]] = (),
) -> Figure:
    """Draw the solid bodies with edges of `edge` pixels, or less to fit a square of `most`.

    With `mould`, the floor and the far walls of all the cells stand behind them. The faces that
    are `opened`, each a cell and a normal, are dark.
    """
    drawn = closed_up([cell for body in bodies for cell in body.cells])
    solids = [body for body in bodies if not body.hollow] or ([] if mould else bodies)
    solids = [body._replace(cells=frozenset(map(drawn.__getitem__, body.cells))) for body in solids]
    room = frozenset(drawn.values() if mould else ())
    view = _View({cell: body for body in solids for cell in body.cells}, edge, most, room)
    view.opened = {(drawn[cell], normal) for cell, normal in opened}
    walls = "".join(view.walls(cell, room) for cell in sorted(room, key=_depth))
    cubes = "".join(map(view.cube, sorted(view.nearest.values(), key=lambda c: (_depth(c), c))))
    return Figure(view.width, view.height, walls + cubes + "".join(map(view.label, solids)))


def cubes_in_sight(cells: frozenset[Cell]) -> int:
    """Count the cubes of one body that show a whole face."""
    view = _View(dict.fromkeys(cells, Body(cells, "")), 1, 1)
    return sum(any(view.in_sight(cell, face) for face in _FACES) for cell in cells)


class _View:
    def __init__(
        self, bodies: Mapping[Cell, Body], edge: float, most: float, room: Iterable[Cell] = ()
    ) -> None:
        self._bodies = bodies
        self.opened = set[tuple[Cell, Cell]]()
        # Cubes on one line of sight hide each other exactly, so only the nearest is drawn.
        self.nearest = {_sight_line(cell): cell for cell in sorted(bodies, key=_depth)}
        xs, ys = zip(*map(_flatten, [*self.nearest.values(), *room]), strict=True)
        self._left, self._top = min(xs) - sqrt(3) / 2, min(ys) - 1
        width, height = max(xs) - min(xs) + sqrt(3), max(ys) - min(ys) + 2
        self._edge = min(edge, most / max(width, height))
        self.width, self.height = width * self._edge, height * self._edge

    def cube(self, cell: Cell) -> str:
        body = self._bodies[cell]
        faces = [face for face in _FACES if plus(cell, face.normal) not in self._bodies]
        if not faces:
            return ""
        line = min(1.5, self._edge / 14)
        paths, creases = [], []
        for normal, sides, light in faces:
            corners = [self._spot(cell, normal, sides[i - 1], sides[i]) for i in range(4)]
            texts = [f"{number(x)} {number(y)}" for x, y in corners]
            colour = OPENING if (cell, normal) in self.opened else body.colour
            fill, grid = shaded(colour, light), shaded(colour, 0.86 * light)
            paths.append(f'<path d="M{"L".join(texts)}z" fill="{fill}" stroke="{grid}"/>')
            for i, side in enumerate(sides):
                beside = plus(cell, side)
                if beside not in body.cells or plus(beside, normal) in self._bodies:
                    creases.append(f"M{texts[i]}L{texts[(i + 1) % 4]}")
        ink = f'stroke="{shaded(body.colour, 0.22)}" stroke-width="{number(line)}"'
        paths.append(f'<path d="{"".join(creases)}" fill="none" {ink}/>' if creases else "")
        title = f"<title>{as_text(body.title)}</title>" if body.title else ""
        return f'<g stroke-width="{number(line / 2)}">{title}{"".join(paths)}</g>\n'

    def walls(self, cell: Cell, room: frozenset[Cell]) -> str:
        """Draw the faces of a cell that part it from what is behind the room."""
        paths = []
        for front, sides, light in _FACES:
            back = opposite(front)
            if plus(cell, back) not in room:
                corners = (self._spot(cell, back, sides[i - 1], sides[i]) for i in range(4))
                outline = "L".join(f"{number(left)} {number(top)}" for left, top in corners)
                fill = shaded(AIR, (2 + light) / 3)
                paths.append(f'<path d="M{outline}z" fill="{fill}" stroke="{FRAME_INK}"/>')
        return "".join(paths)

    def label(self, body: Body) -> str:
        """Label a body on a face that is wholly in sight, if it has one."""
        if not body.label:
            return ""
        for face in _FACES:
            if cells := [cell for cell in body.cells if self.in_sight(cell, face)]:
                x, y = self._spot(central(cells), face.normal)
                return label(body.label, x, y, 0.86 * self._edge, ink_on(body.colour))
        return ""

    def in_sight(self, cell: Cell, face: _Face) -> bool:
        ahead = plus(cell, face.normal)
        forward = [other.normal for other in _FACES if other is not face]
        screens = [ahead, *(plus(ahead, normal) for normal in forward), plus(cell, _TOWARD_EYE)]
        nearest = (self.nearest.get(_sight_line(screen), cell) for screen in screens)
        return all(_depth(other) <= _depth(cell) for other in nearest)

    def _spot(self, cell: Cell, *offsets: Cell) -> Point:
        """Return the pixel of a cell's centre, shifted by half of each offset."""
        x, y = _flatten(sum(axis) / 2 for axis in zip(cell, cell, *offsets, strict=True))
        return (x - self._left) * self._edge, (y - self._top) * self._edge


def _flatten(point: Iterable[float]) -> Point:
    x, y, z = point
    return (x + y) * sqrt(3) / 2, (x - y) / 2 - z


def _depth(cell: Cell) -> int:
    """Return a number that grows toward the eye."""
    return cell[0] - cell[1] + cell[2]


def _sight_line(cell: Cell) -> tuple[int, int]:
    return cell[0] - cell[2], cell[1] + cell[2]
