"""Outlines for laser cutters, read back and measured."""

import re
from xml.etree.ElementTree import parse

import ezdxf
import numpy as np
import pytest

import polysolve as ps

SVG = "{http://www.w3.org/2000/svg}"
CALENDAR = ps.open_puzzle("calendar")


def layers_in(path):
    """Return the closed lines of an SVG by layer and name, with y up the sheet."""
    root = parse(path).getroot()
    depth = float(root.get("viewBox").split()[3])

    def loops(text):
        runs = (np.array(re.findall(r"[-0-9.]+", run), float) for run in text.split("Z")[:-1])
        return [run.reshape(-1, 2) * (1, -1) + (0, depth) for run in runs]

    return {
        layer.get("id"): {path.find(f"{SVG}title").text: loops(path.get("d")) for path in layer}
        for layer in root.iter(f"{SVG}g")
    }


def area_of(loop):
    x, y = loop.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def is_inside(point, loop):
    (x, y), (x2, y2) = (loop - point).T, (np.roll(loop, 1, axis=0) - point).T
    return abs(np.arctan2(x * y2 - y * x2, x * x2 + y * y2).sum()) > np.pi


def cells_in(loop, size):
    corner, sides = loop.min(axis=0), np.round(np.ptp(loop, axis=0) / size).astype(int)
    middles = {(x, y): corner + size * np.array([x + 0.5, y + 0.5]) for x, y in np.ndindex(*sides)}
    return ps.Polycube([cell for cell, middle in middles.items() if is_inside(middle, loop)])


def test_a_calendar_has_its_pieces_a_frame_and_a_base_with_the_labels(tmp_path):
    [path] = ps.make("calendar", tmp_path / "c.svg", cube_size=12, clearance=0.3, kerf=0.2, wall=8)
    root, layers = parse(path).getroot(), layers_in(path)
    assert [root.get(key) for key in ("width", "height", "viewBox")] == [
        "300mm",
        "200mm",
        "0 0 300 200",
    ]
    assert list(layers) == ["labels", "cut"]
    for piece in CALENDAR.pieces:
        [loop] = layers["cut"].pop(piece.name)
        shape = cells_in(loop, 12)
        assert shape.canonical("one-sided") == piece.shape.canonical("one-sided")
        assert np.ptp(loop, axis=0) == pytest.approx(np.multiply(shape.size[:2], 12) - 0.3 + 0.2)
    (hole, edge), [base] = layers["cut"].pop("frame"), layers["cut"].pop("base")
    assert not layers["cut"]
    assert cells_in(hole, 12) == CALENDAR.target.shape
    assert np.ptp(hole, axis=0) == pytest.approx(np.array([108, 60]) + 0.3 - 0.2)
    for outer in edge, base:
        assert np.ptp(outer, axis=0) == pytest.approx(np.array([108, 60]) + 0.3 + 16 + 0.2)
    corner = base.min(axis=0) + 0.1 + 8 + 0.15
    for (x, y, _), label in CALENDAR.target.labels:
        assert ((np.vstack(layers["labels"].pop(label)) - corner) // 12 == (x, y)).all()
    assert list(layers["labels"]) == ["calendar"]


def test_the_dxf_has_the_same_lines_in_millimetres(tmp_path):
    [svg], [dxf] = (ps.make("calendar", tmp_path / f"c{ending}") for ending in (".svg", ".dxf"))
    drawing = ezdxf.readfile(dxf)
    assert drawing.units == ezdxf.units.MM
    assert not drawing.audit().has_errors
    for layer, named in layers_in(svg).items():
        lines = drawing.modelspace().query(f'LWPOLYLINE[layer=="{layer}"]')
        loops = [loop for each in named.values() for loop in each]
        assert all(line.closed for line in lines)
        for line, loop in zip(lines, loops, strict=True):
            assert np.array(line.get_points("xy")) == pytest.approx(loop, abs=1e-3)


def test_a_piece_with_a_hole_has_that_cut_first_and_smaller_by_the_kerf(tmp_path):
    ring = ps.Puzzle({"O": "###//#.#//###"}, "###//#.#//###")
    [path] = ps.make(ring, tmp_path / "ring.svg", clearance=0, kerf=1, box=False)
    assert list(map(area_of, layers_in(path)["cut"]["O"])) == pytest.approx([81, 961], abs=1)


def test_a_flat_box_gets_a_lid_and_a_gap_in_its_frame(tmp_path):
    cubes = {"o": {"shape": "#", "count": 6}}
    puzzle = ps.Puzzle(cubes, "3x2", openings={"top": "#", "front": "..#"})
    cut = layers_in(*ps.make(puzzle, tmp_path / "box.svg"))["cut"]
    assert [len(cut[name]) for name in ("frame", "base", "lid")] == [1, 1, 2]


def test_many_pieces_take_several_sheets(tmp_path):
    paths = ps.make("hexominoes", tmp_path / "h.svg", plate=(150, 100), box=False)
    assert len(paths) > 1
    assert sum(len(layers_in(path)["cut"]) for path in paths) == 35


def test_a_name_stays_text(tmp_path):
    name = '</title><script>"$x$"'
    [path] = ps.make(ps.Puzzle({name: "##"}, "2x1", name=name), tmp_path / "n.svg")
    assert name in layers_in(path)["cut"]
    assert name in layers_in(path)["labels"]


@pytest.mark.parametrize("ending", [".svg", ".dxf"])
def test_a_solid_piece_is_refused_by_name(tmp_path, ending):
    with pytest.raises(ps.InputError, match="piece 'A' is solid, so it cannot be cut from a sheet"):
        ps.make("soma", tmp_path / f"soma{ending}")
    with pytest.raises(ps.InputError, match="a box of 5 layers cannot be cut from a sheet"):
        ps.make("3x4x5", tmp_path / f"brick{ending}", box=True)
    assert not list(tmp_path.iterdir())
