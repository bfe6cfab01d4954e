"""Worked cases. A cube weighs 1, and the cube at x spans x - 0.5 to x + 0.5."""

from functools import partial
from random import Random

import pytest

from polysolve.games.tower import balance

stands = partial(balance.stands, margin=0.02, stone_weight=0.187)


def plank(first, last, z):
    return [(x, 0, z) for x in range(first, last + 1)]


def post(x, lowest, highest):
    return [(x, 0, z) for z in range(lowest, highest + 1)]


def test_a_plain_overhang():
    base = plank(0, 1, z=0)  # its top ends at 1.5
    assert stands([base, plank(0, 2, z=1)])  # centre of mass at 1
    assert not stands([base, plank(1, 3, z=1)])  # at 2


def test_a_centre_of_mass_exactly_on_an_edge_falls():
    assert not stands([post(0, 0, 0), plank(0, 1, z=1)])


def test_the_margin_can_be_set():
    ell = [post(0, 0, 0), [*plank(0, 1, z=1), (0, 0, 2)]]  # centre of mass at 1/3
    assert stands(ell, margin=0.16)
    assert not stands(ell, margin=0.17)


def test_a_counterweight():
    # The plank has a moment of 3 * 0.52 = 1.56 about the edge at 0.48. Each cube of the
    # counterweight, at 0, takes 0.48 off that, so three are too few and four enough.
    overhang = [post(0, 0, 0), plank(0, 2, z=1)]
    assert not stands([*overhang, post(0, 2, 4)])
    assert stands([*overhang, post(0, 2, 5)])


def test_a_bridge():
    left, right, deck = post(0, 0, 1), post(4, 0, 1), plank(0, 4, z=2)
    assert stands([left, right, deck, post(2, 3, 8)])
    assert not stands([left, deck])
    assert not stands([right, deck])


def test_a_stone_tips_a_piece():
    # The piece's moment about the edge at 0.48 is 2 - 5 * 0.48 = -0.4. A stone of weight w adds
    # 0.52 w at x = 1, so it tips the piece from w = 0.77.
    pile = [post(0, 0, 0), [*plank(0, 1, z=1), *plank(0, 1, z=2), (0, 0, 3)]]
    assert stands(pile, [(1, 0, 3)], stone_weight=0.76)
    assert not stands(pile, [(1, 0, 3)], stone_weight=0.78)


def test_a_stone_of_the_true_weight_tips_a_piece():
    # 3 - 7 * 0.48 = -0.36 holds; a stone at x = 2 adds 1.52 * 0.187 = 0.28, one at x = 1 0.10.
    pile = [post(0, 0, 0), [*plank(0, 2, z=1), *post(0, 2, 5)]]
    assert stands(pile, [(2, 0, 2)])
    assert not stands(pile, [(2, 0, 2), (1, 0, 2)])


def test_a_stack_that_stands_at_each_joint_alone_falls_as_a_whole():
    # Each plank's centre is over the one below, but those above the first average 2.5, its edge.
    assert stands([plank(0, 2, z=0), plank(1, 3, z=1)])
    assert stands([plank(1, 3, z=0), plank(2, 4, z=1)])
    assert not stands([plank(0, 2, z=0), plank(1, 3, z=1), plank(2, 4, z=2)])


def test_a_piece_tips_over_a_diagonal():
    # The hull of the feet ends at x + y = 1.04. The centre of mass has 1.2, and then 0.75.
    feet = [[(0, 2, 0)], [(2, 0, 0)]]
    corner = [(0, 2, 1), (0, 1, 1), (0, 0, 1), (1, 0, 1), (2, 0, 1)]
    assert stands([*feet, corner])
    assert not stands([*feet, [*corner, *post(0, 2, 4)]])


def test_a_piece_wedged_in_a_slot_is_held_from_the_sides():
    slot = [*plank(0, 2, z=0), *post(0, 1, 2), *post(2, 1, 2)]
    crane = [*post(1, 1, 4), *plank(2, 4, z=4)]
    assert stands([slot, crane])
    assert not stands([[*plank(0, 2, z=0), *post(2, 1, 2)], crane])  # nothing holds its foot


def test_one_falling_heap_is_enough():
    assert not stands([post(9, 0, 3), post(0, 0, 0), plank(0, 2, z=1)])
    assert not stands([plank(0, 2, z=1)])


@pytest.mark.parametrize("seed", range(5))
def test_single_stacks_agree_with_their_centres_of_mass(seed):
    random, verdicts = Random(seed), set()
    for _ in range(40):
        spans = [(0, 4)]
        for _ in range(random.randint(1, 4)):
            first = random.randint(spans[-1][0] - 1, spans[-1][1])
            spans.append((first, max(first + random.randint(0, 3), spans[-1][0])))
        stack = [plank(*span, z) for z, span in enumerate(spans)]
        expected = True
        for z in range(1, len(stack)):
            xs = [x for piece in stack[z:] for x, _, _ in piece]
            left, right = max(spans[z][0], spans[z - 1][0]), min(spans[z][1], spans[z - 1][1])
            expected &= left - 0.48 <= sum(xs) / len(xs) <= right + 0.48
        assert stands(stack) == expected
        verdicts.add(expected)
    assert verdicts == {True, False}
