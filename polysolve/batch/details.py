"""Every kind of count: exact or estimated, in all or by position, here or on workers."""

import logging
from collections import defaultdict
from dataclasses import replace
from functools import partial

from polysolve.base.deadline import clock
from polysolve.base.errors import InputError, LimitReached
from polysolve.checkers.solutions import forms
from polysolve.cover.subject import Subject
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings, convention_of
from polysolve.results.counts import Count, Estimate
from polysolve.solving.count.driver import count_solutions
from polysolve.solving.count.estimate import estimate_count
from polysolve.solving.verify.by_position import count_positions, estimate_positions

ASSEMBLY_SECONDS = 30  # at least, for the plain count beside a buildable one


def exact_count(subject: Subject, settings: Settings) -> Count:
    if not _uses_workers(settings):
        return count_solutions(subject, settings)
    from polysolve.batch.count import KeptRunner, claim_for_count
    from polysolve.parallel.checkpoint import open_checkpoint

    with open_checkpoint(settings["checkpoint"]) as checkpoint:
        claim_for_count(checkpoint, subject, settings)
        return count_solutions(subject, settings, KeptRunner(subject, checkpoint))


def count_at_positions(puzzle: Puzzle, settings: Settings) -> Count:
    if settings["checkpoint"] is None:
        return count_positions(puzzle, settings)
    from polysolve.batch.positions import SavingKeeper
    from polysolve.parallel.checkpoint import open_checkpoint

    with open_checkpoint(settings["checkpoint"]) as checkpoint:
        return count_positions(puzzle, settings, partial(SavingKeeper, checkpoint))


def details_of(subject: Subject, estimate: bool, by_position: bool, settings: Settings) -> Count:
    if estimate or by_position:
        _refuse_what_needs_a_plain_count(estimate, settings)
    if by_position and settings["rotations_only"]:
        raise InputError("counts by position are raw, so `rotations_only=` does not apply")
    puzzle = subject if isinstance(subject, Puzzle) else None
    if puzzle:
        _note_congruent_pieces(puzzle)
    began = clock.now()
    if by_position:
        count = _by_position(puzzle, estimate, settings)
    elif estimate:
        count = Count(0, False, estimate=estimate_count(subject, settings))
    else:
        count = exact_count(subject, settings)
    seconds = clock.now() - began
    if settings["buildable"] and count.complete:
        count = replace(count, assemblies=_assemblies(subject, settings, seconds))
    convention = convention_of(settings) if puzzle and not by_position else "raw"
    if settings["turns"]:
        count = replace(count, play=settings["play"])
    buildable = bool(settings["buildable"])
    return replace(
        count, buildable=buildable, convention=convention, seconds=seconds, puzzle=puzzle
    )


def _uses_workers(settings: Settings) -> bool:
    is_kept = settings["checkpoint"] is not None
    return is_kept or settings["client"] is not None or settings["processes"]


def _refuse_what_needs_a_plain_count(estimate: bool, settings: Settings) -> None:
    if estimate and settings["checkpoint"] is not None:
        raise InputError("`checkpoint=` does not go with `estimate=`")
    for name in ("limit", "buildable", "client", "processes"):
        if settings.get(name) not in (None, False):
            raise InputError(f"`{name}=` goes with neither `estimate=` nor `by_position=`")


def _by_position(puzzle: Puzzle | None, estimate: bool, settings: Settings) -> Count:
    if puzzle is None:
        raise InputError("an exact cover has no single cube to count the positions of")
    if not estimate:
        return count_at_positions(puzzle, settings)
    try:
        estimates = estimate_positions(puzzle, settings)
    except LimitReached as limit:
        return Count(limit.found, False, obstacle=str(limit))
    # Symmetric positions share one sample, so their errors add up.
    total = Estimate(sum(each.value for each in estimates), sum(each.error for each in estimates))
    return Count(0, False, estimate=total, by_position=estimates)


def _assemblies(subject: Subject, settings: Settings, seconds_spent: float) -> int | None:
    """Count them all, if that is quick. Locks can settle far more than any search could count."""
    seconds = max(seconds_spent, ASSEMBLY_SECONDS)
    if (limit := settings["time_limit"]) is not None:
        seconds = max(min(seconds, limit - seconds_spent), 0)
    plain = settings | {
        "buildable": False,
        "keeps_groups": True,
        "time_limit": seconds,
        "limit": None,
    }
    count = count_solutions(subject, plain)
    return count.found if count.complete else None


def _note_congruent_pieces(puzzle: Puzzle) -> None:
    """They may explain a surprising count."""
    names_by_form = defaultdict(list)
    for piece in puzzle.pieces:
        names_by_form[forms(piece, puzzle.moves)].append(repr(piece.name))
    for names in names_by_form.values():
        if len(names) > 1:
            logging.getLogger("polysolve").info(
                "note: pieces %s are congruent but count as different; "
                "make them one piece with a count if they are interchangeable",
                ", ".join(names),
            )
