"""Which pieces of a pile lose their balance, and how they begin to move.

This takes the equations of balance.py when they have no solution. By Gauss's principle of least
constraint, the contacts then push so as to leave the least force unbalanced, each piece's share
being weighed against its inertia. What is left over accelerates the pieces.
"""

from collections.abc import Collection, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.games.tower.balance import AXES, UP, corners, support_graph, support_needed, wrench
from polysolve.geometry.cells import Cell

Floats = NDArray[np.float64]

SOLVED = 1e-10  # no push would gain more than this
STILL = 1e-7  # in units of gravity


class Motion(NamedTuple):
    """A piece's acceleration: the `spin` about an axis through `pivot`, and the pivot's `shift`."""

    pivot: Floats
    spin: Floats
    shift: Floats

    def at(self, point: Cell) -> Floats:
        return self.shift + np.cross(self.spin, point - self.pivot)


def falling(
    pieces: Sequence[Collection[Cell]],
    stones: Collection[Cell] = (),
    *,
    margin: float,
    stone_weight: float,
) -> dict[int, Motion]:
    """Return, by number, the pieces that tip, sink or are levered up; none if the pile stands.

    >>> post, plank, rider = [(0, 0, 0)], [(0, 0, 1), (1, 0, 1)], [(1, 0, 2)]
    >>> list(falling([post, plank, rider], margin=0.02, stone_weight=0.2))
    [1, 2]
    """
    # Through `lighten` every piece has an inertia of 1, so least constraint is least squares.
    lighten = np.linalg.inv(np.linalg.cholesky([_inertia(cells) for cells in pieces]))
    needs = np.array([support_needed(cells, stones, stone_weight) for cells in pieces])
    pushes = lighten @ _unit_pushes(pieces, margin)
    left_over = _least_residue(np.vstack(tuple(pushes)), (lighten @ needs[..., None]).ravel())
    twists = (lighten.mT @ left_over.reshape(-1, 6, 1))[..., 0]
    # With no friction a piece may also be shoved along the level, which costs it no balance.
    return {
        number: _motion(twist, pieces[number])
        for number, twist in enumerate(twists)
        if np.abs(twist[UP:-1]).max() > STILL
    }


def _unit_pushes(pieces: Sequence[Collection[Cell]], margin: float) -> Floats:
    """Return the force and moment on each piece, by piece, row of `wrench` and contact corner."""
    pushes = []
    for (pusher, pushed), contact in support_graph(pieces).edges.items():
        for axis, corner in corners(contact["faces"], margin):
            push = np.zeros((len(pieces) + 1, 6))  # the board comes last, as its number is -1
            push[pushed] = _as_vector(axis, corner)
            push[pusher] = -push[pushed]
            pushes.append(push[:-1])
    return np.stack(pushes, axis=-1)


def _inertia(cells: Collection[Cell]) -> Floats:
    """Return the matrix from a piece's acceleration at the origin to the force and moment."""
    rows = np.array([_as_vector(axis, cell) for axis, cell in product(AXES, cells)])
    about_own_middles = len(cells) * np.diag([0, 0, 0, 1 / 6, 1 / 6, 1 / 6])
    return np.asarray(rows.T @ rows + about_own_middles)


def _as_vector(axis: int, point: tuple[float, ...]) -> Floats:
    vector = np.zeros(6)
    for row, amount in wrench(axis, point):
        vector[row] = amount
    return vector


def _least_residue(matrix: Floats, wanted: Floats) -> Floats:
    """Return the shortest `matrix @ x - wanted` with no x below 0, by Lawson and Hanson's method.

    SciPy has it too, but is too large to install for one function.
    """
    x = np.zeros(matrix.shape[1])
    for _ in range(3 * len(x)):
        gains = np.where(x > 0, 0, matrix.T @ (wanted - matrix @ x))
        if gains.max() < SOLVED:
            break
        active = np.append(np.flatnonzero(x), gains.argmax())
        while (best := np.linalg.lstsq(matrix[:, active], wanted)[0]).min() < 0:
            # Go toward the best until a push would turn into a pull, and drop that one.
            pulls = np.flatnonzero(best < 0)
            shares = x[active[pulls]] / (x[active[pulls]] - best[pulls])
            x[active] += shares.min() * (best - x[active])
            x[active[pulls[shares.argmin()]]] = 0
            active = np.delete(active, pulls[shares.argmin()])
        x[active] = best
    return matrix @ x - wanted


def _motion(twist: Floats, cells: Collection[Cell]) -> Motion:
    """Describe an acceleration by the axis that it turns about, which is the hinge of a tip."""
    at_origin, spin = twist[:3], twist[3:]
    pivot = np.mean(list(cells), axis=0)
    if np.linalg.norm(spin) > STILL:
        pivot += np.cross(spin, at_origin + np.cross(spin, pivot)) / (spin @ spin)
    return Motion(pivot, spin, at_origin + np.cross(spin, pivot))
