"""The symmetries of a small target, and how much of a count one solution stands for.

The pieces may be rotated freely, so a rotation leaves each as it is, and a reflection makes each
its *twin*. One piece, the *pivot*, is kept to one placement of each orbit. By Burnside's lemma, the
distinct solutions are the sum of all solutions' own symmetries, over those of the target.
"""

from typing import NamedTuple

from polysolve.native.bits import peek, poke, popcount, trailing_zeros
from polysolve.native.jit import helper, inline
from polysolve.small.board import (
    MARGIN,
    MOST_CELLS,
    MOST_PLACEMENTS,
    Board,
    Extent,
    cell_at,
    numbers,
)
from polysolve.small.pieces import MOST_KINDS, TURNS, Numbers, Pieces
from polysolve.small.tree import Tree, kill

EVERY_TURN = TURNS["mirror"]
IDENTITY, ROTATIONS, ALL_TURNS = 1, len(TURNS["rotate"]), len(EVERY_TURN)  # the first so many
CORNER = MARGIN << 16 | MARGIN << 8 | MARGIN  # the key of the corner of the target's box
NO_PIVOT = -1
ALL_HAVE_TWINS, NO_IMAGES, SOME_IMAGES = range(3)  # what a reflection makes of the solutions


class Symmetries(NamedTuple):
    maps: Numbers  # by symmetry and cell: a word with the cell's image. Rotations come first.
    twins: Numbers  # by kind


class Group(NamedTuple):
    """How many symmetries count."""

    rotations: int
    size: int  # 0 if only some solutions have images, which no sum can count


def room_for_symmetries() -> Symmetries:
    return Symmetries(*numbers((len(EVERY_TURN) + 1) * MOST_CELLS, MOST_KINDS))


@helper
def find_group(
    pieces: Pieces, board: Board, extent: Extent, symmetries: Symmetries, turns: int
) -> Group:
    """Find the symmetries among the first `turns` that move the cells differently."""
    rotations = add_symmetries(board, extent, symmetries, 0, 0, min(turns, ROTATIONS))
    size = add_symmetries(board, extent, symmetries, rotations, ROTATIONS, turns)
    images = ALL_HAVE_TWINS
    if size > rotations:
        images = _pair_twins(pieces, board, extent, symmetries, rotations)
    if images == SOME_IMAGES:
        return Group(rotations, 0)
    return Group(rotations, size if images == ALL_HAVE_TWINS else rotations)


@helper
def add_symmetries(
    board: Board, extent: Extent, symmetries: Symmetries, size: int, first_turn: int, end: int
) -> int:
    """Add those of some turns to the `size` symmetries that are known, and return the new size."""
    for turn in range(first_turn, end):
        image = symmetries.maps[size * MOST_CELLS :]
        size += _maps_onto_itself(board, extent, turn, image) and _is_new(symmetries, extent, size)
    return size


@inline
def _maps_onto_itself(board: Board, extent: Extent, turn: int, image: Numbers) -> bool:
    least = 1 << 62
    for cell in range(extent.cells):
        key = peek(board.keys, cell) - CORNER
        turned = (key >> 16) * EVERY_TURN[turn, 0] + (key >> 8 & 255) * EVERY_TURN[turn, 1]
        turned += (key & 255) * EVERY_TURN[turn, 2]
        poke(image, cell, turned)
        least = min(least, turned)
    first = peek(board.keys, 0)  # the least, as the cells are sorted
    for cell in range(extent.cells):
        poke(image, cell, cell_at(board, peek(image, cell) - least + first))
        if not peek(image, cell):
            return False
    return True


@inline
def _is_new(symmetries: Symmetries, extent: Extent, number: int) -> bool:
    maps = symmetries.maps
    for known in range(number):
        difference = 0
        for cell in range(extent.cells):
            difference |= maps[known * MOST_CELLS + cell] ^ maps[number * MOST_CELLS + cell]
        if not difference:
            return False
    return True


@inline
def _image_of(symmetries: Symmetries, symmetry: int, cells: int) -> int:
    image = 0
    while cells:
        image |= peek(symmetries.maps, symmetry * MOST_CELLS + trailing_zeros(cells))
        cells &= cells - 1
    return image


@inline
def _pair_twins(
    pieces: Pieces, board: Board, extent: Extent, symmetries: Symmetries, reflection: int
) -> int:
    """Pair each kind with one that lies on its mirror image; among congruent kinds, in order."""
    outcome = ALL_HAVE_TWINS
    for number in range(extent.kinds):
        kind = pieces.kinds[number]
        symmetries.twins[number] = number
        if kind["first"] == kind["end"]:
            continue
        cells = peek(board.cells, kind["first"])
        alike = _kinds_on(pieces, board, extent, cells)
        mirrored = _kinds_on(pieces, board, extent, _image_of(symmetries, reflection, cells))
        if kind["least"] and not mirrored:
            return NO_IMAGES
        if popcount(alike) != popcount(mirrored):
            outcome = SOME_IMAGES
            continue
        for _ in range(popcount(alike & (1 << number) - 1)):
            mirrored &= mirrored - 1
        symmetries.twins[number] = trailing_zeros(mirrored)
        twin = pieces.kinds[trailing_zeros(mirrored)]
        is_simple = popcount(alike) == 1 or kind["least"] == kind["most"] == 1
        is_equal = twin["least"] == kind["least"] and twin["most"] == kind["most"]
        if symmetries.twins[number] != number and not (is_simple and is_equal):
            outcome = SOME_IMAGES
    return outcome


@helper
def _kinds_on(pieces: Pieces, board: Board, extent: Extent, cells: int) -> int:
    """Return a bit for each kind that has a placement on just those cells."""
    kinds = 0
    for placement in range(pieces.kinds[extent.kinds - 1]["end"]):
        if peek(board.cells, placement) == cells:
            kinds |= 1 << peek(board.kind, placement)
    return kinds


@helper
def break_symmetry(
    pieces: Pieces, board: Board, extent: Extent, tree: Tree, symmetries: Symmetries, group: Group
) -> int:
    """Choose the pivot, keep only the least placement of each of its orbits, and return it.

    A piece with many orientations has the largest orbits.
    """
    pivot, best = NO_PIVOT, 0
    for number in range(extent.kinds if group.size > 1 else 0):
        kind = pieces.kinds[number]
        is_own_twin = group.size == group.rotations or symmetries.twins[number] == number
        merit = (kind["orientations"] + 1) * MOST_PLACEMENTS - (kind["end"] - kind["first"])
        if kind["least"] == kind["most"] == 1 and is_own_twin and merit > best:
            pivot, best = number, merit
    if pivot != NO_PIVOT:
        for placement in range(pieces.kinds[pivot]["first"], pieces.kinds[pivot]["end"]):
            cells, symmetry = peek(board.cells, placement), 1
            while symmetry < group.size and _image_of(symmetries, symmetry, cells) >= cells:
                symmetry += 1
            if symmetry < group.size:
                kill(tree, 0, placement)
    return pivot


@helper
def keeping(symmetries: Symmetries, group: Group, cells: int) -> int:
    """Return a bit for each symmetry that keeps some cells as they are."""
    kept = 0
    for symmetry in range(group.size):
        kept |= (_image_of(symmetries, symmetry, cells) == cells) << symmetry
    return kept


@helper
def own_symmetries(
    board: Board, tree: Tree, symmetries: Symmetries, group: Group, candidates: int
) -> int:
    """Count those of some symmetries, the identity among them, that keep the tree's solution."""
    path, count = tree.nodes[: tree.state[0]["depth"] + 1], 1
    candidates &= ~1
    while candidates:
        symmetry, kept = trailing_zeros(candidates), 0
        candidates &= candidates - 1
        for node in path:
            image = _image_of(symmetries, symmetry, peek(board.cells, node["chosen"]))
            kind = peek(board.kind, node["chosen"])
            twin = kind if symmetry < group.rotations else peek(symmetries.twins, kind)
            is_there = False
            for other in path:
                is_there |= (peek(board.cells, other["chosen"]) == image) & (
                    peek(board.kind, other["chosen"]) == twin
                )
            if not is_there:
                break
            kept += 1
        count += kept == len(path)
    return count
