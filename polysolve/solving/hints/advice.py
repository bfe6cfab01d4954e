"""Decide a board, and then find the hint that goes with the verdict."""

from contextlib import suppress
from dataclasses import replace

from polysolve.base.deadline import Deadline
from polysolve.base.errors import InputError, LimitReached
from polysolve.model.parts import Placement
from polysolve.model.positions import only_position
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, deadline_of
from polysolve.results.answers import Solution, Verdict, rests_on_search, shared_fields
from polysolve.results.hints import Hint
from polysolve.results.reasons import Wording
from polysolve.solving.hands import has_tried_all
from polysolve.solving.hints.blockers import Blockers
from polysolve.solving.hints.forced import first_forced
from polysolve.solving.instance import Instance
from polysolve.solving.proofs.prover import by_volume
from polysolve.solving.result import Refuted, first_decided, verdict_of
from polysolve.solving.solve import solve_one

PATIENCE_SECONDS = 10  # once the board is decided, if there is no time limit
QUICK_SEARCHES = 20  # which end sooner than a linear program would load


def find_hint(given: Puzzle, board: Puzzle, settings: Settings) -> Hint:
    """Advise on a board, which is a `given` puzzle with more pieces placed. Only those may move."""
    deadline = deadline_of(settings)
    limit = settings["time_limit"]
    settings = settings | {"time_limit": limit and limit / 2, "wants_reason": False}
    settings["patience"] = QUICK_SEARCHES
    verdict = _with_plain_reason(solve_one(board, settings), given, board, settings)
    hint = Hint(**shared_fields(verdict), solution=verdict.solution, puzzle=board)
    if limit is None:
        deadline = Deadline(PATIENCE_SECONDS, deadline)
    if verdict and verdict.solution:
        return _with_next_piece(hint, verdict.solution, settings, deadline)
    movable = [placement for placement in board.placed if placement not in given.placed]
    if not movable:
        return hint
    if isinstance(by_volume(given), Refuted):
        return replace(hint, fewest=True)
    blockers = Blockers(given, movable, settings)
    with suppress(LimitReached, InputError), deadline:  # the matrix may be past its limits
        blockers.search(deadline)
    is_stuck = verdict.status == "unsolvable" or has_tried_all(verdict, settings)
    return replace(hint, blockers=blockers.best, fewest=blockers.are_fewest and is_stuck)


def _with_plain_reason(
    verdict: Verdict, given: Puzzle, board: Puzzle, settings: Settings
) -> Verdict:
    """Where a search has refuted the board, look for a cause that can be seen on it."""
    if not rests_on_search(verdict):
        return verdict
    if (position := only_position(given)) and only_position(board) is None:
        return replace(verdict, reason=Wording(board).covered(position))
    cause = by_volume(board)
    if not isinstance(cause, Refuted):
        with suppress(InputError):  # the matrix may be past its limits
            instance = Instance(board, settings)
            cause = first_decided(look() for look in (instance.at_a_glance, instance.small_cause))
    return verdict_of(cause) if isinstance(cause, Refuted) else verdict


def _with_next_piece(
    hint: Hint, solution: Solution, settings: Settings, deadline: Deadline
) -> Hint:
    """Choose a piece that is forced, if any is. Low pieces come first, as others rest on them."""
    placed = set(solution.puzzle.placed)
    missing = sorted((each for each in solution if each not in placed), key=_awkwardness)
    if not missing:
        return hint
    place, forced = first_forced(solution.puzzle, missing, settings, deadline)
    return replace(hint, place=place, forced=forced)


def _awkwardness(placement: Placement) -> tuple[int, int]:
    return min(z for _, _, z in placement.cells), -len(placement.cells)
