from pathlib import Path
from xml.etree.ElementTree import canonicalize

import pytest

import polysolve as ps


@pytest.fixture
def shown(cli):
    """Return the puzzle that the command line makes of some arguments, as its table."""
    return lambda *arguments: cli("show", *arguments, "--json").json


def test_a_puzzle_keeps_its_count_along_a_chain_of_formats(cli, tmp_path):
    source = "slothouber-graatsma"
    for name in ("a.toml", "b.xmpuzzle", "c.json", "d.xml", "e.dlx", "f.dlx"):
        assert cli("convert", source, tmp_path / name).out == f"wrote {tmp_path / name}\n"
        source = tmp_path / name
    assert ps.count(ps.load(source)) == ps.count("slothouber-graatsma", raw=True) == 8


def test_a_shape_becomes_a_drawing(cli, tmp_path):
    run = cli("convert", "3 x 2", tmp_path / "box.txt", "--json")
    assert run.json == {"version": 2, "output": str(tmp_path / "box.txt"), "format": "txt"}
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
    assert "stored solutions, other shapes, the colours' shades, the comment" in run.err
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
def test_pieces_come_from_any_file_with_or_without_a_target(name, content, write, shown):
    assert shown("3x1", "--pieces", write(name, content))["pieces"] == {"A": "##", "B": "#"}


def test_pieces_bring_their_moves_unless_the_puzzle_has_its_own(write, shown):
    pieces = write("set.toml", 'moves = "one-sided"\npieces = "pentominoes"')
    assert shown("6x10", "--pieces", pieces)["moves"] == "one-sided"
    own = write("mine.toml", 'moves = "fixed"\ntarget = "6x10"')
    assert shown(own, "--pieces", pieces)["moves"] == "fixed"


def test_the_problem_number_goes_to_the_file_that_has_several(cli, samples, shown):
    for target in ("2x3", samples / "target.txt"):
        assert "bar" in shown(target, "--pieces", samples / "typed.xml", "--problem", 2)["pieces"]
    for argument in ("2x3", samples / "typed.toml"):
        assert "there is no problem 2" in cli("show", argument, "--problem", 2).err


def test_a_dlx_file_can_be_counted_but_is_no_puzzle(cli, samples):
    assert cli("count", samples / "typed.dlx").status == 0
    assert "which only solve and count take" in cli("show", samples / "typed.dlx").err


def test_python_takes_files_as_the_command_line_does(write):
    target, pieces = write("row.txt", "###"), write("set.txt", "AA B")
    for as_given in (str, Path):
        assert ps.count(as_given(target), pieces=as_given(pieces), raw=True) == 2
        assert next(ps.verify_many(as_given(target), pieces=as_given(pieces))).name == "row"


@pytest.mark.parametrize("argument", ["mine.toml", "mine.tml", "puzzles/mine"])
def test_a_missing_file_is_not_taken_for_a_name_or_a_drawing(cli, argument):
    for arguments in ([argument], ["3x3", "--pieces", argument]):
        assert "no such file" in cli("show", *arguments).err
    with pytest.raises(ps.InputError, match="no such file"):
        ps.solve(argument)


def test_a_drawing_or_a_built_in_name_is_not_taken_for_a_file(tmp_path, monkeypatch, shown):
    monkeypatch.chdir(tmp_path)
    for name in ("soma", "##"):
        (tmp_path / name).write_text("my notes")
    assert shown("soma")["name"] == "soma"
    assert shown("##")["target"] == "2x1x1"
    assert shown("xxxx/x.xx")["target"] == "####/#.##"
    assert shown("#" * 5000)["target"] == "5000x1x1"
