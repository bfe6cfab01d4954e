"""Make challenges: take pieces out of a solution for as long as it stays the only one.

One pass over a solution's pieces gives a *ladder* of challenges, each with a piece fewer than the
one before. On its top rung no piece can be spared: one that could not be spared earlier, with more
pieces placed, cannot now. A rung's *tries* are the placements that a whole search of it visits.
"""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice
from math import log
from random import Random
from statistics import median_low
from typing import NamedTuple

from polysolve.base.errors import OUT_OF_TIME, LimitReached, OutOfTime, WrongAnswer
from polysolve.base.progress import Progress
from polysolve.base.words import counted
from polysolve.checkers.solutions import Checker
from polysolve.design.draws import Drawn, Draws
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import fixed_at, without_promise
from polysolve.native.jit import expect
from polysolve.options import Settings, deadline_of
from polysolve.results.answers import Solution
from polysolve.results.challenge import GRADES, Challenge, Grade
from polysolve.solving.kernels import SOLVING
from polysolve.solving.proofs.prover import by_volume
from polysolve.solving.result import Refuted

TRIAL_LADDERS, TRIAL_TRIES = 9, 100_000  # at most; their top rungs set the scale of the grades
PATIENCE = 60  # solutions in a row that give no new challenge
LADDERS_EACH = 2  # for one solution
EASY_UP_TO = 0.55  # as a power of the tries at which "hard" begins
AIMS = {"easy": 0.45, "fair": 0.78}  # likewise


class _Rung(NamedTuple):
    placed: tuple[int, ...]  # options
    tries: int
    is_minimal: bool = False


def make_challenges(
    puzzle: Puzzle, number: int, grade: Grade | None, settings: Settings
) -> list[Challenge]:
    """Return challenges from easy to hard. There are none only if the puzzle has no solution."""
    if isinstance(by_volume(puzzle), Refuted):
        return []
    expect(SOLVING)
    wanted = Counter(islice(cycle([grade] if grade else GRADES), number))
    made: list[Challenge] = []
    settings["watch"].show(lambda: Progress(counted(len(made), "challenge"), len(made) / number))
    with suppress(OutOfTime), deadline_of(settings) as deadline:
        draws = Draws(puzzle, settings, deadline)
        maker = _Maker(draws)
        if not maker.set_the_scale():
            draws.confirm_none()
            return []
        for challenge in maker.make(wanted, Random(settings["seed"]), may_stand_in=not grade):
            made.append(challenge)
    if len(made) < number:
        kind = f"{grade} ones" if grade else "ones"
        why = OUT_OF_TIME if deadline.passed else f"no new solution was found for more {kind}"
        shortfall = f"{len(made):,} of {number:,} challenges were made; {why}"
        if not made:
            raise LimitReached(shortfall)
        logging.getLogger("polysolve").warning("note: %s", shortfall)
    return sorted(made, key=lambda each: (GRADES.index(each.grade), each.tries))


class _Maker:
    def __init__(self, draws: Draws) -> None:
        self._draws, self._instance, self._encoding = draws, draws.instance, draws.encoding
        self._seen: set[tuple[int, ...]] = set()  # solutions, and what was left to place of them
        self._hard = 1  # the tries at which that grade begins

    def set_the_scale(self) -> bool:
        """Find where "hard" begins. No seed has a part, so a grade means the same everywhere."""
        random = Random("scale")
        tops: list[int] = []
        for drawn in islice(self._draws.drawn(random), TRIAL_LADDERS):
            tops.append(max((rung.tries for rung in self._ladder(drawn, random)[-1:]), default=1))
            if sum(tops) > TRIAL_TRIES:
                break
        self._hard = median_low(tops or [1])
        return bool(tops)

    def make(
        self, wanted: Counter[Grade], random: Random, may_stand_in: bool
    ) -> Iterator[Challenge]:
        """Yield the grades wanted. Where one runs short, those of another `may_stand_in`."""
        lacking = wanted.total()
        for challenge in self._of_grades(wanted, random):
            lacking -= 1
            yield challenge
        if may_stand_in:
            yield from islice(self._of_grades(Counter(GRADES * lacking), random), lacking)

    def _of_grades(self, wanted: Counter[Grade], random: Random) -> Iterator[Challenge]:
        """Count `wanted` down. A solution serves the most wanted grade that it can."""
        failures, least_image = 0, self._instance.orbits.least_image
        for drawn in self._draws.drawn(random):
            challenge = None
            if (key := least_image([*drawn.placements, *drawn.markers])) not in self._seen:
                ladders = (self._ladder(drawn, random) for _ in range(LADDERS_EACH))
                picks = (self._pick(drawn, ladder, wanted) for ladder in ladders)
                challenge = next(filter(None, picks), None)
            failures = 0 if challenge else failures + 1
            if challenge:
                self._seen.add(key)
                wanted[challenge.grade] -= 1
                yield challenge
            if not wanted.total() or failures == PATIENCE:
                return

    def _ladder(self, drawn: Drawn, random: Random) -> list[_Rung]:
        placed, is_minimal = drawn.placements, True
        rungs: list[_Rung] = []
        for option in random.sample(placed, len(placed)):
            fewer = [each for each in placed if each != option]
            solutions, tries = self._draws.search((*drawn.markers, *fewer))
            if tries is not None and len(solutions) < 2:
                if solutions != [drawn.placements]:
                    raise WrongAnswer("a search misses the solution that a challenge was made from")
                placed = fewer
                rungs.append(_Rung(tuple(fewer), tries))
            is_minimal &= tries is not None or len(solutions) > 1
        if rungs:
            rungs[-1] = rungs[-1]._replace(is_minimal=is_minimal)
        return rungs

    def _pick(self, drawn: Drawn, ladder: list[_Rung], wanted: Counter[Grade]) -> Challenge | None:
        for grade in sorted(GRADES, key=lambda grade: (-wanted[grade], -GRADES.index(grade))):
            rungs = [rung for rung in ladder if wanted[grade] and self._grade(rung) == grade]
            aim = AIMS.get(grade, 1) * log(self._hard)
            for rung in sorted(rungs, key=lambda rung: abs(log(rung.tries or 1) - aim)):
                left = self._instance.orbits.least_image([*{*drawn.placements} - {*rung.placed}])
                if left not in self._seen:
                    self._seen.add(left)
                    return self._challenge(drawn, rung, grade)
        return None

    def _grade(self, rung: _Rung) -> Grade | None:
        if rung.tries >= self._hard:
            return "hard" if rung.is_minimal else None
        return "easy" if rung.tries <= self._hard**EASY_UP_TO else "fair"

    def _challenge(self, drawn: Drawn, rung: _Rung, grade: Grade) -> Challenge:
        """Make a rung's puzzle, which has only its own position, with any single cube placed."""
        encoding, matrix = self._encoding, self._instance.matrix
        puzzle, whole = encoding.puzzle, encoding.decode([*drawn.placements, *drawn.markers])
        if drawn.markers:
            cells = [encoding.cells[matrix.items[matrix.starts[each]]] for each in drawn.markers]
            puzzle = fixed_at(puzzle, cells)
            puzzle = without_promise(puzzle, tuple(cells)) if encoding.single else puzzle
        puzzle = puzzle.replace(placed=encoding.decode([*rung.placed, *drawn.markers]))
        whole = (*puzzle.placed, *(each for each in whole if each not in puzzle.placed))
        Checker(puzzle).check(whole)
        solution, comes_apart = self._draws.with_moves(Solution(puzzle, whole))
        return Challenge(puzzle, grade, solution, rung.tries, comes_apart)
