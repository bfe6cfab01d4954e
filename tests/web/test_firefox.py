"""One game and one saved page in Firefox. All the other browser tests use Chromium."""

import polysolve as ps
from polysolve.web.room import Room
from tests.disassembly.plain import labyrinth
from tests.firefox import firefox  # noqa: F401
from tests.web.serving import serving

INKED = """(() => {
  const canvas = document.querySelector("%s");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((value, i) => i %% 4 == 3 && value == 255).length > 2000;
})()"""


def test_a_turn_of_tower(firefox):  # noqa: F811
    room = Room(seed=1)
    with serving(room) as url:
        firefox.go_to(url)
        for selector in "label:has([value=tower])", "#begin", "[data-piece=C]":
            firefox.click(selector)
        firefox.point_at("[data-cell='1,2,0']")
        firefox.click("#place")
        firefox.sees("#headline", "put a stone")
        firefox.click("[data-cell='0,2,0']")
        firefox.sees("#headline", "Player 1: add a piece")
        firefox.wait_for(INKED % "#solid")
    piece, stone, *answer = room.record()["moves"]
    assert (piece["cells"], stone["cell"]) == ([[0, 2, 0], [1, 2, 0], [2, 2, 0]], [0, 2, 1])
    assert len(answer) == 2


def test_saved_pages(firefox, tmp_path):  # noqa: F811
    ps.save(labyrinth(2), tmp_path / "moves.html")
    firefox.go_to((tmp_path / "moves.html").as_uri())
    firefox.wait_for(INKED % "#view")
    assert firefox.evaluate("document.querySelector('#view').clientHeight") > 300
    firefox.click("#unplay")
    firefox.sees("#instruction", "These are the pieces")
    ps.save(ps.verify("calendar"), tmp_path / "dates.html")
    firefox.go_to((tmp_path / "dates.html").as_uri() + "#1/Jan+31")
    for label in "Feb", "29":
        firefox.click(f".map [title='{label}']")
    firefox.sees("#subject", "Feb 29: solvable")
