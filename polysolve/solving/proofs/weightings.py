"""The weightings that are worth a trial as proofs, the cheapest and plainest first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline, check_time, clock
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import Remainder, remainder
from polysolve.encode.encoding import Encoding
from polysolve.results.answers import Proof
from polysolve.solving.proofs.modular import modular_weights

PRIMES = (2, 3, 5, 7)
MOST_COLOURED_ENTRIES = 2_000_000
ENTRIES_AT_ONCE = 2_000_000  # that one call weighs, between looks at the clock

Weights = NDArray[np.int64]


class Weightings(NamedTuple):
    kind: str
    rows: Weights  # each gives every free cell a weight
    modulus: int | None = None

    def proof(self, row: int, encoding: Encoding) -> Proof:
        weighted = zip(encoding.cells, self.rows[row].tolist(), strict=True)
        return Proof(self.kind, tuple([pair for pair in weighted if pair[1]]), self.modulus)


def checkerboard(encoding: Encoding) -> Weightings:
    return Weightings("checkerboard", 1 - 2 * (encoding.coordinates.sum(axis=1)[None] % 2))


def weightings(
    encoding: Encoding, position: Sequence[int], linear: bool, deadline: Deadline
) -> Iterator[Weightings]:
    """Yield those for the puzzle at a position, whose cells are given by their numbers."""
    if deadline.passed:
        return
    cells, rest = len(encoding.cells), remainder(encoding.matrix, encoding.branch_at(position))
    if len(regions := _regions(rest, cells)):
        yield Weightings("region", regions)
    if len(rest.matrix.items) > MOST_COLOURED_ENTRIES:
        return
    yield checkerboard(encoding)
    stripes, step = _stripes(encoding), ENTRIES_AT_ONCE // (len(rest.matrix.items) + 1) + 1
    for start in range(0, len(stripes), step):
        if not deadline.passed:
            yield Weightings("stripes", stripes[start : start + step])
    for prime in PRIMES:
        if not deadline.passed and (weights := modular_weights(rest.matrix, prime)) is not None:
            yield Weightings("modular", _on_cells(rest, weights, cells), prime)
    if linear and not deadline.passed:
        with clock.paused():
            from polysolve.solving.proofs.linear import linear_weights
        for weights in linear_weights(rest.matrix, deadline.seconds_left):
            yield Weightings("linear", _on_cells(rest, weights, cells))


def _regions(rest: Remainder, cells: int) -> Weights:
    """Return the sets of cells that no placement leaves, one of each size, the smallest first."""
    region = _components(rest.matrix, int(np.searchsorted(rest.items, cells)))
    sizes = Counter(region.tolist())
    one_of_each_size = {size: number for number, size in sizes.items()}
    wanted = [one_of_each_size[size] for size in sorted(one_of_each_size) if len(sizes) > 1]
    rows = np.zeros((len(wanted), cells), np.int64)
    rows[:, rest.items[: len(region)]] = region == np.array(wanted, np.int64)[:, None]
    return rows


def _components(matrix: Matrix, cells: int) -> NDArray[np.intp]:
    """Give each of the first items the least number that options link it to."""
    region, before = np.arange(cells), np.full(cells, -1)
    while not np.array_equal(region, before):
        check_time()
        before = region.copy()
        for _, part in matrix.parts():
            is_cell, least = part.items < cells, np.full(part.option_count, cells)
            owners, members = part.owners()[is_cell], part.items[is_cell]
            np.minimum.at(least, owners, before[members])
            np.minimum.at(region, before[members], least[owners])
        region = region[region]
    return region


def _stripes(encoding: Encoding) -> Weights:
    coordinates = encoding.coordinates
    longest = min(max(max(piece.shape.size) for piece in encoding.puzzle.pieces), 6)
    spread = np.ptp(coordinates, axis=0) > 0 if len(coordinates) else np.zeros(3, np.bool_)
    slopes = [*list(product(*([0, 1] if wide else [0] for wide in spread)))[1:], (1, -1, 0)]
    pairs = [(period, n) for period in range(2, max(longest, 2) + 1) for n in range(1, period)]
    periods, phases = np.array(pairs).T[:, :, None]
    dark = (np.array(slopes) @ coordinates.T)[:, None] % periods == phases
    return np.asarray(dark.reshape(len(slopes) * len(pairs), len(coordinates)), np.int64)


def _on_cells(rest: Remainder, by_item: Weights, cells: int) -> Weights:
    weights, is_cell = np.zeros((1, cells), np.int64), rest.items < cells
    weights[0, rest.items[is_cell]] = by_item[is_cell]
    return weights
