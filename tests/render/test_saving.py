import pytest

import polysolve as ps
from tests.render.examples import SCREW, mixed_report

REPORT = mixed_report()
SOLUTION, PUZZLE = REPORT.positions[0].solution, REPORT.puzzle


@pytest.mark.parametrize(
    ("ending", "start", "things"),
    [
        (".svg", b"<svg", [SCREW, PUZZLE, SOLUTION, REPORT, [REPORT, REPORT]]),
        (".HTML", b"<!doctype html>", [SOLUTION, REPORT, (REPORT, REPORT)]),
        (".stl", b"polysolve pieces, version 1", [SCREW, PUZZLE, SOLUTION]),
        (".toml", b"version = 2", [PUZZLE, SOLUTION]),
        (".xmpuzzle", b"\x1f\x8b", [PUZZLE, SOLUTION]),
        (".dlx", b"|", [PUZZLE, PUZZLE.exact_cover()]),
    ],
)
def test_the_ending_chooses_the_format(tmp_path, ending, start, things):
    for number, thing in enumerate(things):
        ps.save(thing, path := tmp_path / f"{number}{ending}")
        assert path.read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("thing", "name", "message"),
    [
        (PUZZLE, "x.html", ".html cannot hold a puzzle; use .svg, .stl, "),
        ([REPORT], "x.stl", ".stl cannot hold a report; use .svg, .html"),
        (PUZZLE.exact_cover(), "x.svg", ".svg cannot hold an exact cover; use "),
        (SOLUTION, "x.sgv", "unknown file ending '.sgv'; did you mean '.svg'?"),
        (None, "x.svg", "cannot save None; give a polycube, "),
        (ps.Polycube("#.#"), "x.stl", "the shape cannot be printed as one body"),
    ],
)
def test_a_refusal_names_the_file_and_leaves_it_as_it_was(tmp_path, thing, name, message):
    (path := tmp_path / name).write_text("earlier")
    with pytest.raises(ps.InputError) as refusal:
        ps.save(thing, path)
    assert str(refusal.value).startswith(f"{path}: {message}")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_only_a_burrtools_file_takes_further_solutions(tmp_path):
    ps.save(PUZZLE, tmp_path / "x.xmpuzzle", [SOLUTION])
    assert ps.stored_solutions(tmp_path / "x.xmpuzzle") == [SOLUTION]
    with pytest.raises(ps.InputError, match="only a BurrTools file stores solutions"):
        ps.save(PUZZLE, tmp_path / "x.svg", [SOLUTION])


def test_a_destination_is_checked_before_the_search(cli, tmp_path):
    run = cli("verify", "6x10", "-o", tmp_path / "missing" / "report.html")
    assert run.out == "" and "cannot be written: there is no folder " in run.err
    (tmp_path / "folder.svg").mkdir()
    run = cli("solve", "soma", "-o", tmp_path / "folder.svg")
    assert run.out == "" and "cannot be written: it is a folder" in run.err
