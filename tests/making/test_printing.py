"""Parts for printers: read back, measured, and put together by Boolean operations."""

import subprocess
import sys
from collections import Counter
from itertools import combinations, product
from shutil import which

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

import polysolve as ps
from polysolve.geometry.transforms import ROTATIONS
from polysolve.making.boxes import box_solids
from polysolve.making.joints import jointed
from polysolve.making.lettering import Font
from polysolve.making.measures import Measures
from polysolve.making.prints import joint_letters
from polysolve.making.solids import bevelled
from polysolve.making.splitting import split
from polysolve.making.trays import tray_of
from polysolve.model import catalogue
from tests.disassembly.test_boxes import WINDOW
from tests.disassembly.test_turns import TWIST
from tests.making.parts import made, overhanging, parts_in, random_piece, solid_of
from tests.making.test_stl import PINCHED, assert_solid

USUAL = Measures(10, 0.2, 0.5)
HANGING = ps.Polycube("#../###//.../..#").cells | {(2, -1, 1)}  # however it lies


def assert_one_body(mesh):
    assert_solid(mesh)
    assert len(solid_of(mesh).decompose()) == 1
    assert mesh.bounds[0, 2] == pytest.approx(0, abs=1e-4)


def cubes_of(mesh):
    """Find the cubes of a part by a point near a corner of each, where no socket reaches."""
    solid, sides = solid_of(mesh), np.floor(mesh.extents / 10 + 0.1).astype(int)
    probe = Manifold.cube((0.2, 0.2, 0.2))
    spots = {
        cell: mesh.bounds[0] + np.multiply(cell, 10) + 1 for cell in product(*map(range, sides))
    }
    return ps.Polycube([c for c in spots if not (solid ^ probe.translate(spots[c])).is_empty()])


def assert_right(pieces, parts):
    """Each part is whole cubes less the clearance, and a piece's parts have all its cubes."""
    cubes = Counter()
    for name, mesh in parts.items():
        assert_one_body(mesh)
        shape, (label, _, is_split) = cubes_of(mesh), name.partition(", part ")
        cubes[label] += len(shape)
        size = np.multiply(shape.size, 10) - 0.2
        assert mesh.extents[:2] == pytest.approx(size[:2], abs=1e-3)
        assert (
            min(abs(mesh.extents[2] - size[2] - peg) for peg in (0, 3.63 * bool(is_split))) < 1e-3
        )
        assert mesh.volume == pytest.approx(1000 * len(shape), rel=0.2 if is_split else 0.08)
        in_cell = (overhanging(mesh) - mesh.bounds[0])[:, :2] % 10
        if is_split:  # what hangs is on a peg or in a socket, in the middle of a face
            assert (np.abs(in_cell - 4.9).min(axis=1) < 3).all()
        else:
            assert shape.canonical() == pieces[label].canonical()
            assert not len(in_cell)
    assert cubes == {name: len(shape) for name, shape in pieces.items()}


@pytest.mark.parametrize("name", catalogue.section("sets"))
def test_every_built_in_set_reads_back_whole_and_needs_no_support(name, tmp_path):
    pieces = {piece.name: piece.shape for piece in ps.Puzzle(name, "1x1").pieces}
    assert_right(pieces, made(name, tmp_path, box=False))


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_random_pieces_read_back_whole(first, tmp_path):
    pieces = {f"p{seed}": random_piece(seed) for seed in range(first, first + 50)}
    parts = made(ps.Puzzle(pieces, "1x1"), tmp_path, box=False)
    assert_right(pieces, parts)
    assert sum(", part 1 " in name for name in parts) > 10


def test_only_the_pentacubes_that_would_hang_are_split(tmp_path):
    def would_hang(shape):
        return all(
            any(z and (x, y, z - 1) not in each for x, y, z in each)
            for each in shape.orientations()
        )

    hanging = {
        each.name for each in ps.Puzzle("pentacubes", "1x1").pieces if would_hang(each.shape)
    }
    parts = made("pentacubes", tmp_path)
    assert {name.split(",")[0] for name in parts if "," in name} == hanging
    assert len(parts) == 29 + len(hanging) == 31
    whole = made("pentacubes", tmp_path, joints=False)
    assert {name for name, mesh in whole.items() if len(overhanging(mesh))} == hanging


@pytest.mark.parametrize("sizes", [{"clearance": 0}, {"bevel": 0}, {"clearance": 0, "bevel": 0}])
def test_pieces_that_touch_themselves_and_their_tray_are_whole_at_any_size(sizes, tmp_path):
    puzzle = ps.Puzzle([*PINCHED, HANGING], "###/#.#/##.", name="pinched")
    for ending in ".3mf", ".stl":
        [path] = ps.make(puzzle, tmp_path / f"pinched{ending}", **sizes)
        assert trimesh.load(path, force="mesh").is_volume
    for mesh in parts_in([tmp_path / "pinched.3mf"]).values():
        assert_one_body(mesh)


def test_a_bevel_cuts_each_outer_edge_and_normals_are_of_unit_length(tmp_path):
    cube = ps.Puzzle({"o": "#"}, "1x1")
    [path] = ps.make(cube, tmp_path / "cube.stl", cube_size=12, clearance=2, bevel=1, box=False)
    mesh = trimesh.load(path)
    assert mesh.volume == pytest.approx(8**3 + 6 * 8**2 + 12 * 8 / 2 + 8 / 6)
    record = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    stored = np.frombuffer(path.read_bytes(), record, offset=84)["normal"]
    assert stored == pytest.approx(trimesh.load(path, process=False).face_normals, abs=1e-5)
    assert len(np.unique(stored.round(3) + 0, axis=0)) == 26


@pytest.mark.parametrize("seed", range(40))
def test_joints_mate_and_snap(seed):
    shape = random_piece(seed)
    parts = split(shape.cells)
    whole = frozenset().union(*parts.ways_up)
    assert ps.Polycube(whole).canonical() == shape.canonical()
    solids = jointed(parts, joint_letters(), USUAL)
    for (low, lower), (high, upper) in combinations(solids.items(), 2):
        assert (lower ^ upper).volume() < 1e-6
        if any((x, y, z + 1) in high for x, y, z in low):
            # It cannot go deeper, shift, or come out without squeezing past its ridge.
            for nudge in (0, 0, -0.02), (0.1, 0, 0), (0, -0.1, 0), (0, 0, 0.6):
                assert (lower ^ upper.translate(nudge)).volume() > 1e-3
        for height in 1, 2, 5, 10, 25:  # and on its way down, it meets nothing else
            assert (lower ^ upper.translate((0, 0, height))).volume() < 1.5
    outside = sum(solids.values(), Manifold()) - bevelled(whole, USUAL)
    assert outside.volume() < 1e-6


BOXES = [
    WINDOW,
    ps.open_puzzle("calendar", at="Feb,29"),
    ps.open_puzzle("frame"),
    ps.Puzzle("soma", "3x3x3", openings={"left": "all"}),
    ps.Puzzle("soma", "3x3x3", openings={"front": "...//##.//##.", "top": "##./##."}),
    ps.Puzzle({"D": {"shape": "##", "count": 3}}, "3x1x2"),
]


@pytest.mark.parametrize("puzzle", BOXES)
@pytest.mark.parametrize("clearance", [0.2, 0.6])
def test_a_solution_fits_its_box_and_itself_with_the_clearance(puzzle, clearance):
    measures, tray = Measures(10, clearance, 0.5), tray_of(puzzle)
    solution = ps.solve(puzzle, buildable=False)
    turn = next(t for t in ROTATIONS if {t(c) for c in puzzle.target.cells} == tray.cells)
    pieces = [bevelled(frozenset(turn(c) for c in each.cells), measures) for each in solution]
    bodies = box_solids(tray, "Title", Font(), measures)
    [box], lids = bodies["box"], bodies["lid"]
    gaps = [one.min_gap(other, 2) for one, other in combinations(pieces, 2)]
    assert min(gaps) == pytest.approx(clearance, abs=1e-6)
    for wall in box, *lids:
        assert min(wall.min_gap(each, 2) for each in pieces) == pytest.approx(clearance, abs=1e-6)
    for lid in lids:
        assert (box ^ lid).volume() < 1e-6
        for nudge in (0.1, 0, 0), (0, 0.1, 0), (0, 0, -0.01):
            assert (box ^ lid.translate(nudge)).volume() > 1e-3
    shut = sum(lids, box)
    for cell, way in tray.walls | tray.doors:
        leaving = bevelled(frozenset([cell]), measures).translate(np.multiply(way, 3))
        assert ((shut ^ leaving).volume() > 1) == ((cell, way) in tray.walls)


@pytest.mark.parametrize(("puzzle", "has_lid"), [*zip(BOXES, [1, 0, 0, 0, 1, 0], strict=True)])
def test_a_box_has_thin_walls_and_no_ceiling(puzzle, has_lid, tmp_path):
    parts = made(ps.solve(puzzle, buildable=False), tmp_path)
    assert ("lid" in parts) == has_lid
    for mesh in (parts[name] for name in ("box", "lid") if name in parts):
        assert_one_body(mesh)
        assert not len(overhanging(mesh))
    *_, width, depth = sorted(puzzle.target.shape.size)
    assert sorted(parts["box"].extents[:2]) == pytest.approx([10 * width + 4.2, 10 * depth + 4.2])


def test_a_solid_shape_gets_a_box_only_if_asked(tmp_path):
    assert "box" not in made("stairs", tmp_path)
    assert made("stairs", tmp_path, box=True, wall=1)["box"].extents[2] == pytest.approx(51.2)


def test_the_floor_has_the_labels_or_else_the_title(tmp_path):
    def engraved_cells(puzzle, **options):
        box = made(puzzle, tmp_path, **options)["box"]
        sunk = box.vertices[np.isclose(box.vertices[:, 2], 1.6)] - box.bounds[0] - 2.1
        return {(x, y, 0) for x, y, _ in (sunk // 10).astype(int).tolist()}

    assert engraved_cells("calendar") == ps.open_puzzle("calendar").target.cells
    assert {y for _, y, _ in engraved_cells("12x5", title="Twelve by five")} == {2}
    assert not engraved_cells("12x5", title="")


def test_parts_keep_apart_on_as_many_plates_as_it_takes(cli, tmp_path):
    run = cli(
        "make", "hexominoes", "-o", tmp_path / "h.3mf", "--plate", "120x90", "--no-box", "--json"
    )
    files = run.json["files"]
    assert files == [
        str(tmp_path / "h.3mf"),
        *(str(tmp_path / f"h-{n}.3mf") for n in range(2, len(files) + 1)),
    ]
    assert len(parts_in(files)) == 35
    assert 3 < len(files) < 9
    for path in files:
        bounds = [mesh.bounds[:, :2] for mesh in parts_in([path]).values()]
        assert all((low >= 0).all() and (high <= (120, 90)).all() for low, high in bounds)
        assert all(max(*(a[0] - b[1]), *(b[0] - a[1])) > 4.99 for a, b in combinations(bounds, 2))


def test_the_reference_reader_finds_a_name_and_a_colour_for_each_part(tmp_path):
    lib3mf = pytest.importorskip("lib3mf")
    puzzle = ps.Puzzle({'<a> & "é"\x07': HANGING, "B": {"shape": "##", "count": 2}}, "1x1")
    [path] = ps.make(puzzle, tmp_path / "named.3mf", box=False)
    model = lib3mf.get_wrapper().CreateModel()
    reader = model.QueryReader("3mf")
    reader.SetStrictModeActive(True)
    reader.ReadFromFile(str(path))
    colours, objects = {}, model.GetMeshObjects()
    while objects.MoveNext():
        mesh = objects.GetCurrentMeshObject()
        assert mesh.IsManifoldAndOriented()
        group, number, _ = mesh.GetObjectLevelProperty()
        colour = model.GetColorGroupByID(group).GetColor(number)
        colours[mesh.GetName()] = colour.Red, colour.Green, colour.Blue
    first, second = (f'<a> & "é"\\x07, part {number} of 2' for number in (1, 2))
    assert sorted(colours) == [first, second, "B1", "B2"]
    assert colours[first] == colours[second] != colours["B1"] == colours["B2"]


@pytest.mark.skipif(not which("prusa-slicer"), reason="PrusaSlicer is not installed")
def test_a_slicer_takes_a_plate_with_no_repair(tmp_path):
    [path] = ps.make(None, tmp_path / "fit.3mf", test_fit=True)
    told = subprocess.check_output(["prusa-slicer", "--info", path], text=True)
    assert told.count("manifold = yes") == 5
    assert not any(word in told for word in ("fixed", "removed", "added", "reversed"))


def test_the_test_of_fit_has_a_notch_a_cube_a_joint_and_a_tray(cli, tmp_path):
    assert cli("make", "--test-fit", "-o", path := tmp_path / "fit.3mf").status == 0
    names = ["U", "box", "cube", "joint, part 1 of 2", "joint, part 2 of 2"]
    assert sorted(parts_in([path])) == names


@pytest.mark.parametrize(("target", "pieces"), [("2x2x2", "soma"), ("2x30", "pentominoes")])
def test_a_puzzle_with_no_solution_is_made_with_a_note(tmp_path, caplog, target, pieces):
    assert made(target, tmp_path, pieces=pieces, box=False)
    assert "this puzzle has no solution" in caplog.text


def test_a_file_of_pieces_is_made_as_it_is_and_has_no_box(tmp_path, caplog):
    path = tmp_path / "set.toml"
    path.write_text('[pieces]\nL = "##/#."\nI = {shape = "###", count = 2}\n')
    assert sorted(made(path, tmp_path)) == ["I1", "I2", "L"]
    assert not caplog.text
    with pytest.raises(ps.InputError, match="a set of pieces has no box"):
        made(path, tmp_path, box=True)


def test_a_plate_that_an_earlier_run_left_is_kept_and_named(tmp_path, caplog):
    first, second, *_ = ps.make("soma", tmp_path / "x.stl", plate=45)
    assert not caplog.text
    assert ps.make("soma", first) == [first]
    assert f"{second} was there before" in caplog.text
    assert second.exists()


def test_too_little_play_and_a_wall_in_the_way_are_told(tmp_path, caplog):
    made(TWIST, tmp_path, bevel=1)
    assert not caplog.text
    made(TWIST, tmp_path)
    assert "its turns need a play of 0.094, and these sizes give about 0.07" in caplog.text
    hook = ps.Puzzle({"J": "##//#.//##"}, "##//#?//##", openings={"top": "all"})
    up = ps.Slide((0,), ("J",), (0, 0, 1), None)
    over = [(0, 0, 1), 2], [(1, 0, 0), 1]
    moves = ps.Disassembly((*(ps.Slide((0,), ("J",), *each) for each in over), up))
    made(ps.Solution(hook, ps.solve(hook).placements, moves), tmp_path)
    assert "a real one may block it" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            "soma --bevel 5",
            "a bevel of 5 mm leaves no face of a cube of 9.8 mm; it must be under half that, 4.9",
        ),
        ("soma --plate 25", "'L' is 29.8 by 19.8 mm, and the plate is 25 by 25 mm; give a larger"),
        ("2x30", "'box' is 24.2 by 304.2 mm, and the plate is 180 by 180 mm"),
        (
            "pentacubes --cube-size 4",
            "a joint needs cubes of 4.9 mm with this bevel, and these have 4 mm",
        ),
        ("soma --plate big", "the plate is a width and a depth such as 250x210"),
        ("soma --wall 0.1", "the wall must be from 0.8 to 1000 mm, not 0.1"),
        ("soma --joint-gap nan", "the joint gap must be from 0 to 0.3 mm, not nan"),
        ("6x10 --title 暦", "the font has no '暦' for '暦'; give a --font"),
        (f"6x10 --font {__file__}", "this is no TrueType or OpenType font"),
        ("somaa", "did you mean 'soma'?"),
        ("", "name a puzzle to make, or pass --test-fit"),
    ],
)
def test_what_cannot_work_is_refused_and_nothing_is_written(cli, tmp_path, arguments, message):
    run = cli("make", *arguments.split(), "-o", tmp_path / "no.3mf")
    assert (run.status, len(run.err.splitlines())) == (2, 1)
    assert message in run.err
    assert not list(tmp_path.iterdir())


def test_walls_that_nothing_would_hold_are_refused(tmp_path):
    cubes = {"o": {"shape": "#", "count": 18}}
    with pytest.raises(ps.InputError, match="leave the walls of the box in 2 parts"):
        made(ps.Puzzle(cubes, "3x3x2", openings={"top": "###/#.#/###"}), tmp_path)


WITHOUT_THE_EXTRA = """
import sys
sys.modules.update(dict.fromkeys(["manifold3d", "matplotlib", "ezdxf"]))
from polysolve.cli import main
main(sys.argv[1:])
"""


def test_without_the_extra_one_message_says_what_to_install_and_saving_still_works(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-c", WITHOUT_THE_EXTRA, *arguments]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)

    refused = run("make", "soma", "-o", "soma.3mf")
    assert (refused.returncode, len(refused.stderr.splitlines())) == (2, 1)
    assert 'pip install ".[make]"' in refused.stderr
    assert run("show", "soma", "-o", "soma.stl").returncode == 0
    assert run("make", "soma", "-o", "soma.scad").returncode == 0


def test_the_command_ends_in_silence(tmp_path):
    command = [sys.executable, "-m", "polysolve", "make", "--test-fit", "-o", "fit.stl"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (run.stdout, run.stderr) == ("wrote fit.stl\n", "")
