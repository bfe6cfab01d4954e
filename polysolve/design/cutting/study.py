"""All that a search has come to: its best designs, and where its next rounds shall begin.

A *line* is a fresh round and all that go on from it. Some lines never get far, so the better ones
get more rounds, and fresh ones are begun all the time.
"""

from dataclasses import dataclass
from random import Random

from polysolve.base.deadline import Deadline
from polysolve.base.errors import LimitReached
from polysolve.base.words import counted
from polysolve.design.cutting.brief import BoxBrief, Brief
from polysolve.design.cutting.openings import confirmed_box
from polysolve.design.cutting.rounds import Outcome, Round, confirmed
from polysolve.design.cutting.workbench import Workbench
from polysolve.options import Settings
from polysolve.parallel.checkpoint import Checkpoint
from polysolve.results.cuts import LEVEL, TURNS, UNIQUE, Cut, Cuts

SHORT_ROUNDS, LONG_ROUND = 8, 5  # the first show something soon, but long ones climb higher
FRESH_SHARE = 1 / 3  # of the effort
WEARINESS = 0.1  # the power of a line's rounds in vain that its merit is divided by
MOST_LINES = 64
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
    def __init__(self, brief: Brief | BoxBrief, best: int) -> None:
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
        brief, rounds = self._brief, counted(self.designs.rounds, "round")
        if isinstance(brief, BoxBrief):
            return f"no opening was found in {rounds} that leaves just one solution"
        if brief.goal == TURNS:
            lacking = "has just one assembly, and needs a turn"
        elif brief.openings is not None:
            lacking = "has just one assembly that goes in the box"
        else:
            lacking = "has just one assembly" if self._has_begun else _LACKING[brief.goal]
        return f"no cut with those sizes was found in {rounds} that {lacking}"

    def save(self, checkpoint: Checkpoint) -> None:
        lines = [[it.merit, [end.hex() for end in it.ends], it.in_vain] for it in self._lines]
        designs = [[self._owners[cut].hex(), cut.tries] for cut in self.designs]
        stored = {"rounds": self.designs.rounds, "owed": self._owed_to_fresh}
        checkpoint.put("cut", stored | {"lines": lines, "designs": designs})

    def restore(self, checkpoint: Checkpoint, settings: Settings, cancel: Deadline) -> None:
        """Go on from what a checkpoint has, if anything. Its designs are confirmed again."""
        if not (stored := checkpoint.get("cut")):
            return
        self.designs.rounds, self._best = stored["rounds"], max(self._best, len(stored["designs"]))
        self._has_begun, self._owed_to_fresh = bool(stored["lines"]), stored["owed"]
        for merit, ends, in_vain in stored["lines"]:
            self._lines.append(Line(merit, tuple(map(bytes.fromhex, ends)), in_vain))
        for text, tries in stored["designs"]:
            owners = bytes.fromhex(text)
            if not (cut := self._confirmed(owners, settings, cancel, tries)):
                raise LimitReached("a design in the checkpoint could not be confirmed in time")
            self._offer(cut, owners)

    def _confirmed(
        self, owners: bytes, settings: Settings, cancel: Deadline, tries: int | None
    ) -> Cut | None:
        if isinstance(self._brief, BoxBrief):
            return confirmed_box(self._brief, owners, settings, cancel)
        return confirmed(Workbench(self._brief, 0), owners, settings, cancel, tries)

    def _charge(self, starts: tuple[bytes, ...], effort: float) -> None:
        self._owed_to_fresh += FRESH_SHARE * effort - (0 if starts else effort)

    def _offer(self, cut: Cut, owners: bytes) -> None:
        if all(cut.puzzle != each.puzzle for each in self.designs):
            ranked = sorted([*self.designs, cut], key=lambda each: each.merit, reverse=True)
            owners_of = self._owners | {cut: owners}
            self._owners = {each: owners_of[each] for each in ranked[: self._best]}
            self.designs[:] = self._owners
