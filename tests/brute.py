"""The rules by brute force, sharing nothing with the product but its data classes."""

import random
from collections import Counter
from functools import cache
from itertools import combinations, permutations, product
from math import dist, inf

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
def placements_of(puzzle):
    """List every (piece, set of (cell, colour)) that lies within the target."""
    target, painted = puzzle.target, dict(puzzle.target.colours)

    def suits(cell, colour):
        matches = (
            not colour or cell not in painted or (colour, painted[cell]) in puzzle.colour_pairs
        )
        return cell in target.cells and matches

    return [
        (piece, cubes)
        for piece in puzzle.pieces
        for form, cell in product(forms(piece, puzzle.moves), target.cells)
        for cubes in [moved(form, MOVES["fixed"][0], np.subtract(cell, min(form)[0]))]
        if all(suits(*cube) for cube in cubes)
    ]


@cache
def puzzle_solutions(puzzle, left_open=frozenset()):
    """Return every solution, as a set of (piece's name, set of (cell, colour))."""
    target = puzzle.target
    starting_at = {cell: [] for cell in target.cells}
    for piece, cubes in placements_of(puzzle):
        starting_at[min(cubes)[0]].append((piece, cubes, {cell for cell, _ in cubes}))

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
    return set(fill(target.cells - taken - left_open, as_set(puzzle.placed), 0))


def twin_finder(puzzle):
    """Return the function that names the piece that a moved piece has become, or gives None.

    Congruent pieces are ranked by their counts, and a piece becomes one of its own rank.
    """
    usable = [piece for piece in puzzle.pieces if piece.most != 0]
    seen, rank, owner = Counter(), {}, {}
    for piece in sorted(usable, key=lambda piece: (piece.least, piece.most or inf)):
        kind = forms(piece, puzzle.moves)
        rank[piece.name] = seen[kind]
        owner |= {(form, seen[kind]): piece.name for form in kind}
        seen[kind] += 1
    return lambda name, cubes: owner.get((at_origin(cubes), rank[name]))


def orbits(puzzle, solutions, rotations_only=False):
    """Sort solutions into classes: two are in one if a chain of symmetries joins them."""
    target, twin, placed = puzzle.target, twin_finder(puzzle), as_set(puzzle.placed)
    marks = {
        (cell, (cell in target.optional, dict(target.colours).get(cell))) for cell in target.cells
    }
    taken = {cell for placement in puzzle.placed for cell in placement.cells}
    usable = placed | {
        (piece.name, cubes)
        for piece, cubes in placements_of(puzzle)
        if piece.most != 0 and taken.isdisjoint(cell for cell, _ in cubes)
    }
    classes = {solution: {solution} for solution in solutions}
    for matrix in TURNS if rotations_only else MATRICES:
        slide = np.subtract(min(target.cells), min(moved(marks, matrix))[0])
        if moved(marks, matrix, slide) != marks:
            continue
        places = {(name, cubes): moved(cubes, matrix, slide) for name, cubes in usable}
        image = {each: (twin(each[0], cubes), cubes) for each, cubes in places.items()}
        swaps = any(image[each][0] not in (each[0], None) for each in usable)
        if set(map(image.get, placed)) != placed or (rotations_only and swaps):
            continue
        for solution in solutions:
            other = classes.get(frozenset(map(image.get, solution)), classes[solution])
            if other is not classes[solution]:
                classes[solution] |= other
                classes |= dict.fromkeys(other, classes[solution])
    return set(map(frozenset, classes.values()))


def tilings_fixed_by(matrix, placements, cells):
    """Count the tilings that one symmetry carries to themselves, with no limit on any piece."""
    everything = frozenset((cell, 0) for cell in cells)
    slide = np.subtract(min(cells), min(moved(everything, matrix))[0])
    bit = {cell: 1 << number for number, cell in enumerate(sorted(cells))}
    blocks = set()
    for cubes in placements:
        cycle = [cubes]
        while (image := moved(cycle[-1], matrix, slide)) != cubes:
            cycle.append(image)
        if len(covered := frozenset().union(*cycle)) == len(cubes) * len(cycle):
            blocks.add((frozenset(cycle), sum(bit[cell] for cell, _ in covered)))
    starting_at = {lowest: [] for lowest in bit.values()}
    for _, mask in blocks:
        starting_at[mask & -mask].append(mask)

    @cache
    def ways(free):
        fitting = (mask for mask in starting_at.get(free & -free, ()) if mask & free == mask)
        return sum(ways(free - mask) for mask in fitting) if free else 1

    return ways(sum(bit.values()))


def distinct_tilings(puzzle, raw):
    """Apply Burnside's lemma to a box with any number of some achiral pieces."""
    cells, size = puzzle.target.cells, puzzle.target.shape.size
    placements = [cubes for _, cubes in placements_of(puzzle)]
    kept = [matrix for matrix in MATRICES if tuple(abs(matrix @ size)) == size]
    moving = [m for m in kept if any(m[axis, axis] != 1 for axis in range(3) if size[axis] > 1)]
    fixed = sum(tilings_fixed_by(matrix, placements, cells) for matrix in moving)
    orbit_count, rest = divmod(fixed + raw * (len(kept) - len(moving)), len(kept))
    assert rest == 0
    return orbit_count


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
        puzzle = any_puzzle(rng)
        if seed % 4 == 3 or puzzle_solutions(puzzle):
            return puzzle


def any_puzzle(rng):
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


@cache
def twinned_puzzle(seed):
    """Return a puzzle whose pieces are turned or mirrored copies of one shape, some unused."""
    rng = random.Random(seed)
    moves = list(MOVES)[seed % len(MOVES)]
    while True:
        target = rng.choice(["2x3", "2x4", "2x2x2", "2x2x2", "3x2x1"])
        cubes = [(cell, 0) for cell in ps.Polycube(rng.choice(SHAPES[1:9]))]
        pieces = [ps.Piece("filler", "#", "any"), ps.Piece("odd", "#", rng.choice([0, 1]))]
        for name in "ABCD"[: rng.randint(2, 4)]:
            copy = [cell for cell, _ in moved(cubes, rng.choice(MATRICES))]
            pieces.append(ps.Piece(name, copy, rng.choice([0, 1, (0, 1), (0, 1), "any"])))
        puzzle = ps.Puzzle(pieces, target, moves=moves)
        if 0 < len(puzzle_solutions(puzzle)) < 600:
            return puzzle


def positions_of(puzzle):
    """Return the positions of a puzzle that has `open`, as sets of cells."""
    free = puzzle.target.cells.difference(*(placement.cells for placement in puzzle.placed))
    lists = [free] * puzzle.open if isinstance(puzzle.open, int) else puzzle.open
    picks = {frozenset(pick) for pick in product(*lists) if len(set(pick)) == len(lists)}
    return {p for p in picks if p <= free and not any(p >= set(entry) for entry in puzzle.skip)}


def solutions_at(puzzle, position):
    if not puzzle.moving:
        return puzzle_solutions(puzzle, position)
    cube = puzzle.moving, *position
    return {s for s in puzzle_solutions(puzzle) if cube in {(name, min(c)[0]) for name, c in s}}


@cache
def random_promise(seed):
    """Return a small puzzle with `open`, and the solutions at each position; some have one."""
    rng = random.Random(seed)
    while True:
        puzzle = any_puzzle(rng)
        cells, size = sorted(puzzle.target.cells), rng.choice([1, 2, 2, 3])
        lists = [rng.sample(cells, rng.randint(1, 5)) for _ in range(size)]
        skip = [rng.sample(cells, rng.randint(1, size)) for _ in range(rng.choice([0, 0, 1, 3]))]
        cubes = [piece.name for piece in puzzle.pieces if len(piece.shape) == size == 1]
        moving = cubes[0] if cubes and not puzzle.placed and seed % 2 else None
        opened = rng.choice([size if len(cells) < 10 else lists, lists, [lists[0]] * size])
        picks = list(product(*opened)) if isinstance(opened, list) else [cells]
        skip = [entry for entry in skip if any(set(pick) >= set(entry) for pick in picks)]
        puzzle = puzzle.replace(open=opened, skip=skip, moving=moving)
        solutions = {each: solutions_at(puzzle, each) for each in positions_of(puzzle)}
        if any(solutions.values()):
            return puzzle, solutions


def wide_cover(seed):
    """Return a cover with over a thousand options, so that a bitset search repacks its tables."""
    rng = random.Random(seed)
    options = [rng.sample(range(20), 4) for _ in range(1100 + 300 * seed)]
    for option in options:
        option += rng.sample(["x", "y", "z", "pair"], 2 if rng.random() < 0.9 else 0)
    return ps.ExactCover(options, optional="xyz", bounds={"pair": (1, 2)})


def count_by_masks(cover):
    """Count a `wide_cover`, whose numbered items are exact, by filling the first open one."""
    limits = dict(zip(cover.items, cover.bounds, strict=True))
    names = [item for item in cover.items if isinstance(item, str)]
    starting_at = {1 << item: [] for item in cover.items if item not in names}
    for option in cover.options:
        mask = sum(1 << item for item in option if item not in names)
        starting_at[mask & -mask].append((mask, [name in option for name in names]))

    @cache
    def ways(free, used):
        pairs = [(limits[name], times) for name, times in zip(names, used, strict=True)]
        if not free or any(times > most for (_, most), times in pairs):
            return all(least <= times <= most for (least, most), times in pairs)
        return sum(
            ways(free - mask, tuple(map(int.__add__, used, more)))
            for mask, more in starting_at[free & -free]
            if mask & free == mask
        )

    return ways(sum(starting_at), (0,) * len(names))


@cache
def plain_puzzle(seed):
    """Return a puzzle whose only rule is to fill the target, cut up so that it often can be."""
    rng = random.Random(seed)
    box = list(ps.Polycube(rng.choice(["2x2x2", "3x3", "2x5", "3x4", "2x2x3"])))
    target = rng.sample(box, len(box) - rng.choice([0, 0, 1, 2, 3]))
    moves, left, pieces = rng.choice(["rotate", "rotate", *MOVES]), set(target), [[min(target)]]
    left.remove(pieces[0][0])
    if seed % 5 == 0:  # a promise then leaves a cell empty
        pieces.clear()
    while left:
        piece = [min(left)]
        for _ in range(rng.randint(1, 4)):
            near = [c for c in sorted(left) if min(dist(c, own) for own in piece) == 1]
            piece += rng.sample(near, min(len(near), 1))
        left.difference_update(piece)
        pieces.append(piece)
    if seed % 3 == 0:
        pieces[-1] = [cell for cell, _ in moved([(c, 0) for c in pieces[-1]], rng.choice(MATRICES))]
    kinds = {}
    for number, piece in enumerate(pieces):
        kinds.setdefault(forms(ps.Piece("any", piece), moves), []).append((number, piece))
    listed = []
    for (number, piece), *others in kinds.values():
        copies = 1 + len(others)
        count = rng.choice([copies] * 6 + [(0, copies), (1, copies + 1), "any"])
        listed.append(ps.Piece(f"P{number}", piece, copies if len(piece) == 1 else count))
    return ps.Puzzle(listed, target, moves=moves)
