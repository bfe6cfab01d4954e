import gzip
from xml.etree import ElementTree

import pytest

import polysolve as ps
from polysolve import InputError, Piece, Polycube, Puzzle, Target

SCREW = Polycube([(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)])
DOMINOES = {"D": {"shape": "##", "count": "any"}}


def turned(turn, x, y, z):
    """BurrTools' 24 turns, built from quarter turns rather than from the reader's table."""
    about_y, about_z = [(0, 0), (1, 0), (2, 0), (3, 0), (0, 1), (0, 3)][turn // 4]
    for _ in range(turn % 4):
        y, z = -z, y
    for _ in range(about_y):
        x, z = -z, x
    for _ in range(about_z):
        x, y = -y, x
    return x, y, z


def xml(piece, result, entry='count="1"', problem="", colours=0, bitmap="", assembly=None):
    """Return a file with one piece and a result, each given as (x, y, z, text)."""
    voxels = [
        f'<voxel x="{x}" y="{y}" z="{z}" type="0">{t}</voxel>' for x, y, z, t in (piece, result)
    ]
    shades = '<color red="1" green="2" blue="3"/>' * colours
    stored = f"<solution><assembly>{assembly}</assembly></solution>" if assembly else ""
    return (
        f'<puzzle version="2"><colors>{shades}</colors><shapes>{"".join(voxels)}</shapes>'
        f'<problems><problem {problem}><shapes><shape id="0" {entry}/></shapes><result id="1"/>'
        f"<bitmap>{bitmap}</bitmap><solutions>{stored}</solutions></problem></problems></puzzle>"
    )


def written(path):
    return ElementTree.fromstring(gzip.decompress(path.read_bytes()))


def test_a_file_gives_its_shapes_ranges_colours_and_variable_cells(samples):
    assert ps.load(samples / "typed.xml", 1) == Puzzle(
        [Piece("screw", SCREW, colours={(0, 0, 0): 1}, group=1), Piece("S3", "#", (0, 3))],
        Target("##/##//?#/??", colours={(0, 0, 0): 1, (0, 0, 1): 2}),
        name="Screw and cubes",
        colour_pairs=[(1, 1)],
        max_empty=2,
    )


def test_two_entries_of_one_shape_are_different_pieces(samples):
    pieces = ps.load(samples / "typed.xml", 2).pieces
    assert [(piece.name, piece.least, piece.most) for piece in pieces] == [
        ("bar", 2, 2),
        ("bar~2", 1, 1),
    ]


def test_without_a_number_the_first_problem_is_read_and_the_others_are_named(samples, caplog):
    assert ps.load(samples / "typed.xml").name == "Screw and cubes"
    assert (
        "took the first problem; `problem=` picks one of 1 'Screw and cubes', 2 'Bars'"
        in caplog.text
    )


@pytest.mark.parametrize("problem", [0, 3, -1])
def test_a_problem_that_is_not_there_lists_those_that_are(samples, problem):
    with pytest.raises(InputError, match="choose from 1 'Screw and cubes', 2 'Bars'"):
        ps.load(samples / "typed.xml", problem)


def test_a_stored_solution_is_placed_by_the_hotspot_of_its_untrimmed_box(samples):
    [solution] = ps.stored_solutions(samples / "typed.xml", 1)
    assert solution.placements == (
        ("screw", tuple(SCREW), (1, 0, 0, 0)),
        ("S3", ((0, 1, 0),), ()),
        ("S3", ((0, 0, 1),), ()),
    )


@pytest.mark.parametrize("turn", range(24))
def test_each_turn_is_read_and_written_as_burrtools_means_it(turn, write, tmp_path):
    hook = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0), (2, 1, 1)]
    text = xml((3, 2, 2, "###__#_____#"), (5, 5, 5, "+" * 125), assembly=f"2 2 2 {turn}")
    [solution] = ps.stored_solutions(write("in.xmpuzzle", text))
    assert set(solution.placements[0].cells) == {
        tuple(2 + along for along in turned(turn, *cell)) for cell in hook
    }
    ps.save(solution, tmp_path / "out.xmpuzzle")
    assert written(tmp_path / "out.xmpuzzle").findtext(".//assembly") == f"2 2 2 {turn}"


@pytest.mark.parametrize(
    ("assembly", "words"),
    [
        ("1 0 0 0", "piece 'S1' leaves the target at [2, 0, 0]"),
        ("x", "piece 'S1' is used 0 times, not 1"),
        ("0 0 0 0 x", "it accounts for 2 pieces, but the problem has 1"),
        ("1 0 0 24", "piece 'S1' has turn 24; the rotations are 0 to 23"),
        ("0 0 0", "a piece is placed by four numbers or left out by x, not '0'"),
    ],
)
def test_a_wrong_stored_solution_is_refused_but_its_puzzle_still_opens(assembly, words, write):
    path = write("in.xmpuzzle", xml((2, 1, 1, "##"), (2, 1, 1, "##"), assembly=assembly))
    assert len(ps.load(path).target) == 2
    with pytest.raises(InputError) as refusal:
        ps.stored_solutions(path)
    assert str(refusal.value).endswith(f"problem 1: stored solution 1: {words}")


@pytest.mark.parametrize(
    ("cell", "colours", "bitmap", "fits"),
    [
        ("#1", 2, "", False),
        ("#1", 2, '<pair piece="0" result="0"/>', True),
        ("#2", 2, '<pair piece="0" result="1"/>', True),
        ("#2", 2, '<pair piece="1" result="0"/>', False),
        ("#", 2, "", True),
        ("#2", 0, "", True),
    ],
)
def test_colours_match_only_as_the_bitmap_says(cell, colours, bitmap, fits, write, reloaded):
    text = xml((1, 1, 1, "#1"), (1, 1, 1, cell), colours=colours, bitmap=bitmap)
    puzzle = ps.load(write("in.xmpuzzle", text))
    for each in (puzzle, reloaded(puzzle, ".toml"), reloaded(puzzle, ".xmpuzzle")):
        assert bool(ps.solve(each)) == fits


def test_our_equal_colours_are_spelt_out_for_burrtools(tmp_path):
    puzzle = Puzzle([Piece("A", "#", colours={(0, 0, 0): 2})], Target("#", colours={(0, 0, 0): 2}))
    ps.save(puzzle, tmp_path / "out.xmpuzzle")
    root = written(tmp_path / "out.xmpuzzle")
    assert len(root.findall("colors/color")) == 2
    assert [(p.get("piece"), p.get("result")) for p in root.iter("pair")] == [
        ("0", "0"),
        ("1", "1"),
    ]


@pytest.mark.parametrize(("entry", "count"), [('count="1"', 3), ('min="1" max="2"', 1)])
def test_max_holes_counts_only_where_the_volume_can_vary(entry, count, write):
    text = xml((2, 1, 1, "##"), (4, 1, 1, "++++"), entry, problem='maxHoles="1"')
    assert ps.count(ps.load(write("in.xmpuzzle", text)), raw=True) == count


@pytest.mark.parametrize(
    ("puzzle", "words"),
    [
        (Puzzle(["##"], "????", max_empty=1), "cannot hold max_empty = 1"),
        (Puzzle([SCREW], "2x2x2", moves="mirror"), "cannot hold moves = 'mirror'"),
        (Puzzle(["###/#.."], "4x4", moves="one-sided"), "cannot hold moves = 'one-sided'"),
        (Puzzle(DOMINOES, "4x4", moves="fixed"), "cannot hold moves = 'fixed'"),
        (Puzzle(["#"], "#", placed=[{"piece": "1", "cells": [(0, 0)]}]), "placed in advance"),
        (Puzzle({"a\x1b": "#"}, "#"), r"XML cannot hold the character '\x1b'"),
        (Puzzle([Piece("A", "#", 70_000)], "#"), "65,535 copies at most"),
        (Puzzle(["#"], [(0, 0, 0), (999, 999, 999)]), "1000x1000x1000, is past the limit"),
    ],
)
def test_what_burrtools_cannot_hold_is_refused(puzzle, words, tmp_path):
    with pytest.raises(InputError) as refusal:
        ps.save(puzzle, tmp_path / "out.xmpuzzle")
    assert words in str(refusal.value)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("moves", ["mirror", "one-sided"])
def test_moves_that_change_nothing_and_any_count_are_written(moves, reloaded):
    again = reloaded(Puzzle(DOMINOES, "4x4", moves=moves), ".xmpuzzle")
    assert (again.pieces[0].least, again.pieces[0].most) == (0, 8)
    assert ps.count(again, raw=True) == 36


def test_solutions_are_written_in_the_order_and_form_that_burrtools_reads(tmp_path):
    puzzle = Puzzle({"D": {"shape": "##", "count": [0, 3]}}, [(-1, 5, 0), (0, 5, 0)])
    ps.save(ps.solve(puzzle), tmp_path / "out.xmpuzzle")
    root = written(tmp_path / "out.xmpuzzle")
    assert [each.tag for each in root] == ["gridType", "colors", "shapes", "problems", "comment"]
    assert [each.tag for each in root.find("problems/problem")] == [
        "shapes",
        "result",
        "bitmap",
        "solutions",
    ]
    assert root.find("problems/problem").get("state") == "3"
    assert root.findtext(".//assembly") == "0 0 0 0 x x"


def test_a_solution_of_another_puzzle_is_not_stored(tmp_path):
    with pytest.raises(InputError, match="solution 1 does not solve this puzzle"):
        ps.save(Puzzle(DOMINOES, "2x3"), tmp_path / "a.xml", [ps.solve(Puzzle(DOMINOES, "2x2"))])


def test_a_name_in_latin_1_is_read(write):
    text = xml((1, 1, 1, "#"), (1, 1, 1, "#"), problem='name="Würfel"')
    assert ps.load(write("in.xmpuzzle", gzip.compress(text.encode("latin-1")))).name == "Würfel"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('gridType type="0"', 'gridType type="1"', "its grid is of triangular prisms"),
        ('gridType type="0"', 'gridType type="2"', "its grid is of spheres"),
        ('gridType type="0"', 'gridType type="3"', "its grid is of rhombic tetrahedra"),
        ('gridType type="0"', 'gridType type="4"', "its grid is of tetrahedra and octahedra"),
        ('gridType type="0"', 'gridType type="9"', "unknown grid type 9"),
        ('puzzle version="2"', 'puzzle version="4"', "the versions 1 to 3, not 4"),
        ("#1###+2++#", "#1###+2++", "shape S1: its text has 7 cells, but its box 2x2x2 has 8"),
        ("#1###+2++#", "#1### +2++#", "shape S1: unknown character ' ' at place 6"),
        ("#1###+2++#", "#64###++++", "shape S1: its colour 64 is past the last, 63"),
        ('result id="0"', 'result id="4294967295"', "problem 1: no result shape is chosen"),
        ('shape id="1"', 'shape id="7"', "it uses shape id 7, but the file has 5 shapes"),
        ('shape id="1"', 'shape id="3"', "piece 'S4': the shape is empty"),
        ('count="1"', 'count="one"', "needs a whole number from 0 for 'count', not 'one'"),
        ('min="0"', 'min="4"', "count [4, 3] runs backwards"),
        ("problems>", "ideas>", "the file has shapes but no problem"),
        ("</colors>", "</colours>", "not valid XML: mismatched tag: line 7"),
        ("<puzzle ", '<!DOCTYPE puzzle [<!ENTITY a "b">]><puzzle ', "declares entities"),
        pytest.param("<comment>", "<a>" * 2000, "limit of 500 levels", id="deep"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(old, new, words, samples, refusal):
    text = (samples / "typed.xml").read_text().replace(old, new)
    assert words in refusal("in.xmpuzzle", text, problem=1)


@pytest.mark.parametrize("unused", [ps.Piece("B", "#", 0), ps.Piece("B", "###", "any")])
def test_a_piece_that_cannot_be_used_is_left_out(tmp_path, unused):
    puzzle, path = ps.Puzzle([unused, ps.Piece("A", "##")], "2x1"), tmp_path / "one.xml"
    ps.save(ps.solve(puzzle), path)
    assert [piece.name for piece in ps.load(path).pieces] == ["A"]
    assert len(ps.stored_solutions(path)) == 1


def test_turn_255_leaves_a_piece_out(tmp_path):
    ps.save(ps.solve("2x1", pieces=[ps.Piece("A", "##", (1, 2))]), path := tmp_path / "one.xml")
    text = path.read_text()
    assert " x</assembly>" in text
    path.write_text(text.replace(" x</assembly>", " 0 0 0 255</assembly>"))
    assert [len(solution) for solution in ps.stored_solutions(path)] == [1]


@pytest.mark.parametrize("control", ["\x0b", "\x1a", "&#27;", "&#x0C;"])
def test_a_control_character_in_the_comment_is_passed_over(tmp_path, control):
    ps.save(puzzle := ps.Puzzle("soma", "3x3x3"), path := tmp_path / "soma.xml")
    text = path.read_text()
    assert "<comment />" in text
    path.write_text(text.replace("<comment />", f"<comment>page{control}break</comment>"))
    assert ps.load(path) == puzzle
