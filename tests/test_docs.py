"""Claims of the manual that its doctests do not reach."""

import dataclasses
import inspect
import re
from importlib.metadata import metadata
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

import polysolve as ps
import polysolve.games
from polysolve.options import OPTIONS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def text_of(page):
    return " ".join((ROOT / page).read_text(encoding="utf-8").split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_can_be_pasted_into_zsh(page):
    """It would pass a comment on as arguments, and refuse an unquoted [extra] as a bad glob."""
    for block in re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        assert not re.search(r"[#\[]", re.sub(r"""'[^']*'|"[^"]*\"""", "", block))


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text(encoding="utf-8")):
        file, _, anchor = link.partition("#")
        linked = page.parent / file if file else page
        assert linked.exists(), link
        assert not anchor or anchor in anchors_of(linked), link


@pytest.mark.parametrize("kind", [ps.Puzzle, ps.Target, ps.Solution])
def test_the_tables_of_attributes_are_complete(kind):
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    [table] = re.findall(rf"(?s)\| in a `{kind.__name__}` \|.*?\n(.*?)\n\n", page)
    first_column = " ".join(row.split("|")[1] for row in table.splitlines())
    names = {*dir(kind), *(field.name for field in dataclasses.fields(kind))}
    public = {name for name in names if not name.startswith("_")}
    assert set(re.findall(r"`(\w+)", first_column)) == public


def test_the_table_of_keywords_has_every_option_and_only_functions_that_take_it():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    [table] = re.findall(r"(?s)\| keyword \|.*?-\|\n(.*?)\n\n", page)
    listed = []
    for row in table.splitlines():
        _, keywords, _, functions, *_ = (re.findall(r"`(\w+)`", cell) for cell in row.split("|"))
        listed += keywords
        for name in functions:
            assert set(keywords) <= set(inspect.signature(getattr(ps, name)).parameters), name
    assert sorted(listed) == sorted(OPTIONS)


@pytest.mark.parametrize("package", [ps, polysolve.games], ids=lambda package: package.__name__)
def test_no_name_is_public_without_being_in_the_manual(package):
    manual = " ".join(text_of(page) for page in PAGES if page.name != "CHANGELOG.md")
    code = " ".join(re.findall(r"```.*?```|`.*?`", manual))
    assert set(package.__all__) - set(re.findall(r"\w+", code)) == set()


@pytest.mark.parametrize(
    ("command", "argument"), [("solve", "PUZZLE"), ("count", "PUZZLE"), ("check", "REPORT")]
)
def test_a_missing_argument_is_named(cli, command, argument):
    run = cli(command)
    assert run.status == 2
    assert re.search(f"Missing argument .*{argument}", run.err)
    assert "Traceback" not in run.err


# docs/formats.md says where other programs count differently. These tests hold our side of that.


def test_a_variable_cell_in_a_burrtools_piece_is_no_cube(tmp_path):
    voxel = '<voxel x="3" y="1" z="1" type="0">{}</voxel>'
    (tmp_path / "bar.xml").write_text(
        f'<puzzle version="2"><shapes>{voxel.format("##+")}{voxel.format("###")}</shapes>'
        '<problems><problem><shapes><shape id="0" count="1"/></shapes><result id="1"/>'
        "</problem></problems></puzzle>"
    )
    assert ps.load(tmp_path / "bar.xml").pieces[0].shape == ps.Polycube("##")


def test_mirror_twins_change_places_only_if_their_copies_match():
    left = ps.Polycube("#./##//#./..")
    right = left.mirrored()
    matched = ps.Puzzle([ps.Piece("L", left, 2), ps.Piece("R", right, 2)], "2x2x4")
    split = matched.replace(pieces=[matched.pieces[0], ps.Piece("R", right), ps.Piece("S", right)])
    assert ps.count(matched) < ps.count(matched, rotations_only=True)
    assert ps.count(split) == ps.count(split, rotations_only=True)


def test_a_single_piece_is_buildable():
    assert ps.count("2x2x2", pieces={"block": "2x2x2"}, buildable=True) == 1


@pytest.mark.parametrize(("group", "buildable"), [(0, 0), (1, 1), ({1: 1}, 0)])
def test_a_locked_assembly_is_buildable_if_all_its_copies_are_of_one_group(group, buildable):
    link = ps.Piece("link", "###/#.#/###", 2, group=group)
    chain = "..../.###/....//###./####/###.//..../.###/...."
    assert ps.count(chain, pieces=[link]) == 1
    assert ps.count(chain, pieces=[link], buildable=True) == buildable


def test_separate_parts_of_a_target_are_turned_only_together():
    """yass would turn each square on its own, and so find one solution."""
    assert ps.count("##.##/##.##", pieces={"D": {"shape": "##", "count": 4}}) == 3


@pytest.mark.parametrize(("count", "has_bounds"), [(1, False), ("any", False), (2, True)])
def test_dlx_text_has_the_bounds_that_peers_misread_only_for_copies(tmp_path, count, has_bounds):
    ps.save(ps.Puzzle([ps.Piece("D", "##", count)], "2x2"), tmp_path / "cover.dlx")
    assert bool(re.search(r"\d\|D", (tmp_path / "cover.dlx").read_text())) == has_bounds


def test_the_readme_names_the_pythons_that_the_package_admits():
    admitted = SpecifierSet(metadata("polysolve-cubes")["Requires-Python"])
    minors = [minor for minor in range(30) if f"3.{minor}" in admitted]
    assert f"Python 3.{minors[0]} to 3.{minors[-1]}" in text_of("README.md")
