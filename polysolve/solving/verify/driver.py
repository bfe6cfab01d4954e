"""Verify promises. Small shapes go to the settler, and whatever that leaves to the general way."""

from collections.abc import Iterator, Sequence
from itertools import chain, takewhile
from typing import NamedTuple

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import InputError
from polysolve.base.progress import Progress
from polysolve.compiled_checkers.claims import SEARCHED
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, deadline_of
from polysolve.results.answers import Status, worst_status
from polysolve.results.report import BadInput, Entry, Report
from polysolve.results.verdicts import Verdicts
from polysolve.small.promises import FOR_REPORT, FOR_STATUS
from polysolve.small.workshop import coordinates_of
from polysolve.solving.verify.settler import MOST_SHAPES, settler_for


class Draft(NamedTuple):
    """What the settler has made of a promise."""

    verdicts: Verdicts | None = None  # None if it has not tried
    is_final: bool = False
    seconds: float = 0.0


def verify_puzzle(puzzle: Puzzle, settings: Settings, cancel: Deadline | None = None) -> Report:
    settings["watch"].show(lambda: Progress("no position is decided yet", 0.0))
    (draft,) = _first_drafts([puzzle], settings, cancel, FOR_REPORT)
    return _report(puzzle, draft, settings, cancel)


def verify_entries(
    entries: list[Entry], settings: Settings, cancel: Deadline
) -> Iterator[Report | BadInput]:
    """Yield the results of some entries, all of which are puzzles, in order."""
    puzzles = [entry.puzzle for entry in entries if isinstance(entry.puzzle, Puzzle)]
    drafts = iter(list[Draft]())
    for number, (entry, puzzle) in enumerate(zip(entries, puzzles, strict=True)):
        try:
            if (draft := next(drafts, None)) is None:
                coming = puzzles[number : number + MOST_SHAPES]
                drafts = iter(_first_drafts(coming, settings, cancel, FOR_REPORT))
                draft = next(drafts)
            yield _report(puzzle, draft, settings, cancel, entry.source)
        except InputError as error:
            yield BadInput(entry.source, f"{entry.source}: {error}")


def promise_status(puzzle: Puzzle, settings: Settings, cancel: Deadline) -> Status:
    """Say only whether a promise is kept, which one impossible position settles."""
    (draft,) = _first_drafts([puzzle], settings, cancel, FOR_STATUS)
    if draft.verdicts and (draft.is_final or draft.verdicts.tally["unsolvable"]):
        return worst_status(draft.verdicts.tally, unconfirmed=False)
    with clock.paused():
        from polysolve.solving.verify.verifier import general_status
    return general_status(puzzle, settings, deadline_of(settings, cancel, draft.seconds))


def completed(puzzle: Puzzle, draft: Draft, settings: Settings, deadline: Deadline) -> Verdicts:
    """Go on from a draft by the general way, and keep the verdicts that decide more."""
    with clock.paused():
        from polysolve.solving.verify.verifier import general_verdicts
    if draft.verdicts is None:
        return general_verdicts(puzzle, settings, deadline)
    (refuted,) = (draft.verdicts.verdict_number == SEARCHED).nonzero()
    general = general_verdicts(puzzle, settings, deadline, refuted.tolist())
    return min(general, draft.verdicts, key=lambda verdicts: verdicts.tally["unknown"])


def _first_drafts(
    puzzles: Sequence[Puzzle], settings: Settings, cancel: Deadline | None, purpose: int
) -> list[Draft]:
    """Return a draft for the first puzzle, and for as many more as the same call can settle."""
    began = clock.now()
    is_cancelled = settings["watch"].is_cancelled() or (cancel and cancel.passed)
    settler = None if is_cancelled else settler_for(puzzles[0], settings)
    if settler is None:
        return [Draft()]
    alike = [puzzles[0], *takewhile(settler.suits, puzzles[1:])]
    cells = [sorted(puzzle.target.cells) for puzzle in alike]
    shapes = coordinates_of(chain.from_iterable(cells)).reshape(len(alike), -1, 3)
    done = settler.settle(shapes, settings, purpose)
    summaries = settler.claims.summary[:done].tolist()
    seconds_a_step = (clock.now() - began) / sum(steps for _, _, steps, _ in summaries)
    drafts = []
    for shape, (_, _, steps, is_final) in enumerate(summaries):
        verdicts = settler.verdicts(shape, alike[shape], cells[shape])
        drafts.append(Draft(verdicts, bool(is_final), steps * seconds_a_step))
    return drafts


def _report(
    puzzle: Puzzle,
    draft: Draft,
    settings: Settings,
    cancel: Deadline | None,
    source: str | None = None,
) -> Report:
    if draft.verdicts and draft.is_final and not settings["confirm"]:
        return Report(puzzle, draft.verdicts, draft.seconds, source=source)
    began = clock.now() - draft.seconds
    deadline = deadline_of(settings, cancel, draft.seconds)
    verdicts = draft.verdicts
    if verdicts is None or not draft.is_final:
        verdicts = completed(puzzle, draft, settings, deadline)
    if settings["confirm"]:
        with clock.paused():
            from polysolve.solving.verify.confirm import confirm
        confirm(verdicts, settings, deadline)
    return Report(puzzle, verdicts, clock.now() - began, settings["confirm"], source)
