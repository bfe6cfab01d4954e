"""The engines that remember: the memo, and halves. No sample can tell how much they would save.

So they have *trials*, in turns. Each may take a small share of the time that its *rival*, the plain
search, is expected to need. The memo goes on after that while it is on course to win.
"""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from math import inf, log
from typing import NamedTuple

import numpy as np

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import TooHard, Unsuited
from polysolve.cover import tuning
from polysolve.cover.engines.sweep.layout import MOST_OPTIONS
from polysolve.cover.engines.sweep.memo import MemoCounter
from polysolve.cover.group import Mask
from polysolve.cover.reduction import Order, Remainder
from polysolve.cover.registry import ENGINES, Engine
from polysolve.cover.search import SLICE_SECONDS, Search, Setup
from polysolve.parallel.threads import Job, run_jobs

MEMO, HALVES = ENGINES["memo"], ENGINES["halves"]

_log = logging.getLogger("polysolve.planner")


class Rival(NamedTuple):
    seconds: float  # on one thread
    solutions: float  # that it will have found by then; 0 if its sample met none
    patience: float = tuning.MOST_PATIENCE  # the most of its seconds that trials get a share of

    @property
    def at_stake(self) -> float:
        return min(self.seconds, self.patience)


class Trial:
    """A search that may be given up. Unless it `is_timed`, its steps tell its time."""

    def __init__(
        self, engine: Engine, search: Search, on_finding: Callable[[int], None], is_timed: bool
    ) -> None:
        self.engine, self.search, self._on_finding = engine, search, on_finding
        self.found, self.is_done = 0, False
        self.seconds = 0.0  # of all threads
        self._is_timed = is_timed

    def take_a_turn(self, seconds: float, deadline: Deadline) -> None:
        search, began = self.search, clock.now()
        steps = search.steps
        for _ in search.slices(deadline, seconds / tuning.MEMO_STEP):
            self._on_finding(search.found)
        self.found, self.is_done = search.found, search.done
        nominal = (search.steps - steps) * tuning.MEMO_STEP
        self.seconds += clock.now() - began if self._is_timed else nominal

    def run(self, threads: int, deadline: Deadline, stops: Callable[[], bool]) -> None:
        """Go on until it ends or `stops`, which is for good."""
        own, before, began = Deadline(parent=deadline), self.seconds, clock.now()

        def collect(_: Search, found: int, steps: int) -> None:
            self.found += found
            self.seconds += steps * tuning.MEMO_STEP
            if self._is_timed:
                self.seconds = before + (clock.now() - began) * threads
            self._on_finding(self.found)
            if stops():
                own.cancel()

        self.is_done = run_jobs([Job(lambda: self.search, collect)], threads, own)

    def expected_seconds(self, rival: Rival) -> float:
        """Guess the memo's whole time, from the share of the solutions that it has found."""
        if not (self.found and 0 < rival.solutions < inf):
            return inf
        # It may have found more than the rival's estimate, and more than a float can hold.
        left = max(log(rival.solutions) - log(self.found), log(2))
        growth = 1 if self.is_short_of_memory else tuning.MEMO_GROWTH
        return float(self.seconds * np.exp(left / growth))

    @property
    def is_short_of_memory(self) -> bool:
        return isinstance(self.search, MemoCounter) and self.search.is_short_of_memory


class Race:
    """The trials of one count. The memo must be on course after `grace`, and done by `longest`.

    The rival has a rough price. A `closer_look` at it is taken before any trial is given up.
    """

    def __init__(
        self,
        rival: Rival,
        closer_look: Callable[[], Rival],
        grace: float,
        threads: int,
        deadline: Deadline,
        longest: float = inf,
    ) -> None:
        self._rival, self._grace, self._longest = rival, grace, longest
        self._closer_look, self._threads, self._deadline = cache(closer_look), threads, deadline

    def winner(self, memo: Trial | None, halves: Trial | None) -> Trial | None:
        """Return the trial that has finished, if one does."""
        turn = tuning.SHORTEST_TRIAL
        if memo and halves:
            memo.take_a_turn(min(tuning.HEAD_START, self._grace), self._deadline)
        while halves and not self._deadline.passed:
            if memo and not (memo.is_done or self._is_behind(memo)):
                memo.take_a_turn(turn, self._deadline)
            if memo and memo.is_done:
                break
            if halves.seconds >= self._allowance(memo) and (not memo or self._is_behind(memo)):
                self._rival = self._closer_look()
            if halves.seconds >= self._allowance(memo):
                _log.debug("halves is given up: its graph is unfinished at %.3g s", halves.seconds)
                break
            own_turn = min(turn, self._allowance(memo) - halves.seconds)
            try:
                if self._halves_wins(halves, memo, own_turn):
                    return halves
            except TooHard as obstacle:
                _log.debug("halves is given up: %s", obstacle)
                break
            turn *= 1.5
        if halves:
            halves.search.close()
        return memo if memo and self._memo_wins(memo) else None

    def _allowance(self, memo: Trial | None) -> float:
        best = min(self._rival.at_stake, memo.expected_seconds(self._rival) if memo else inf)
        return tuning.HALVES_SHARE * best / self._threads

    def _halves_wins(self, halves: Trial, memo: Trial | None, turn: float) -> bool:
        """Past its first phase it can hardly take longer than a sweep, so it runs to the end."""
        halves.take_a_turn(turn, self._deadline)
        if halves.search.is_committed and not halves.is_done:
            _log.debug("halves goes on: its first phase took only %.3g s", halves.seconds)
            if memo and isinstance(memo.search, MemoCounter):
                memo.search.forget()
            halves.run(self._threads, self._deadline, lambda: False)
        return halves.is_done

    def _memo_wins(self, memo: Trial) -> bool:
        while not (memo.is_done or self._has_lost(memo) or self._deadline.passed):
            if memo.seconds < SLICE_SECONDS:  # a run would overshoot so short a trial
                memo.take_a_turn(max(memo.seconds, tuning.SHORTEST_TRIAL) / 2, self._deadline)
            else:
                memo.run(self._threads, self._deadline, lambda: self._has_lost(memo))
                break
        if not memo.is_done:
            _log.debug(
                "the memo is given up at %.3g s: it is on course for %.3g s, its rival for %.3g s",
                memo.seconds,
                memo.expected_seconds(self._rival),
                self._rival.seconds,
            )
        return memo.is_done

    def _has_lost(self, memo: Trial) -> bool:
        if self._is_behind(memo):
            self._rival = self._closer_look()
        return self._is_behind(memo) or memo.seconds > self._longest

    def _is_behind(self, memo: Trial) -> bool:
        left = memo.expected_seconds(self._rival) - memo.seconds
        return memo.seconds >= self._grace and left > self._rival.seconds


def start_sweeping(
    factory: type[Search], rest: Remainder, orders: Sequence[Order], setup: Setup
) -> Search | None:
    """Start an engine in the order whose frontier is narrowest, if the matrix fits."""
    if rest.matrix.option_count > MOST_OPTIONS:
        return None
    for order in sorted(orders, key=lambda order: _frontier(rest, order)):
        with suppress(Unsuited):
            return factory(rest.matrix, setup._replace(order=rest.own_order(order)))
    return None


def has_few_piece_sets(rest: Remainder, order: Order) -> bool:
    """Say whether the unused pieces can be in so few ways that nodes nearly always recur."""
    choices = np.minimum(rest.matrix.most[_pieces(rest, order)], len(order)) + 1
    return bool(np.log(choices).sum() < log(tuning.FEW_SETS + 0.5))


def has_many_different_pieces(rest: Remainder, order: Order) -> bool:
    return bool(rest.matrix.exact()[_pieces(rest, order)].sum() >= tuning.FEWEST_LABELS)


def grace_of(rest: Remainder, order: Order, rival: Rival) -> float:
    """Return how long the memo may run before it has to be on course; 0 for no trial at all."""
    head_start = min(tuning.HEAD_START, tuning.HEAD_SHARE * rival.seconds)
    grace = max(tuning.MEMO_SHARE * rival.at_stake, head_start)
    if has_few_piece_sets(rest, order):
        grace = tuning.FEW_SETS_SHARE * rival.seconds
    return grace if grace >= tuning.SHORTEST_TRIAL else 0


def _pieces(rest: Remainder, order: Order) -> Mask:
    is_piece = np.ones(rest.matrix.item_count, np.bool_)
    is_piece[rest.own_order(order)] = False
    return is_piece


def _frontier(rest: Remainder, order: Order) -> int:
    """Return the total distance, in the order, from an option's first cell to its others."""
    own, distance = rest.own_order(order), 0
    place = np.full(rest.matrix.item_count, len(own))
    place[own] = np.arange(len(own))
    for _, part in rest.matrix.parts():
        places, starts = place.take(part.items), part.starts[:-1][part.lengths() > 0]
        first = np.minimum.reduceat(places, starts).repeat(np.diff(starts, append=len(places)))
        distance += int((places - first)[places < len(own)].sum())
    return distance
