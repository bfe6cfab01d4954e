"""puzzlecad's models: written, and read with their joints mated."""

import random

import pytest

import polysolve as ps
from polysolve.geometry.cells import neighbours, regions
from polysolve.geometry.transforms import ROTATIONS
from tests.making.parts import random_piece
from tests.render.examples import SCREW

NAMES = {
    (1, 0, 0): "x+",
    (-1, 0, 0): "x-",
    (0, 1, 0): "y+",
    (0, -1, 0): "y-",
    (0, 0, 1): "z+",
    (0, 0, -1): "z-",
}


@pytest.fixture
def read(write):
    def shapes_in(text, **options):
        pieces = ps.open_puzzle("1x1", pieces=write("model.scad", text), **options).pieces
        return [piece.shape for piece in pieces for _ in range(piece.least)]

    return shapes_in


def test_the_first_row_is_at_the_front_and_the_first_layer_at_the_bottom(read):
    [shape] = read('burr_piece(["xx|x.", ".x"]);')
    assert shape.cells == {(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 0, 1)}


def test_a_number_is_a_burr_stick(read):
    solid, notched, longer = read("burr_plate([1, 1024, burr_stick(2, 8)]);")
    assert solid == ps.Polycube("6x2x2")
    assert notched == ps.Polycube("######/##..##//#....#/#....#")
    assert ps.Polycube("8x2x2").cells - longer.cells == {(2, 0, 1)}


def drawn(cells, notes, turn):
    """Draw a part as it lies after some rotation, with its joints."""
    marks = {turn(cell): "x" for cell in cells}
    for cell, joints in notes.items():
        if cell in cells:
            kinds = ",".join(
                kind + NAMES[turn(face)] + NAMES[turn(tip)] for kind, face, tip, _ in joints
            )
            marks[turn(cell)] += (
                f"{{connect={{{kinds}}},clabel={{{','.join(j[3] for j in joints)}}}}}"
            )
    xs, ys, zs = (range(min(axis), max(axis) + 1) for axis in zip(*marks, strict=True))
    layers = ("|".join("".join(marks.get((x, y, z), ".") for x in xs) for y in ys) for z in zs)
    return "[" + ", ".join(f'"{layer}"' for layer in layers) + "]"


@pytest.mark.parametrize("seed", range(60))
def test_parts_that_lie_anyhow_are_mated_into_their_piece(read, seed):
    chance, shape = random.Random(seed), random_piece(seed)
    some = {cell for cell in sorted(shape.cells) if chance.random() < 0.5}
    parts = sorted(map(sorted, regions(some) + regions(shape.cells - some)))
    pairs = {
        (parts.index(a), parts.index(b)): (c, n)
        for a in parts
        for b in parts
        if a < b
        for c in a
        for n in neighbours(c)
        if n in b
    }
    notes = {}
    for number, (cell, other) in enumerate(pairs.values()):
        face = tuple(b - a for a, b in zip(cell, other, strict=True))
        tip = chance.choice([way for way in NAMES if not any(map(int.__mul__, way, face))])
        notes.setdefault(cell, []).append(("m", face, tip, chr(ord("A") + number)))
        back = tuple(-each for each in face)
        notes.setdefault(other, []).append(("f", back, tip, chr(ord("A") + number)))
    chance.shuffle(parts)
    plate = ", ".join(drawn(part, notes, chance.choice(ROTATIONS)) for part in parts)
    [piece] = read(f"burr_plate([{plate}]);")
    assert piece.canonical() == shape.canonical()


@pytest.mark.parametrize(
    ("parts", "shapes"),
    [
        ('"xx{connect=mz+,clabel=Ay-}", "x{connect=fz+,clabel=Ay-}|x"', ["../##//.#/.#"]),
        ('"x{connect=mz+}x", "x{connect=fz-}"', ["##//#."]),
        (
            '"x{connect=mz+y+,clabel=A}xx{connect=mz+y+,clabel=A}", '
            '"x{connect=fz-y+,clabel=A}.x{connect=fz-y+,clabel=A}|xxx"',
            [".../###//###/#.#"],
        ),
        (
            '"x{connect=mz+y+,clabel=X}", "x{connect=mz+y+,clabel=X}", '
            '"xx{connect=fz+y+,clabel=X}", "xx{connect=fz+y+,clabel=X}x"',
            ["##//.#", "###//.#."],
        ),
    ],
    ids=["square", "unlettered", "two of one letter", "alike cubes"],
)
def test_every_kind_of_joint_is_mated(read, parts, shapes):
    found = [each.canonical() for each in read(f"burr_plate([{parts}]);")]
    assert found == [ps.Polycube(each).canonical() for each in shapes]


def test_copies_of_a_jointed_piece_are_copies(write):
    text = (
        'burr_plate(["xx{connect=mz+y+,clabel=A}", "x{connect=fz-y+,clabel=A}|x"], num_copies = 2);'
    )
    puzzle = ps.load(write("two.scad", text))
    assert [(len(piece.shape), piece.least) for piece in puzzle.pieces] == [(4, 2)]
    assert puzzle.target == ps.Target("2x2x2")


def test_disabled_calls_are_read_together_and_each_is_a_problem(read, samples, caplog):
    text = (samples / "jointed.scad").read_text()
    assert sorted(map(len, read(text))) == [3, 5, 7]
    assert "all are read together; enable the calls that you want" in caplog.text
    with pytest.raises(ps.InputError, match="line 16: the male joint 'T' has no other half"):
        read(text.replace("*large", "large"))
    choice = '*burr_piece("x"); *burr_piece("xx"); %burr_piece("xxx");'
    assert list(map(len, read(choice, problem=2))) == [2]
    assert list(map(len, read(choice.replace('*burr_piece("x")', 'burr_piece("x")')))) == [1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            '\nfor (i = [1:3]) burr_piece("x");',
            "line 2: a piece within 'for' cannot be read without running OpenSCAD",
        ),
        ('mirror([1, 0, 0]) burr_piece("x");', "line 1: a piece within 'mirror' cannot be read"),
        ("burr_plate([for (n = [1:3]) n]);", "line 1: 'for (' cannot be read without running"),
        ('burr_piece(str("x", "x"));', "line 1: 'str (' cannot be read without running OpenSCAD"),
        ("module m() m(); m();", "so deep or long a chain of definitions cannot be read"),
        ("a = concat(a, a); burr_plate(a);", "so deep or long a chain of definitions"),
        ("burr_plate(copies(1000000000, 1));", "a plate has 0 to 4,096 parts"),
        ('burr_piece("x{components={z+,z-}}");', "the note 'components' makes only part of a cube"),
        ('burr_piece("x", $burr_scale = [1, 2, 3]);', "so its cells are no cubes"),
        ('burr_piece("xX");', "line 1: 'X' in 'xX' is neither a cube nor a dot"),
        ('burr_piece("x{connect=mz+z-}");', "has no joint such as connect=mz+y+,clabel=A"),
        ("burr_piece(5000);", "a burr stick's number is 1 to 4096"),
        ('burr_plate(["x{connect=mz+}x", "x{connect=fz-}x"]);', "can be closed in several ways"),
        (
            'burr_plate([["x{connect=mz+y+}", "x"], "x{connect=fz-y+}"]);',
            "the two parts would overlap",
        ),
        (
            'burr_plate(["x{connect=mz+y+}x", "x{connect=mz+y+}xx", '
            '"x{connect=fz-y+}", "xx{connect=fz-y+}"]);',
            "fits 2 different parts",
        ),
        ("cube(3);", "it draws no piece; expected a call of burr_plate or burr_piece"),
        ('burr_piece("x";', "line 1: this '(' is never closed"),
        ("}", "line 1: this '}' closes nothing"),
        ('\n\nburr_piece("x);', "line 3: this string never ends"),
        ("[" * 200, "nested past the limit"),
        ('burr_piece("xxxx");', "it has pieces of 4 cubes and no target; name one"),
    ],
)
def test_what_cannot_be_read_gets_one_clear_message(cli, write, text, message):
    run = cli("solve", write("bad.scad", text))
    assert (run.status, len(run.err.splitlines())) == (2, 1)
    assert message in run.err


@pytest.mark.parametrize("name", ["soma", "calendar"])
def test_a_puzzle_that_we_wrote_comes_back_whole(tmp_path, name):
    [made] = ps.make(name, tmp_path / "made.scad", cube_size=16, clearance=0.14, bevel=1)
    ps.convert(name, converted := tmp_path / "converted.scad")
    assert ps.load(made) == ps.load(converted) == ps.open_puzzle(name)
    assert "$burr_scale = 16;\n$burr_inset = 0.07;\n$burr_bevel = 1.414;" in made.read_text()


def test_the_drawings_alone_have_the_pieces_and_their_hands(tmp_path, read):
    name = 'a "\n*/ ]); cube(9); //'
    ps.save(
        ps.Puzzle({name: SCREW, "twin": SCREW.mirrored()}, "2x2x2"), path := tmp_path / "s.scad"
    )
    without_our_line = path.read_text().rpartition("// for polysolve")[0]
    found = [each.canonical() for each in read(without_our_line)]
    assert found == [SCREW.canonical(), SCREW.mirrored().canonical()]


def test_an_edited_drawing_outranks_the_stored_puzzle(samples, write):
    text = (samples / "version-1.scad").read_text()
    assert ps.load(samples / "version-1.scad") == ps.open_puzzle("soma")
    edited = ps.load(write("edited.scad", text.replace('"x.|xx"', '"xxx"')))
    assert (edited.target, edited.pieces[0].shape) == (ps.Target("3x3x3"), ps.Polycube("###"))


def test_a_folder_does_not_stand_for_models(write, tmp_path):
    write("other.scad", "cube(3);")
    write("shape.txt", "6x10")
    assert [each.status for each in ps.verify_many([tmp_path])] == ["solvable"]
