"""Dancing Links (Knuth's Algorithm X), with bounds on items. It serves matrices of any size.

Each item heads a doubly linked list of the options that can still cover it. Choosing an option
unlinks every option that clashes with it, and backtracking links them again in reverse order.

Nodes 0 to n - 1 are the heads of the items' lists, and the others are the matrix's entries. The
items still in need form a ring through one extra item, ANY, whose own list holds the options
with no exact item: once nothing is in need, those are the only ways to go on.

An exact item is branched on by covering it and trying its options in turn. A tallied item's
options are *retired* one by one, each before its try, so that no set is found in two orders.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.memory import check_memory
from polysolve.cover.problem import UNBOUNDED, Matrix
from polysolve.cover.reduction import greatest_depth
from polysolve.cover.search import Search, Setup, Solutions
from polysolve.native.jit import helper, inline, kernel

Nodes = NDArray[np.uint32]  # unsigned, so that indexing needs no test for negatives
DEPTH, DESCENDING, RETIRED, KEPT = range(4)
NODE_BYTES = 24
LINK_SECONDS = 1e-9
LEAST_STEP_SECONDS = 2e-6


class Links(NamedTuple):
    up: Nodes
    down: Nodes
    right: Nodes  # round the nodes of one option
    item: Nodes
    length: Nodes  # by item: the options in its list


class Needs(NamedTuple):
    amount: NDArray[np.int32]  # by node
    need: NDArray[np.int64]  # by item: how often it must still be covered, if positive
    room: NDArray[np.int64]  # by item: how often it may still be
    exact: NDArray[np.bool_]
    before: Nodes  # by item: the ring of those in need
    after: Nodes


class Path(NamedTuple):
    option: NDArray[np.int32]  # by node
    chosen: Nodes  # by depth: the node being tried, or the head before the first try
    retired: Nodes  # a stack
    retired_before: NDArray[np.int64]  # by depth: the height of that stack
    status: NDArray[np.int64]  # DEPTH (-1 when done), DESCENDING, RETIRED and KEPT


class DancingLinks(Search):
    _slice = 8  # a step in a large matrix takes milliseconds

    def __init__(self, matrix: Matrix, setup: Setup) -> None:
        exact, heads = matrix.exact(), matrix.item_count + 1
        is_loose = matrix.option_sums(exact) == 0
        nodes = heads + len(matrix.items) + int(is_loose.sum())
        check_memory(NODE_BYTES * nodes, "its links")
        up, down, right, item = np.empty((4, nodes), np.uint32)
        amount, option = np.empty((2, nodes), np.int32)
        up[:heads] = down[:heads] = right[:heads] = item[:heads] = np.arange(heads)
        amount[:heads], option[:heads], end = 1, -1, heads
        self._links = Links(up, down, right, item, np.zeros(heads, np.uint32))
        for options, part in matrix.parts():
            end = _link(part, is_loose[options], options.start, self._links, amount, option, end)
        ring = np.append(np.flatnonzero(matrix.least), heads - 1)
        before, after = np.zeros((2, heads), np.uint32)
        before[ring], after[ring] = np.roll(ring, 1), np.roll(ring, -1)
        self._needs = Needs(
            amount=amount,
            need=np.append(matrix.least, 0),
            room=np.append(matrix.most, UNBOUNDED),
            exact=np.append(exact, False),
            before=before,
            after=after,
        )
        depth = greatest_depth(matrix) + 1
        self._path = Path(
            option=option,
            chosen=np.zeros(depth, np.uint32),
            retired=np.zeros(matrix.option_count, np.uint32),
            retired_before=np.zeros(depth, np.int64),
            status=np.array([0, True, 0, 0]),
        )
        self._kept = np.empty((setup.keep, depth), np.int32)

    @staticmethod
    def step_seconds(matrix: Matrix) -> float:
        """Guess the cost of a step, which touches only the options that clash with its own."""
        length = len(matrix.items) / max(matrix.option_count, 1)
        rivals = len(matrix.items) / max(matrix.item_count, 1)
        links = 2 * length * length * rivals + matrix.item_count
        return max(links * LINK_SECONDS, LEAST_STEP_SECONDS)

    @staticmethod
    def dead_options(matrix: Matrix) -> NDArray[np.bool_]:
        search, dead = DancingLinks(matrix, Setup()), np.zeros(matrix.option_count, np.bool_)
        starts = np.searchsorted(search._path.option, np.arange(len(dead) + 1)).astype(np.uint32)
        _mark_dead(search._links, search._needs, starts, dead)
        return dead

    def advance(self, steps: int) -> None:
        found, taken = _advance(self._links, self._needs, self._path, self._kept, steps)
        self.found += found
        self.steps += taken
        self.done = bool(self._path.status[DEPTH] < 0)

    def take(self) -> Solutions:
        kept, self._path.status[KEPT] = self._path.status[KEPT], 0
        return self._kept[:kept].copy()


@kernel
def _link(
    part: Matrix,
    is_loose: NDArray[np.bool_],
    first_option: int,
    links: Links,
    amount: NDArray[np.int32],
    option: NDArray[np.int32],
    node: int,
) -> int:
    """Add nodes for some options, and for a loose one also in ANY's list. Return where they end."""
    for number in range(len(is_loose)):
        first, end = node, part.starts[number + 1]
        for entry in range(part.starts[number], end + is_loose[number]):
            item = part.items[entry] if entry < end else len(links.length) - 1
            amount[node] = part.amounts[entry] if entry < end else 1
            option[node] = first_option + number
            links.item[node], links.right[node] = item, node + 1
            links.up[node], links.down[node] = links.up[item], item
            links.down[links.up[item]] = node
            links.up[item] = node
            links.length[item] += 1
            node += 1
        links.right[node - 1] = first
    return node


@kernel
def _advance(
    links: Links, needs: Needs, path: Path, kept: Solutions, budget: int
) -> tuple[int, int]:
    """Try at most `budget` options. Return the solutions found and the steps taken."""
    chosen, status, any_item = path.chosen, path.status, len(needs.need) - 1
    depth, descending, retired = status[DEPTH], status[DESCENDING], status[RETIRED]
    found = steps = 0
    while depth >= 0 and steps < budget and not 0 < len(kept) == status[KEPT]:
        steps += 1
        if descending:
            item = _neediest(links, needs)
            if item == any_item:
                found += 1
                _keep(path, depth, kept)
            elif links.length[item] == 0:
                depth, descending = depth - 1, False
                continue
            chosen[depth], path.retired_before[depth] = item, retired
            if needs.exact[item]:
                _use(links, needs, item)
        else:
            item = links.item[chosen[depth]]
            _withdraw(links, needs, chosen[depth])

        # Find the item's next option that fits.
        node = chosen[depth]
        while True:
            node = links.down[node if needs.exact[item] else item]
            if node != item and not needs.exact[item]:
                _unlink(links, node)
                _hide(links, node)
                path.retired[retired] = node
                retired += 1
            if node == item or _fits(links, needs, node):
                break

        descending = node != item
        if descending:
            chosen[depth] = node
            _commit(links, needs, node)
            depth += 1
        else:
            if needs.exact[item]:
                _unuse(links, needs, item)
            while retired > path.retired_before[depth]:
                retired -= 1
                _unhide(links, path.retired[retired])
                _relink(links, path.retired[retired])
            depth -= 1
    status[DEPTH], status[DESCENDING], status[RETIRED] = depth, descending, retired
    return found, steps


@kernel
def _mark_dead(links: Links, needs: Needs, starts: Nodes, dead: NDArray[np.bool_]) -> None:
    """Choose each option alone, and take it back. Its nodes begin at `starts`."""
    for option in range(len(dead)):
        first, end = np.int64(starts[option]), np.int64(starts[option + 1])
        for node in range(first, end):
            _unlink(links, np.uint32(node))
        for node in range(first, end):
            _use(links, needs, np.uint32(node))
        item = _neediest(links, needs)
        dead[option] = item != len(needs.need) - 1 and links.length[item] == 0
        for node in range(end - 1, first - 1, -1):
            _unuse(links, needs, np.uint32(node))
        for node in range(first, end):
            _relink(links, np.uint32(node))


@inline
def _neediest(links: Links, needs: Needs) -> np.uint32:
    """Return the item in need that has the fewest options, or ANY if none is in need."""
    best = any_item = np.uint32(len(needs.need) - 1)
    item, fewest = needs.after[any_item], np.uint32(UNBOUNDED)
    while item != any_item and fewest:
        if links.length[item] < fewest:
            best, fewest = item, links.length[item]
        item = needs.after[item]
    return best


@inline
def _keep(path: Path, depth: int, kept: Solutions) -> None:
    if len(kept):
        for level in range(kept.shape[1]):
            option = path.option[path.chosen[level]] if level < depth else -1
            kept[path.status[KEPT], level] = option
        path.status[KEPT] += 1


@inline
def _fits(links: Links, needs: Needs, node: np.uint32) -> bool:
    other = node
    while needs.amount[other] <= max(needs.room[links.item[other]], 1):
        other = links.right[other]
        if other == node:
            return True
    return False


@inline
def _commit(links: Links, needs: Needs, node: np.uint32) -> None:
    if not needs.exact[links.item[node]]:
        _use(links, needs, node)
    other = links.right[node]
    while other != node:
        _use(links, needs, other)
        other = links.right[other]


@inline
def _withdraw(links: Links, needs: Needs, node: np.uint32) -> None:
    """Undo `_commit`, from the last node to the first. An option's nodes are consecutive."""
    last = node
    while links.right[last] > last:
        last = links.right[last]
    other = node
    while True:
        other = last if other == links.right[last] else np.uint32(other - 1)
        if other == node:
            break
        _unuse(links, needs, other)
    if not needs.exact[links.item[node]]:
        _unuse(links, needs, node)


@helper
def _use(links: Links, needs: Needs, node: np.uint32) -> None:
    """Count a node toward its item. Once the item is full, hide its other options."""
    item, amount = links.item[node], needs.amount[node]
    if 0 < needs.need[item] <= amount:
        needs.after[needs.before[item]] = needs.after[item]
        needs.before[needs.after[item]] = needs.before[item]
    needs.need[item] -= amount
    needs.room[item] -= amount
    if needs.room[item] == 0:
        rival = links.down[item]
        while rival != item:
            _hide(links, rival)
            rival = links.down[rival]


@helper
def _unuse(links: Links, needs: Needs, node: np.uint32) -> None:
    item, amount = links.item[node], needs.amount[node]
    if needs.room[item] == 0:
        rival = links.up[item]
        while rival != item:
            _unhide(links, rival)
            rival = links.up[rival]
    needs.need[item] += amount
    needs.room[item] += amount
    if 0 < needs.need[item] <= amount:
        needs.after[needs.before[item]] = needs.before[needs.after[item]] = item


@inline
def _hide(links: Links, node: np.uint32) -> None:
    """Unlink the other nodes of the node's option."""
    other = links.right[node]
    while other != node:
        _unlink(links, other)
        other = links.right[other]


@inline
def _unhide(links: Links, node: np.uint32) -> None:
    other = links.right[node]
    while other != node:
        _relink(links, other)
        other = links.right[other]


@inline
def _unlink(links: Links, node: np.uint32) -> None:
    above, below = links.up[node], links.down[node]
    links.down[above], links.up[below] = below, above
    links.length[links.item[node]] -= 1


@inline
def _relink(links: Links, node: np.uint32) -> None:
    links.down[links.up[node]] = links.up[links.down[node]] = node
    links.length[links.item[node]] += 1
