import json
import random
from itertools import combinations, product

from polysolve.puzzle.assembly import build_order, steps_document

import polysolve as ps
from tests.render.examples import lettered, packing, rings

DIRECTIONS = [d for d in product((-1, 0, 1), repeat=3) if sum(map(abs, d)) == 1]


def cells_of(solution, pieces):
    return {cell for piece in pieces for cell in solution.placements[piece].cells}


def slides_in(moving, still, direction):
    """Try every place on the way in, from farther than any example is wide."""
    return not any(
        tuple(c - back * d for c, d in zip(cell, direction, strict=True)) in still
        for cell in moving
        for back in range(12)
    )


def replay(solution, steps):
    groups = {}
    for step in steps:
        moved = set(step.placements)
        if len(moved) > 1:
            (aside,) = [number for number, pieces in groups.items() if pieces == moved]
            del groups[aside]
        assert not any(moved & pieces for pieces in groups.values())
        assert (step.direction is None) == (step.group not in groups)
        still = groups.setdefault(step.group, set())
        if still:
            assert slides_in(cells_of(solution, moved), cells_of(solution, still), step.direction)
        still |= moved
    assert groups == {0: set(range(len(solution)))}


def can_be_built(solution, pieces):
    """Try every way to split the pieces in two."""
    return len(pieces) == 1 or any(
        any(slides_in(cells_of(solution, part), cells_of(solution, rest), d) for d in DIRECTIONS)
        and can_be_built(solution, set(part))
        and can_be_built(solution, rest)
        for size in range(1, len(pieces) // 2 + 1)
        for part in combinations(pieces, size)
        for rest in [pieces - set(part)]
    )


def scattered(seed):
    """Deal some cells of a box to a few pieces; scattered cubes interlock in every way."""
    chance = random.Random(seed)
    cells = chance.sample(list(product(range(3), repeat=3)), chance.randint(12, 24))
    count = chance.randint(3, 6)
    return packing({f"p{i}": cells[i::count] for i in range(count)})


def test_an_order_is_found_exactly_when_brute_force_finds_one():
    outcomes = set()
    for solution in map(scattered, range(400)):
        steps = build_order(solution)
        assert (steps is not None) == can_be_built(solution, set(range(len(solution))))
        if steps is not None:
            replay(solution, steps)
        outcomes.add(steps and ("groups" if len(steps) > len(solution) else "singly"))
    assert outcomes == {None, "groups", "singly"}


def test_soma_cubes_are_built_without_a_collision():
    for solution, _ in zip(ps.solutions("soma"), range(30), strict=False):
        replay(solution, build_order(solution))


def test_a_stack_is_built_from_the_bottom_up():
    assert list(map(str, build_order(lettered("CC//AA//BB")))) == [
        "start with C",
        "add A from above (moving -z)",
        "add B from above (moving -z)",
    ]


def test_a_piece_held_above_and_below_comes_from_the_side():
    solution = lettered("CC/CC/CC//CC/CA/CC//CC/CC/CC")
    assert str(build_order(solution)[-1]) == "add A from the right (moving -x)"


def test_linked_rings_have_no_order_even_beside_a_free_piece():
    assert build_order(packing(rings())) is None
    assert build_order(packing(rings() | {"A": [(9, 9, 9)]})) is None


def test_a_piece_that_can_only_rattle_is_not_free():
    cage = set(product(range(5), range(3), range(3))) - {(1, 1, 1), (2, 1, 1), (3, 1, 1)}
    assert build_order(packing({"cage": cage, "ball": [(2, 1, 1)]})) is None


def test_steps_name_a_group_that_is_joined_aside():
    solution = next(s for s in map(scattered, range(400)) if len(build_order(s) or ()) > len(s))
    steps = build_order(solution)
    first, second, joining = [s for s in steps if s.group or len(s.placements) > 1][:3]
    assert str(first) == f"start group 1 aside with {first.labels[0]}"
    assert str(second).startswith(f"add {second.labels[0]} to group 1 from ")
    assert str(joining).startswith("add the group of {} and {} from ".format(*joining.labels))


def test_a_solution_without_pieces_takes_no_steps():
    assert build_order(ps.Solution(ps.Puzzle({"A": "#"}, "?"), ())) == ()


def test_the_document_is_plain_json():
    document = steps_document(build_order(lettered("A//B")))
    assert document == json.loads(json.dumps(document))
    assert document[1] == {
        "pieces": ["B"],
        "placements": [1],
        "direction": [0, 0, -1],
        "group": 0,
        "text": "add B from above (moving -z)",
    }
