"""Frames: how the coordinates of a search become those of the solution that it takes apart."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.geometry.cells import Cell
from polysolve.results.moves import Pose, Turn


class Frame(NamedTuple):
    """A rotation or reflection, and then a shift."""

    matrix: NDArray[np.int64]
    shift: NDArray[np.float64]

    def after(self, first: "Frame") -> "Frame":
        return Frame(self.matrix @ first.matrix, self.matrix @ first.shift + self.shift)

    def direction(self, way: NDArray[np.int64]) -> Cell:
        x, y, z = (self.matrix @ way).tolist()
        return x, y, z

    def turn(self, turn: Turn) -> Turn:
        """Return a turn as this frame shows it, about an axis that points up its coordinate."""
        axis = self.matrix @ turn.axis
        sense = int(axis.sum()) * round(np.linalg.det(self.matrix))
        x, y, z = np.where(axis, 0, self.matrix @ turn.pivot + self.shift).tolist()
        path = tuple(self._pose(pose, sense) for pose in turn.path)
        return replace(turn, axis=tuple(np.abs(axis).tolist()), pivot=(x, y, z), path=path)

    def _pose(self, pose: Pose, sense: int) -> Pose:
        x, y, z = (self.matrix @ pose[1:] + 0).tolist()  # adding 0 makes -0.0 plain
        return sense * pose[0] + 0, x, y, z
