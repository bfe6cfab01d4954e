"""A person at the page, with a mouse or a finger, who sees only what it draws."""

import json
import math
import time

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)  # the first move may wait for the compiler

DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
SIDEWAYS = PHONE | {"viewport": {"width": 720, "height": 390}}
GREEN, RED = "#2fd08f", "#e5484d"

STRIDE = 60  # pixels from one event of a travelling mouse to the next
REST = 260  # milliseconds, after which the page takes a still mouse to be aiming

_ON_SCREEN = """(point) => {
  const canvas = document.getElementById("solid");
  const { left, top } = canvas.getBoundingClientRect();
  const [x, y] = canvas.viewer.project(point);
  return [left + x, top + y];
}"""
_MIDDLE = """(selector) => {
  const box = document.querySelector(selector)?.getBoundingClientRect();
  const { left, top, width, height } = box ?? {};
  const [x, y] = [left + width / 2, top + height / 2];
  return width && x <= innerWidth && y <= innerHeight && [x, y];
}"""
_SETTLED = """() => new Promise(function look(done) {
  document.getElementById("table").ariaBusy === "true" ? setTimeout(look, 5, done) : done();
})"""


def square(cell):
    return f".grid [data-cell='{','.join(map(str, cell))}']"


def piece(name):
    return f"#trays [data-piece='{name}']"


class Player:
    def __init__(self, page, room, url, by_touch):
        self.page, self.room, self.by_touch = page, room, by_touch
        self._mouse_at = 0, 0
        page.goto(url)
        page.wait_for_selector("#menu:visible, #table:visible")
        self.settle()

    # Doing. A place is a selector, or a point of the 3D view's space.

    def click(self, place):
        self.page.keyboard.press("Shift")  # ends the last gesture, as a moment's thought would
        self._press_at(self.where(place))
        self.settle()

    def double_click(self, place):
        self.presses(place, [0, 0.2])

    def presses(self, place, times):
        """Press at some seconds of the events' own clock, however busy the machine is."""
        self.page.keyboard.press("Shift")
        x, y = self.where(place)
        if not self.by_touch:
            self.travel((x, y))
        now = time.time()
        send = self.page.context.new_cdp_session(self.page).send
        for stamp in (now + each for each in times):
            time.sleep(max(0, stamp - time.time()))
            if self.by_touch:
                for kind, points in ("touchStart", [{"x": x, "y": y}]), ("touchEnd", []):
                    touch = {"type": kind, "touchPoints": points, "timestamp": stamp}
                    send("Input.dispatchTouchEvent", touch)
            else:
                press = {"x": x, "y": y, "button": "left", "clickCount": 1, "timestamp": stamp}
                for kind in "mousePressed", "mouseReleased":
                    send("Input.dispatchMouseEvent", {"type": kind, **press})
            self.settle()
            if not self.by_touch:
                self.page.mouse.move(x + 1, y)  # no hand is still

    def aim(self, place):
        if self.by_touch:
            self.click(place)
        else:
            self.travel(self.where(place))
            self.page.wait_for_timeout(REST)

    def travel(self, point):
        """Move the mouse as a hand does, over all that lies between."""
        steps = 1 + int(math.dist(self._mouse_at, point) / STRIDE)
        self.page.mouse.move(*self._mouse_at)
        self.page.mouse.move(*point, steps=steps)
        self._mouse_at = point

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press("Shift")
            self.page.keyboard.press(key)
            self.settle()

    def choose_in_menu(self, game, shape=None, **fields):
        self.page.click(f"label:has([value={game}])")
        if shape:
            self.page.click(f"label:has([value='{shape}'])")
        for field, value in fields.items():
            self.page.select_option(f"[name={field.replace('_', '-')}]", value)
        self.click("#menu .primary")

    def save(self, path):
        with self.page.expect_download() as download:
            self.click("#save")
        download.value.save_as(path)

    def settle(self):
        if self.by_touch:  # the click of a tap comes a moment after the finger has lifted
            self.page.evaluate("new Promise(requestAnimationFrame)")
        self.page.evaluate(_SETTLED)

    def _press_at(self, point):
        if self.by_touch:
            self.page.touchscreen.tap(*point)
        else:
            self.travel(point)
            self.page.mouse.click(*point)

    # Seeing

    def where(self, place):
        if not isinstance(place, str):
            return self.page.evaluate(_ON_SCREEN, list(place))
        while not (middle := self.page.evaluate(_MIDDLE, place)):
            expect(self.page.locator(place).first).to_be_in_viewport(ratio=0.5)
        return middle

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    @property
    def scene(self):
        return json.loads(
            self.page.evaluate("JSON.stringify(document.getElementById('solid').viewer.scene)")
        )

    @property
    def preview(self):
        """The colour and the cells of the piece or stone that the 3D view previews, or None."""
        scene = self.scene
        stones = [each | {"cells": [each["cell"]]} for each in scene.get("stones", [])]
        for each in scene["previews"] + stones:
            if each["cells"] and each.get("colour") in (GREEN, RED):
                return each["colour"], each["cells"]
        return None

    @property
    def held(self):
        return self.page.locator("#trays [aria-pressed=true]").all_inner_texts()

    @property
    def scores(self):
        return list(map(int, self.page.locator("#seats b").all_inner_texts()))

    @property
    def results(self):
        rows = self.page.locator("#results tr").all_inner_texts()
        return [row.strip("\n").split("\t") for row in rows]

    # Behind the page

    @property
    def table(self):
        return self.room.view()["table"]

    @property
    def moves(self):
        return self.room.record()["moves"]

    @property
    def played(self):
        """The cells of the last move."""
        move = self.moves[-1]
        return move.get("cells") or [move["cell"]]
