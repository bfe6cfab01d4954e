"""Slides in a box with thin walls, by their definition: a cell at a time, and face by face."""

import random
from itertools import combinations, product

import polysolve as ps
from tests.disassembly.plain import DIRECTIONS, moved

SIDES = {
    "right": (1, 0, 0),
    "left": (-1, 0, 0),
    "back": (0, 1, 0),
    "front": (0, -1, 0),
    "top": (0, 0, 1),
    "bottom": (0, 0, -1),
}
FAR = 12  # nothing in these boxes gets farther and still meets anything


def beside(cell, way):
    return tuple(a + b for a, b in zip(cell, way, strict=True))


def walls_of(puzzle):
    """Return each wall as the two cells that it parts, both ways round."""
    cells, opened = puzzle.target.cells, dict(puzzle.openings)
    faces = product(cells, SIDES.items())
    outward = {(c, beside(c, way)) for c, (side, way) in faces if c not in opened.get(side, ())}
    return {pair for a, b in outward if b not in cells for pair in ((a, b), (b, a))}


def can_step(body, way, others, walls):
    """No cube may cross a wall or enter a cube, and no wall may end up between two cubes."""
    after = moved(body, way, 1)
    crosses = any((cell, beside(cell, way)) in walls for cell in body)
    is_cut = any(a in after and b in after for a, b in walls)
    return not (crosses or is_cut or after & others)


def slides_from(state, walls):
    """Yield the state after each slide, or None for one that could go on for ever."""
    pieces = range(len(state))
    sets = (going for size in pieces for going in combinations(pieces, size + 1))
    for going, way in product(sets, DIRECTIONS):
        others = frozenset().union(*(state[n] for n in pieces if n not in going))
        reached, now = [], state
        while len(reached) < FAR and all(can_step(now[n], way, others, walls) for n in going):
            now = tuple(moved(body, way, n in going) for n, body in enumerate(now))
            reached.append(now)
        yield from [(None, going)] if len(reached) == FAR else ((each, ()) for each in reached)


def first_separation(bodies, walls):
    """Return the fewest moves until some pieces leave, and those pieces; or None."""
    states, seen, moves = [bodies], {bodies}, 1
    while states:
        earlier, states = states, []
        for after, going in (each for state in earlier for each in slides_from(state, walls)):
            if after is None:
                return moves, going
            if after not in seen:
                seen.add(after)
                states.append(after)
        moves += 1
    return None


def boxed(seed):
    """Grow two or three pieces in a small shape, with some cells empty and some faces open."""
    chance = random.Random(seed)
    size = chance.choice([(3, 2, 2), (3, 3, 2), (3, 3, 1), (4, 2, 2)])
    cells = sorted(product(*map(range, size)))
    if chance.random() < 0.3:
        cells.remove(chance.choice(cells))
    pieces = [[cell] for cell in chance.sample(cells, chance.randint(2, 3))]
    for _ in range(chance.randint(5, 30)):
        piece = chance.choice(pieces)
        cell = beside(chance.choice(piece), chance.choice(DIRECTIONS))
        if cell in cells and not any(cell in each for each in pieces):
            piece.append(cell)
    openings = {
        side: [c for c in cells if beside(c, SIDES[side]) not in cells and chance.random() < 0.6]
        for side in chance.sample(sorted(SIDES), chance.randint(1, 3))
    }
    named = {f"p{n}": piece for n, piece in enumerate(pieces)}
    puzzle = ps.Puzzle(named, ps.Target(cells, optional=cells), openings=openings)
    return ps.Solution(puzzle, tuple(ps.Placement(n, tuple(sorted(c))) for n, c in named.items()))
