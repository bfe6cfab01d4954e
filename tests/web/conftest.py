from contextlib import ExitStack

import pytest

from polysolve.games import record_document
from polysolve.web.room import Room
from tests.browser import chromium  # noqa: F401


@pytest.fixture(scope="module")
def tabs(chromium):  # noqa: F811
    """A tab for each device, by its options. It is slow to open one for each test."""
    return {}


@pytest.fixture
def sit_down(chromium, tabs):  # noqa: F811
    """Start a server, on a match if one is given, and return a Player at its page.

    An uncaught error in the page, or a request to anywhere else, fails the test.
    """
    from tests.web.player import DESKTOP, Player
    from tests.web.serving import serving

    def sit_down_(match=None, device=DESKTOP, seats=None, shapes=()):
        stack.close()
        room = Room(shapes, seed=1)
        if match:
            record = match if isinstance(match, dict) else record_document(match)
            room.act("open", record | ({"seats": seats} if seats else {}))
        url = stack.enter_context(serving(room))
        if str(device) not in tabs:
            tabs[str(device)] = chromium.new_page(**device)
        page = tabs[str(device)]
        for event, listener in {
            "pageerror": lambda error: faults.append(error.stack),
            "request": lambda request: request.url.startswith(url) or faults.append(request.url),
        }.items():
            page.on(event, listener)
            stack.callback(page.remove_listener, event, listener)
        stack.callback(leave, page, url)
        return Player(page, room, url, device.get("has_touch", False))

    def leave(page, url):
        page.unroute_all()
        page.goto(url + "nothing")  # on the same site, so that the browser keeps its process
        page.evaluate("sessionStorage.clear()")

    faults = []
    with ExitStack() as stack:
        yield sit_down_
    assert faults == []
