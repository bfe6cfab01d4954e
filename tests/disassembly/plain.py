"""Disassembly by its definition, cube by cube, and small assemblies to try it on."""

import random
from itertools import combinations, product

import polysolve as ps
from tests.render.examples import packing

DIRECTIONS = [d for d in product((-1, 0, 1), repeat=3) if sum(map(abs, d)) == 1]
FAR = 20  # no two pieces of any example here get farther apart and still meet


def moved(cells, direction, distance):
    dx, dy, dz = (distance * each for each in direction)
    return frozenset((x + dx, y + dy, z + dz) for x, y, z in cells)


def reach(going, staying, direction):
    """Return how far some cubes can slide, or None if they can for ever."""
    return next((n for n in range(FAR) if moved(going, direction, n + 1) & staying), None)


def first_separation(bodies):
    """Return the fewest moves to a separation, and the two parts that it leaves; or None."""
    states, seen, moves = [bodies], {bodies}, 1
    while states:
        earlier, states = states, []
        for state, size in product(earlier, range(1, len(bodies))):
            for going, direction in product(combinations(range(1, len(bodies)), size), DIRECTIONS):
                staying = [piece for piece in range(len(bodies)) if piece not in going]
                cubes = (frozenset().union(*(state[p] for p in side)) for side in (going, staying))
                if (most := reach(*cubes, direction)) is None:
                    return moves, going, staying
                for distance in range(1, most + 1):
                    after = tuple(
                        moved(body, direction, distance * (piece in going))
                        for piece, body in enumerate(state)
                    )
                    if after not in seen:
                        seen.add(after)
                        states.append(after)
        moves += 1
    return None


def bodies_of(solution, pieces):
    return tuple(frozenset(solution.placements[piece].cells) for piece in pieces)


def locked_parts(solution, pieces=None):
    pieces = range(len(solution)) if pieces is None else pieces
    if not (found := first_separation(bodies_of(solution, pieces))):
        return [pieces] if len(pieces) > 1 else []
    parts = ([pieces[each] for each in side] for side in found[1:])
    return [locked for part in parts for locked in locked_parts(solution, part)]


def is_buildable(solution):
    """Try every way to give the locked parts a group each."""
    parts = [
        [solution.placements[piece].piece for piece in part] for part in locked_parts(solution)
    ]
    room = {
        (piece.name, group): copies
        for piece in solution.puzzle.pieces
        for group, copies in ([(piece.group, 99)] if isinstance(piece.group, int) else piece.group)
    }
    for groups in product((1, 2), repeat=len(parts)):
        used = [(name, group) for part, group in zip(parts, groups, strict=True) for name in part]
        if all(used.count(pair) <= room.get(pair, 0) for pair in used):
            return True
    return False


def replay(solution, disassembly):
    """Make every move, and return the parts that are left."""
    bodies, parts = list(bodies_of(solution, range(len(solution)))), [set(range(len(solution)))]
    for step in disassembly.steps:
        [part] = (each for each in parts if each > set(step.placements))
        sides = step.placements, part.difference(step.placements)
        most = reach(*(frozenset().union(*(bodies[p] for p in s)) for s in sides), step.direction)
        assert most is None or 1 <= step.distance <= most
        for piece in step.placements:
            bodies[piece] = moved(bodies[piece], step.direction, step.distance or 0)
        if step.distance is None:
            part.difference_update(step.placements)
            parts.append(set(step.placements))
    return parts


def scattered(seed):
    """Deal some cells of a box to a few pieces; scattered cubes interlock in every way."""
    chance = random.Random(seed)
    box = list(product(range(4), repeat=3))
    cells, count = chance.sample(box, chance.randint(24, 38)), chance.randint(3, 6)
    return packing({f"p{i}": cells[i::count] for i in range(count)})


def labyrinth(turns):
    """A runner in a passage that winds up through a block, with one move for each stretch."""
    passage = set(product((1, 2, 3), [1], range(1, 2 * turns, 2)))
    passage |= {(1 + 2 * (turn % 2), 1, 2 * turn) for turn in range(1, turns + 1)}
    block = set(product(range(5), range(3), range(2 * turns + 1))) - passage
    return packing({"block": block, "runner": [(1, 1, 1)]}, sorted(passage - {(1, 1, 1)}))


def shut_in(pieces, room, window=()):
    """Put pieces in a box that has no opening but the `window`, and may lie anyhow."""
    inside = set(product(*(range(1, side + 1) for side in room)))
    walls = set(product(*(range(side + 2) for side in room))) - inside - set(window)
    return ps.Puzzle({**pieces, "box": sorted(walls)}, sorted(walls | inside))
