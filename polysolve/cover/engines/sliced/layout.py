"""The data of a bit-sliced count, which works on a *batch* of 512 nodes at once.

A node is a few words with a bit for each item that is *full*, and a child is its parent plus an
option's words. A tallied item has a counter there, which carries into its top bit when it is full.

A batch is transposed into *planes*: one vector for each bit of a node, with a bit for each node.
Then one OR of an option's planes tells at which of the 512 nodes it is dead. To count an item's
live options exactly would take an addition for each. So the options are dealt into *buckets*, and
only the buckets with a live one are counted, which costs a few percent more nodes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.errors import Unsuited
from polysolve.cover.problem import Matrix
from polysolve.native.lanes import LANES, Words, aligned_words
from polysolve.native.signatures import RowsOf

BATCH = 64 * LANES
BUCKETS = 30  # an even number, and less than five binary digits can hold
UNROLLED = 6  # items of an option that are handled without a loop
SPARE_PLANES = 17  # that short options take turns to be padded with, or stores would queue up
MOST_BITS, MOST_UNITS = 1_024, 1 << 20  # of a node, and of all options together
FIRST_BIT, TOP_BIT, ENOUGH = range(3)  # of a counter that has to reach some value

Numbers = NDArray[np.int64]


class Options(NamedTuple):
    """The matrix, sorted by bucket. Its exact items are the first bits of a node."""

    words: RowsOf[Words]  # by word and option: what it adds to a node; padded to 64 options
    units: NDArray[np.int32]  # by option: where the planes of `width` items begin, and its bucket's
    width: int
    option_count: int
    exact_count: int
    counters: RowsOf[Numbers]
    full: Words  # by word: the bits that say that an item is full


class Scratch(NamedTuple):
    """What a pass writes. Planes are in the order of a node's bits."""

    parents: Words  # by word and node
    squares: Words
    full: Words  # planes: the nodes at which the item is full
    met: Words  # planes for each bucket: those at which the item has a live option in it
    chosen: Words  # planes: those that branch on the item
    alive: Words  # a plane for each candidate
    needy: Numbers  # the exact items that some node has yet to cover
    common: Words  # by word: the items that are full at every node; then how many candidates
    candidates: NDArray[np.int32]  # the options that have none of those
    places: Numbers  # by node: where its next child goes
    queue: Numbers  # by child
    ordered: Numbers  # the same, by parent


def lay_out(matrix: Matrix, tags: Numbers | None) -> tuple[Options, Words]:
    """Return the options and the root. Raise Unsuited unless each option has an exact item.

    With tags, a node has one more word, which adds them up.
    """
    exact, lengths, count = matrix.exact(), np.diff(matrix.starts), matrix.option_count
    width = max(int(lengths.max(initial=0)), UNROLLED)
    is_small = 0 < count * width <= MOST_UNITS and matrix.item_count <= MOST_BITS
    if not (is_small and lengths.all() and matrix.amounts.max() == 1):
        raise Unsuited("this does not fit the sliced engine")
    first_bit, top_bit, start = _fields(matrix, exact)
    exact_items = np.add.reduceat(exact[matrix.items], matrix.starts[:-1])  # of each option
    if top_bit.max() >= MOST_BITS or not exact_items.all():
        raise Unsuited("this does not fit the sliced engine")
    word_count, bucket = int(top_bit.max()) // 64 + 1 + (tags is not None), _buckets(count)
    units = np.resize(64 * word_count + np.arange(SPARE_PLANES, dtype=np.int32), (count, width + 1))
    units[np.arange(width + 1) < lengths[:, None]] = top_bit[matrix.items]
    units[:, width] = bucket * (64 * word_count + SPARE_PLANES)
    by_bucket, by_item = bucket.argsort(kind="stable"), _words(first_bit, 1, word_count)
    words = np.zeros((word_count, -(-count // 64) * 64), np.uint64)
    unsorted = np.add.reduceat(by_item.take(matrix.items, axis=1), matrix.starts[:-1], axis=1)
    if tags is not None:
        unsorted[-1] = tags.view(np.uint64)
    words[:, :count] = unsorted.take(by_bucket, axis=1)
    counters = np.column_stack((first_bit, top_bit, start + matrix.least))
    options = Options(
        words=words,
        units=LANES * units[by_bucket].ravel(),
        width=width,
        option_count=count,
        exact_count=int(exact.sum()),
        counters=counters[(matrix.least > 0) & ~exact],
        full=_words(top_bit, 1, word_count).sum(axis=1),
    )
    return options, _words(first_bit, start, word_count).sum(axis=1, keepdims=True)


def scratch_for(options: Options, children: int) -> Scratch:
    words, count = len(options.words), options.option_count
    planes = LANES * (64 * words + SPARE_PLANES)
    lengths = BATCH * words, BATCH, planes, BUCKETS * planes, planes, LANES * count
    parents, squares, full, met, chosen, alive = aligned_words((), *lengths)
    full[:] = met[:] = chosen[:] = 0
    return Scratch(
        *(parents, squares, full, met, chosen, alive),
        needy=np.empty(options.exact_count + 1, np.int64),
        common=np.array([0] * words + [count], np.uint64),
        candidates=np.arange(count, dtype=np.int32),
        places=np.empty(BATCH, np.int64),
        queue=np.empty(max(children, count) + 1, np.int64),
        ordered=np.empty(children, np.int64),
    )


def _fields(matrix: Matrix, exact: NDArray[np.bool_]) -> tuple[Numbers, Numbers, Numbers]:
    """Return each item's first bit, its top bit, and the value that its counter starts at."""
    # Every option fills an exact item, which bounds how many a solution has.
    most = np.minimum(matrix.most, np.maximum(exact.sum() + 1, matrix.least))
    order, fields, bit = np.argsort(~exact, kind="stable"), [], 0
    for copies in most[order].tolist():
        width = max(copies - 1, 0).bit_length() + 1
        bit += -bit % 64 if bit % 64 + width > 64 else 0
        fields.append((bit, bit + width - 1))
        bit += width
    first_bit, top_bit = np.array(fields).T[:, order.argsort()]
    return first_bit, top_bit, (1 << top_bit - first_bit) - most


def _buckets(options: int) -> NDArray[np.int16]:
    """Deal options as if at random. Any period would meet that of a piece's placements."""
    mixed = np.arange(options, dtype=np.uint32) * np.uint32(0x9E3779B1)
    mixed = (mixed ^ mixed >> 15) * np.uint32(0x85EBCA6B)
    return np.asarray((mixed >> 16) % BUCKETS, np.int16)


def _words(bits: Numbers, values: Numbers | int, word_count: int) -> Words:
    """Return, by word and item, some values moved to the items' bits."""
    shifted: Numbers = (values << (bits & 63)) * (bits >> 6 == np.arange(word_count)[:, None])
    return shifted.view(np.uint64)
