import re
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest

import polysolve as ps
from polysolve.render.svg import svg
from tests.render.examples import HOSTILE_NAMES, SCREW, lettered, mixed_report, packing

NAMESPACE = "{http://www.w3.org/2000/svg}"


def elements(node, origin=(0, 0)):
    """Yield each element with the point that its groups have moved it to."""
    if moved := re.fullmatch(r"translate\((\S+) (\S+)\)", node.get("transform", "")):
        origin = np.add(origin, list(map(float, moved.groups())))
    yield node, origin
    for child in node:
        yield from elements(child, origin)


def texts(thing):
    """Return where each text is written, in order, with y up the page."""
    found = {}
    for node, (x, y) in elements(ElementTree.fromstring(svg(thing))):
        if node.tag == NAMESPACE + "text":
            spot = np.array([x + float(node.get("x", 0)), -y - float(node.get("y"))])
            found.setdefault(node.text, []).append(spot)
    return found


def test_a_flat_solution_is_drawn_as_it_prints():
    spots = texts(lettered("B./OA"))
    (origin,), (along_x,), (along_y,) = spots["O"], spots["A"], spots["B"]
    assert np.sign(along_x - origin).tolist() == [1, 0]
    assert np.sign(along_y - origin).tolist() == [0, 1]


def test_an_outline_runs_round_each_piece_and_not_through_it():
    picture = ElementTree.fromstring(svg(lettered("AAB/ACB")))
    outlines = [node.get("d") for node in picture.iter() if node.get("fill") == "none"]
    assert [outline.count("M") for outline in outlines] == [8, 6, 4]


def test_the_isometric_view_and_the_layers_are_right_handed():
    spots = texts(packing({"O": [(0, 0, 0)], "X": [(3, 0, 0)], "Y": [(0, 4, 0)], "Z": [(0, 0, 5)]}))
    x, y, z = (spots[name][0] - spots["O"][0] for name in "XYZ")
    # Seen from above, x turns anticlockwise to y; and z rises.
    assert x[0] * y[1] - x[1] * y[0] > 0
    assert np.sign(z).tolist() == [0, 1]
    assert spots["z = 0"][0][0] < spots["z = 5"][0][0]
    assert spots["z = 0"][0][0] < spots["O"][1][0] < spots["z = 5"][0][0] < spots["Z"][1][0]


def test_nearer_and_higher_cubes_hide_the_others():
    spots = texts(packing({"N": [(1, 0, 1)], "F": [(0, 1, 0)]}))
    assert (len(spots["N"]), len(spots["F"])) == (2, 1)  # F only in its layer


@pytest.mark.parametrize("piece", [SCREW, SCREW.mirrored()])
def test_a_chiral_piece_keeps_its_hand_on_the_sheet(piece):
    picture = ElementTree.fromstring(svg(ps.Puzzle({"S": piece}, "4x1")))
    layers = [node.get("d") for node in picture.iter() if "h1v1" in node.get("d", "") and len(node)]
    squares = [re.findall(r"M(\d+) (\d+)", layer) for layer in layers]
    drawn = [(int(x), -int(y), z) for z, layer in enumerate(squares) for x, y in layer]
    assert ps.Polycube(drawn).at_origin() == piece


def test_the_sheet_gives_every_name_and_count():
    counts = {"A": 1, "B": 3, "C": [1, 2], "D": "any", "E": [2, "any"]}
    puzzle = ps.Puzzle({name: {"shape": "#", "count": n} for name, n in counts.items()}, "##?")
    assert texts(puzzle).keys() >= {
        *("A", "B × 3", "C × 1–2", "D × any", "E × 2 or more"),
        "Target: 3 cells, of which 1 (dashed) may stay empty",
    }


def test_long_names_go_into_a_key():
    spots = texts(packing({"the long one": [(0, 0, 0)], "B": [(1, 0, 0)]}, empty=[(2, 0, 0)]))
    assert (len(spots["1"]), len(spots["2"]), len(spots["the long one"])) == (2, 2, 1)
    assert "2 pieces in 3 cells, of which 1 left empty" in spots


def test_a_report_tells_statuses_apart_without_colour():
    spots = texts([mixed_report("one"), mixed_report("two")])
    assert spots["✓"][0][0] < spots["✕"][0][0] < spots["?"][0][0]
    assert len(spots["3 positions: 1 solvable, 1 unknown, 1 unsolvable"]) == 2


@pytest.mark.parametrize("name", [*HOSTILE_NAMES, "\x00\x1b\uffff"])
def test_names_stay_text(name):
    report = mixed_report(name, name)
    shown = name if name.isprintable() else ascii(name)[1:-1]
    for thing in (report, report.puzzle, report.positions[0].solution):
        tags = {node.tag for node in ElementTree.fromstring(svg(thing).encode()).iter()}
        assert tags <= {NAMESPACE + tag for tag in ("svg", "title", "rect", "g", "path", "text")}
        assert shown in texts(thing)


def test_far_apart_cubes_make_a_small_picture_that_says_so():
    shape = ps.Polycube([(0, 0, 0), (100_000, -100_000, 100_000)])
    assert "Long gaps are drawn shorter." in texts(shape)
    assert int(ElementTree.fromstring(svg(shape)).get("width")) < 900


def test_every_text_is_inside_the_picture():
    big = packing({"big": list(product(range(9), repeat=3)), "A": [(9, 0, 0)]})
    for thing in (big, big.puzzle, ps.Puzzle("pentacubes", "5x5x6"), ps.Solution(big.puzzle, ())):
        root = ElementTree.fromstring(svg(thing))
        width, height = int(root.get("width")), int(root.get("height"))
        assert width <= 900
        assert all(0 < x < width and 0 < -y < height for s in texts(thing).values() for x, y in s)


def test_a_long_shape_lies_along_the_page_with_its_hand_kept():
    spots = texts(packing({"O": [(0, 0, 0)], "X": [(1, 0, 0)], "Y": [(0, 11, 0)]}))
    assert np.sign(spots["Y"][0] - spots["O"][0]).tolist() == [1, 0]
    assert np.sign(spots["X"][0] - spots["O"][0]).tolist() == [0, -1]


def test_a_sheet_has_one_scale_and_one_style():
    picture = ElementTree.fromstring(svg(ps.Puzzle({"A": "#", "S": SCREW, "I": "1x1x14"}, "19x1")))
    cubes = [node for node in picture.iter() if node.get("stroke-width") and len(node) > 1]
    assert {cube[0].text for cube in cubes} == {"A", "S", "I"}  # the flat one is a solid too
    tops = [re.findall(r"[ML](\S+) ", cube[1].get("d")) for cube in cubes if cube[0].text != "I"]
    widths = [np.ptp(list(map(float, xs))) for xs in tops]
    assert max(widths) == pytest.approx(widths[0], abs=0.05)


@pytest.mark.parametrize(
    ("view", "seen"),
    [("both", "NNF"), ("layers", "NF"), ("solid", "N"), ("back", "NF"), ("below", "F")],
)
def test_a_view_and_a_title_can_be_chosen(view, seen, tmp_path):
    solution = packing({"N": [(1, 0, 1)], "F": [(0, 1, 0)]})
    ps.save(solution, path := tmp_path / "a.svg", view=view, title="<Mine>")
    words = [node.text for node in ElementTree.parse(path).iter(NAMESPACE + "text")]
    assert words[0] == "<Mine>"
    assert sorted(word for word in words if word in "NF") == sorted(seen)
