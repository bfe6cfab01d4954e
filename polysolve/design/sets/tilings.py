"""Sets from tilings, for when few of those drawn blindly fill even one shape.

A *board* is a shape less one position. A set that keeps the promise tiles every board. So where
the tilings of a board by any of the stock can be listed, only their sets are left to be tried.
Where they cannot, random cuts of a board at least give sets that tile one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from heapq import nsmallest
from itertools import chain
from random import Random
from typing import NamedTuple

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.base.errors import OutOfTime
from polysolve.base.limits import MAX_HANDLED, MAX_PIECES
from polysolve.design.cutting import brief as cutting
from polysolve.design.cutting.sizes import Sizes
from polysolve.design.cutting.workbench import Workbench
from polysolve.design.pieces import piece_names
from polysolve.design.sets.brief import Brief
from polysolve.design.sets.candidates import Candidate
from polysolve.geometry.cells import Cell
from polysolve.geometry.polycube import Polycube
from polysolve.model.opening import Cells
from polysolve.model.parts import Piece, Target
from polysolve.model.puzzle import Puzzle, is_flat
from polysolve.model.single import fixed_at
from polysolve.options import Settings
from polysolve.results.cuts import UNIQUE
from polysolve.solving.count.estimate import estimate_raw
from polysolve.solving.instance import Instance
from polysolve.solving.listing import list_in_batches
from polysolve.solving.solve import solve_one

MOST_BOARDS = 64  # of a shape
MOST_PLACEMENTS, MOST_TILINGS = 1_000_000, 2_000_000  # of one listing, before symmetry is broken
SAMPLE_SECONDS, LISTING_SECONDS = 0.02, 5
MOST_FAILURES = 2  # boards that have too many tilings, after which no more are tried
FEW = 30  # sets, which are sooner tried than narrowed down


class Board(NamedTuple):
    shape: Puzzle
    position: Cells

    @property
    def cells(self) -> Polycube:
        return Polycube(self.shape.target.cells.difference(self.position))


class Narrowing(NamedTuple):
    left: set[Candidate]  # every set that keeps the promise is among these
    untiled: Board | None = None  # by any set at all


def narrow_down(brief: Brief, settings: Settings, deadline: Deadline) -> Narrowing | None:
    """Return the sets that tile some boards, or None if no board's tilings can be listed."""
    left, failures = None, 0
    for board, _ in _boards(brief):
        in_use = None if left is None else set(chain.from_iterable(left))
        tiling = _sets_that_tile(brief, board, in_use, settings, deadline)
        if tiling is None:
            failures += 1
        elif left is None and not tiling:
            return Narrowing(tiling, board)
        else:
            left = tiling if left is None else left & tiling
        if failures == MOST_FAILURES or (left is not None and len(left) <= FEW) or deadline.passed:
            break
    return None if left is None else Narrowing(left)


def tiling_the_most(brief: Brief, settings: Settings, deadline: Deadline) -> list[Candidate]:
    """Return a few sets that tile the most boards, of those that can be listed in time."""
    positions = Counter[Candidate]()
    for board, copies in _boards(brief):
        if (tiling := _sets_that_tile(brief, board, None, settings, deadline)) is None:
            break
        positions.update(dict.fromkeys(tiling, copies))
    return nsmallest(FEW, positions, lambda each: (-positions[each], brief.candidates.rank(each)))


def seldom_tile(brief: Brief, sets: Iterable[Candidate], settings: Settings) -> bool:
    """Say whether none of some sets tiles the first board."""
    position = next(brief.positions(brief.shapes[0], 1))
    puzzles = (brief.puzzles(candidate)[0] for candidate in sets)
    boards = (fixed_at(puzzle, position) if position else puzzle for puzzle in puzzles)
    return not any(solve_one(board, settings | {"wants_reason": False}) for board in boards)


def cut_sets(brief: Brief, settings: Settings, random: Random) -> Iterator[Candidate | None]:
    """Cut one board at random, for ever. Yield None where that gives no set of the brief."""
    shape = max(brief.shapes, key=is_flat)  # whose pieces are the likeliest to fit the others
    cells = Board(shape, next(brief.positions(shape, 1))).cells
    kept, _, aside = brief.fillers(shape)
    while True:
        rest = cells.cells
        if kept:
            anywhere = Puzzle(kept, Target(cells, optional=cells))
            placed = solve_one(anywhere, settings | {"seed": random.getrandbits(32)}).solution
            rest = rest.difference(*(placement.cells for placement in placed or ()))
        recipe = brief.candidates.random_recipe(random)
        sizes = sorted(Counter(recipe).elements())[len(aside) :]
        pieces = _cut_into(rest, sizes, random) if sum(sizes) == len(rest) else []
        yield brief.candidates.made_of([*pieces, *aside])


def _cut_into(cells: frozenset[Cell], sizes: list[int], random: Random) -> list[Polycube]:
    if not 0 < len(sizes) <= MAX_HANDLED:
        return []
    target = Target(cells)
    exact = Sizes(tuple(sizes), is_exact=True, pieces=len(sizes), cubes=len(cells))
    brief = cutting.Brief(UNIQUE, exact, target, rivals_in=target)
    bench = Workbench(brief, random.getrandbits(63))
    pieces = bench.solution(bench.owners).puzzle.pieces if bench.begin_afresh(Deadline()) else ()
    return [piece.shape for piece in pieces for _ in range(piece.least)]


def _boards(brief: Brief) -> Iterator[tuple[Board, int]]:
    """Yield boards, but just one of those that are the same but turned, with their number."""
    for shape in brief.shapes:
        alike = defaultdict[Polycube, list[Board]](list)
        for position in brief.positions(shape, MOST_BOARDS):
            board = Board(shape, position)
            alike[board.cells.canonical()].append(board)
        yield from ((boards[0], len(boards)) for boards in alike.values())


def _sets_that_tile(
    brief: Brief, board: Board, in_use: set[Polycube] | None, settings: Settings, deadline: Deadline
) -> set[Candidate] | None:
    """List the tilings by the stock, or by what is `in_use` of it, if they are not too many."""
    kept, stock, aside = brief.fillers(board.shape)
    kinds = [kind for kind in chain(*stock.values()) if in_use is None or kind in in_use]
    pieces = len(kinds) + len(kept)
    if not 0 < pieces <= MAX_PIECES or 24 * pieces * len(board.cells) > MOST_PLACEMENTS:
        return None
    names, most = piece_names([each.name for each in kept]), None if brief.candidates.repeats else 1
    offered = [Piece(next(names), kind, (0, most)) for kind in kinds]
    settings = settings | {"rotations_only": True}  # mirror twins are different pieces
    with suppress(OutOfTime), Deadline(LISTING_SECONDS, deadline) as limit:
        instance = Instance(Puzzle([*offered, *kept], board.cells), settings)
        tilings, _ = estimate_raw(instance.matrix, SAMPLE_SECONDS, 0, limit, goes_on=False)
        if tilings > MOST_TILINGS:
            return None
        kind_of = np.full(instance.matrix.option_count + 1, len(kinds))  # the last for the padding
        kind_of[: instance.encoding.placement_count] = instance.encoding.piece
        sets = set()
        for batch in list_in_batches(instance, settings, limit):
            for numbers in set(map(tuple, np.sort(kind_of[batch]).tolist())):
                used = [kinds[number] for number in numbers if number < len(kinds)]
                sets.add(brief.candidates.made_of(used + aside))
        return set(filter(None, sets))
    return None
