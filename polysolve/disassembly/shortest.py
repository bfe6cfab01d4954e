"""Find the moves that take one solution apart, and have the checker replay them.

`memory` is in megabytes. If the `plays` have slides alone first, turns are used only for the
separations that need them.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from polysolve.base.deadline import clock
from polysolve.base.limits import MAX_HANDLED
from polysolve.checkers.moves import check_disassembly
from polysolve.checkers.pulls import pulls_apart
from polysolve.disassembly.slides.dismantler import Dismantler
from polysolve.encode.orientations import TURNED
from polysolve.geometry.transforms import SYMMETRIES, Transform
from polysolve.options import Plays
from polysolve.results.answers import Solution
from polysolve.results.disassembly import Disassembly


def disassembled(solution: Solution, memory: int, plays: Plays) -> Solution | None:
    """Return a solution with its disassembly, or None if none is found."""
    disassembly = shortest_disassembly(solution, memory, plays)
    return None if disassembly is None else checked(solution, disassembly)


def checked(solution: Solution, disassembly: Disassembly) -> Solution:
    """Return a solution with a disassembly, once the checker has replayed it."""
    check_disassembly(solution, disassembly)
    return replace(solution, disassembly=disassembly)


def shortest_disassembly(solution: Solution, memory: int, plays: Plays) -> Disassembly | None:
    """Find the moves, which are still to be `checked`."""
    play, prefers_slides = plays[-1], None in plays
    if len(solution) > MAX_HANDLED or pulls_apart(solution):
        upright = Dismantler(solution, memory).take_apart()
        if upright and all(move.separates for move in upright.steps):
            return upright  # so it keeps its handiest moves
        if not upright and play is None:
            return None
    image = _canonical_turn(solution)
    by_slides = Dismantler(solution, memory, image).take_apart() if prefers_slides else None
    if by_slides or play is None:
        return by_slides
    by_turns = partial(_by_turns, solution, memory, image, play, least_play=True)
    # The search of turns is not complete, so the second way may succeed where the first fails.
    return (None if prefers_slides else by_turns(slides_first=False)) or by_turns(slides_first=True)


def comes_apart(solution: Solution, memory: int) -> bool:
    """Say whether slides take a solution apart, which is quicker than finding the fewest."""
    return Dismantler(solution, memory, shortest=False).take_apart() is not None


def turns_apart(solution: Solution, memory: int, play: float) -> bool:
    """Say whether a way is found with turns, which is quicker than finding the shortest."""
    image = _canonical_turn(solution)
    return bool(_by_turns(solution, memory, image, play, least_play=False, slides_first=True))


def _by_turns(
    solution: Solution,
    memory: int,
    image: Transform,
    play: float,
    least_play: bool,
    slides_first: bool,
) -> Disassembly | None:
    with clock.paused():
        from polysolve.disassembly.turns.dismantler import TurningDismantler
        from polysolve.disassembly.turns.holders import has_trapped_piece

    if has_trapped_piece(solution, memory, play):
        return None
    return TurningDismantler(solution, memory, image, play, least_play, slides_first).take_apart()


def _canonical_turn(assembly: Solution) -> Transform:
    """Return the rotation or reflection that gives the least image, whatever the pieces' names.

    Where several shortest ways lead to a separation, the rest of the level depends on which is
    taken. An assembly is taken apart in this image, so that it has one level however it lies.
    """
    sizes = np.array([len(placement.cells) for placement in assembly])
    keys = TURNED @ np.array([cell for placement in assembly for cell in placement.cells]).T
    corner = keys.min(axis=1, keepdims=True)
    keys -= corner
    owners = np.minimum.reduceat(keys, sizes.cumsum() - sizes, axis=1).repeat(sizes, axis=1)
    group_of = {piece.name: str(piece.group) for piece in assembly.puzzle.pieces}
    _, groups = np.unique([group_of[each.piece] for each in assembly], return_inverse=True)
    order = keys.argsort(axis=1)
    by_key = [np.take_along_axis(each, order, axis=1) for each in (keys, owners)]
    walls = TURNED @ np.array(list(assembly.puzzle.walls), np.int64).reshape(-1, 3).T - 2 * corner
    images = np.hstack([*by_key, groups.repeat(sizes)[order], np.sort(walls, axis=1)])
    return SYMMETRIES[min(range(len(images)), key=lambda turn: images[turn].tobytes())]
