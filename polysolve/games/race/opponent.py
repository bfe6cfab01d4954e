"""The computer's moves in Race, as the one who fixes the cube and as the solver."""

from polysolve.api import estimate_by_position
from polysolve.base.errors import OutOfTime
from polysolve.games.board import board_of
from polysolve.games.effort import Effort
from polysolve.games.moves import Move, Start, Stop, TakeBack
from polysolve.games.race.rules import Race
from polysolve.geometry.cells import neighbours
from polysolve.model.parts import Placement

# Below the hard level, it packs by eye: it looks at so many placements, and never lifts a piece.
LOOKS = {"easy": 20, "medium": 1_000}


def choose(game: Race, effort: Effort) -> Move:
    if game.phase == "fix":
        return _hardest_start(game, effort)
    if game.phase == "start":
        return Start()
    if game.seconds_left() <= 0:
        return Stop()
    if effort.level == "hard":
        hint = game.hint(cancel=effort.watch.is_cancelled)
        if hint.place or hint.take_back:
            return hint.place or TakeBack(hint.take_back[0])
    return _snuggest(game, effort) or Stop()


def _hardest_start(game: Race, effort: Effort) -> Placement:
    """Fix the cube on the cell with the fewest solutions, as counted or else estimated."""
    seed = effort.random.getrandbits(31)
    starts = [move for move in game.legal_moves() if isinstance(move, Placement)]
    effort.random.shuffle(starts)
    try:
        estimates = estimate_by_position(game.puzzle, seed=seed, cancel=effort.watch.is_cancelled)
    except OutOfTime:  # it was cancelled
        return starts[0]
    return min(starts, key=lambda cube: estimates[cube.cells[0]].value)


def _snuggest(game: Race, effort: Effort) -> Placement | None:
    """Choose a large piece, with as few faces as can be toward empty cells."""
    board = board_of(game.puzzle)
    empty = game.puzzle.target.cells.difference(*(placement.cells for placement in game.placed))

    def looseness(placement: Placement) -> tuple[int, int]:
        around = [each for cell in placement.cells for each in neighbours(cell)]
        open_faces = sum(cell in empty and cell not in placement.cells for cell in around)
        return -len(placement.cells), open_faces

    options = list(board.fitting(game.hand, game.placed))
    effort.random.shuffle(options)
    return min(options[: LOOKS.get(effort.level)], key=looseness, default=None)
