"""Make challenges: take pieces out of a solution for as long as it stays the only one.

One pass over a solution's pieces gives a *ladder* of challenges, each with a piece fewer than the
one before. On its top rung no piece can be spared: one that could not be spared earlier, with more
pieces placed, cannot now. A rung's *tries* are the placements that a whole search of it visits.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import cycle, islice
from math import log
from random import Random
from statistics import median_low
from typing import NamedTuple

from polysolve.clock import Deadline
from polysolve.cover.engines import engine_for
from polysolve.cover.reduction import Branch, remainder
from polysolve.cover.search import Setup
from polysolve.errors import WrongAnswer
from polysolve.puzzle.answers import Solution
from polysolve.puzzle.challenge import GRADES, Challenge, Grade
from polysolve.puzzle.checker import Checker
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.single import fixed_at, without_promise
from polysolve.puzzle.slides import in_words
from polysolve.solving.instance import Instance
from polysolve.solving.proofs.volume import by_volume
from polysolve.solving.result import Refuted, Solved
from polysolve.solving.settings import Settings
from polysolve.solving.solve import decide_instance

TRIAL_LADDERS, TRIAL_TRIES = 9, 100_000  # at most; their top rungs set the scale of the grades
PATIENCE = 60  # solutions in a row that give no new challenge
LADDERS_EACH = 2  # for one solution
MOST_TRIES = 1_000_000  # of a rung
EASY_UP_TO = 0.55  # as a power of the tries at which "hard" begins
AIMS = {"easy": 0.45, "fair": 0.78}  # likewise


class Made(NamedTuple):
    """Some challenges, from easy to hard, and why there are not as many as were asked for."""

    challenges: list[Challenge]
    shortfall: str | None = None
    is_unsolvable: bool = False


class _Rung(NamedTuple):
    placed: tuple[int, ...]  # options
    tries: int
    is_minimal: bool = False


class _Answer(NamedTuple):
    placements: list[int]
    markers: tuple[int, ...]


def make_challenges(
    puzzle: Puzzle,
    number: int,
    grade: Grade | None,
    settings: Settings,
    watch: Callable[[int], None],
) -> Made:
    """`watch` is told how many there are so far."""
    wanted = Counter(islice(cycle([grade] if grade else GRADES), number))
    deadline, made = settings.deadline(), list[Challenge]()
    with deadline.heeded():
        maker = None if isinstance(by_volume(puzzle), Refuted) else _Maker(puzzle, deadline)
        if not (maker and maker.set_the_scale()) and not deadline.passed:
            return Made([], "the puzzle has no solution", is_unsolvable=True)
        for challenge in maker.make(wanted, Random(settings.seed)) if maker else ():
            made.append(challenge)
            watch(len(made))
    made.sort(key=lambda each: (GRADES.index(each.grade), each.tries))
    if len(made) == number:
        return Made(made)
    lacking = in_words(list(+wanted))
    why = f"no new solution was found for more {lacking} ones"
    why = "the time limit was reached" if deadline.passed else why
    return Made(made, f"{len(made):,} of {number:,} challenges were made; {why}")


class _Maker:
    def __init__(self, puzzle: Puzzle, deadline: Deadline) -> None:
        self._instance, self._deadline = Instance(puzzle), deadline
        assert self._instance.encoding is not None
        self._encoding, self._matrix = self._instance.encoding, self._instance.matrix
        self._seen: set[tuple[int, ...]] = set()  # solutions, and what was left to place of them
        self._hard = 1  # the tries at which that grade begins

    def set_the_scale(self) -> bool:
        """The seed has no part in it, so that a grade means the same in every booklet."""
        random = Random("scale")
        tops: list[int] = []
        for answer in islice(self._answers(random), TRIAL_LADDERS):
            tops.append(max((rung.tries for rung in self._ladder(answer, random)[-1:]), default=1))
            if sum(tops) > TRIAL_TRIES:
                break
        self._hard = median_low(tops or [1])
        return bool(tops)

    def make(self, wanted: Counter[Grade], random: Random) -> Iterator[Challenge]:
        """Count `wanted` down. A solution serves the most wanted grade that it can."""
        failures, least_image = 0, self._instance.orbits.least_image
        for answer in self._answers(random):
            challenge = None
            if (key := least_image([*answer.placements, *answer.markers])) not in self._seen:
                ladders = (self._ladder(answer, random) for _ in range(LADDERS_EACH))
                picks = (self._pick(answer, ladder, wanted) for ladder in ladders)
                challenge = next(filter(None, picks), None)
            failures = 0 if challenge else failures + 1
            if challenge:
                self._seen.add(key)
                wanted[challenge.grade] -= 1
                yield challenge
            if not wanted.total() or failures == PATIENCE:
                return

    def _answers(self, random: Random) -> Iterator[_Answer]:
        """Yield solutions, for ever if there is one and the time allows."""
        encoding = self._encoding
        while not self._deadline.passed:
            settings = Settings(seed=random.getrandbits(32))
            result = decide_instance(self._instance, settings, self._deadline)
            if not isinstance(result, Solved):
                return
            markers = tuple(each for each in result.options if each >= encoding.first_marker)
            placements = self._placements(result.options)
            # With pieces to spare, a solution is the only one only if no more can be added.
            while rivals := [
                each for each in self._search((*markers, *placements))[0] if each != placements
            ]:
                placements = rivals[0]
            yield _Answer(placements, markers)

    def _ladder(self, answer: _Answer, random: Random) -> list[_Rung]:
        placed, rungs, is_minimal = answer.placements, list[_Rung](), True
        for option in random.sample(placed, len(placed)):
            fewer = [each for each in placed if each != option]
            solutions, tries = self._search((*answer.markers, *fewer))
            if tries is not None and len(solutions) < 2:
                if solutions != [answer.placements]:
                    raise WrongAnswer("a search misses the solution that a challenge was made from")
                placed, rungs = fewer, [*rungs, _Rung(tuple(fewer), tries)]
            is_minimal &= tries is not None or len(solutions) > 1
        return [*rungs[:-1], *(top._replace(is_minimal=is_minimal) for top in rungs[-1:])]

    def _search(self, chosen: tuple[int, ...]) -> tuple[list[list[int]], int | None]:
        """Return up to two solutions with those options, and the tries if there are no others."""
        rest, found = remainder(self._matrix, Branch(chosen)), list[list[int]]()
        with closing(engine_for(rest.matrix).factory(rest.matrix, Setup(keep=2))) as search:
            for _ in search.slices(self._deadline, MOST_TRIES):
                found += map(self._placements, rest.restore(search.take()).tolist())
                if len(found) > 1:
                    return found[:2], None
            return found, search.steps if search.done else None

    def _pick(
        self, answer: _Answer, ladder: list[_Rung], wanted: Counter[Grade]
    ) -> Challenge | None:
        for grade in sorted(GRADES, key=lambda grade: (-wanted[grade], -GRADES.index(grade))):
            rungs = [rung for rung in ladder if wanted[grade] and self._grade(rung) == grade]
            aim = AIMS.get(grade, 1) * log(self._hard)
            for rung in sorted(rungs, key=lambda rung: abs(log(rung.tries or 1) - aim)):
                left = self._instance.orbits.least_image([*{*answer.placements} - {*rung.placed}])
                if left not in self._seen:
                    self._seen.add(left)
                    return self._challenge(answer, rung, grade)
        return None

    def _grade(self, rung: _Rung) -> Grade | None:
        if rung.tries >= self._hard:
            return "hard" if rung.is_minimal else None
        return "easy" if rung.tries <= self._hard**EASY_UP_TO else "fair"

    def _challenge(self, answer: _Answer, rung: _Rung, grade: Grade) -> Challenge:
        """The position becomes the puzzle's only one, and a single cube is placed on it."""
        encoding, matrix = self._encoding, self._matrix
        puzzle, whole = encoding.puzzle, encoding.decode([*answer.placements, *answer.markers])
        if answer.markers:
            cells = [encoding.cells[matrix.items[matrix.starts[each]]] for each in answer.markers]
            puzzle = fixed_at(puzzle, cells)
            puzzle = without_promise(puzzle, whole) if encoding.single else puzzle
        puzzle = puzzle.replace(placed=encoding.decode([*rung.placed, *answer.markers]))
        whole = (*puzzle.placed, *(each for each in whole if each not in puzzle.placed))
        Checker(puzzle).check(whole)
        return Challenge(puzzle, grade, Solution(puzzle, whole), rung.tries)

    def _placements(self, options: list[int]) -> list[int]:
        return sorted(each for each in options if 0 <= each < self._encoding.placement_count)
