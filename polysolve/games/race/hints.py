"""Whether a half-built shape can still be finished, and what to do next."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from polysolve.api import decide
from polysolve.model.parts import Placement
from polysolve.model.puzzle import Puzzle
from polysolve.options import WatchOptions


@dataclass(frozen=True, slots=True)
class Hint:
    """Either a piece to `place`, or pieces to `take_back`, after which the rest can be built.

    `finishable` speaks of the position as it stands, and is None if time ran out on the question.
    """

    finishable: bool | None
    place: Placement | None = None
    take_back: tuple[str, ...] = ()


def find_hint(
    puzzle: Puzzle, placed: Sequence[Placement], time_limit: float, options: WatchOptions
) -> Hint:
    """Advise on a position whose first placement, the single cube, cannot be taken back."""
    search = partial(decide, buildable=False, threads=1, **options)
    verdict = search(puzzle.replace(placed=placed), time_limit=time_limit / 2)
    if verdict.solution is not None:
        missing = [placement for placement in verdict.solution if placement not in placed]
        return Hint(True, place=max(missing, key=lambda placement: len(placement.cells)))
    # Keep each piece, the oldest first, that still leaves a way to finish.
    kept = [placed[0]]
    seconds = time_limit / 2 / len(placed)
    for placement in placed[1:]:
        trial = [*kept, placement]
        is_new = len(trial) < len(placed)
        if is_new and search(puzzle.replace(placed=trial), time_limit=seconds).solution:
            kept = trial
    blockers = tuple(placement.piece for placement in reversed(placed) if placement not in kept)
    return Hint(False if verdict.status == "unsolvable" else None, take_back=blockers)
