"""The level from the table of overlaps, held to a plain search after random changes."""

from random import Random

import pytest

import polysolve as ps
from polysolve.base.deadline import Deadline
from polysolve.design.cutting.brief import Wishes, read_brief
from polysolve.design.cutting.interlocking import Grip, carve
from polysolve.design.cutting.walks import first_level, room_for_finds, walk
from polysolve.design.cutting.workbench import Workbench
from polysolve.geometry.cells import is_connected
from polysolve.options import settings_of
from tests.disassembly.plain import first_separation

ARCH = "#####/#####/#####//#####/#####/#####//##.##/##.##/##.##//#####/#####/#####"


def bench_for(target, count, holes, seed, sizes=None):
    wishes = Wishes(count, holes, sizes, "level", None)
    return Workbench(read_brief(ps.open_puzzle(target), wishes, settings_of({})), seed)


def bodies_in(bench, owners):
    cells = list(zip(bench.cells, owners, strict=True))
    pieces = range(bench.brief.count)
    return tuple(frozenset(cell for cell, owner in cells if owner == n) for n in pieces)


def plain_level(bodies):
    """Return the moves of the first separation, or 0 if any part stays whole."""
    if not (found := first_separation(bodies)):
        return 0
    moves, *sides = found
    parts = [tuple(bodies[piece] for piece in side) for side in sides if len(side) > 1]
    return moves if all(map(plain_level, parts)) else 0


@pytest.mark.parametrize("seed", range(12))
def test_scattered_cubes_have_the_plain_level_after_each_change(seed):
    random = Random(seed)
    count, size = random.randint(2, 4), random.choice(["4x4x4", "3x4x5", "3x3x6"])
    bench = bench_for(size, count, 1, seed)
    owners = [random.randrange(count) if random.random() < 0.45 else count for _ in bench.cells]
    owners[:count] = range(count)
    level, levels = 0, set()
    for _ in range(60):
        cell = random.randrange(count, len(owners))
        owners[cell] = random.randrange(count) if level else count  # so as to stay near a lock
        bench.load(bytes(owners))
        level = first_level(*bench.arrays)
        assert level == plain_level(bodies_in(bench, owners))
        levels.add(level)
    assert max(levels) > 0


@pytest.mark.parametrize(
    ("target", "count", "holes", "sizes"),
    [
        ("4x4x4", 3, 1, None),
        ("4x4x4", 5, 1, None),
        ("4x4x4", 4, 2, [15, 15, 16, 16]),
        ("3x4x5", 4, 2, range(10, 19)),
        (ARCH, 3, 0, None),
    ],
)
def test_all_that_a_walk_finds_has_the_plain_level(target, count, holes, sizes):
    """A walk rates only the changes that it takes to matter, so this holds it to the others too."""
    bench = bench_for(target, count, holes, 1, sizes)
    while not (bench.begin_afresh(Deadline()) and carve(bench, Grip.SLIDE_FIRST, Deadline())):
        pass
    finds, levels = room_for_finds(len(bench.cells)), []
    for _ in range(12):
        found = walk(*bench.arrays, finds, 3_000)
        rows = sorted(range(found), key=lambda row: finds.ratings["level"][row])[-2:]
        for row in rows:
            bodies = bodies_in(bench, finds.owners[row].tolist())
            levels.append(plain_level(bodies))
            assert finds.ratings["level"][row] == levels[-1]
            assert all(map(is_connected, bodies))
            assert all(len(body) in bench.brief.sizes.listed for body in bodies)
            assert len(bench.brief.target.optional.difference(*bodies)) == holes
        bench.load(finds.owners[rows[-1]].tobytes())
    assert min(levels) >= 2 and max(levels) >= 4
