"""Booklets, printed reports, links and notebooks' frames, in real Chromium."""

import re

import pytest

import polysolve as ps
from tests.browser import chromium, open_page  # noqa: F401
from tests.render.examples import HOSTILE_NAMES
from tests.render.test_pages import in_view, view  # noqa: F401

ROW = ps.Puzzle({"A": "#", "B": "##", "C": "###"}, "1x6", name="row")


def tiles(scope):
    return "".join(scope.locator(".diagram .layer > div").all_text_contents())


def test_a_booklet_shows_only_the_pieces_to_place_and_ends_with_the_answers(view):  # noqa: F811
    made = ps.challenges("pentominoes", 7)
    page = view(made)
    for card, challenge in zip(page.locator("#challenges article").all(), made, strict=True):
        words = card.locator("text").all_text_contents()
        assert words[words.index("Place:") + 1 :] == [piece.name for piece in challenge.to_place]
        assert set(words[: words.index("Place:")]) == {p.piece for p in challenge.puzzle.placed}
        assert challenge.grade in card.locator("h3").inner_text()
    assert [card.locator("text").count() for card in page.locator("#answers article").all()] == [
        12
    ] * 7
    assert 3 <= len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) <= 5


def test_names_stay_text_in_a_booklet(open_page, tmp_path):  # noqa: F811
    name = HOSTILE_NAMES[0] + HOSTILE_NAMES[1]
    made = ps.challenges(ROW.replace(pieces={name: "#", "B": "##", "C": "###"}), 1)
    ps.save(made, path := tmp_path / "book.html", title=name)
    page = open_page(path.as_uri())
    assert page.inner_text("h1") == name
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [
        None,
        0,
        0,
    ]


def test_a_printed_report_has_every_solution(view):  # noqa: F811
    page = view(report := ps.verify(ROW))
    page.pdf()
    assert not page.locator(".printed").is_visible()
    page.emulate_media(media="print")
    for entry, position in zip(page.locator(".printed > div").all(), report.positions, strict=True):
        drawn = "".join(str(position.solution or "").split()[::-1])
        assert (
            entry.is_visible() and tiles(entry) == drawn and position.status in entry.inner_text()
        )


def test_the_chosen_position_has_a_diagram_and_a_link(view, open_page):  # noqa: F811
    page = view([ps.verify(ROW), report := ps.verify("calendar")])
    page.locator(".map button").nth(3).click()
    assert tiles(page.locator("#stage")) == "CCCABB" and page.url.endswith("#1/0,3,0")
    page.get_by_label("Position", exact=True).fill("Feb 29")
    page.keyboard.press("Enter")
    linked = open_page(page.locator("#link").evaluate("link => link.href"))
    assert linked.inner_text("#subject") == "calendar, position Feb 29: solvable"
    assert tiles(linked.locator("#stage")).count("H") == len(report["Feb,29"].solution["H"].cells)


def test_a_long_map_lies_along_the_page_and_its_keys_follow(view):  # noqa: F811
    page = view(ps.verify("2x30"))
    box = page.locator(".map .layer").first.bounding_box()
    assert box["width"] > 10 * box["height"]
    page.locator(".map button").first.click()
    for key in ("ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    assert "position [1, 1, 0]" in page.inner_text("#subject")


def test_a_notebooks_frame_shows_the_solid(open_page):  # noqa: F811
    page = open_page()
    page.set_content(ps.solve("2x1x2", pieces={"A": "##", "B": "##"})._repr_html_())
    page.frames[1].wait_for_selector("#pieces button")
    assert any(in_view(page.frames[1], 2))


SMALLEST_POINTS = """(texts) => Math.min(...texts.map((text) =>
  0.75 * text.getScreenCTM().a * text.getAttribute("font-size")))"""


@pytest.mark.parametrize(
    ("puzzle", "look"),
    [("3x4x5", "both"), ("soma", "solid"), ("calendar", "both"), ("3x20", "layers")],
)
def test_a_booklet_prints_large_and_hides_no_piece(open_page, tmp_path, puzzle, look):  # noqa: F811
    made = ps.challenges(puzzle, 2)
    ps.save(made, path := tmp_path / "book.html", view=look)
    page = open_page(path.as_uri(), viewport={"width": 688, "height": 1017})  # A4, less its margins
    page.emulate_media(media="print")
    assert page.eval_on_selector_all("text", SMALLEST_POINTS) > 9.5
    assert "z =" not in page.inner_text("body")
    for card, challenge in zip(page.locator("#challenges article").all(), made, strict=True):
        words = card.locator("text").all_text_contents()
        assert {each.piece for each in challenge.puzzle.placed} <= set(words)


def test_on_a_sheet_the_layers_of_a_piece_share_a_frame(open_page, tmp_path):  # noqa: F811
    ps.save(ps.open_puzzle("soma"), path := tmp_path / "sheet.svg", view="layers")
    frames = open_page(path.as_uri()).locator("g:has(> rect)").all()
    assert [each.locator("text").all_text_contents() for each in frames] == [
        ["bottom", "top", name] for name in "ABP"
    ]


def test_a_reports_proof_shows_the_pieces_that_it_speaks_of(view):  # noqa: F811
    page = view(ps.verify("8x8", pieces={"A": "#", "I": {"shape": "###", "count": 21}}))
    assert page.locator("#proof .exhibit figcaption").all_inner_texts() == ["I × 21"]
