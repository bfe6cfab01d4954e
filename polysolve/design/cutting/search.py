"""Hand out rounds to the workers, and keep the best designs and a checkpoint.

A *line* is a fresh round and all that go on from it. Some lines never get far, so the better ones
get more rounds, and fresh ones are begun all the time.
"""

import hashlib
import json
from dataclasses import dataclass
from functools import partial
from math import inf
from random import Random
from typing import Any

from polysolve.base.deadline import Deadline
from polysolve.base.errors import LimitReached
from polysolve.base.progress import Progress
from polysolve.base.values import whole
from polysolve.base.words import counted
from polysolve.design.cutting.brief import Brief
from polysolve.design.cutting.levels import climb
from polysolve.design.cutting.rounds import GRACE_SECONDS, Outcome, Round, confirmed
from polysolve.design.cutting.unique import harden
from polysolve.design.cutting.workbench import Workbench
from polysolve.geometry.polycube import Polycube
from polysolve.options import Settings, deadline_of, until_cancelled
from polysolve.parallel.checkpoint import Checkpoint, open_checkpoint
from polysolve.parallel.choice import share_of, workers_for
from polysolve.parallel.workers import Slot, one_by_one
from polysolve.results.cuts import DEFAULT_ROUNDS, LEVEL, UNIQUE, Cut, Cuts

SHORT_ROUNDS, LONG_ROUND = 8, 5  # the first show something soon, but long ones climb higher
FRESH_SHARE = 1 / 3  # of the effort
WEARINESS = 0.1  # the power of a line's rounds in vain that its merit is divided by
MOST_LINES = 64
MOST_ROUNDS = 40  # by default, while there is no design at all


_LACKING = {UNIQUE: "comes apart", LEVEL: "interlocks and comes apart"}


@dataclass
class Line:
    merit: float = 0
    ends: tuple[bytes, ...] = ()
    in_vain: int = 0  # rounds begun since its merit last rose

    @property
    def promise(self) -> float:
        return float(self.merit / (1 + self.in_vain) ** WEARINESS)


class Study:
    """All that a search has come to."""

    def __init__(self, brief: Brief, best: int) -> None:
        self.designs = Cuts()
        self._brief, self._best = brief, best
        self._has_begun = False
        self._owed_to_fresh = 0.0  # in short rounds
        self._lines: list[Line] = []
        self._owners: dict[Cut, bytes] = {}

    def next_round(self, number: int, seed: int, seconds: float) -> tuple[Line, Round]:
        line = Line()
        if self._lines and self._owed_to_fresh <= 0:
            line = max(self._lines, key=lambda each: each.promise)
        length = 1 if number < SHORT_ROUNDS or self._brief.goal == UNIQUE else LONG_ROUND
        self._charge(line.ends, length)
        line.in_vain += 1
        to_beat = self.designs[-1].merit[0] if len(self.designs) == self._best else 0
        own_seed = Random(f"{seed} {number}").getrandbits(63)
        return line, Round(own_seed, length, line.ends, to_beat, seconds)

    def learn(self, line: Line, task: Round, outcome: Outcome) -> None:
        if outcome.effort is not None:
            self._charge(task.starts, outcome.effort - task.length)
        self.designs.rounds += 1
        self._has_begun |= outcome.merit > 0
        if outcome.cut:
            self._offer(outcome.cut, outcome.ends[0])
        if outcome.merit > line.merit:
            line.in_vain = 0
        if outcome.ends and outcome.merit >= line.merit:
            line.merit, line.ends = outcome.merit, outcome.ends
            others = [each for each in self._lines if each is not line]
            self._lines = sorted([*others, line], key=lambda each: -each.promise)[:MOST_LINES]

    def why_none(self) -> str:
        lacking = "has just one assembly" if self._has_begun else _LACKING[self._brief.goal]
        rounds = counted(self.designs.rounds, "round")
        return f"no cut with those sizes was found in {rounds} that {lacking}"

    def save(self, checkpoint: Checkpoint) -> None:
        lines = [[it.merit, [end.hex() for end in it.ends], it.in_vain] for it in self._lines]
        designs = [[self._owners[cut].hex(), cut.tries] for cut in self.designs]
        checkpoint.put(
            "cut",
            {
                "rounds": self.designs.rounds,
                "owed": self._owed_to_fresh,
                "lines": lines,
                "designs": designs,
            },
        )

    def restore(self, stored: dict[str, Any], settings: Settings, cancel: Deadline) -> None:
        """Go on from a checkpoint, whose designs are confirmed again."""
        self.designs.rounds, self._best = stored["rounds"], max(self._best, len(stored["designs"]))
        self._has_begun, self._owed_to_fresh = bool(stored["lines"]), stored["owed"]
        for merit, ends, in_vain in stored["lines"]:
            self._lines.append(Line(merit, tuple(map(bytes.fromhex, ends)), in_vain))
        bench = Workbench(self._brief, 0)
        for text, tries in stored["designs"]:
            owners = bytes.fromhex(text)
            if not (cut := confirmed(bench, owners, settings, cancel, tries)):
                raise LimitReached("a design in the checkpoint could not be confirmed in time")
            self._offer(cut, owners)

    def _charge(self, starts: tuple[bytes, ...], effort: float) -> None:
        self._owed_to_fresh += FRESH_SHARE * effort - (0 if starts else effort)

    def _offer(self, cut: Cut, owners: bytes) -> None:
        if all(cut.puzzle != each.puzzle for each in self.designs):
            ranked = sorted([*self.designs, cut], key=lambda each: each.merit, reverse=True)
            owners_of = self._owners | {cut: owners}
            self._owners = {each: owners_of[each] for each in ranked[: self._best]}
            self.designs[:] = self._owners


def search(brief: Brief, best: int, rounds: int | None, settings: Settings) -> Cuts:
    study, deadline = Study(brief, whole("`best=`", best, 1)), deadline_of(settings)
    designs, cancel = study.designs, until_cancelled(settings)
    usual, most = _rounds_wanted(brief, rounds, settings)
    share = share_of(settings, settings["threads"]) | {"threads": 1, "time_limit": None}
    work = one_by_one(partial(_play, brief, share))
    watch = settings["watch"]

    def progress() -> Progress:
        by_time = (
            1 - deadline.seconds_left / settings["time_limit"] if settings["time_limit"] else 0
        )
        return Progress(designs.summary, min(max(by_time, designs.rounds / usual), 1), designs)

    with open_checkpoint(settings["checkpoint"]) as checkpoint:
        checkpoint.claim(command="cut", goal=brief.goal, target_or_pieces=_content_key(brief))
        if stored := checkpoint.get("cut"):
            study.restore(stored, share, cancel)
        watch.show(progress)
        line_of: dict[int, Line] = {}  # by the seed of a round under way
        number = designs.rounds
        with workers_for(settings) as workers:
            while not cancel.passed and deadline.seconds_left > -2 * GRACE_SECONDS:
                is_wanted = number < (usual if designs else most) and not deadline.passed
                if is_wanted and len(line_of) < workers.threads():
                    line, task = study.next_round(number, settings["seed"], deadline.seconds_left)
                    line_of[task.seed] = line
                    workers.start(work, Slot(task))
                    number += 1
                elif not line_of:
                    break
                else:
                    for slot in workers.finished():
                        task = slot.input
                        study.learn(line_of.pop(task.seed), task, slot.output or Outcome())
                        study.save(checkpoint)
                        watch.show(progress)
    if not designs:
        raise LimitReached(study.why_none())
    del designs[best:]  # a checkpoint may hold more
    return designs


def _play(brief: Brief, settings: Settings, task: Round, cancel: Deadline) -> Outcome:
    improve = climb if brief.goal == LEVEL else harden
    return improve(Workbench(brief, task.seed), task, settings, cancel)


def _rounds_wanted(brief: Brief, rounds: int | None, settings: Settings) -> tuple[float, float]:
    """Return after how many rounds the search ends: if it has a design, and if it has none."""
    if rounds is not None:
        return (whole("the number of rounds", rounds, 1),) * 2
    usual = DEFAULT_ROUNDS[brief.goal]
    if settings["time_limit"] is None:
        return usual, max(usual, MOST_ROUNDS)
    return inf if brief.goal == LEVEL and brief.has_gaps else usual, inf


def _content_key(brief: Brief) -> str:
    cells = [sorted(each) for each in (brief.target.cells, brief.target.optional)]
    sizes = brief.sizes.listed, brief.sizes.is_exact, brief.count, brief.holes
    kept = [placement.cells for placement in brief.kept]
    start = sorted(list(Polycube(piece).canonical()) for piece in brief.start)
    content = [*cells, sorted(brief.rivals_in.optional), sizes, kept, start, brief.moves]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
