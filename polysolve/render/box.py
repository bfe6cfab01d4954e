"""A puzzle's box, with its openings dark."""

from polysolve.model.box import SIDES
from polysolve.model.puzzle import Puzzle
from polysolve.render.bodies import Body
from polysolve.render.figures import Figure, caption, column, flow
from polysolve.render.isometric import SEEN_NORMALS, isometric
from polysolve.render.look import SOLID, TURNS
from polysolve.render.palette import WALL

EDGE = 20  # pixels
_VIEWS = {SOLID: "top, front and right", "below": "bottom, left and back"}


def box_figures(puzzle: Puzzle, width: float) -> list[Figure]:
    """Draw the box, if there is one: from above, and from below if any opening is there."""
    if not puzzle.walls:
        return []
    figures = []
    for view, sides in _VIEWS.items():
        turn = TURNS[view]
        faces = ((cell, SIDES[side]) for side, cells in puzzle.openings or () for cell in cells)
        opened = {(turn(cell), turn(way)) for cell, way in faces if turn(way) in SEEN_NORMALS}
        if opened or view == SOLID:
            box = Body(frozenset(turn(cell) for cell in puzzle.target.cells), WALL)
            picture = isometric([box], EDGE, min(width, 10 * EDGE), opened=opened)
            figures.append(column([picture, caption(sides, 11)], 5))
    return [column([caption("The box is open where it is dark:", 13), flow(figures, width, 24)], 8)]
