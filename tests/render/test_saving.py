import pytest

import polysolve as ps
from polysolve.formats.files import stored_solutions
from polysolve.saving import check_destination, save
from tests.render.examples import SCREW, mixed_report

REPORT = mixed_report()
SOLUTION, PUZZLE = REPORT.positions[0].solution, REPORT.puzzle


@pytest.mark.parametrize(
    ("ending", "start", "things"),
    [
        (".svg", b"<svg", [SCREW, PUZZLE, SOLUTION, REPORT, [REPORT, REPORT], []]),
        (".HTML", b"<!doctype html>", [SOLUTION, REPORT, (REPORT, REPORT), []]),
        (".stl", b"polysolve pieces, version 1", [SCREW, PUZZLE, SOLUTION]),
        (".toml", b"version = 1", [PUZZLE, SOLUTION]),
        (".xmpuzzle", b"\x1f\x8b", [PUZZLE, SOLUTION]),
        (".dlx", b"|", [PUZZLE, PUZZLE.exact_cover()]),
    ],
)
def test_the_ending_chooses_the_format(tmp_path, ending, start, things):
    for number, thing in enumerate(things):
        save(thing, path := tmp_path / f"{number}{ending}")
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
        save(thing, path)
    assert str(refusal.value).startswith(f"{path}: {message}")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_only_a_burrtools_file_takes_further_solutions(tmp_path):
    save(PUZZLE, tmp_path / "x.xmpuzzle", [SOLUTION])
    assert stored_solutions(tmp_path / "x.xmpuzzle") == [SOLUTION]
    with pytest.raises(ps.InputError, match="only a BurrTools file stores solutions"):
        save(PUZZLE, tmp_path / "x.svg", [SOLUTION])


def test_a_destination_is_checked_without_writing(tmp_path):
    check_destination(ps.Report, tmp_path / "report.html")
    assert not list(tmp_path.iterdir())
    with pytest.raises(ps.InputError, match="cannot be written: there is no folder "):
        check_destination(ps.Report, tmp_path / "missing" / "report.html")
    (tmp_path / "folder.svg").mkdir()
    with pytest.raises(ps.InputError, match="cannot be written: it is a folder"):
        check_destination(ps.Solution, tmp_path / "folder.svg")
