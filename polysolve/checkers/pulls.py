"""Whether an assembly is a *plain packing*: one that comes apart by straight pulls alone.

Some pieces can be pulled out toward a side just if no other piece lies in their way. Taking them
out blocks nothing, so any pull will do, and the test needs no search. It shares no code with the
search for moves. `compiled_checkers.pulls` is its twin.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from polysolve.base.limits import MAX_HANDLED
from polysolve.checkers.bodies import bodies_of
from polysolve.geometry.cells import Cell
from polysolve.model.puzzle import is_flat
from polysolve.results.answers import Solution

InTheWay = Mapping[int, set[int]]  # toward one side: by piece, those that lie in its way


def is_tiling(assembly: Solution) -> bool:
    """Say whether an assembly is left together unless its moves are asked for."""
    puzzle = assembly.puzzle
    return (len(assembly) > MAX_HANDLED and not puzzle.walls) or is_flat(puzzle)


def pulls_apart(assembly: Solution) -> bool:
    """Say whether pulls alone leave single pieces and an empty box. Too many are not tried."""
    if len(assembly) > MAX_HANDLED:
        return False
    bodies = bodies_of(assembly) if assembly.puzzle.walls else [each.cells for each in assembly]
    sides = _sides_of(bodies)
    parts = [set(range(len(bodies)))]
    while parts:
        part = parts.pop()
        if len(part) < 2:
            continue
        # If any set can leave, so can the rest the other way, and one of them has this piece.
        choices = (_with_all_in_its_way(min(part), side, part) for side in sides)
        leaving = next((pieces for pieces in choices if pieces != part), None)
        if leaving is None:
            return False
        parts += [leaving, part - leaving]
    return True


def _sides_of(bodies: Sequence[Sequence[Cell]]) -> list[InTheWay]:
    cubes = sorted((cell, piece) for piece, body in enumerate(bodies) for cell in body)
    sides: list[InTheWay] = []
    for axis in range(3):
        ahead, behind = defaultdict[int, set[int]](set), defaultdict[int, set[int]](set)
        passed = defaultdict[tuple[int, int], set[int]](set)  # by line of the grid
        for cell, piece in cubes:
            line = passed[cell[axis - 1], cell[axis - 2]]
            behind[piece] |= line
            line.add(piece)
        for piece, others in behind.items():
            for other in others:
                ahead[other].add(piece)
        sides += [ahead, behind]
    return sides


def _with_all_in_its_way(piece: int, side: InTheWay, part: set[int]) -> set[int]:
    going, waiting = {piece}, [piece]
    while waiting:
        more = (side[waiting.pop()] & part) - going
        going |= more
        waiting += more
    return going
