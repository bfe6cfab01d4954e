"""What a Python programmer expects without reading the manual."""

import pydoc
import re
from pathlib import Path

import pytest

import polysolve as ps


def test_a_solution_is_indexed_by_its_labels():
    solution = ps.solve("5x1", pieces={"V": "#", "B": {"shape": "##", "count": 2}}, at="2,0")
    assert solution["V"] == ps.Placement("V", ((2, 0, 0),)) == solution[0]
    assert solution["B2"].piece == "B" and "B" in solution and "C" not in solution
    with pytest.raises(KeyError, match="did you mean 'B"):
        solution["B"]


def test_solutions_are_equal_in_any_order():
    solution, other = ps.solutions("soma", limit=2)
    backwards = ps.Solution(solution.puzzle, solution.placements[::-1])
    assert backwards == solution != other and len({solution, backwards, other}) == 2
    assert (backwards.to_array() == solution.to_array()).all()


def test_a_report_is_indexed_by_cells_or_labels():
    flat, dates = ps.verify("2x30"), ps.verify("calendar")
    assert flat[1, 2] == flat[1, 2, 0] == flat["1,2"] and flat[1, 2].status == "unsolvable"
    assert dates["Feb,29"] == dates[29, "feb"] and dates["Feb,29"].labels == ("Feb", "29")
    assert (len(dates), "Feb,29" in dates, "Feb,30" in dates, "Feb" in dates) == (
        366,
        True,
        False,
        False,
    )
    with pytest.raises(KeyError, match="not in the target"):
        flat[5, 5]


def test_shapes_have_names_that_reports_take_over():
    assert ps.Puzzle("60-cube", ps.Target("Heart")) == ps.Puzzle("60-cube", "heart")
    shapes = list(ps.random_shapes(60, 2, seed=4))
    assert [each.name for each in ps.verify_many(shapes)] == ["random-4-1", "random-4-2"]
    assert shapes[0] == ps.Polycube(shapes[0].cells)
    assert [each.name for each in ps.polycubes(4)[2:4]] == ["size-4-3", "size-4-4"]
    with pytest.raises(ps.InputError, match="did you mean 'heart'"):
        ps.Target("haert")


@pytest.mark.parametrize("name", ps.__all__)
def test_help_shows_short_types_and_no_modules(name):
    text = pydoc.plain(pydoc.render_doc(getattr(ps, name)))
    signatures = "".join(re.findall(r"(?m)^[ |]*\w+\(.*\).*$", text))
    assert not re.search(r"(collections\.abc|polysolve\.\w+|numpy|typing)\.\w+[\[,)]", signatures)


def test_the_library_gives_no_advice_about_flags():
    package = Path(ps.__file__).parent
    for path in package.rglob("*.py"):
        if path.relative_to(package).parts[0] not in ("cli", "web"):
            code = re.sub(r'(?s)""".*?"""', "", path.read_text(encoding="utf-8"))
            assert not re.findall(r'".* --[a-z]+', code), path


def test_the_command_line_turns_keywords_into_flags(cli):
    with pytest.raises(ps.InputError, match="fix one position with `at=`"):
        ps.verify("20x20", pieces={"A": {"shape": "#", "count": "any"}}, open=9)
    assert "--problem picks one" in cli("show", Path(__file__).parent / "samples/typed.xml").err


def test_every_result_shows_in_a_notebook():
    solid, flat = ps.solve("soma"), ps.verify("2x30", at="0,1")
    packing, [challenge] = ps.pack("3x3x2", pieces="soma"), ps.challenges("soma", 1)
    pictured = [solid, flat, flat[0, 1], solid.puzzle, solid.puzzle.target, solid.puzzle.pieces[0]]
    pictured += [
        packing,
        challenge,
        ps.decide("14x15", pieces="hexominoes"),
        *ps.design_sets("2x3")[:1],
    ]
    assert all(each._repr_svg_().startswith("<svg") for each in pictured)
    for each in (solid, packing, ps.decide("soma"), ps.verify("3x4x5"), ps.Polycube("2x2x2")):
        assert "<iframe" in each._repr_html_()
    assert flat._repr_html_() is None and ps.decide("4x4", pieces="soma")._repr_svg_() is None
    assert ps.sample("soma", 20)._repr_html_().count("<svg") == 12
