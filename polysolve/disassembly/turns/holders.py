"""Whether a piece is trapped by its *holder* alone: the box, or else the largest piece.

Then the whole assembly is too, which spares moving its loose pieces round one another in very many
ways. A piece that is trapped is so wherever it can get to, so one search settles many assemblies.
"""

from functools import lru_cache

from polysolve.checkers.pulls import pulls_apart
from polysolve.disassembly.turns.dismantler import TurningDismantler
from polysolve.disassembly.turns.states import EXTRA_PLAY
from polysolve.geometry.transforms import SYMMETRIES
from polysolve.model.parts import Placement
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Solution

Holder = tuple[Placement, ...]  # a piece, or nothing for the box


def has_trapped_piece(assembly: Solution, memory: int, play: float) -> bool:
    if len(assembly) < 2:
        return False
    pieces = sorted(assembly, key=lambda each: len(each.cells))
    holder: Holder = () if assembly.puzzle.walls else (pieces.pop(),)
    if len(pieces) < 2 or (holder and len(holder[0].cells) == len(pieces[-1].cells)):
        return False
    known = _verdicts(assembly.puzzle, holder, play)
    for piece in reversed(pieces):
        if piece not in known:
            known |= _judged(Solution(assembly.puzzle, (piece, *holder)), memory, play)
        if known[piece]:
            return True
    return False


@lru_cache(maxsize=256)
def _verdicts(puzzle: Puzzle, holder: Holder, play: float) -> dict[Placement, bool]:
    """Return the table in which to keep whether placements are trapped."""
    return {}


def _judged(alone: Solution, memory: int, play: float) -> dict[Placement, bool]:
    """Say whether the first piece is trapped, and if so, where else."""
    piece = alone.placements[0]
    if pulls_apart(alone):
        return {piece: False}
    dismantler = TurningDismantler(alone, memory, SYMMETRIES[0], play + EXTRA_PLAY)
    if dismantler.take_apart():
        return {piece: False}
    reached = (piece._replace(cells=cells) for cells in dismantler.places_of_trapped(0))
    return dict.fromkeys([piece, *reached], True)
