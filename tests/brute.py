"""The rules by brute force, sharing nothing with the product but its data classes."""

import random
from collections import Counter
from functools import cache
from itertools import combinations, permutations, product

import numpy as np

import polysolve as ps

MATRICES = [
    np.eye(3, dtype=int)[list(axes)] * signs
    for axes in permutations(range(3))
    for signs in product((1, -1), repeat=3)
]
TURNS = [matrix for matrix in MATRICES if np.linalg.det(matrix) > 0]
MOVES = {
    "mirror": MATRICES,
    "rotate": TURNS,
    "one-sided": [matrix for matrix in TURNS if matrix[2, 2] == 1],
    "fixed": [np.eye(3, dtype=int)],
}


def cover_solutions(cover):
    options, limits = cover.options, list(zip(cover.items, cover.bounds, strict=True))
    return {
        chosen
        for size in range(len(options) + 1)
        for chosen in combinations(range(len(options)), size)
        for used in [Counter(item for number in chosen for item in options[number])]
        if all(
            low <= used[item] <= (used[item] if high is None else high)
            for item, (low, high) in limits
        )
    }


def moved(cubes, matrix, slide=(0, 0, 0)):
    """Move a set of (cell, colour)."""
    return frozenset((tuple((matrix @ cell + slide).tolist()), colour) for cell, colour in cubes)


def at_origin(cubes):
    return moved(cubes, MOVES["fixed"][0], -np.min([cell for cell, _ in cubes], axis=0))


def forms(piece, moves):
    cubes = [(cell, dict(piece.colours).get(cell, 0)) for cell in piece.shape]
    return frozenset(at_origin(moved(cubes, matrix)) for matrix in MOVES[moves])


def as_set(placements):
    return frozenset(
        (name, frozenset(zip(cells, colours or [0] * len(cells), strict=True)))
        for name, cells, colours in placements
    )


@cache
def puzzle_solutions(puzzle):
    """Return every solution, as a set of (piece's name, set of (cell, colour))."""
    target, painted = puzzle.target, dict(puzzle.target.colours)
    starting_at = {cell: [] for cell in target.cells}
    for piece in puzzle.pieces:
        for form, cell in product(forms(piece, puzzle.moves), target.cells):
            cubes = moved(form, MOVES["fixed"][0], np.subtract(cell, min(form)[0]))
            if all(
                where in target.cells
                and (
                    not colour
                    or where not in painted
                    or (colour, painted[where]) in puzzle.colour_pairs
                )
                for where, colour in cubes
            ):
                starting_at[cell].append((piece, cubes, {where for where, _ in cubes}))

    def fill(free, chosen, gaps):
        used = Counter(name for name, _ in chosen)
        if not free:
            if all(used[piece.name] >= piece.least for piece in puzzle.pieces):
                yield chosen
            return
        cell = min(free)
        if cell in target.optional and gaps != puzzle.max_empty:
            yield from fill(free - {cell}, chosen, gaps + 1)
        for piece, cubes, cells in starting_at[cell]:
            if cells <= free and used[piece.name] != piece.most:
                yield from fill(free - cells, chosen | {(piece.name, cubes)}, gaps)

    taken = {cell for placement in puzzle.placed for cell in placement.cells}
    return set(fill(target.cells - taken, as_set(puzzle.placed), 0))


def orbits(puzzle, solutions, rotations_only=False):
    """Sort solutions into classes. The puzzle must have no congruent pieces."""
    target = puzzle.target
    marks = {
        (cell, (cell in target.optional, dict(target.colours).get(cell))) for cell in target.cells
    }
    owner = {form: piece.name for piece in puzzle.pieces for form in forms(piece, puzzle.moves)}
    classes = {solution: {solution} for solution in solutions}
    for matrix in TURNS if rotations_only else MATRICES:
        slide = np.subtract(min(target.cells), min(moved(marks, matrix))[0])
        images = {}

        def image(placements, matrix=matrix, slide=slide, images=images):
            for name, cubes in placements - images.keys():
                twin = owner.get(at_origin(moved(cubes, matrix)))
                images[name, cubes] = (
                    (None if rotations_only and twin != name else twin),
                    moved(cubes, matrix, slide),
                )
            return frozenset(map(images.get, placements))

        if moved(marks, matrix, slide) == marks and image(as_set(puzzle.placed)) == as_set(
            puzzle.placed
        ):
            for solution in solutions:
                classes[solution] |= {image(solution)} & solutions
    return set(map(frozenset, classes.values()))


def random_cover(seed):
    rng = random.Random(seed)
    items = range(rng.randint(1, 6))
    bounds = {
        item: rng.choice([1, 1, 1, (0, 1), 2, (1, 2), (0, 3), (2, None), (0, None), 0])
        for item in items
    }
    options = [
        rng.sample(items, rng.randint(1, min(3, len(items)))) for _ in range(rng.randint(0, 10))
    ]
    return ps.ExactCover(options, items=items, bounds=bounds)


SHAPES = [
    "#",
    "##",
    "###",
    "##/#.",
    "##/##",
    "###/#..",
    "###/..#",
    "#./##//#./..",
    "#./##//../.#",
    "#.#",
]
TARGETS = [
    "2x3",
    "3x3",
    "2x4",
    "2x2x2",
    "2x2x3",
    "1x3x3",
    "6x1",
    "###/#.#/###",
    "##.##/##.##",
    ".#./###/.#.",
]


@cache
def random_puzzle(seed):
    """Return a small puzzle with any of the rules; for most seeds, one that has solutions."""
    rng = random.Random(seed)
    while True:
        puzzle = _any_puzzle(rng)
        if seed % 4 == 3 or puzzle_solutions(puzzle):
            return puzzle


def _any_puzzle(rng):
    cells = list(ps.Polycube(rng.choice(TARGETS)))
    moves = rng.choice(["rotate", "rotate", "rotate", *MOVES])
    coloured, pieces = rng.random() < 0.2, {}
    for number, drawing in enumerate(rng.sample(SHAPES, rng.randint(1, 4))):
        count = rng.choice([1, 1, 1, 2, "any", "any", (0, 1), (0, 2), (1, 3), (1, "any")])
        if drawing == "#" and len(cells) > 8:
            count = rng.choice([1, 2, (0, 2)])
        colours = {min(ps.Polycube(drawing)): rng.randint(1, 2)} if coloured and number == 0 else {}
        piece = ps.Piece("ABCD"[number], drawing, count, colours=colours)
        pieces.setdefault(forms(piece, moves), piece)
    optional = rng.choice(
        [[], [], [], cells if len(cells) < 9 else cells[:2], [cells[0], cells[-1]]]
    )
    colours = {cells[0]: 1, cells[-1]: rng.randint(1, 2)} if coloured else {}
    target = ps.Target(cells, optional=optional, colours=colours)
    puzzle = ps.Puzzle(
        list(pieces.values()), target, moves=moves, max_empty=rng.choice([None, None, 1, 2])
    )
    if rng.random() < 0.2 and (placements := puzzle.placements()):
        return puzzle.replace(placed=[rng.choice(placements)])
    return puzzle
