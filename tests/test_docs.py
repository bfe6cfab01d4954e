"""Claims of the manual that its doctests do not reach."""

import re
import tomllib
from importlib.metadata import metadata
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def text_of(page):
    return " ".join((ROOT / page).read_text(encoding="utf-8").split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_can_be_pasted_into_zsh(page):
    """It would pass a comment on as arguments, and refuse an unquoted [extra] as a bad glob."""
    for block in re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        assert not re.search(r"[#\[]", re.sub(r"""'[^']*'|"[^"]*\"""", "", block))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / link).exists(), link


@pytest.mark.parametrize(
    "words", ["variable cell in a piece", "mirror twins", "xcover and miniexact"]
)
def test_the_manual_warns_where_other_programs_count_differently(words):
    assert words in text_of("docs/formats.md")


def test_the_lowest_typer_admitted_can_name_a_missing_argument():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    [lowest] = (each.removeprefix("typer>=") for each in project["dependencies"] if "typer" in each)
    assert tuple(map(int, lowest.split("."))) >= (0, 18)


@pytest.mark.parametrize(
    "words", ["a single piece", "all of one group", "ignores the number of copies", "one by one"]
)
def test_the_manual_says_where_other_programs_solve_differently(words):
    assert words in text_of("docs/formats.md")


def test_the_readme_names_the_pythons_that_the_package_admits():
    admitted = SpecifierSet(metadata("polysolve-cubes")["Requires-Python"])
    minors = [minor for minor in range(30) if f"3.{minor}" in admitted]
    assert f"Python 3.{minors[0]} to 3.{minors[-1]}" in text_of("README.md")
