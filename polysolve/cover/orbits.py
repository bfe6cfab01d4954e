"""The orbits of listed solutions, also where a symmetry gives only some solutions an image."""

from math import lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.group import Mask
from polysolve.cover.problem import Matrix, are_covers
from polysolve.native.bits import peek
from polysolve.native.jit import inline, kernel
from polysolve.native.signatures import RowsOf

WHOLE_ORBIT = lcm(*range(1, 49))  # divisible by the size of any orbit
IN_SOLUTION, IN_IMAGE = 1, 2

Rows = NDArray[np.intp]
Marks = NDArray[np.int8]  # by option: IN_SOLUTION and IN_IMAGE; all 0 between uses


class Images(NamedTuple):
    """What each symmetry makes of some solutions. Both arrays are by symmetry and solution."""

    options: Rows  # sorted, so the padding of -1 comes first
    valid: Mask  # whether the image is a solution

    def orbit_shares(self) -> int:
        """Add up the share that each solution is of its orbit, in units of WHOLE_ORBIT."""
        sizes = np.bincount(self.orbit_sizes()).tolist()
        return sum(WHOLE_ORBIT // size * count for size, count in enumerate(sizes) if count)

    def orbit_sizes(self) -> Rows:
        fixing = (self.valid & (self.options == self.options[0]).all(axis=2)).sum(axis=0)
        return np.asarray(self.valid.sum(axis=0) // fixing)

    def leaders(self, alive: Mask) -> Rows:
        """Return the solutions that are the least of their images made of options `alive`."""
        if not self.options.shape[2]:
            return np.arange(self.options.shape[1])
        rivals = self.valid & np.append(alive, True)[self.options].all(axis=2)
        difference = self.options - self.options[0]
        first = np.take_along_axis(difference, (difference != 0).argmax(axis=2)[..., None], axis=2)
        return np.flatnonzero(~(rivals & (first[..., 0] < 0)).any(axis=0))

    def members(self) -> Rows:
        """Return the orbit of one solution after another, with no image twice."""
        is_new = self.valid.copy()
        symmetric = np.flatnonzero(self.orbit_sizes() < self.valid.sum(axis=0))
        options, valid = self.options[:, symmetric], self.valid[:, symmetric]
        for later in range(1, len(options) if len(symmetric) else 0):
            repeats = valid[:later] & (options[:later] == options[later]).all(axis=2)
            is_new[later, symmetric] &= ~repeats.any(axis=0)
        members: Rows = self.options.swapaxes(0, 1)[is_new.T]
        return members


class Orbits:
    """Symmetries as maps of options, the identity first. An option with no image maps to -1.

    Under the first `total` of them, the image of a solution is always one. With `turns`, an
    image counts only if turns lead to it through solutions: turns[g, h] allows one from h to g.
    """

    def __init__(self, matrix: Matrix, maps: Rows, total: int, turns: Mask | None = None) -> None:
        self._matrix, self._total, self._turns = matrix, total, turns
        self._maps = np.pad(maps, ((0, 0), (0, 1)), constant_values=-1)

    def images(self, solutions: Rows) -> Images:
        options = self._maps.take(solutions, axis=1)
        options.sort(axis=2)
        valid = np.ones(options.shape[:2], np.bool_)
        for number in range(self._total, len(options)):
            is_whole = (options[number] >= 0).sum(axis=1) == (solutions >= 0).sum(axis=1)
            valid[number] = is_whole & are_covers(self._matrix, options[number])
        return Images(options, valid if self._turns is None else _reached(self._turns, valid))

    def least_image(self, options: list[int]) -> tuple[int, ...]:
        """Return the least complete image of some options, which need not be a solution."""
        images = np.sort(self._maps[:, options])
        return tuple(min(images[(images >= 0).all(axis=1)].tolist()))

    def leads(self, alive: Mask, solutions: Rows) -> Mask:
        """Mark the solutions that are `Images.leaders`, without making all their images."""
        rival = np.empty(len(solutions), np.int64)
        marks = np.zeros(len(alive), np.int8)
        _find_rivals(self._maps, alive, np.ascontiguousarray(solutions), marks, rival)
        leads: Mask = rival == len(self._maps)
        doubtful = np.flatnonzero(~leads & (rival >= self._total))
        if len(doubtful):
            leads[doubtful[self.images(solutions[doubtful]).leaders(alive)]] = True
        return leads


@kernel
def _find_rivals(
    maps: RowsOf[Rows], alive: Mask, solutions: RowsOf[Rows], marks: Marks, rivals: Rows
) -> None:
    """Give each solution the first symmetry whose image is alive and less, or one past the last."""
    for number in range(len(solutions)):
        rival = 1
        while rival < len(maps) and not _is_less(maps[rival], alive, solutions[number], marks):
            rival += 1
        rivals[number] = rival


@inline
def _is_less(image: Rows, alive: Mask, solution: Rows, marks: Marks) -> bool:
    """Say whether a solution's image is alive, and has the least option that only one has."""
    own = other = len(marks)
    for option in solution:
        if option >= 0:
            moved = peek(image, option)
            if moved < 0 or not alive[np.uint64(moved)]:
                return False
            own, other = min(own, option), min(other, moved)
    if own != other:
        return other < own
    own = other = len(marks)
    for option in solution:
        if option >= 0:
            marks[option] |= IN_SOLUTION
            marks[image[option]] |= IN_IMAGE
    for option in solution:
        if option >= 0:
            own = min(own, option) if marks[option] == IN_SOLUTION else own
            other = min(other, image[option]) if marks[image[option]] == IN_IMAGE else other
    for option in solution:
        marks[option] = marks[image[option]] = 0
    return other < own


def _reached(turns: Mask, valid: Mask) -> Mask:
    """Mark the images that a chain of turns reaches through valid ones."""
    reached = valid & turns[:, :1]
    while ((further := valid & (turns @ reached)) != reached).any():
        reached = further
    return reached
