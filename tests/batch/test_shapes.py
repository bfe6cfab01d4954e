import json
from itertools import product
from math import prod

import pytest

import polysolve as ps
from polysolve.geometry.cells import is_connected, neighbours


def names(run):
    return [json.loads(line)["name"] for line in run.out.splitlines()]


@pytest.mark.parametrize("volume", [1, 7, 27, 36, 60, 64])
def test_every_box_of_a_volume_comes_once(cli, volume):
    triples = product(range(1, volume + 1), repeat=3)
    expected = sorted({tuple(sorted(sides)) for sides in triples if prod(sides) == volume})
    sizes = [tuple(sorted(ps.Polycube(name).size)) for name in names(cli("shapes", volume))]
    assert sizes == expected


def test_boxes_are_flat_or_solid_on_request(cli):
    assert names(cli("shapes", 60, "--solid")) == ["2x2x15", "2x3x10", "2x5x6", "3x4x5"]
    assert cli("shapes", 60, "--flat", "--json").json["count"] == 6


@pytest.mark.parametrize(("flat", "ragged"), list(product([True, False], repeat=2)))
def test_random_shapes_are_connected_and_have_three_neighbours_a_cell(flat, ragged):
    shapes = list(ps.random_shapes(60, 25, flat=flat, ragged=ragged))
    assert len(set(shapes)) == 25
    for shape in shapes:
        assert len(shape) == 60 and is_connected(shape)
        assert (min(shape.size) == 1) == flat
        assert sum(other in shape for cell in shape for other in neighbours(cell)) >= 3 * 60


def test_a_seed_repeats_its_shapes_and_more_only_adds(cli):
    def targets(number, seed):
        run = cli("shapes", "--random", number, "--seed", seed, "--json")
        return [shape["target"] for shape in run.json["shapes"]]

    assert targets(6, 1)[:4] == targets(4, 1)
    assert not set(targets(4, 1)) & set(targets(4, 2))


def test_a_volume_too_small_for_flat_shapes_gives_solid_ones():
    assert [shape.size for shape in ps.random_shapes(8, 2)] == [(2, 2, 2)] * 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([0], "the volume must be a whole number from 1"),
        ([5, "--random", 1], "found no solid shape of 5 cells"),
        ([60, "--random", 0], "the number of shapes must be"),
        ([60, "--ragged"], "--ragged goes with --random"),
        ([60, "-o", "shapes.csv"], "end the name with .jsonl"),
    ],
)
def test_bad_arguments_are_refused(cli, arguments, words):
    run = cli("shapes", *arguments)
    assert (run.status, run.out) == (2, "") and words in run.err
