"""What holds for every format: encodings, limits, safe writing, and no change of meaning."""

import codecs
import gzip
import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polysolve as ps
from polysolve import InputError, Piece, Polycube, Puzzle, Target
from polysolve.base.disk import read_text
from polysolve.base.parsing import parse_json

SCREW = Polycube([(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)])
TYPED = ["typed.toml", "version-1.json", "target.txt", "letters.txt", "typed.dlx", "typed.xml"]
SAVED_AS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big end first": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16, unmarked": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "empty lines round it": lambda text: f"\n\n{text}\n \n",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "indented": lambda text: text.replace("\n", "\n\t").join(["\t", ""]),
    "code fence": lambda text: f"```text\n{text}```\n",
    "gzip": lambda text: gzip.compress(text.encode()),
}


def meaning(thing):
    return thing if isinstance(thing, Puzzle) else (thing.items, thing.bounds, thing.options)


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("name", TYPED)
def test_a_file_reads_alike_however_it_was_saved(name, way, samples, write):
    path = write(name, SAVED_AS[way]((samples / name).read_text()))
    assert meaning(ps.load(path)) == meaning(ps.load(samples / name))


@pytest.mark.parametrize("name", ["A.TOML", "a.toml.txt"])
def test_an_ending_is_found_in_capitals_and_before_notepads(name, samples, write):
    path = write(name, (samples / "typed.toml").read_text())
    assert ps.load(path) == ps.load(samples / "typed.toml")


def test_files_of_version_1_still_read(samples):
    typed = ps.load(samples / "typed.toml")
    assert ps.load(samples / "version-1.toml") == ps.load(samples / "version-1.json") == typed
    for name in ("version-1.dlx", "version-1.xmpuzzle"):
        assert ps.count(ps.load(samples / name), raw=True) == ps.count(typed, raw=True) > 0


def test_a_text_file_is_a_target_or_a_grid_of_letters(samples, write):
    assert ps.load(write("a.txt", "3 x 4 x 5\n")) == Puzzle("60-cube", "3x4x5", name="a")
    assert ps.load(write("a.txt", "[[0, 0, 0], [1, 0, 0]]")).target == Target("##")
    assert ps.load(write("a.txt", '["xx|.x", "..|.x"]')).target.shape == SCREW
    puzzle = ps.load(samples / "letters.txt")
    assert [piece.name for piece in puzzle.pieces] == ["L", "S", "T", "V"]
    assert puzzle.target == Target("####/####/####//..../..../#..#")
    assert ps.solve(puzzle)


def test_toml_as_people_type_it(write):
    text = (
        'target\xa0= "2x2"\n[[pieces]]\nname = "cafe\u0301"\nshape = ["##"]\ncount = [2.0, "2"]\n'
    )
    assert ps.load(write("a.toml", text)).pieces == (Piece("café", "##", 2),)
    assert ps.load(write("a.toml", 'name = "€"\ntarget = "#"'.encode("cp1252"))).name == "€"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.toml", 'traget = "2x2"', "unknown key 'traget'; did you mean 'target'?"),
        ("a.toml", '[pieces]\nA = "#"\ntarget = "#"', "'target' is among the pieces; move it"),
        ("a.toml", 'target = "#"\n[pieces]\nmoves = "fixed"', "'moves' is among the pieces"),
        ("a.toml", "\ntarget = ###", "line 2, column 10): 'target = ###'; put a name, a box or"),
        ("a.toml", "target = 3x4", "put a name, a box or a drawing in quotes"),
        ("a.toml", "target = “3x4”", "use straight quotes"),
        ("a.toml", 'version = 3\nnovelty = 1\ntarget = "#"', "version 3 needs a newer polysolve"),
        ("a.toml", "a = " + "[" * 200 + "]" * 200, "nested past the limit of 100 levels"),
        ("a.toml", "a = " + "[" * 9000, "nested past the limit of 100 levels"),
        ("a.toml", "version = " + "9" * 9000, "a number has too many digits"),
        ("a.toml", "version = 0x" + "f" * 9000, "a number has too many digits"),
        ("a.json", '{"a": ' * 70_000, "nested past the limit of 100 levels"),
        ("a.json", '{"version": ' + "9" * 9000 + "}", "a number has too many digits"),
        ("a.json", '{"target": "#", "target": "##"}', "the key 'target' appears twice"),
        ("a.json", '{"target": "#",\n}', "a comma follows the last item (at line "),
        ("a.json", '{"target": ', "the text ends too early"),
        ("a.json", '{"target": [[NaN, 0, 0]]}', "NaN is not a number"),
        ("a.json", r'{"name": "\ud800", "target": "#"}', "name must be some text"),
        ("a.txt", "My shape\n###\n", "line 1: unknown character 'M'"),
        ("a.txt", "121\n232\n", "digits may be heights of stacks, names of pieces"),
        ("a.txt", " \n", "the file is empty"),
        ("a.txt", b"###\n##\0\0", "line 2 holds a NUL byte"),
        ("a.txt", "###".encode("utf-16")[:-1], "line 1 holds a NUL byte"),
        (
            "a.xmpuzzle",
            gzip.compress(b"<puzzle/>", mtime=0)[:-6],
            "the gzip data is damaged or cut short",
        ),
        ("a.tmol", "", "unknown file ending '.tmol'; did you mean '.toml'?"),
    ],
    ids=lambda value: ascii(value)[:24] if isinstance(value, str) else "bytes",
)
def test_a_broken_file_is_refused_with_its_cause(name, content, words, refusal):
    assert words in refusal(name, content)


def test_a_missing_file_suggests_its_neighbour(write):
    with pytest.raises(InputError, match=r"no such file; did you mean 'tower\.toml'"):
        ps.load(write("tower.toml", "").with_name("towr.toml"))


def test_brackets_in_json_strings_are_not_nesting():
    assert parse_json('["\\\\", "\\"' + "[" * 500 + '"]') == ["\\", '"' + "[" * 500]


def test_size_is_limited_before_and_after_unpacking(write):
    with write("huge.toml", "").open("wb") as file:
        file.truncate(32 * 2**20 + 1)
    with pytest.raises(InputError, match="the file is past the limit of 32 MiB"):
        ps.load(file.name)
    packed = write("a.xmpuzzle", gzip.compress(b"#" * 2**21))
    with pytest.raises(InputError, match="the unpacked file is past the limit of 1 MiB"):
        read_text(packed, limit=2**20)
    assert len(read_text(packed, limit=None)) == 2**21


def test_a_failed_write_leaves_the_old_file_and_no_other(write, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = write("mine.toml", "precious")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="cannot be written: No space left on device"):
        ps.save(Puzzle("soma", "3x3x3"), path)
    assert path.read_text() == "precious"
    assert list(path.parent.iterdir()) == [path]


def test_writing_again_keeps_a_files_permissions_and_links(write):
    path = write("mine.toml", "")
    path.chmod(0o600)
    link = path.with_name("link.toml")
    link.symlink_to(path)
    ps.save(Puzzle("soma", "3x3x3"), link)
    assert link.is_symlink()
    assert path.stat().st_mode & 0o777 == 0o600
    assert ps.load(path) == Puzzle("soma", "3x3x3")


@pytest.mark.parametrize("ending", [".toml", ".json", ".xmpuzzle"])
def test_names_stay_text(ending, reloaded):
    names = ['<b a="1">&amp;', "]]>", "two\nlines\t'\\", "=1+1", "拼图🧩", "target", "a.b"]
    puzzle = Puzzle(dict.fromkeys(names, "#"), "7x1", name="</problem>\r\n")
    assert reloaded(puzzle, ending) == puzzle


@pytest.mark.parametrize("ending", [".toml", ".json", ".xmpuzzle", ".xml", ".dlx"])
def test_a_chiral_piece_fits_itself_and_not_its_twin_in_every_format(ending, reloaded):
    assert ps.solve(reloaded(Puzzle([SCREW], SCREW), ending))
    assert ps.solve(reloaded(Puzzle([SCREW], SCREW.mirrored()), ending)) is None


@pytest.mark.parametrize("ending", [".toml", ".json", ".xmpuzzle", ".txt"])
def test_a_chiral_target_and_a_solution_keep_their_cells(ending, reloaded):
    assert reloaded(Puzzle("60-cube", SCREW), ending).target.shape == SCREW
    solution = ps.solve(Puzzle({"S": SCREW, "V": "##/#.", "A": "#"}, "2x2x2"))
    pieces = {piece.name: piece.shape for piece in reloaded(solution, ending).pieces}
    assert pieces["S"].canonical() == SCREW.canonical()


def test_a_solution_in_toml_is_its_puzzle_with_every_piece_placed(reloaded):
    solution = ps.solve("soma")
    assert reloaded(solution, ".toml").placed == solution.placements


@st.composite
def puzzles(draw):
    def cells(most):
        box = st.tuples(st.integers(0, 2), st.integers(0, 1), st.integers(0, 1))
        return sorted(draw(st.sets(box, min_size=1, max_size=most)))

    def colours(cells):
        return draw(st.dictionaries(st.sampled_from(cells), st.integers(1, 2), max_size=2))

    counts = st.sampled_from([0, 1, 2, (0, 1), (1, 3), "any", (1, "any")])
    shapes = [list(Polycube(cells(size)).at_origin()) for size in (1, 2, 3)]
    room = cells(7)
    return Puzzle(
        [Piece(f"P{n}", s, draw(counts), colours=colours(s)) for n, s in enumerate(shapes)],
        Target(room, optional=draw(st.sets(st.sampled_from(room))), colours=colours(room)),
        name="random",
        moves=draw(st.sampled_from(["rotate", "rotate", "mirror", "one-sided", "fixed"])),
        colour_pairs=draw(st.none() | st.sets(st.tuples(st.integers(1, 2), st.integers(1, 2)))),
        max_empty=draw(st.none() | st.integers(0, 2)),
    )


@settings(max_examples=150)
@given(puzzles())
def test_a_written_puzzle_has_the_same_solutions_or_is_refused(tmp_path_factory, puzzle):
    path = tmp_path_factory.getbasetemp() / "random"
    found = list(ps.solutions(puzzle, raw=True, threads=1))
    for ending in (".toml", ".json"):
        ps.save(puzzle, path.with_suffix(ending))
        assert ps.load(path.with_suffix(ending)) == puzzle
    ps.save(puzzle, path.with_suffix(".dlx"))
    assert ps.count(ps.load(path.with_suffix(".dlx")), threads=1) == len(found)
    try:
        ps.save(puzzle, path.with_suffix(".xml"), found[:5])
    except InputError as refusal:
        assert re.search("cannot hold (moves|max_empty|a puzzle in which no piece)", str(refusal))
        return
    assert ps.count(ps.load(path.with_suffix(".xml")), raw=True, threads=1) == len(found)
    assert list(map(set, ps.stored_solutions(path.with_suffix(".xml")))) == list(
        map(set, found[:5])
    )
