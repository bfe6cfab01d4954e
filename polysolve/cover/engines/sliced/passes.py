"""One pass: take a batch of nodes off the stack, and put all their children in its place.

Each node branches on the exact item with about the fewest live options. The nodes at the top of
the stack are close kin, so most options are dead for all of them and are never looked at.
Node n of a batch is bit n // 8 of lane n % 8.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.engines.sliced.layout import (
    BATCH,
    BUCKETS,
    ENOUGH,
    FIRST_BIT,
    TOP_BIT,
    UNROLLED,
    Numbers,
    Options,
    Scratch,
)
from polysolve.native.bits import either, peek, poke, trailing_zeros
from polysolve.native.jit import inline, kernel
from polysolve.native.lanes import (
    LANES,
    Words,
    load,
    nonzero,
    popcounts,
    spread,
    store,
    total,
    without,
)
from polysolve.native.signatures import RowsOf
from polysolve.native.squares import transpose

NO_ROOM = -1
OPTION_SHIFT = 32  # an entry of the queue has an option above these bits
LOW_BITS = (1 << OPTION_SHIFT) - 1


@kernel
def advance(
    options: Options, scratch: Scratch, stack: RowsOf[Words], trails: Numbers, top: int, budget: int
) -> tuple[int, int, int]:
    """Visit about `budget` nodes, or fewer if the stack is too short for their children.

    The stack is by word and node. Return its top, the solutions and the nodes. If there is room
    for `trails`, keep each solution's last word there.
    """
    found = steps = 0
    while top and steps < budget and not 0 < len(trails) < found + BATCH:
        nodes, room = min(top, BATCH), stack.shape[1] - top - BATCH
        needy = _slice(options, scratch, stack, top - nodes, nodes)
        if options.width == UNROLLED:  # a constant unrolls the loops
            unsolved, chosen = _branch(options, scratch, needy, UNROLLED)
        else:
            unsolved, chosen = _branch(options, scratch, needy, options.width)
        children = _list_children(scratch, chosen, room)
        if children == NO_ROOM:
            break
        solved = without(_with_enough(options, scratch), unsolved)
        if len(trails):
            _keep_trails(scratch, solved, nodes, trails[found:])
        found += total(popcounts(solved)) - (BATCH - nodes)  # the padding has every item full
        _push_children(options, scratch, children, stack, top - nodes)
        top, steps = top - nodes + children, steps + nodes
    return top, found, steps


@inline
def _slice(options: Options, scratch: Scratch, stack: Words, first: int, nodes: int) -> int:
    """Make the planes of some nodes, and list their candidates. Return how many items are needy."""
    parents, is_changed = scratch.parents, False
    for word in range(len(stack)):
        common = peek(options.full, word)
        for node in range(BATCH):
            bits = either(node < nodes, peek(stack, word * stack.shape[1] + first + node), -1)
            poke(parents, word * BATCH + node, bits)
            poke(scratch.squares, node, bits)
            common &= bits
        transpose(scratch.squares, 64, scratch.full, word * BATCH, LANES)
        is_changed |= common != peek(scratch.common, word)
        poke(scratch.common, word, common)
    if is_changed:
        _list_candidates(options, scratch)
    needy = 0
    for item in range(options.exact_count):
        poke(scratch.needy, needy, item)
        store(scratch.chosen, item * LANES, spread(0))
        needy += ~peek(scratch.common, item >> 6) >> (item & 63) & 1
    return needy


@inline
def _list_candidates(options: Options, scratch: Scratch) -> None:
    count, (word_count, columns) = 0, options.words.shape
    for first in range(0, options.option_count, 64):
        left = -1 if first + 64 <= options.option_count else (1 << options.option_count - first) - 1
        word = 0
        while word < word_count:
            common, start = spread(peek(scratch.common, word)), word * columns + first
            for option in range(0, 64, LANES):
                left &= ~(nonzero(load(options.words, start + option) & common) << option)
            word += 1
        while left:
            scratch.candidates[np.uint64(count)] = first + trailing_zeros(left)
            count, left = count + 1, left & (left - 1)
    poke(scratch.common, word_count, count)


@inline
def _branch(options: Options, scratch: Scratch, needy: int, width: int) -> tuple[Any, int]:
    """Return the nodes that have an item to cover, and how many options they branch on."""
    candidates = peek(scratch.common, len(options.words))
    _find_alive(options, scratch, candidates, width)
    unsolved = _choose_items(scratch, needy)
    return unsolved, _find_chosen(options, scratch, candidates, width)


@inline
def _union(planes: Words, units: NDArray[np.int32], first: int, width: int) -> Any:
    union = spread(0)
    for unit in range(width):
        union = union | load(planes, peek(units, first + unit))
    return union


@inline
def _find_alive(options: Options, scratch: Scratch, candidates: int, width: int) -> None:
    """Find where each candidate is alive, and mark that for its items, in its bucket."""
    units, met = options.units, scratch.met
    for number in range(candidates):
        first = peek(scratch.candidates, number) * (width + 1)
        alive = without(spread(-1), _union(scratch.full, units, first, width))
        store(scratch.alive, number * LANES, alive)
        bucket = peek(units, first + width)
        for unit in range(width):
            place = bucket + peek(units, first + unit)
            store(met, place, load(met, place) | alive)


@inline
def _count_buckets(met: Words, plane: int) -> tuple[Any, ...]:
    """Count the buckets with a live option of an item, in binary digits, and clear the marks."""
    ones = twos = fours = eights = sixteens = spread(0)
    stride = len(met) // BUCKETS
    for bucket in range(0, BUCKETS, 2):
        here, there = plane + bucket * stride, plane + (bucket + 1) * stride
        first, second = load(met, here), load(met, there)
        store(met, here, spread(0))
        store(met, there, spread(0))
        ones, carry = ones ^ first ^ second, ones & first | (ones | first) & second
        twos, carry = twos ^ carry, twos & carry
        fours, carry = fours ^ carry, fours & carry
        eights, sixteens = eights ^ carry, sixteens | eights & carry
    return ones, twos, fours, eights, sixteens


@inline
def _choose_items(scratch: Scratch, needy: int) -> Any:
    """Mark the nodes that branch on each item. Return those that have any to cover."""
    chosen, most = scratch.chosen, spread(-1)
    fewest: Any = most, most, most, most, most
    for place in range(needy):
        plane, fewer = peek(scratch.needy, place) * LANES, spread(0)
        own = _count_buckets(scratch.met, plane)
        for digit in range(len(own)):
            fewer = without(fewest[digit], own[digit]) | without(fewer, own[digit] ^ fewest[digit])
        fewer = without(fewer, load(scratch.full, plane))
        store(chosen, plane, fewer)
        fewest = (
            _blend(fewer, own[0], fewest[0]),
            _blend(fewer, own[1], fewest[1]),
            _blend(fewer, own[2], fewest[2]),
            _blend(fewer, own[3], fewest[3]),
            _blend(fewer, own[4], fewest[4]),
        )
    later = spread(0)
    for place in range(needy - 1, -1, -1):
        plane = peek(scratch.needy, place) * LANES
        fewer = load(chosen, plane)
        store(chosen, plane, without(fewer, later))
        later = later | fewer
    return later


@inline
def _blend(where: Any, first: Any, second: Any) -> Any:
    return first & where | without(second, where)


@inline
def _find_chosen(options: Options, scratch: Scratch, candidates: int, width: int) -> int:
    """Keep the candidates that some node branches on, each with those nodes. Return how many."""
    kept = 0
    for number in range(candidates):
        option = peek(scratch.candidates, number)
        wanted = _union(scratch.chosen, options.units, option * (width + 1), width)
        nodes = load(scratch.alive, number * LANES) & wanted
        lanes = nonzero(nodes)
        store(scratch.alive, kept * LANES, nodes)
        poke(scratch.queue, kept, option << OPTION_SHIFT | kept << LANES | lanes)
        kept += lanes != 0
    return kept


@inline
def _with_enough(options: Options, scratch: Scratch) -> Any:
    """Return the nodes at which every tallied item is covered often enough."""
    enough = spread(-1)
    for counter in options.counters:
        reached = spread(-1)
        for bit in range(counter[FIRST_BIT], counter[TOP_BIT] + 1):
            plane = load(scratch.full, bit * LANES)
            is_set = counter[ENOUGH] >> bit - counter[FIRST_BIT] & 1
            reached = plane & reached if is_set else plane | reached
        enough = enough & reached
    return enough


@inline
def _keep_trails(scratch: Scratch, solved: Any, nodes: int, trails: Numbers) -> None:
    store(scratch.squares, 0, solved)
    kept, last_word = 0, len(scratch.parents) - BATCH
    for lane in range(LANES):
        bits = peek(scratch.squares, lane)
        while bits:
            node = trailing_zeros(bits) * LANES + lane
            poke(trails, kept, peek(scratch.parents, last_word + node))
            kept, bits = kept + (node < nodes), bits & (bits - 1)


@inline
def _list_children(scratch: Scratch, end: int, room: int) -> int:
    """Write each child in the queue, as its option and its node. Return how many, or NO_ROOM.

    An entry begins as a candidate and the lanes in which it has children. It gives up one and
    joins the queue again if it has more, so there is no branch to mispredict.
    """
    queue, alive, child = scratch.queue, scratch.alive, 0
    for node in range(BATCH):
        poke(scratch.places, node, 0)
    while child < end < room:
        entry = peek(queue, child)
        lane = trailing_zeros(entry)
        word = ((entry & LOW_BITS) >> LANES) * LANES + lane
        nodes = peek(alive, word)
        node, others = trailing_zeros(nodes) * LANES + lane, nodes & (nodes - 1)
        poke(alive, word, others)
        poke(queue, child, entry & ~LOW_BITS | node)
        poke(scratch.places, node, peek(scratch.places, node) + 1)
        entry &= entry - (others == 0)
        poke(queue, end, entry)
        child, end = child + 1, end + (entry & ((1 << LANES) - 1) != 0)
    return end if child == end < room else NO_ROOM


@inline
def _push_children(
    options: Options, scratch: Scratch, children: int, stack: Words, top: int
) -> None:
    """Push the children in the order of their parents, so that kin stay together."""
    places, place = scratch.places, 0
    for node in range(BATCH):
        count = peek(places, node)
        poke(places, node, place)
        place += count
    for child in range(children):
        entry = peek(scratch.queue, child)
        place = peek(places, entry & LOW_BITS)
        poke(places, entry & LOW_BITS, place + 1)
        poke(scratch.ordered, place, entry)
    for word in range(len(stack)):
        added, parents, pushed = options.words[word], scratch.parents[word * BATCH :], stack[word]
        for child in range(children):
            entry = peek(scratch.ordered, child)
            bits = peek(parents, entry & LOW_BITS) + peek(added, entry >> OPTION_SHIFT)
            poke(pushed, top + child, bits)
