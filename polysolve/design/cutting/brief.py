"""What a cut is asked to be, checked so that what cannot be is refused at once."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from math import ceil

from polysolve.base.errors import InputError
from polysolve.base.limits import MAX_CUT_CELLS, MAX_CUT_OFFSETS, MAX_HANDLED
from polysolve.base.values import whole
from polysolve.base.words import counted
from polysolve.design.cutting.overlaps import entries_needed
from polysolve.design.cutting.sizes import Sizes
from polysolve.design.cutting.stock import (
    Stock,
    first_assembly,
    hidden_cells,
    stock_of_puzzle,
    stock_of_target,
)
from polysolve.design.pieces import lists_every_piece, read_sizes, without_kept
from polysolve.geometry.cells import Cell, regions
from polysolve.geometry.polycube import Polycube
from polysolve.model.box import SIDES, Openings, outer_cells
from polysolve.model.opening import Cells
from polysolve.model.parts import Placement, Target
from polysolve.model.puzzle import Puzzle, is_flat
from polysolve.options import Settings
from polysolve.results.cuts import LEVEL, OPENING, UNIQUE


@dataclass(frozen=True)
class Wishes:
    """The arguments of `cut`, as they were given."""

    count: int | None
    holes: int | None
    sizes: Iterable[int] | None
    goal: str
    keep: str | Iterable[str] | None


@dataclass(frozen=True)
class Brief:
    """The pieces are numbered from 0: first those that `sizes` speaks of, and then the kept."""

    goal: str
    sizes: Sizes
    target: Target  # its optional cells are those where a hole may be made
    rivals_in: Target  # where there must be no second assembly
    holes: int = 0
    kept: tuple[Placement, ...] = ()
    start: tuple[Cells, ...] = ()  # the other pieces, if the search begins with a puzzle's own
    name: str = ""
    moves: str = "rotate"
    openings: Openings | None = None
    is_flat: bool = False  # so that every piece lifts out

    @property
    def count(self) -> int:
        return self.sizes.pieces + len(self.kept)

    @property
    def has_gaps(self) -> bool:
        """Say whether a piece could slide and yet not leave."""
        lines = (line for axis in range(3) for line in _lines(self.target.cells, axis))
        is_hollow = self.holes > 0 or any(max(line) - min(line) >= len(line) for line in lines)
        return is_hollow or self.openings is not None


@dataclass(frozen=True)
class BoxBrief:
    """A puzzle whose pieces stay as they are, and which is to be given a box."""

    puzzle: Puzzle
    goal: str = OPENING

    @cached_property
    def faces(self) -> list[tuple[str, Cell]]:
        cells = self.puzzle.target.cells
        return [(side, cell) for side in SIDES for cell in outer_cells(cells, side)]

    def boxed(self, is_open: bytes | bytearray) -> Puzzle:
        opened = list(compress(self.faces, is_open))
        openings = {side: [cell for each, cell in opened if each == side] for side in SIDES}
        return self.puzzle.replace(openings=openings)


def read_box_brief(puzzle: Puzzle, wishes: Wishes, settings: Settings) -> BoxBrief:
    for name in ("count", "holes", "sizes", "keep"):
        if getattr(wishes, name) is not None:
            raise InputError(f"the goal 'opening' keeps a puzzle's own pieces; drop `{name}=`")
    bare = puzzle.replace(openings=None)
    first_assembly(bare, settings)
    return BoxBrief(bare)


def read_brief(puzzle: Puzzle, wishes: Wishes, settings: Settings) -> Brief:
    goal = wishes.goal
    listed = [] if wishes.sizes is None else read_sizes(wishes.sizes, MAX_CUT_CELLS)
    if len(puzzle.target) > MAX_CUT_CELLS:
        raise InputError(f"{len(puzzle.target):,} cells are past the limit of {MAX_CUT_CELLS:,}")
    if wishes.keep or (wishes.count is None and not lists_every_piece(listed)):
        stock = stock_of_puzzle(puzzle, wishes.keep or (), settings)
    else:
        stock = stock_of_target(puzzle)
    if wishes.holes is None:
        holes = len(stock.empty)
    else:
        holes = whole("the number of holes", wishes.holes, 0)
    sites = (stock.optional or hidden_cells(stock.shape.cells)) | stock.empty
    _check_holes(holes, len(sites & stock.loose))
    sizes = _sizes_for(stock, listed, wishes.count, holes)
    _check_parts(regions(stock.loose), sizes, holes)
    count = sizes.pieces + len(stock.kept)
    _check_offsets(stock.shape, count)

    anywhere = sites if stock.optional else stock.shape.cells
    brief = Brief(
        goal=goal,
        name=f"{puzzle.name} in {count} pieces" if puzzle.name else f"{count} pieces",
        moves=puzzle.moves,
        openings=stock.openings,
        is_flat=is_flat(puzzle),
        target=Target(stock.shape, optional=sites if holes else ()),
        holes=holes,
        rivals_in=Target(stock.shape, optional=anywhere if holes else ()),
        sizes=sizes,
        kept=stock.kept,
        start=stock.others if len(stock.others) == sizes.pieces else (),
    )
    if goal != UNIQUE:
        _check_interlocking(brief)
    return brief


def _sizes_for(stock: Stock, listed: list[int], count: int | None, holes: int) -> Sizes:
    """Return the sizes of the pieces that are not kept."""
    is_exact, kept = lists_every_piece(listed), [len(each.cells) for each in stock.kept]
    if is_exact:
        listed = without_kept(listed, kept, len(stock.shape) - holes)
    if count is None:
        count = len(kept) + len(listed if is_exact else stock.others)
    pieces = whole("the number of pieces", count, max(len(kept) + 1, 2), MAX_HANDLED) - len(kept)
    cubes = len(stock.loose) - holes
    if cubes < pieces:
        raise InputError(f"{counted(cubes, 'cube')} cannot be cut into {pieces} pieces")
    if not (listed or is_exact):
        half_the_mean = ceil(cubes / pieces / 2)
        listed = list(range(min([half_the_mean, *map(len, stock.others)]), cubes + 1))
    sizes = Sizes(tuple(sorted(listed)), is_exact, pieces, cubes)
    sizes.check()
    return sizes


def _lines(cells: Iterable[Cell], axis: int) -> list[list[int]]:
    """Return where the cells are along each line that has some."""
    lines = defaultdict[tuple[int, int], list[int]](list)
    for cell in cells:
        lines[cell[axis - 1], cell[axis - 2]].append(cell[axis])
    return list(lines.values())


def _check_holes(holes: int, sites: int) -> None:
    if holes > sites:
        raise InputError(
            f"the target has {counted(sites, 'cell')} where a hole can hide, too few for "
            f"{counted(holes, 'hole')}; draw a cell as ? to allow one there"
        )


def _check_parts(parts: Sequence[Sequence[Cell]], sizes: Sizes, holes: int) -> None:
    if len(parts) > sizes.pieces + holes:
        pieces = counted(sizes.pieces, "connected piece")
        raise InputError(f"the cells to cut are in {len(parts)} parts, too many for {pieces}")
    smallest = min(parts, key=len)
    if holes < len(smallest) < sizes.listed[0]:
        raise InputError(
            f"the part at {list(min(smallest))} has {counted(len(smallest), 'cell')}, and the "
            f"smallest piece has {sizes.listed[0]}; allow smaller `sizes=`"
        )


def _check_offsets(shape: Polycube, count: int) -> None:
    if (entries := entries_needed(shape.size, count)) > MAX_CUT_OFFSETS:
        raise InputError(
            f"{count} pieces in a box of {'x'.join(map(str, shape.size))} can meet in "
            f"{entries:,} ways, past the limit of {MAX_CUT_OFFSETS:,}; cut fewer"
        )


def _check_interlocking(brief: Brief) -> None:
    """Along each axis, every piece but one must have a cube of another next in some line."""
    if brief.is_flat:
        raise InputError("a flat target cannot interlock, as every piece lifts out")
    if brief.openings is not None:
        return
    cells, held = brief.target.cells, brief.count - 1
    pairs = [len(cells) - len(_lines(cells, axis)) for axis in range(3)]  # of cells, next in line
    within_pieces = brief.sizes.cubes - brief.sizes.pieces
    if min(pairs) < held or (held > 1 and sum(pairs) < within_pieces + 3 * held):
        raise InputError(
            f"the target is too thin for {brief.count} pieces to interlock: too few of its cubes "
            "stand behind others for each piece to be held along x, y and z"
        )
    if brief.goal == LEVEL and not brief.has_gaps:
        logging.getLogger("polysolve").warning(
            "note: with no hole, whatever moves comes out, so the level is 1; see `holes=`"
        )
