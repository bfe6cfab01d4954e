"""Hand out rounds to the workers, until there have been enough or the time is up."""

import hashlib
import json
from functools import cached_property, partial
from math import inf

from polysolve.base.deadline import Deadline
from polysolve.base.errors import LimitReached
from polysolve.base.progress import Progress
from polysolve.design.cutting.brief import BoxBrief, Brief
from polysolve.design.cutting.levels import climb
from polysolve.design.cutting.openings import narrow
from polysolve.design.cutting.rounds import GRACE_SECONDS, Outcome, Round
from polysolve.design.cutting.shortcuts import with_shortcut
from polysolve.design.cutting.study import Line, Study
from polysolve.design.cutting.tinkering import tinker
from polysolve.design.cutting.unique import harden
from polysolve.design.cutting.workbench import Workbench
from polysolve.geometry.polycube import Polycube
from polysolve.options import Settings, until_cancelled
from polysolve.parallel.checkpoint import Checkpoint, content_key, open_checkpoint
from polysolve.parallel.choice import share_of, workers_for
from polysolve.parallel.workers import Slot, Workers, one_by_one
from polysolve.results.cuts import LEVEL, TURNS, Cuts

FEW_ROUNDS, ROUNDS_PER_THREAD = 4, 10  # by default; the second is for a level that can rise
MOST_ROUNDS = 40  # by default, while there is no design at all


class _Search:
    def __init__(
        self,
        brief: Brief | BoxBrief,
        best: int,
        rounds: int | None,
        settings: Settings,
        deadline: Deadline,
    ) -> None:
        self.study = Study(brief, best)
        self.share = share_of(settings, settings["threads"]) | {"threads": 1, "time_limit": None}
        self._brief, self._rounds = brief, rounds
        self._settings, self._deadline = settings, deadline
        self._threads = 1

    def run(self, workers: Workers, checkpoint: Checkpoint) -> None:
        study, deadline, settings = self.study, self._deadline, self._settings
        work, cancel = (
            one_by_one(partial(_play, self._brief, self.share)),
            until_cancelled(settings),
        )
        line_of: dict[int, Line] = {}  # by the seed of a round under way
        # Rounds end at the time limit by themselves, and then have something to show.
        while not cancel.passed and deadline.seconds_left > -2 * GRACE_SECONDS:
            self._threads, number = workers.threads(), study.designs.rounds + len(line_of)
            is_wanted = number < self._rounds_wanted() and not deadline.passed
            if is_wanted and len(line_of) < self._threads:
                line, task = study.next_round(number, settings["seed"], deadline.seconds_left)
                line_of[task.seed] = line
                workers.start(work, Slot(task))
            elif line_of:
                for slot in workers.finished():
                    study.learn(line_of.pop(slot.input.seed), slot.input, slot.output or Outcome())
                    study.save(checkpoint)
                    settings["watch"].show(self.progress)
            else:
                break

    def progress(self) -> Progress:
        designs, limit = self.study.designs, self._settings["time_limit"] or inf
        by_time = 1 - self._deadline.seconds_left / limit if limit < inf else 0
        by_rounds = designs.rounds / self._rounds_wanted()
        return Progress(designs.summary, min(max(by_time, by_rounds), 1), designs)

    def _rounds_wanted(self) -> float:
        if self._rounds is not None:
            return self._rounds
        is_timed = self._settings["time_limit"] is not None
        usual = ROUNDS_PER_THREAD * self._threads if self._can_climb else FEW_ROUNDS
        if not self.study.designs:
            return inf if is_timed else max(usual, MOST_ROUNDS)
        return inf if is_timed and self._can_climb else usual

    @cached_property
    def _can_climb(self) -> bool:
        brief = self._brief
        if isinstance(brief, BoxBrief):
            return True
        return brief.goal == TURNS or (brief.goal == LEVEL and brief.has_gaps)


def search(
    brief: Brief | BoxBrief, best: int, rounds: int | None, settings: Settings, deadline: Deadline
) -> Cuts:
    searching = _Search(brief, best, rounds, settings, deadline)
    study = searching.study
    with open_checkpoint(settings["checkpoint"]) as checkpoint:
        turns = f", with turns at a play of {settings['play']}" if settings["turns"] else ""
        checkpoint.claim(
            command="cut", goal=brief.goal + turns, target_or_pieces=_content_key(brief)
        )
        study.restore(checkpoint, searching.share, until_cancelled(settings))
        settings["watch"].show(searching.progress)
        with workers_for(settings) as workers:
            searching.run(workers, checkpoint)
    if not study.designs:
        raise LimitReached(study.why_none())
    del study.designs[best:]  # a checkpoint may hold more
    if settings["turns"] is None:
        study.designs[:] = [
            with_shortcut(it, brief.goal, settings, deadline) for it in study.designs
        ]
    return study.designs


def _play(brief: Brief | BoxBrief, settings: Settings, task: Round, cancel: Deadline) -> Outcome:
    if isinstance(brief, BoxBrief):
        return narrow(brief, task, settings, cancel)
    improve = climb if brief.goal == LEVEL else harden
    if brief.goal == TURNS or (brief.openings is not None and not brief.is_flat):
        improve = tinker
    return improve(Workbench(brief, task.seed), task, settings, cancel)


def _content_key(brief: Brief | BoxBrief) -> str:
    if isinstance(brief, BoxBrief):
        return content_key(brief.puzzle, with_groups=True)
    cells = [sorted(each) for each in (brief.target.cells, brief.target.optional)]
    sizes = brief.sizes.listed, brief.sizes.is_exact, brief.count, brief.holes
    kept = [placement.cells for placement in brief.kept]
    start = sorted(list(Polycube(piece).canonical()) for piece in brief.start)
    content = [*cells, sorted(brief.rivals_in.optional), sizes, kept, start, brief.moves]
    box = [] if brief.openings is None else [brief.openings]
    return hashlib.sha256(json.dumps([*content, *box]).encode()).hexdigest()
