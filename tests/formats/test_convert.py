from xml.etree.ElementTree import canonicalize

import pytest

import polysolve as ps
from polysolve.cli.inputs import open_problem, open_puzzle


def test_a_puzzle_keeps_its_count_along_a_chain_of_formats(cli, tmp_path):
    source = "slothouber-graatsma"
    for name in ("a.toml", "b.xmpuzzle", "c.json", "d.xml", "e.dlx", "f.dlx"):
        assert cli("convert", source, tmp_path / name).out == f"wrote {tmp_path / name}\n"
        source = tmp_path / name
    assert ps.count(ps.load(source)) == ps.count("slothouber-graatsma", raw=True) == 8


def test_a_shape_becomes_a_drawing(cli, tmp_path):
    run = cli("convert", "3 x 2", tmp_path / "box.txt", "--json")
    assert run.json == {"version": 1, "output": str(tmp_path / "box.txt"), "format": "txt"}
    assert (tmp_path / "box.txt").read_text() == "###\n###\n"


def test_another_burrtools_file_takes_everything(cli, samples, tmp_path):
    packed, plain = tmp_path / "copy.xmpuzzle", tmp_path / "copy.xml"
    assert cli("convert", samples / "typed.xml", packed).err == ""
    assert packed.read_bytes().startswith(b"\x1f\x8b")
    cli("convert", packed, plain)
    assert canonicalize(from_file=plain) == canonicalize(from_file=samples / "typed.xml")
    cli("convert", packed, plain, "--problem", 2)
    assert ps.load(plain) == ps.load(packed, 2)


def test_one_problem_is_picked_and_what_stays_behind_is_named(cli, samples, tmp_path):
    run = cli("convert", samples / "typed.xml", tmp_path / "one.toml", "--problem", 1)
    assert run.status == 0
    assert "stored solutions, other shapes, the colours' shades, groups and weights, the" in run.err
    assert ps.load(tmp_path / "one.toml") == ps.load(samples / "typed.xml", 1)


@pytest.mark.parametrize(
    ("source", "output", "words"),
    [
        ("typed.xml", "a.toml", "pick it with --problem: 1 'Screw and cubes', 2 'Bars'"),
        ("typed.toml", "a.txt", "holds only a target, not pieces other than the 60-cube set"),
        ("typed.dlx", "a.xmpuzzle", "an exact cover has no shapes"),
        ("typed.toml", "a.doc", "unknown file ending '.doc'"),
        ("typed.toml", "nowhere/a.json", "cannot be written"),
        ("absent.toml", "a.json", "no such file"),
    ],
)
def test_a_refusal_writes_nothing(source, output, words, cli, samples, tmp_path):
    run = cli("convert", samples / source, tmp_path / output)
    assert (run.status, run.out) == (2, "")
    assert words in run.err
    assert not list(tmp_path.iterdir())


def test_the_input_is_never_overwritten(cli, write):
    path = write("mine.toml", '# my notes\ntarget = "#"')
    assert cli("convert", path, path).status == 2
    assert path.read_text().startswith("# my notes")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("set.toml", '[pieces]\nA = "##"\nB = "#"'),
        ("set.json", '{"target": "9x9", "pieces": {"A": "##", "B": "#"}}'),
        ("set.txt", "AA B\n"),
        (
            "set.xmpuzzle",
            '<puzzle version="1"><shapes><voxel x="2" y="1" z="1" name="A" type="0">##</voxel>'
            '<voxel x="1" y="1" z="1" name="B" type="0">#</voxel></shapes></puzzle>',
        ),
    ],
)
def test_pieces_come_from_any_file_with_or_without_a_target(name, content, write):
    puzzle = open_puzzle("3x1", str(write(name, content)))
    assert puzzle == ps.Puzzle({"A": "##", "B": "#"}, "3x1")


def test_pieces_bring_their_moves_unless_the_puzzle_has_its_own(write):
    pieces = str(write("set.toml", 'moves = "one-sided"\npieces = "pentominoes"'))
    assert open_puzzle("6x10", pieces).moves == "one-sided"
    own = str(write("mine.toml", 'moves = "fixed"\ntarget = "6x10"'))
    assert open_puzzle(own, pieces).moves == "fixed"


def test_the_problem_number_goes_to_the_burrtools_file(samples):
    assert open_puzzle("2x3", str(samples / "typed.xml"), 2).pieces[0].name == "bar"
    for argument in ("2x3", str(samples / "typed.toml")):
        with pytest.raises(ps.InputError, match="only BurrTools files have several"):
            open_puzzle(argument, None, 2)


def test_a_dlx_file_is_a_problem_but_not_a_puzzle(samples):
    assert isinstance(open_problem(str(samples / "typed.dlx")), ps.ExactCover)
    with pytest.raises(ps.InputError, match="which only solve and count take"):
        open_puzzle(str(samples / "typed.dlx"))


@pytest.mark.parametrize("argument", ["mine.toml", "mine.tml", "puzzles/mine"])
def test_a_missing_file_is_not_taken_for_a_name_or_a_drawing(argument):
    for arguments in ([argument], ["3x3", argument]):
        with pytest.raises(ps.InputError, match="no such file"):
            open_puzzle(*arguments)


def test_a_drawing_or_a_built_in_name_is_not_taken_for_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "soma").mkdir()
    assert open_puzzle("soma").name == "soma"
    assert len(open_puzzle("xxxx/x.xx").target) == 7
    assert len(open_puzzle("#" * 5000).target) == 5000
