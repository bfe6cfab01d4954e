"""The report, the solution page and their viewer, in real Chromium."""

from itertools import pairwise

import pytest

import polysolve as ps
from polysolve.render.assets import script
from polysolve.render.palette import PALETTE
from tests.browser import chromium, open_page  # noqa: F401
from tests.disassembly.plain import labyrinth
from tests.render.examples import HOSTILE_NAMES, lettered, mixed_report, packing, rings

# For each colour: how many pixels have it, and their mean x and y.
PATCHES = """async (colours) => {
  await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
  const canvas = document.querySelector("canvas");
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return colours.map((colour) => {
    const wanted = [1, 3, 5].map((i) => parseInt(colour.slice(i, i + 2), 16));
    let [area, x, y] = [0, 0, 0];
    for (let i = 0; 4 * i < data.length; i++) {
      if (data[4 * i + 3] < 255) continue;
      if (wanted.some((value, channel) => Math.abs(data[4 * i + channel] - value) > 2)) continue;
      [area, x, y] = [area + 1, x + (i % width), y + Math.floor(i / width)];
    }
    return { area, x: x / area, y: y / area };
  });
}"""


def tops(page, count):
    """Find the top faces of the first pieces, which are lit in their own colours."""
    return page.evaluate(PATCHES, PALETTE[:count])


def in_view(page, count):
    return [top["area"] > 50 for top in tops(page, count)]


@pytest.fixture
def view(open_page, tmp_path):  # noqa: F811
    def open_saved(thing, **options):
        ps.save(thing, path := tmp_path / "page.html")
        return open_page(path.as_uri(), offline=True, reduced_motion="reduce", **options)

    return open_saved


def test_a_click_on_the_map_shows_that_position(view):
    pieces = {"A": "#", "L": {"shape": "##/#.", "count": 1}}
    page = view([ps.verify(ps.Puzzle(pieces, "2x2")), ps.verify(ps.Puzzle(pieces, "2x1x2"))])
    assert page.locator(".map button").count() == 8
    seen = {}
    for cell in ("[0, 0, 0]", "[1, 0, 0]", "[0, 1, 0]"):
        button = page.get_by_role("button", name=f"{cell}: solvable").first
        button.click()
        assert page.inner_text("#subject") == f"2x2, position {cell}: solvable"
        seen[cell] = button.bounding_box(), tops(page, 1)[0]
    for origin, along_x, along_y in zip(*seen.values(), strict=True):  # on the map, then in 3D
        assert along_x["x"] > origin["x"] + 10
        assert along_y["y"] < origin["y"] - 10
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#subject") == "2x2, position [1, 1, 0]: solvable"


def test_a_position_without_a_solution_says_why(view):
    page = view(mixed_report())
    assert in_view(page, 2) == [True, True]
    page.click("button.unsolvable")
    assert page.inner_text("#grounds").startswith("the single cube walls off cell [0, 0, 0]")
    assert page.is_hidden("#view") and page.is_visible("#proof")
    assert page.is_hidden("#controls")
    page.click("button.unknown")
    assert page.inner_text("#subject") == "strip, position [2, 0, 0]: unknown"


def test_the_build_is_stepped_through(view):
    page = view(lettered("ABC"))
    page.click("#next")
    assert page.inner_text("#instruction") == "Step 1 of 3: start with A"
    assert in_view(page, 3) == [True, False, False]
    page.click("#next")
    assert page.inner_text("#instruction") == "Step 2 of 3: add B from above (moving -z)"
    assert in_view(page, 3) == [True, True, False]
    page.click("#back")
    assert in_view(page, 3) == [True, False, False]
    page.click("#play")
    page.get_by_text("Step 3 of 3").wait_for()
    assert in_view(page, 3) == [True, True, True]
    assert page.inner_text("#play") == "Play"


def test_exploding_uncovers_a_buried_piece(view):
    page = view(lettered("A//B"))
    assert in_view(page, 2) == [False, True]
    page.fill("#explode", "100")
    assert in_view(page, 2) == [True, True]


def test_many_moves_are_played_backwards_and_forwards(view):
    page = view(labyrinth(4))
    assert page.inner_text("#level") == "Level 8: it comes apart in 8 moves"
    assert in_view(page, 2) == [True, False]
    for look in ("solid", "see-through"):
        page.get_by_role("button", name=f"block: {look}").click()
    assert in_view(page, 2) == [False, True]
    places, told = [], []
    for _ in range(7):
        page.click("#back")
        places.append(tops(page, 2)[1])
        told.append(page.inner_text("#instruction"))
    assert told[:2] == [
        "Move 1 of 8: slide runner to the right (+x) by 2 cells",
        "Move 2 of 8: slide runner upward (+z) by 2 cells",
    ]
    ways = [(b["x"] - a["x"], b["y"] - a["y"]) for a, b in pairwise(places)]
    assert all(abs(x) < 1 and y < -10 for x, y in ways[::2])
    assert [x > 10 for x, _ in ways[1::2]] == [False, True, False]
    for place in places[-2::-1]:
        page.click("#next")
        assert tops(page, 2)[1] == place
    assert (
        page.inner_text("#instruction")
        == "Move 2 of 8, undone: slide runner downward (-z) by 2 cells"
    )
    page.fill("#step", "2")
    page.click("#unplay")
    assert page.inner_text("#instruction") == "Move 8 of 8: take out runner upward (+z)"
    assert in_view(page, 2) == [False, False]


def test_a_packing_with_no_build_order_says_so(view):
    page = view(packing(rings()))
    assert page.inner_text("#instruction").startswith("No build order was found")
    assert page.is_hidden("#stepper")
    assert in_view(page, 2) == [True, True]


def test_the_view_is_right_handed_however_it_is_turned(view):
    page = view(packing({"O": [(0, 0, 0)], "X": [(3, 0, 0)], "Y": [(0, 3, 0)], "Z": [(0, 0, 4)]}))
    box, places = page.locator("canvas").bounding_box(), set()
    for _ in range(4):
        origin, x, y, z = (complex(top["x"], -top["y"]) for top in tops(page, 4))
        assert ((y - origin) / (x - origin)).imag > 0  # from above, x turns anticlockwise to y
        assert z.imag > origin.imag
        places.add(x)
        page.mouse.move(box["x"] + 50, box["y"] + 50)
        page.mouse.down()
        page.mouse.move(box["x"] + 250, box["y"] + 50, steps=3)
        page.mouse.up()
    assert len(places) == 4


def test_names_stay_text_and_nothing_is_fetched(view):
    page = view([mixed_report(name, name) for name in HOSTILE_NAMES])
    for name, card in zip(HOSTILE_NAMES, page.locator("#shapes .card").all(), strict=True):
        card.locator("button.solvable").click()
        assert page.inner_text("#subject").startswith(name)
        assert page.locator("#steps button").all_text_contents() == ["A", name]
    name = HOSTILE_NAMES[0] + HOSTILE_NAMES[1]
    for each in (page, view(mixed_report(name, name).positions[0].solution)):
        requests = []
        each.on("request", lambda request, requests=requests: requests.append(request.url))
        each.reload()
        assert requests == [each.url.split("#")[0]]
        assert each.evaluate("[window.ran, document.images.length]") == [None, 0]
    assert each.inner_text("h1") == name


def test_on_a_phone_the_stage_follows_the_map(view):
    reports = [mixed_report(f"shape {number}") for number in range(25)]
    page = view(reports, viewport={"width": 360, "height": 700}, has_touch=True)
    page.locator("button.solvable").nth(20).tap()
    assert page.inner_text("#subject").startswith("shape 20")
    assert 0 < page.locator("canvas").bounding_box()["y"] < 500
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert in_view(page, 2) == [True, True]


@pytest.fixture
def board(open_page):  # noqa: F811
    """A bare viewer of a piece, a stone on it and a ghost cell, which notes taps and hovers."""
    page = open_page(has_touch=True, device_scale_factor=2)
    page.set_content('<body style="margin: 0"><canvas style="width: 400px; height: 300px">')
    page.add_script_tag(content=script("common/viewer.js"))
    page.evaluate("""() => {
      const note = (what) => (hit) => (window[what] = hit && [hit.kind, hit.cell, hit.face]);
      const canvas = document.querySelector("canvas");
      const options = { onTap: note("tapped"), onHover: note("over") };
      window.viewer = new common_viewer.Viewer(canvas, options);
      viewer.show({
        pieces: [{ cells: [[0, 0, 0], [1, 0, 0]], colour: "#f2a122" }],
        stones: [{ cell: [0, 0, 1] }],
        ghost: [[0, 0, 0], [1, 0, 0], [2, 0, 0]],
        previews: [{ cells: [[2, 0, 1]], colour: "#78c9ea" }],
      });
      viewer.draw();
    }""")
    return page


def test_the_viewer_picks_what_is_under_the_pointer(board):
    def at(*point):
        return board.evaluate("(point) => viewer.project(point)", point)

    board.mouse.move(*at(1, 0, 0.5))
    assert board.evaluate("over") == ["piece", [1, 0, 0], [0, 0, 1]]
    board.touchscreen.tap(*at(2.5, 0, 0))
    assert board.evaluate("tapped") == ["ghost", [2, 0, 0], [1, 0, 0]]
    board.mouse.click(*at(0, -0.28, 0.8))
    assert board.evaluate("tapped") == ["stone", [0, 0, 1], [0, -1, 0]]
    board.mouse.click(*at(2, -0.5, 1))
    assert board.evaluate("tapped") == ["preview", [2, 0, 1], [0, -1, 0]]
    board.mouse.click(2, 2)
    assert board.evaluate("tapped") is None


def test_a_drag_turns_the_viewer_and_is_no_tap(board):
    board.mouse.move(200, 150)
    board.mouse.down()
    board.mouse.move(300, 150)
    board.mouse.up()
    assert board.evaluate("['tapped' in window, viewer.view.yaw]") == [False, -15]
    for key in ("ArrowLeft", "ArrowDown", "+"):
        board.keyboard.press(key)
    assert board.evaluate("viewer.view") == {"yaw": 0, "pitch": 47, "zoom": 1.2}


def test_two_fingers_zoom(board):
    session = board.context.new_cdp_session(board)
    for kind, xs in (("touchStart", [150, 250]), ("touchMove", [100, 300]), ("touchEnd", [])):
        points = [{"x": x, "y": 150, "id": finger} for finger, x in enumerate(xs)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert board.evaluate("viewer.view.zoom") == pytest.approx(2, abs=0.05)
    assert board.evaluate("'tapped' in window") is False


def test_the_canvas_has_a_pixel_for_each_of_the_screen(board):
    board.evaluate("document.querySelector('canvas').style.width = '500px'")
    assert in_view(board, 1) == [True]
    assert board.get_attribute("canvas", "width") == "1000"
    thumbnail = "common_viewer.thumbnail({ cells: [[0, 0, 0]] }, 40).width"
    assert board.evaluate(thumbnail) == 80


def test_a_date_is_picked_by_its_labels(view):
    page = view(ps.verify("calendar"))
    assert page.inner_text("#subject") == "calendar, position Jan 1: solvable"
    for label in ("30", "Mar"):
        page.locator(".map").get_by_role("button", name=label, exact=True).click()
    assert page.inner_text("#subject") == "calendar, position Mar 30: solvable"
    page.locator(".map").get_by_role("button", name="Feb").click()
    assert "is no position of the promise" in page.get_by_role("status").inner_text()
    page.get_by_label("Position").fill("25, dec")
    page.keyboard.press("Enter")
    assert page.inner_text("#subject") == "calendar, position Dec 25: solvable"
    page.get_by_role("button", name="Sep 27 (2)").click()
    assert page.inner_text("#grounds").endswith("solutions: 2")


def test_a_page_too_small_for_all_positions_keeps_the_failures(view, monkeypatch):
    monkeypatch.setattr("polysolve.render.page.MOST_POSITIONS", 40)
    monkeypatch.setattr("polysolve.render.page.MOST_DETAILED", 0)
    page = view(ps.verify("calendar", open=2))
    assert in_view(page, 2) == [True, True] and page.is_hidden("#stepper")
    page.get_by_role("button", name="Feb May").click()
    assert page.inner_text("#grounds").startswith("Feb and May wall off Jan")
    page.get_by_label("Position").fill("29 30")
    page.keyboard.press("Enter")
    assert "one of the 857 that the page has no room for" in page.get_by_role("status").inner_text()


def test_labels_stay_text(view):
    label = "<img/src=x/onerror=window.ran=1></script>"
    target = ps.Target("4x1", labels={label: (0, 0), "b": (1, 0)})
    page = view(ps.verify(ps.Puzzle({"D": "##"}, target, open=2)))
    assert page.inner_text("#subject").startswith(f"Puzzle, position {label} b")
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]


def test_a_report_says_why_a_position_is_impossible(view):
    pieces = {"A": "#", "L": "###/#..", "P": "###/##.", "W": "#../##./.##"}
    report = ps.graded(ps.verify("3x5", pieces=pieces))
    page = view(report)
    for position in report.positions:
        page.get_by_role("button", name=f"{list(position.cell)}:").click()
        assert page.is_visible("#proof") == bool(position.proof)
        assert "bitset" not in page.inner_text("#stage")
        if position.proof:
            shown = page.locator("#proof .layer > div").all_inner_texts()
            weights = dict(position.proof.weights) | {position.cell: "✕"}
            signs = {1: "!", 0: "", -1: "*"} if "marked" in page.inner_text("#proof") else {}
            marks = [weights.get(cell, 0) for cell in report.puzzle.target.shape]
            assert shown == [str(signs.get(mark, mark)) for mark in marks]
        elif not position:
            assert "searched every possibility" in page.inner_text("#grounds")
    page = view(next(each for each in report.positions if each.proof))
    assert "Why position" in page.inner_text("header") and page.is_visible("#shapes svg >> nth=0")
