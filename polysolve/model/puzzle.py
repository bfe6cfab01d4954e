"""The Puzzle: pieces, a target, and the rules for putting the one in the other."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from polysolve.base.deadline import clock
from polysolve.base.display import Shown
from polysolve.base.errors import InputError, located, quoted
from polysolve.base.limits import MAX_COLOUR
from polysolve.base.values import is_list, is_whole, unquoted
from polysolve.geometry.cells import Cell
from polysolve.geometry.drawing.marks import box_name, is_name
from polysolve.geometry.polycube import Polycube
from polysolve.geometry.transforms import moves_name
from polysolve.model import catalogue
from polysolve.model.box import SIDES, Openings, OpeningsLike, read_openings, walls_of
from polysolve.model.opening import Cells, Named, Open, check_skip, read_open, read_skip
from polysolve.model.parts import (
    Piece,
    Placement,
    ShapeLike,
    Target,
    is_text,
    read_colour,
    set_fields,
)
from polysolve.model.positions import position_size
from polysolve.model.reading import meant_piece, read_pieces, read_target

if TYPE_CHECKING:
    from polysolve.cover.exact_cover import ExactCover

PiecesLike = str | Mapping[str, Any] | Iterable[Piece | ShapeLike]
PlacedLike = str | Iterable[Placement | Mapping[str, Any]]
EQUAL_COLOURS = frozenset((colour, colour) for colour in range(1, MAX_COLOUR + 1))


@dataclass(frozen=True, init=False, repr=False)
class Puzzle(Shown):
    """Pieces to fit in a target. The arguments are the keys of a puzzle file (docs/puzzles.md).

    A coloured cube may lie on a coloured cell only if `colour_pairs` lists (the cube's colour,
    the cell's colour); by default equal colours match. `max_empty` limits how many optional
    cells stay empty. Pieces `placed` in advance count among their piece's copies. They are a list,
    or the target drawn with their names, and with dots on the free cells.

    `open` makes a promise: that many cells, or one cell of each list, may be left open, except
    for the positions in `skip`. `moving` names the single cube that takes each position instead.

    `openings` make the target a box with thin walls. By side, they name the cells with no wall.

    >>> Puzzle({"L": {"shape": "##/#.", "count": 2}}, "2x3")
    <Puzzle '2x3': 1 kind of piece, 6 cells>
    """

    pieces: tuple[Piece, ...]
    target: Target
    name: str
    moves: str
    placed: tuple[Placement, ...]
    colour_pairs: frozenset[tuple[int, int]]
    max_empty: int | None
    open: Open
    skip: tuple[Cells, ...]
    moving: str | None
    openings: Openings | None

    def __init__(
        self,
        pieces: PiecesLike,
        target: Target | ShapeLike | Mapping[str, Any],
        *,
        name: str | None = None,
        moves: str = "rotate",
        placed: PlacedLike = (),
        colour_pairs: Iterable[Sequence[int]] | None = None,
        max_empty: int | None = None,
        open: int | Iterable[Named] | None = None,
        skip: Iterable[Named] = (),
        moving: str | None = None,
        openings: OpeningsLike | None = None,
    ) -> None:
        if name is None:
            name = _name_of(target)
        if not is_text(name):
            raise InputError(f"name must be some text, not {quoted(name)}")
        max_empty = unquoted(max_empty)
        if max_empty is not None and not (is_whole(max_empty) and max_empty >= 0):
            raise InputError(f"max_empty must be a whole number from 0, not {quoted(max_empty)}")
        set_fields(
            self,
            pieces=_built_in(pieces) if isinstance(pieces, str) else read_pieces(pieces),
            target=read_target(target),
            name=name,
            moves=moves_name(moves),
            colour_pairs=_read_pairs(colour_pairs),
            max_empty=None if max_empty is None else int(max_empty),
            placed=(),
            openings=None,
        )
        if openings is not None:
            with located("openings"):
                set_fields(self, openings=read_openings(openings, self.target.cells))
        set_fields(self, open=read_open(open, self.target), skip=(), moving=None)
        if skip != ():
            set_fields(self, skip=read_skip(skip, self.target, position_size(self)))
            check_skip(self.skip, self.open, self.target)
        if moving is not None:
            with located("moving"):
                set_fields(self, moving=self._read_moving(moving))
        if not (isinstance(placed, tuple | list) and not placed):
            from polysolve.model.placed import read_placed

            with located("placed"):
                set_fields(self, placed=read_placed(placed, self))

    def __repr__(self) -> str:
        kinds = "1 kind" if len(self.pieces) == 1 else f"{len(self.pieces)} kinds"
        return f"<Puzzle {self.name!r}: {kinds} of piece, {len(self.target)} cells>"

    @cached_property
    def walls(self) -> frozenset[Cell]:
        """The walls of its box, if it has one. Each is the sum of the two cells that it parts."""
        return frozenset() if self.openings is None else walls_of(self.target.cells, self.openings)

    def replace(self, **changes: Any) -> Puzzle:
        """Return a copy with some of the constructor's arguments changed."""
        return replace(self, **changes)

    def placements(self) -> list[Placement]:
        """List every way to put one piece among the cells that placed pieces leave free."""
        with clock.paused():
            from polysolve.encode.encoding import Encoding
        return Encoding(self).placements()

    def array_names(self) -> list[str]:
        """Name the piece that each number stands for in a solution's array; 0 is no piece.

        Each piece has as many numbers as a solution could have copies of it.

        >>> Puzzle({"I": "###", "D": {"shape": "##", "count": "any"}}, "1x5").array_names()
        ['', 'I', 'D', 'D']
        """
        names = [""]
        for piece in self.pieces:
            room = len(self.target) // len(piece.shape)
            copies = room if piece.most is None else min(piece.most, max(room, 1))
            names += [piece.name] * copies
        return names

    def exact_cover(self) -> ExactCover:
        """Return the puzzle as an exact cover whose options begin with `placements()`.

        The items are the free cells and the pieces' names. Under `max_empty`, further options
        leave one cell empty each, and the item None counts them. Under `open` or `skip`, the last
        options each put one cell in the position, within the bounds of items ("open", 1) and on.
        """
        with clock.paused():
            from polysolve.encode.encoding import Encoding
        return Encoding(self).exact_cover()

    def _read_moving(self, moving: object) -> str:
        if not isinstance(moving, str):
            raise InputError(f"expected the name of a piece, not {quoted(moving)}")
        shapes = {piece.name: piece.shape for piece in self.pieces}
        name = meant_piece(moving, list(shapes))
        if (cubes := len(shapes[name])) > 1:
            raise InputError(f"piece {quoted(name)} has {cubes} cubes; name a single cube")
        if (size := position_size(self)) > 1:
            raise InputError(f"one cube cannot take a position of {size} open cells")
        return name


def _name_of(target: object) -> str:
    if not isinstance(target, str):
        return target.name if isinstance(target, Target | Polycube) else ""
    return catalogue.key(target) if is_name(target) else box_name(target) or ""


@cache
def _built_in(set_name: str) -> tuple[Piece, ...]:
    return read_pieces(set_name)


def _read_pairs(pairs: Any) -> frozenset[tuple[int, int]]:
    if pairs is None or pairs is EQUAL_COLOURS:
        return EQUAL_COLOURS
    listed = list(pairs) if is_list(pairs) else [pairs]
    with located("colour_pairs"):
        for pair in listed:
            if not isinstance(pair, list | tuple) or len(pair) != 2:
                raise InputError(f"a pair is [piece's colour, cell's colour], not {quoted(pair)}")
        return frozenset((read_colour(piece), read_colour(cell)) for piece, cell in listed)


def is_flat(puzzle: Puzzle) -> bool:
    """Say whether every piece lifts out: the target lies in one plane, with no wall on one side."""
    cells = puzzle.target.cells
    first = next(iter(cells))
    thin = [axis for axis in range(3) if all(cell[axis] == first[axis] for cell in cells)]
    if puzzle.openings is None:
        return bool(thin)
    whole_sides = (SIDES[side] for side, opened in puzzle.openings if len(opened) == len(cells))
    return any(way[axis] for way in whole_sides for axis in thin)
