"""Which pieces fall. A cube weighs 1, and the cube at x spans x - 0.5 to x + 0.5."""

from functools import partial
from random import Random

import numpy as np
import pytest

from polysolve.games import Tower
from polysolve.games.tower import topple
from tests.games.test_balance import plank, post

falling = partial(topple.falling, margin=0.02, stone_weight=0.187)


def test_a_plank_tips_about_the_edge_of_its_post_as_fast_as_mechanics_says():
    [(number, motion)] = falling([post(0, 0, 0), plank(0, 2, z=1)]).items()
    # Its middle overhangs by 0.52, and its inertia about that is (3² + 1²) / 12 for each cube.
    turning = 0.52 / (10 / 12 + 0.52**2)
    assert number == 1
    assert motion.spin == pytest.approx([0, turning, 0], abs=1e-9)
    assert motion.at((1, 0, 1)) == pytest.approx([0, 0, -0.52 * turning], abs=1e-9)


def test_a_stack_falls_from_the_joint_that_gives_and_other_heaps_stay():
    pile = [plank(0, 2, z=0), post(9, 0, 3), plank(1, 3, z=1), plank(2, 4, z=2), post(4, 3, 3)]
    assert list(falling(pile)) == [2, 3, 4]


def test_a_counterweight_that_is_too_light_is_levered_up():
    motions = falling([post(0, 0, 0), plank(0, 2, z=1), post(0, 2, 2)])
    assert motions[2].at((0, 0, 2))[2] > 0 > motions[1].at((2, 0, 1))[2]


@pytest.mark.parametrize("pieces", ["standard", "professional"])
def test_something_falls_just_when_the_tower_topples(pieces):
    random, fallen = Random(pieces), set()
    for _ in range(6):
        game = Tower(pieces=pieces)
        for _ in range(30):  # taking each topple back, so as to reach tall towers
            if game.turn is None:
                break
            game.play(random.choice(game.legal_moves()))
            cells = [each.cells for each in game.placed]
            motions = falling(cells, game.stones)
            assert bool(motions) == (game.toppled_by is not None)
            if motions:
                assert any(m.at(cell)[2] < 0 for n, m in motions.items() for cell in cells[n])
                assert np.isfinite([*motions.values()]).all()
                fallen.add(len(motions))
                game.undo()
    assert len(fallen) > 1
