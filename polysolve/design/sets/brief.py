"""What a set is asked to be: the shapes that it must suit, and the pieces that it may have."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from operator import le
from typing import NamedTuple

from polysolve.base.errors import InputError, located, quoted
from polysolve.base.uses import PathLike
from polysolve.base.values import whole
from polysolve.design.pieces import (
    lists_every_piece,
    piece_names,
    read_names,
    read_sizes,
    without_kept,
)
from polysolve.design.sets.candidates import Candidate, Candidates
from polysolve.encode.encoding import Encoding
from polysolve.geometry.enumeration import polycubes
from polysolve.geometry.polycube import Polycube
from polysolve.inputs import is_file, open_pieces
from polysolve.model import catalogue
from polysolve.model.opening import At, Cells
from polysolve.model.parts import Piece
from polysolve.model.positions import every_position, names_positions
from polysolve.model.puzzle import PiecesLike, Puzzle
from polysolve.model.single import cells_to_fill, fixed_at
from polysolve.results.designs import LARGEST_PIECE
from polysolve.results.report import Entry

MOST_CELLS = 500
FITTED_AT_ONCE = 128  # pieces

Puzzles = tuple[Puzzle, ...]


@dataclass(frozen=True)
class Wishes:
    """The arguments of `design_sets`, as they were given."""

    sizes: Iterable[int]
    count: int | None
    flat: bool
    all_different: bool
    single_cube: bool | None
    keep: PiecesLike | PathLike | None


class Fillers(NamedTuple):
    """What fills a shape beside its position, where a single cube may lie."""

    kept: list[Piece]
    stock: dict[int, Sequence[Polycube]]
    aside: list[Polycube]  # that cube, if it is a new one


@dataclass(frozen=True)
class Brief:
    shapes: Puzzles  # with any pieces
    kept: tuple[Piece, ...]
    candidates: Candidates  # for the rest of the set
    has_cube: bool  # one single cube, which takes the positions where no cells stay open

    def puzzles(self, candidate: Candidate) -> Puzzles:
        """Give each shape the set. Equal pieces in it are copies of one."""
        names = piece_names(taken=[piece.name for piece in self.kept])
        new = [Piece(next(names), shape, copies) for shape, copies in Counter(candidate).items()]
        pieces = [*self.kept, *new]
        cube = next((piece.name for piece in pieces if len(piece.shape) == 1), None)
        return tuple(
            shape.replace(pieces=pieces, moving=shape.moving and cube) for shape in self.shapes
        )

    def positions(self, shape: Puzzle, most: int) -> Iterator[Cells]:
        """Yield up to so many, evenly spread. A shape with no promise has one, of no cells."""
        if shape.open is None and not self.has_cube:
            yield ()
            return
        sites, rows = every_position(shape)
        for row in rows[:: 1 + (len(rows) - 1) // most].tolist():
            yield tuple(sites[site] for site in row)

    def fillers(self, shape: Puzzle) -> Fillers:
        kept, aside = list(self.kept), []
        if self.has_cube and volume_of(shape) == len(shape.target):
            if cube := next((piece for piece in kept if len(piece.shape) == 1), None):
                kept.remove(cube)
                kept += [Piece(cube.name, cube.shape, cube.least - 1)] if cube.least > 1 else []
            else:
                aside = [Polycube("#")]
        in_use = Counter(self.candidates.most) - Counter(map(len, aside))
        return Fillers(kept, {size: self.candidates.stock[size] for size in in_use}, aside)


def read_brief(entries: Iterable[Entry], at: At, wishes: Wishes) -> Brief:
    shapes, own_pieces = _read_shapes(entries, at)
    listed = read_sizes(wishes.sizes, LARGEST_PIECE)
    with located("keep"):
        kept = _read_kept(wishes.keep, own_pieces, shapes)
    taken = {piece.shape.canonical() for piece in kept if wishes.all_different}
    stock = {
        size: _fitting([s for s in polycubes(size, flat=wishes.flat) if s not in taken], shapes)
        for size in {1, *listed}
    }
    refusals = []
    for has_cube in _choices_of_cube(wishes.single_cube, shapes, kept, listed):
        try:
            candidates = _candidates(stock, listed, kept, has_cube, volume_of(shapes[0]), wishes)
        except InputError as refusal:
            refusals.append(refusal)
        else:
            return Brief(shapes, kept, candidates, has_cube)
    raise refusals[0]


def volume_of(shape: Puzzle) -> int:
    return len(shape.target) if shape.open is None else cells_to_fill(shape)


def _read_shapes(entries: Iterable[Entry], at: At) -> tuple[Puzzles, tuple[Piece, ...]]:
    """Keep the name, the target and the positions of each, and the pieces of the first."""
    shapes: list[Puzzle] = []
    own_pieces: tuple[Piece, ...] = ()
    for source, puzzle in entries:
        if isinstance(puzzle, InputError):
            raise puzzle
        cells, own_pieces = len(puzzle.target), own_pieces or puzzle.pieces
        if puzzle.target.optional:
            raise InputError(f"{source}: a set is designed for shapes with no optional cells")
        if cells > MOST_CELLS:
            raise InputError(f"{source}: {cells:,} cells are past the limit of {MOST_CELLS}")
        with located(source):
            shapes.append(_with_any_pieces(puzzle, at))
            every_position(shapes[-1])
        if (volume := volume_of(shapes[-1])) != volume_of(shapes[0]):
            raise InputError(
                f"{source} has {volume} cells{' to fill' * (volume < cells)} but the first shape "
                f"has {volume_of(shapes[0])}; one set fills only shapes of one volume"
            )
    if not shapes:
        raise InputError("there are no shapes to design a set for")
    return tuple(shapes), own_pieces


def _with_any_pieces(puzzle: Puzzle, at: At) -> Puzzle:
    """Keep a shape's promise and its box. The default set stands in, with its single cube."""
    shape = Puzzle(catalogue.DEFAULT_SET, puzzle.target, name=puzzle.name, openings=puzzle.openings)
    has_cube = bool(puzzle.moving) if puzzle.open is not None else at is not None
    shape = shape.replace(open=puzzle.open, skip=puzzle.skip, moving="A" if has_cube else None)
    return shape if at is None else fixed_at(shape, at)


def _read_kept(
    keep: PiecesLike | PathLike | None, own: tuple[Piece, ...], shapes: Puzzles
) -> tuple[Piece, ...]:
    kept = () if keep is None else _named_or_given(keep, own)
    for piece in kept:
        if piece.least != piece.most:
            raise InputError(f"piece {quoted(piece.name)} has no fixed number of copies")
        if not _fitting([piece.shape], shapes):
            raise InputError(f"piece {quoted(piece.name)} does not fit in every shape")
    cubes, volume = sum(_sizes_of(kept)), volume_of(shapes[0])
    if kept and cubes >= volume:
        raise InputError(
            f"those pieces have {cubes} cubes, which leaves none of {volume} to design"
        )
    return tuple(piece for piece in kept if piece.least)


def _named_or_given(keep: PiecesLike | PathLike, own: tuple[Piece, ...]) -> tuple[Piece, ...]:
    """Return those of the first shape's own pieces that are named, or else a set of any kind."""
    keep = list(keep) if isinstance(keep, Iterator) else keep
    try:
        names = read_names(keep, [piece.name for piece in own])
    except InputError:
        if isinstance(keep, str) and "," in keep and not is_file(keep):
            raise
        given = open_pieces({"pieces": keep})
        return given.pieces if given else ()
    return tuple(piece for piece in own if piece.name in names)


def _sizes_of(pieces: Iterable[Piece]) -> list[int]:
    return [len(piece.shape) for piece in pieces for _ in range(piece.least)]


def _choices_of_cube(
    wanted: bool | None, shapes: Puzzles, kept: tuple[Piece, ...], listed: list[int]
) -> list[bool]:
    """Return whether a set has one single cube, and then what to try if it cannot add up so."""
    filled = [shape for shape in shapes if volume_of(shape) == len(shape.target)]
    is_needed = any(map(names_positions, filled))
    if wanted is False and (is_needed or 1 in _sizes_of(kept)):
        why = "a shape's positions are those of one" if is_needed else "one is kept"
        raise InputError(f"`single_cube=False` cannot be, as {why}")
    if wanted is not None:
        return [bool(wanted)]
    if is_needed or 1 in (*listed, *_sizes_of(kept)):
        return [bool(filled)]
    return [True, False] if filled else [False]


def _candidates(
    stock: dict[int, list[Polycube]],
    listed: list[int],
    kept: tuple[Piece, ...],
    has_cube: bool,
    volume: int,
    wishes: Wishes,
) -> Candidates:
    """Return the ways to make up the rest of a set, and refuse wishes that leave none."""
    kept_sizes = _sizes_of(kept)
    quotas = {1: int(1 not in kept_sizes)} if has_cube else {}
    sizes = {*listed, *quotas} - ({1} if wishes.single_cube is False else set())
    if lists_every_piece(listed):
        if has_cube and 1 not in listed and sum(listed) != volume - sum(kept_sizes):
            listed = [1, *listed]  # which a list may leave out
        others = Counter(without_kept(listed, kept_sizes, volume))
        cubes = max(others[1], quotas.get(1, 0))
        quotas = {size: cubes if size == 1 else others[size] for size in sizes}
    count = wishes.count
    if count is not None:
        count = whole("the number of pieces", count, len(kept_sizes) + 1) - len(kept_sizes)
    stock = {size: stock[size] for size in sizes}
    candidates = Candidates(
        stock, volume - sum(kept_sizes), quotas, count, not wishes.all_different
    )
    if not (candidates.total and volume):
        supply = ", ".join(f"{len(stock[size])} of size {size}" for size in sorted(stock))
        number = f"{wishes.count} " if wishes.count else ""
        pieces = "different pieces" if wishes.all_different else "pieces"
        beside = ", with those kept" * bool(kept) + ", with one single cube" * has_cube
        raise InputError(
            f"no set of {number}{pieces} of those sizes{beside}{',' * bool(beside)} has {volume} "
            f"cubes; the kinds that fit in every shape are {supply or 'none'}"
        )
    return candidates


def _fitting(kinds: list[Polycube], shapes: Puzzles) -> list[Polycube]:
    """Return the kinds of piece that fit somewhere in every shape."""
    for puzzle in shapes:
        shape = puzzle.target.shape
        sides = sorted(shape.size)
        kinds = [kind for kind in kinds if all(map(le, sorted(kind.size), sides))]
        if len(shape) < prod(sides):
            lots = (kinds[n : n + FITTED_AT_ONCE] for n in range(0, len(kinds), FITTED_AT_ONCE))
            kinds = [
                lot[number]
                for lot in lots
                for number in sorted(set(Encoding(Puzzle(lot, shape)).piece.tolist()))
            ]
    return kinds
