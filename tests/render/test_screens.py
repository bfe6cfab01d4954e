"""Saved pages on small screens, and a calendar's dates, in real Chromium."""

import pytest

import polysolve as ps
from tests.browser import chromium, open_page  # noqa: F401
from tests.disassembly.plain import labyrinth

SCREENS = {"laptop": (1366, 650), "sideways": (844, 390), "upright": (390, 720)}
on_each_screen = pytest.mark.parametrize("screen", SCREENS)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    things = {"dates": ps.verify("calendar"), "box": ps.verify("3x4x5"), "burr": labyrinth(4)}
    for name, thing in things.items():
        ps.save(thing, folder / f"{name}.html")
    return lambda name: (folder / f"{name}.html").as_uri()


@pytest.fixture
def on_screen(open_page):  # noqa: F811
    def open_(address, screen="laptop"):
        width, height = SCREENS[screen]
        return open_page(address, viewport={"width": width, "height": height})

    return open_


def assert_in_sight(page, *selectors):
    for selector in selectors:
        box = page.locator(selector).bounding_box()
        assert box["y"] > -1 and box["y"] + box["height"] < page.viewport_size["height"] + 1, (
            selector
        )
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@on_each_screen
def test_the_3d_view_has_room(on_screen, saved, screen):
    for address in saved("burr"), saved("box") + "#1/1,1,1", saved("dates") + "#1/Feb+29":
        page = on_screen(address, screen)
        assert_in_sight(page, "#view", *["#next", "#instruction"] * (screen != "upright"))
        box = page.locator("#view").bounding_box()
        assert min(box["width"], box["height"]) > {"laptop": 330}.get(screen, 180)


@on_each_screen
def test_a_chosen_date_is_in_sight_with_its_labels_whole(on_screen, saved, screen):
    page = on_screen(saved("dates"), screen)
    for label in "May", "30":
        page.click(f".map [title='{label}']")
    assert_in_sight(page, "#diagram", "#view", "#subject")
    clipped = "(nodes) => nodes.filter((node) => node.scrollWidth > node.clientWidth).length"
    assert page.eval_on_selector_all("#diagram, .layer > *", clipped) == 0


def test_the_way_to_a_date_may_lead_through_one_that_is_none(on_screen, saved):
    page = on_screen(saved("dates") + "#1/Jan+31")
    page.click(".map [title=Feb]")
    assert "“Feb 31” is no position" in page.get_by_role("status").inner_text()
    page.click(".map [title='29']")
    assert page.inner_text("#subject") == "calendar, position Feb 29: solvable"


def test_a_strange_word_is_named(on_screen, saved):
    page = on_screen(saved("dates"))
    page.get_by_label("Position", exact=True).fill("29 February")
    page.keyboard.press("Enter")
    told = page.get_by_role("status").inner_text()
    assert told == "No cell is called “February”; did you mean “Feb”?"


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("#1/Feb+30", "“Feb 30” is no position"),
        ("#1/Fob+3%", "No cell is called “Fob”"),
        ("#2/Feb+3", "There is no shape 2"),
        ("#today", "It ends in “#today”"),
    ],
)
def test_a_link_to_nothing_says_so_and_shows_no_other_position(on_screen, saved, ending, words):
    page = on_screen(saved("dates") + ending)
    assert words in page.inner_text("#notice") and page.is_hidden("#stage")
    page.goto(saved("dates") + "#1/3+feb")
    page.get_by_text("position Feb 3: solvable").wait_for()
    assert page.inner_text("#notice") == ""
