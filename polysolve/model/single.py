"""What takes a position: the single cube, or nothing, so that its cells stay empty."""

from typing import Any

from polysolve.base.errors import InputError, located
from polysolve.model.opening import Cells, position_name, read_at
from polysolve.model.parts import Placement, Target
from polysolve.model.positions import (
    is_position,
    names_positions,
    only_position,
    open_lists,
    position_size,
    sites_of,
)
from polysolve.model.puzzle import Puzzle
from polysolve.model.volume import can_have_volume, volume_mismatch, volumes


def single_cube(puzzle: Puzzle) -> str | None:
    """Return the name of the single cube, or None if a position's cells stay empty.

    Refuse a puzzle that makes no promise, or whose pieces cannot have the target's volume.
    """
    unplaced, cells = unplaced_cubes(puzzle), len(puzzle.target)
    if puzzle.open is not None and not puzzle.moving:
        if can_have_volume(puzzle, cells - position_size(puzzle)):
            return None
        raise InputError(f"wrong volume: {volume_mismatch(puzzle)}")
    if puzzle.moving and puzzle.moving not in unplaced:
        raise InputError(f"moving: piece {puzzle.moving!r} has no copy left to place")
    if unplaced and can_have_volume(puzzle, cells):
        return puzzle.moving or unplaced[0]
    if can_have_volume(puzzle, cells - 1):
        if not puzzle.moving:
            return None
        raise InputError(
            f"wrong volume: {volumes(puzzle)}, so piece {puzzle.moving!r} would leave a cell to "
            "spare; without `moving`, a position is that cell"
        )
    if unplaced:
        raise InputError(f"wrong volume: {volume_mismatch(puzzle)}")
    has_one = any(len(piece.shape) == 1 for piece in puzzle.pieces)
    lack = "the single cube is already placed" if has_one else "no piece is a single cube"
    raise InputError(f"{lack}, and no one cell is left over: {volume_mismatch(puzzle)}")


def mover(puzzle: Puzzle) -> str | None:
    """Name the cube that takes a position, with no look at the volume if the puzzle names it."""
    return puzzle.moving if puzzle.open is not None or puzzle.moving else single_cube(puzzle)


def cells_to_fill(puzzle: Puzzle) -> int:
    """Count the cells that a solution does not have to leave open."""
    stays_open = names_positions(puzzle) and not mover(puzzle)
    return len(puzzle.target) - (position_size(puzzle) if stays_open else 0)


def unplaced_cubes(puzzle: Puzzle) -> list[str]:
    """Name the pieces of one cube that have a copy left to place."""
    placed = [placement.piece for placement in puzzle.placed]
    singles = [piece for piece in puzzle.pieces if len(piece.shape.cells) == 1]
    return [p.name for p in singles if p.most is None or p.most > placed.count(p.name)]


def empty_cell_note(puzzle: Puzzle) -> str | None:
    """Say what a position is, if it is not a place of the single cube."""
    if mover(puzzle) is not None:
        return None
    if puzzle.open is not None:
        size = position_size(puzzle)
        return f"a position leaves {size} {'cell' if size == 1 else 'cells'} open"
    free = ", and the single cube is free to lie anywhere" if unplaced_cubes(puzzle) else ""
    return f"the target has a cell to spare, so at each position that cell stays empty{free}"


def fixed_at(puzzle: Puzzle, at: Any) -> Puzzle:
    """Return the puzzle that promises one position of this one, and no other."""
    cube = mover(puzzle)
    with located("at"):
        cells, size = read_at(at, puzzle.target), position_size(puzzle)
        if len(cells) != size:
            noun = "cell" if size == 1 else "cells"
            raise InputError(f"a position of this puzzle has {size} {noun}, not {len(cells)}")
        if not is_position(puzzle, cells):
            labels = dict(puzzle.target.labels)
            skipped = any(map(set(cells).issuperset, puzzle.skip))
            why = "it is skipped" if skipped else "a position takes one free cell of each list"
            raise InputError(f"{position_name(cells, labels)} is not promised: {why}")
    lists = [[site] for site in sites_of(open_lists(puzzle)) if site in cells]
    return puzzle.replace(open=lists, skip=(), moving=cube)


def without_promise(puzzle: Puzzle, solved_at: Cells | None = None) -> Puzzle:
    """Return a plain puzzle for the only position that this one names, or that of a solution."""
    if not names_positions(puzzle):
        return puzzle
    target, cube = puzzle.target, mover(puzzle)
    plain = puzzle.replace(open=None, skip=(), moving=None)
    cells = only_position(puzzle) if solved_at is None else solved_at
    if cells is None:
        raise InputError("this cannot hold a promise's positions; fix one with `at=`, or use .toml")
    if cube:
        return (
            plain if solved_at else plain.replace(placed=[*puzzle.placed, Placement(cube, cells)])
        )
    kept = target.cells.difference(cells)
    colours = {cell: colour for cell, colour in target.colours if cell in kept}
    optional = list(target.optional & kept)
    return plain.replace(target=Target(list(kept), optional=optional, colours=colours))
