"""Real Firefox, over WebDriver BiDi. Playwright drives only a build of its own."""

import json
import re
import shutil
import subprocess
import time
from itertools import count

import pytest

PATIENCE = 60  # seconds


class Tab:
    def __init__(self, socket):
        self._socket, self._ids, self._mouse_at = socket, count(), (0, 0)
        self.errors = []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.create", type="tab")["context"]
        size = {"width": 1366, "height": 650}
        self._send("browsingContext.setViewport", context=self._context, viewport=size)

    def go_to(self, address):
        self._send("browsingContext.navigate", context=self._context, url=address, wait="complete")

    def evaluate(self, expression):
        reply = self._send(
            "script.evaluate",
            expression=f"Promise.resolve({expression}).then((it) => JSON.stringify(it ?? null))",
            target={"context": self._context},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait_for(self, expression):
        end = time.monotonic() + PATIENCE
        while not (value := self.evaluate(expression)):
            assert time.monotonic() < end, expression
            time.sleep(0.02)
        return value

    def sees(self, selector, text):
        shown = f"document.querySelector({json.dumps(selector)})?.innerText"
        self.wait_for(f"{shown}?.includes({json.dumps(text)})")

    def point_at(self, selector, *then):
        """Travel to the middle of an element in steps, and rest there."""
        box = f"document.querySelector({json.dumps(selector)})?.getBoundingClientRect()"
        self.wait_for(f"{box}?.width")
        box = self.evaluate(box)
        (x0, y0), steps = self._mouse_at, 8
        x1, y1 = self._mouse_at = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        shares = [step / steps for step in range(1, steps + 1)]
        way = [(round(x0 + share * (x1 - x0)), round(y0 + share * (y1 - y0))) for share in shares]
        actions = [{"type": "pointerMove", "x": x, "y": y} for x, y in way]
        actions += [{"type": "pause", "duration": 450}, *then]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self._send("input.performActions", context=self._context, actions=[mouse])

    def click(self, selector):
        self.point_at(selector, *({"type": t, "button": 0} for t in ("pointerDown", "pointerUp")))

    def _send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE))).get("id") != number:
            if reply["params"].get("level") == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]


@pytest.fixture
def firefox(tmp_path):
    """A tab in a fresh profile. An uncaught error in its page fails the test."""
    client = pytest.importorskip("websockets.sync.client")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("no Firefox on PATH")
    (profile := tmp_path / "profile").mkdir()
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);\n')  # stay at home
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    log = tmp_path / "firefox.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output) as browser,
    ):
        try:
            end = time.monotonic() + PATIENCE
            while not (address := re.search(r"(ws://\S+)\n", log.read_text())):
                assert time.monotonic() < end and browser.poll() is None, log.read_text()
                time.sleep(0.05)
            with client.connect(f"{address[1]}/session", proxy=None) as socket:
                tab = Tab(socket)
                yield tab
                tab.evaluate("0")  # which collects the last errors
        finally:
            browser.terminate()
    assert tab.errors == []
