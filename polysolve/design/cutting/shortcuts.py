"""What turns do to designs that were judged by slides alone."""

import logging
from dataclasses import replace

from polysolve.base.deadline import Deadline
from polysolve.base.errors import LimitReached
from polysolve.design.cutting.rounds import GRACE_SECONDS, counted_up_to
from polysolve.disassembly.shortest import disassembled
from polysolve.options import Settings, until_cancelled
from polysolve.results.cuts import OPENING, Cut

SECONDS = 10  # for one design, or what the time limit leaves
_notes = logging.getLogger("polysolve")


def with_shortcut(cut: Cut, goal: str, settings: Settings, deadline: Deadline) -> Cut:
    """Add any way with turns that has a lower level. Warn if turns let a rival out of its box."""
    turning = settings | {"turns": True}
    seconds = min(max(deadline.seconds_left, GRACE_SECONDS), SECONDS)
    try:
        with Deadline(seconds, until_cancelled(settings)) as limit:
            if cut.level[0] > 1:
                turned = disassembled(cut.solution, settings["memory"], (settings["play"],))
                if turned and turned.disassembly and turned.disassembly.level[0] < cut.level[0]:
                    cut = replace(cut, shortcut=turned.disassembly)
            if goal == OPENING and counted_up_to(2, cut.puzzle, True, turning, limit) > 1:
                _notes.warning("note: with turns, a second solution comes out; see `turns=True`")
    except LimitReached:
        _notes.warning("note: the search for turns that make a design easier was cut short")
    return cut
