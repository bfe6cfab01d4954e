"""Fill a flat target with rectangles from the floor up, the narrowest valley first.

The *skyline* is the top of all that is filled, as level *stretches* from left to right. A *valley*
is a stretch between two higher ones. Whatever covers its leftmost cell has its corner there, so a
node has one child for each form. A node is dead if some gap is no sum of the sides that are left,
or if the pieces that are narrow enough for a valley have too little area to fill it.

A cell outside the target is covered by a move that costs nothing. In a loose packing, one more
child leaves a cell empty. A *hasty* search leaves the whole valley empty instead, up to its lower
rim. That is far quicker, but it misses some packings, and so refutes nothing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.errors import Unsuited
from polysolve.model.parts import Placement
from polysolve.native.bits import either, peek, poke
from polysolve.native.jit import inline, kernel
from polysolve.native.signatures import RowsOf
from polysolve.solving.blocks.shapes import Blocks, Numbers

FIRST_DEPTH = 64
MOST_BYTES = 1 << 25  # of the path; so many pieces are small ones, which suit a matrix
X, Y = range(2)  # of a stretch's left end
WIDTH, HEIGHT, AREA, PIECE = range(4)  # of a form
# A node's fields. Its form is the one last tried; SUMS has a bit for each length up to 63.
STRETCHES, VALLEY, FORM, SUMS, FREE, OWED = range(6)
DEPTH, STATE = range(2)
SEARCHING, SOLVED, EXHAUSTED, TOO_DEEP = range(4)


class _Board(NamedTuple):
    """Tables by x and y. A *run* is some cells in line that are all free, or all not."""

    is_free: RowsOf[NDArray[np.bool_]]
    across: RowsOf[Numbers]  # the length of the run from a cell to the right
    up: RowsOf[Numbers]
    free_before: RowsOf[Numbers]  # the free cells left of x and below y
    is_loose: bool
    is_hasty: bool


class _Stock(NamedTuple):
    forms: RowsOf[Numbers]  # in the order that they are tried
    narrowest: Numbers  # by piece: the least width of its forms
    area: Numbers  # by piece
    shifts: RowsOf[Numbers]  # by piece: its two sides, or 0 for one that is past 63
    left: Numbers  # by piece: how many copies may yet be used
    surplus: Numbers  # by piece: how many need not be


class _Path(NamedTuple):
    nodes: RowsOf[Numbers]  # by depth
    skylines: RowsOf[RowsOf[Numbers]]  # by depth and stretch; a wall stands at either end
    status: Numbers


class Skyline:
    """A paused search, which tries the largest pieces first."""

    def __init__(self, blocks: Blocks, is_hasty: bool) -> None:
        axes = np.argsort(blocks.is_free.shape, kind="stable")
        if blocks.is_free.shape[axes[0]] > 1:
            raise Unsuited("only a flat target has a skyline")
        self._blocks, self._axes, self.steps = blocks, axes[1:], 0
        self._board = _board_of(blocks.is_free.transpose(axes)[0].copy(), blocks.is_loose, is_hasty)
        self._order = np.argsort(-blocks.volume[blocks.piece], kind="stable")
        piece, sides = blocks.piece, blocks.sides[:, self._axes]
        forms = np.column_stack((sides, blocks.volume[piece], piece))[self._order].copy()
        narrowest, shifts = blocks.volume.copy(), np.zeros((len(blocks.volume), 2), np.int64)
        np.minimum.at(narrowest, piece, sides[:, WIDTH])
        shifts[piece] = sides * (sides < 64)
        left = blocks.most * np.isin(np.arange(len(shifts)), piece)
        self._stock = _Stock(forms, narrowest, blocks.volume, shifts, left, left - blocks.least)
        width, height = self._board.is_free.shape
        nodes = np.zeros((FIRST_DEPTH, OWED + 1), np.int64)
        nodes[0] = 1, 1, -1, -1, blocks.is_free.sum(), blocks.volume @ blocks.least
        skylines = np.empty((FIRST_DEPTH, width + 2, 2), np.int64)
        skylines[0, :3] = (-1, height + 1), (0, 0), (width, height + 1)
        self._path = _Path(nodes, skylines, np.array([0, SEARCHING]))

    @property
    def state(self) -> int:
        return int(self._path.status[STATE])

    def advance(self, steps: int) -> None:
        """Go on for exactly that many nodes, or to the end."""
        end = self.steps + steps
        while self.steps < end and self.state == SEARCHING:
            nodes, skylines, status = self._path
            if status[DEPTH] + 1 == len(nodes):
                if 2 * skylines.nbytes > MOST_BYTES:
                    status[STATE] = TOO_DEEP
                    return
                self._path = _Path(np.vstack([nodes] * 2), np.vstack([skylines] * 2), status)
            self.steps += _advance(self._board, self._stock, self._path, end - self.steps)

    def placements(self) -> list[Placement]:
        nodes, skylines, status = self._path
        placements, offset = [], np.zeros(3, np.int64)
        for node, skyline in zip(nodes[: status[DEPTH]], skylines, strict=False):
            if node[FORM] < len(self._order):
                offset[self._axes] = skyline[node[VALLEY]]
                placements.append(self._blocks.placement(self._order[node[FORM]], offset))
        return placements


def _board_of(is_free: NDArray[np.bool_], is_loose: bool, is_hasty: bool) -> _Board:
    across, up = _runs(is_free), _runs(is_free.T).T.copy()
    free_before = np.pad(is_free, (1, 0)).cumsum(axis=0).cumsum(axis=1)
    return _Board(is_free, across, up, free_before, is_loose, is_hasty)


def _runs(is_free: NDArray[np.bool_]) -> Numbers:
    """Return the length of the run from each cell on, along the first axis."""
    places = np.arange(len(is_free))[:, None]
    is_last = np.vstack((is_free[1:] != is_free[:-1], np.ones_like(is_free[:1])))
    lasts = np.minimum.accumulate(np.where(is_last, places, len(is_free))[::-1])[::-1]
    return np.ascontiguousarray(lasts - places + 1)


@kernel
def _advance(board: _Board, stock: _Stock, path: _Path, budget: int) -> int:
    """Visit nodes until the budget or the path's room is spent. Return how many."""
    nodes, skylines, status = path
    depth, steps, forms = status[DEPTH], 0, stock.forms
    while steps < budget and depth + 1 < len(nodes):
        node, skyline = nodes[depth], skylines[depth]
        if 0 <= node[FORM] < len(forms):
            stock.left[forms[node[FORM], PIECE]] += 1
        node[FORM] = _next_form(board, stock, node, skyline)
        if node[FORM] > len(forms):
            depth -= 1
            if depth < 0:
                status[STATE] = EXHAUSTED
                break
            continue
        child, steps = nodes[depth + 1], steps + 1
        _make_child(board, stock, node, skyline, child, skylines[depth + 1])
        if not child[OWED] and (board.is_loose or not child[FREE]):
            depth, status[STATE] = depth + 1, SOLVED
            break
        if 0 < child[FREE] >= child[OWED] and _assess(board, stock, child, skylines[depth + 1]):
            depth += 1
    status[DEPTH] = depth
    return steps


@inline
def _next_form(board: _Board, stock: _Stock, node: Numbers, skyline: Numbers) -> int:
    """Return the next form that fits. One past the last places nothing, and two past ends it."""
    x, y, forms = skyline[node[VALLEY], X], skyline[node[VALLEY], Y], stock.forms
    if not board.is_free[x, y]:
        return int(max(node[FORM] + 1, len(forms)))
    gap, rise = _gap(board, skyline, node[VALLEY]), board.up[x, y]
    for form in range(node[FORM] + 1, len(forms)):
        width, height = forms[form, WIDTH], forms[form, HEIGHT]
        may_fit = _is_sum(node[SUMS], gap - width) & _is_sum(node[SUMS], rise - height)
        may_fit &= peek(stock.left, forms[form, PIECE]) > 0
        if may_fit and _free_in(board, x, y, width, height) == forms[form, AREA]:
            return form
    return int(max(node[FORM] + 1, len(forms) + (not board.is_loose)))


@inline
def _make_child(
    board: _Board, stock: _Stock, node: Numbers, skyline: Numbers, child: Numbers, raised: Numbers
) -> None:
    valley = node[VALLEY]
    x, y = skyline[valley, X], skyline[valley, Y]
    child[FREE], child[OWED], child[FORM] = node[FREE], node[OWED], -1
    if node[FORM] < len(stock.forms):
        form = stock.forms[node[FORM]]
        width, height = form[WIDTH], form[HEIGHT]
        stock.left[form[PIECE]] -= 1
        child[FREE] -= form[AREA]
        child[OWED] -= form[AREA] * (stock.left[form[PIECE]] >= stock.surplus[form[PIECE]])
    elif board.is_free[x, y]:
        width, height = skyline[valley + 1, X] - x, _rim(board, skyline, valley) - y
        if not board.is_hasty and _supply(stock, width):
            width = height = 1
        child[FREE] -= _free_in(board, x, y, width, height)
    else:
        width, height = 1, board.up[x, y]
    child[STRETCHES] = _raise(skyline, node[STRETCHES], valley, x + width, y + height, raised)


@inline
def _raise(
    skyline: Numbers, stretches: int, valley: int, right: int, top: int, raised: Numbers
) -> int:
    """Copy a skyline with a valley raised as far as `right`. Return its number of stretches."""
    for word in range(2 * valley + 1):
        poke(raised, word, peek(skyline, word))
    raised[valley, Y] = top
    end, source = valley + (skyline[valley - 1, Y] != top), valley + 1
    if right < skyline[source, X]:
        raised[end, X], raised[end, Y] = right, skyline[valley, Y]
        end += 1
    elif skyline[source, Y] == top:
        source += 1
    while source <= stretches + 1:
        raised[end, X], raised[end, Y] = skyline[source, X], skyline[source, Y]
        end, source = end + 1, source + 1
    return int(end - 2)


@inline
def _assess(board: _Board, stock: _Stock, node: Numbers, skyline: Numbers) -> bool:
    """Choose the valley to fill, and say whether the node may have a solution."""
    narrowest, valley = len(board.up) + 1, 0
    for stretch in range(1, node[STRETCHES] + 1):
        width = skyline[stretch + 1, X] - skyline[stretch, X]
        is_better = (skyline[stretch, Y] < _rim(board, skyline, stretch)) & (width < narrowest)
        narrowest, valley = either(is_better, width, narrowest), either(is_better, stretch, valley)
    node[VALLEY], node[SUMS] = valley, -1
    x, y, supply = skyline[valley, X], skyline[valley, Y], _supply(stock, narrowest)
    wanted = _free_in(board, x, y, narrowest, _rim(board, skyline, valley) - y)
    if board.is_loose:
        return bool(wanted - supply <= node[FREE] - node[OWED])
    if wanted > supply:
        return False
    node[SUMS] = _sums(stock)
    for stretch in range(1, node[STRETCHES] + 1):
        x, y = skyline[stretch, X], skyline[stretch, Y]
        if y < board.up.shape[1] and board.is_free[x, y]:
            is_valley = y < _rim(board, skyline, stretch)
            gap = _gap(board, skyline, stretch) if is_valley else 0
            if not _is_sum(node[SUMS], gap) & _is_sum(node[SUMS], board.up[x, y]):
                return False
    return True


@inline
def _supply(stock: _Stock, width: int) -> int:
    """Return the area of the pieces that are left and can lie within some width."""
    supply = 0
    for piece in range(len(stock.left)):
        supply += (stock.narrowest[piece] <= width) * stock.left[piece] * stock.area[piece]
    return supply


@inline
def _sums(stock: _Stock) -> int:
    """Return a bit for each length that some of the pieces that are left can span."""
    sums = 1
    for piece in range(len(stock.left)):
        across, up = stock.shifts[piece, WIDTH], stock.shifts[piece, HEIGHT]
        for _ in range(min(stock.left[piece], 63)):
            sums |= sums << (across & 63) | sums << (up & 63)
    return sums


@inline
def _is_sum(sums: int, length: int) -> bool:
    return (length >= 64) | (length >= 0) & (sums >> (length & 63) & 1 != 0)


@inline
def _gap(board: _Board, skyline: Numbers, valley: int) -> int:
    """Return how many free cells lie in a row from a valley's left end."""
    x, y = skyline[valley, X], skyline[valley, Y]
    return int(min(skyline[valley + 1, X] - x, board.across[x, y]))


@inline
def _rim(board: _Board, skyline: Numbers, stretch: int) -> int:
    return int(min(skyline[stretch - 1, Y], skyline[stretch + 1, Y], board.up.shape[1]))


@inline
def _free_in(board: _Board, x: int, y: int, width: int, height: int) -> int:
    before, right, top = board.free_before, x + width, y + height
    return int(before[right, top] - before[x, top] - before[right, y] + before[x, y])
