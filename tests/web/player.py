"""A person at the page, with a mouse or a finger, who sees only what it draws."""

import json
import time

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)  # the first move may wait for the compiler

DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
SIDEWAYS = PHONE | {"viewport": {"width": 720, "height": 390}}
GREEN, RED = "#2fd08f", "#e5484d"

NOTE_THE_SCENE = """addEventListener("DOMContentLoaded", () => {
  if (!window.PolycubeViewer) return;
  const show = PolycubeViewer.prototype.show;
  PolycubeViewer.prototype.show = function (scene) {
    Object.assign(window, { viewer: this, scene });
    show.call(this, scene);
  };
})"""
_ON_SCREEN = """(point) => {
  const { left, top } = document.getElementById("solid").getBoundingClientRect();
  const [x, y] = viewer.project(point);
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
        page.goto(url)
        page.wait_for_selector("#menu:visible, #table:visible")
        self.settle()

    # Doing. A place is a selector, or a point of the 3D view's space.

    def click(self, place):
        self.page.keyboard.press("Shift")  # ends the last gesture, as a moment's thought would
        self._press_at(self.where(place))
        self.settle()

    def double_click(self, place):
        """Press twice, 200 ms apart on the events' own clock, however busy the machine is."""
        self.page.keyboard.press("Shift")
        (x, y), now = self.where(place), time.time()
        send = self.page.context.new_cdp_session(self.page).send
        if not self.by_touch:
            self.page.mouse.move(x, y)
        for stamp in (now, now + 0.2):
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
            self.page.mouse.move(*self.where(place))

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
        (self.page.touchscreen.tap if self.by_touch else self.page.mouse.click)(*point)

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
        return json.loads(self.page.evaluate("JSON.stringify(scene)"))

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
