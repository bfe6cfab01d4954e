"""Many solutions as one array, checked in bulk and with no object made for any."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import starts_of
from polysolve.base.deadline import Deadline
from polysolve.base.errors import InputError
from polysolve.base.memory import how_many_fit
from polysolve.compiled_checkers.solutions import BulkChecker
from polysolve.cover.exact_cover import unwrap
from polysolve.cover.problem import Matrix, check_covers
from polysolve.cover.reduction import greatest_depth
from polysolve.cover.subject import Subject
from polysolve.encode.encoding import Encoding
from polysolve.model.puzzle import Puzzle
from polysolve.native.bits import peek
from polysolve.native.jit import kernel
from polysolve.native.signatures import RowsOf
from polysolve.options import Settings, deadline_of
from polysolve.results.answers import Solution, first_numbers
from polysolve.solving.instance import Instance
from polysolve.solving.listing import Rows, list_in_batches
from polysolve.solving.solve import answers_of, instance_to_list

ROOM_TO_GROW = 1 << 28  # bytes that have to be free, once the array is as large
MOST_WAITING = 4  # batches

Array = NDArray[np.signedinteger[Any]]


def stack_solutions(subject: Subject, settings: Settings) -> Array:
    deadline = deadline_of(settings)
    entries: Iterable[Array] = ()
    if isinstance(subject, Puzzle):
        blank = Solution(subject, ()).to_array()
    else:
        blank = np.empty(greatest_depth(unwrap(subject)), np.int32)
    if instance := instance_to_list(subject, settings, deadline):
        convert: Callable[[Rows], Array] = partial(_sorted, instance.matrix, len(blank))
        if not instance.is_bare:
            convert = _Painter(instance.encoding, blank).paint
        batches = _up_to(settings["limit"], list_in_batches(instance, settings, deadline))
        if instance.may_lock:
            batches = _taken_apart(instance, batches, settings, deadline)
        entries = _aside(convert, batches) if settings["threads"] > 1 else map(convert, batches)
    data, total = bytearray(), 0  # it grows in place; joining batches would take twice the memory
    for batch in entries:
        data.extend(batch.data)
        total += len(batch)
        if len(data) > ROOM_TO_GROW and how_many_fit(ROOM_TO_GROW, 2) < 2:
            raise InputError(f"the memory is full after {total:,} solutions; give a `limit=`")
    return np.frombuffer(data, blank.dtype).reshape(total, *blank.shape)


def _up_to(limit: int | None, batches: Iterable[Rows]) -> Iterator[Rows]:
    for batch in batches:
        yield batch[:limit]
        if limit is not None and (limit := limit - len(batch)) <= 0:
            return


def _taken_apart(
    instance: Instance, batches: Iterable[Rows], settings: Settings, deadline: Deadline
) -> Iterator[Rows]:
    """Have the checker replay the moves of each solution, though no array keeps them."""
    for batch in batches:
        deque(answers_of(instance, batch.tolist(), settings, deadline), maxlen=0)
        yield batch


def _aside(convert: Callable[[Rows], Array], batches: Iterable[Rows]) -> Iterator[Array]:
    """Convert on a second thread, while this one searches on."""
    with ThreadPoolExecutor(1) as pool:
        waiting = deque[Future[Array]]()
        for batch in batches:
            waiting.append(pool.submit(convert, batch))
            if len(waiting) > MOST_WAITING:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)


def _sorted(matrix: Matrix, width: int, rows: Rows) -> Array:
    """Check a bare cover's solutions, and put the padding after their options."""
    check_covers(matrix, rows)
    options = np.full((len(rows), width), -1, np.int32)
    options[:, : rows.shape[1]] = np.sort(rows.astype(np.uint32)).astype(np.int32)[:, :width]
    return options


class _Stencils(NamedTuple):
    """One for each placement, those made in advance last. A place is in the flattened array."""

    starts: NDArray[np.int64]
    places: NDArray[np.int64]  # each stencil's, and then the number of its piece's first copy
    by_rank: NDArray[np.intp]  # the stencils, by piece and then by least cell


class _Painter:
    """Does for a batch what `Solution.to_array` does for one."""

    def __init__(self, encoding: Encoding, blank: Array) -> None:
        puzzle, table = encoding.puzzle, encoding.table
        self._encoding, self._blank = encoding, blank
        self._checker = BulkChecker(puzzle, encoding.single)
        first, corner = first_numbers(puzzle.array_names()), np.min(list(puzzle.target.cells), 0)

        def places_of(cells: Any) -> list[int]:
            return [*np.ravel_multi_index(tuple((cells - corner).T), blank.shape).tolist()]

        by_item = places_of(encoding.coordinates) + [first.get(p.name, 0) for p in puzzle.pieces]
        placed = [[*places_of(cells), first[name]] for name, cells, _ in puzzle.placed]
        places = np.concatenate([np.take(by_item, table.items[: table.starts[-1]]), *placed])
        starts = starts_of([*np.diff(table.starts).tolist(), *map(len, placed)])
        by_rank = np.lexsort((places[starts[:-1]], places[starts[1:] - 1]))
        self._stencils, ranks = _Stencils(starts, places, by_rank), by_rank.argsort()
        self._ranks = np.append(ranks[: encoding.placement_count], -1).astype(np.int32)
        self._placed = ranks[encoding.placement_count :].astype(np.int32)

    def paint(self, rows: Rows) -> Array:
        positions, placements = self._encoding.parted(rows)
        self._checker.check_listed(self._encoding.table, positions, placements)
        ranks = np.hstack((self._ranks.take(placements), np.tile(self._placed, (len(rows), 1))))
        ranks.sort()
        grids = np.zeros((len(rows), self._blank.size), self._blank.dtype)
        _paint(self._stencils, ranks, grids.view(np.uint8), grids.itemsize)
        return grids


@kernel
def _paint(
    stencils: _Stencils,
    rows: RowsOf[NDArray[np.int32]],
    grids: RowsOf[NDArray[np.uint8]],
    width: int,
) -> None:
    """Write each number in `width` bytes, the lowest first."""
    starts, places = stencils.starts, stencils.places
    for row in range(len(rows)):
        number, grid = 0, grids[row]
        for rank in rows[row]:
            if rank >= 0:
                stencil = peek(stencils.by_rank, rank)
                entry, end = peek(starts, stencil), peek(starts, stencil + 1) - 1
                number = max(number + 1, peek(places, end))
                while entry < end:  # too short a loop to be worth vectorising
                    place = peek(places, entry) * width
                    grid[np.uint64(place)] = number
                    if width > 1:
                        for byte in range(1, width):
                            grid[place + byte] = number >> 8 * byte
                    entry += 1
