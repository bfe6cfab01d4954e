"""Count without listing: sweep depth-first, and remember the count below a node.

Two ways of covering the same cells with the same pieces reach the same node, so a tree of
billions can fold into a few thousand entries. The table is far larger than the caches. So all of
a node's children are made at once, and their entries are on the way while the first has its turn.
Threads count different branches, with one table.
"""

from copy import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.cover import tuning
from polysolve.cover.engines.sweep.layout import (
    LINK,
    MORE,
    PAGE_MASK,
    STATE,
    WINDOW,
    Sweep,
    choices,
    greatest_depth,
    lay_out,
    play,
    play_more,
)
from polysolve.cover.engines.sweep.table import (
    ABSENT,
    LIMB_BITS,
    SharedTable,
    Table,
    Words,
    approach,
    look_up,
    remember,
)
from polysolve.cover.problem import Matrix
from polysolve.cover.search import Search, Setup
from polysolve.native.bits import either, peek, poke, trailing_zeros
from polysolve.native.jit import inline, kernel
from polysolve.native.signatures import RowsOf

FITS, START = range(3, 5)  # a child that waits has these after its node; START is in the table
BOTTOM, BEGAN, COUNT = range(3, 6)  # and a frame these
DEPTH, TOP, SHARED, STEPS, OVERFLOWING, SALT, ASKED = range(7)
CHILD = 5  # words
ROOT = np.zeros((1, 3), np.int64)
LOOK_AHEAD = 8  # questions


class Path(NamedTuple):
    """The open nodes. A frame's children wait from its BOTTOM on.

    The *questions* are nodes whose counts are wanted. Each in turn is the child of frame 0.
    """

    frames: RowsOf[Words]  # by depth
    stack: Words
    questions: RowsOf[Words]
    answers: RowsOf[Words]  # by question and limb
    status: Words  # frames up to depth SHARED have given children away, so their counts are partial


class MemoCounter(Search):
    _path: Path

    def __init__(self, matrix: Matrix, setup: Setup) -> None:
        self.sweep = lay_out(matrix, setup.order)
        self._shared, self._slots = SharedTable(self.sweep, setup.memory), (0, 0)
        self._start_with(ROOT, salt=0)

    @staticmethod
    def step_seconds(matrix: Matrix) -> float:
        return tuning.MEMO_STEP

    @property
    def table_bytes(self) -> int:
        return self._shared.size

    @property
    def is_short_of_memory(self) -> bool:
        return self._shared.has_evicted

    def advance(self, steps: int) -> None:
        frames, _, _, answers, status = self._path
        limbs = answers.shape[1]
        table, room = self._shared.borrow(limbs + (1 + limbs // 2) * int(status[OVERFLOWING]))
        if room <= 0:
            return
        if table.limbs > limbs:
            more_limbs = (0, 0), (0, table.limbs - limbs)
            frames, answers = np.pad(frames, more_limbs), np.pad(answers, more_limbs)
            status[OVERFLOWING] = False
            self._path = self._path._replace(frames=frames, answers=answers)
        is_stale = self._slots != (table.slots, table.limbs)
        self._slots = table.slots, table.limbs
        self._shared.add(table, _advance(self.sweep, table, self._path, is_stale, steps, room))
        depth, _, _, self.steps, *_, asked = status.tolist()
        self.done = asked > len(answers)
        if len(answers) == 1:
            counts = answers if self.done else frames[: depth + 1, COUNT:]
            self.found = int(_numbers(counts).sum(dtype=object))

    def forget(self) -> None:
        """Free the table. The search can go on, but has to count again what it knew."""
        self._shared.clear()

    def asked_about(self, nodes: Words) -> "MemoCounter":
        """Return a search for the counts below some nodes, which shares this one's table."""
        other = copy(self)
        other._start_with(nodes, salt=0)
        return other

    def answers(self) -> NDArray[Any]:
        """Return the counts that a finished search was asked for."""
        return _numbers(self._path.answers)

    def split(self) -> "MemoCounter | None":
        """Give away the child that has waited longest."""
        frames, stack, _, _, status = self._path
        if status[TOP] < 2 * CHILD:
            return None
        other, bottoms = copy(self), frames[: status[DEPTH] + 1, BOTTOM]
        salt = 2 * (int(status[STEPS]) + int(status[SALT])) % 2**61 + 1
        other._start_with(stack[None, :FITS].copy(), salt)
        status[SHARED] = max(status[SHARED], np.count_nonzero(bottoms == 0) - 1)
        stack[:-CHILD], status[TOP] = stack[CHILD:], status[TOP] - CHILD
        bottoms[bottoms > 0] -= CHILD
        return other

    def _start_with(self, questions: Words, salt: int) -> None:
        depth = greatest_depth(self.sweep) + 2
        self.found, self.steps, self.done = 0, 0, False
        self._path = Path(
            frames=np.zeros((depth, COUNT + 1), np.int64),
            stack=np.empty(64 * CHILD * depth, np.int64),
            questions=questions,
            answers=np.zeros((len(questions), 1), np.int64),
            status=np.array([0, 0, 0, 0, False, salt, 0]),
        )


def _numbers(limbs: Words) -> NDArray[Any]:
    """Put rows of limbs together, as Python's integers if some need more than one."""
    if not limbs[:, 1:].any():
        return limbs[:, 0]
    shifts = np.arange(limbs.shape[1], dtype=object) * LIMB_BITS
    return np.asarray((limbs.astype(object) << shifts).sum(axis=1))


@kernel
def _advance(sweep: Sweep, table: Table, path: Path, is_stale: bool, budget: int, room: int) -> int:
    """Visit about `budget` nodes, or add `room` entries. Return how many were added."""
    if sweep.has_more:  # a constant spares most puzzles the third word
        return _go_on(sweep, table, path, is_stale, budget, room, True)
    return _go_on(sweep, table, path, is_stale, budget, room, False)


@inline
def _go_on(
    sweep: Sweep, table: Table, path: Path, is_stale: bool, budget: int, room: int, has_more: int
) -> int:
    frames, stack, questions, _, status = path
    size = frames.shape[1]
    frame, top, steps, added = status[DEPTH] * size, status[TOP], status[STEPS], 0
    budget, salt, is_full = steps + budget, status[SALT], False
    for child in range(0, top if is_stale else 0, CHILD):
        window, state, more = _node_at(stack, child, has_more)
        stack[child + START] = approach(table, window, state, more)
    while steps < budget and added < room and not is_full:
        if top > peek(frames, frame + BOTTOM):
            top -= CHILD
            window, state, more = _node_at(stack, top, has_more)
            known = look_up(table, peek(stack, top + START), window, state, more)
            if known != ABSENT:
                is_full = _add(frames, frame + COUNT, table.words, known, table.limbs)
                continue
            frame += size
            _open(frames, frame, stack, top, steps, table.limbs)
            if state & PAGE_MASK == sweep.last_page:
                poke(frames, frame + COUNT, 1)
                continue
            first, fits = top, peek(stack, top + FITS)
            while fits:
                place = trailing_zeros(fits)
                after = play(sweep, window, state, place)
                if place == LINK:  # more children of the same node
                    state, fits = after[1], choices(sweep, window, after[1], more)
                    continue
                own_more = play_more(sweep, state, more, place) if has_more else 0
                top = _push(sweep, table, stack, top, after[0], after[1], own_more)
                steps, fits = steps + 1, fits & (fits - 1)
            # Threads that took children in one order would soon count the same ones side by side.
            if salt and top > first:
                salt = salt * 0x5851F42D4C957F2D | 1
                drawn = (salt >> 40 & 255) * ((top - first) // CHILD) >> 8
                _swap(stack, top - CHILD, first + drawn * CHILD)
        elif frame:
            if frame <= status[SHARED] * size:
                status[SHARED] -= 1
            elif steps - peek(frames, frame + BEGAN) >= table.worth and peek(frames, frame + STATE):
                window, state, more = _node_at(frames, frame, has_more)
                added += remember(table, window, state, more, frames, frame + COUNT, table.limbs)
            frame -= size
            is_full = _add(frames, frame + COUNT, frames, frame + size + COUNT, table.limbs)
        else:
            _answer(table, path)
            if status[ASKED] > len(questions):
                break
            window, state, more = _node_at(questions, 3 * (status[ASKED] - 1), has_more)
            top = _push(sweep, table, stack, top, window, state, more)
            steps += status[ASKED] > 1
    status[DEPTH], status[TOP], status[STEPS], status[SALT] = frame // size, top, steps, salt
    status[OVERFLOWING] = is_full
    return added


@inline
def _answer(table: Table, path: Path) -> None:
    """Move the count of frame 0 to the last question asked, and go on to the next."""
    asked = path.status[ASKED]
    for limb in range(table.limbs if asked else 0):
        path.answers[asked - 1, limb] = path.frames[0, COUNT + limb]
        path.frames[0, COUNT + limb] = 0
    path.status[ASKED] = asked + 1
    if asked + LOOK_AHEAD < len(path.questions):
        window, state, more = _node_at(path.questions, 3 * (asked + LOOK_AHEAD), True)
        approach(table, window, state, more)


@inline
def _node_at(words: Words, place: int, has_more: int) -> tuple[int, int, int]:
    more = peek(words, place + MORE) if has_more else 0
    return peek(words, place + WINDOW), peek(words, place + STATE), more


@inline
def _open(frames: Words, frame: int, stack: Words, top: int, steps: int, limbs: int) -> None:
    for word in range(3):
        poke(frames, frame + word, peek(stack, top + word))
    poke(frames, frame + BOTTOM, top)
    poke(frames, frame + BEGAN, steps)
    poke(frames, frame + COUNT, 0)
    for limb in range(1, limbs):
        poke(frames, frame + COUNT + limb, 0)


@inline
def _push(
    sweep: Sweep, table: Table, stack: Words, top: int, window: int, state: int, more: int
) -> int:
    """Write a child, and return the new top: past it only if it is no dead end."""
    fits = choices(sweep, window, state, more)
    poke(stack, top + WINDOW, window)
    poke(stack, top + STATE, state)
    poke(stack, top + MORE, more)
    poke(stack, top + FITS, fits)
    alive = either(fits != 0, -1, 0)
    poke(stack, top + START, approach(table, window & alive, state & alive, more & alive))
    return int(top + (alive & CHILD))


@inline
def _swap(stack: Words, first: int, second: int) -> None:
    for word in range(CHILD):
        held = peek(stack, first + word)
        poke(stack, first + word, peek(stack, second + word))
        poke(stack, second + word, held)


@inline
def _add(totals: Words, total: int, parts: Words, part: int, limbs: int) -> bool:
    """Add one count to another, and say whether the next addition could overflow."""
    carry, last = 0, total + limbs - 1
    while total < last:
        carry += peek(totals, total) + peek(parts, part)
        poke(totals, total, carry & ((1 << LIMB_BITS) - 1))
        carry, total, part = carry >> LIMB_BITS, total + 1, part + 1
    carry += peek(totals, last) + peek(parts, part)
    poke(totals, last, carry)
    return bool(carry >> (LIMB_BITS - 1))
