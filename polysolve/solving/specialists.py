"""The searches that have their own view of a puzzle, and when each has its turn.

They are loaded only once the quick search has failed, or if the matrix would be dear to make.
"""

from collections.abc import Iterator
from itertools import chain, islice
from math import ceil

from polysolve.base.deadline import Deadline, clock
from polysolve.base.errors import OutOfTime
from polysolve.cover.registry import AUTO
from polysolve.cover.subject import Subject
from polysolve.model.puzzle import Puzzle
from polysolve.options import Settings
from polysolve.solving.blocks.shapes import blocks_of
from polysolve.solving.instance import Instance
from polysolve.solving.result import (
    MOMENT,
    Assembled,
    Finding,
    Moments,
    Refuted,
    Result,
    Solved,
    Undecided,
    first_decided,
)

ENTRY_SECONDS = 3e-7  # to make a matrix, search it briefly and look for a proof
DEAR_MATRIX, VERY_DEAR_MATRIX = 200_000, 10_000_000  # entries
ROOMY = 0.75  # of the cells; blocks that fill fewer are left to the greedy pass


class Specialists:
    """Each of their turns goes on from where the last has ended."""

    def __init__(self, subject: Subject | None, settings: Settings, deadline: Deadline) -> None:
        self._settings, self._turn_ends = settings, deadline
        self._deadline = Deadline(parent=deadline, stops=lambda: self._turn_ends.passed)
        is_free_to_choose = settings["engine"] == AUTO and settings["budget"]
        self._puzzle = subject if isinstance(subject, Puzzle) and is_free_to_choose else None
        self._blocks = self._puzzle and blocks_of(self._puzzle)
        self._needs_matrix = bool(
            settings["buildable"] or settings["certify"] or (self._puzzle and self._puzzle.walls)
        )
        self._moments: Moments = self._in_turns()

    def before_the_matrix(self) -> Finding:
        """Give large blocks about as long as the general way needs to get going."""
        blocks = self._blocks
        if self._needs_matrix or not blocks or blocks.entries < DEAR_MATRIX:
            return Undecided()
        is_bearable = blocks.entries < VERY_DEAR_MATRIX
        if is_bearable and blocks.volume @ blocks.least < ROOMY * blocks.is_free.sum():
            return Undecided()
        result = first_decided(islice(self._moments, ceil(blocks.entries * ENTRY_SECONDS / MOMENT)))
        if isinstance(result, Refuted) and is_bearable:
            self._moments = chain([result], self._moments)  # since a proof would say more
            return Undecided()
        return result

    def alone(self) -> Finding:
        """Search blocks for as long as there is anything to try, as their matrix is too large."""
        if self._needs_matrix or not self._blocks:
            return Undecided()
        result = first_decided(self._moments)
        if isinstance(result, Undecided) and self._deadline.passed:
            raise OutOfTime
        return result

    def beside(self, instance: Instance, deadline: Deadline) -> Iterator[Result]:
        """Yield the moments that go between the searches of a matrix, in that matrix's terms."""
        self._turn_ends = deadline
        for found in self._moments:
            if isinstance(found, Assembled):
                yield Solved(found.engine, list(map(instance.encoding.option_of, found.placements)))
            else:
                yield found

    def _in_turns(self) -> Moments:
        if self._puzzle is None:
            return
        with clock.paused():
            from polysolve.solving.blocks.attempts import block_searches
            from polysolve.solving.parts import by_parts
        searches = [by_parts(self._puzzle, self._settings, self._deadline)]
        if self._blocks:
            searches[:0] = block_searches(self._blocks, self._settings, self._deadline)
        while searches and not self._deadline.passed:
            search = searches.pop(0)
            if (result := next(search, None)) is not None:
                searches.append(search)
                yield result
