"""A page's moves, frame by frame, in real Chromium."""

import re
from itertools import chain, product
from math import degrees, dist, hypot

import pytest

import polysolve as ps
from benchmarks.turning import CUBES, cube_of
from tests.browser import chromium, open_page  # noqa: F401
from tests.disassembly.plain import labyrinth, scattered
from tests.disassembly.sampling import posed
from tests.disassembly.test_turns import IN_A_BOX
from tests.render.examples import packing
from tests.render.test_pages import view  # noqa: F401

# Take over the page's clock, make some changes, and look at every scene that is drawn meanwhile.
WATCH = """(changes) => {
  const { viewer } = document.getElementById("view");
  const seen = { frames: 0, overlaps: [], leaps: [] };
  const show = viewer.show.bind(viewer);
  let [now, waiting, before] = [1e6, new Map(), null];
  performance.now = () => now;
  window.requestAnimationFrame = (draw) => (waiting.set(now, draw), now);
  window.cancelAnimationFrame = (time) => waiting.delete(time);
  viewer.show = (scene) => {
    const words = document.getElementById("instruction").textContent;
    const offsets = scene.pieces.map(({ offset = [0, 0, 0], opacity }) => opacity && offset);
    const moved = (piece) => (cell) => [piece, cell.map((x, i) => x + offsets[piece][i])];
    const cubes = scene.pieces.flatMap(({ cells }, n) => (offsets[n] ? cells.map(moved(n)) : []));
    const within = (reach, a, b) => a.every((x, i) => Math.abs(x - b[i]) < reach);
    const overlaps = ([i, a]) => cubes.some(([j, b]) => i < j && within(0.999, a, b));
    if (cubes.some(overlaps)) seen.overlaps.push(words);
    const leapt = (at, piece) => at && before[piece] && !within(2, at, before[piece]);
    if (before && scene.frame && offsets.some(leapt)) seen.leaps.push(words);
    before = scene.frame && offsets;
    seen.frames++;
    viewer.scene = scene;
  };
  for (const [id, value] of changes) {
    const control = document.getElementById(id);
    if (value === null) control.click();
    else Object.assign(control, { value }).dispatchEvent(new Event("input"));
    while (waiting.size) {
      const due = [...waiting.values()];
      [now, waiting] = [now + 16, new Map()];
      due.forEach((draw) => draw());
    }
  }
  return seen;
}"""


def two_labyrinths():
    """One leaves the other whole, and then needs several moves of its own."""
    one = labyrinth(2)
    pieces = {
        f"{each.piece} {copy}": [(x, y + 3 * copy, z) for x, y, z in each.cells]
        for each in one
        for copy in (0, 1)
    }
    return packing(pieces, sorted(ps.Polycube("5x6x5").cells.difference(*pieces.values())))


def tangles():
    """Return those of the most moves, and those in which the most pieces leave together."""
    solved = {
        each: moves.steps for each in map(scattered, range(60)) if (moves := ps.disassemble(each))
    }

    def leaving_together(solution):
        return sum(len(move.placements) - 1 for move in solved[solution] if move.distance is None)

    longest = sorted(solved, key=lambda each: len(solved[each]))[-4:]
    return longest + sorted(solved, key=leaving_together)[-2:]


@pytest.fixture
def moving(open_page, tmp_path):  # noqa: F811
    def open_saved(solution):
        ps.save(solution, path := tmp_path / "page.html")
        return open_page(path.as_uri())

    return open_saved


def test_no_frame_has_an_overlap_and_no_piece_leaps(moving):
    asides = 0
    for solution in [two_labyrinths(), *tangles()]:
        page, moves = moving(solution), len(ps.disassemble(solution).steps)
        steps = int(page.get_attribute("#step", "max"))
        asides += steps > moves + 1
        seen = page.evaluate(WATCH, [["back", None]] * (moves + 1) + [["next", None]] * steps)
        assert seen["frames"] > 60 * moves
        assert (seen["overlaps"], seen["leaps"]) == ([], [])
        assert page.inner_text("#instruction").startswith(f"Step {steps} of {steps}")
        sliding = [["explode", percent] for percent in range(101)]
        for step in steps, steps // 2:
            assert page.evaluate(WATCH, [["step", step], *sliding])["overlaps"] == []
    assert asides >= 2


def scene_of(page):
    return page.evaluate("document.getElementById('view').viewer.scene")


def test_moves_are_counted_one_way_and_the_end_shows_the_pieces(view):  # noqa: F811
    page = view(solution := two_labyrinths())
    moves, told = len(ps.disassemble(solution).steps), []
    for button in ["#back"] * moves + ["#next", "#next", "#back", "#back", "#back"]:
        page.click(button)
        told += re.findall(rf"^Move (\d+) of {moves}", page.inner_text("#instruction"))
    assert list(map(int, told)) == [*range(1, moves + 1), moves, moves - 1, moves - 1, moves]
    assert [piece["opacity"] for piece in scene_of(page)["pieces"]] == [1, 1, 1, 1]
    assert page.inner_text("#instruction").startswith("These are the pieces")


def test_the_first_move_keeps_the_size_and_exploding_keeps_the_place(view):  # noqa: F811
    page = view(labyrinth(4))
    height = "(view) => view.viewer.project([0, 0, 0])[1] - view.viewer.project([0, 0, 1])[1]"
    whole = page.eval_on_selector("#view", height)
    for _ in range(3):
        page.click("#back")
        assert page.eval_on_selector("#view", height) == pytest.approx(whole)
    before = scene_of(page)["pieces"], page.inner_text("#instruction")
    page.fill("#explode", "100")
    assert scene_of(page)["pieces"] != before[0]
    page.fill("#explode", "0")
    assert (scene_of(page)["pieces"], page.inner_text("#instruction")) == before


def test_a_print_has_the_level_and_the_moves(view):  # noqa: F811
    page = view(solution := labyrinth(4))
    page.emulate_media(media="print")
    moves = list(map(str, ps.disassemble(solution).steps))
    assert page.locator(".printed ol").first.inner_text().splitlines() == moves
    assert page.locator(".printed").get_by_text("Level 8").is_visible()


# As WATCH, but return the scenes.
FILM = """(presses) => {
  const { viewer } = document.getElementById("view");
  const film = [];
  let [now, waiting] = [1e6, new Map()];
  performance.now = () => now;
  window.requestAnimationFrame = (draw) => (waiting.set(now, draw), now);
  window.cancelAnimationFrame = (time) => waiting.delete(time);
  viewer.show = (scene) => scene.frame && film.push(scene);
  for (const id of presses) {
    document.getElementById(id).click();
    while (waiting.size) {
      const due = [...waiting.values()];
      [now, waiting] = [now + 16, new Map()];
      due.forEach((draw) => draw());
    }
  }
  return film;
}"""


def middles_in(scene):
    """Return the middles of the cubes of each piece that is on the stage, and how it is tilted."""
    for number, piece in enumerate(scene["pieces"]):
        tilt = piece.get("tilt") or {"pivot": (0, 0, 0), "spin": (0, 0, 0)}
        angle = hypot(*tilt["spin"])
        turn = ps.Turn((), (), [each / (angle or 1) for each in tilt["spin"]], tilt["pivot"], ())
        pose = degrees(angle), *piece.get("offset", (0, 0, 0))
        if piece["opacity"]:
            yield number, [posed(cell, turn, pose) for cell in piece["cells"]], degrees(angle)


@pytest.mark.parametrize("puzzle", [cube_of(CUBES["4x4x4 in 4"]), IN_A_BOX])
def test_a_turn_is_played_along_its_path_with_no_leap_and_no_cube_in_another(moving, puzzle):
    solution = ps.solve(puzzle)
    page, moves = moving(solution), solution.disassembly
    steps = int(page.get_attribute("#step", "max"))
    film = page.evaluate(FILM, ["back"] * (len(moves.steps) + 1) + ["next"] * steps)
    before, angles = {}, set()
    for scene in film:
        assert len(scene["walls"]) == len(puzzle.walls)
        now = {}
        for piece, middles, angle in middles_in(scene):
            angles.add(round(angle / 5))
            assert max(map(dist, middles, before.get(piece, middles))) < 0.6
            others = chain(*now.values())
            assert all(dist(*pair) > 1 - moves.play for pair in product(middles, others))
            now[piece] = middles
        before = now
    assert angles == set(range(19))
